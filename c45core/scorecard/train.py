"""Train a scorecard: find the best new rule, fit all coefficients again, and repeat."""

from numbers import Integral

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.progress import reach
from c45core.scorecard.candidates import round_edges
from c45core.scorecard.counting import RuleCounter
from c45core.scorecard.model import Rule, ScorecardModel
from c45core.scorecard.regression import fit_regression, whole_points
from c45core.scorecard.search import best_rule
from c45core.tree.cases import Cases, training_session
from c45core.tree.growing.bins import sampled_values
from c45core.tree.growing.encoding import encode

# A case's pattern is one integer, with a bit for each rule.
MAX_RULES = 60
# The ridge shrinks the coefficients toward zero. A larger one would reward stating a strong rule twice.
RIDGE = 2.0
# A rule that gains less than this beyond its penalties is likely to be chance, and ends the search.
MIN_SCORE = 2.0


def train_scorecard(
    db: Database, cases: Cases, max_rules: int = 12, max_conditions: int = 3
) -> ScorecardModel:
    """Train on all cases, including the validation cases."""
    _check_arguments(cases, max_rules, max_conditions)
    with training_session(db, cases) as session, db.tuned_for_short_queries(session.count_rows):
        samples = sampled_values(session)
        encoding = encode(session, {attribute: round_edges(values) for attribute, values in samples.items()})
        counter = RuleCounter(encoding)
        patterns = counter.patterns()
        # The full ridge would leave a table of a few dozen rows without any rule.
        ridge = min(max(float(patterns.weights.sum()) / 400, 0.2), RIDGE)
        regression = fit_regression(patterns, ridge)
        while len(counter.rules) < max_rules:
            rule = best_rule(counter, regression, max_conditions)
            if rule is None or rule.score < MIN_SCORE:
                break
            counter.add(rule.conditions)
            reach(len(counter.rules) / max_rules)
            patterns = counter.patterns()
            regression = fit_regression(patterns, ridge)
    scale = whole_points(patterns, regression)
    rules = [
        Rule(tuple(condition.decoded(encoding.fields[condition.attribute]) for condition in rule), points)
        for rule, points in zip(counter.rules, scale.points, strict=True)
        if points
    ]
    rules.sort(key=lambda rule: -rule.points)
    return ScorecardModel(encoding.attributes, cases.classes, tuple(rules), scale.base, scale.per_point)


def _check_arguments(cases: Cases, max_rules: int, max_conditions: int) -> None:
    for name, bound in (("max_rules", max_rules), ("max_conditions", max_conditions)):
        if not (isinstance(bound, Integral) and bound >= 1):
            raise InputError("parameter_not_a_count", name=name, given=repr(bound))
    if max_rules > MAX_RULES:
        raise InputError("parameter_max_rules", limit=MAX_RULES, given=max_rules)
    if not cases.columns:
        raise InputError("fit_no_attributes")
    if (count := len(cases.classes)) != 2:
        raise InputError("scorecard_needs_two_classes", count=count)
