"""The stored logs of events, and which months they cover."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import accumulate, groupby, pairwise

from c45core.engine.database import Database
from c45core.reading.months import month_end
from c45core.records import digest, parsed
from c45core.warehouse.log_gaps import days_from, missing_on_cut_days, missing_on_empty_days, stretches
from c45core.warehouse.snapshots import StoredColumn

# Each log adds attributes, and work to every run.
MAX_LOGS = 50
# A log that stops on one of a month's last three days covers it. So does one with a long weekend between
# deliveries. Whether such days lack events is another matter: see `Log.missing_events`.
DAYS_SHORT_OF_END, LONGEST_PAUSE = 2, 3


@dataclass(frozen=True)
class LogDay:
    day: date
    events: int
    fingerprint: str


@dataclass(frozen=True, order=True)
class TimeSpan:
    """The times of a delivery's first and last event, in the workspace's zone."""

    first: datetime
    last: datetime

    def touches(self, day: date) -> bool:
        return self.first.date() <= day <= self.last.date()


@dataclass(frozen=True)
class LogMonth:
    events: int
    last_day: date  # the last that is covered
    is_ended: bool  # it is covered to its end
    is_whole: bool
    fingerprint: str


@dataclass(frozen=True)
class Log:
    name: str
    table: str | None  # None if the events stay on a cluster
    stored_columns: tuple[StoredColumn, ...]
    is_monthly: bool
    days: tuple[LogDay, ...] = ()  # those that deliveries cover, in order
    spans: tuple[TimeSpan, ...] = ()  # of the deliveries whose events have times of day, in order

    @cached_property
    def months(self) -> dict[str, LogMonth]:
        return {
            month: _month(month, list(days))
            for month, days in groupby(self.days, lambda one: f"{one.day:%Y-%m}")
        }

    def has_ended(self, month: str) -> bool:
        return month in self.months and self.months[month].is_ended

    def covers(self, *months: str) -> bool:
        return all(month in self.months and self.months[month].is_whole for month in months)

    def fingerprint(self, month: str) -> str:
        """Of all that is known by the end of `month`."""
        return digest([(name, one.fingerprint) for name, one in self.months.items() if name <= month])

    @cached_property
    def missing_events(self) -> dict[date, float]:
        """About how many events each day of a hole should hold, whether or not a delivery covers it."""
        if self.is_monthly:
            usual = sum(one.events for one in self.days) / len(self.days)
            return {one.day: usual for one in self.days if not self.months[f"{one.day:%Y-%m}"].events}
        events, first, last = {one.day: one.events for one in self.days}, self.days[0].day, self.days[-1].day
        # A month that counts is judged from its first day to its last.
        first = first.replace(day=1) if self.covers(f"{first:%Y-%m}") else first
        last = month_end(f"{last:%Y-%m}") if self.has_ended(f"{last:%Y-%m}") else last
        missing = missing_on_empty_days(events, first, last)
        reached = accumulate((one.last for one in self.spans), max)
        for end, later in zip(reached, self.spans[1:], strict=False):
            days = days_from(end.date(), later.first.date())
            if len(days) == 2 and later.first - end >= timedelta(days=1):
                missing |= missing_on_cut_days(events, days)
        return missing

    @property
    def holes(self) -> list[tuple[date, date]]:  # OLD -> gaps
        return self.gaps

    @cached_property
    def gaps(self) -> list[tuple[date, date]]:
        """The first and last day of each stretch that is too empty to be true."""
        return [(days[0], days[-1]) for days in stretches(self.missing_events)]


def list_logs(db: Database) -> dict[str, Log]:
    logs = db.local.records("logs", order="name")
    days = defaultdict(list)
    for row in db.local.records("log_days", order="day") if logs else ():
        days[row["log"]].append(row)
    return {
        row["name"]: parsed(Log, row | {"days": days[row["name"]], "spans": row["spans"] or ()})
        for row in logs
    }


def _month(month: str, days: list[LogDay]) -> LogMonth:
    numbers = [0, *(one.day.day for one in days)]
    is_ended = days[-1].day >= month_end(month) - timedelta(days=DAYS_SHORT_OF_END)
    is_whole = is_ended and all(later - earlier - 1 <= LONGEST_PAUSE for earlier, later in pairwise(numbers))
    content = [(one.day.day, one.events, one.fingerprint) for one in days if one.events]
    return LogMonth(
        sum(one.events for one in days), days[-1].day, is_ended, is_whole, digest(content, is_ended, is_whole)
    )
