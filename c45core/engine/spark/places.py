"""A place on the cluster is a table's name or a Parquet path. Results go there a month at a time."""

import re
from typing import TYPE_CHECKING

from c45core.errors import InputError

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

NOTHING_THERE = ("TABLE_OR_VIEW_NOT_FOUND", "PATH_NOT_FOUND", "UNABLE_TO_INFER_SCHEMA")


def is_path(place: str) -> bool:
    return "/" in place or place.lower().endswith(".parquet")


def check_place(place: str) -> None:
    if not is_path(place) and (
        not re.fullmatch(r"\w+(\.\w+){0,2}", place) or place.endswith((".csv", ".xlsx"))
    ):
        raise InputError(
            f"Spark needs a table's name such as crm.scores, or a Parquet path with a / in it, not '{place}'."
        )


def beside(place: str, name: str) -> str:
    """crm.scores has crm.scores_targets beside it, and scores.parquet has scores_targets.parquet."""
    stem = place.rstrip("/").removesuffix(".parquet")
    return f"{stem}_{name}{place.rstrip('/').removeprefix(stem)}"


def read_place(session: "SparkSession", place: str) -> "DataFrame":
    return session.read.parquet(place) if is_path(place) else session.table(place)


def read_results(session: "SparkSession", place: str) -> "DataFrame | None":
    """What earlier runs wrote there. Anything else is refused, since a month of it would be overwritten."""
    from pyspark.errors import AnalysisException

    try:
        rows = read_place(session, place)
    except AnalysisException as error:
        if error.getCondition() in NOTHING_THERE:
            return None
        raise InputError(f"{place} exists and holds no scores. Name a new place with --out.") from None
    if not {"month", "churn_probability", "model_version"} <= set(rows.columns):
        raise InputError(f"{place} holds other data than scores. Name a new place with --out.")
    return rows


def write_month(rows: "DataFrame", place: str, month: str) -> None:
    """Replace the month's partition, even by no rows, and leave the others."""
    session = rows.sparkSession
    if is_path(place):
        rows.drop("month").write.parquet(f"{place.rstrip('/')}/month={month}", mode="overwrite")
        return
    if not session.catalog.tableExists(place):
        rows.limit(0).write.saveAsTable(place, format="parquet", partitionBy="month")
    session.sql(
        "insert overwrite identifier(:place) partition (month = :month) by name select * from {rows}",
        {"place": place, "month": month},
        rows=rows.drop("month"),
    )
