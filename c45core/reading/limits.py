"""Limits on input, set above the size of real extracts. docs/reference/files.md states them."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from c45core.errors import InputError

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
        raise InputError(f"{source} has {count:,} columns; the limit is {MAX_COLUMNS:,}. Export fewer.")


def check_cells(
    source: str, header: Sequence[str], columns: Sequence[pa.Array], lines: np.ndarray, unit: str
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
                f"{source}, {unit} {lines[pc.index(lengths, longest).as_py()]}, column {position + 1} "
                f"('{header[position]}'): a cell of {longest:,} bytes; the limit for a cell is "
                f"{MAX_CELL_BYTES:,}. Look for a quote that is never closed, or leave that column out."
            )


def check_unpacked(source: str, unpacked: int, packed: int, limit: int = MAX_UNPACKED_BYTES) -> None:
    if unpacked > limit:
        raise InputError(
            f"{source} unpacks to over {limit // 2**30} GB, the limit. Save it in CSV or Parquet parts."
        )
    if unpacked > max(ALWAYS_UNPACKED_BYTES, MAX_PACKING_RATIO * packed):
        raise InputError(
            f"{source} unpacks to more than {MAX_PACKING_RATIO} times its size, which is the limit. "
            "If it is a real extract, unpack it first."
        )
