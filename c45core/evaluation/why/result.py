"""A change in the churn rate, divided among segments. It holds only aggregates."""

from dataclasses import dataclass
from typing import Literal

from c45core.tree.model import Attribute, Condition
from c45core.warehouse.contract import MIN_SHARING

Kind = Literal["rate", "mix", "new", "gone"]
Segment = tuple[Condition, ...]


@dataclass(frozen=True)
class Count:
    """Over several months, a subscriber counts once in each month."""

    subscribers: int
    leavers: int

    @property
    def rate(self) -> float | None:
        return self.leavers / self.subscribers if self.subscribers else None


@dataclass(frozen=True)
class Part:
    """The subscribers who meet `conditions` and are in no earlier part, with their share of the change."""

    attributes: tuple[Attribute, ...]  # those that the conditions refer to by position
    conditions: Segment  # empty for everybody else
    before: Count
    now: Count
    share_before: float
    share_now: float
    of_mix: float  # the month's extra leavers that come from a change in this part's size
    of_rate: float  # those that come from a change in its churn rate
    stands_out: bool  # statistically significant, after correcting for all the comparisons
    excluded: tuple[Segment, ...] = ()  # the earlier parts that overlap with `conditions`

    @property
    def more_leavers(self) -> float:
        return self.of_mix + self.of_rate

    @property
    def rates(self) -> tuple[float | None, float | None]:
        """The churn rate before and now. A rate among a few subscribers would mislead and expose them."""
        before, now = (
            count.rate if count.subscribers >= MIN_SHARING else None for count in (self.before, self.now)
        )
        return before, now

    @property
    def kind(self) -> Kind:
        if self.before.subscribers < MIN_SHARING <= self.now.subscribers:
            return "new"
        if self.now.subscribers < MIN_SHARING <= self.before.subscribers:
            return "gone"
        return "mix" if abs(self.of_mix) > abs(self.of_rate) else "rate"


@dataclass(frozen=True)
class ChurnChange:
    """One month compared with those before it. The field names are keys of `churn why --json`."""

    month: str
    earlier: tuple[str, ...]
    by: str | None
    before: Count
    now: Count
    is_beyond_chance: bool
    parts: tuple[Part, ...]  # Each subscriber is in one part, and the parts sum to `more_leavers`
    rest_has_moved: bool  # significantly, among the subscribers in no segment that stands out
    contacts_only: Literal["now", "before"] | None  # set if only one period had a target list
    horizon: int = 1  # the months within which the leavers left
    is_eligible_only: bool = False

    @property
    def more_leavers(self) -> float:
        """How many more left than would have at the earlier rate."""
        return self.now.leavers - self.now.subscribers * (self.before.rate or 0)

    @property
    def of_mix(self) -> float:
        return sum(part.of_mix for part in self.parts)

    @property
    def of_rate(self) -> float:
        return sum(part.of_rate for part in self.parts)

    @property
    def segments(self) -> list[Part]:
        """The parts that stand out: first those that moved with the change, and the largest first."""
        return sorted(
            (part for part in self.parts if part.stands_out),
            key=lambda part: (part.more_leavers * self.more_leavers < 0, -abs(part.more_leavers)),
        )


def split_change(
    before: Count, now: Count, all_before: Count, all_now: Count, baseline: float
) -> tuple[float, float]:
    """Return a part's extra leavers from mix and from rate.

    `baseline` is the churn rate of the subscribers whom a growing part replaces. Whatever it is, the results
    of all parts sum to the whole change.
    """
    scale = all_now.subscribers / all_before.subscribers
    whole = (
        now.leavers - baseline * now.subscribers - scale * (before.leavers - baseline * before.subscribers)
    )
    # A part that is new or gone has no two rates to compare.
    if min(before.subscribers, now.subscribers) < MIN_SHARING <= max(before.subscribers, now.subscribers):
        return whole, 0.0
    of_rate = now.leavers - now.subscribers * before.rate if before.rate is not None else 0.0
    return whole - of_rate, of_rate
