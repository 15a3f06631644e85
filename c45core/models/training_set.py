"""Labelled rows, and their split into a training, a validation and a test set."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from c45core.attributes.eligibility import create_eligible_table
from c45core.attributes.inputs import Inputs
from c45core.engine.database import ROWS, Database, Relation, TempTable
from c45core.engine.queries import render
from c45core.outcomes.months import list_outcomes
from c45core.reading.names import find_name
from c45core.warehouse.contacts import create_contact_weights
from c45core.warehouse.contract import Contract
from c45core.warehouse.named_columns import as_text
from c45core.warehouse.snapshots import Snapshot, list_snapshots

SETS = ("train", "validation", "test")


@dataclass(frozen=True)
class SplitGroups:
    """Rows that are equal in `columns` go into the same set. Without groups, the id decides the set."""

    columns: tuple[str, ...]
    # False only in stored models of format 2, which kept all rows with equal attributes together.
    is_person: bool = True
    is_household: bool = False  # The user named the column.

    @classmethod
    def of_households(cls, column: str) -> Self:
        return cls((column,), is_household=True)

    def applies_to(self, snapshot: Snapshot) -> bool:
        return all(find_name(name, snapshot.columns) for name in self.columns)

    def create_unit_table(self, db: Database, snapshots: Sequence[Snapshot], contract: Contract) -> TempTable:
        """Return each subscriber's `snapshot`, `id` and `unit`, the key of their group."""
        inputs = Inputs(as_text(contract, self.columns) if self.is_household else contract, self.columns)
        with inputs.create_view(db, snapshots) as subscribers:
            return db.create_temp_table(
                "models/split.units", table=subscribers, columns=inputs.attributes, is_person=self.is_person
            )


def labelled_snapshots(db: Database) -> list[Snapshot]:
    """Return the snapshots that can be trained on. A few early labels, all of leavers, would mislead."""
    usable = {
        outcome.month
        for outcome in list_outcomes(db)
        if outcome.is_known or (outcome.is_accepted and 0 < outcome.churned < outcome.known)
    }
    return [snapshot for snapshot in list_snapshots(db) if snapshot.name in usable]


def label_rows(
    db: Database, select: str, months: Sequence[str], *, weighted: bool = True, **options: Any
) -> TempTable:
    """Return a view of the selected rows whose outcome is known, with `churned` and the contact `weight`.

    The rows need `snapshot`, which is one of `months`, and `id`. Unless `weighted`, there is no `weight`, and
    contacted subscribers stay in. `sql/outcomes/labelled.sql` describes the `options`.
    """
    weights = create_contact_weights(db) if weighted else None
    view = db.create_temp_view(
        "outcomes/labelled.labelled_rows", select=select, months=months, weights=weights, **options
    )
    return view.owning(weights)


def labelled_subscribers(
    db: Database,
    snapshots: Sequence[Snapshot],
    inputs: Inputs,
    among: Relation | None = None,
    *,
    weighted: bool = True,
) -> TempTable:
    """Return a view of the snapshots' eligible subscribers with their attributes, labelled by `label_rows`.

    `among` is passed to `Inputs.create_view`.
    """
    sizes = {snapshot.name: snapshot.rows for snapshot in snapshots}
    outcomes = [outcome for outcome in list_outcomes(db) if outcome.month in sizes]
    eligible = create_eligible_table(db, inputs.contract, snapshots)
    subscribers = inputs.create_view(db, snapshots, among)
    labelled = label_rows(
        db,
        render(ROWS, table=subscribers),
        [*sizes],
        weighted=weighted,
        eligible=eligible,
        own_label_months=[outcome.month for outcome in outcomes if outcome.is_own_label],
        complete_months=[o.month for o in outcomes if o.is_accepted and o.known == sizes[o.month]],
    )
    return labelled.owning(subscribers, eligible)


def create_training_table(
    db: Database,
    snapshots: Sequence[Snapshot],
    inputs: Inputs,
    only_set: str | None = None,
    groups: SplitGroups | None = None,
    among: Relation | None = None,
    compress: bool = False,
) -> TempTable:
    """Return each labelled row's snapshot, id, attributes, `churned`, `weight`, and its set as `fold`.

    With `compress`, a table that would not fit in memory is kept compressed on disk.
    """
    sources = [column.source for column in inputs.attributes]
    cells = sum(snapshot.rows for snapshot in snapshots) * len(sources)
    create = partial(db.create_large_table, cells) if compress else db.create_temp_table
    with (
        labelled_subscribers(db, snapshots, inputs, among) as labelled,
        groups.create_unit_table(db, snapshots, inputs.contract) if groups else nullcontext() as units,
    ):
        return create(
            "models/split.training_rows", labelled=labelled, units=units, sources=sources, only_set=only_set
        )


def sampled(
    db: Database, table: Relation, key: Sequence[str], share: float
) -> AbstractContextManager[Relation]:
    """Give a block a fixed share of the rows. `key` names the columns that identify a row."""
    if share >= 1:
        return nullcontext(table)
    return db.create_temp_table("models/sample.share", table=table, key=key, share=share)
