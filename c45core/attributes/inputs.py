"""A model's inputs: the attributes that it reads, as distinct from the columns that an extract has."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from c45core.attributes.as_of import keep_with_derived
from c45core.attributes.derived import Derived, with_derived
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.reading.names import name_key
from c45core.reading.options import ColumnType
from c45core.tree.cases import Column
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot, snapshot_view


@dataclass(frozen=True)
class Inputs:
    """Each attribute is derived, or read from the extract's column of its name as `contract` says."""

    contract: Contract
    names: tuple[str, ...]
    derivable: tuple[Derived, ...] = ()  # the contract has these as numbers, and `names` may have them

    @classmethod
    def all_of(cls, contract: Contract, derived: Sequence[Derived] = ()) -> Self:
        contract = with_derived(contract, derived)
        return cls(contract, tuple(column.name for column in contract.typed_columns()), tuple(derived))

    def only(self, names: Iterable[str]) -> Self:
        return replace(self, names=tuple(names))

    @property
    def derived(self) -> dict[str, Derived]:
        names = set(self.names)
        return {one.name: one for one in self.derivable if one.name in names}

    @property
    def attributes(self) -> tuple[Column, ...]:
        """As queries and learners know them. A date is a number: the days before the month's end."""
        return self.contract.typed_columns(self.names)

    @property
    def table_columns(self) -> dict[str, ColumnType]:
        """What a table must hold to be scored by itself, with no warehouse to derive anything from."""
        return {name: self.contract.type_of(name) for name in self.names}

    @property
    def extract_columns(self) -> dict[str, ColumnType]:
        """What an extract must hold for them."""
        derived = self.derived
        followed = [one.column for one in derived.values() if one.log is None and one.column]
        return {name: self.contract.type_of(name) for name in (*self.names, *followed) if name not in derived}

    @cached_property
    def dates(self) -> list[str]:
        return [name for name, kind in self.extract_columns.items() if kind == "date"]

    @cached_property
    def plain_columns(self) -> list[str]:
        """Those whose values are the extract's own cells."""
        others = {*self.dates, *self.derived}
        return [name for name in self.names if name not in others]

    def view(self, db: Database, view: str, snapshots: Sequence[Snapshot], among: str | None = None) -> None:
        """Show the snapshots' subscribers as `snapshot`, `month`, `id`, `label` and the attributes.

        Derived ones are computed at once, and only for the ids in the table `among` if there is one.
        """
        if derived := self.derived:
            plain = [name for name in self.names if name not in derived]
            keep_with_derived(db, view, snapshots, self.contract, plain, [*derived.values()], among)
        else:
            snapshot_view(db, view, snapshots, self.contract, self.names)

    def lacking(self, columns: Iterable[str]) -> list[str]:
        present = set(map(name_key, columns))
        return [name for name in self.extract_columns if name_key(name) not in present]

    def are_in(self, snapshot: Snapshot) -> bool:
        lacks_month = (self.dates or self.derived) and snapshot.month is None
        return not (self.lacking(snapshot.columns) or lacks_month or (self.derived and not snapshot.has_ids))

    def require(self, snapshot: Snapshot) -> None:
        """Refuse to score a snapshot that they are not in."""
        if absent := self.lacking(snapshot.columns):
            raise InputError(
                f"{snapshot.name} cannot be scored: it lacks {_listed(absent)}, which the model needs. Load "
                "the extract again with all its columns, or set those to ignore in churn.yml and run "
                "`churn train`."
            )
        if self.derived and not (snapshot.month and snapshot.has_ids):
            raise InputError(
                f"{snapshot.name} cannot be scored without a month and ids: the model reads each "
                "subscriber's earlier months or events. Load it with --month and --id."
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
