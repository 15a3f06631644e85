"""What Spark means for a command. PySpark is imported only once a command needs it."""

from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from pathlib import Path

from c45core.campaign.effect import monthly_effects
from c45core.campaign.record import read_campaign
from c45core.campaign.returns import campaign_returns
from c45core.engine.database import Database, Feature
from c45core.engine.spark import SPARK_CAPABILITIES, check_place, is_path
from c45core.errors import InputError
from c45core.pipeline.context import RunContext
from c45core.pipeline.validation import refuse_mixing_with_demo
from c45core.warehouse.published import Results, keep_published, recording_results
from c45core.warehouse.retention import is_dropped
from c45core.workspace.settings import Engine


def validate_engine(context: RunContext, engine: Engine, table: str | None) -> None:
    """Refuse what every command on Spark would fail on. A workspace that is on Spark needs no flags."""
    if table is not None and engine != "spark":
        raise InputError("spark_flags_without_engine")
    if engine != "spark" and not context.is_on_cluster:
        return
    settings, data = context.settings, context.settings.data
    derives = data.trends or data.formulas or data.logs or data.joins or settings.outcomes.silent_months
    refuse_on_spark("derived_attributes", derives)
    refuse_on_spark("analyses", settings.campaign.lifetime_value)
    require_spark(settings.spark.table)
    if data.id is None:
        raise InputError("spark_needs_id")


def validate_single_step(context: RunContext, engine: Engine, table: str | None, has_flags: bool) -> None:
    """Only a table that `train` or `score` loads itself has columns to name."""
    validate_engine(context, engine, table)
    if has_flags and table is None:
        raise InputError("spark_flags_without_engine")
    if table is not None:
        refuse_mixing_with_demo(context)
    if is_one_off(context) and (source := context.settings.outcomes.source) not in ("auto", "label"):
        raise InputError("spark_needs_label", source=source)


def refuse_on_spark(feature: Feature, is_wanted: object) -> None:
    if is_wanted:
        SPARK_CAPABILITIES.require(feature)


def require_spark(table: str | None) -> None:
    if find_spec("pyspark") is None:
        raise InputError("spark_not_installed")
    if table is None:
        raise InputError("spark_needs_table")
    check_place(table)


def cluster_output(context: RunContext, out: str | None) -> str:
    """Return the table or path to which Spark writes the scores."""
    spark = context.settings.spark
    if not (out or spark.out or spark.is_local):
        raise InputError("spark_needs_out")
    check_place(place := out or spark.out or str(context.workspace.out("scores.parquet")))
    return place


def remember_place(context: RunContext, name: str, place: str) -> None:
    """Write a table or path to `spark` in churn.yml. A scheduled run has no current folder."""
    if context.settings.spark.is_local and is_path(place) and ":" not in place:
        place = str(Path(place).resolve())
    if place != getattr(context.workspace.saved_settings.spark, name):
        context.workspace.save_settings("spark", {name: place})


def is_one_off(context: RunContext) -> bool:
    """Whether `train` or `score` was given a table in a workspace that `churn run` has not put on Spark."""
    return context.is_on_cluster and context.workspace.saved_settings.spark.table is None


def single_step(context: RunContext) -> AbstractContextManager[RunContext]:
    """Return the context for `train` or `score`. A one-off takes its outcomes from the label alone."""
    if not is_one_off(context):
        return nullcontext(context)
    from c45core.pipeline.unrecorded_cluster import open_without_records

    return open_without_records(context.with_flags({"outcomes": {"source": "label"}}))


def publish_campaigns(context: RunContext) -> None:
    """Copy the campaigns' totals from the cluster, so that `churn status` and the pages need no Spark."""

    def read(db: Database) -> Results:
        with recording_results() as results:
            monthly_effects(db)
            campaign_returns(db, context.settings.campaign, context.settings.data)
            for row in db.local.records("campaigns"):
                read_campaign(db, row["month"])
        return results

    if context.is_on_cluster and not is_one_off(context):
        with context.open() as db, db.local.transaction():
            # A dropped month has nothing but its copy. A month is the key, or ends the name.
            copies = db.local.records("published_results")
            dropped = [row for row in copies if is_dropped(db, row["key"] or row["name"].split()[-1])]
            db.local.store_records("published_results", {}, dropped)
            keep_published(db.local, read(db), read)
