"""Counting the forms of a column's cells, over the whole file, and deciding its type from them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from c45core.engine.database import FEW_ROWS, Database, Record
from c45core.reading.options import ColumnType, Reading
from c45core.reading.parts import Part

FIELDS_PER_QUERY = 32
FIRST_ROWS, SAMPLE_ROWS = 1_000, 5_000

Cell = dict[str, Any]  # `line` and `cell`


@dataclass(frozen=True)
class CellCounts:
    """Counts of cells, missing ones aside."""

    is_plain: bool = False  # numbers as SQL writes them, and nothing else
    categories: int = 0  # `cells`, and those such as "None" that only a category can hold
    cells: int = 0
    infinite: int = 0  # such as inf, which is a missing number
    distinct_cells: int = 0
    untidy: int = 0
    numbers: int = 0
    distinct_numbers: int = 0
    codes: int = 0  # a leading zero, or more digits than a number keeps
    points: int = 0  # numbers that only a decimal point explains
    commas: int = 0
    either_mark: int = 0
    either_comma: int = 0
    percents: int = 0
    with_units: int = 0
    dates: int = 0
    written_dates: int = 0  # not 20260331, nor a serial number
    compact_dates: int = 0
    days_first: int = 0
    months_first: int = 0
    short_years: int = 0
    first_not_number: Cell | None = None
    first_not_date: Cell | None = None
    first_either_mark: Cell | None = None
    first_either_order: Cell | None = None

    @property
    def has_both_marks(self) -> bool:
        return self.points > 0 and self.commas > 0

    def strays(self, kind: ColumnType) -> int:
        return {"number": self.cells - self.numbers, "date": self.cells - self.dates}.get(kind, 0)


_UNREAD = CellCounts(untidy=1)


def count_cells(
    db: Database, part: Part, types: dict[str, ColumnType | None], reading: Reading
) -> dict[str, CellCounts]:
    """Count the cells of the named columns of a part. A type is None while it is undecided."""
    numeric = [part.fields[name] for name, kind in types.items() if kind in (None, "number")]
    has_missing_number = any(re.match(r"\s*-?\d", spelling) for spelling in reading.missing)
    quick = {} if has_missing_number else _count_plain(db, part, numeric)
    counted = {
        name: _UNREAD if kind == "ignore" else _plain_counts(quick.get(part.fields[name]), kind)
        for name, kind in types.items()
    }
    if part.rows > 10 * SAMPLE_ROWS:
        sampled = [name for name in types if counted[name] is None and types[name] in (None, "category")]
        for name, counts in count_fully(db, part, sampled, reading, one_in=part.rows // SAMPLE_ROWS).items():
            if _is_free_text(counts, types[name]):
                counted[name] = replace(counts, untidy=1)
    rest = count_fully(db, part, [name for name in types if counted[name] is None], reading)
    return {name: counts or rest[name] for name, counts in counted.items()}


def _count_plain(db: Database, part: Part, fields: Sequence[str]) -> dict[str, dict[str, int]]:
    """The first rows spare most categories the full pass, and amounts with a decimal point part of it."""
    if not (fields and part.rows):
        return {}
    rows = db.rows("reading/plain_numbers.first", path=part.path, fields=fields, rows=FIRST_ROWS)
    found = {row["field"]: row["counts"] for row in rows}
    plain = [field for field in fields if found[field]["cells"] == found[field]["plain"]]
    settled = {field for field in plain if _points(found[field])}
    for chunk in _chunks(plain, FIELDS_PER_QUERY) if part.rows > FIRST_ROWS else ():
        with db.local.followed(0.8 * len(chunk) / len(plain)):
            whole = db.row("reading/plain_numbers.whole", path=part.path, fields=chunk, settled=settled)
        found |= {field: found[field] | whole[field] for field in chunk}
    return found


def _points(counts: dict[str, int]) -> int:
    return (counts["dotted"] or 0) - (counts["three_decimals"] or 0)


def _chunks(fields: Sequence[str], size: int) -> list[Sequence[str]]:
    return [fields[start : start + size] for start in range(0, len(fields), size)]


def count_fully(
    db: Database, part: Part, names: Sequence[str], reading: Reading, mark: str | None = None, one_in: int = 1
) -> dict[str, CellCounts]:
    """With a decimal `mark`, numbers that use it between thousands do not count as numbers."""
    context = {
        "path": part.path,
        "mark": mark,
        "missing": reading.missing,
        "date_format": reading.date_format,
    }
    found = {}
    is_few = part.rows // one_in <= FEW_ROWS
    for chunk in _chunks([part.fields[name] for name in names], FIELDS_PER_QUERY * (8 if is_few else 1)):
        for row in db.rows("reading/cell_counts", fields=chunk, one_in=one_in, is_one_scan=is_few, **context):
            field = row.pop("field")
            found[field] = CellCounts(**{key: count for key, count in row.items() if count is not None})
    return {name: found.get(part.fields[name], CellCounts()) for name in names}


def _is_free_text(sample: CellCounts, kind: ColumnType | None) -> bool:
    """Names and phone numbers are slow to go through, and a sample from all over the file leaves no doubt."""
    is_text = sample.codes or sample.numbers + sample.with_units + sample.dates < sample.cells / 4
    return sample.distinct_cells > SAMPLE_ROWS / 5 and bool(kind == "category" or is_text)


def _plain_counts(counts: dict[str, int] | None, kind: ColumnType | None) -> CellCounts | None:
    if not counts or not counts["cells"] or counts["cells"] != counts["plain"]:
        return None
    cells, points = counts["cells"], _points(counts)
    may_be_thousands = counts["three_decimals"] and not points
    may_be_dates = kind is None and not points and counts["date_like"] >= 0.9 * cells
    if may_be_thousands or may_be_dates:
        return None
    return CellCounts(
        is_plain=True, categories=cells, cells=cells, untidy=cells, numbers=cells, points=points
    )


def combine(counted: Sequence[CellCounts]) -> CellCounts:
    """Add up the parts' counts. Of distinct cells, the largest count is all that is known."""
    totals: dict[str, Any] = {
        field.name: (max if "distinct" in field.name else sum)(getattr(one, field.name) for one in counted)
        for field in fields(CellCounts)
        if field.type is int
    }
    return CellCounts(**totals)


def infer_type(counts: CellCounts) -> ColumnType | None:
    """Return None for a column with nothing in it."""
    if not counts.cells:
        return "category" if counts.categories > counts.infinite else "number" if counts.infinite else None
    if counts.compact_dates >= 0.98 * counts.cells:
        return "date"
    if not counts.codes and _are_numbers(counts):
        return "number"
    return "date" if counts.written_dates >= 0.8 * counts.cells else "category"


def _are_numbers(counts: CellCounts) -> bool:
    """Amounts with `Unknown` among them are numbers; 0, 1, 2 and `3+` are categories."""
    stray_share = counts.strays("number") / counts.cells
    stray_words = counts.distinct_cells - counts.distinct_numbers
    if stray_share <= 0.01:
        return True
    if stray_share <= 0.2:
        return counts.distinct_numbers >= 4 * stray_words
    return stray_words <= 3 and counts.distinct_numbers >= 10


def distinct_cells(
    db: Database,
    part: Part,
    *names: str,
    reading: Reading,
    limit: int,
    date_format: str | None = None,
    drop_time: bool = False,
    zone: str = "UTC",
) -> list[Record]:
    """Return the first `limit` distinct cells of a column, or of a year's and a month's joined by a bar."""
    return db.rows(
        "reading/distinct_cells",
        path=part.path,
        fields=[part.fields[name] for name in names],
        missing=reading.missing,
        limit=limit,
        date_format=date_format,
        drop_time=drop_time,
        zone=zone,
    )
