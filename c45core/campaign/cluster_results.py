"""Writing the scores, the target list and the control group to tables on a Spark cluster."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as f

from c45core.campaign.list_columns import LIST_COLUMNS, list_select
from c45core.campaign.record import Campaign
from c45core.engine.database import Database
from c45core.engine.spark import beside
from c45core.engine.spark.database import SparkDatabase
from c45core.engine.spark.frames import read_results, write_month
from c45core.models.members import MEMBER_NAMES
from c45core.scores.writers import with_id_name

LISTS = ("targets", "control")
SPARK_TYPES = {"key": "string", "text": "string", "integer": "bigint", "number": "double", "flag": "boolean"}
# These columns are written in every month, as null if the month's model or settings do not give them.
OPTIONAL_SCORES = {"votes": "int"} | {f"p_{member}": "double" for member in MEMBER_NAMES}
OPTIONAL_TARGETS = {
    name: SPARK_TYPES[column.kind] for name, column in LIST_COLUMNS.items() if column.is_always_on_spark
}


def check_results(db: Database, place: str) -> None:
    for table in (place, *(beside(place, name) for name in LISTS)):
        read_results(_spark(db).session, table)


def was_issued(db: Database, place: str, month: str) -> bool:
    """Whether the month was scored before its outcomes were known, which is when it gets a list."""
    targets = read_results(_spark(db).session, beside(place, "targets"))
    return targets is not None and not targets.where(f.col("month").cast("string") == month).isEmpty()


def write_cluster_scores(db: Database, select: str, id_name: str, place: str, month: str) -> None:
    _write(_spark(db).frame(select), OPTIONAL_SCORES, id_name, place, month)


def write_lists(db: Database, campaign: Campaign, place: str) -> dict[str, str]:
    """Write the targets and the control group beside the scores, and return where each is."""
    places = {name: beside(place, name) for name in LISTS}
    for name in LISTS:
        rows = _spark(db).frame(list_select(db, campaign, is_control=name == "control"))
        _write(rows, OPTIONAL_TARGETS, campaign.id_name, places[name], campaign.month)
    return places


def _spark(db: Database) -> SparkDatabase:
    assert isinstance(db, SparkDatabase)
    return db


def _write(rows: DataFrame, optional: dict[str, str], id_name: str, place: str, month: str) -> None:
    missing = {name: f.lit(None).cast(kind) for name, kind in optional.items() if name not in rows.columns}
    rows = rows.withColumns(missing)
    write_month(rows.toDF(*with_id_name(rows.columns, id_name)), place, month)
