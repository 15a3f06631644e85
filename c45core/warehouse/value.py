"""The column that says what a subscriber is worth."""

from dataclasses import dataclass
from difflib import get_close_matches

from c45core.errors import SettingsError
from c45core.reading.names import find_name
from c45core.tree.cases import Column
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import Snapshot


@dataclass(frozen=True)
class Worth:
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
