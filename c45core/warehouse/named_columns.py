"""The columns of a snapshot that settings refer to: by name, as the value column, or in a condition.

Settings may name columns that the models ignore.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.errors import SettingsError
from c45core.reading.names import find_name, name_key
from c45core.reading.options import ColumnType
from c45core.tree.cases import Column
from c45core.warehouse.conditions import Condition, ValueType
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import Snapshot, snapshots_select

VALUE_TYPES: dict[str, ValueType] = {"number": "number", "date": "number", "category": "text"}


def stored_name(name: str, snapshot: Snapshot, setting: str) -> str:
    """Return the snapshot's spelling of the column that `setting` names."""
    if (stored := find_name(name, snapshot.columns)) is None:
        nearest = _nearest(name, snapshot.columns)
        raise SettingsError(
            "warehouse_setting_misspelt_column" if nearest else "warehouse_setting_unknown_column",
            setting=setting,
            column=name,
            source=snapshot.source,
            nearest=nearest,
        )
    return stored


def as_text(contract: Contract, names: Sequence[str]) -> Contract:
    """Return a contract of only these columns, under which numbers and dates are read as text."""
    return contract.with_columns(dict.fromkeys(names, "category"))


@dataclass(frozen=True)
class ValueColumn:
    """A subscriber's value: a numeric column, multiplied by a number of months."""

    name: str
    months: float = 1
    setting: str = "data.value"

    def __str__(self) -> str:
        return self.name if self.months == 1 else f"{self.name} × {self.months:g}"

    def column(self, snapshot: Snapshot, contract: Contract) -> Column:
        types = {name: (contract.columns.get(name), stored) for name, stored in snapshot.columns.items()}
        numbers = [
            name for name, pair in types.items() if pair[0] == "number" or pair == ("ignore", "number")
        ]
        if (name := find_name(self.name, numbers)) is None:
            nearest = _nearest(self.name, numbers)
            raise SettingsError(
                "warehouse_value_misspelt" if nearest else "warehouse_value_is_no_number",
                setting=self.setting,
                column=self.name,
                source=snapshot.source,
                nearest=nearest,
            )
        return Column(name, source_of(name), is_numeric=True)


class SnapshotCondition:
    """A condition on the snapshots' columns and the `derived` attributes. `contract` types its columns."""

    def __init__(
        self, text: str, contract: Contract, snapshots: Sequence[Snapshot], derived: Iterable[str] = ()
    ) -> None:
        configured = {name_key(name): kind for name, kind in contract.columns.items()}
        names = (name for snapshot in snapshots for name in snapshot.columns)
        stored = {name: VALUE_TYPES.get(configured.get(name_key(name), "")) for name in names}
        available = stored.copy()
        available |= {name: "number" for name in derived if name not in stored}
        formulas = {name: None for name in contract.formulas if not find_name(name, available)}
        condition = Condition(text, available | formulas, source_of)
        if formula := next((name for name in condition.types if name in formulas), None):
            raise SettingsError("formula_in_condition", condition=text, name=formula)
        self.sql, self.names = condition.sql, tuple(condition.types)
        self._stored_names = [name for name in self.names if name in stored]
        # An ignored or derived column takes the type with which the condition uses it.
        types: dict[str, ColumnType] = {
            name: "category" if kind == "text" else "number" for name, kind in condition.types.items()
        }
        types |= {name: configured[name_key(name)] for name in self.names if stored.get(name)}
        self.contract = contract.with_columns(types)

    def fits(self, snapshot: Snapshot) -> bool:
        """Whether the snapshot has all the stored columns that the condition names."""
        return all(find_name(name, snapshot.columns) for name in self._stored_names)

    def select(self, db: Database, snapshot: Snapshot) -> str:
        """Return a query for the ids that meet the condition, which must name no derived attribute."""
        rows = snapshots_select(db, [snapshot], self.contract, self.names)
        return render("warehouse/ids.meeting", rows=f"({rows})", condition=self.sql, columns=["id"])


def _nearest(name: str, names: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(name, names, 1)), None)
