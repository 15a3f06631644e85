"""Which days a batch of events covers, and the warnings about days that its log does not cover."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise, takewhile
from typing import Any
from zoneinfo import ZoneInfo

from c45core.engine.database import Record
from c45core.errors import InputError
from c45core.ingest.event_files import EventQuery, LogLoad
from c45core.reading.months import month_end
from c45core.warehouse.log_gaps import days_from
from c45core.warehouse.logs import MAX_UNCOVERED_DAYS, Log, LogDay, TimeSpan
from c45core.wording import Message

# Events this far from all others are taken for placeholders if they are few, or ten times as far away.
MAX_QUIET = timedelta(days=366)
MAX_OUTLIER_SHARE = 1 / 20


def today_in(zone: str) -> date:
    return datetime.now(ZoneInfo(zone)).date()


def check_through(through: date | None, zone: str) -> None:
    if through and through > today_in(zone):
        raise InputError("log_through_in_future", through=str(through))


def covered_days(
    daily: Sequence[Record], events: EventQuery, stored: Log | None, load: LogLoad
) -> tuple[list[LogDay], bool]:
    """Return the days from the first event to `through` or the last event, and whether the log is monthly."""
    through = load.through
    check_through(through, load.zone)
    if untimed := sum(row["events"] for row in daily if row["day"] is None):
        raise InputError(
            "log_rows_without_time", source=events.title, count=untimed, column=events.settings.time
        )
    by_day = {
        row["day"]: LogDay(row["day"], row["events"], row["fingerprint"]) for row in daily if row["events"]
    }
    dated = [day for day in by_day if day <= (through or day)]
    if not by_day:
        raise InputError("log_no_ids", source=events.title, column=events.settings.id)
    if not dated:
        raise InputError("log_starts_after_through", source=events.title, through=str(through))
    _refuse_outlying_days({day: by_day[day].events for day in dated}, events, today_in(load.zone))
    if through and through - dated[-1] > MAX_QUIET and not load.confirm:
        raise InputError(
            "log_through_long_after", through=str(through), source=events.title, day=str(dated[-1])
        )
    # A typed date column can only name a month by its first or last day.
    are_month_boundaries = all(day.day == 1 for day in dated) or all(
        (day + timedelta(days=1)).day == 1 for day in dated
    )
    is_monthly = events.has_only_months or (
        are_month_boundaries and (stored.is_monthly if stored else len(dated) > 1)
    )
    first, last = dated[0], through or dated[-1]
    if is_monthly:
        first, last = first.replace(day=1), through or month_end(f"{last:%Y-%m}")
    return [by_day.get(day, LogDay(day, 0, "")) for day in days_from(first, last)], is_monthly


def time_span(daily: Sequence[Record], last_day: date) -> TimeSpan | None:
    """Return the batch's span, or None if its events have no time of day, or are all at midnight."""
    rows = [row for row in daily if row["events"] and row["day"] <= last_day]
    if any(row["timed"] < row["events"] for row in rows) or not any(row["last_time"] for row in rows):
        return None
    first, last = (
        datetime.combine(row["day"], time.min) + timedelta(microseconds=row[key])
        for row, key in ((rows[0], "first_time"), (rows[-1], "last_time"))
    )
    return TimeSpan(first, last)


def days_to_uncover(log: Log, last: date, through: date | None, zone: str) -> list[date]:
    """Return the empty days after `last` that the log covers only because of a mistaken --through."""
    later = [entry for entry in log.days if entry.day > last]
    if not later or (later[0].day - last).days > 1:
        return []
    empty = [entry.day for entry in takewhile(lambda entry: not entry.events, later)]
    # In any other case they may be ordinary quiet days, which an earlier, longer batch rightly covers.
    is_shortened = through is not None and len(empty) == len(later)
    is_wrong = empty and (empty[-1] in log.missing_events or empty[-1] > today_in(zone))
    return empty if is_shortened or is_wrong else []


def coverage_warnings(log: Log, first: date, last: date) -> Iterator[Message]:
    """Warn of gaps in or beside the batch from `first` to `last`, and of an incomplete last month."""
    for start, end in log.gaps:
        if (start - last).days <= 1 and (first - end).days <= 1:
            count = sum(count for day, count in log.missing_events.items() if start <= day <= end)
            values = {"log": log.name, "count": count, "first": str(start), "last": str(end)}
            yield Message("log_gap_day" if start == end else "log_gap_days", values)
    previous = max((entry.day for entry in log.days if entry.day < first), default=first)
    if (first - previous).days > 1 and not log.covers(f"{first:%Y-%m}", f"{first - timedelta(days=1):%Y-%m}"):
        yield Message("log_uncovered_days", {"log": log.name, "first": str(previous), "last": str(first)})
    month = f"{last:%Y-%m}"
    if (last_day := log.months[month].last_day) < month_end(month):
        key = "log_stops_near_end" if log.has_ended(month) else "log_stops_early"
        yield Message(key, {"log": log.name, "day": str(last_day), "month": month})


def _refuse_outlying_days(counts: Mapping[date, int], events: EventQuery, today: date) -> None:
    """Refuse a mistyped date, which would stretch the log over months in which everybody looks silent."""
    where: dict[str, Any] = {"source": events.title, "column": events.settings.time}
    for earlier, later in pairwise(counts):
        quiet = later - earlier
        if quiet <= (timedelta(days=MAX_UNCOVERED_DAYS + 1) if later > today else MAX_QUIET):
            continue
        after = sum(count for day, count in counts.items() if day >= later)
        before = sum(counts.values()) - after
        count, outlier = (after, later) if after <= before or later > today else (before, earlier)
        if count <= MAX_OUTLIER_SHARE * max(before, after) or quiet > 10 * MAX_QUIET:
            values: dict[str, Any] = where | {"count": count, "day": str(outlier)}
            if outlier == earlier:
                raise InputError("log_early_outliers", **values)
            raise InputError("log_future_outliers" if outlier > today else "log_late_outliers", **values)
    if max(counts) - today > 10 * MAX_QUIET:
        raise InputError("log_in_future", day=str(max(counts)), **where)
