"""Limits on input, set above the size of real extracts. docs/reference/files.md states them."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from c45core.errors import InputError
from c45core.reading.phrases import place_in

MAX_COLUMNS = 2_000
MAX_CELL_BYTES = 100_000  # a full Excel cell of Chinese text takes 98,301
MAX_ROW_BYTES = 4 * 2**20
MAX_UNPACKED_BYTES = 200 * 2**30
MAX_PACKING_RATIO = 200  # real extracts pack 3 to 20 times
ALWAYS_UNPACKED_BYTES = 64 * 2**20
MAX_WORKBOOK_BYTES = 2 * 2**30
MAX_SHEET_CELLS = 50_000_000


def check_columns(source: str, count: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError("read_too_many_columns", source=source, count=count, limit=MAX_COLUMNS)


def check_cells(
    source: str, header: Sequence[str], columns: Sequence[pa.Array], lines: np.ndarray, *, is_text: bool
) -> None:
    """Refuse an oversized cell. A dictionary is not decoded, which would repeat the cell for every row."""
    for position, column in enumerate(columns):
        is_dictionary = pa.types.is_dictionary(column.type)
        texts = column.dictionary if is_dictionary else column
        if texts.type not in (pa.string(), pa.large_string(), pa.binary()):
            continue
        lengths = pc.binary_length(texts).take(column.indices) if is_dictionary else pc.binary_length(texts)
        if (longest := pc.max(lengths).as_py() or 0) > MAX_CELL_BYTES:
            raise InputError(
                "read_cell_too_long",
                place=place_in(source, lines[pc.index(lengths, longest).as_py()], is_text=is_text),
                position=position + 1,
                column=header[position],
                size=longest,
                limit=MAX_CELL_BYTES,
            )


def check_unpacked(source: str, unpacked: int, packed: int, limit: int = MAX_UNPACKED_BYTES) -> None:
    if unpacked > limit:
        raise InputError("read_unpacks_too_large", source=source, limit=limit // 2**30)
    if unpacked > max(ALWAYS_UNPACKED_BYTES, MAX_PACKING_RATIO * packed):
        raise InputError("read_packed_too_tightly", source=source, limit=MAX_PACKING_RATIO)
