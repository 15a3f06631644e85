"""Explaining a tree: the path of one subscriber, and the importance of each attribute."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from c45core.tree.model import Tree, Value
from c45core.tree.using.phrasing import for_display, word_branch, word_value
from c45core.tree.using.predict import MISSING, UNSEEN, branches, encode_values, predict_columns, rule_ids
from c45core.tree.using.rules import rule_texts
from c45core.wording import Language, say


@dataclass(frozen=True)
class Step:
    """One branch taken. The steps that end a path have weights that add up to 1."""

    attribute: str
    value: Value | None
    condition: str | None  # None where no branch takes the value
    weight: float  # how much of the subscriber comes this way
    probability: float  # that of the node which the step reaches
    is_end: bool


@dataclass(frozen=True)
class Explanation:
    probability: float
    rule: str
    steps: tuple[Step, ...]
    text: str


def follow_path(tree: Tree, values: Mapping[str, Any], language: Language = "en") -> Explanation:
    """Follow a subscriber from the root. Where a value is missing, every branch is followed and indented."""
    columns = {i: encode_values(each, [values.get(each.name)]) for i, each in tree.tested_attributes.items()}
    steps: list[Step] = []
    lines: list[str] = []
    # A node, the weight that reaches it, the indent below it, and the step and line that led there.
    pending: list[tuple[int, float, str, Step | None, str]] = [
        (0, 1.0, "", None, say(language, "rule_everyone"))
    ]
    while pending:
        index, weight, indent, step, line = pending.pop()
        node = tree.nodes[index]
        lines.append(say(language, "path_risk", line=line, probability=node.probabilities[1]))
        if step is not None:
            steps.append(step)
        if node.split is None:
            continue
        attribute = for_display(tree.attributes[node.split.attribute])
        column = columns[node.split.attribute]
        is_missing = math.isnan(column[0]) if attribute.values is None else column[0] == MISSING
        value = None if is_missing else values[attribute.name]
        word = attribute.number if attribute.values is None else word_value
        shown = {"attribute": attribute.label, "value": None if value is None else word(value)}
        branch = branches(tree, node.split, column)[0]
        if branch == UNSEEN:
            steps.append(Step(attribute.name, value, None, weight, node.probabilities[1], is_end=True))
            lines.append(indent + say(language, "path_unseen", **shown))
            continue
        shares = {child: tree.nodes[child].share for child in node.children if tree.nodes[child].share > 0}
        for child, share in reversed((shares if branch == MISSING else {node.children[branch]: 1.0}).items()):
            condition = word_branch(tree, child, language)
            if branch == MISSING:
                line = say(language, "path_shared", **shown, share=share, condition=condition)
            elif is_missing or condition == "{attribute} = {value}".format(**shown):
                line = condition
            else:
                line = say(language, "path_known", **shown, condition=condition)
            risk, is_leaf = tree.nodes[child].probabilities[1], tree.nodes[child].split is None
            step = Step(attribute.name, value, condition, weight * share, risk, is_end=is_leaf)
            child_indent = indent + "    " if branch == MISSING else indent
            pending.append((child, step.weight, child_indent, step, indent + line))

    probability = float(predict_columns(tree, columns, row_count=1)[0, 1])
    ends = sum(step.is_end for step in steps)
    lines.append(
        say(language, "path_mixed" if ends > 1 else "path_answer", count=ends, probability=probability)
    )
    rule = rule_texts(tree, language)[int(rule_ids(tree, columns, row_count=1)[0])]
    return Explanation(probability, rule, tuple(steps), "\n".join(lines))


def importances(tree: Tree) -> list[float]:
    """Return each attribute's share of the entropy that the tree's splits remove from the training cases."""
    removed = [0.0] * len(tree.attributes)
    for node in tree.nodes:
        if node.split is not None:
            remaining = sum(_information(tree.nodes[child].counts) for child in node.children)
            removed[node.split.attribute] += max(_information(node.counts) - remaining, 0.0)
    total = sum(removed)
    return [bits / total if total else 0.0 for bits in removed]


def _information(counts: Sequence[float]) -> float:
    weight = sum(counts)
    return sum(count * math.log2(weight / count) for count in counts if count > 0)
