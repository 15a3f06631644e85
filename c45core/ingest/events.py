"""Adding a batch of events to its log, in one transaction and without storing any event twice."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import date

from c45core.engine.database import Database, Record, Relation
from c45core.errors import InputError
from c45core.ingest.dropped_months import without_dropped_events
from c45core.ingest.event_files import EventQuery, LogLoad, read_events
from c45core.ingest.id_checks import quote_id
from c45core.ingest.log_coverage import coverage_warnings, covered_days, days_to_uncover, time_span
from c45core.ingest.log_overlap import Overlap, check_overlap, count_days, find_overlap
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.reading.sources import Source
from c45core.records import digest
from c45core.warehouse.contract import LogSettings, source_of
from c45core.warehouse.erased import find_erased, skipped_note
from c45core.warehouse.log_summaries import list_summaries, summarise
from c45core.warehouse.logs import Log, LogDay, list_logs, record_log
from c45core.warehouse.snapshots import list_snapshots
from c45core.wording import Message

MONTHS_MATCHED = 3


@dataclass(frozen=True)
class EventBatch:
    log: str
    first: date
    through: date
    events: int
    added: int  # the events that were not stored already
    replaced_days: int
    notes: tuple[Message, ...]


def load_events(
    db: Database, sources: Sequence[Source], load: LogLoad, inferrer: SchemaInferrer
) -> tuple[EventBatch, LogSettings]:
    """Store the sources' events. Also return the log's settings, with the new columns and formats."""
    events = read_events(db, sources, load, inferrer)
    stored, present = list_logs(db).get(load.name), {column.name for column in events.columns}
    columns = stored.stored_columns if stored else ()
    absent = [source_of(column.name) for column in columns if column.name not in present]
    rows = db.create_temp_view("ingest/events.all_columns", select=events.select, absent=absent)
    with rows.owning(events.day_lookup), ExitStack() as views:
        kept, notes = without_dropped_events(db, rows, events.title)
        if remaining := find_erased(db, views.enter_context(kept)):
            kept = views.enter_context(db.create_temp_view("engine/tables.selected", select=remaining.select))
        notices = (*events.notices, *notes, *skipped_note(remaining, events.title))
        return add_batch(db, load, kept, replace(events, notices=notices)), events.settings


def add_batch(db: Database, load: LogLoad, rows: Relation, events: EventQuery) -> EventBatch:
    """Add `rows`, the result of `events`, to a log. Of events on a cluster, only summaries are stored."""
    name, stored = load.name, list_logs(db).get(load.name)
    sources = [source_of(column.name) for column in events.columns]
    daily = db.rows("ingest/events.daily_counts", events=rows, sources=sources, is_stored=db.can.store_events)
    days, is_monthly = covered_days(daily, events, stored, load)
    first, last = days[0].day, days[-1].day
    table = f"log_{digest(name)}" if db.can.store_events else None
    if stored and stored.table != table:
        raise InputError("log_was_on_spark" if table else "log_was_not_on_spark", log=name)
    if stored and stored.is_monthly != is_monthly:
        raise InputError("log_has_days" if is_monthly else "log_has_months", log=name, source=events.title)
    log = stored or Log(name, table, (), is_monthly)
    columns = {column.name: column for column in (*log.stored_columns, *events.columns)}
    log = replace(log, stored_columns=tuple(columns.values()))
    span = time_span(daily, last) if table and not is_monthly else None
    dropped = days_to_uncover(log, last, load.through, load.zone) if load.may_replace else []
    with db.local.transaction():
        if table:
            types = {source_of(column.name): column.type for column in log.stored_columns}
            db.local.execute("ingest/events.create_or_extend", table=table, columns=types)
        overlap = find_overlap(db, log, rows, days, span, load.may_replace)
        check_overlap(load, events.title, days, overlap)
        merged = {entry.day: entry for entry in log.days}
        merged |= {entry.day: entry for entry in days if entry.day not in overlap.same}
        if table:
            merged |= _store_events(db, log, table, rows, days, overlap)
        log = replace(
            log,
            days=tuple(merged[day] for day in sorted(merged.keys() - dropped)),
            spans=tuple(sorted({*log.spans, *filter(None, [span])})),
        )
        record_log(db, log)
        if table:
            summarise(db, log, table, events.settings, log.months)
        else:
            _summarise_on_cluster(db, log, rows, events.settings, days)
        notes = (
            *events.notices,
            *_skipped_rows(daily, last, events.title),
            *(_replacement_warnings(log, overlap, dropped, events.title) if load.may_replace else ()),
            *coverage_warnings(log, first, last),
            *_match_ids(db, log, f"{last:%Y-%m}", events.title),
        )
    new_days = [entry for entry in days if entry.day not in overlap.same]
    added = sum(overlap.extended.get(entry.day, entry.events) for entry in new_days)
    return EventBatch(
        name, first, last, sum(entry.events for entry in days), added, len(overlap.differing), notes
    )


def _store_events(
    db: Database, log: Log, table: str, rows: Relation, days: Sequence[LogDay], overlap: Overlap
) -> dict[date, LogDay]:
    """Store the new events. Return new counts for the changed days that also hold events of other batches."""
    if overlap.differing:
        db.local.execute("ingest/events.delete_replaced", table=table, overlap=overlap)
    if len(overlap.same) < len(days):
        spans = [span for span in log.spans if any(map(span.touches, overlap.extended))]
        period = {"first": days[0].day, "last": days[-1].day}
        db.local.execute(
            "ingest/events.insert_new", table=table, events=rows, overlap=overlap, spans=spans, **period
        )
    return count_days(db, log, table, overlap.kept.keys() - overlap.same)[0]


def _summarise_on_cluster(
    db: Database, log: Log, rows: Relation, settings: LogSettings, days: Sequence[LogDay]
) -> None:
    """Summarise the batch's months. Earlier batches are not stored, so it must hold all their events."""
    months, first, last = {entry.month for entry in days}, days[0].day, days[-1].day
    for entry in log.days:
        if entry.events and entry.month in months and not first <= entry.day <= last:
            raise InputError("log_partial_month_on_spark", day=str(entry.day))
    with db.create_temp_view("ingest/events.with_ids", events=rows, last=last) as valid:
        summarise(db, log, valid, settings, months)


def _skipped_rows(daily: Sequence[Record], last: date, title: str) -> Iterator[Message]:
    if without_id := sum(row["without_id"] for row in daily):
        yield Message("log_rows_without_id", {"source": title, "count": without_id})
    if later := sum(row["events"] for row in daily if row["events"] and row["day"] > last):
        yield Message("log_after_through", {"source": title, "count": later})


def _replacement_warnings(
    log: Log, overlap: Overlap, dropped: Sequence[date], title: str
) -> Iterator[Message]:
    for day, count in overlap.kept.items():
        yield Message("log_partial_day", {"source": title, "day": str(day), "count": count})
    if dropped:
        yield Message("log_shortened", {"log": log.name, "first": str(dropped[0]), "last": str(dropped[-1])})


def _match_ids(db: Database, log: Log, last_month: str, title: str) -> Iterator[Message]:
    """Check that the log's ids occur in the extracts nearest in time or, without any, in the other logs."""

    def nearest(tables: dict[str, str]) -> list[str]:
        earlier = [table for month, table in tables.items() if month <= last_month]
        return earlier[-MONTHS_MATCHED:] or [*tables.values()][:1]

    def summaries(name: str) -> list[str]:
        return nearest({month: summary.table for month, summary in list_summaries(db, name).items()})

    extracts = {
        snapshot.month: snapshot.table
        for snapshot in list_snapshots(db)
        if snapshot.month and snapshot.has_ids and not snapshot.is_from_logs
    }
    others = nearest(extracts) or [
        table for name in list_logs(db) if name != log.name for table in summaries(name)
    ]
    if not others:
        return
    counts = db.local.row("ingest/events.id_matches", own=summaries(log.name), others=others)
    if counts["ids"] and not counts["matched"]:
        raise InputError(
            "log_no_ids_in_extracts" if extracts else "log_no_ids_in_logs",
            quote_id(counts["example"]),
            source=title,
        )
    if 2 * counts["matched"] < counts["ids"]:
        key = "log_few_ids_in_extracts" if extracts else "log_few_ids_in_logs"
        yield Message(key, {"source": title, "share": counts["matched"] / counts["ids"]})
