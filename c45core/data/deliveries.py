"""Adding a delivery of events to its log: all of it or none, and no event twice."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta
from itertools import pairwise

from c45core.data.contract import source_of
from c45core.data.event_files import DAYS, Events
from c45core.data.log_summaries import list_summaries, summarise
from c45core.data.logs import Day, Log, list_logs
from c45core.data.snapshots import list_snapshots
from c45core.engine.database import Database, Record
from c45core.errors import InputError, QuotingError
from c45core.reading.months import month_end
from c45core.records import digest

ARRIVED, COUNTED = "arrived_events", "counted_events"
LONGEST_LULL = timedelta(days=366)
MONTHS_MATCHED = 3


@dataclass(frozen=True)
class Delivery:
    log: str
    first: date
    through: date
    events: int
    added: int  # the events of days that were not stored as they are
    replaced_days: int
    notes: tuple[str, ...]


def load_events(
    db: Database, name: str, events: Events, through: date | None = None, **consent: bool
) -> Delivery:
    with db.temporary(ARRIVED, DAYS):
        db.view(ARRIVED, "engine/tables.selected", select=events.select)
        return add_delivery(db, name, events, through, **consent)


def add_delivery(
    db: Database,
    name: str,
    events: Events,
    through: date | None = None,
    *,
    may_replace: bool = False,
    confirm: bool = False,
) -> Delivery:
    """ARRIVED names the rows of `events`. On a cluster they stay there, and only summaries are stored."""
    stored = list_logs(db).get(name)
    counted = db.rows(
        "data/events.days", events=ARRIVED, sources=[source_of(one.name) for one in events.columns]
    )
    days, is_monthly = _covered_days(counted, events, stored, through)
    before = {one.day: one for one in stored.days} if stored else {}
    differing = [one for one in days if before.get(one.day, one) != one]
    _check_overlap(name, events.title, differing, before, may_replace, confirm)
    known = {one.name: one for one in (*(stored.stored_columns if stored else ()), *events.columns)}
    table = f"log_{digest(name)}" if db is db.local else None
    merged = tuple(one for _, one in sorted((before | {one.day: one for one in days}).items()))
    log = Log(name, table, tuple(known.values()), is_monthly, merged)
    if stored and (stored.table, stored.is_monthly) != (table, is_monthly):
        raise InputError(
            f"The log '{name}' came from another engine, or had months where this has days, or the reverse. "
            "Give this one another --name."
        )
    with db.local.transaction(), db.temporary(COUNTED):
        record = {key: value for key, value in asdict(replace(log, days=())).items() if key != "days"}
        db.local.store_records("logs", {"name": name}, [record])
        db.local.store_records("log_days", {"log": name}, [*map(asdict, merged)])
        if table is None:
            _require_whole_months(log, days)
            db.view(COUNTED, "data/events.with_ids", events=ARRIVED, last=days[-1].day)
        else:
            _store_events(
                db, log, table, days, differing, [one for one in days if before.get(one.day) == one]
            )
        summarise(db, log, table or COUNTED, events.settings)
        notes = (
            *map(str, events.notices),
            *_notes(log, days, counted, events.title),
            *_match(db, log, days, events.title),
        )
    added = sum(one.events for one in days if before.get(one.day) != one)
    return Delivery(
        name, days[0].day, days[-1].day, sum(one.events for one in days), added, len(differing), notes
    )


def _covered_days(
    counted: Sequence[Record], events: Events, stored: Log | None, through: date | None
) -> tuple[list[Day], bool]:
    """A delivery covers the days from its first event to `through`, by default its last event."""
    if untimed := sum(row["events"] for row in counted if row["day"] is None):
        raise InputError(
            f"{events.title}: {untimed:,} rows have no '{events.settings.time}'. Fill it in, or delete them."
        )
    found = {
        row["day"]: Day(row["day"], row["events"], row["fingerprint"]) for row in counted if row["events"]
    }
    dated = [day for day in found if day <= (through or day)]
    if not dated:
        raise InputError(
            f"{events.title} has no event with an id{f' up to {through}' * bool(through)}. Check --id and "
            "--through."
        )
    for earlier, later in pairwise(dated):
        sides = (
            [
                sum(found[day].events for day in dated if (day >= later) == is_later)
                for is_later in (False, True)
            ]
            if later - earlier > LONGEST_LULL
            else []
        )
        if sides and min(sides) <= max(sides) / 20:
            stray = earlier if sides[0] < sides[1] else later
            raise InputError(
                f"{events.title}, column '{events.settings.time}': {min(sides):,} events, such as those of "
                f"{stray}, lie over a year from the others, and look like a placeholder. Delete them or, if "
                "they are the latest, give --through."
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
    every = (first + timedelta(days=step) for step in range((last - first).days + 1))
    return [found.get(day, Day(day, 0, "")) for day in every], is_monthly


def _check_overlap(
    name: str, title: str, differing: Sequence[Day], before: dict[date, Day], may_replace: bool, confirm: bool
) -> None:
    if not differing:
        return
    old, new = sum(before[one.day].events for one in differing), sum(one.events for one in differing)
    difference = (
        f"The log '{name}' covers {differing[0].day} to {differing[-1].day} already, and {title} differs on "
        f"{len(differing):,} of those days: {new:,} events against {old:,}."
    )
    if not may_replace:
        raise InputError(
            f"{difference} If it holds all events of those days, pass --replace. If it is another part of "
            "them, give all the parts together."
        )
    if new < old / 2 and not confirm:
        raise InputError(
            f"{difference} Replacing them would lose most. Give late events together with the others of "
            "their days or, if this is right, add --confirm."
        )


def _store_events(
    db: Database, log: Log, table: str, days: Sequence[Day], differing: Sequence[Day], same: Sequence[Day]
) -> None:
    db.local.execute(
        "data/events.create",
        table=table,
        columns={source_of(one.name): one.type for one in log.stored_columns},
    )
    if differing:
        db.local.execute("data/events.clear", table=table, days=[str(one.day) for one in differing])
    if len(same) < len(days):
        span = {
            "first": days[0].day,
            "last": days[-1].day,
            "kept_days": [str(one.day) for one in same if one.events],
        }
        db.local.execute("data/events.add", table=table, events=ARRIVED, **span)


def _require_whole_months(log: Log, days: Sequence[Day]) -> None:
    months = {f"{one.day:%Y-%m}" for one in days}
    for one in log.days:
        if one.events and f"{one.day:%Y-%m}" in months and not days[0].day <= one.day <= days[-1].day:
            raise InputError(f"The table lacks the events of {one.day}. On Spark, give it whole months.")


def _notes(log: Log, days: Sequence[Day], counted: Sequence[Record], title: str) -> Iterator[str]:
    first, last = days[0].day, days[-1].day
    if without_id := sum(row["without_id"] for row in counted):
        yield f"{title}: {without_id:,} rows have no id, and are left out."
    if later := sum(row["events"] for row in counted if row["events"] and row["day"] > last):
        yield f"{title}: {later:,} events lie after --through, and are left out."
    for start, end in log.holes:
        if start <= last and end >= first:
            yield (
                f"The log '{log.name}' has no event from {start} to {end}. If some are missing, load those "
                "days with --replace."
            )
    earlier = [one.day for one in log.days if one.day < first]
    if (
        earlier
        and not log.covers(f"{first:%Y-%m}", f"{first - timedelta(days=1):%Y-%m}")
        and (first - earlier[-1]).days > 1
    ):
        yield (
            f"No delivery of '{log.name}' covers the days between {earlier[-1]} and {first}. Their months "
            "count as missing."
        )
    month = f"{last:%Y-%m}"
    if log.months[month].last_day < month_end(month):
        yield f"The log '{log.name}' stops on {log.months[month].last_day}, " + (
            f"so near the end of {month} that the month counts."
            if log.has_ended(month)
            else f"so {month} does not count yet. If nothing happened after that day, give --through."
        )


def _match(db: Database, log: Log, days: Sequence[Day], title: str) -> Iterator[str]:
    """Hold the delivery's ids against the extracts nearest in time or, with none, against the other logs."""
    last = f"{days[-1].day:%Y-%m}"

    def nearest(tables: dict[str, str]) -> list[str]:
        return ([table for month, table in tables.items() if month <= last] or [*tables.values()][:1])[
            -MONTHS_MATCHED:
        ]

    def summaries(name: str) -> list[str]:
        return nearest({month: one.table for month, one in list_summaries(db, name).items()})

    extracts = {
        one.month: one.table
        for one in list_snapshots(db)
        if one.month and one.has_ids and not one.is_from_logs
    }
    others = nearest(extracts) or [
        table for name in list_logs(db) if name != log.name for table in summaries(name)
    ]
    if not others:
        return
    found = db.local.row("data/events.matches", own=summaries(log.name), others=others)
    where = "extracts" if extracts else "other logs"
    if found["ids"] and not found["matched"]:
        raise QuotingError(
            f"No id of {title} is in the {where}. Check --id, and that the ids kept their leading zeros.",
            f"One id is '{found['example']}'.",
        )
    if 2 * found["matched"] < found["ids"]:
        yield (
            f"Only {found['matched'] / found['ids']:.0%} of the ids of {title} are in the {where}. Check "
            "that they kept their leading zeros."
        )
