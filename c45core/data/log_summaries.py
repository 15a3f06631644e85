"""Each month of a log summed up by subscriber, so that a new month costs only its own events."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from c45core.data.contract import Contract, LogSettings, source_of
from c45core.data.logs import Log, list_logs
from c45core.engine.database import Database
from c45core.reading.months import month_end
from c45core.records import digest, parsed

# Events are also counted by the values of a column, if it has so few in the month.
MAX_KINDS = 12
MAX_SPLITTING_COLUMNS, MAX_SUMS_BY_KIND = 4, 3
SUMMARY = "log_month_summary"


@dataclass(frozen=True)
class Kind:
    """The events that have this value in this column."""

    column: str
    value: str
    subscribers: int


@dataclass(frozen=True)
class Summary:
    log: str
    month: str
    table: str
    basis: str
    sums: tuple[str, ...]
    kinds: tuple[Kind, ...]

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


def list_summaries(db: Database, log: str) -> dict[str, Summary]:
    return {
        one.month: one
        for one in parsed(list[Summary], db.local.records("log_summaries", log=log, order="month"))
    }


def update_summaries(db: Database, contract: Contract) -> None:
    """Bring them in line with the stored events, and with the types in churn.yml."""
    for log in list_logs(db).values():
        if log.table is not None:
            summarise(db, log, log.table, contract.logs.get(log.name))


def summarise(db: Database, log: Log, events: str, settings: LogSettings | None) -> None:
    """`events` is a table of `db` that holds all events of the months that have changed."""
    stored, types = list_summaries(db, log.name), column_types(log, settings)
    for month, found in log.months.items():
        basis = digest(found.fingerprint, types)
        if month not in stored or stored[month].basis != basis:
            summary = _summarised(db, log, events, month, types, basis)
            db.local.store_records("log_summaries", {"log": log.name, "month": month}, [asdict(summary)])


def column_types(log: Log, settings: LogSettings | None) -> dict[str, str]:
    """An ignored column is summed up as it is stored, so that an older model can still read it."""
    wanted = settings.columns if settings else {}
    return {
        one.name: kind if (kind := wanted.get(one.name)) in ("number", "category") else one.type
        for one in log.stored_columns
    }


def _summarised(
    db: Database, log: Log, events: str, month: str, types: Mapping[str, str], basis: str
) -> Summary:
    columns = [
        {"source": source_of(one.name), "stored": one.type, "type": types[one.name]}
        for one in log.stored_columns
    ]
    context = {"events": events, "columns": columns, "month": month, "end": str(month_end(month))}
    seen = db.row("data/events.variety", **context)
    filled = [name for name in types if seen[source_of(name)]]
    sums = [name for name in filled if types[name] == "number"]
    # The estimate only spares the columns of many values an exact look.
    few = [name for name in filled if types[name] == "category" and seen[source_of(name)] <= 4 * MAX_KINDS]
    rows = db.rows("data/events.values", sources=[*map(source_of, few)], **context) if few else []
    values = {name: sorted(row["value"] for row in rows if row["source"] == source_of(name)) for name in few}
    splitting = [name for name in few if len(values[name]) <= MAX_KINDS][:MAX_SPLITTING_COLUMNS]
    kinds = [(name, value) for name in splitting for value in values[name]]
    parts: list[tuple[str | None, str | None, str | None]] = [(column, None, None) for column in sums]
    parts += [(column, *kind) for kind in kinds for column in (None, *sums[:MAX_SUMS_BY_KIND])]
    fields = [
        (field_name(*part), *(name and source_of(name) for name in part[:2]), part[2]) for part in parts
    ]
    table = f"log_{digest(log.name)}_{month.replace('-', '_')}"
    with db.temporary(SUMMARY):
        # A cluster sends only the summary, never the events.
        (db.view if db is db.local else db.keep_local)(
            SUMMARY, "data/events.summary", fields=fields, **context
        )
        db.local.execute("data/events.store_summary", table=table, summary=SUMMARY)
    counts = db.local.row(
        "data/events.subscribers", table=table, fields=[field_name(None, *kind) for kind in kinds]
    )
    found = tuple(Kind(*kind, counts[field_name(None, *kind)]) for kind in kinds)
    return Summary(log.name, month, table, basis, tuple(sums), found)
