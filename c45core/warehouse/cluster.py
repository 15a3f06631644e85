"""A warehouse whose subscribers' rows are on a Spark cluster, where training and scoring run unchanged."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from pyspark.sql import SparkSession

from c45core.engine.database import ROWS, LocalDatabase
from c45core.engine.spark.database import SparkDatabase

# Each command reads the cluster's table again, so the records of its months last for one command only.
MONTH_RECORDS = ("snapshots", "loads", "outcome_months", "scorings", "realised", "drift", "campaigns")
SETTINGS = {
    "spark.sql.variable.substitute": "false",  # A category may hold ${text}.
    # A long target list is cut by a sort, which can spill to disk, and not in one executor's memory.
    "spark.sql.execution.topKSortFallbackThreshold": "100000",
}


@contextmanager
def open_cluster(session: SparkSession, warehouse: LocalDatabase) -> Iterator[SparkDatabase]:
    """Open the cluster. On exit no scratch table is left, and the warehouse's own months are unchanged."""
    cluster = SparkDatabase(session, warehouse)
    with warehouse.shadowing(MONTH_RECORDS), closing(cluster), cluster.tuned(SETTINGS):
        # Campaigns that were run from this workspace still decide who is in a cooling-off period.
        for table, columns in (("contacts", []), ("selections", ["is_control"]), ("draws", ["is_control"])):
            rows = warehouse.fetch(ROWS, table=table, columns=["month", "subscriber_id", *columns])
            cluster.stand_in(table, ROWS, table=cluster.register(rows))
        yield cluster
