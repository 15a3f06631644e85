"""A warehouse whose rows lie on a cluster, so that training and scoring run there unchanged."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from c45core.engine.duck import Database
from c45core.engine.queries import render
from c45core.engine.spark.database import SparkDatabase

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

# The cluster's table is read anew by each command, so what describes its months lasts for one command.
MONTH_RECORDS = ("snapshots", "loads", "outcome_months", "scorings", "realised", "drift", "campaigns")
# Counts and bounded samples, which are kept on the driver.
BROUGHT_TO_DRIVER = {"attributes/screened.sample", "evaluation/profiles.sample", "evaluation/bin_weights"}
# These read only those, or the warehouse's records.
RUN_ON_DRIVER = {
    "campaign/arm_outcomes",
    "data/contact_weights",
    "data/contacts.digests",
    "evaluation/drift",
    "evaluation/profiles.bins",
    "evaluation/profiles.edges",
    "scores/ledger.scorings",
    "campaign/totals.stored",
    "campaign/stored_drift",
    "campaign/stored_models",
    "campaign/stored_realised",
    "data/outcome_months",
    "attributes/screening",
    "data/snapshots",
}
SETTINGS = {
    "spark.sql.variable.substitute": "false",  # a category may hold ${text}
    # A long target list is cut by a sort, which can spill, and not in one heap.
    "spark.sql.execution.topKSortFallbackThreshold": "100000",
}


class Cluster(SparkDatabase):
    """Queries on subscribers run on Spark. Records and models are in `warehouse`, on the driver."""

    def __init__(self, session: "SparkSession", warehouse: Database) -> None:
        super().__init__(session)
        self.warehouse = warehouse
        self.connection = warehouse.connection

    def fetch(self, query: str, /, **context: Any) -> pa.Table:
        return (
            self.warehouse.fetch(query, **context)
            if query in RUN_ON_DRIVER
            else super().fetch(query, **context)
        )

    def keep(self, table: str, query: str, /, **context: Any) -> None:
        if query in BROUGHT_TO_DRIVER:
            self.warehouse.put(table, self.fetch(query, **context))
        else:
            super().keep(table, query, **context)

    def view(self, view: str, query: str, /, **context: Any) -> None:
        if query in RUN_ON_DRIVER:
            self.put(view, self.fetch(query, **context))
        else:
            super().view(view, query, **context)

    def put(self, view: str, rows: pa.Table) -> None:
        self.warehouse.put(view, rows)
        super().put(view, rows)

    def drop(self, *names: str) -> None:
        self.warehouse.drop(*names)
        super().drop(*names)

    def share(self, table: str, columns: Sequence[str]) -> None:
        """Show the cluster a table of the warehouse."""
        super().put(table, self.warehouse.fetch("campaign/columns_of", table=table, columns=columns))


@contextmanager
def open_cluster(session: "SparkSession", warehouse: Database) -> Iterator[Cluster]:
    """Leaves no scratch table behind. The warehouse's connection must be closed afterwards."""
    from c45core.engine.spark import batches  # noqa: F401  (it registers Spark's way of doing some steps)

    cluster = Cluster(session, warehouse)
    warehouse.connection.execute(render("data/cluster.shadow_records", tables=MONTH_RECORDS))
    try:
        # Campaigns that were run from this workspace still decide who is cooling off.
        cluster.share("contacts", ["month", "subscriber_id"])
        cluster.share("selections", ["month", "subscriber_id", "is_control"])
        with cluster.tuned(SETTINGS):
            yield cluster
    finally:
        cluster.drop_all()
