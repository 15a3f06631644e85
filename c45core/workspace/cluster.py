"""Opening a workspace's Spark cluster for the length of a command."""

import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from tempfile import TemporaryDirectory

from pyspark.logger import PySparkLogger
from pyspark.sql import SparkSession

from c45core.engine.database import LocalDatabase
from c45core.engine.spark.database import SparkDatabase
from c45core.errors import ServiceError, is_verbose
from c45core.wording import tr
from c45core.workspace.folder import Workspace

Progress = Callable[[str], None]


@contextmanager
def open_cluster(
    workspace: Workspace, warehouse: LocalDatabase, progress: Progress
) -> Iterator[SparkDatabase]:
    """Spark starts at a command's first use of it, and its results are remembered until the command ends."""
    cluster = workspace.session.keep_open("cluster", lambda: start_cluster(workspace, warehouse, progress))
    with cluster.beside(warehouse):
        yield cluster


@contextmanager
def start_cluster(
    workspace: Workspace, warehouse: LocalDatabase, progress: Progress
) -> Iterator[SparkDatabase]:
    with (
        _session(workspace, progress) as spark,
        closing(SparkDatabase(spark, warehouse, workspace.root)) as cluster,
    ):
        yield cluster


@contextmanager
def _session(workspace: Workspace, progress: Progress) -> Iterator[SparkSession]:
    """A program that has a session of its own keeps it."""
    if (active := SparkSession.getActiveSession()) is not None:
        yield active
        return
    progress(tr("progress_spark"))
    settings = workspace.settings.spark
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
            "spark.sql.warehouse.dir": str(workspace.root / "spark"),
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
