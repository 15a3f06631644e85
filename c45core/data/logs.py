"""The stored logs of events, and which months they cover."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby, pairwise

from c45core.data.snapshots import StoredColumn
from c45core.engine.database import Database
from c45core.reading.months import month_end
from c45core.records import digest, parsed

# A log that stops on one of a month's last three days covers it. A long weekend between deliveries is no gap.
DAYS_SHORT_OF_END, LONGEST_PAUSE = 2, 3
# Days without events are a hole if they are so many, and the days around them would have given so many
# events.
MIN_HOLE_DAYS, MIN_HOLE_EVENTS, DAYS_AROUND = 5, 50, 45


@dataclass(frozen=True)
class Day:
    day: date
    events: int
    fingerprint: str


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
    days: tuple[Day, ...] = ()  # those that deliveries cover, in order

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
    def holes(self) -> list[tuple[date, date]]:
        """The first and last day of each covered stretch that is too empty to be true."""
        if self.is_monthly:
            return [
                (one.last_day.replace(day=1), one.last_day) for one in self.months.values() if not one.events
            ]
        found = []
        for is_empty, places in groupby(range(len(self.days)), lambda place: not self.days[place].events):
            if is_empty and len(run := list(places)) >= MIN_HOLE_DAYS:
                around = (
                    self.days[max(run[0] - DAYS_AROUND, 0) : run[0]] + self.days[run[-1] + 1 :][:DAYS_AROUND]
                )
                if sum(one.events for one in around) * len(run) >= MIN_HOLE_EVENTS * max(len(around), 1):
                    found.append((self.days[run[0]].day, self.days[run[-1]].day))
        return found


def list_logs(db: Database) -> dict[str, Log]:
    logs = db.local.records("logs", order="name")
    days = defaultdict(list)
    for row in db.local.records("log_days", order="day") if logs else ():
        days[row["log"]].append(row)
    return {row["name"]: parsed(Log, row | {"days": days[row["name"]]}) for row in logs}


def _month(month: str, days: list[Day]) -> LogMonth:
    numbers = [0, *(one.day.day for one in days)]
    is_ended = days[-1].day >= month_end(month) - timedelta(days=DAYS_SHORT_OF_END)
    is_whole = is_ended and all(later - earlier - 1 <= LONGEST_PAUSE for earlier, later in pairwise(numbers))
    content = [(one.day.day, one.events, one.fingerprint) for one in days if one.events]
    return LogMonth(
        sum(one.events for one in days), days[-1].day, is_ended, is_whole, digest(content, is_ended, is_whole)
    )
