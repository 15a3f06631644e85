"""Keeping names, addresses and ids out of models, by how many subscribers share a value."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.records import parsed
from c45core.tree.cases import Column
from c45core.tree.model import OTHER
from c45core.warehouse.contract import MIN_SHARING

# In a file as small as the paper's, every value is rare.
MIN_ROWS_TO_POOL = 50
MIN_RARE_VALUES = 20
# Without an id column, one person may have a row for each month of some years.
MAX_ROWS_OF_ONE = 60
MIN_PEOPLE = 100


@dataclass(frozen=True)
class Sharing:
    """How a column's values are shared. A value's size is its subscribers in the month where it has most."""

    values: int
    subscribers: int
    largest: int
    of_largest_size: int
    rare_values: int
    rare_subscribers: int
    # The rest describe whole numbers, without a placeholder that many share.
    lowest: float | None = None
    highest: float | None = None
    mean: float | None = None
    long_values: int = 0  # of ten digits or more, or of the commonest length if that is six or more
    round_values: int = 0
    id_values: int = 0  # those that are some subscriber's id
    highest_id: float | None = None

    @property
    def is_mostly_rare(self) -> bool:
        """The commonest value is set aside: it may be a `none` that most subscribers have."""
        return (
            self.rare_values >= MIN_RARE_VALUES
            and 2 * self.rare_subscribers > self.subscribers - self.largest
        )

    @property
    def is_even(self) -> bool:
        """Chance never makes the largest size the usual one. A row for each month does."""
        return self.largest <= MAX_ROWS_OF_ONE and 4 * self.of_largest_size >= self.values

    @property
    def span(self) -> float:
        return (self.highest or 0) - (self.lowest or 0) + 1


def count_values(db: Database, table: str, columns: Sequence[Column]) -> dict[Column, tuple[int, bool]]:
    """About how many values each column has, and whether they are text or whole numbers."""
    row = db.row("attributes/personal.variety", table=table, columns=columns)
    return {column: (row[column.source], row[f"{column.source}_is_code"]) for column in columns}


def measure_sharing(
    db: Database, table: str, inputs: Inputs, variety: Mapping[Column, tuple[int, bool]]
) -> dict[Column, Sharing]:
    """Describe each column of the extract that could be a code: text or whole numbers, of many values."""
    bounds = {"rare": MIN_SHARING, "most": MAX_ROWS_OF_ONE}
    return {
        column: parsed(Sharing, db.row("attributes/personal.sharing", table=table, column=column, **bounds))
        for column, (values, is_code) in variety.items()
        if is_code and values >= MIN_RARE_VALUES / 2 and column.name in inputs.plain_columns
    }


def find_personal(
    db: Database, table: str, inputs: Inputs, variety: Mapping[Column, tuple[int, bool]], has_ids: bool
) -> dict[Column, Sharing]:
    """Return the columns whose values point to persons. The label plays no part."""
    return personal_among(measure_sharing(db, table, inputs, variety), has_ids)


def personal_among(codes: Mapping[Column, Sharing], has_ids: bool) -> dict[Column, Sharing]:
    found = {}
    for column, sharing in codes.items():
        is_panel = not has_ids and sharing.is_even and sharing.values >= MIN_PEOPLE
        if (sharing.is_mostly_rare or is_panel) and (not column.is_numeric or _are_ids(sharing)):
            found[column] = sharing
    return found


def _are_ids(sharing: Sharing) -> bool:
    """Amounts are rare too. But they are not all long, nor a numbering, nor the ids of others."""
    values, lowest, highest = sharing.values, sharing.lowest or 0, sharing.highest or 0
    if lowest < 0 or 2 * sharing.round_values > values:
        return False
    is_long = sharing.long_values >= 0.95 * values
    has_no_gaps = values >= 0.99 * sharing.span and sharing.subscribers <= 3.5 * values
    is_numbering = has_no_gaps or (sharing.is_even and 2 * values >= sharing.span)
    # Any small amount is an id of a plain numbering, but its values do not reach evenly up to the last.
    last = sharing.highest_id or 0
    reaches_last = highest >= 0.9 * last and (sharing.mean or 0) >= highest / 4
    are_others = sharing.id_values >= 0.6 * values and highest <= last and (lowest >= 10_000 or reaches_last)
    return is_long or is_numbering or are_others


def blur_rare_values(
    db: Database,
    table: str,
    learnt: str,
    columns: Sequence[Column],
    personal: Mapping[Column, Sharing],
    carried: Sequence[str],
) -> list[Column]:
    """Rewrite `table` so that no value of `learnt` points to a person, and return the pooled columns.

    A category's rare values become one. An id-like number that the user keeps is rounded.
    """
    counted = {"learnt": learnt, "rare": MIN_SHARING, "has_units": "unit" in carried}
    categories = [column for column in columns if not column.is_numeric]
    found = (
        db.rows("attributes/personal.with_rare_values", columns=categories, **counted) if categories else []
    )
    pooled = [categories[position] for position in sorted(row["position"] for row in found)]
    steps = {
        column: 10 ** max(1, math.floor(math.log10(personal[column].span / MIN_RARE_VALUES)))
        for column in columns
        if column.is_numeric and column in personal
    }
    if pooled or steps:
        changes = {"pooled": pooled, "steps": steps, "other": OTHER}
        db.keep(
            table,
            "attributes/personal.blurred",
            table=table,
            carried=carried,
            columns=columns,
            **changes,
            **counted,
        )
    return pooled
