"""The tree as rules for people: one for each leaf, with repeated conditions merged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from c45core.tree.model import EPSILON, Condition, Node, Partition, Presence, Tree
from c45core.tree.using.phrasing import for_display, join_conditions, word_conditions, word_missing
from c45core.wording import Language, say

# Cases and churners by rule id.
RuleCounts = Mapping[int, tuple[float, float]]


@dataclass(frozen=True)
class Rule:
    """`probability` is the tree's prediction. The other numbers are counted on rows that the caller chose."""

    rule_id: int
    text: str
    conditions: tuple[str, ...]  # for the screen: a long list of values is cut short, unlike in `text`
    probability: float
    cases: float
    churners: float
    support: float  # the share of all cases
    churn_rate: float | None
    lift: float | None  # the churn rate divided by that of all cases
    is_impure: bool
    is_weighted: bool = False  # the counts are sums of weights


def list_rules(
    tree: Tree, counts: RuleCounts | None = None, language: Language = "en", max_conditions: int | None = None
) -> list[Rule]:
    """Return a rule for each leaf that training reached, riskiest first.

    The order follows the tree's predictions, so that `counts` from a test set remain an independent check.
    Without `counts`, the training counts are shown. With `max_conditions`, a branch whose rules would be
    longer gives one rule for all its leaves.
    """
    if counts is None:
        counts = {leaf: (tree.nodes[leaf].weight, tree.nodes[leaf].counts[1]) for leaf in tree.leaves}
    all_cases = sum(float(cases) for cases, _ in counts.values())
    all_churners = sum(float(churners) for _, churners in counts.values())
    node_paths = tree.paths()
    rules = []
    for leaf, rule_ids in _rule_ids_by_end(tree, node_paths, max_conditions).items():
        node = tree.nodes[leaf]
        if node.is_empty:
            continue
        cases, churners = (sum(float(counts.get(each, (0, 0))[part]) for each in rule_ids) for part in (0, 1))
        churn_rate = churners / cases if cases else None
        needed = _needed(node, node_paths[leaf])
        rules.append(
            Rule(
                rule_id=leaf,
                text=_whole_text(needed, tree, language),
                conditions=word_conditions(needed, tree.attributes, language),
                probability=node.probabilities[1],
                cases=cases,
                churners=churners,
                support=cases / all_cases if all_cases else 0.0,
                churn_rate=churn_rate,
                lift=churners / cases * all_cases / all_churners if cases and all_churners else None,
                is_impure=EPSILON < node.counts[1] < node.weight - EPSILON,
            )
        )
    return sorted(rules, key=lambda rule: (-rule.probability, -tree.nodes[rule.rule_id].weight))


def risky_rules(tree: Tree, rules: Sequence[Rule]) -> list[Rule]:
    """Return the rules whose prediction exceeds the base rate, unless their counts contradict it."""
    base = tree.nodes[0].probabilities[1]
    return [rule for rule in rules if rule.probability > base and (rule.lift is None or rule.lift > 1)]


def rule_texts(tree: Tree, language: Language = "en") -> dict[int, str]:
    """Return the text of every rule id.

    A case that meets a missing or unseen value belongs to no single leaf. Its rule names the conditions
    that it is known to meet, and then that value.
    """
    texts = {}
    for index, path in enumerate(tree.paths()):
        split = tree.nodes[index].split
        if split is None:
            texts[index] = _whole_text(_needed(tree.nodes[index], path), tree, language)
        if split is None or isinstance(split, Presence):
            continue
        others = [condition for condition in path if condition.attribute != split.attribute]
        certain = word_conditions(others, tree.attributes, language, is_whole=True)
        attribute = tree.attributes[split.attribute]
        endings = {tree.missing_rule_id(index): word_missing(attribute, language)}
        if isinstance(split, Partition):
            endings[index] = say(language, "rule_unseen", name=for_display(attribute).label)
        texts |= {rule_id: join_conditions([*certain, last], language) for rule_id, last in endings.items()}
    return texts


def _rule_ids_by_end(
    tree: Tree, paths: Sequence[Sequence[Condition]], max_conditions: int | None
) -> dict[int, list[int]]:
    """Return the nodes at which rules end, each with the rule ids of the cases that reach it."""
    ends: dict[int, int] = {}
    rule_ids: dict[int, list[int]] = {}
    for index, node in enumerate(tree.nodes):
        longest = max((len(_needed(tree.nodes[child], paths[child])) for child in node.children), default=0)
        if index and tree.parents[index][0] in ends:
            ends[index] = ends[tree.parents[index][0]]
        elif node.split is None or (max_conditions and longest > max_conditions):
            ends[index] = index
        if index in ends:
            rule_ids.setdefault(ends[index], []).extend((index, tree.missing_rule_id(index)))
    return rule_ids


def _needed(node: Node, path: Sequence[Condition]) -> list[Condition]:
    return [condition for condition in path if condition.attribute not in node.implied]


def _whole_text(conditions: Sequence[Condition], tree: Tree, language: Language) -> str:
    return join_conditions(word_conditions(conditions, tree.attributes, language, is_whole=True), language)
