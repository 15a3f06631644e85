"""The rules that have enough cases to be shown."""

from collections.abc import Sequence

from scipy.special import betainc

from c45core.models.card_sheet import FEWEST_CASES
from c45core.tree.model import Tree
from c45core.tree.using.rules import Rule, risky_rules

SHOWN = 3
# A rule is solid if it covers this share or this many subscribers, or if luck hardly explains its leavers.
SOLID_SUPPORT, SOLID_CASES, SOLID_CHANCE = 0.01, 50, 0.001


def headline_rules(tree: Tree, rules: Sequence[Rule]) -> list[Rule]:
    return solid_rules(tree, rules)[:SHOWN]


def solid_rules(tree: Tree, rules: Sequence[Rule]) -> list[Rule]:
    """The risky ones that their counts bear out. A table of a few rows is only described, so all will do."""
    risky = risky_rules(tree, rules)
    if sum(rule.cases for rule in rules) < 2 * FEWEST_CASES:
        return risky
    return [rule for rule in risky if _is_solid(rule)]


def _is_solid(rule: Rule) -> bool:
    if not (rule.lift and rule.churn_rate):
        return False
    # The binomial tail, for counts that may be weighted.
    chance = betainc(rule.churners, rule.cases - rule.churners + 1, rule.churn_rate / rule.lift)
    is_large = rule.cases >= SOLID_CASES or (rule.cases >= FEWEST_CASES and rule.support >= SOLID_SUPPORT)
    return is_large or (chance < SOLID_CHANCE and rule.cases >= FEWEST_CASES / 2)
