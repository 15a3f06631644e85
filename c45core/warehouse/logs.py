"""The stored logs of events, and which months they cover."""

from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import accumulate, groupby, pairwise

from c45core.engine.database import Database
from c45core.reading.months import month_end
from c45core.records import digest, parsed
from c45core.warehouse.log_gaps import (
    consecutive_runs,
    days_from,
    missing_on_empty_days,
    missing_on_partial_days,
)
from c45core.warehouse.snapshots import StoredColumn

# Each log adds attributes, and work to every run.
MAX_LOGS = 50
# A log covers a month even if it stops on one of the last three days, or has a long weekend between two
# batches. `Log.missing_events` estimates separately whether such days lack events.
MAX_DAYS_BEFORE_END, MAX_UNCOVERED_DAYS = 2, 3


@dataclass(frozen=True)
class LogDay:
    day: date
    events: int
    fingerprint: str

    @property
    def month(self) -> str:
        return f"{self.day:%Y-%m}"


@dataclass(frozen=True, order=True)
class TimeSpan:
    """The times of a batch's first and last event, in the workspace's time zone."""

    first: datetime
    last: datetime

    def touches(self, day: date) -> bool:
        return self.first.date() <= day <= self.last.date()


@dataclass(frozen=True)
class LogMonth:
    events: int
    last_day: date  # the last day that is covered
    is_ended: bool  # The log covers the end of the month.
    is_whole: bool  # The log covers the month from its start to its end.
    fingerprint: str


@dataclass(frozen=True)
class Log:
    name: str
    table: str | None  # None if the events stay on a cluster
    stored_columns: tuple[StoredColumn, ...]
    is_monthly: bool
    days: tuple[LogDay, ...] = ()  # the days that batches cover, in order
    spans: tuple[TimeSpan, ...] = ()  # of the batches whose events have times of day, in order

    @cached_property
    def months(self) -> dict[str, LogMonth]:
        return {month: _log_month([*days]) for month, days in groupby(self.days, lambda entry: entry.month)}

    def has_ended(self, month: str) -> bool:
        return month in self.months and self.months[month].is_ended

    def covers(self, *months: str) -> bool:
        return all(month in self.months and self.months[month].is_whole for month in months)

    def fingerprint(self, month: str) -> str:
        """Return a fingerprint of all events up to the end of `month`."""
        return digest(
            [(name, coverage.fingerprint) for name, coverage in self.months.items() if name <= month]
        )

    @cached_property
    def missing_events(self) -> dict[date, float]:
        """Estimate the events that each day of a gap lacks, whether or not a batch covers that day."""
        if self.is_monthly:
            usual = sum(entry.events for entry in self.days) / len(self.days)
            return {entry.day: usual for entry in self.days if not self.months[entry.month].events}
        events = {entry.day: entry.events for entry in self.days}
        first, last = self.days[0].day, self.days[-1].day
        # A month that counts as covered is checked from its first day to its last.
        first = first.replace(day=1) if self.covers(f"{first:%Y-%m}") else first
        last = month_end(f"{last:%Y-%m}") if self.has_ended(f"{last:%Y-%m}") else last
        missing = missing_on_empty_days(events, first, last)
        reached = accumulate((span.last for span in self.spans), max)
        for end, later in zip(reached, self.spans[1:], strict=False):
            days = days_from(end.date(), later.first.date())
            if len(days) == 2 and later.first - end >= timedelta(days=1):
                missing |= missing_on_partial_days(events, days)
        return missing

    @cached_property
    def gaps(self) -> list[tuple[date, date]]:
        """The first and last day of each run of days that has implausibly few events."""
        return [(days[0], days[-1]) for days in consecutive_runs(self.missing_events)]


def list_logs(db: Database) -> dict[str, Log]:
    logs = db.local.records("logs", order="name")
    days = defaultdict(list)
    for row in db.local.records("log_days", order="day") if logs else ():
        days[row["log"]].append(row)
    return {
        row["name"]: parsed(Log, row | {"days": days[row["name"]], "spans": row["spans"] or ()})
        for row in logs
    }


def record_log(db: Database, log: Log) -> None:
    record = asdict(replace(log, days=()))
    del record["days"]
    db.local.store_records("logs", {"name": log.name}, [record])
    db.local.store_records("log_days", {"log": log.name}, [*map(asdict, log.days)])


def _log_month(days: list[LogDay]) -> LogMonth:
    numbers = [0, *(entry.day.day for entry in days)]
    is_ended = days[-1].day >= month_end(days[0].month) - timedelta(days=MAX_DAYS_BEFORE_END)
    is_whole = is_ended and all(
        later - earlier - 1 <= MAX_UNCOVERED_DAYS for earlier, later in pairwise(numbers)
    )
    content = [(entry.day.day, entry.events, entry.fingerprint) for entry in days if entry.events]
    fingerprint = digest(content, is_ended, is_whole)
    return LogMonth(sum(entry.events for entry in days), days[-1].day, is_ended, is_whole, fingerprint)
