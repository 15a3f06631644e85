"""Who can still be saved: those who meet the user's condition on a month's attributes."""

from collections.abc import Sequence

from c45core.attributes.derived import Derived, derivable
from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.engine.queries import identifier
from c45core.errors import SettingsError
from c45core.reading.names import find_name
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshot_conditions import SnapshotCondition
from c45core.warehouse.snapshots import Snapshot, list_snapshots


class Eligibility:
    def __init__(self, db: Database, contract: Contract, snapshots: Sequence[Snapshot]) -> None:
        assert contract.eligible is not None
        # A name stands for the same in every month, so the newest may supply it.
        newest = max([*snapshots, *list_snapshots(db)], key=lambda one: one.month or "")
        # A model's contract has its derived attributes among the columns.
        columns = {name: kind for name, kind in contract.columns.items() if find_name(name, newest.columns)}
        derived = derivable(db, contract.model_copy(update={"trends": True, "columns": columns}), newest)
        self._condition = SnapshotCondition(
            contract.eligible, contract, snapshots, [one.name for one in derived]
        )
        for snapshot in snapshots:
            if not self._condition.fits(snapshot):
                raise SettingsError(
                    f"{snapshot.name} lacks a column of the condition `{contract.eligible}`. Load it again "
                    "with that column, or change --eligible."
                )
        typed = contract.with_columns(contract.columns | self._condition.contract.columns)
        self.inputs, self._snapshots = Inputs(typed, self._condition.names, derived), snapshots

    def keep(self, db: Database, table: str) -> None:
        """Keep the `snapshot` and `id` of those who are eligible. A missing value meets no comparison."""
        with db.temporary(rows := f"{table}_rows"):
            self.inputs.view(db, rows, self._snapshots)
            db.keep(
                table,
                "warehouse/ids.meeting",
                rows=identifier(rows),
                condition=self._condition.sql,
                columns=["snapshot", "id"],
            )


def keep_eligible(db: Database, table: str, contract: Contract, snapshots: Sequence[Snapshot]) -> str | None:
    """Return `table`, or None where there is no condition and so everybody is."""
    if contract.eligible is None:
        return None
    Eligibility(db, contract, snapshots).keep(db, table)
    return table


def eligibility_reads(db: Database, contract: Contract, snapshots: Sequence[Snapshot]) -> list[Derived]:
    """The derived attributes that the condition names. A faulty condition is refused."""
    return [*Eligibility(db, contract, snapshots).inputs.derived.values()] if contract.eligible else []
