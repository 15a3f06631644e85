"""Schema inference: each column's type and format from its cells, and how they differ from the contract."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from uuid import uuid4

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.ingest.key_columns import KeyColumns, find_key_columns
from c45core.progress import stage
from c45core.reading.cell_counts import CellCounts, combine, count_cells, count_formats, infer_type
from c45core.reading.formats import date_format, decimal_mark
from c45core.reading.names import name_key
from c45core.reading.options import ColumnType, Conversion
from c45core.reading.parts import Part, copy_part, merge_partitions
from c45core.reading.phrases import quote_cell, type_name
from c45core.reading.sources import Source, origins_of
from c45core.warehouse.contract import Contract, source_of
from c45core.wording import Message


@dataclass(frozen=True)
class TypedPart:
    """A part with its key columns, and the conversion of each other column to its type."""

    part: Part
    keys: KeyColumns
    conversions: dict[str, Conversion]  # by the contract's name of each attribute
    notices: tuple[Message, ...]


InferredSchema = tuple[Contract, list[TypedPart]]


class SchemaInferrer:
    """Reads each source and infers its schema once, however often a run asks. It keeps copies in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._parts: dict[tuple[Source, str], list[Part]] = {}
        self._schemas: dict[tuple[object, ...], InferredSchema] = {}

    def parts(self, source: Source, contract: Contract) -> list[Part]:
        key = (source, repr(contract.read_hints))
        if key not in self._parts:
            origins, parts = origins_of(source), []
            for origin in origins:
                path = self._folder / f"{uuid4().hex}.parquet"
                with stage(1 / len(origins), units=1):
                    parts.append(copy_part(origin, contract.read_hints, path))
            self._parts[key] = merge_partitions(parts)
        return self._parts[key]

    def infer(
        self, db: Database, sources: Sequence[Source], contract: Contract, *, needs_label: bool
    ) -> InferredSchema:
        """Return the completed contract and the parts. With `needs_label`, a part must have the label."""
        key = (*sources, repr(contract), needs_label)
        if key not in self._schemas:
            for source in sources:
                origins_of(source)  # A mistyped name is refused before any long read.
            parts = []
            for source in sources:
                with stage(0.6 / len(sources)):
                    parts += self.parts(source, contract)
            with stage(0.4):
                self._schemas[key] = infer_schema(db, parts, contract, needs_label)
        return self._schemas[key]

    def has_read(self, sources: Sequence[Source]) -> bool:
        return {*sources} <= {source for source, _ in self._parts}

    def scratch_file(self, name: str) -> Path:
        (folder := self._folder / uuid4().hex).mkdir()
        return folder / name

    def forget(self, sources: Sequence[Source]) -> None:
        """Delete the sources' copies, since the same path may later hold a corrected file."""
        self._schemas.clear()
        for key in [key for key in self._parts if key[0] in sources]:
            for part in self._parts.pop(key):
                Path(part.path).unlink()


def infer_schema(
    db: Database, parts: Sequence[Part], contract: Contract, needs_label: bool, has_months: bool = True
) -> InferredSchema:
    """Return the contract with the parts' new columns and formats, and each part with its conversions.

    Without `has_months`, no column is taken for a month column.
    """
    parts = _drop_empty_parts(parts)
    key_columns, positive = find_key_columns(
        db, parts, contract, needs_label=needs_label, has_months=has_months
    )
    earlier = _with_key_columns(contract, key_columns, positive)

    # A column keeps the spelling of the contract or, if it is new, of the first part that has it.
    spellings = {name_key(name): name for name in earlier.columns}
    part_counts = []
    declared: dict[str, ColumnType] = {}
    for part, keys in zip(parts, key_columns, strict=True):
        names = {
            header: spellings.setdefault(name_key(header), header)
            for header in part.fields
            if header not in keys.names
        }
        declared |= {name: "category" for header, name in names.items() if header in part.origin.categories}
        types = {header: earlier.columns.get(name) or declared.get(name) for header, name in names.items()}
        with stage(1 / len(parts)):
            by_header = count_cells(db, part, types, earlier.reading)
        part_counts.append({names[header]: counts for header, counts in by_header.items()})
    contract = _with_new_columns(earlier, part_counts, declared)

    typed_parts = []
    for part, keys, columns in zip(parts, key_columns, part_counts, strict=True):
        conversions = _conversions(db, part, columns, contract)
        notices = [*part.notices, *_vanished_columns(part, columns, earlier)]
        for name, counts in columns.items():
            notices += _column_warnings(part, name, counts, contract, earlier)
        contract = _with_headers(_with_formats(contract, conversions, columns), part)
        typed_parts.append(TypedPart(part, keys, conversions, tuple(notices)))
    return contract, typed_parts


def _drop_empty_parts(parts: Sequence[Part]) -> list[Part]:
    """Drop the empty parts that Spark writes. An extract with no rows at all is a failed export."""
    filled, empty = [part for part in parts if part.rows], [part for part in parts if not part.rows]
    for part in empty:
        if not any(other.origin.group == part.origin.group for other in filled):
            raise InputError("load_no_rows", source=part.title)
    notices = (
        *filled[0].notices,
        *(notice for part in empty for notice in part.origin.notices),
        *(Message("load_empty_part", {"source": part.title}) for part in empty),
    )
    return [replace(filled[0], notices=notices), *filled[1:]]


def _with_key_columns(
    contract: Contract, key_columns: Sequence[KeyColumns], positive: str | None
) -> Contract:
    taken = {name_key(name) for keys in key_columns for name in keys.names}
    detected = next((",".join(keys.months) for keys in key_columns if keys.months), None)
    columns = {name: kind for name, kind in contract.columns.items() if name_key(name) not in taken}
    return contract.model_copy(
        update={"positive": positive, "month_column": contract.month_column or detected, "columns": columns}
    )


def _with_new_columns(
    contract: Contract, part_counts: Sequence[dict[str, CellCounts]], declared: dict[str, ColumnType]
) -> Contract:
    """Add the columns that the contract lacks. An empty column gets no type until a later file fills it."""
    types = {
        name: declared.get(name)
        or infer_type(combine([columns[name] for columns in part_counts if name in columns]))
        for name in dict.fromkeys(name for columns in part_counts for name in columns)
        if name not in contract.columns
    }
    return contract.with_columns(contract.columns | {name: kind for name, kind in types.items() if kind})


def _conversions(
    db: Database, part: Part, columns: dict[str, CellCounts], contract: Contract
) -> dict[str, Conversion]:
    """Choose each column's format. A column with both decimal marks is counted again with the chosen one."""

    def of_type(kind: ColumnType) -> list[CellCounts]:
        return [counts for name, counts in columns.items() if contract.columns.get(name) == kind]

    numbers, dates = of_type("number"), of_type("date")
    headers = {name_key(header): header for header in part.fields}
    conversions = {}
    for name, counts in columns.items():
        header, remembered = headers[name_key(name)], contract.formats.get(name, "")
        kind, format, is_clean = contract.columns.get(name), None, False
        if kind == "number":
            format = decimal_mark(part, name, counts, numbers, contract.reading, remembered)
            is_clean = counts.is_plain
            if format and counts.has_both_marks:
                counts = columns[name] = count_formats(db, part, [header], contract.reading, format)[header]
        elif kind == "date":
            format = date_format(part, name, counts, dates, contract.reading, remembered)
        elif kind is not None:  # An ignored column is stored as text, in case the user wants it back.
            kind, is_clean = "category", not counts.untidy
        if kind is not None:
            conversions[name] = Conversion(
                part.fields[header], source_of(name), kind, format, is_clean, counts.unparsed(kind) > 0
            )
    return conversions


def _with_formats(
    contract: Contract, conversions: dict[str, Conversion], columns: dict[str, CellCounts]
) -> Contract:
    """Remember the formats for later files and served rows, which may be too few to show them."""
    formats = dict(contract.formats)
    for name, conversion in conversions.items():
        counts = columns[name]
        if conversion.type == "number" and counts.numbers:
            mark = conversion.format or formats.get(name, ".")[:1]
            formats[name] = f"{mark}%" if counts.percents else mark
            if formats[name] == "." and not (counts.either_mark or counts.commas):
                del formats[name]
        elif conversion.type == "date" and conversion.format:
            formats[name] = conversion.format
    return contract.model_copy(update={"formats": formats})


def _with_headers(contract: Contract, part: Part) -> Contract:
    """Remember how the user's table spells each column, which the exported SQL and the served model need."""
    names = {name_key(name): name for name in contract.columns}
    written = {
        names[key]: header for name, header in part.headers.items() if (key := name_key(name)) in names
    }
    headers = {name: header for name, header in (contract.headers | written).items() if header != name}
    return contract.model_copy(update={"headers": headers})


def _vanished_columns(part: Part, columns: dict[str, CellCounts], earlier: Contract) -> Iterator[Message]:
    for name, kind in earlier.columns.items():
        if kind != "ignore" and name not in columns:
            yield Message("load_vanished_column", {"source": part.title, "column": name})


def _column_warnings(
    part: Part, name: str, counts: CellCounts, contract: Contract, earlier: Contract
) -> Iterator[Message]:
    kind, is_new = contract.columns.get(name), name not in earlier.columns
    column = {"source": part.title, "column": name}
    if kind == "ignore":
        return
    if kind is None or not counts.categories:
        yield Message("load_empty_column", column)
        return
    if is_new and earlier.columns:
        yield Message("load_new_column", column | {"type": type_name(kind)})
    if counts.unparsed(kind):
        yield _unparsed_warning(part, name, kind, counts, is_new)
    if kind == "number" and counts.infinite:
        yield infinite_warning(part.title, name, counts.infinite)
    if kind == "number" and counts.numbers:
        was_percent = earlier.formats.get(name, "").endswith("%")
        if 0 < counts.percents < counts.numbers or (not is_new and was_percent != bool(counts.percents)):
            yield Message("load_mixed_percent", column | {"count": counts.percents})
    is_mostly_numeric = counts.numbers + counts.with_units > counts.cells / 2
    may_be_numbers = is_mostly_numeric and not counts.codes and counts.distinct_cells >= 5
    if kind == "category" and is_new and may_be_numbers and name not in part.origin.categories:
        yield Message("load_read_as_category", column | {"count": counts.cells - counts.numbers})


def infinite_warning(title: str, name: str, count: int) -> Message:
    key = "load_infinite_value" if count == 1 else "load_infinite_values"
    return Message(key, {"source": title, "column": name, "count": count})


def _unparsed_warning(part: Part, name: str, kind: ColumnType, counts: CellCounts, is_new: bool) -> Message:
    """Warn of cells that do not fit the column's type. Refuse a known column that now holds other data."""
    count = counts.unparsed(kind)
    first = (counts.first_not_number if kind == "number" else counts.first_not_date) or {}
    # One word for "unknown" may fill most of a column. Many words, or nothing else, mean another column.
    is_other_data = count == counts.cells >= 3 or counts.distinct_cells - counts.distinct_numbers > 3
    if not is_new and count > counts.cells / 2 and is_other_data:
        raise InputError(
            "load_column_is_not_dates" if kind == "date" else "load_column_is_not_numbers",
            quote_cell(first["cell"]),
            place=part.place(first["line"]),
            column=name,
            count=count,
            cells=counts.cells,
        )
    line = first["line"]
    place = part.place(line) if part.merged_titles else Message("read_row_number", {"line": line})
    key = "load_unparsed_cell" if count == 1 else "load_unparsed_cells"
    values = {"source": part.title, "column": name, "type": type_name(kind), "count": count, "place": place}
    return Message(key, values)
