"""`train` and `score` on a cluster's table, in a workspace that keeps no record of that table's months."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from c45core.engine.database import PARTITIONS, ROWS, Database, LocalDatabase
from c45core.engine.spark.database import SETTINGS
from c45core.pipeline.context import RunContext
from c45core.workspace.cluster import start_cluster

MODEL_TABLES = ("models", "gain_tables")


@contextmanager
def open_without_records(context: RunContext) -> Iterator[RunContext]:
    """Work beside a warehouse in memory, since the workspace's own months may have the same names.

    Only the models are kept.
    """
    workspace = context.workspace
    with workspace.open() as own, workspace.open_empty() as ledger:
        _copy(own, ledger, (*MODEL_TABLES, "delivered_lists", "erasure_key", "erased_subscribers"))
        with start_cluster(workspace, ledger, context.progress) as cluster:
            cluster.keeps_records = False
            try:
                with cluster.tuned(SETTINGS):
                    yield context.on_cluster(cluster)
            finally:
                with cluster.beside(ledger):
                    ledger.store_records(PARTITIONS, {}, [])
        _copy(ledger, own, MODEL_TABLES)


def lend_campaigns(context: RunContext, cluster: Database, since: str) -> None:
    """The workspace's own campaigns still decide who cools off, and whose outcome a call has influenced."""
    with context.workspace.open() as own:
        for table in ("contacts", "selections", "draws"):
            for month in own.fetch(ROWS, table=table, columns=["month"])["month"].unique().to_pylist():
                if month >= since:
                    with cluster.register(own.fetch(ROWS, table=table, key={"month": month})) as rows:
                        cluster.store(table, {"month": month}, ROWS, table=rows)


def _copy(source: LocalDatabase, target: LocalDatabase, tables: Sequence[str]) -> None:
    for table in tables:
        target.store_records(table, {}, source.records(table))
