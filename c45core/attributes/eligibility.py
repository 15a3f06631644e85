"""Eligible subscribers: those who meet the user's condition (--eligible) on a month's attributes."""

from collections.abc import Sequence

from c45core.attributes.derived import Derived, derivable
from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database, TempTable
from c45core.engine.queries import identifier
from c45core.errors import SettingsError
from c45core.reading.names import find_name
from c45core.warehouse.contract import Contract
from c45core.warehouse.named_columns import SnapshotCondition
from c45core.warehouse.snapshots import Snapshot, list_snapshots


def create_eligible_table(
    db: Database, contract: Contract, snapshots: Sequence[Snapshot]
) -> TempTable | None:
    """Return the `snapshot` and `id` of each eligible subscriber, or None if there is no condition.

    A missing value meets no comparison.
    """
    if contract.eligible is None:
        return None
    condition, inputs = _parse_condition(db, contract, snapshots)
    with inputs.create_view(db, snapshots) as rows:
        return db.create_temp_table(
            "warehouse/ids.meeting", rows=identifier(rows), condition=condition, columns=["snapshot", "id"]
        )


def eligibility_reads(db: Database, contract: Contract, snapshots: Sequence[Snapshot]) -> list[Derived]:
    """Return the derived attributes that the condition names. A faulty condition raises an error."""
    return [*_parse_condition(db, contract, snapshots)[1].derived.values()] if contract.eligible else []


def _parse_condition(db: Database, contract: Contract, snapshots: Sequence[Snapshot]) -> tuple[str, Inputs]:
    """Return the condition as SQL, and the attributes that it reads."""
    assert contract.eligible is not None
    # A derived attribute's name means the same in every month, so the newest month can supply the names.
    newest = max([*snapshots, *list_snapshots(db)], key=lambda snapshot: snapshot.month or "")
    # A model's contract lists its derived attributes among the columns. They must not get trends themselves.
    columns = {name: kind for name, kind in contract.columns.items() if find_name(name, newest.columns)}
    derived = derivable(db, contract.model_copy(update={"trends": True, "columns": columns}), newest)
    condition = SnapshotCondition(contract.eligible, contract, snapshots, [d.name for d in derived])
    for snapshot in snapshots:
        if not condition.fits(snapshot):
            raise SettingsError("eligible_column_absent", month=snapshot.name, condition=contract.eligible)
    typed = contract.with_columns(contract.columns | condition.contract.columns)
    return condition.sql, Inputs(typed, condition.names, derived)
