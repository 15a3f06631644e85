"""Spark for the length of a flow, and the steps that read its table and write its results."""

import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.logger import PySparkLogger
from pyspark.sql import SparkSession

from c45core.campaign.cluster_results import check_results, was_issued, write_lists, write_scores
from c45core.campaign.targets import read_campaign
from c45core.data.cluster import Cluster, open_cluster
from c45core.data.cluster_table import SourceTable
from c45core.data.snapshots import Snapshot
from c45core.engine.spark.places import beside
from c45core.errors import InputError
from c45core.models.training_set import labelled_snapshots
from c45core.scores.file import scores_select
from c45core.scores.ledger import Scoring
from flows.cli.options import is_verbose
from flows.display.console import progress
from flows.display.describe import counted, month_span
from flows.display.errors import ServiceError
from flows.display.summary import Summary
from flows.runtime.decorators import step
from flows.workspace.folder import Workspace
from flows.workspace.loading import current_contract, snapshot_named


class ClusterWorkspace(Workspace):
    """Its warehouse is the cluster, so a step written for DuckDB runs there."""

    def __init__(self, ws: Workspace, cluster: Cluster) -> None:
        super().__init__(ws.root, ws.flags)
        self.cluster = cluster

    @contextmanager
    def open(self, *, read_only: bool = False) -> Iterator[Cluster]:
        yield self.cluster


@contextmanager
def on_cluster(ws: Workspace) -> Iterator[ClusterWorkspace]:
    with _session(ws) as session, ws.open() as warehouse, open_cluster(session, warehouse) as cluster:
        yield ClusterWorkspace(ws, cluster)


@step
def read_labelled_months(ws: Workspace, table: str) -> Summary:
    progress(f"Reading {table}")
    source = SourceTable(_cluster(ws), table, current_contract(ws), needs_label=True)
    snapshots = labelled_snapshots(_cluster(ws))[-ws.settings.training.window :]
    if not snapshots:
        raise InputError(
            f"There is nothing to train on: no month of {table} tells who left and who stayed. "
            "On Spark that takes a label column: name it with --label."
        )
    return _load(ws, source, snapshots)


@step
def read_month(ws: Workspace, table: str, month: str | None, place: str) -> Summary:
    progress(f"Reading {table}")
    check_results(_cluster(ws), place)
    source = SourceTable(_cluster(ws), table, current_contract(ws), needs_label=False)
    snapshot = snapshot_named(_cluster(ws), month)
    summary = _load(ws, source, [snapshot])
    source.find_leavers(snapshot, ws.settings.outcomes.horizon)
    return summary


@step
def is_hindsight(ws: Workspace, scoring: Scoring, place: str) -> bool:
    """Whether these scores would overwrite those that were issued in time."""
    return scoring.is_retrospective and was_issued(_cluster(ws), place, scoring.month)


@step
def write_results(ws: Workspace, scoring: Scoring, place: str, is_aside: bool) -> Summary:
    progress("Writing the scores")
    db, settings = _cluster(ws), ws.settings
    places = {"scores": beside(place, "retrospective") if is_aside else place}
    with scores_select(
        db, scoring, settings.data, settings.campaign, settings.language, settings.outcomes.horizon
    ) as (select, id_name):
        write_scores(db, select, id_name, places["scores"], scoring.month)
    if campaign := read_campaign(db, scoring.month):
        places |= write_lists(db, campaign, place)
    facts = [(name.capitalize(), f"{where}, month={scoring.month}") for name, where in places.items()]
    return Summary(facts=facts, data={"written": places})


def _cluster(ws: Workspace) -> Cluster:
    assert isinstance(ws, ClusterWorkspace)
    return ws.cluster


def _load(ws: Workspace, source: SourceTable, snapshots: list[Snapshot]) -> Summary:
    notices = source.load(snapshots)
    ws.remember(source.contract)
    rows, months = sum(one.rows for one in snapshots), month_span([one.name for one in snapshots])
    return Summary(
        facts=[("Read", f"{months}: {counted(rows, 'row')} on Spark")], warnings=[*map(str, notices)]
    )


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
