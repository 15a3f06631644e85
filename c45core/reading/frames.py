"""Reading a pandas frame as an extract.

A flow's parameters go to Prefect, so a flow gets only the frame's name, in place of a file's. The frame
itself stays in the memory of the process that provides it.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from c45core.errors import InputError
from c45core.reading.cells import Batch, RawTable, cell_text, column_text, rows_per_batch
from c45core.reading.limits import check_columns
from c45core.reading.names import clean_name

if TYPE_CHECKING:
    import pandas as pd

TITLE = "DataFrame"

_provided: ContextVar["Frame | None"] = ContextVar("provided_frame", default=None)


@dataclass(frozen=True, eq=False)
class Frame:
    # It depends on the content, so that a frame without a month does not replace an earlier, different one.
    name: str
    cells: pa.Table = field(repr=False)
    categories: frozenset[str]

    @classmethod
    def from_pandas(cls, frame: "pd.DataFrame") -> Self:
        """Convert every cell to text, as all readers do. A named index becomes a column."""
        if frame.columns.nlevels > 1:
            raise InputError("dataframe_column_levels")
        levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
        frame = frame.reset_index(levels) if levels else frame
        if frame.empty:
            raise InputError("dataframe_empty")
        check_columns(TITLE, frame.shape[1])
        names = [str(name) for name in frame.columns]
        columns = [_series_text(frame.iloc[:, position]) for position in range(len(names))]
        categories = (name for name, kind in zip(names, frame.dtypes, strict=True) if kind == "category")
        cells = pa.Table.from_arrays(columns, names)
        return cls(f"frame-{_checksum(cells)}", cells, frozenset(map(clean_name, categories)))

    def __str__(self) -> str:
        return TITLE


@contextmanager
def providing(frame: Frame | None) -> Iterator[None]:
    """Within the block, the frame's name stands for the frame among the files of a request."""
    token = _provided.set(frame)
    try:
        yield
    finally:
        _provided.reset(token)


def provided_frame(name: str) -> Frame | None:
    frame = _provided.get()
    return frame if frame is not None and frame.name == name else None


@contextmanager
def read_frame(frame: Frame) -> Iterator[RawTable]:
    def batches() -> Iterator[Batch]:
        line = 1
        for batch in frame.cells.to_batches(rows_per_batch(frame.cells.num_columns)):
            yield Batch(np.arange(line, line + len(batch)), batch.columns)
            line += len(batch)

    yield RawTable(frame.cells.column_names, batches())


def _series_text(values: "pd.Series") -> pa.Array:
    if values.dtype == "category":
        codes = values.cat.codes.to_numpy()
        return _series_text(values.cat.categories.to_series()).take(pa.array(codes, mask=codes < 0))
    if values.dtype != object:
        with suppress(pa.ArrowException, TypeError):  # Arrow refuses a sparse column, for one.
            array = pa.array(values)
            # Periods and intervals are extension types, whose Arrow values are not what pandas shows.
            if not isinstance(array.type, pa.BaseExtensionType):
                return column_text(array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array)
    return pa.array(map(cell_text, values.astype(object).where(values.notna(), None)), pa.string())


def _checksum(cells: pa.Table) -> str:
    checksum = hashlib.sha256(repr(cells.column_names).encode())
    for batch in cells.to_batches(rows_per_batch(cells.num_columns)):
        for column in batch.columns:
            joined = pa.ListArray.from_arrays([0, len(column)], column.fill_null(""))
            checksum.update(pc.binary_join(joined, "\0")[0].as_buffer())
    return checksum.hexdigest()[:8]
