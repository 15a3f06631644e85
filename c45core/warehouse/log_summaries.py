"""Monthly aggregates of a log for each subscriber, so that a new month reads only its own events."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

from c45core.engine.database import Database, Relation
from c45core.reading.months import month_end
from c45core.records import digest, parsed
from c45core.warehouse.contract import Contract, LogSettings, source_of
from c45core.warehouse.logs import Log, list_logs

# Events are also counted by the values of a column, if it has at most this many in the month.
MAX_KINDS = 12
MAX_SPLITTING_COLUMNS, MAX_SUMS_BY_KIND = 4, 3


@dataclass(frozen=True)
class EventKind:
    """The events that have one value in one categorical column, such as the channel `web`."""

    column: str
    value: str
    subscribers: int


@dataclass(frozen=True)
class LogSummary:
    """Describes `table`, which has one row of aggregates for each subscriber with an event in the month."""

    log: str
    month: str
    table: str
    basis: str  # a fingerprint of the events and column types that it was computed from
    sums: tuple[str, ...]  # the numeric columns that have values
    kinds: tuple[EventKind, ...]
    has_means: bool | None  # Each sum has a count and a last value. Format 2 stored neither.

    def field(self, column: str | None, by: str | None, value: str | None) -> str | None:
        """Return SQL for the event count, or the sum of `column`. None if this month did not aggregate it."""
        if column and column not in self.sums[: MAX_SUMS_BY_KIND if by else None]:
            return None
        if by is None:
            return field_name(column)
        values = [kind.value for kind in self.kinds if kind.column == by]
        return field_name(column, by, value) if value in values else "0" if values else None


def field_name(column: str | None, by: str | None = None, value: str | None = None) -> str:
    return f"f_{digest(column, by, value)}" if column or by else "events"


def list_summaries(db: Database, log: str) -> dict[str, LogSummary]:
    records = db.local.records("log_summaries", log=log, order="month")
    return {record["month"]: parsed(LogSummary, record) for record in records}


def update_summaries(db: Database, contract: Contract) -> None:
    """Recompute the summaries whose events, or whose column types in churn.yml, have changed."""
    for log in list_logs(db).values():
        if log.table is not None:
            summarise(db, log, log.table, contract.logs.get(log.name), log.months)


def summarise(
    db: Database, log: Log, events: Relation, settings: LogSettings | None, months: Collection[str]
) -> None:
    """Store the outdated summaries of `months`. `events` must hold all events of those months."""
    stored, types = list_summaries(db, log.name), column_types(log, settings)
    for month in sorted(months):
        basis, before = digest(log.months[month].fingerprint, types), stored.get(month)
        if before and before.basis == basis and before.has_means:
            continue
        summary = _summarise_month(db, log, events, month, types, basis)
        db.local.store_records("log_summaries", {"log": log.name, "month": month}, [asdict(summary)])
    for month in stored.keys() - log.months.keys():
        db.local.execute("engine/tables.drop", table=stored[month].table)
        db.local.store_records("log_summaries", {"log": log.name, "month": month}, [])


def estimate_falsely_silent(db: Database, log: Log, months: Sequence[str]) -> float:
    """Estimate how many subscribers look silent in these months only because the log has gaps.

    An event on a missing day is as likely to be its subscriber's only event as one on any other day.
    """
    missing = sum(count for day, count in log.missing_events.items() if f"{day:%Y-%m}" in months)
    observed = sum(log.months[month].events for month in log.months if month in months)
    if not (missing and observed):
        return missing
    tables = [summary.table for month, summary in list_summaries(db, log.name).items() if month in months]
    return float(
        db.local.row("warehouse/events.active_on_one_day", tables=tables)["subscribers"] * missing / observed
    )


def column_types(log: Log, settings: LogSettings | None) -> dict[str, str]:
    """Return each column's type. An ignored column keeps its stored type, which older models may read."""
    configured = settings.columns if settings else {}
    return {
        column.name: kind if (kind := configured.get(column.name)) in ("number", "category") else column.type
        for column in log.stored_columns
    }


def _summarise_month(
    db: Database, log: Log, events: Relation, month: str, types: Mapping[str, str], basis: str
) -> LogSummary:
    columns = [
        {"source": source_of(column.name), "stored": column.type, "type": types[column.name]}
        for column in log.stored_columns
    ]
    context = {"events": events, "columns": columns, "month": month, "end": str(month_end(month))}
    cardinality = db.row("warehouse/events.cardinality", **context)
    filled = [name for name in types if cardinality[source_of(name)]]
    sums = [name for name in filled if types[name] == "number"]
    # The approximate count only rules out columns with far too many values. The rest are counted exactly.
    categories = [
        name for name in filled if types[name] == "category" and cardinality[source_of(name)] <= 4 * MAX_KINDS
    ]
    splitting = islice(_low_cardinality_columns(db, categories, context), MAX_SPLITTING_COLUMNS)
    kinds = [(name, value) for name, values in splitting for value in values]
    aggregates: list[tuple[str | None, str | None, str | None]] = [(column, None, None) for column in sums]
    aggregates += [(column, *kind) for kind in kinds for column in (None, *sums[:MAX_SUMS_BY_KIND])]
    fields = [
        (field_name(*aggregate), *(name and source_of(name) for name in aggregate[:2]), aggregate[2])
        for aggregate in aggregates
    ]
    numbers = [(field_name(column), source_of(column)) for column in sums]
    table = f"log_{digest(log.name)}_{month.replace('-', '_')}"
    # A cluster sends only the summary, never the events.
    create = db.create_temp_view if db.can.store_events else db.create_local_table
    with create("warehouse/events.summary", fields=fields, numbers=numbers, **context) as summary:
        db.local.execute("warehouse/events.store_summary", table=table, summary=summary)
    counts = db.local.row(
        "warehouse/events.subscribers_by_kind",
        table=table,
        fields=[field_name(None, *kind) for kind in kinds],
    )
    event_kinds = tuple(EventKind(*kind, counts[field_name(None, *kind)]) for kind in kinds)
    return LogSummary(log.name, month, table, basis, tuple(sums), event_kinds, has_means=True)


def _low_cardinality_columns(
    db: Database, names: Sequence[str], context: dict[str, Any]
) -> Iterator[tuple[str, list[str]]]:
    """Yield the columns that have at most MAX_KINDS values, with their values. Columns are read lazily."""
    for start in range(0, len(names), MAX_SPLITTING_COLUMNS):
        chunk = names[start : start + MAX_SPLITTING_COLUMNS]
        rows = db.rows("warehouse/events.distinct_values", sources=[*map(source_of, chunk)], **context)
        for name in chunk:
            values = sorted(row["value"] for row in rows if row["source"] == source_of(name))
            if len(values) <= MAX_KINDS:
                yield name, values
