"""The labelled cases of some months: outcomes, weights and folds beside the attributes."""

from collections.abc import Sequence

from c45core.attributes.eligibility import keep_eligible
from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.models.split_groups import SplitGroups
from c45core.outcomes.months import list_outcomes
from c45core.warehouse.contacts import view_contact_weights
from c45core.warehouse.snapshots import Snapshot, list_snapshots

FOLDS = ("train", "validation", "test")


def labelled_snapshots(db: Database) -> list[Snapshot]:
    """Those that can be learnt from. A few early labels, all of leavers, would only mislead."""
    usable = {
        outcome.month
        for outcome in list_outcomes(db)
        if outcome.is_known or (outcome.is_accepted and 0 < outcome.churned < outcome.known)
    }
    return [snapshot for snapshot in list_snapshots(db) if snapshot.name in usable]


def keep_cases(
    db: Database,
    table: str,
    snapshots: Sequence[Snapshot],
    inputs: Inputs,
    only_fold: str | None = None,
    folding: SplitGroups | None = None,
    among: str | None = None,
) -> None:
    """Keep as `table` the snapshot, id, churned, weight and fold of each case, and its attributes.

    `among` may spare the derived attributes of those whose id is not in that table.
    """
    subscribers, weights, units, eligible = (
        f"{table}_{part}" for part in ("subscribers", "weights", "units", "eligible")
    )
    with db.temporary(subscribers, weights, units, eligible):
        if folding:
            folding.keep_units(db, units, snapshots, inputs.contract)
        inputs.view(db, subscribers, snapshots, among)
        view_contact_weights(db, weights)
        db.keep(
            table,
            "models/labelled_cases",
            subscribers=subscribers,
            weights=weights,
            units=folding and units,
            eligible=keep_eligible(db, eligible, inputs.contract, snapshots),
            sources=[column.source for column in inputs.attributes],
            months=[snapshot.name for snapshot in snapshots],
            own_label_months=[outcome.month for outcome in list_outcomes(db) if outcome.is_own_label],
            only_fold=only_fold,
        )
