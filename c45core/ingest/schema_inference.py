"""Holding the parts of a load against the contract: types, formats, and what the user should know."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from uuid import uuid4

from c45core.engine.database import Database
from c45core.errors import InputError, QuotingError
from c45core.ingest.key_columns import KeyColumns, find_key_columns
from c45core.progress import stage
from c45core.reading.cell_counts import CellCounts, combine, count_cells, count_fully, infer_type
from c45core.reading.formats import date_format, decimal_mark
from c45core.reading.names import name_key
from c45core.reading.notices import Notice
from c45core.reading.options import ColumnType, Conversion
from c45core.reading.parts import Part, copy_part, merge_partitions
from c45core.reading.sources import Source, origins_of
from c45core.warehouse.contract import Contract, source_of


@dataclass(frozen=True)
class TypedPart:
    part: Part
    roles: KeyColumns
    conversions: dict[str, Conversion]  # by the contract's names
    notices: tuple[Notice, ...]


InferredSchema = tuple[Contract, list[TypedPart]]


class SchemaInferrer:
    """Reads and examines each source once, however often a run asks. Its copies lie in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._parts: dict[tuple[Source, str], list[Part]] = {}
        self._examined: dict[tuple[object, ...], InferredSchema] = {}

    def parts(self, source: Source, contract: Contract) -> list[Part]:
        key = (source, repr(contract.expected))
        if key not in self._parts:
            origins, parts = origins_of(source), []
            for origin in origins:
                with stage(1 / len(origins), units=1):
                    parts.append(
                        copy_part(origin, contract.expected, self._folder / f"{uuid4().hex}.parquet")
                    )
            self._parts[key] = merge_partitions(parts)
        return self._parts[key]

    def infer(
        self, db: Database, sources: Sequence[Source], contract: Contract, *, needs_label: bool
    ) -> InferredSchema:
        """Return the completed contract and the parts. With `needs_label`, some part must have it."""
        key = (*sources, repr(contract), needs_label)
        if key not in self._examined:
            for source in sources:
                origins_of(source)  # A mistyped name is refused before any long read.
            parts = []
            for source in sources:
                with stage(0.6 / len(sources)):
                    parts += self.parts(source, contract)
            with stage(0.4):
                self._examined[key] = infer_schema(db, parts, contract, needs_label)
        return self._examined[key]

    examine = infer  # OLD

    def has_read(self, sources: Sequence[Source]) -> bool:
        return {*sources} <= {source for source, _ in self._parts}

    def scratch_file(self, name: str) -> Path:
        (folder := self._folder / uuid4().hex).mkdir()
        return folder / name

    def forget(self, sources: Sequence[Source]) -> None:
        """Free the disk. The same path may later hold a corrected file."""
        self._examined.clear()
        for key in [key for key in self._parts if key[0] in sources]:
            for part in self._parts.pop(key):
                Path(part.path).unlink()


def infer_schema(
    db: Database, parts: Sequence[Part], contract: Contract, needs_label: bool
) -> InferredSchema:
    parts = _with_rows(parts)
    roles, positive = find_key_columns(db, parts, contract, needs_label=needs_label)
    contract = _with_roles(contract, roles, positive)

    spellings = {name_key(name): name for name in contract.columns}
    counted = []
    for part, its_roles in zip(parts, roles, strict=True):
        own = {
            name: spellings.setdefault(name_key(name), name)
            for name in part.fields
            if name not in its_roles.names
        }
        types = {name: contract.columns.get(spelling) for name, spelling in own.items()}
        with stage(1 / len(parts)):
            counted.append(count_cells(db, part, types, contract.reading))
    earlier = contract
    contract = _with_new_columns(contract, counted, spellings)

    examined = []
    for part, its_roles, its_counts in zip(parts, roles, counted, strict=True):
        by_name = {spellings[name_key(name)]: counts for name, counts in its_counts.items()}
        conversions = _conversions(db, part, by_name, contract)
        notices = [*part.notices, *_absences(part, by_name, earlier)]
        for name, counts in by_name.items():
            notices += _column_notices(part, name, counts, contract, earlier)
        contract = _with_headers(_with_formats(contract, conversions, by_name), part)
        examined.append(TypedPart(part, its_roles, conversions, tuple(notices)))
    return contract, examined


def _with_rows(parts: Sequence[Part]) -> list[Part]:
    """Spark writes empty parts. An extract with no rows at all is a failed export."""
    filled = [part for part in parts if part.rows]
    for part in parts:
        if not any(other.origin.group == part.origin.group for other in filled):
            raise InputError(f"{part.title} has a header and no rows. Export it again.")
    empty = [
        Notice("empty_part", None, None, f"{part.title} has no rows.") for part in parts if not part.rows
    ]
    of_folders = [notice for part in parts if not part.rows for notice in part.origin.notices]
    return [replace(filled[0], notices=(*filled[0].notices, *of_folders, *empty)), *filled[1:]]


def _with_roles(contract: Contract, roles: Sequence[KeyColumns], positive: str | None) -> Contract:
    taken = {name_key(name) for one in roles for name in one.names}
    return contract.model_copy(
        update={
            "positive": positive,
            "month_column": contract.month_column
            or next((",".join(one.months) for one in roles if one.months), None),
            "columns": {name: kind for name, kind in contract.columns.items() if name_key(name) not in taken},
        }
    )


def _with_new_columns(
    contract: Contract, counted: Sequence[dict[str, CellCounts]], spellings: dict[str, str]
) -> Contract:
    found: dict[str, list[CellCounts]] = {}
    for its_counts in counted:
        for name, counts in its_counts.items():
            found.setdefault(spellings[name_key(name)], []).append(counts)
    types = {name: infer_type(combine(found[name])) for name in found if name not in contract.columns}
    new = {name: kind for name, kind in types.items() if kind}
    return contract.with_columns(contract.columns | new)


def _conversions(
    db: Database, part: Part, columns: dict[str, CellCounts], contract: Contract
) -> dict[str, Conversion]:
    """Settle the formats. A column with both decimal marks is counted again, once one of them is chosen."""

    def alike(kind: ColumnType) -> list[CellCounts]:
        return [counts for name, counts in columns.items() if contract.columns.get(name) == kind]

    numbers, dates = alike("number"), alike("date")
    headers = {name_key(header): header for header in part.fields}
    conversions = {}
    for name, counts in columns.items():
        header, shown = headers[name_key(name)], contract.formats.get(name, "")
        kind, format, is_clean = contract.columns.get(name), None, False
        if kind == "number":
            format, is_clean = (
                decimal_mark(part, name, counts, numbers, contract.reading, shown),
                counts.is_plain,
            )
            if format and counts.has_both_marks:
                counts = columns[name] = count_fully(db, part, [header], contract.reading, format)[header]
        elif kind == "date":
            format = date_format(part, name, counts, dates, contract.reading, shown)
        elif kind is not None:  # An ignored column is stored as text, in case the user wants it back.
            kind, is_clean = "category", not counts.untidy
        if kind is not None:
            conversions[name] = Conversion(
                part.fields[header], source_of(name), kind, format, is_clean, counts.strays(kind) > 0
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
            formats[name] = mark + "%" * (counts.percents > 0)
            if formats[name] == "." and not (counts.either_mark or counts.commas):
                del formats[name]
        elif conversion.type == "date" and conversion.format:
            formats[name] = conversion.format
    return contract.model_copy(update={"formats": formats})


def _with_headers(contract: Contract, part: Part) -> Contract:
    """The exported query and the registered model meet the user's own table, and must know its spelling."""
    names = {name_key(name): name for name in contract.columns}
    written = {
        names[key]: header for name, header in part.headers.items() if (key := name_key(name)) in names
    }
    headers = {name: header for name, header in (contract.headers | written).items() if header != name}
    return contract.model_copy(update={"headers": headers})


def _absences(part: Part, columns: dict[str, CellCounts], earlier: Contract) -> Iterator[Notice]:
    for name, kind in earlier.columns.items():
        if kind != "ignore" and name not in columns:
            yield Notice("vanished_column", name, None, f"{part.title} lacks the column '{name}'.")


def _column_notices(
    part: Part, name: str, counts: CellCounts, contract: Contract, earlier: Contract
) -> Iterator[Notice]:
    kind, is_new = contract.columns.get(name), name not in earlier.columns
    where = f"{part.title}, column '{name}'"
    if kind == "ignore":
        return
    if kind is None or not counts.categories:
        yield Notice("empty_column", name, None, f"{where} is empty.")
        return
    if is_new and earlier.columns:
        yield Notice("new_column", name, None, f"{where} is new, and is kept as a {kind}.")
    if strays := counts.strays(kind):
        yield _stray_notice(part, name, kind, counts, strays, is_new)
    if kind == "number" and counts.infinite:
        yield infinite_notice(part.title, name, counts.infinite)
    if kind == "number" and counts.numbers:
        was_percent = earlier.formats.get(name, "").endswith("%")
        if 0 < counts.percents < counts.numbers or (not is_new and was_percent != bool(counts.percents)):
            text = f"{where}: only some numbers, here or in earlier files, have a percent sign. 5% is 0.05."
            yield Notice("mixed_percent", name, counts.percents, text)
    numeric = counts.numbers + counts.with_units
    if (
        kind == "category"
        and is_new
        and not counts.codes
        and counts.distinct_cells >= 5
        and numeric > counts.cells / 2
    ):
        count = counts.cells - counts.numbers
        text = (
            f"{where} is read as a category, since {count:,} cells hold a unit or other text. "
            "If it is a number, clean those cells or change its type in churn.yml."
        )
        yield Notice("read_as_category", name, count, text)


def infinite_notice(title: str, name: str, count: int) -> Notice:
    cells = "1 value is infinite and counts" if count == 1 else f"{count:,} values are infinite and count"
    text = f"{title}, column '{name}': {cells} as missing. A division by zero is the usual cause."
    return Notice("infinite", name, count, text)


def _stray_notice(
    part: Part, name: str, kind: ColumnType, counts: CellCounts, strays: int, is_new: bool
) -> Notice:
    first = (counts.first_not_number if kind == "number" else counts.first_not_date) or {}
    # One word for "unknown" may fill most of a column. Many words, or nothing else, mean another column.
    is_other_data = strays == counts.cells >= 3 or counts.distinct_cells - counts.distinct_numbers > 3
    if not is_new and strays > counts.cells / 2 and is_other_data:
        raise QuotingError(
            f"{part.place(first['line'])}, column '{name}': this is not a {kind}, nor are {strays:,} of the "
            f"column's {counts.cells:,} cells. Correct the file, or the column's type in churn.yml"
            f"{', or set `date_format`' * (kind == 'date')}.",
            f"The cell is '{first['cell']}'.",
        )
    cells = (
        f"1 cell is not a {kind} and counts" if strays == 1 else f"{strays:,} cells are not {kind}s and count"
    )
    place = part.place(first["line"]) if part.merged_titles else f"row {first['line']}"
    text = f"{part.title}, column '{name}': {cells} as missing (the first is in {place})."
    return Notice("stray_text", name, strays, text)
