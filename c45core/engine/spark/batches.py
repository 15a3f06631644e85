"""Python and DuckDB on the executors, a batch of rows at a time."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from c45core.engine.database import Transform
from c45core.engine.duck import connect

CONVERTED_ROWS = 100_000  # planning a conversion is dear, so it gets large batches


def in_batches(rows: DataFrame, transform: Transform, batch_rows: int) -> DataFrame:
    """What `transform` makes of the rows, on the executors. It must accept an empty batch."""
    schema = transform(to_arrow_schema(rows.schema).empty_table()).schema

    def apply(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        waiting: list[pa.RecordBatch] = []
        for batch in batches:
            waiting.append(batch)
            if sum(map(len, waiting)) >= batch_rows:
                yield from transform(pa.Table.from_batches(waiting)).to_batches()
                waiting = []
        if waiting:
            yield from transform(pa.Table.from_batches(waiting)).to_batches()

    return rows.mapInArrow(apply, from_arrow_schema(schema))


def convert_batch(table: str, select: str, batch: pa.Table) -> pa.Table:
    """Cells are read by DuckDB on every engine: no other has the same patterns, Unicode forms and dates."""
    with connect() as connection:
        connection.execute("set threads = 1")
        connection.register(table, batch)
        return connection.sql(select).to_arrow_table()
