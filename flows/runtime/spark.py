"""Spark for the length of a flow."""

import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from tempfile import TemporaryDirectory

from pyspark.logger import PySparkLogger
from pyspark.sql import SparkSession

from c45core.engine.spark.database import SparkDatabase
from c45core.ingest.cluster_log import load_cluster_events
from c45core.ingest.events import EventBatch
from c45core.warehouse.cluster import open_cluster
from c45core.workspace.folder import Workspace
from flows.display.console import progress
from flows.display.errors import ServiceError, is_verbose
from flows.workspace.log_loading import LogRequest, load_log


class ClusterWorkspace(Workspace):
    """Its warehouse is the cluster, so a step written for DuckDB runs there."""

    def __init__(self, ws: Workspace, cluster: SparkDatabase) -> None:
        super().__init__(ws.root, ws.flags, ws.session)
        self.cluster = cluster

    @contextmanager
    def open(self, *, read_only: bool = False) -> Iterator[SparkDatabase]:
        yield self.cluster


@contextmanager
def on_cluster(ws: Workspace) -> Iterator[ClusterWorkspace]:
    with _session(ws) as session, ws.open() as warehouse, open_cluster(session, warehouse.local) as cluster:
        yield ClusterWorkspace(ws, cluster)


def load_cluster_log(ws: Workspace, request: LogRequest) -> EventBatch:
    with (
        _session(ws) as session,
        ws.open() as warehouse,
        closing(SparkDatabase(session, warehouse.local)) as cluster,
    ):
        return load_log(ws, cluster, request, partial(load_cluster_events, cluster, str(request.table)))


@contextmanager
def _session(ws: Workspace) -> Iterator[SparkSession]:
    """A program that has a session of its own keeps it."""
    if (active := SparkSession.getActiveSession()) is not None:
        yield active
        return
    progress("Starting Spark")
    settings = ws.settings.spark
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
        config |= {"spark.driver.host": "127.0.0.1", "spark.sql.warehouse.dir": str(ws.root / "spark")}
        config["spark.local.dir"] = _private_folder().name
    builder = SparkSession.builder.appName("churn").master(settings.master)
    try:
        session = builder.config(map={**config, **settings.config}).getOrCreate()
    except Exception as error:
        raise ServiceError(
            f"Spark did not start on {settings.master}. Check `master` under `spark` in churn.yml, and that "
            "Java 17 or later is installed. --verbose shows Spark's own account."
        ) from error
    with session:
        yield session


@cache
def _private_folder() -> TemporaryDirectory[str]:
    """Spark's shuffle files hold subscribers' rows, and every account could read them in /tmp.

    Java goes on using the first session's folder, so it lasts as long as this process.
    """
    return TemporaryDirectory(prefix="churn-", ignore_cleanup_errors=True)
