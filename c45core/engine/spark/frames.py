"""Spark DataFrames: running Python or DuckDB on the executors, and reading and writing results."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from c45core.engine.database import Transform
from c45core.engine.duck import connect
from c45core.engine.spark import is_path
from c45core.errors import InputError

DUCKDB_BATCH_ROWS = 100_000  # DuckDB plans the query again for each batch, so batches are large.
NOT_FOUND_ERRORS = ("TABLE_OR_VIEW_NOT_FOUND", "PATH_NOT_FOUND", "UNABLE_TO_INFER_SCHEMA")


def map_frame(rows: DataFrame, transform: Transform, batch_rows: int) -> DataFrame:
    """Apply `transform` to batches of rows on the executors. It must accept an empty batch."""
    schema = transform(to_arrow_schema(rows.schema).empty_table()).schema

    def apply(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        pending: list[pa.RecordBatch] = []
        for batch in batches:
            pending.append(batch)
            if sum(map(len, pending)) >= batch_rows:
                yield from transform(pa.Table.from_batches(pending)).to_batches()
                pending = []
        if pending:
            yield from transform(pa.Table.from_batches(pending)).to_batches()

    return rows.mapInArrow(apply, from_arrow_schema(schema))


def map_with_duckdb(rows: DataFrame, table: str, select: str) -> DataFrame:
    """Run a row-by-row select with DuckDB on the executors. The select reads each batch as `table`.

    Cells are parsed this way because Spark's patterns, Unicode forms and dates differ from DuckDB's.
    """
    return map_frame(rows, partial(query_batch, table, select), DUCKDB_BATCH_ROWS)


def query_batch(table: str, select: str, batch: pa.Table) -> pa.Table:
    """Run a select with DuckDB on one batch, which it reads as `table`."""
    with connect() as connection:
        connection.execute("set threads = 1")
        connection.register(table, batch)
        return connection.sql(select).to_arrow_table()


def read_place(session: SparkSession, place: str) -> DataFrame:
    return session.read.parquet(place) if is_path(place) else session.table(place)


def read_results(session: SparkSession, place: str) -> DataFrame | None:
    """Return the scores that earlier runs wrote. Other data is refused, since it would be overwritten."""
    try:
        rows = read_place(session, place)
    except AnalysisException as error:
        if error.getCondition() in NOT_FOUND_ERRORS:
            return None
        raise InputError("spark_place_unreadable", place=place) from None
    if not {"month", "churn_probability", "model_version"} <= set(rows.columns):
        raise InputError("spark_place_has_other_data", place=place)
    return rows


def write_month(rows: DataFrame, place: str, month: str) -> None:
    """Replace the month's partition, even if `rows` is empty, and leave the other months alone."""
    session = rows.sparkSession
    if is_path(place):
        rows.drop("month").write.parquet(f"{place.rstrip('/')}/month={month}", mode="overwrite")
        return
    if not session.catalog.tableExists(place):
        rows.limit(0).write.saveAsTable(place, format="parquet", partitionBy="month")
    stored = session.table(place).schema
    for field in (field for field in rows.schema if field.name not in stored.names):
        session.sql(
            f"alter table identifier(:place) add column `{field.name}` {field.dataType.simpleString()}",
            {"place": place},
        )
    rows = rows.withColumns(
        {field.name: f.lit(None).cast(field.dataType) for field in stored if field.name not in rows.columns}
    )
    session.sql(
        "insert overwrite identifier(:place) partition (month = :month) by name select * from {rows}",
        {"place": place, "month": month},
        rows=rows.drop("month"),
    )
