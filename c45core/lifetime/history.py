"""The stored months as one history, and who left from each month to the next."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import count, pairwise, takewhile
from typing import Self

from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.outcomes.months import MonthOutcome, outcomes_by_month
from c45core.outcomes.settings import Period
from c45core.reading.months import add_months
from c45core.warehouse.retention import is_dropped
from c45core.warehouse.snapshots import Snapshot, list_snapshots
from c45core.wording import Message

# Older months describe another business. Two years show each yearly renewal twice.
MAX_TRAINING_MONTHS = 24
# The chance of staying a year is then extrapolated from at least half a year.
MIN_MONTHS_FOLLOWED = 6
MIN_LEAVERS = 50


class NotEnoughDataError(InputError):
    """The stored data cannot answer the question. A monthly run and its report go on without the answer."""


def month_number(month: str) -> int:
    """Return the months since year 0, so that subtracting two gives the months between them."""
    return 12 * int(month[:4]) + int(month[5:]) - 1


def month_name(number: int) -> str:
    return add_months("0000-01", number)


@dataclass(frozen=True)
class History:
    snapshots: dict[int, Snapshot]  # by month number, oldest first
    outcomes: dict[str, MonthOutcome]
    period: Period
    undated: int = 0  # the stored files that have no place in it
    dropped: tuple[int, ...] = ()  # the earlier months, which have lost their rows to `data.keep_months`

    @classmethod
    def read(cls, db: Database, period: Period) -> Self:
        stored = list_snapshots(db)
        dated = [snapshot for snapshot in stored if snapshot.month]
        if not stored:
            raise NotEnoughDataError("history_no_months")
        if not dated:
            raise NotEnoughDataError("history_undated")
        if not (matched := [snapshot for snapshot in dated if snapshot.has_ids]):
            raise NotEnoughDataError("history_no_ids")
        recorded = list_snapshots(db, with_dropped=True)
        return cls(
            {month_number(each.name): each for each in matched},
            outcomes_by_month(db),
            period,
            len(stored) - len(matched),
            tuple(
                month_number(each.name) for each in recorded if each.has_ids and is_dropped(db, each.month)
            ),
        )

    @property
    def newest(self) -> Snapshot:
        return self.snapshots[max(self.snapshots)]

    @property
    def rows(self) -> int:
        return sum(snapshot.rows for snapshot in self.snapshots.values())

    @property
    def months_to_wait(self) -> int:
        return self.period.gap + self.period.horizon

    def as_of(self, month: str) -> Self:
        """Return only what was known at a month's end."""
        now = month_number(month)
        snapshots = {number: each for number, each in self.snapshots.items() if number <= now}
        known = [
            month_name(each) for each in (*self.dropped, *snapshots) if each + self.months_to_wait <= now
        ]
        outcomes = {name: outcome for name, outcome in self.outcomes.items() if name in known}
        return replace(self, snapshots=snapshots, outcomes=outcomes)

    @property
    def followed(self) -> list[int]:
        """The months of whose subscribers it is known who left in the next month."""
        return self.followed_among([*self.snapshots])

    def followed_among(self, months: list[int]) -> list[int]:
        return [
            number
            for number in months
            if (outcome := self.outcomes.get(month_name(number))) and outcome.is_known
            if self.months_to_wait == 1 or number + 1 in months
        ]

    @property
    def training_months(self) -> list[int]:
        return self.followed[-MAX_TRAINING_MONTHS:]

    def months_followed(self, month: int) -> int:
        """Return for how many months in a row after `month` the departures are known."""
        return _run_length(self.followed, month)

    def departures_select(self, months: list[int] | None = None) -> str:
        """Return a query for each followed `month`, each subscriber's `id`, and whether they then `left`."""
        chosen = self.followed if months is None else months
        return render(
            "lifetime/history.departures",
            months={number: self.snapshots[number].name for number in chosen},
            following={} if self.months_to_wait == 1 else {m: self.snapshots[m + 1] for m in chosen},
        )

    def gaps(self) -> Iterator[Message]:
        """Yield notes on undated files, on skipped months, and on outcomes that await confirmation."""
        if self.undated:
            yield Message("history_undated_unused", {"count": self.undated})
        skipped = [
            month_name(number)
            for before, after in pairwise(self.snapshots)
            for number in range(before + 1, after)
        ]
        if skipped:
            yield Message("history_skipped", {"count": len(skipped), "months": _listed(skipped)})
        if awaiting := [name for name, outcome in self.outcomes.items() if outcome.awaiting_confirmation]:
            yield Message("history_unconfirmed", {"months": _listed(awaiting)})


def require_history(history: History) -> None:
    """Refuse a history that is too short for a forecast, and say how much it needs."""
    months = history.training_months
    if (followed := max(map(history.months_followed, months), default=0)) < MIN_MONTHS_FOLLOWED:
        needed = MIN_MONTHS_FOLLOWED + history.months_to_wait
        if (stored := max(_run_length(history.snapshots, month) for month in history.snapshots)) < needed:
            raise NotEnoughDataError("forecast_too_few_months", needed=needed, count=stored)
        raise NotEnoughDataError("forecast_too_few_outcomes", needed=MIN_MONTHS_FOLLOWED, count=followed)
    leavers = sum(history.outcomes[history.snapshots[month].name].churned for month in months)
    if leavers < MIN_LEAVERS:
        raise NotEnoughDataError("forecast_too_few_leavers", count=leavers, needed=MIN_LEAVERS)


def _run_length(months: Collection[int], first: int) -> int:
    return len([*takewhile(months.__contains__, count(first))])


def _listed(months: list[str]) -> str:
    return ", ".join(months if len(months) <= 4 else [*months[:2], "…", months[-1]])
