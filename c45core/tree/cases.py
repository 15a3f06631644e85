"""What a tree is trained on: a table in the database, and the meaning of its columns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from c45core.tree.model import Value

if TYPE_CHECKING:
    from c45core.engine.database import Relation


@dataclass(frozen=True)
class Column:
    """An attribute: `name` is the user's, `source` the table's. Missing values are NULL there."""

    name: str
    source: str
    is_numeric: bool
    values: tuple[Value, ...] | None = None  # a declared order; without one, the values found are sorted


@dataclass(frozen=True)
class Cases:
    """`label` and the fields after it name columns of `table`, which may be a view."""

    table: "Relation"
    columns: tuple[Column, ...]
    classes: tuple[Value, ...]
    label: str  # the class as a position in `classes`; NULL where it is unknown
    weight: str | None = None
    held_out: str | None = None  # true for the cases that size or prune the tree instead of growing it
    position: str | None = None  # the order of the rows, which decides among thresholds within 1e-6
