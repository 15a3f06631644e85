"""What a learner is trained on: a table in the database, and the meaning of its columns."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from c45core.errors import InputError
from c45core.tree.model import Value

if TYPE_CHECKING:
    from c45core.engine.database import Database, Relation, TempTable


@dataclass(frozen=True)
class Column:
    """An attribute. `name` is the user's name for it, and `source` the table's column, NULL if missing."""

    name: str
    source: str
    is_numeric: bool
    values: tuple[Value, ...] | None = None  # a declared order; without one, the values found are sorted


@dataclass(frozen=True)
class Cases:
    """The training rows, which C4.5 calls cases. `label` and the fields after it name columns of `table`."""

    table: "Relation"
    columns: tuple[Column, ...]
    classes: tuple[Value, ...]
    label: str  # the class as a position in `classes`; NULL where it is unknown
    weight: str | None = None
    held_out: str | None = None  # true for the validation set, which sizes or prunes the tree
    position: str | None = None  # the order of the rows, which decides among thresholds within 1e-6


@dataclass(frozen=True)
class TrainingSession:
    """The cases of one training run, and the temporary tables that last until the run ends."""

    db: "Database"
    cases: Cases
    source: "Relation"  # the cases under the column names that the queries of `sql/tree/` use
    count_rows: int
    weight: float
    _tables: ExitStack

    @property
    def grid(self) -> float:
        return weight_grid(self.weight)

    def own(self, table: "TempTable") -> "TempTable":
        """Drop a table when the session ends."""
        return self._tables.enter_context(table)

    def create_table(self, query: str, /, **context: Any) -> "TempTable":
        return self.own(self.db.create_temp_table(query, **context))


@contextmanager
def training_session(db: "Database", cases: Cases) -> Iterator[TrainingSession]:
    with db.create_temp_view("tree/growing/cases.renamed", cases=cases) as source, ExitStack() as tables:
        totals = db.row("tree/growing/cases.totals", source=source)
        if not totals["count_rows"]:
            raise InputError("fit_no_rows")
        yield TrainingSession(db, cases, source, totals["count_rows"], totals["weight"], tables)


def weight_grid(weight: float) -> float:
    """Return the smallest power of two whose multiples add up exactly in doubles, up to `weight`."""
    return 2.0 ** (math.ceil(math.log2(weight * 1.01)) - 52)
