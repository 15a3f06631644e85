"""Which days, and which times of its first and last day, a delivery of events covers."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise, takewhile
from zoneinfo import ZoneInfo

from c45core.engine.database import Record
from c45core.errors import InputError
from c45core.ingest.event_files import EventQuery
from c45core.reading.months import month_end
from c45core.warehouse.log_gaps import days_from
from c45core.warehouse.logs import LONGEST_PAUSE, Log, LogDay, TimeSpan

# A few events that lie so far from the others are placeholders. At ten times as far, any number of them are.
LONGEST_LULL = timedelta(days=366)
STRAY_SHARE = 1 / 20


def today_in(zone: str) -> date:
    return datetime.now(ZoneInfo(zone)).date()


def check_through(through: date | None, zone: str) -> None:
    if through and through > today_in(zone):
        raise InputError(
            f"--through is {through}, which is in the future. Days that have not come yet would count as "
            "days without events, and everybody would look silent. Give the last day that the export covers."
        )


def covered_days(
    counted: Sequence[Record], events: EventQuery, stored: Log | None, through: date | None, confirm: bool
) -> tuple[list[LogDay], bool]:
    """The days from the first event to `through`, by default the last event, and whether rows name months."""
    check_through(through, events.zone)
    if untimed := sum(row["events"] for row in counted if row["day"] is None):
        raise InputError(
            f"{events.title}: {untimed:,} rows have no '{events.settings.time}'. Fill it in, or delete them."
        )
    found = {
        row["day"]: LogDay(row["day"], row["events"], row["fingerprint"]) for row in counted if row["events"]
    }
    dated = [day for day in found if day <= (through or day)]
    if not dated:
        raise InputError(
            f"{events.title} has no event with an id{f' up to {through}' if through else ''}. Check --id and "
            "--through."
        )
    _refuse_strays({day: found[day].events for day in dated}, events)
    if through and through - dated[-1] > LONGEST_LULL and not confirm:
        raise InputError(
            f"--through is {through}, over a year after the last event of {events.title}, on {dated[-1]}. "
            "Correct it or, if nothing happened in all that time, add --confirm."
        )
    # Typed data has no way to name a month but by its first or last day.
    are_month_marks = all(day.day == 1 for day in dated) or all(
        (day + timedelta(days=1)).day == 1 for day in dated
    )
    is_monthly = events.names_months or (
        are_month_marks and (stored.is_monthly if stored else len(dated) > 1)
    )
    first, last = dated[0], through or dated[-1]
    if is_monthly:
        first, last = first.replace(day=1), through or month_end(f"{last:%Y-%m}")
    return [found.get(day, LogDay(day, 0, "")) for day in days_from(first, last)], is_monthly


def time_span(counted: Sequence[Record], days: Sequence[LogDay]) -> TimeSpan | None:
    """None unless the events have times of day. Where all are at midnight, they only name their day."""
    rows = [row for row in counted if row["events"] and row["day"] <= days[-1].day]
    if any(row["timed"] < row["events"] for row in rows) or not any(row["last_time"] for row in rows):
        return None
    first, last = (
        datetime.combine(row["day"], time.min) + timedelta(microseconds=row[key])
        for row, key in ((rows[0], "first_time"), (rows[-1], "last_time"))
    )
    return TimeSpan(first, last)


def overclaimed_days(log: Log, last: date, through: date | None, zone: str) -> list[date]:
    """The days without events that a mistaken --through left after `last`, where its replacement ends."""
    later = [one for one in log.days if one.day > last]
    if not later or (later[0].day - last).days > 1:
        return []
    empty = [one.day for one in takewhile(lambda one: not one.events, later)]
    # Otherwise they may be ordinary quiet days, which a longer delivery rightly covers.
    is_shortened = through is not None and len(empty) == len(later)
    is_wrong = empty and (empty[-1] in log.missing_events or empty[-1] > today_in(zone))
    return empty if is_shortened or is_wrong else []


def _refuse_strays(counts: Mapping[date, int], events: EventQuery) -> None:
    """One mistyped date would stretch the coverage over months in which everybody looks silent."""
    where, today = f"{events.title}, column '{events.settings.time}'", today_in(events.zone)
    for earlier, later in pairwise(counts):
        lull = later - earlier
        if lull <= (timedelta(days=LONGEST_PAUSE + 1) if later > today else LONGEST_LULL):
            continue
        after = sum(count for day, count in counts.items() if day >= later)
        before = sum(counts.values()) - after
        count, stray = (after, later) if after <= before or later > today else (before, earlier)
        if count <= STRAY_SHARE * max(before, after) or lull > 10 * LONGEST_LULL:
            place = "in the future" if stray > today else "over a year from the others"
            raise InputError(
                f"{where}: {count:,} events, such as those of {stray}, lie {place}, and look like a "
                "placeholder or a typing error. Delete them or, if they are the latest, give --through."
            )
    if max(counts) - today > 10 * LONGEST_LULL:
        raise InputError(f"{where}: the events lie in the future, up to {max(counts)}. Check --time.")
