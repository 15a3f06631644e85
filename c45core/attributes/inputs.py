"""A model's inputs: the attributes that it reads, as distinct from the columns that an extract has."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from c45core.attributes.as_of import create_derived_table
from c45core.attributes.derived import Derived, derivable, distinctly_named
from c45core.attributes.formula_sql import formula_sql
from c45core.attributes.formulas import Formula, read_formulas
from c45core.engine.database import Database, Relation, TempTable
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.reading.months import month_end
from c45core.reading.names import find_name, name_key
from c45core.reading.options import ColumnType
from c45core.tree.cases import Column
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import Snapshot, snapshots_select


@dataclass(frozen=True)
class Inputs:
    """A list of attributes. Each is derived, a formula, or the extract's column, typed by `contract`."""

    contract: Contract
    names: tuple[str, ...]
    derivable: tuple[Derived, ...] = ()  # `contract` lists these as numbers; `names` may include some of them
    formulas: tuple[Formula, ...] = ()  # `contract` lists these too, and the columns that they read

    @classmethod
    def all_of(
        cls, contract: Contract, derived: Sequence[Derived] = (), formulas: Sequence[Formula] = ()
    ) -> Self:
        """Return all the contract's columns, with the formulas and derived attributes as further columns."""
        columns = contract.columns | {formula.name: formula.type for formula in formulas}
        contract = contract.with_columns(columns | {attribute.name: "number" for attribute in derived})
        names = tuple(column.name for column in contract.typed_columns())
        return cls(contract, names, tuple(derived), tuple(formulas))

    def only(self, names: Iterable[str]) -> Self:
        return replace(self, names=tuple(names))

    @property
    def derived(self) -> dict[str, Derived]:
        names = set(self.names)
        return {attribute.name: attribute for attribute in self.derivable if attribute.name in names}

    @property
    def used_formulas(self) -> dict[str, Formula]:
        return {formula.name: formula for formula in self.formulas if formula.name in self.names}

    @property
    def before_formulas(self) -> Self:
        """The same inputs, with each formula replaced by the columns that it reads."""
        formulas = self.used_formulas
        read = (formulas[name].columns if name in formulas else (name,) for name in self.names)
        return self.only(dict.fromkeys(name for names in read for name in names))

    @property
    def attributes(self) -> tuple[Column, ...]:
        """The columns that queries and learners read. A date is a number: the days before the month's end."""
        return self.contract.typed_columns(self.names)

    @property
    def table_columns(self) -> dict[str, ColumnType]:
        """The columns that a table needs to be scored by itself, with no warehouse to derive from."""
        return {name: self.contract.type_of(name) for name in self.before_formulas.names}

    @property
    def extract_columns(self) -> dict[str, ColumnType]:
        """The columns that an extract needs, including those that trends and formulas are computed from."""
        derived = self.derived
        trended = [trend.column for trend in derived.values() if trend.log is None and trend.column]
        names = (*self.before_formulas.names, *trended)
        return {name: self.contract.type_of(name) for name in names if name not in derived}

    @cached_property
    def dates(self) -> list[str]:
        return [name for name, kind in self.extract_columns.items() if kind == "date"]

    @cached_property
    def plain_columns(self) -> list[str]:
        """The attributes whose values are the extract's own cells."""
        others = {*self.dates, *self.derived, *self.used_formulas}
        return [name for name in self.names if name not in others]

    def create_view(
        self, db: Database, snapshots: Sequence[Snapshot], among: Relation | None = None
    ) -> TempTable:
        """Return the snapshots' subscribers as `snapshot`, `month`, `id`, `label` and the attributes.

        Derived attributes are computed at once. To save time, `among` limits them to the ids in that table.
        """
        if self.used_formulas:
            db.can.require("derived_attributes")
            rows = self.before_formulas.create_view(db, snapshots, among)
            return self.add_formulas(db, rows, ["snapshot", "month", "id", "label"])
        if derived := self.derived:
            columns = [name for name in self.names if name not in derived]
            return create_derived_table(db, snapshots, self.contract, columns, [*derived.values()], among)
        select = snapshots_select(db, snapshots, self.contract, self.names)
        return db.create_temp_view("engine/tables.selected", select=select)

    def add_formulas(self, db: Database, rows: TempTable, carried: Sequence[str]) -> TempTable:
        """Return a view of the `carried` columns and the attributes. `rows` has those `before_formulas`."""
        computed = {
            source_of(each.name): formula_sql(each.expression) for each in self.used_formulas.values()
        }
        view = db.create_temp_view(
            "attributes/formulas.computed", table=rows, carried=carried, columns=self.attributes, sql=computed
        )
        return view.owning(rows)

    def missing_columns(self, columns: Iterable[str]) -> list[str]:
        present = set(map(name_key, columns))
        return [name for name in self.extract_columns if name_key(name) not in present]

    def are_in(self, snapshot: Snapshot) -> bool:
        """Return whether every attribute can be read from the snapshot or computed for it."""
        lacks_month = (self.dates or self.derived) and snapshot.month is None
        return not (
            self.missing_columns(snapshot.columns) or lacks_month or (self.derived and not snapshot.has_ids)
        )

    def require(self, snapshot: Snapshot) -> None:
        """Raise an error that says why the snapshot cannot be scored, if it cannot."""
        if absent := self.missing_columns(snapshot.columns):
            raise InputError(
                "scoring_lacks_columns", month=snapshot.name, count=len(absent), columns=quoted(absent)
            )
        if self.derived and not snapshot.has_ids:
            raise InputError(
                "history_needs_ids" if snapshot.month else "history_needs_month_and_ids", month=snapshot.name
            )
        if self.derived and snapshot.month is None:
            raise InputError("history_needs_month", month=snapshot.name)
        if self.dates and snapshot.month is None:
            raise InputError("dates_need_month", month=snapshot.name, columns=quoted(self.dates))


@contextmanager
def attributes_query(
    db: Database, snapshot: Snapshot, contract: Contract, model_derived: Sequence[Derived] = ()
) -> Iterator[str]:
    """Yield a query for a month's attributes, as a table that the registered model or its SQL can score.

    It includes `model_derived`, a model's own derived attributes, under the names that the model knows.
    """
    of_model = {attribute.unsuffixed: attribute for attribute in model_derived}
    derived = {attribute.unsuffixed: attribute for attribute in derivable(db, contract, snapshot)}
    others = [attribute for key, attribute in derived.items() if key not in of_model]
    taken = [*contract.columns, *(attribute.name for attribute in model_derived)]
    derived |= {attribute.unsuffixed: attribute for attribute in distinctly_named(others, taken)} | of_model
    formulas = [
        formula
        for formula in read_formulas(contract)
        if formula.fits(snapshot.columns) and not find_name(formula.name, taken)
    ]
    inputs = Inputs.all_of(contract, [*derived.values()], formulas)
    missing = set(inputs.missing_columns(snapshot.columns))
    inputs = inputs.only(name for name in inputs.names if name not in missing)
    end = snapshot.month and month_end(snapshot.month)
    columns = [(c.source, contract.header_of(c.name), c.name in inputs.dates) for c in inputs.attributes]
    id_name = contract.id if snapshot.has_ids and contract.id else "row"
    with inputs.create_view(db, [snapshot]) as rows:
        yield render("attributes/tables.named", table=rows, id_name=id_name, columns=columns, end=end)


def quoted(names: Sequence[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)
