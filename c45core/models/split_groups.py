"""The column that takes the id's place when subscribers are split into training, validation and test sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.reading.names import find_name
from c45core.warehouse.contract import Contract
from c45core.warehouse.named_columns import as_text
from c45core.warehouse.snapshots import Snapshot


@dataclass(frozen=True)
class SplitGroups:
    """Rows that are equal in `columns` are in the same set."""

    columns: tuple[str, ...]
    # False only in stored models of format 2, which kept all rows with equal attributes together.
    is_person: bool = True
    is_household: bool = False  # the user named the column

    @classmethod
    def of_households(cls, column: str) -> Self:
        return cls((column,), is_household=True)

    def applies_to(self, snapshot: Snapshot) -> bool:
        return all(find_name(name, snapshot.columns) for name in self.columns)

    def keep_units(self, db: Database, view: str, snapshots: Sequence[Snapshot], contract: Contract) -> None:
        """Keep each subscriber's `snapshot`, `id` and `unit`, which takes the id's place in the folds."""
        inputs = Inputs(as_text(contract, self.columns) if self.is_household else contract, self.columns)
        with db.temporary(subscribers := f"{view}_subscribers"):
            inputs.view(db, subscribers, snapshots)
            db.keep(
                view,
                "models/folds.units",
                table=subscribers,
                columns=inputs.attributes,
                is_person=self.is_person,
            )
