"""A user's condition, held against the columns of stored snapshots."""

from collections.abc import Iterable, Sequence

from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.reading.names import find_name, name_key
from c45core.warehouse.conditions import Condition, Kind
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import Snapshot, snapshots_select

KINDS: dict[str, Kind] = {"number": "number", "date": "number", "category": "text"}


class SnapshotCondition:
    """It may name an ignored column, and the numbers in `derived`. `contract` has the types that it needs."""

    def __init__(
        self, text: str, contract: Contract, snapshots: Sequence[Snapshot], derived: Iterable[str] = ()
    ) -> None:
        types = {name_key(name): kind for name, kind in contract.columns.items()}
        stored = {name: KINDS.get(types.get(name_key(name), "")) for one in snapshots for name in one.columns}
        condition = Condition(
            text, stored | {name: "number" for name in derived if name not in stored}, source_of
        )
        self.sql, self.names = condition.sql, tuple(condition.kinds)
        self._stored_names = [name for name in self.names if name in stored]
        self.contract = contract.with_columns(
            {
                name: types[name_key(name)]
                if stored.get(name)
                else "category"
                if kind == "text"
                else "number"
                for name, kind in condition.kinds.items()
            }
        )

    def fits(self, snapshot: Snapshot) -> bool:
        return all(find_name(name, snapshot.columns) for name in self._stored_names)

    def select(self, db: Database, snapshot: Snapshot) -> str:
        """A query for the ids that meet it, if it names no derived attribute."""
        rows = snapshots_select(db, [snapshot], self.contract, self.names)
        return render("warehouse/ids.meeting", rows=f"({rows})", condition=self.sql, columns=["id"])
