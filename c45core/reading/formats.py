"""Choosing a column's decimal mark or date format, or refusing to guess."""

from collections.abc import Sequence

from c45core.errors import InputError
from c45core.reading.cell_counts import CellCounts
from c45core.reading.options import Reading
from c45core.reading.parts import Part
from c45core.reading.phrases import quote_cell

DAY_FIRST, MONTH_FIRST = "%d/%m/%Y", "%m/%d/%Y"


def decimal_mark(
    part: Part, name: str, counts: CellCounts, others: Sequence[CellCounts], reading: Reading, remembered: str
) -> str | None:
    """Choose the mark by the column's cells, or else the setting, the other columns or earlier files."""
    own = _unambiguous_mark([counts])
    if own:
        return own
    in_file = _unambiguous_mark([column for column in others if not column.has_both_marks])
    if counts.first_either_mark is None:
        return (reading.decimal or in_file) if counts.has_both_marks else None
    remembered = remembered.rstrip("%")
    # In a comma-separated file, the decimal mark is a point unless a cell suggests otherwise.
    usual = "." if part.delimiter == "," and not counts.either_comma else None
    earlier = None if counts.has_both_marks else remembered if remembered in (".", ",") else usual
    mark = reading.decimal or in_file or earlier
    if mark is None:
        raise InputError(
            "read_ambiguous_number",
            quote_cell(counts.first_either_mark["cell"]),
            place=part.place(counts.first_either_mark["line"]),
            column=name,
        )
    return mark


def date_format(
    part: Part, name: str, counts: CellCounts, others: Sequence[CellCounts], reading: Reading, remembered: str
) -> str | None:
    """Choose the format by the setting and the column's cells, or else the other columns or earlier files."""
    setting, own = reading.date_format, _unambiguous_order([counts])
    if setting and (own is None or own[:2] == setting[:2] or setting[:2] not in ("%d", "%m")):
        own = setting
    first = counts.first_either_order
    if first is None or (own and not counts.short_years):
        return own
    inferred = _unambiguous_order(others) or (remembered if remembered in (DAY_FIRST, MONTH_FIRST) else None)
    if inferred is None or counts.short_years or (counts.days_first and counts.months_first):
        year = "%y" if counts.short_years else "%Y"
        raise InputError(
            "read_ambiguous_date",
            quote_cell(first["cell"]),
            place=part.place(first["line"]),
            column=name,
            year=year,
        )
    return inferred


def _unambiguous_mark(counted: Sequence[CellCounts]) -> str | None:
    marks = {"." for counts in counted if counts.points} | {"," for counts in counted if counts.commas}
    return marks.pop() if len(marks) == 1 else None


def _unambiguous_order(counted: Sequence[CellCounts]) -> str | None:
    orders = {DAY_FIRST for counts in counted if counts.days_first}
    orders |= {MONTH_FIRST for counts in counted if counts.months_first}
    return orders.pop() if len(orders) == 1 else None
