"""The range of a month's expected leavers: chance, and the errors of the months before."""

import math
from collections.abc import Iterator, Sequence

from scipy.special import stdtrit

from c45core.engine.database import Database
from c45core.models.document import ChurnModel
from c45core.scores.ledger import list_scorings
from c45core.scores.realised import list_realised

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
