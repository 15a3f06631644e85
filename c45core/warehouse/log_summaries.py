"""Each month of a log summed up by subscriber, so that a new month costs only its own events."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

from c45core.engine.database import Database
from c45core.reading.months import month_end
from c45core.records import digest, parsed
from c45core.warehouse.contract import Contract, LogSettings, source_of
from c45core.warehouse.logs import Log, list_logs

# Events are also counted by the values of a column, if it has so few in the month.
MAX_KINDS = 12
MAX_SPLITTING_COLUMNS, MAX_SUMS_BY_KIND = 4, 3
SUMMARY = "log_month_summary"


@dataclass(frozen=True)
class EventKind:
    """The events that have this value in this column."""

    column: str
    value: str
    subscribers: int


@dataclass(frozen=True)
class LogSummary:
    log: str
    month: str
    table: str
    basis: str
    sums: tuple[str, ...]
    kinds: tuple[EventKind, ...]
    has_means: bool | None  # each sum has its count of values and the last value beside it

    def field(self, column: str | None, by: str | None, value: str | None) -> str | None:
        """The SQL for its events, or its sum of `column`; None where the month cannot tell."""
        if column and column not in self.sums[: MAX_SUMS_BY_KIND if by else None]:
            return None
        if by is None:
            return field_name(column)
        values = [kind.value for kind in self.kinds if kind.column == by]
        return field_name(column, by, value) if value in values else "0" if values else None


def field_name(column: str | None, by: str | None = None, value: str | None = None) -> str:
    return f"f_{digest(column, by, value)}" if column or by else "events"


def list_summaries(db: Database, log: str) -> dict[str, LogSummary]:
    return {
        one.month: one
        for one in parsed(list[LogSummary], db.local.records("log_summaries", log=log, order="month"))
    }


def update_summaries(db: Database, contract: Contract) -> None:
    """Bring them in line with the stored events, and with the types in churn.yml."""
    for log in list_logs(db).values():
        if log.table is not None:
            summarise(db, log, log.table, contract.logs.get(log.name), log.months)


def summarise(
    db: Database, log: Log, events: str, settings: LogSettings | None, months: Collection[str]
) -> None:
    """`events` is a table of `db` that holds all events of the `months`."""
    stored, types = list_summaries(db, log.name), column_types(log, settings)
    for month in sorted(months):
        basis, before = digest(log.months[month].fingerprint, types), stored.get(month)
        if before and before.basis == basis and before.has_means:
            continue
        if before and not before.has_means and log.table:
            db.local.execute("warehouse/events.add_time", table=log.table)
        summary = _summarised(db, log, events, month, types, basis)
        db.local.store_records("log_summaries", {"log": log.name, "month": month}, [asdict(summary)])
    for month in stored.keys() - log.months.keys():
        db.local.execute("engine/tables.drop", table=stored[month].table)
        db.local.store_records("log_summaries", {"log": log.name, "month": month}, [])


def estimate_falsely_silent(db: Database, log: Log, months: Sequence[str]) -> float:
    """Estimate how many subscribers seem silent in these months only because of the log's gaps.

    An event on a missing day is as likely to be its subscriber's only one as an event on any other day.
    """
    missing = sum(count for day, count in log.missing_events.items() if f"{day:%Y-%m}" in months)
    found = sum(one.events for month, one in log.months.items() if month in months)
    if not (missing and found):
        return missing
    tables = [one.table for month, one in list_summaries(db, log.name).items() if month in months]
    return float(db.local.row("warehouse/events.seen_once", tables=tables)["subscribers"] * missing / found)


def column_types(log: Log, settings: LogSettings | None) -> dict[str, str]:
    """An ignored column is summed up as it is stored, so that an older model can still read it."""
    wanted = settings.columns if settings else {}
    return {
        one.name: kind if (kind := wanted.get(one.name)) in ("number", "category") else one.type
        for one in log.stored_columns
    }


def _summarised(
    db: Database, log: Log, events: str, month: str, types: Mapping[str, str], basis: str
) -> LogSummary:
    columns = [
        {"source": source_of(one.name), "stored": one.type, "type": types[one.name]}
        for one in log.stored_columns
    ]
    context = {"events": events, "columns": columns, "month": month, "end": str(month_end(month))}
    seen = db.row("warehouse/events.variety", **context)
    filled = [name for name in types if seen[source_of(name)]]
    sums = [name for name in filled if types[name] == "number"]
    # The estimate only spares the columns of many values an exact look.
    few = [name for name in filled if types[name] == "category" and seen[source_of(name)] <= 4 * MAX_KINDS]
    splitting = islice(_few_values(db, few, context), MAX_SPLITTING_COLUMNS)
    kinds = [(name, value) for name, values in splitting for value in values]
    parts: list[tuple[str | None, str | None, str | None]] = [(column, None, None) for column in sums]
    parts += [(column, *kind) for kind in kinds for column in (None, *sums[:MAX_SUMS_BY_KIND])]
    fields = [
        (field_name(*part), *(name and source_of(name) for name in part[:2]), part[2]) for part in parts
    ]
    numbers = [(field_name(column), source_of(column)) for column in sums]
    table = f"log_{digest(log.name)}_{month.replace('-', '_')}"
    with db.temporary(SUMMARY):
        # A cluster sends only the summary, never the events.
        (db.view if db.can.stored_months else db.keep_local)(
            SUMMARY, "warehouse/events.summary", fields=fields, numbers=numbers, **context
        )
        db.local.execute("warehouse/events.store_summary", table=table, summary=SUMMARY)
    counts = db.local.row(
        "warehouse/events.subscribers", table=table, fields=[field_name(None, *kind) for kind in kinds]
    )
    found = tuple(EventKind(*kind, counts[field_name(None, *kind)]) for kind in kinds)
    return LogSummary(log.name, month, table, basis, tuple(sums), found, has_means=True)


def _few_values(
    db: Database, names: Sequence[str], context: dict[str, Any]
) -> Iterator[tuple[str, list[str]]]:
    """The columns that have few enough values, with those. They are read only as far as they are needed."""
    for start in range(0, len(names), MAX_SPLITTING_COLUMNS):
        some = names[start : start + MAX_SPLITTING_COLUMNS]
        rows = db.rows("warehouse/events.values", sources=[*map(source_of, some)], **context)
        for name in some:
            values = sorted(row["value"] for row in rows if row["source"] == source_of(name))
            if len(values) <= MAX_KINDS:
                yield name, values


Summary = LogSummary  # OLD
hidden_subscribers = estimate_falsely_silent  # OLD
