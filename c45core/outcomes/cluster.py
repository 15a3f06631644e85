"""Outcomes on a cluster, which come from its table's label column."""

from collections.abc import Sequence

from c45core.engine.database import Database
from c45core.engine.spark.database import SparkDatabase
from c45core.ingest.cluster_table import SourceTable
from c45core.outcomes.months import CLUSTER_PREFIX, MonthOutcome, record_outcome
from c45core.outcomes.settings import OutcomeSettings
from c45core.outcomes.sources import OwnLabels
from c45core.reading.months import add_months
from c45core.warehouse.snapshots import Snapshot, list_snapshots
from c45core.wording import Message


def record_labels(db: Database, horizon: int) -> None:
    """Record the label totals of the cluster's months. A month gets its fingerprint when it is loaded."""
    for snapshot in list_snapshots(db):
        outcome = MonthOutcome(
            month=snapshot.name,
            source=OwnLabels.name if snapshot.labelled else None,
            is_own_label=True,
            subscribers=snapshot.rows,
            known=snapshot.labelled,
            churned=snapshot.churned,
            notes=(),
            fingerprint=CLUSTER_PREFIX + snapshot.label_fingerprint,
            basis="",
            horizon=horizon,
        )
        record_outcome(db, outcome)


def load_labelled(
    db: SparkDatabase, source: SourceTable, snapshots: Sequence[Snapshot], horizon: int
) -> list[Message]:
    """Load these months, and let their labels stand in for the warehouse's table `outcomes`."""
    notices = source.load(snapshots)
    db.stand_in("outcomes", "outcomes/cluster.outcomes", table=source.loaded_rows)
    record_labels(db, horizon)
    return notices


def find_leavers(db: Database, source: SourceTable, snapshot: Snapshot, settings: OutcomeSettings) -> None:
    """Store as `known_leavers` the leavers of the last month whose horizon had ended by this snapshot."""
    month, names = snapshot.month, [other.name for other in list_snapshots(db) if other.month]
    lingering = [
        name
        for name in names
        if month and settings.lingering_since(month) <= add_months(name, settings.horizon) <= month
    ]
    due = max(lingering, default=None)
    key = {"month": snapshot.name}
    with source.create_label_view(due or snapshot.name) as labels:
        db.store(
            "known_leavers", key, "outcomes/cluster.known_leavers", earlier=labels, is_due=bool(due), **key
        )
