"""A workspace whose subscribers' rows are on a Spark cluster. Its warehouse has the records of them."""

from c45core.engine.database import PARTITIONS, Database, Feature
from c45core.engine.spark import SPARK_CAPABILITIES

# The prefix of the fingerprints of a month that one command read from a cluster, without a record of it.
# Nothing can tell whether such a month has changed since.
UNRECORDED_PREFIX = "spark:"


def is_on_cluster(db: Database) -> bool:
    return bool(db.local.records(PARTITIONS))


def require_feature(db: Database, feature: Feature) -> None:
    """Refuse what the engine that holds the subscribers' rows cannot do."""
    (SPARK_CAPABILITIES if is_on_cluster(db) else db.can).require(feature)
