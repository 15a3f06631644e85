"""A model's inputs: the attributes that it reads, as distinct from the columns that an extract has."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from c45core.data.contract import Contract
from c45core.data.snapshots import Snapshot, snapshot_view
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.reading.names import name_key
from c45core.reading.options import ColumnType
from c45core.tree.cases import Column


@dataclass(frozen=True)
class Inputs:
    """Each attribute is read from the extract's column of its name, in the way that `contract` says."""

    contract: Contract
    names: tuple[str, ...]

    @classmethod
    def all_of(cls, contract: Contract) -> Self:
        return cls(contract, tuple(column.name for column in contract.typed_columns()))

    @property
    def attributes(self) -> tuple[Column, ...]:
        """As queries and learners know them. A date is a number: the days before the month's end."""
        return self.contract.typed_columns(self.names)

    @property
    def extract_columns(self) -> dict[str, ColumnType]:
        """What an extract must hold for them."""
        return {name: self.contract.type_of(name) for name in self.names}

    @property
    def dates(self) -> list[str]:
        return [name for name, kind in self.extract_columns.items() if kind == "date"]

    @property
    def plain_columns(self) -> list[str]:
        """Those whose values are the extract's own cells."""
        return [name for name in self.names if name not in self.dates]

    def view(self, db: Database, view: str, snapshots: Sequence[Snapshot]) -> None:
        """Show the snapshots' subscribers as `snapshot`, `month`, `id`, `label` and the attributes."""
        snapshot_view(db, view, snapshots, self.contract, self.names)

    def lacking(self, columns: Iterable[str]) -> list[str]:
        present = set(map(name_key, columns))
        return [name for name in self.extract_columns if name_key(name) not in present]

    def are_in(self, snapshot: Snapshot) -> bool:
        return not (self.lacking(snapshot.columns) or (self.dates and snapshot.month is None))

    def require(self, snapshot: Snapshot) -> None:
        """Refuse to score a snapshot that they are not in."""
        if absent := self.lacking(snapshot.columns):
            raise InputError(
                f"{snapshot.name} cannot be scored: it lacks {_listed(absent)}, which the model needs. Load "
                "the extract again with all its columns, or set those to ignore in churn.yml and run "
                "`churn train`."
            )
        self.require_month(snapshot.name, snapshot.month, "Load it with --month.")

    def require_month(self, source: str, month: str | None, remedy: str) -> None:
        if self.dates and month is None:
            raise InputError(
                f"{source} cannot be scored without a month: the model counts the days from "
                f"{_listed(self.dates)} to the month's end. {remedy}"
            )


def _listed(names: Sequence[str]) -> str:
    return f"the column{'s' * (len(names) > 1)} " + ", ".join(f"'{name}'" for name in names)
