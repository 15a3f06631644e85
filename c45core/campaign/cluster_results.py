"""The scores, the target list and the control group, written by the cluster."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as f

from c45core.campaign.list_files import list_select
from c45core.campaign.record import Campaign
from c45core.engine.spark.database import SparkDatabase
from c45core.engine.spark.dialect import to_spark
from c45core.engine.spark.places import beside
from c45core.engine.spark.tables import read_results, write_month
from c45core.models.settings import MODELS
from c45core.scores.writers import with_id_name

LISTS = ("targets", "control")
# All months of a table have the same columns. Those that a model or a setting does not give are null.
OPTIONAL_SCORES = {"votes": "int"} | {f"p_{model}": "double" for model in MODELS}
OPTIONAL_TARGETS = {"value": "double", "expected_profit": "double", "consensus": "boolean"}


def check_results(db: SparkDatabase, place: str) -> None:
    for each in (place, *(beside(place, name) for name in LISTS)):
        read_results(db.session, each)


def was_issued(db: SparkDatabase, place: str, month: str) -> bool:
    """Only scores that came before the outcomes have a list."""
    targets = read_results(db.session, beside(place, "targets"))
    return targets is not None and not targets.where(f.col("month").cast("string") == month).isEmpty()


def write_cluster_scores(db: SparkDatabase, select: str, id_name: str, place: str, month: str) -> None:
    _write(db.session.sql(to_spark(select)), OPTIONAL_SCORES, id_name, place, month)


def write_lists(db: SparkDatabase, campaign: Campaign, place: str) -> dict[str, str]:
    """Return where each list is."""
    places = {name: beside(place, name) for name in LISTS}
    for name in LISTS:
        rows = db.session.sql(to_spark(list_select(db, campaign, is_control=name == "control")))
        _write(rows, OPTIONAL_TARGETS, campaign.id_name, places[name], campaign.month)
    return places


def _write(rows: DataFrame, optional: dict[str, str], id_name: str, place: str, month: str) -> None:
    lacking = {name: f.lit(None).cast(kind) for name, kind in optional.items() if name not in rows.columns}
    rows = rows.withColumns(lacking)
    write_month(rows.toDF(*with_id_name(rows.columns, id_name)), place, month)
