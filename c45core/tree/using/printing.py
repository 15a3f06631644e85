"""The whole tree as text, JSON and Graphviz DOT."""

import math
import textwrap
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from c45core.tree.model import EPSILON, Cut, Node, Partition, Tree, majority
from c45core.tree.using.phrasing import word_branch

INDENT = "|   "
JAVA_LONG_LIMIT = 2**63


def export_text(tree: Tree, class_names: Sequence[str] | None = None) -> str:
    """Return one line for each branch. In mode "c45" they are the lines that J48 prints."""
    names = [str(name) for name in class_names or tree.classes]
    is_j48 = tree.mode == "c45"
    lines = []
    for index, node in enumerate(tree.nodes):
        line = ""
        if index:
            branch = _j48_branch(tree, index) if is_j48 else word_branch(tree, index, is_whole=True)
            line = INDENT * (tree.depths[index] - 1) + branch
        if node.split is None and is_j48:
            line += f": {_j48_leaf(tree, index, names)}"
        elif node.split is None:
            line = f"{line or 'all cases'}: {_prediction(node, names)}"
            if node.is_impure:
                line += " impure"
        if line:
            lines.append(line)
    return "\n".join(lines)


def export_json(tree: Tree) -> dict[str, Any]:
    """Return the nodes as a flat list, which any JSON reader can take at any depth."""
    return {
        "mode": tree.mode,
        "classes": list(tree.classes),
        "leaves": len(tree.leaves),
        "depth": tree.depth,
        "nodes": [
            {
                "id": index,
                "parent": tree.parents[index][0] if index else None,
                "condition": _branch_json(tree, index) if index else None,
                "children": list(node.children),
                "counts": list(node.counts),
                "probabilities": list(node.probabilities),
                "share": node.share,
                "is_impure": node.is_impure,
            }
            for index, node in enumerate(tree.nodes)
        ],
    }


def export_dot(tree: Tree) -> str:
    """Return a Graphviz graph in which a darker node is riskier and an impure leaf is dashed."""
    names = [str(name) for name in tree.classes]
    lines = [
        "digraph tree {",
        "  rankdir=LR;",
        '  node [shape=box, fontname="sans-serif"];',
        '  edge [fontname="sans-serif"];',
    ]
    for index, node in enumerate(tree.nodes):
        label = [_prediction(node, names)]
        if node.split is not None:
            label.insert(0, tree.attributes[node.split.attribute].name)
        leaf_style = "filled,rounded,dashed" if node.is_impure else "filled,rounded"
        style = "filled" if node.split else leaf_style
        saturation = 0.7 * node.probabilities[1] if len(names) == 2 else 0.0
        colour = f"0.04 {saturation:.3f} 1.0"
        lines.append(f'  n{index} [label={_dot_text(label)}, style="{style}", fillcolor="{colour}"];')
        if index:
            branch = _dot_text(textwrap.wrap(word_branch(tree, index), 40))
            lines.append(f"  n{tree.parents[index][0]} -> n{index} [label={branch}];")
    return "\n".join([*lines, "}"])


def _prediction(node: Node, names: Sequence[str]) -> str:
    """Return churners/cases and the probability. Unless there are two classes, use the most likely one."""
    shown = 1 if len(names) == 2 else majority(node.probabilities)
    counts = "/".join(_decimals(_round_weight(count), 2) for count in (node.counts[shown], node.weight))
    label = "" if len(names) == 2 else f"{names[shown]} "
    return f"{label}{counts} (p = {node.probabilities[shown]:.3f})"


def _branch_json(tree: Tree, index: int) -> dict[str, Any]:
    condition = tree.condition(index)
    attribute = tree.attributes[condition.attribute]
    parent, branch = tree.parents[index]
    entry: dict[str, Any] = {"text": word_branch(tree, index, is_whole=True), "attribute": attribute.name}
    match tree.nodes[parent].split:
        case Cut(threshold=threshold):
            return entry | {"test": ("<=", ">")[branch], "threshold": threshold}
        case Partition(groups=groups) if attribute.values is not None:
            return entry | {"test": "in", "values": [attribute.values[code] for code in groups[branch]]}
    return entry | {"test": ("known", "missing")[branch]}


def _dot_text(lines: Sequence[str]) -> str:
    # Graphviz reads HTML entities even in plain labels.
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'


def _j48_branch(tree: Tree, index: int) -> str:
    parent, branch = tree.parents[index]
    split = tree.nodes[parent].split
    if isinstance(split, Cut):
        return f"{tree.attributes[split.attribute].name} {('<=', '>')[branch]} {_j48_number(split.threshold)}"
    return word_branch(tree, index, is_whole=True)


def _j48_leaf(tree: Tree, index: int, names: Sequence[str]) -> str:
    node = tree.nodes[index]
    deciding = tree.nodes[tree.parents[index][0]] if node.is_empty and index else node
    label = majority(deciding.counts)
    errors = node.weight - node.counts[label]
    weights = [node.weight, errors] if errors > EPSILON else [node.weight]
    return f"{names[label]} ({'/'.join(_java_double(_round_weight(weight)) for weight in weights)})"


def _round_weight(weight: float) -> float:
    # The order of a sum changes its last bits. They must not decide which way a half is rounded.
    return math.floor(round(weight, 9) * 100 + 0.5) / 100


def _j48_number(value: float) -> str:
    """Format a number as J48 does: at most six decimals, with a half rounded away from zero."""
    scaled = abs(value) * 1e6
    if scaled >= JAVA_LONG_LIMIT:
        return _java_double(value)
    millionths = int(scaled + 0.5)
    return ("-" if value < 0 < millionths else "") + _decimals(Decimal(millionths).scaleb(-6), 6)


def _java_double(value: float) -> str:
    """Format a number as Java does, with an exponent from ten million up."""
    if abs(value) < 1e7 or math.isinf(value):
        return repr(value).replace("inf", "Infinity")
    mantissa, exponent = f"{Decimal(repr(value)).normalize():e}".split("e")
    return f"{mantissa if '.' in mantissa else mantissa + '.0'}E{int(exponent)}"


def _decimals(value: float | Decimal, places: int) -> str:
    return f"{value:.{places}f}".rstrip("0").rstrip(".")
