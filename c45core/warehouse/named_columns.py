"""Columns of an extract that a setting names, whether or not the models may read them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.errors import SettingsError
from c45core.reading.names import find_name, name_key
from c45core.tree.cases import Column
from c45core.warehouse.conditions import Condition, ValueType
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import Snapshot, snapshots_select


def stored_name(name: str, snapshot: Snapshot, setting: str) -> str:
    if (found := find_name(name, snapshot.columns)) is None:
        nearest = "".join(f" Did you mean {one!r}?" for one in get_close_matches(name, snapshot.columns, 1))
        raise SettingsError(
            f"`{setting}` in churn.yml names {name!r}, which is not among the columns of {snapshot.source}, "
            f"the id and the label apart.{nearest}"
        )
    return found


def as_text(contract: Contract, names: Sequence[str]) -> Contract:
    """A contract of these columns alone, under which a number or a date reads as it is written."""
    return contract.with_columns(dict.fromkeys(names, "category"))


@dataclass(frozen=True)
class ValueColumn:
    """A column, times a number of months."""

    name: str
    months: float = 1
    setting: str = "`data.value`"

    def __str__(self) -> str:
        return self.name + f" × {self.months:g}" * (self.months != 1)

    def column(self, snapshot: Snapshot, contract: Contract) -> Column:
        """It may be one that the models are told to ignore."""
        types = {name: (contract.columns.get(name), stored) for name, stored in snapshot.columns.items()}
        numbers = [
            name for name, kinds in types.items() if kinds[0] == "number" or kinds == ("ignore", "number")
        ]
        if (name := find_name(self.name, numbers)) is None:
            nearest = "".join(
                f" Did you mean {match!r}?" for match in get_close_matches(self.name, numbers, 1)
            )
            raise SettingsError(
                f"{self.setting} in churn.yml is {self.name!r}, "
                f"but {snapshot.source} has no numeric column of that name.{nearest}"
            )
        return Column(name, source_of(name), is_numeric=True)


KINDS: dict[str, ValueType] = {"number": "number", "date": "number", "category": "text"}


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
