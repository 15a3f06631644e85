"""The range of a month's expected leavers: chance, and the errors of the months before."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scipy.special import stdtrit

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.evaluation.scorecard import keep_card_scores
from c45core.models.document import ChurnModel
from c45core.reading.names import find_name
from c45core.records import parsed
from c45core.scores.realised import list_realised
from c45core.scores.scorings import Scoring, list_scorings
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import get_snapshot
from c45core.warehouse.value import Worth

COVERAGE = 0.9
MONTHS_REMEMBERED = 12
# Until forecasts have been checked, a month's level is taken to be off by this much, as if for so many
# months. That assumption fades as they are.
FIRST_ERROR, FIRST_MONTHS = 0.08, 4


def leavers_range(
    db: Database, model: ChurnModel, month: str, expected: float, count: int
) -> tuple[int, int]:
    learnt_leavers = model.training.rows * model.training.churn_rate
    errors = list(_past_errors(db, month))[-MONTHS_REMEMBERED:]
    return range_around(expected, count, errors, FIRST_ERROR**2 + 1 / learnt_leavers)


def range_around(
    expected: float, count: int, past: Sequence[tuple[float, float, int]], first_variance: float
) -> tuple[int, int]:
    """`past` has each month's expected leavers, real leavers and subscribers. Errors count in proportion."""
    if expected <= 0:
        return 0, 0
    errors = [math.log((left + 0.5) / (forecast + 0.5)) for forecast, left, _ in past]
    # Forecasts assume no campaign, so where campaigns work they all err one way.
    lean = sum(errors) / (len(past) + 1)
    beyond_chance = sum((error - lean) ** 2 for error in errors) - sum(
        _by_chance(forecast, size) for forecast, _, size in past
    )
    assumed = FIRST_MONTHS / (1 + len(past) / FIRST_MONTHS)
    months = assumed + len(past)
    variance = (assumed * first_variance + max(beyond_chance, 0)) / months + _by_chance(expected, count)
    margin = stdtrit(months, (1 + COVERAGE) / 2) * math.sqrt(
        variance * (1 + len(past) / (len(past) + 1) ** 2)
    )
    low, high = (expected * math.exp(edge) for edge in (min(lean - margin, 0), max(lean + margin, 0)))
    return math.floor(low), min(math.ceil(high), count)


def _by_chance(expected: float, count: int) -> float:
    """The variance of the logarithm of the leavers, were the forecast exactly right."""
    return max(1 - expected / count, 0) / (expected + 0.5)


def _past_errors(db: Database, month: str) -> Iterator[tuple[float, float, int]]:
    scorings = {one.scoring_id: one for one in list_scorings(db)}
    for result in {one.month: one for one in list_realised(db) if one.month < month}.values():
        scoring = scorings[result.scoring_id]
        if (left := result.leavers_of(scoring)) is not None and not result.is_stale:
            yield scoring.expected_leavers, left, scoring.at_risk


MONTH, ROWS, BY_CARD = "outlook_month", "outlook_rows", "outlook_by_card"
SUMS = {
    "subscribers": "1",
    "leavers": "churn_probability",
    "revenue": "worth",
    "at_risk": "worth * churn_probability",
    "without_value": "cast(worth is null as integer)",
}


@dataclass(frozen=True)
class RiskTotals:
    subscribers: float = 0
    leavers: float = 0
    revenue: float = 0
    at_risk: float = 0
    without_value: float = 0

    def __sub__(self, part: "RiskTotals") -> "RiskTotals":
        return RiskTotals(**{name: getattr(self, name) - getattr(part, name) for name in SUMS})


@dataclass(frozen=True)
class RiskForecast:
    worth: Worth | None
    in_all: RiskTotals
    by_leaf: dict[int, RiskTotals]
    by_card_rule: tuple[RiskTotals, ...]  # empty if the month lacks a column that the scorecard tests


def forecast_risk(
    db: Database, scoring: Scoring, model: ChurnModel, contract: Contract, worth: Worth | None
) -> RiskForecast:
    snapshot = get_snapshot(db, scoring.month)
    worth = worth if worth and find_name(worth.name, snapshot.columns) else None
    value = worth and worth.column(snapshot, contract)
    has_card = model.scorecard is not None and db.can.scorecard and model.scorecard_inputs.are_in(snapshot)
    tested = model.scorecard_inputs if has_card else model.inputs.only(())
    inputs = tested
    if value and value.name not in tested.names:
        typed = tested.contract.with_columns(tested.contract.columns | {value.name: "number"})
        inputs = Inputs(typed, (*tested.names, value.name), tested.derivable)
    by_rule = []
    with db.temporary(BY_CARD, ROWS, MONTH):
        inputs.view(db, MONTH, [snapshot])
        sources = [one.source for one in tested.attributes]
        context = {"scoring": scoring, "sources": sources, "value": value, "months": worth and worth.months}
        db.view(ROWS, "scores/risk_forecast.subscribers", table=MONTH, **context)
        leaves = db.rows("scores/risk_forecast.by_leaf", table=ROWS, sums=SUMS)
        if has_card and model.scorecard:
            keep_card_scores(db, BY_CARD, model, ROWS, ("churn_probability", "worth"))
            rules = len(model.scorecard.rules)
            by_rule = db.rows("evaluation/scorecard.by_rule", scores=BY_CARD, rules=rules, sums=SUMS)[1:]
    return RiskForecast(
        worth,
        RiskTotals(**{name: sum(row[name] for row in leaves) for name in SUMS}),
        {row["rule_id"]: parsed(RiskTotals, row) for row in leaves},
        parsed(tuple[RiskTotals, ...], by_rule),
    )
