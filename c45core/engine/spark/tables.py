"""Reading a place on the cluster, and writing results there a month at a time."""

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f

from c45core.engine.spark.places import is_path
from c45core.errors import InputError

NOTHING_THERE = ("TABLE_OR_VIEW_NOT_FOUND", "PATH_NOT_FOUND", "UNABLE_TO_INFER_SCHEMA")


def read_place(session: SparkSession, place: str) -> DataFrame:
    return session.read.parquet(place) if is_path(place) else session.table(place)


def read_results(session: SparkSession, place: str) -> DataFrame | None:
    """What earlier runs wrote there. Anything else is refused, since a month of it would be overwritten."""
    try:
        rows = read_place(session, place)
    except AnalysisException as error:
        if error.getCondition() in NOTHING_THERE:
            return None
        raise InputError(f"{place} exists and holds no scores. Name a new place with --out.") from None
    if not {"month", "churn_probability", "model_version"} <= set(rows.columns):
        raise InputError(f"{place} holds other data than scores. Name a new place with --out.")
    return rows


def write_month(rows: DataFrame, place: str, month: str) -> None:
    """Replace the month's partition, even by no rows, and leave the others."""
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
        {one.name: f.lit(None).cast(one.dataType) for one in stored if one.name not in rows.columns}
    )
    session.sql(
        "insert overwrite identifier(:place) partition (month = :month) by name select * from {rows}",
        {"place": place, "month": month},
        rows=rows.drop("month"),
    )
