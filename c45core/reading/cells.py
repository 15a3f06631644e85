"""The output of every reader: a header and cells as text, so that one set of conversions serves all."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from decimal import Decimal
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from c45core.reading.footers import Line
from c45core.wording import Message

CELLS_PER_BATCH = 500_000
# A spreadsheet would run such a cell as a formula, so our own CSV files put an apostrophe before it.
FORMULA = r"^(?:\s*[-+=@＝＋－＠]|[\t\r])"
EXACT_BELOW = 1e15  # a float holds every whole number of 15 digits

# As text, 1.234 could mean 1234. A typed number is written as 1.2340, which has only one reading.
_THREE_DECIMALS = r"^(-?[1-9]\d{0,2}\.\d{3})$"
_three_decimals = re.compile(_THREE_DECIMALS).match
# Oracle's NUMBER ids arrive as decimals such as 5000.0000000000.
_ZERO_FRACTION = r"\.0+$"


@dataclass(frozen=True)
class Batch:
    lines: np.ndarray  # each row's number in the source
    columns: list[pa.Array]


@dataclass(frozen=True)
class RawTable:
    """A table that is being read. Its reader may add notices and ragged lines until the batches end."""

    header: list[str]
    batches: Iterator[Batch]
    header_line: int = 0
    delimiter: str | None = None
    notices: list[Message] = field(default_factory=list)
    ragged: list[Line] = field(default_factory=list)  # text lines with too many or too few fields


def cell_text(value: Any) -> str | None:
    """Return a typed value as text that converts back to the same value, or None if it is empty."""
    if value is None or isinstance(value, str):
        return value or None
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bytes | memoryview):  # Such as Oracle's RAW ids, or MySQL's text as VARBINARY.
        text = bytes(value).decode("ascii", "replace")
        return text if text.isascii() and text.isprintable() else value.hex()
    if isinstance(value, float) and value.is_integer():
        return str(int(value)) if abs(value) < EXACT_BELOW else f"{value:.16e}"
    text = re.sub(_ZERO_FRACTION, "", f"{value:f}") if isinstance(value, Decimal) else str(value)
    return text + "0" if _three_decimals(text) else text


def column_text(column: pa.Array) -> pa.Array:
    """Convert a typed column to text, as `cell_text` converts one value."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if isinstance(column.type, pa.BaseExtensionType) or pa.types.is_nested(column.type):
        return pa.array(map(cell_text, column.to_pylist()), pa.string())
    if pa.types.is_duration(column.type):
        column = pc.divide(column.cast(pa.duration("us"), safe=False).cast(pa.int64()), 1e6)
    text = column.cast(pa.string())
    if pa.types.is_floating(column.type):
        # Arrow writes a phone number as 1.38e+10.
        is_whole = pc.and_(pc.equal(column, pc.floor(column)), pc.less(pc.abs(column), EXACT_BELOW))
        text = pc.coalesce(pc.if_else(is_whole, column, None).cast(pa.int64()).cast(pa.string()), text)
    if pa.types.is_decimal(column.type):
        text = pc.replace_substring_regex(text, _ZERO_FRACTION, "")
        text = pc.if_else(pc.starts_with(text, "0E"), "0", text)  # Arrow writes zero as 0E-10.
    if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        ambiguous = pc.match_substring_regex(text, _THREE_DECIMALS)
        text = pc.if_else(ambiguous, pc.binary_join_element_wise(text, "0", ""), text)
    return text


def batches_of(rows: Iterable[tuple[int, Sequence[Any]]], width: int) -> Iterator[Batch]:
    """Turn numbered rows of Python values into batches."""
    rows = iter(rows)
    while chunk := list(islice(rows, rows_per_batch(width))):
        lines, values = zip(*chunk, strict=True)
        columns = [pa.array(map(cell_text, column), pa.string()) for column in zip_longest(*values)]
        yield Batch(np.array(lines), (columns + [pa.nulls(len(lines), pa.string())] * width)[:width])


def rows_per_batch(width: int) -> int:
    return CELLS_PER_BATCH // max(width, 10)
