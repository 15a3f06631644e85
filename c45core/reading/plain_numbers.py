"""Recognising columns of plain numbers while a table is copied, so that no query has to examine their cells.

A plain number is one that SQL's cast reads as it stands. Every other column takes the careful path.
"""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from operator import add

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from c45core.engine.queries import render

MISSING = ("", " ", "NA", "NULL", "\\N")


@dataclass(frozen=True)
class PlainCounts:
    """Counts of a column whose cells are all plain numbers or missing."""

    cells: int = 0
    dotted: int = 0
    three_decimals: int = 0  # such as 1.234, whose point may separate thousands
    date_like: int = 0  # such as 202603 or 20260331

    def __add__(self, other: "PlainCounts") -> "PlainCounts":
        return PlainCounts(*map(add, astuple(self), astuple(other)))


def count_plain(rows: pa.Table, earlier: Mapping[str, PlainCounts]) -> dict[str, PlainCounts]:
    """Add more rows to the counts of the fields that were plain so far. Leave out the others."""
    cell = "|".join([render("reading/conversions.plain_pattern"), *(rf"\Q{text}\E" for text in MISSING)])
    counts = {field: _count(rows[field], f"^(?:{cell})(?:,(?:{cell}))*$") for field in earlier}
    return {field: earlier[field] + more for field, more in counts.items() if more is not None}


def _count(column: pa.ChunkedArray, pattern: str) -> PlainCounts | None:
    cells = column.drop_null().combine_chunks()
    if not len(cells):
        return PlainCounts()
    # One match of all the cells is several times faster than a match of each.
    joined = pc.binary_join(pa.ListArray.from_arrays([0, len(cells)], cells), ",")
    if not pc.match_substring_regex(joined, pattern)[0].as_py():
        return None
    text = np.frombuffer(joined[0].as_buffer(), np.uint8)
    if np.count_nonzero(text == ord(",")) >= len(cells):  # A cell has a comma of its own.
        return None
    lengths = pc.binary_length(cells).to_numpy()
    ends = np.cumsum(lengths + 1) - 1
    last = text[ends[lengths > 0] - 1]
    starts = (ends - lengths)[(lengths == 6) | (lengths == 8)]
    centuries = 10 * (text[starts].astype(int) - ord("0")) + text[starts + 1] - ord("0")
    return PlainCounts(
        cells=int(np.count_nonzero((last >= ord("0")) & (last <= ord("9")))),
        dotted=int(np.count_nonzero(text == ord("."))),
        three_decimals=int(np.count_nonzero(text[ends[lengths > 3] - 4] == ord("."))),
        date_like=int(np.count_nonzero((centuries == 19) | (centuries == 20))),
    )
