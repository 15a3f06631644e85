"""The labelled cases of some months: outcomes, weights and folds beside the attributes."""

from collections.abc import Sequence

from c45core.data.contacts import view_contact_weights
from c45core.data.contract import Contract
from c45core.data.snapshots import Snapshot, list_snapshots, snapshot_view
from c45core.engine.duck import Database
from c45core.outcomes.derive import list_outcomes
from c45core.tree.cases import Column

FOLDS = ("train", "validation", "test")


def labelled_snapshots(db: Database) -> list[Snapshot]:
    """Those that can be learnt from. A few early labels, all of leavers, would only mislead."""
    usable = {
        outcome.month
        for outcome in list_outcomes(db)
        if outcome.is_known or (outcome.is_accepted and 0 < outcome.churned < outcome.known)
    }
    return [snapshot for snapshot in list_snapshots(db) if snapshot.name in usable]


def newest_kind(snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    """The months in order, unless an undated file came last: it may repeat others' rows, and stands alone."""
    last = max(snapshots, key=lambda snapshot: snapshot.load, default=None)
    if last is not None and last.month is None:
        return [last]
    return [snapshot for snapshot in snapshots if snapshot.month]


def keep_cases(
    db: Database,
    table: str,
    snapshots: Sequence[Snapshot],
    contract: Contract,
    names: Sequence[str],
    only_fold: str | None = None,
) -> tuple[Column, ...]:
    """Keep as `table` the snapshot, id, churned, weight and fold of each case, and the named attributes."""
    subscribers, weights = f"{table}_subscribers", f"{table}_weights"
    try:
        columns = snapshot_view(db, subscribers, snapshots, contract, names)
        view_contact_weights(db, weights)
        db.keep(
            table,
            "models/labelled_cases",
            subscribers=subscribers,
            weights=weights,
            sources=[column.source for column in columns],
            months=[snapshot.name for snapshot in snapshots],
            own_label_months=[outcome.month for outcome in list_outcomes(db) if outcome.is_own_label],
            only_fold=only_fold,
        )
    finally:
        db.drop(subscribers, weights)
    return columns
