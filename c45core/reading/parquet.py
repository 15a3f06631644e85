"""Reading a Parquet file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from c45core.errors import InputError
from c45core.reading.cells import Batch, RawTable, column_text, rows_per_batch
from c45core.reading.limits import check_cells, check_columns, check_unpacked


def open_parquet(source: Path | IO[bytes], **options: Any) -> pq.ParquetFile:
    """Open with INT96 times in microseconds. In pyarrow's nanoseconds, 9999-12-31 overflows to 1816."""
    return pq.ParquetFile(source, coerce_int96_timestamp_unit="us", **options)


def zoned_schema(file: pq.ParquetFile) -> pa.Schema:
    """Return the schema with INT96 timestamps in UTC, as Spark and Hive write them without saying so."""
    in_utc = {column.path for column in file.schema if column.physical_type == "INT96"}
    return pa.schema(
        field.with_type(pa.timestamp("us", "UTC")) if field.name in in_utc else field
        for field in file.schema_arrow
    )


def parquet_dataset(files: Sequence[Path]) -> ds.Dataset | None:
    """Return the files as one table, or None if there are none, their columns differ or one is damaged."""
    schemas = []
    try:
        for path in files:
            with open_parquet(path) as file:
                schemas.append(zoned_schema(file))
    except (pa.ArrowException, OSError):
        return None  # `read_parquet` says what is wrong.
    if not schemas or not all(schema.equals(schemas[0]) for schema in schemas):
        return None
    format = ds.ParquetFileFormat(coerce_int96_timestamp_unit="us")
    return ds.dataset([*map(str, files)], schemas[0], format)


def count_infinite(rows: ds.Dataset) -> dict[str, int]:
    """Return the number of infinite values in each column that has any."""
    names = [field.name for field in rows.schema if pa.types.is_floating(field.type)]
    counts = {name: rows.count_rows(filter=pc.is_inf(pc.field(name))) for name in names}
    return {name: count for name, count in counts.items() if count}


@contextmanager
def read_parquet(title: str, stream: IO[bytes]) -> Iterator[RawTable]:
    def batches(file: pq.ParquetFile) -> Iterator[Batch]:
        line, schema = 1, zoned_schema(file)
        for batch in file.iter_batches(rows_per_batch(len(file.schema_arrow)), use_threads=False):
            lines = np.arange(line, line + len(batch))
            check_cells(title, batch.schema.names, batch.columns, lines, is_text=False)
            yield Batch(lines, [column_text(column) for column in batch.cast(schema).columns])
            line += len(batch)

    try:
        texts = [
            field.name for field in pq.read_schema(stream) if field.type in (pa.string(), pa.large_string())
        ]
        with open_parquet(stream, buffer_size=2**16, pre_buffer=False, read_dictionary=texts) as file:
            check_columns(title, len(file.schema_arrow))
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            unpacked = sum(group.total_byte_size for group in groups)
            cells = file.metadata.num_rows * len(file.schema_arrow)
            check_unpacked(title, max(unpacked, cells), stream.seek(0, 2))
            yield RawTable(file.schema_arrow.names, batches(file))
    except pa.ArrowException as error:
        raise InputError("read_damaged_parquet", str(error), source=title) from None
