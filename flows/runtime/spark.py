"""Spark for the length of a flow."""

import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from tempfile import TemporaryDirectory

from pyspark.logger import PySparkLogger
from pyspark.sql import SparkSession

from c45core.engine.spark.database import SparkDatabase
from c45core.errors import ServiceError
from c45core.pipeline.context import RunContext
from c45core.warehouse.cluster import open_cluster
from c45core.wording import tr
from flows.display.errors import is_verbose


@contextmanager
def open_spark(context: RunContext) -> Iterator[SparkDatabase]:
    """Open the cluster for training or scoring. Its table's months hide those of the warehouse."""
    with _session(context) as session, context.open() as db, open_cluster(session, db.local) as cluster:
        yield cluster


@contextmanager
def open_spark_for_events(context: RunContext) -> Iterator[SparkDatabase]:
    """Open the cluster beside the warehouse's own months, which a log's summaries join."""
    with _session(context) as spark, context.open() as db, closing(SparkDatabase(spark, db.local)) as cluster:
        yield cluster


@contextmanager
def _session(context: RunContext) -> Iterator[SparkSession]:
    """A program that has a session of its own keeps it."""
    if (active := SparkSession.getActiveSession()) is not None:
        yield active
        return
    context.progress(tr("progress_spark"))
    settings = context.settings.spark
    if not is_verbose():
        warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
        # These print Java's stack for every error, even for a table that is merely not there yet.
        for name in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
            PySparkLogger.getLogger(name).setLevel(logging.CRITICAL)
    config: dict[str, str | int | float | bool] = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        # A failed task's log may quote a cell.
        "spark.log.level": "WARN" if is_verbose() else "OFF",
    }
    if settings.is_local:
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        config |= {
            "spark.driver.host": "127.0.0.1",
            "spark.sql.warehouse.dir": str(context.workspace.root / "spark"),
        }
        config["spark.local.dir"] = _private_folder().name
    builder = SparkSession.builder.appName("churn").master(settings.master)
    try:
        session = builder.config(map={**config, **settings.config}).getOrCreate()
    except Exception as error:
        raise ServiceError("spark_did_not_start", master=settings.master) from error
    with session:
        yield session


@cache
def _private_folder() -> TemporaryDirectory[str]:
    """Spark's shuffle files hold subscribers' rows, and every account could read them in /tmp.

    Java goes on using the first session's folder, so it lasts as long as this process.
    """
    return TemporaryDirectory(prefix="churn-", ignore_cleanup_errors=True)
