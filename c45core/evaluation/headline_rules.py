"""The few rules that a summary calls the riskiest."""

from collections.abc import Sequence

from scipy.special import betainc

from c45core.tree.model import Tree
from c45core.tree.using.rules import Rule, risky_rules

SHOWN = 3
# A rule is solid if it covers this share or this many subscribers, or if luck hardly explains its leavers.
SOLID_SUPPORT, SOLID_CASES, SOLID_CHANCE = 0.01, 50, 0.001


def headline_rules(tree: Tree, rules: Sequence[Rule]) -> list[Rule]:
    risky = risky_rules(tree, rules)
    return ([rule for rule in risky if _is_solid(rule)] or risky)[:SHOWN]


def _is_solid(rule: Rule) -> bool:
    if not (rule.lift and rule.churn_rate):
        return False
    # The binomial tail, for counts that may be weighted.
    chance = betainc(rule.churners, rule.cases - rule.churners + 1, rule.churn_rate / rule.lift)
    return rule.support >= SOLID_SUPPORT or rule.cases >= SOLID_CASES or chance < SOLID_CHANCE
