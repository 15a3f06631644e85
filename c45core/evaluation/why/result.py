"""A change in the churn rate, and its parts. All of it is aggregates."""

from dataclasses import dataclass
from typing import Literal

from c45core.attributes.personal import MIN_SHARING
from c45core.tree.model import Attribute, Condition

Kind = Literal["rate", "mix", "new", "gone"]
Segment = tuple[Condition, ...]


@dataclass(frozen=True)
class Count:
    """In pooled months, a subscriber counts once for each."""

    subscribers: int
    leavers: int

    @property
    def rate(self) -> float | None:
        return self.leavers / self.subscribers if self.subscribers else None


@dataclass(frozen=True)
class Part:
    """Subscribers who are in no earlier part. `of_mix` and `of_rate` are in leavers of the month."""

    attributes: tuple[Attribute, ...]  # those that the conditions refer to by position
    conditions: Segment  # empty for everybody else
    before: Count
    now: Count
    share_before: float
    share_now: float
    of_mix: float
    of_rate: float
    stands_out: bool  # beyond chance, given all the comparisons
    excluded: tuple[Segment, ...] = ()  # the earlier parts that hold some who meet `conditions`

    @property
    def more_leavers(self) -> float:
        return self.of_mix + self.of_rate

    @property
    def rates(self) -> tuple[float | None, float | None]:
        """Before and now. A rate among a handful would mislead, and tell of single persons."""
        before, now = (
            one.rate if one.subscribers >= MIN_SHARING else None for one in (self.before, self.now)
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
    month: str
    earlier: tuple[str, ...]
    by: str | None
    before: Count
    now: Count
    is_beyond_chance: bool
    parts: tuple[Part, ...]  # they hold everybody once, and sum to `more_leavers`
    rest_has_moved: bool  # beyond chance, among those who are in no segment that stands out
    contacts_only: Literal["now", "before"] | None  # the one side on which a target list was used
    horizon: int = 1  # the months within which the leavers left
    is_eligible_only: bool = False

    @property
    def more_leavers(self) -> float:
        """Than the month would have had at the earlier rate."""
        return self.now.leavers - self.now.subscribers * (self.before.rate or 0)

    @property
    def of_mix(self) -> float:
        return sum(part.of_mix for part in self.parts)

    @property
    def of_rate(self) -> float:
        return sum(part.of_rate for part in self.parts)

    @property
    def segments(self) -> list[Part]:
        """Those that stand out: first those that go the way of the change, the largest leading."""
        return sorted(
            (part for part in self.parts if part.stands_out),
            key=lambda part: (part.more_leavers * self.more_leavers < 0, -abs(part.more_leavers)),
        )


def split_change(
    before: Count, now: Count, all_before: Count, all_now: Count, usual: float
) -> tuple[float, float]:
    """Return a part's leavers of mix and of rate. Over all parts they sum to the change, whatever `usual` is.

    `usual` is the rate of those whose place a growing part takes.
    """
    scale = all_now.subscribers / all_before.subscribers
    whole = now.leavers - usual * now.subscribers - scale * (before.leavers - usual * before.subscribers)
    # A part that is new or gone has no two rates to compare.
    if min(before.subscribers, now.subscribers) < MIN_SHARING <= max(before.subscribers, now.subscribers):
        return whole, 0.0
    of_rate = now.leavers - now.subscribers * before.rate if before.rate is not None else 0.0
    return whole - of_rate, of_rate


Why = ChurnChange  # OLD
