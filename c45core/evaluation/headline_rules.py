"""Choosing the risky rules for a summary: small groups, with enough support, whose rate is clearly higher."""

from collections.abc import Sequence

from scipy.special import betainc

from c45core.models.scorecard_summary import MIN_CASES_FOR_RATE, stands_out
from c45core.tree.model import Tree
from c45core.tree.using.rules import Rule, risky_rules

SHOWN = 3
# A headline with more conditions is not read. The group that meets the first few stands for it.
MAX_CONDITIONS = 4
# A rule is solid if it covers this share or this many subscribers, or if its lift is significant.
SOLID_SUPPORT, SOLID_CASES, SOLID_P_VALUE = 0.01, 50, 0.001


def headline_rules(tree: Tree, rules: Sequence[Rule]) -> list[Rule]:
    return solid_rules(tree, rules)[:SHOWN]


def solid_rules(tree: Tree, rules: Sequence[Rule]) -> list[Rule]:
    """Return the rules that stand out. A tiny table is only described, so all its risky rules count."""
    risky = risky_rules(tree, rules)
    if sum(rule.cases for rule in rules) < 2 * MIN_CASES_FOR_RATE:
        return risky
    return [rule for rule in risky if _is_solid(rule)]


def _is_solid(rule: Rule) -> bool:
    if not (rule.lift and rule.churn_rate):
        return False
    if not stands_out(rule.support, rule.churn_rate, rule.churn_rate / rule.lift):
        return False
    # This is the binomial tail probability, in a form that accepts weighted counts.
    p_value = betainc(rule.churners, rule.cases - rule.churners + 1, rule.churn_rate / rule.lift)
    is_large = rule.cases >= SOLID_CASES or (
        rule.cases >= MIN_CASES_FOR_RATE and rule.support >= SOLID_SUPPORT
    )
    return is_large or (p_value < SOLID_P_VALUE and rule.cases >= MIN_CASES_FOR_RATE / 2)
