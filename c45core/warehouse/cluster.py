"""A warehouse whose rows lie on a cluster, so that training and scoring run there unchanged."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from pyspark.sql import SparkSession

from c45core.engine.database import ROWS, LocalDatabase
from c45core.engine.spark.database import SparkDatabase

# The cluster's table is read anew by each command, so what describes its months lasts for one command.
MONTH_RECORDS = ("snapshots", "loads", "outcome_months", "scorings", "realised", "drift", "campaigns")
SETTINGS = {
    "spark.sql.variable.substitute": "false",  # a category may hold ${text}
    # A long target list is cut by a sort, which can spill, and not in one heap.
    "spark.sql.execution.topKSortFallbackThreshold": "100000",
}


@contextmanager
def open_cluster(session: SparkSession, warehouse: LocalDatabase) -> Iterator[SparkDatabase]:
    """Leaves no scratch table behind, and the warehouse's own months as they were."""
    cluster = SparkDatabase(session, warehouse)
    with warehouse.temporary(*MONTH_RECORDS), closing(cluster), cluster.tuned(SETTINGS):
        warehouse.execute("warehouse/cluster.shadow_records", tables=MONTH_RECORDS)
        # Campaigns that were run from this workspace still decide who is cooling off.
        for table, columns in (("contacts", []), ("selections", ["is_control"]), ("draws", ["is_control"])):
            cluster.put(
                table, warehouse.fetch(ROWS, table=table, columns=["month", "subscriber_id", *columns])
            )
        yield cluster
