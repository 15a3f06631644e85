"""What a month's scores predict: the number of leavers with its interval, and the revenue at risk."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scipy.special import stdtrit

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.models.document import ChurnModel
from c45core.reading.names import find_name
from c45core.records import parsed
from c45core.scores.realised import list_realised
from c45core.scores.scorings import Scoring, list_scorings
from c45core.warehouse.contract import Contract
from c45core.warehouse.named_columns import ValueColumn
from c45core.warehouse.snapshots import get_snapshot

COVERAGE = 0.9
# A year of past errors covers every season, and lets one bad month age out.
MONTHS_OF_HISTORY = 12
# The prior on a forecast's relative error, and how many months of evidence it counts for. It fades as
# forecasts are checked against outcomes.
PRIOR_ERROR, PRIOR_MONTHS = 0.08, 4

# What each field of RiskTotals sums.
SUMS = {
    "subscribers": "1",
    "leavers": "churn_probability",
    "revenue": "revenue",
    "at_risk": "revenue * churn_probability",
    "without_value": "if(revenue is null, 1, 0)",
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
    value_column: ValueColumn | None
    total: RiskTotals
    by_leaf: dict[int, RiskTotals]
    by_scorecard_rule: tuple[RiskTotals, ...]  # empty if the month lacks a column that the scorecard tests


def forecast_risk(
    db: Database, scoring: Scoring, model: ChurnModel, contract: Contract, value_column: ValueColumn | None
) -> RiskForecast:
    """Sum the expected leavers and the revenue at risk: overall, by leaf and by rule of the scorecard."""
    snapshot = get_snapshot(db, scoring.month)
    value_column = value_column if value_column and find_name(value_column.name, snapshot.columns) else None
    value = value_column and value_column.column(snapshot, contract)
    card = model.scorecard if db.can.scorecard and model.scorecard_inputs.are_in(snapshot) else None
    inputs = tested = model.scorecard_inputs if card else model.inputs.only(())
    if value and value.name not in tested.names:
        typed = tested.contract.with_columns(tested.contract.columns | {value.name: "number"})
        inputs = Inputs(typed, (*tested.names, value.name), tested.derivable, tested.formulas)
    context = {"scoring": scoring, "columns": tested.attributes, "value": value, "value_column": value_column}
    by_rule = []
    with (
        inputs.create_view(db, [snapshot]) as subscribers,
        db.create_temp_view("scores/forecast.at_risk", table=subscribers, **context) as at_risk,
    ):
        leaves = db.rows("evaluation/sums.grouped", table=at_risk, by="rule_id", sums=SUMS)
        if card:
            with model.apply_scorecard(db, at_risk, ("churn_probability", "revenue")) as scores:
                _, *by_rule = db.rows(
                    "evaluation/scorecard.by_rule", scores=scores, rules=len(card.rules), sums=SUMS
                )
    return RiskForecast(
        value_column,
        RiskTotals(**{name: sum(row[name] for row in leaves) for name in SUMS}),
        {row["rule_id"]: parsed(RiskTotals, row) for row in leaves},
        parsed(tuple[RiskTotals, ...], by_rule),
    )


def leavers_interval(
    db: Database, model: ChurnModel, month: str, expected: float, count: int
) -> tuple[int, int]:
    """Return the prediction interval for the leavers among `count` subscribers."""
    training_leavers = model.training.rows * model.training.churn_rate
    past = list(_past_forecasts(db, month))[-MONTHS_OF_HISTORY:]
    return prediction_interval(expected, count, past, PRIOR_ERROR**2 + 1 / training_leavers)


def prediction_interval(
    expected: float, count: int, past: Sequence[tuple[float, float, int]], prior_variance: float
) -> tuple[int, int]:
    """`past` has each month's expected leavers, actual leavers and subscribers. Errors are log ratios."""
    if expected <= 0:
        return 0, 0
    errors = [math.log((actual + 0.5) / (forecast + 0.5)) for forecast, actual, _ in past]
    # Forecasts assume no campaign, so where campaigns work they are all too high.
    bias = sum(errors) / (len(past) + 1)
    sampling = sum(_sampling_variance(forecast, size) for forecast, _, size in past)
    excess = max(sum((error - bias) ** 2 for error in errors) - sampling, 0)
    prior_months = PRIOR_MONTHS / (1 + len(past) / PRIOR_MONTHS)
    months = prior_months + len(past)
    variance = (prior_months * prior_variance + excess) / months + _sampling_variance(expected, count)
    variance *= 1 + len(past) / (len(past) + 1) ** 2  # The bias is itself an estimate.
    margin = stdtrit(months, (1 + COVERAGE) / 2) * math.sqrt(variance)
    low, high = (expected * math.exp(edge) for edge in (min(bias - margin, 0), max(bias + margin, 0)))
    return math.floor(low), min(math.ceil(high), count)


def _sampling_variance(expected: float, count: int) -> float:
    """Return the variance of the logarithm of the leavers, if the forecast is exactly right."""
    return max(1 - expected / count, 0) / (expected + 0.5)


def _past_forecasts(db: Database, month: str) -> Iterator[tuple[float, float, int]]:
    scorings = {scoring.scoring_id: scoring for scoring in list_scorings(db)}
    for result in {each.month: each for each in list_realised(db) if each.month < month}.values():
        scoring = scorings[result.scoring_id]
        if (actual := result.actual_leavers(scoring)) is not None and not result.is_stale:
            yield scoring.expected_leavers, actual, scoring.at_risk
