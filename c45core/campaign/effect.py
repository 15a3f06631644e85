"""Whether the campaigns worked: churn among the targets against churn in the control group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import groupby
from operator import itemgetter
from typing import Literal, Self

from c45core.campaign.confidence import critical_value
from c45core.engine.database import Database, Record

Z_OF_POWER = 0.841621
# The usual condition for comparing two rates: each group expects this many leavers and stayers.
MIN_EXPECTED = 5
# "No difference" is only said where the interval rules out a campaign that keeps this share of the leavers.
NOTABLE_EFFECT = 0.25

Verdict = Literal["fewer_left", "more_left", "no_clear_difference", "too_small"]

VERDICTS: dict[Verdict, str] = {
    "fewer_left": "The campaign kept subscribers.",
    "more_left": "The campaign seems to have driven subscribers away.",
    "no_clear_difference": "The campaign made no clear difference.",
    "too_small": "The groups are too small to tell.",
}


@dataclass(frozen=True)
class Arms:
    """One month's two groups."""

    targets: int
    target_leavers: int
    control: int
    control_leavers: int
    # The value of the leavers, and the sum of its squares.
    target_loss: float = 0
    target_squares: float = 0
    control_loss: float = 0
    control_squares: float = 0

    @classmethod
    def of(cls, rows: Sequence[Record]) -> Self:
        return cls(*(sum(row[one.name] for row in rows) for one in fields(cls)))

    @property
    def weight(self) -> float:
        """Mantel and Haenszel's."""
        return self.targets * self.control / (self.targets + self.control)


@dataclass(frozen=True)
class Effect:
    month: str | None  # None where months are pooled
    months: int
    targets: int
    target_churn: float
    control: int
    control_churn: float
    reduction: (
        float  # control_churn - target_churn, between `low` and `high` with 95% confidence at every look
    )
    low: float
    high: float
    verdict: Verdict
    control_needed: int | None = None  # in all, where the groups are too small

    def __str__(self) -> str:
        period = self.month or f"{self.months} month{'s' if self.months > 1 else ''} pooled"
        needed = f" That takes about {self.control_needed:,} controls in all." if self.control_needed else ""
        return (
            f"{period}: {self.target_churn:.1%} of {self.targets:,} targets left, and "
            f"{self.control_churn:.1%} of {self.control:,} in the control group. The reduction is "
            f"{self.reduction * 100:.1f} points "
            f"(95% interval {self.low * 100:.1f} to {self.high * 100:.1f}). {VERDICTS[self.verdict]}{needed}"
        )


@dataclass(frozen=True)
class CampaignEffects:
    months: list[Effect]
    pooled: Effect | None
    unrecorded: list[str]  # months with a list and outcomes, but no sign that the list was used


def campaign_effects(db: Database, up_to: str | None = None) -> CampaignEffects:
    """Compare the groups of every month whose list was used and whose outcomes have arrived, oldest first."""
    rows = [
        row
        for row in db.local.rows("campaign/results.arms", values=None, source=None)
        if row["month"] <= (up_to or row["month"])
    ]
    arms = arms_by_month([row for row in rows if row["is_used"]])
    months = [compare_arms([groups], month) for month, groups in arms.items()]
    unrecorded = list(arms_by_month([row for row in rows if not row["is_used"]]))
    return CampaignEffects(months, compare_arms(list(arms.values())) if arms else None, unrecorded)


def arms_by_month(rows: Sequence[Record]) -> dict[str, Arms]:
    """Of the months that have both targets and controls."""
    arms = {month: Arms.of(list(its)) for month, its in groupby(rows, itemgetter("month"))}
    return {month: one for month, one in arms.items() if one.targets and one.control}


def compare_arms(months: Sequence[Arms], month: str | None = None, comparisons: int = 1) -> Effect:
    """Return the Mantel-Haenszel difference with Newcombe's interval, widened for repeated looks.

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


def _control_needed(churn: float, targets: float, control: float, z: float) -> int | None:
    """For an 80% chance of showing a notable effect, at today's share of controls."""
    if not 0 < churn < 1:
        return None
    kept = churn * (1 - NOTABLE_EFFECT)
    both = (churn * control + kept * targets) / (control + targets)
    spread_without_effect = math.sqrt(both * (1 - both) * (1 + control / targets))
    spread_with_effect = math.sqrt(churn * (1 - churn) + kept * (1 - kept) * control / targets)
    needed = ((z * spread_without_effect + Z_OF_POWER * spread_with_effect) / (churn - kept)) ** 2
    return 10 * math.ceil(max(needed, 1.25 * control) / 10)


def _pool(counts: Sequence[tuple[int, int]], weights: Sequence[float]) -> tuple[float, float]:
    """Return the weighted rate of (leavers, size) pairs, and the size of one group that is as precise."""
    pairs = [(weight / sum(weights), *count) for weight, count in zip(weights, counts, strict=True)]
    rate = sum(share * leavers / size for share, leavers, size in pairs)
    return min(rate, 1.0), 1 / sum(share**2 / size for share, _, size in pairs)


def _wilson(rate: float, size: float, z: float) -> tuple[float, float]:
    centre = (rate * size + z**2 / 2) / (size + z**2)
    margin = z * math.sqrt(size * rate * (1 - rate) + z**2 / 4) / (size + z**2)
    return centre - margin, centre + margin
