"""From the sources of a delivery to one query for its events: `id`, `day`, `time` and typed columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from c45core.engine.database import ROWS, Database, Record
from c45core.engine.queries import literal, render
from c45core.ingest.event_times import read_times
from c45core.ingest.schema_inference import SchemaInferrer, TypedPart, infer_schema, infinite_notice
from c45core.reading.names import name_key
from c45core.reading.notices import Notice
from c45core.reading.options import Conversion, convert_query
from c45core.reading.parquet import count_infinite, parquet_dataset
from c45core.reading.sources import Source, plain_parquet_files
from c45core.warehouse.contract import Contract, LogSettings, source_of
from c45core.warehouse.logs import Log
from c45core.warehouse.snapshots import StoredColumn

SAMPLE_ROWS = 50_000
CODES_AT_ONCE = 20  # The time to plan that query grows with the square of its columns.
DAYS, FIRST_ROWS = "event_days", "first_events"
CARRIED = ("id", "day", "time")


@dataclass(frozen=True)
class EventQuery:
    """`select` may read the table DAYS, which the caller drops."""

    select: str
    title: str
    settings: LogSettings  # completed by what the sources showed
    columns: tuple[StoredColumn, ...]
    names_months: bool
    notices: tuple[Notice, ...]
    zone: str  # of its days and times


def read_events(
    db: Database,
    sources: Sequence[Source],
    settings: LogSettings,
    stored: Log | None,
    zone: str,
    inferrer: SchemaInferrer,
) -> EventQuery:
    """Parquet with typed times is read where it lies. Every other source goes through a copy as text."""
    files = plain_parquet_files(sources)
    if (table := parquet_dataset(files)) is not None and has_types(table.schema, settings):
        rows = f"read_parquet([{', '.join(literal(str(file)) for file in files)}], hive_partitioning = false)"
        if (sample := _sample(table)).num_rows:
            events = typed_events(db, sample, rows, files[0].name, settings, stored, zone, inferrer)
            # The sample has shown only its own infinite values.
            notices = [notice for notice in events.notices if notice.kind != "infinite"]
            notices += [infinite_notice(events.title, *found) for found in count_infinite(table).items()]
            return replace(events, notices=tuple(notices))
    return _text_events(db, sources, settings, stored, zone, inferrer)[0]


def has_types(schema: pa.Schema, settings: LogSettings) -> bool:
    types = {name_key(field.name): field.type for field in schema}
    id, time = (types.get(name_key(name), pa.null()) for name in (settings.id, settings.time))
    is_exact = pa.types.is_integer(id) or id in (pa.string(), pa.large_string())
    return is_exact and (pa.types.is_timestamp(time) or pa.types.is_date(time))


def typed_events(
    db: Database,
    sample: pa.Table,
    rows: str,
    title: str,
    settings: LogSettings,
    stored: Log | None,
    zone: str,
    inferrer: SchemaInferrer,
) -> EventQuery:
    """`rows` is SQL for a table like `sample`, on which types and formats are settled."""
    path = inferrer.scratch_file(f"{Path(title).stem}.parquet")
    pq.write_table(sample, path)
    events, (examined,) = _text_events(db, [path], settings, stored, zone, inferrer)
    fields = {name_key(field.name): field for field in sample.schema}
    columns, conversions = {}, []
    for name, conversion in _wanted(examined, events.columns).items():
        field = fields[name_key(name)]
        is_number = conversion.type == "number" and (
            pa.types.is_integer(field.type)
            or pa.types.is_floating(field.type)
            or pa.types.is_decimal(field.type)
        )
        columns[conversion.field] = field.name, is_number
        conversions.append(replace(conversion, is_clean=is_number))
    id, time = fields[name_key(settings.id)], fields[name_key(settings.time)]
    roles = {"id": id.name, "is_text_id": not pa.types.is_integer(id.type), "time": time.name}
    has_zone = bool(getattr(time.type, "tz", None))
    cells = render(
        "reading/event_times.typed_cells", rows=rows, has_zone=has_zone, zone=zone, columns=columns, **roles
    )
    select = convert_query(cells, CARRIED, conversions, settings.reading)
    return replace(events, title=title, select=render("warehouse/events.with_times", select=select))


def _text_events(
    db: Database,
    sources: Sequence[Source],
    settings: LogSettings,
    stored: Log | None,
    zone: str,
    inferrer: SchemaInferrer,
) -> tuple[EventQuery, list[TypedPart]]:
    types = settings.columns | {one.name: one.type for one in (stored.stored_columns if stored else ())}
    contract = Contract(id=settings.id, reading=settings.reading, columns=types, formats=settings.formats)
    expected = Contract(id=settings.id, month_column=settings.time, reading=settings.reading)
    parts = [part for source in sources for part in inferrer.parts(source, expected)]
    times = {part.path: read_times(db, part, settings, zone) for part in parts if part.rows}
    untimed = [
        replace(
            part,
            fields={
                name: field
                for name, field in part.fields.items()
                if not (part.rows and name in times[part.path].columns)
            },
        )
        for part in parts
    ]
    contract, examined = infer_schema(db, untimed, contract, needs_label=False)
    names = dict.fromkeys(name for one in examined for name in one.conversions)
    columns = tuple(
        StoredColumn(name, contract.columns[name], False)
        for name in names
        if contract.columns[name] in ("number", "category")
    )
    days = [
        {"part": place, "cell": cell, "day": day}
        for place, one in enumerate(examined)
        for cell, day in times[one.part.path].days.items()
    ]
    db.local.put(
        DAYS,
        pa.Table.from_pylist(days, pa.schema({"part": pa.int64(), "cell": pa.string(), "day": pa.date32()})),
    )
    selects = []
    for place, one in enumerate(examined):
        its_times = times[one.part.path]
        roles = {"id": one.part.fields[one.roles.id or ""], "fields": its_times.fields, "part": place}
        rows = f"read_parquet({literal(one.part.path)})"
        cells = render("reading/event_times.text_cells", rows=rows, zone=zone, days=DAYS, **roles)
        selects.append(convert_query(cells, CARRIED, [*_wanted(one, columns).values()], settings.reading))
    select = render(
        "warehouse/events.with_times", select=render("reading/event_times.union", selects=selects)
    )
    codes = _codes(
        db, select, [one.name for one in columns if one.type == "number" and one.name not in types]
    )
    formats = {one.columns[0]: one.format for one in times.values() if one.format}
    completed = (
        contract.columns
        | settings.columns
        | {name: "ignore" for name, kind in contract.columns.items() if name in codes or kind == "date"}
    )
    settings = settings.model_copy(update={"columns": completed, "formats": contract.formats | formats})
    title = ", ".join(one.part.title for one in examined)
    notices = [notice for one in examined for notice in one.notices]
    for name in codes:
        text = (
            f"{title}, column '{name}' looks like an id, and is not summed. To sum it, make it a number "
            "under `data.logs` in churn.yml."
        )
        notices.append(Notice("log_code", name, None, text))
    names_months = all(one.names_months for one in times.values())
    return EventQuery(select, title, settings, columns, names_months, tuple(notices), zone), examined


def _wanted(examined: TypedPart, columns: Sequence[StoredColumn]) -> dict[str, Conversion]:
    found = examined.conversions
    return {one.name: replace(found[one.name], keeps_unparsed=False) for one in columns if one.name in found}


def _codes(db: Database, select: str, numbers: Sequence[str]) -> list[str]:
    """A sum of one phone number is that number, and would end up in a model."""
    if not numbers:
        return []
    sources = [*map(source_of, numbers)]
    found: Record = {}
    with db.local.temporary(FIRST_ROWS):
        db.local.keep(
            FIRST_ROWS, "warehouse/events.first_rows", select=select, sources=sources, rows=SAMPLE_ROWS
        )
        for start in range(0, len(sources), CODES_AT_ONCE):
            some = sources[start : start + CODES_AT_ONCE]
            rows = render(ROWS, table=FIRST_ROWS, columns=some)
            found |= db.local.row("reading/event_times.whole_numbers", select=rows, sources=some)
    return [name for name in numbers if found[source_of(name)]]


def _sample(rows: ds.Dataset) -> pa.Table:
    """The first rows and, for the columns that are empty there, the first rows in which they are not."""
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
