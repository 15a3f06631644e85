"""A month's attributes with their outcomes and split, on which a user's own experiments are comparable."""

from collections.abc import Iterator
from contextlib import contextmanager

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.models.training_set import SplitGroups, create_training_table, labelled_snapshots
from c45core.outcomes.advice import how_to_get_outcomes
from c45core.reading.names import distinct_name
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot, current_series, list_snapshots, snapshot_named

ADDED = ("churned", "weight", "split")


def month_with_outcomes(db: Database, month: str | None) -> Snapshot:
    """Return a month whose outcomes are known, by default the newest."""
    labelled = labelled_snapshots(db)
    snapshots = current_series(labelled) if month is None else [snapshot_named(db, month)]
    if not snapshots or snapshots[-1] not in labelled:
        remedy = how_to_get_outcomes(db, snapshots or list_snapshots(db))
        key = "attributes_month_unknown" if month else "attributes_no_outcomes"
        raise InputError(key, month=month, remedy=remedy)
    return snapshots[-1]


@contextmanager
def with_outcomes_query(
    db: Database, select: str, snapshot: Snapshot, contract: Contract, groups: SplitGroups | None
) -> Iterator[str]:
    """Yield `select`, whose first column is the id, with ADDED for the rows that have them."""
    names = db.local.fetch("scores/write.header", select=select).schema.names
    headers = {name: distinct_name(name, [*ADDED, *{*names} - {name}]) for name in names}
    with create_training_table(db, [snapshot], Inputs(contract, ()), groups=groups) as cases:
        yield render("models/split.with_outcomes", select=select, headers=headers, id=names[0], cases=cases)
