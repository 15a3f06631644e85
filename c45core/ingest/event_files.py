"""Turning the files of an event batch into one query for `id`, `day`, `time` and the typed columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import reduce
from operator import or_
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from c45core.engine.database import Database, Record, TempTable
from c45core.engine.queries import literal, render
from c45core.errors import InputError
from c45core.ingest.month_columns import month_in_cell, refuse_foreign_abbreviations
from c45core.ingest.schema_inference import SchemaInferrer, TypedPart, infer_schema, infinite_warning
from c45core.reading.cell_counts import count_formats, distinct_cells
from c45core.reading.formats import date_format
from c45core.reading.months import month_end
from c45core.reading.names import find_name, name_key
from c45core.reading.options import Conversion, convert_query
from c45core.reading.parquet import count_infinite, parquet_dataset
from c45core.reading.parts import Part
from c45core.reading.phrases import quote_cell
from c45core.reading.sources import Source, plain_parquet_files
from c45core.warehouse.contract import Contract, LogSettings, source_of
from c45core.warehouse.logs import list_logs
from c45core.warehouse.snapshots import StoredColumn
from c45core.wording import Message

SAMPLE_ROWS = 50_000
COLUMNS_PER_QUERY = 20  # Planning the search for id-like columns takes quadratic time.
KEY_COLUMNS = ("id", "day", "time")
DAY_LOOKUP = pa.schema({"part": pa.int64(), "cell": pa.string(), "day": pa.date32()})
MAX_DAY_SPELLINGS = 200_000
_WITH_DAY = re.compile(r"\d{8}|\d\d?[A-Za-z]{3}\d{2,4}|\d{5}(\.\d+)?|(\w+\W+){2}\w+.*|.*日.*")


@dataclass(frozen=True)
class LogLoad:
    """The log that a batch of events is added to, how the batch is read, and what the user has allowed."""

    name: str
    settings: LogSettings
    zone: str = "UTC"  # of the stored days and times
    through: date | None = None  # the last day that the batch covers
    may_replace: bool = False
    confirm: bool = False


@dataclass(frozen=True)
class EventQuery:
    """A query for the events of a batch, and what reading them has shown."""

    select: str
    day_lookup: TempTable | None  # `select` reads it, and `load_events` drops it
    title: str
    settings: LogSettings  # with the files' new columns and formats
    columns: tuple[StoredColumn, ...]
    has_only_months: bool  # Every row gives a month, and no day.
    notices: tuple[Message, ...]


@dataclass(frozen=True)
class _PartDays:
    columns: tuple[str, ...]  # one column of times, or the columns of a year and a month
    fields: list[str]
    days: dict[str, date]  # by the date part of each distinct cell
    format: str | None
    has_only_months: bool


def read_events(
    db: Database, sources: Sequence[Source], load: LogLoad, inferrer: SchemaInferrer
) -> EventQuery:
    """Return the query for the events. Parquet with typed times is read in place, and all else as text."""
    files = plain_parquet_files(sources)
    if (table := parquet_dataset(files)) is not None and has_typed_keys(table.schema, load.settings):
        rows = f"read_parquet([{', '.join(literal(str(file)) for file in files)}], hive_partitioning = false)"
        if (sample := _sample(table)).num_rows:
            events = typed_events(db, sample, rows, files[0].name, load, inferrer)
            # The warnings so far count only the infinite values of the sample.
            notices = [notice for notice in events.notices if not notice.key.startswith("load_infinite")]
            notices += [infinite_warning(events.title, *column) for column in count_infinite(table).items()]
            return replace(events, notices=tuple(notices))
    return _text_events(db, sources, load, inferrer)[0]


def has_typed_keys(schema: pa.Schema, settings: LogSettings) -> bool:
    """Whether the id is text or an integer, and the time a date or a timestamp."""
    types = {name_key(field.name): field.type for field in schema}
    id, time = (types.get(name_key(name), pa.null()) for name in (settings.id, settings.time))
    is_exact = pa.types.is_integer(id) or id in (pa.string(), pa.large_string())
    return is_exact and (pa.types.is_timestamp(time) or pa.types.is_date(time))


def typed_events(
    db: Database, sample: pa.Table, rows: str, title: str, load: LogLoad, inferrer: SchemaInferrer
) -> EventQuery:
    """Return the query for `rows`, which is SQL for a typed table. Its schema is inferred from `sample`."""
    path = inferrer.scratch_file(f"{Path(title).stem}.parquet")
    pq.write_table(sample, path)
    events, (typed,) = _text_events(db, [path], load, inferrer)
    if events.day_lookup:
        events.day_lookup.drop()
    fields = {name_key(field.name): field for field in sample.schema}
    columns, conversions = {}, []
    for name, conversion in _conversions(typed, events.columns).items():
        field = fields[name_key(name)]
        is_number = conversion.type == "number" and _is_numeric(field.type)
        columns[conversion.field] = field.name, is_number
        conversions.append(replace(conversion, is_clean=is_number))
    id, time = fields[name_key(load.settings.id)], fields[name_key(load.settings.time)]
    keys = {"id": id.name, "is_text_id": not pa.types.is_integer(id.type), "time": time.name}
    time_zones = {"has_zone": bool(getattr(time.type, "tz", None)), "zone": load.zone}
    cells = render("ingest/event_times.typed_cells", rows=rows, columns=columns, **keys, **time_zones)
    converted = convert_query(cells, KEY_COLUMNS, conversions, load.settings.reading)
    select = render("ingest/events.union", selects=[converted])
    return replace(events, title=title, select=select, day_lookup=None)


def _is_numeric(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def _text_events(
    db: Database, sources: Sequence[Source], load: LogLoad, inferrer: SchemaInferrer
) -> tuple[EventQuery, list[TypedPart]]:
    settings, stored = load.settings, list_logs(db).get(load.name)
    stored_columns = stored.stored_columns if stored else ()
    types = settings.columns | {column.name: column.type for column in stored_columns}
    hints = Contract(id=settings.id, month_column=settings.time, reading=settings.reading)
    parts = [part for source in sources for part in inferrer.parts(source, hints)]
    times = {part.path: _read_days(db, part, settings, load.zone) for part in parts if part.rows}
    # The time columns are no attributes, so the inference must not see them.
    parts = [_without_columns(part, times[part.path].columns) if part.rows else part for part in parts]
    contract = Contract(id=settings.id, reading=settings.reading, columns=types, formats=settings.formats)
    contract, typed_parts = infer_schema(db, parts, contract, needs_label=False)
    columns = tuple(
        StoredColumn(name, contract.columns[name], has_strays=False)
        for name in dict.fromkeys(name for typed in typed_parts for name in typed.conversions)
        if contract.columns[name] in ("number", "category")
    )
    select, day_lookup = _union_of_parts(db, typed_parts, times, columns, load)

    new_numbers = [column.name for column in columns if column.type == "number" and column.name not in types]
    id_like = _id_like_columns(db, select, new_numbers)
    ignored = {name: "ignore" for name, kind in contract.columns.items() if name in id_like or kind == "date"}
    formats = contract.formats | {time.columns[0]: time.format for time in times.values() if time.format}
    settings = settings.model_copy(
        update={"columns": contract.columns | settings.columns | ignored, "formats": formats}
    )
    title = ", ".join(typed.part.title for typed in typed_parts)
    notices = (
        *(notice for typed in typed_parts for notice in typed.notices),
        *(Message("log_id_like_column", {"source": title, "column": name}) for name in id_like),
    )
    has_only_months = all(time.has_only_months for time in times.values())
    return EventQuery(select, day_lookup, title, settings, columns, has_only_months, notices), typed_parts


def _read_days(db: Database, part: Part, settings: LogSettings, zone: str) -> _PartDays:
    """Parse the days of a part. Only distinct days are parsed, since they are far fewer than the times."""
    id = part.require_column(settings.id, "--id")
    names = [settings.time] if find_name(settings.time, part.fields) else re.split("[,，]", settings.time)[:2]
    columns = tuple(part.require_column(name, "--time") for name in names)
    fields, first, target = [part.fields[name] for name in columns], columns[0], f"{part.path}.days"
    context = {"path": part.path, "id": part.fields[id], "fields": fields, "zone": zone}
    db.local.execute("ingest/event_times.copy_days", target=target, **context)
    day_cells, reading, order = replace(part, path=target, plain={}), settings.reading, None
    if len(columns) == 1:
        refuse_foreign_abbreviations(db, part, first, zone)
        counts = count_formats(db, day_cells, columns, reading)[first]
        order = date_format(day_cells, first, counts, [], reading, settings.formats.get(first, ""))
    rows = distinct_cells(db, day_cells, first, reading=reading, limit=MAX_DAY_SPELLINGS, date_format=order)
    Path(target).unlink()
    days, has_only_months = {}, True
    for row in rows:
        text = row["text"] or ""
        has_day = len(columns) == 1 and _WITH_DAY.fullmatch(text)
        month = None if has_day else month_in_cell(text, columns) or row["month"]
        day = month_end(month) if month else row["day"]
        if day is None or len(rows) == MAX_DAY_SPELLINGS:
            raise InputError(
                "log_invalid_time",
                quote_cell(row["cell"]),
                place=part.place(row["line"]),
                column=",".join(columns),
            )
        days[row["cell"]], has_only_months = day, has_only_months and bool(month)
    return _PartDays(columns, fields, days, order, has_only_months)


def _without_columns(part: Part, names: Sequence[str]) -> Part:
    return replace(part, fields={name: field for name, field in part.fields.items() if name not in names})


def _union_of_parts(
    db: Database,
    parts: Sequence[TypedPart],
    times: dict[str, _PartDays],
    columns: Sequence[StoredColumn],
    load: LogLoad,
) -> tuple[str, TempTable]:
    """Return a query for the events of all parts, and the table in which it looks up each event's day."""
    days = [
        {"part": position, "cell": cell, "day": day}
        for position, typed in enumerate(parts)
        for cell, day in times[typed.part.path].days.items()
    ]
    day_lookup, selects = db.local.register(pa.Table.from_pylist(days, DAY_LOOKUP)), []
    for position, typed in enumerate(parts):
        path, id = typed.part.path, typed.part.fields[typed.keys.id or ""]
        context = {"path": path, "id": id, "fields": times[path].fields, "part": position}
        cells = render("ingest/event_times.text_cells", zone=load.zone, days=day_lookup, **context)
        conversions = list(_conversions(typed, columns).values())
        selects.append(convert_query(cells, KEY_COLUMNS, conversions, load.settings.reading))
    return render("ingest/events.union", selects=selects), day_lookup


def _conversions(typed: TypedPart, columns: Sequence[StoredColumn]) -> dict[str, Conversion]:
    names = (column.name for column in columns if column.name in typed.conversions)
    return {name: replace(typed.conversions[name], keeps_unparsed=False) for name in names}


def _id_like_columns(db: Database, select: str, numbers: Sequence[str]) -> list[str]:
    """Find numbers that are ids. The sum of one phone number is that number, and would end up in a model."""
    if not numbers:
        return []
    sources = [*map(source_of, numbers)]
    is_id_like: Record = {}
    with db.local.create_temp_table(
        "ingest/events.first_rows", select=select, sources=sources, rows=SAMPLE_ROWS
    ) as sample:
        for start in range(0, len(sources), COLUMNS_PER_QUERY):
            chunk = sources[start : start + COLUMNS_PER_QUERY]
            is_id_like |= db.local.row("ingest/events.id_like_columns", table=sample, sources=chunk)
    return [name for name in numbers if is_id_like[source_of(name)]]


def _sample(rows: ds.Dataset) -> pa.Table:
    """Return the first rows and, for columns that are empty in those, the first rows that have a value."""
    sample = rows.head(SAMPLE_ROWS)
    while empty := empty_columns(sample):
        later = rows.head(SAMPLE_ROWS, filter=reduce(or_, map(_has_value, empty)))
        if not later.num_rows:
            break
        sample = pa.concat_tables([sample, later])
    return sample


def empty_columns(sample: pa.Table) -> list[pa.Field]:
    return [field for field in sample.schema if not ds.dataset(sample).count_rows(filter=_has_value(field))]


def _has_value(field: pa.Field) -> pc.Expression:
    cell = pc.field(field.name)
    is_text = field.type in (pa.string(), pa.large_string())
    return pc.utf8_trim_whitespace(cell) != "" if is_text else ~cell.is_null(nan_is_null=True)
