"""The tree as rules for people: one for each leaf, with repeated conditions merged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from c45core.tree.model import EPSILON, Partition, Presence, Tree
from c45core.tree.using.phrasing import for_display, join_conditions, word_conditions, word_missing
from c45core.wording import Language, say

# Cases and churners by rule id.
RuleCounts = Mapping[int, tuple[float, float]]


@dataclass(frozen=True)
class Rule:
    """`probability` is the tree's prediction. The other numbers are counted on rows that the caller chose."""

    rule_id: int
    text: str
    conditions: tuple[str, ...]
    probability: float
    cases: float
    churners: float
    support: float  # the share of all cases
    churn_rate: float | None
    lift: float | None  # the churn rate divided by that of all cases
    is_impure: bool
    is_weighted: bool = False  # the counts are sums of weights


def list_rules(tree: Tree, counts: RuleCounts | None = None, language: Language = "en") -> list[Rule]:
    """Return a rule for each leaf that training reached, riskiest first.

    The order follows the tree's predictions, so that `counts` from a test set remain an independent check.
    Without `counts`, the training counts are shown.
    """
    if counts is None:
        counts = {leaf: (tree.nodes[leaf].weight, tree.nodes[leaf].counts[1]) for leaf in tree.leaves}
    all_cases = sum(float(cases) for cases, _ in counts.values())
    all_churners = sum(float(churners) for _, churners in counts.values())
    node_paths = tree.paths()
    rules = []
    for leaf in tree.leaves:
        node = tree.nodes[leaf]
        if node.is_empty:
            continue
        cases, churners = map(float, counts.get(leaf, (0, 0)))
        churn_rate = churners / cases if cases else None
        conditions = word_conditions(node_paths[leaf], tree.attributes, language)
        rules.append(
            Rule(
                rule_id=leaf,
                text=join_conditions(conditions, language),
                conditions=conditions,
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
            texts[index] = join_conditions(word_conditions(path, tree.attributes, language), language)
        if split is None or isinstance(split, Presence):
            continue
        others = [condition for condition in path if condition.attribute != split.attribute]
        certain = word_conditions(others, tree.attributes, language)
        attribute = tree.attributes[split.attribute]
        endings = {tree.missing_rule_id(index): word_missing(attribute, language)}
        if isinstance(split, Partition):
            endings[index] = say(language, "rule_unseen", name=for_display(attribute).label)
        texts |= {rule_id: join_conditions([*certain, last], language) for rule_id, last in endings.items()}
    return texts
