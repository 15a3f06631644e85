"""Reading a table of subscriptions into checked, typed rows, and finding out what its dates mean."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from c45core.engine.database import Database, Record, TempTable
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.ingest.id_checks import rounded_id_error
from c45core.ingest.schema_inference import TypedPart, infer_schema
from c45core.reading.names import find_name
from c45core.reading.options import ColumnType, convert_query
from c45core.reading.parts import Part
from c45core.warehouse.conditions import Condition, ValueType
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.erased import remove_erased
from c45core.warehouse.subscriptions import SubscriptionSettings
from c45core.wording import Message

KEY_TYPES: dict[str, ColumnType] = {
    "start": "date",
    "end": "date",
    "paid_until": "date",
    "fee": "number",
    "amount": "number",
    "reason_column": "category",
}
# A billing system always has a few broken rows. More than this share means a wrong column or format.
MAX_BAD_SHARE = 0.02
# Fewer subscriptions than this may well end on one day.
MIN_ENDING_TOGETHER = 10


@dataclass(frozen=True)
class PeriodRows:
    """The rows that meet `where`. Those with a `fault` are not used."""

    table: TempTable
    title: str
    count: int  # of the good rows
    columns: dict[str, ColumnType]  # all but the id and the key columns, typed as they are in `table`
    contract: Contract  # with the types and formats of those columns
    key_formats: dict[str, str]
    notes: list[Message]


@dataclass(frozen=True)
class Calendar:
    through: date  # the last day that the export knows about
    last_start: date
    last_day: date  # on which anything happens in the table; later than `through` if the user cut it short
    export_day: date | None  # the end that the table gives to subscriptions that are still running
    end_day_counts: bool
    notes: list[Message]


def read_periods(
    db: Database, parts: Sequence[Part], contract: Contract, settings: SubscriptionSettings
) -> PeriodRows:
    """`contract` has the id, the options for reading, and the known types of the other columns."""
    keys = _key_columns([part for part in parts if part.rows] or parts, settings)
    key_types = {name: KEY_TYPES[role] for role, name in keys.items()}
    known = contract.model_copy(
        update={"columns": contract.columns | key_types, "formats": contract.formats | settings.formats}
    )
    try:
        inferred, typed_parts = infer_schema(db, parts, known, needs_label=False, has_months=False)
    except InputError as error:
        if error.message.key != "load_column_is_not_dates" or error.message.values["column"] not in key_types:
            raise
        raise InputError("subscriptions_not_dates", error.quotation, **error.message.values) from None
    types = {name: one.type for typed in typed_parts for name, one in typed.conversions.items()}
    table = db.local.create_temp_table(
        "ingest/periods.checked",
        selects=[_converted(typed, position, inferred, keys) for position, typed in enumerate(typed_parts)],
        keys={role: source_of(name) for role, name in keys.items()},
        strays=[role for role in ("end", "paid_until") if role in keys],
        condition=settings.where and _condition(settings.where, types),
        dates=[source_of(name) for name, kind in types.items() if kind == "date" and settings.where],
    )
    title = ", ".join(typed.part.title for typed in typed_parts)
    erased = remove_erased(db, table, title)
    count, notes = _check_rows(
        db, table, title, [typed.part for typed in typed_parts], keys, contract, settings
    )
    for typed in typed_parts:
        notes += [note for note in typed.notices if _is_news(note, contract, keys, settings)]
    sources = [*map(source_of, types)]
    if copies := db.row("ingest/periods.copies", table=table, sources=sources)["count"]:
        table.replace("ingest/periods.without_copies", table=table, sources=sources)
        notes.append(Message("subscriptions_copies", {"count": copies}))
    others = {name: kind for name, kind in inferred.columns.items() if name not in key_types}
    key_formats = {name: format for name, format in inferred.formats.items() if name in key_types}
    formats = {name: format for name, format in inferred.formats.items() if name in others}
    completed = inferred.model_copy(update={"columns": others, "formats": formats})
    columns = {name: kind for name, kind in types.items() if name not in key_types}
    return PeriodRows(table, title, count - copies, columns, completed, key_formats, [*notes, *erased])


def read_calendar(
    db: Database, rows: PeriodRows, settings: SubscriptionSettings, through: date | None, today: date
) -> Calendar:
    days, notes = db.row("ingest/periods.calendar", table=rows.table, today=today), []
    if days["last_start"] is None:
        raise InputError("subscriptions_all_in_future", source=rows.title, column=settings.start)
    # Where most running subscriptions end on the table's last day, that is the day of export.
    is_export_day = days["ending_last"] >= max(MIN_ENDING_TOGETHER, days["running_on"])
    export_day = days["last_end"] if is_export_day else None
    if export_day and (through is None or through >= export_day):
        notes.append(Message("subscriptions_export_day", {"count": days["ending_last"], "day": export_day}))
    end_day_counts = settings.end_day_counts
    if end_day_counts is None:
        renewals = db.row("ingest/periods.renewals", table=rows.table)
        end_day_counts = renewals["next_day"] > renewals["same_day"]
    last_day = max(filter(None, (days["last_start"], days["last_end"], through)))
    return Calendar(through or last_day, days["last_start"], last_day, export_day, end_day_counts, notes)


def _key_columns(parts: Sequence[Part], settings: SubscriptionSettings) -> dict[str, str]:
    """Return the table's spelling of each column that a flag names. Every part must have it."""
    keys = {}
    for role in KEY_TYPES:
        if name := getattr(settings, role):
            keys[role], *_ = [part.require_column(name, f"--{role.replace('_', '-')}") for part in parts]
    if len(set(keys.values())) < len(keys):
        raise InputError("subscriptions_same_column", column=max(keys.values(), key=[*keys.values()].count))
    return keys


def _converted(typed: TypedPart, position: int, contract: Contract, keys: dict[str, str]) -> str:
    part, ends = typed.part, (keys.get("end"), keys.get("paid_until"))
    # An end that cannot be read must not pass for a blank one, which means that the subscription runs.
    conversions = [replace(one, keeps_unparsed=name in ends) for name, one in typed.conversions.items()]
    cells = render("ingest/periods.cells", path=part.path, id=part.fields[typed.keys.id or ""], part=position)
    return convert_query(cells, ["id", "part_number", "line"], conversions, contract.reading)


def _condition(text: str, types: dict[str, ColumnType]) -> str:
    def column(name: str) -> str:
        return f"{source_of(name)}_text" if types[name] == "date" else source_of(name)

    value_types: dict[str, ValueType] = {
        name: "number" if kind == "number" else "text" for name, kind in types.items()
    }
    return Condition(text, value_types, column).sql


def _check_rows(
    db: Database,
    table: TempTable,
    title: str,
    parts: Sequence[Part],
    keys: dict[str, str],
    contract: Contract,
    settings: SubscriptionSettings,
) -> tuple[int, list[Message]]:
    """Return the number of good rows, and a note for each kind of bad row. Refuse many bad rows."""

    def describe(fault: Record) -> Message:
        what = Message(f"subscriptions_{fault['fault']}", {"id": contract.id, **keys})
        place = parts[fault["part"]].place(fault["line"])
        return Message("subscriptions_fault", {"count": fault["count"], "what": what, "place": place})

    groups = db.rows("ingest/periods.faults", table=table)
    faults = [group for group in groups if group["fault"]]
    total, bad = sum(group["count"] for group in groups), sum(fault["count"] for fault in faults)
    if not total:
        raise InputError("subscriptions_none_meet", source=title, condition=settings.where)
    if bad > MAX_BAD_SHARE * total:
        raise InputError("subscriptions_many_faults", total=total, faults=[*map(describe, faults)])
    if (ids := db.row("warehouse/ids.faults", table=table))["rounded"]:
        raise rounded_id_error(title, ids["rounded_id"])
    notes = [Message("subscriptions_rows_left_out", {"fault": describe(fault)}) for fault in faults]
    return total - bad, notes


def _is_news(note: Message, contract: Contract, keys: dict[str, str], settings: SubscriptionSettings) -> bool:
    """Unreadable dates have their own note, and no column is new to a first export."""
    column = note.values.get("column", "")
    if note.key == "load_new_column" and not contract.columns:
        return False
    dates = [name for role, name in keys.items() if KEY_TYPES[role] == "date"]
    return not find_name(column, [*dates, *settings.left_out])
