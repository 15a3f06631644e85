"""Adding a delivery of events to its log: all of it or none, and no event twice."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta

from c45core.engine.database import Database, Record
from c45core.errors import InputError, QuotingError
from c45core.ingest.event_files import DAYS, EventQuery
from c45core.ingest.log_coverage import covered_days, overclaimed_days, time_span
from c45core.ingest.log_overlap import Overlap, count_days, find_overlap
from c45core.reading.months import month_end
from c45core.records import digest
from c45core.warehouse.contract import source_of
from c45core.warehouse.log_summaries import list_summaries, summarise
from c45core.warehouse.logs import Log, LogDay, list_logs
from c45core.warehouse.snapshots import list_snapshots

ARRIVED, COUNTED = "arrived_events", "counted_events"
MONTHS_MATCHED = 3


@dataclass(frozen=True)
class EventBatch:
    log: str
    first: date
    through: date
    events: int
    added: int  # the events that were not stored already
    replaced_days: int
    notes: tuple[str, ...]


def load_events(
    db: Database, name: str, events: EventQuery, through: date | None = None, **consent: bool
) -> EventBatch:
    stored, own = list_logs(db).get(name), {one.name for one in events.columns}
    absent = [source_of(one.name) for one in (stored.stored_columns if stored else ()) if one.name not in own]
    with db.temporary(ARRIVED, DAYS):
        db.view(ARRIVED, "warehouse/events.all_columns", select=events.select, absent=absent)
        return add_delivery(db, name, events, through, **consent)


def add_delivery(
    db: Database,
    name: str,
    events: EventQuery,
    through: date | None = None,
    *,
    may_replace: bool = False,
    confirm: bool = False,
) -> EventBatch:
    """ARRIVED names the rows of `events`. On a cluster they stay there, and only summaries are stored."""
    stored, sources = list_logs(db).get(name), [source_of(one.name) for one in events.columns]
    counted = db.rows("warehouse/events.days", events=ARRIVED, sources=sources, is_local=db.can.stored_months)
    days, is_monthly = covered_days(counted, events, stored, through, confirm)
    table = f"log_{digest(name)}" if db.can.stored_months else None
    if stored and (stored.table, stored.is_monthly) != (table, is_monthly):
        raise InputError(
            f"The log '{name}' came from another engine, or had months where this has days, or the reverse. "
            "Give this one another --name."
        )
    log = stored or Log(name, table, (), is_monthly)
    columns = {one.name: one for one in (*log.stored_columns, *events.columns)}
    log = replace(log, stored_columns=tuple(columns.values()))
    span = time_span(counted, days) if table and not is_monthly else None
    dropped = overclaimed_days(log, days[-1].day, through, events.zone) if may_replace else []
    with db.local.transaction(), db.temporary(COUNTED):
        if table:
            _create_table(db, log, table, stored)
        overlap = find_overlap(db, log, ARRIVED, days, span, may_replace)
        _check_overlap(name, events.title, days, overlap, may_replace, confirm)
        merged = {one.day: one for one in log.days}
        merged |= {one.day: one for one in days if one.day not in overlap.same}
        if table:
            merged |= _store_events(db, log, table, days, overlap)
        log = replace(
            log,
            days=tuple(merged[day] for day in sorted(merged.keys() - dropped)),
            spans=tuple(sorted({*log.spans, *filter(None, [span])})),
        )
        record = {key: value for key, value in asdict(replace(log, days=())).items() if key != "days"}
        db.local.store_records("logs", {"name": name}, [record])
        db.local.store_records("log_days", {"log": name}, [*map(asdict, log.days)])
        if table is None:
            _require_whole_months(log, days)
            db.view(COUNTED, "warehouse/events.with_ids", events=ARRIVED, last=days[-1].day)
        months = log.months.keys() if table else {f"{one.day:%Y-%m}" for one in days}
        summarise(db, log, table or COUNTED, events.settings, months)
        notes = (
            *map(str, events.notices),
            *_left_out(counted, days[-1].day, events.title),
            *(_replacement_notes(log, overlap, dropped, events.title) if may_replace else ()),
            *_coverage_notes(log, days),
            *_match(db, log, days, events.title),
        )
    added = sum(overlap.extended.get(one.day, one.events) for one in days if one.day not in overlap.same)
    return EventBatch(
        name, days[0].day, days[-1].day, sum(one.events for one in days), added, len(overlap.differing), notes
    )


def _check_overlap(
    name: str, title: str, days: Sequence[LogDay], overlap: Overlap, may_replace: bool, confirm: bool
) -> None:
    differing = [one for one in days if one.day in overlap.differing]
    if not differing:
        return
    old, new = sum(overlap.differing.values()), sum(one.events for one in differing)
    difference = (
        f"The log '{name}' covers {differing[0].day} to {differing[-1].day} already, and {title} differs on "
        f"{len(differing):,} of those days: {new:,} events against {old:,}."
    )
    if not may_replace:
        raise InputError(
            f"{difference} If it holds all events of those days, pass --replace. If it holds only a part of "
            "them, as when an export ends in the middle of a day, give all the files with events of those "
            "days in one command, with --replace."
        )
    if new < old / 2 and not confirm:
        raise InputError(
            f"{difference} Replacing them would lose most. Give late events together with the others of "
            "their days or, if this is right, add --confirm."
        )


def _create_table(db: Database, log: Log, table: str, stored: Log | None) -> None:
    db.local.execute(
        "warehouse/events.create",
        table=table,
        columns={source_of(one.name): one.type for one in log.stored_columns},
        known=stored and {source_of(one.name) for one in stored.stored_columns},
    )


def _store_events(
    db: Database, log: Log, table: str, days: Sequence[LogDay], overlap: Overlap
) -> dict[date, LogDay]:
    """Return the changed days that now hold events of other deliveries too."""
    if overlap.differing:
        db.local.execute("warehouse/events.clear", table=table, overlap=overlap)
    if len(overlap.same) < len(days):
        spans = [one for one in log.spans if any(map(one.touches, overlap.extended))]
        period = {"first": days[0].day, "last": days[-1].day}
        db.local.execute(
            "warehouse/events.add", table=table, events=ARRIVED, overlap=overlap, spans=spans, **period
        )
    return count_days(db, log, table, overlap.kept.keys() - overlap.same)[0]


def _require_whole_months(log: Log, days: Sequence[LogDay]) -> None:
    months = {f"{one.day:%Y-%m}" for one in days}
    for one in log.days:
        if one.events and f"{one.day:%Y-%m}" in months and not days[0].day <= one.day <= days[-1].day:
            raise InputError(f"The table lacks the events of {one.day}. On Spark, give it whole months.")


def _left_out(counted: Sequence[Record], last: date, title: str) -> Iterator[str]:
    if without_id := sum(row["without_id"] for row in counted):
        yield f"{title}: {without_id:,} rows have no id, and are left out."
    if later := sum(row["events"] for row in counted if row["events"] and row["day"] > last):
        yield f"{title}: {later:,} events lie after --through, and are left out."


def _replacement_notes(log: Log, overlap: Overlap, dropped: Sequence[date], title: str) -> Iterator[str]:
    for day, count in overlap.kept.items():
        yield (
            f"{title} covers only a part of {day}, so {count:,} stored events from the rest of that day "
            "are kept."
        )
    if dropped:
        yield f"The log '{log.name}' no longer covers {dropped[0]} to {dropped[-1]}, where it had no events."


def _coverage_notes(log: Log, days: Sequence[LogDay]) -> Iterator[str]:
    first, last = days[0].day, days[-1].day
    for start, end in log.gaps:
        if (start - last).days <= 1 and (first - end).days <= 1:
            expected = sum(count for day, count in log.missing_events.items() if start <= day <= end)
            when = f"on {start}" if start == end else f"from {start} to {end}"
            yield (
                f"The log '{log.name}' seems to lack about {expected:,.0f} events {when}, judging by its "
                "other days. Subscribers who were active only then look silent. If events are missing, load "
                "those days with --replace."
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


def _match(db: Database, log: Log, days: Sequence[LogDay], title: str) -> Iterator[str]:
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
    found = db.local.row("warehouse/events.matches", own=summaries(log.name), others=others)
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
