"""Whether the campaigns worked: churn among the targets against churn in the control group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import groupby
from operator import itemgetter
from typing import Literal, Self

from c45core.engine.database import Database, Record
from c45core.warehouse.published import rows_as_published
from c45core.wording import Message

ERROR_RATE = 0.05
# The spread of the mixture in `critical_value`, as a share of the first month's information. It has to be
# fixed before the later months are seen. This value makes the intervals narrowest after about four months.
MIXTURE_SHARE = 0.5
Z_OF_POWER = 0.841621  # the normal quantile for a power of 80%
# The usual condition for comparing two rates: each group expects this many leavers and stayers.
MIN_EXPECTED = 5
# "No difference" is only said where the interval rules out a campaign that keeps this share of the leavers.
NOTABLE_EFFECT = 0.25

Verdict = Literal["fewer_left", "more_left", "no_clear_difference", "too_small"]


@dataclass(frozen=True)
class Arms:
    """One month's two arms: the targets and the control group."""

    targets: int
    target_leavers: int
    control: int
    control_leavers: int
    # The total value of each arm's leavers, and the sum of the squares of their values.
    target_loss: float = 0
    target_squares: float = 0
    control_loss: float = 0
    control_squares: float = 0

    @classmethod
    def of(cls, rows: Sequence[Record]) -> Self:
        return cls(*(sum(row[field.name] for row in rows) for field in fields(cls)))

    @property
    def weight(self) -> float:
        """The month's Mantel-Haenszel weight."""
        return self.targets * self.control / (self.targets + self.control)


@dataclass(frozen=True)
class Effect:
    month: str | None  # None where months are pooled
    months: int
    targets: int
    target_churn: float
    control: int
    control_churn: float
    reduction: float  # control_churn - target_churn
    low: float  # The reduction's 95% interval, which stays valid when it is checked every month.
    high: float
    verdict: Verdict
    control_needed: int | None = None  # the total, if the verdict is too_small

    @property
    def verdict_message(self) -> Message:
        """The verdict in a few words, for a table's cell."""
        return Message(f"verdict_{self.verdict}", severity="info")

    @property
    def message(self) -> Message:
        """The verdict in a sentence, with the churn rates on which it rests."""
        conclusion = "needs_controls" if self.control_needed else self.verdict
        values = {
            "period": self.month or Message("effect_months_pooled", {"count": self.months}),
            "conclusion": Message(f"effect_{conclusion}", {"count": self.control_needed}),
            "targets": self.targets,
            "target_churn": self.target_churn,
            "control": self.control,
            "control_churn": self.control_churn,
            "reduction": 100 * self.reduction,
            "low": 100 * self.low,
            "high": 100 * self.high,
        }
        return Message("effect_summary", values, "info")


def monthly_effects(db: Database, *, is_used: bool = True) -> dict[str, Effect]:
    """Compare the groups of each list that has outcomes, among the lists that were used or among the rest."""
    rows = [row for row in read_arms(db) if row["is_used"] == is_used]
    return {month: compare_arms([arms], month) for month, arms in arms_by_month(rows).items()}


def read_arms(db: Database, **value_query: object) -> list[Record]:
    """Return the two arms of each month and offer. `value_query` adds the value that they lost."""
    rows = db.rows("campaign/results.arms", **value_query)
    return rows_as_published(db, "valued arms" if value_query else "arms", rows)


def arms_by_month(rows: Sequence[Record]) -> dict[str, Arms]:
    """Add up the rows of each month, and return the months that have both targets and controls."""
    months = {month: Arms.of(list(month_rows)) for month, month_rows in groupby(rows, itemgetter("month"))}
    return {month: arms for month, arms in months.items() if arms.targets and arms.control}


def compare_arms(months: Sequence[Arms], month: str | None = None, comparisons: int = 1) -> Effect:
    """Return the Mantel-Haenszel difference with Newcombe's interval, widened for repeated testing.

    Both groups are averaged over months with the same weights, so that a month with more churn and a
    larger control group cannot pass for an effect. The oldest month comes first.
    """
    weights = [arms.weight for arms in months]
    z = critical_value(weights, comparisons)
    target_churn, targets = _pool([(arms.target_leavers, arms.targets) for arms in months], weights)
    control_churn, control = _pool([(arms.control_leavers, arms.control) for arms in months], weights)
    target_low, target_high = _wilson(target_churn, targets, z)
    control_low, control_high = _wilson(control_churn, control, z)
    reduction = control_churn - target_churn
    low = reduction - math.hypot(control_churn - control_low, target_high - target_churn)
    high = reduction + math.hypot(control_high - control_churn, target_churn - target_low)

    churn = (target_churn * targets + control_churn * control) / (targets + control)
    verdict: Verdict
    if min(targets, control) * min(churn, 1 - churn) < MIN_EXPECTED:
        verdict = "too_small"
    elif low > 0 or high < 0:
        verdict = "fewer_left" if low > 0 else "more_left"
    else:
        verdict = "no_clear_difference" if max(high, -low) < NOTABLE_EFFECT * churn else "too_small"
    return Effect(
        month=month,
        months=len(months),
        targets=sum(arms.targets for arms in months),
        target_churn=target_churn,
        control=sum(arms.control for arms in months),
        control_churn=control_churn,
        reduction=reduction,
        low=low,
        high=high,
        verdict=verdict,
        control_needed=_control_needed(churn, targets, control, z) if verdict == "too_small" else None,
    )


def critical_value(information: Sequence[float], comparisons: int = 1) -> float:
    """Return how many standard errors lie on each side of an estimate that pools some months.

    An ordinary 95% interval misses one time in twenty at each test, so twelve monthly tests would give a
    false verdict in about one year in five. A confidence sequence holds for all tests together. This one is
    Robbins's normal mixture, which is about 1.6 times as wide as the ordinary interval.

    Args:
        information: Each month's precision, in any one unit, oldest first.
        comparisons: How many estimates share the error rate, such as the number of offers.
    """
    growth = sum(information) / (MIXTURE_SHARE * information[0])
    return math.sqrt((1 + 1 / growth) * math.log((1 + growth) * (comparisons / ERROR_RATE) ** 2))


def _control_needed(churn: float, targets: float, control: float, z: float) -> int | None:
    """Return the controls needed for an 80% chance of showing a notable effect, at today's control share."""
    if not 0 < churn < 1:
        return None
    treated = churn * (1 - NOTABLE_EFFECT)
    pooled = (churn * control + treated * targets) / (control + targets)
    spread_without_effect = math.sqrt(pooled * (1 - pooled) * (1 + control / targets))
    spread_with_effect = math.sqrt(churn * (1 - churn) + treated * (1 - treated) * control / targets)
    needed = ((z * spread_without_effect + Z_OF_POWER * spread_with_effect) / (churn - treated)) ** 2
    return 10 * math.ceil(max(needed, 1.25 * control) / 10)


def _pool(counts: Sequence[tuple[int, int]], weights: Sequence[float]) -> tuple[float, float]:
    """Return the weighted rate of (leavers, size) pairs, and the size of one group that is as precise."""
    shares = [(weight / sum(weights), *count) for weight, count in zip(weights, counts, strict=True)]
    rate = sum(share * leavers / size for share, leavers, size in shares)
    return min(rate, 1.0), 1 / sum(share**2 / size for share, _, size in shares)


def _wilson(rate: float, size: float, z: float) -> tuple[float, float]:
    """Return Wilson's score interval for a rate."""
    centre = (rate * size + z**2 / 2) / (size + z**2)
    margin = z * math.sqrt(size * rate * (1 - rate) + z**2 / 4) / (size + z**2)
    return centre - margin, centre + margin
