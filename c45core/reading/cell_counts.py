"""Counting how many of a column's cells look like numbers, dates or text, and inferring its type."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from c45core.engine.database import FEW_ROWS, Database, Record
from c45core.reading.options import ColumnType, Reading
from c45core.reading.parts import Part
from c45core.reading.plain_numbers import PlainCounts

FIELDS_PER_QUERY = 32
SAMPLE_ROWS = 5_000

Cell = dict[str, Any]  # `line` and `cell`


@dataclass(frozen=True)
class CellCounts:
    """Counts of a column's cells. Missing cells are not counted."""

    is_plain: bool = False  # Every cell is a number as SQL writes it.
    categories: int = 0  # `cells`, and those such as "None" that only a category can hold
    cells: int = 0
    infinite: int = 0  # such as inf, which counts as a missing number
    distinct_cells: int = 0
    untidy: int = 0  # cells that need trimming or normalising
    numbers: int = 0
    distinct_numbers: int = 0
    codes: int = 0  # digits with a leading zero, or more digits than a double keeps
    points: int = 0  # numbers that only a decimal point explains
    commas: int = 0  # numbers that only a decimal comma explains
    either_mark: int = 0  # such as 1,234 or 1.234, whose mark may be for decimals or thousands
    either_comma: int = 0  # those of `either_mark` with a comma
    percents: int = 0
    with_units: int = 0  # such as 5 GB
    dates: int = 0
    written_dates: int = 0  # dates that are no numbers, unlike 20260331 and Excel's serial numbers
    compact_dates: int = 0  # such as 20260331
    days_first: int = 0  # such as 31/03/2026
    months_first: int = 0  # such as 03/31/2026
    short_years: int = 0  # such as 31/03/26
    first_not_number: Cell | None = None
    first_not_date: Cell | None = None
    first_either_mark: Cell | None = None
    first_either_order: Cell | None = None

    @property
    def has_both_marks(self) -> bool:
        return self.points > 0 and self.commas > 0

    def unparsed(self, kind: ColumnType) -> int:
        return {"number": self.cells - self.numbers, "date": self.cells - self.dates}.get(kind, 0)


_NOT_COUNTED = CellCounts(untidy=1)


def count_cells(
    db: Database, part: Part, types: dict[str, ColumnType | None], reading: Reading
) -> dict[str, CellCounts]:
    """Count the cells of the named columns of a part. A type of None is still to be inferred."""
    has_missing_number = any(re.match(r"\s*-?\d", spelling) for spelling in reading.missing)
    plain = {} if has_missing_number else part.plain
    counted = {
        name: _NOT_COUNTED if kind == "ignore" else _plain_counts(plain.get(part.fields[name]), kind)
        for name, kind in types.items()
    }
    if part.rows > 10 * SAMPLE_ROWS:
        sampled = [name for name in types if counted[name] is None and types[name] in (None, "category")]
        for name, counts in count_formats(
            db, part, sampled, reading, one_in=part.rows // SAMPLE_ROWS
        ).items():
            if _is_free_text(counts, types[name]):
                counted[name] = replace(counts, untidy=1)
    rest = count_formats(db, part, [name for name in types if counted[name] is None], reading)
    return {name: counts or rest[name] for name, counts in counted.items()}


def _chunks(fields: Sequence[str], size: int) -> list[Sequence[str]]:
    return [fields[start : start + size] for start in range(0, len(fields), size)]


def count_formats(
    db: Database, part: Part, names: Sequence[str], reading: Reading, mark: str | None = None, one_in: int = 1
) -> dict[str, CellCounts]:
    """Count every format. With a decimal `mark`, cells that use it between thousands are no numbers."""
    context = {
        "path": part.path,
        "rows": part.rows,
        "mark": mark,
        "missing": reading.missing,
        "date_format": reading.date_format,
    }
    counts = {}
    is_few = part.rows // one_in <= FEW_ROWS
    with db.tuned_for_short_queries(part.rows // one_in):
        for chunk in _chunks([part.fields[name] for name in names], FIELDS_PER_QUERY * (8 if is_few else 1)):
            for row in db.rows(
                "reading/cell_counts", fields=chunk, one_in=one_in, is_one_scan=is_few, **context
            ):
                field = row.pop("field")
                counts[field] = CellCounts(**{key: count for key, count in row.items() if count is not None})
    return {name: counts.get(part.fields[name], CellCounts()) for name in names}


def _is_free_text(sample: CellCounts, kind: ColumnType | None) -> bool:
    """Whether a sample clearly shows names or phone numbers, which would be slow to count in full."""
    is_text = sample.codes or sample.numbers + sample.with_units + sample.dates < sample.cells / 4
    return sample.distinct_cells > SAMPLE_ROWS / 5 and bool(kind == "category" or is_text)


def _plain_counts(counts: PlainCounts | None, kind: ColumnType | None) -> CellCounts | None:
    """Return the counts of a column of unambiguous plain numbers, or None for any other column."""
    if not (counts and counts.cells and kind in (None, "number")):
        return None
    cells, points = counts.cells, counts.dotted - counts.three_decimals
    may_be_thousands = counts.three_decimals and not points
    may_be_dates = kind is None and not points and counts.date_like >= 0.9 * cells
    if may_be_thousands or may_be_dates:
        return None
    return CellCounts(
        is_plain=True, categories=cells, cells=cells, untidy=cells, numbers=cells, points=points
    )


def combine(counted: Sequence[CellCounts]) -> CellCounts:
    """Add up the counts of several parts. For distinct cells, the largest count is all that is known."""
    totals: dict[str, Any] = {
        field.name: (max if "distinct" in field.name else sum)(
            getattr(counts, field.name) for counts in counted
        )
        for field in fields(CellCounts)
        if field.type is int
    }
    return CellCounts(**totals)


def infer_type(counts: CellCounts) -> ColumnType | None:
    """Return the column's type, or None if the column is empty."""
    if not counts.cells:
        return "category" if counts.categories > counts.infinite else "number" if counts.infinite else None
    if counts.compact_dates >= 0.98 * counts.cells:
        return "date"
    if not counts.codes and _are_numbers(counts):
        return "number"
    return "date" if counts.written_dates >= 0.8 * counts.cells else "category"


def _are_numbers(counts: CellCounts) -> bool:
    """Whether a column is numeric. Amounts may include `Unknown`, but 0, 1, 2 and `3+` are categories."""
    unparsed_share = counts.unparsed("number") / counts.cells
    unparsed_words = counts.distinct_cells - counts.distinct_numbers
    if unparsed_share <= 0.01:
        return True
    if unparsed_share <= 0.2:
        return counts.distinct_numbers >= 4 * unparsed_words
    return unparsed_words <= 3 and counts.distinct_numbers >= 10


def distinct_cells(
    db: Database,
    part: Part,
    *names: str,
    reading: Reading,
    limit: int,
    date_format: str | None = None,
    month_zone: str | None = None,
) -> list[Record]:
    """Return the first `limit` distinct cells of a column, or of two columns joined by a bar.

    With `month_zone` the cells name months, and a time is reduced to its day in that time zone.
    """
    return db.rows(
        "reading/distinct_cells",
        path=part.path,
        fields=[part.fields[name] for name in names],
        missing=reading.missing,
        limit=limit,
        date_format=date_format,
        month_zone=month_zone,
    )
