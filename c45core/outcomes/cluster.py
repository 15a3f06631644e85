"""Outcomes on a cluster, which come from its table's label column."""

from collections.abc import Sequence

from c45core.engine.database import Database
from c45core.ingest.cluster_table import LOADED, SourceTable
from c45core.outcomes.months import ELSEWHERE, MonthOutcome, record_outcome
from c45core.outcomes.settings import OutcomeSettings
from c45core.outcomes.sources import OwnLabels
from c45core.reading.months import add_months
from c45core.reading.notices import Notice
from c45core.warehouse.snapshots import Snapshot, list_snapshots

EARLIER = "cluster_earlier"


def record_labels(db: Database, horizon: int) -> None:
    """Record what the labels of the cluster's months add up to. Loading one gives it its fingerprint."""
    for snapshot in list_snapshots(db):
        outcome = MonthOutcome(
            month=snapshot.name,
            source=OwnLabels.name if snapshot.labelled else None,
            is_own_label=True,
            subscribers=snapshot.rows,
            known=snapshot.labelled,
            churned=snapshot.churned,
            held=None,
            notes=(),
            fingerprint=ELSEWHERE + snapshot.label_fingerprint,
            basis="",
            horizon=horizon,
        )
        record_outcome(db, outcome)


def load_labelled(
    db: Database, source: SourceTable, snapshots: Sequence[Snapshot], horizon: int
) -> list[Notice]:
    """Load these months, with their labels as `outcomes`."""
    notices = source.load(snapshots)
    db.view("outcomes", "outcomes/cluster.outcomes", table=LOADED)
    record_labels(db, horizon)
    return notices


def find_leavers(db: Database, source: SourceTable, snapshot: Snapshot, settings: OutcomeSettings) -> None:
    """Keep as `known_leavers` those of the last month whose leavers had all gone by this one's end."""
    month, names = snapshot.month, [one.name for one in list_snapshots(db) if one.month]
    lingering = [
        name
        for name in names
        if month and settings.lingering_since(month) <= add_months(name, settings.horizon) <= month
    ]
    due = max(lingering, default=None)
    source.view_labels(EARLIER, due or snapshot.name)
    db.keep(
        "known_leavers",
        "outcomes/cluster.known_leavers",
        earlier=EARLIER,
        month=snapshot.name,
        is_due=bool(due),
    )
