"""Keeping names, addresses and ids out of models, by counting how many subscribers share each value."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database, Record, Relation, TempTable
from c45core.records import parsed
from c45core.tree.cases import Column
from c45core.tree.model import OTHER
from c45core.warehouse.contract import MIN_SHARING

# In a file as small as the example in Quinlan's paper, every value is rare.
MIN_ROWS_TO_POOL = 50
# A few rare values are normal in a category. This many suggest names, numbers or addresses.
MIN_RARE_VALUES = 20
# Without an id column, one person may have a row for each month of several years.
MAX_ROWS_PER_PERSON = 60
# With fewer values, an evenly filled column may be an ordinary category, such as a branch.
MIN_PEOPLE = 100


@dataclass(frozen=True)
class Cardinality:
    values: int  # the approximate number of distinct values
    is_code: bool  # They are text or whole numbers.


@dataclass(frozen=True)
class ValueCounts:
    """Statistics of a column's values. A value's size is the most subscribers that have it in one month."""

    values: int
    subscribers: int
    largest: int  # the size of the commonest value
    of_largest_size: int  # the number of values of that size
    rare_values: int
    rare_subscribers: int
    # The other fields describe whole numbers, leaving out any placeholder that many subscribers share.
    lowest: float | None = None
    highest: float | None = None
    mean: float | None = None
    long_values: int = 0  # values of ten digits or more, or of the commonest length if that is six or more
    round_values: int = 0
    id_values: int = 0  # values that are some subscriber's id
    highest_id: float | None = None

    @property
    def is_mostly_rare(self) -> bool:
        """Whether most subscribers have a rare value. The commonest is ignored, since it may mean "none"."""
        others = self.subscribers - self.largest
        return self.rare_values >= MIN_RARE_VALUES and 2 * self.rare_subscribers > others

    @property
    def is_even(self) -> bool:
        """Whether many values have the largest size, as with a row for each person and month."""
        return self.largest <= MAX_ROWS_PER_PERSON and 4 * self.of_largest_size >= self.values

    @property
    def span(self) -> float:
        return (self.highest or 0) - (self.lowest or 0) + 1


def count_values(db: Database, table: Relation, columns: Sequence[Column]) -> dict[Column, Cardinality]:
    row = db.row("attributes/personal.cardinality", table=table, columns=columns)
    return {column: Cardinality(row[column.source], row[f"{column.source}_is_code"]) for column in columns}


def describe_codes(
    db: Database, table: Relation, inputs: Inputs, cardinalities: Mapping[Column, Cardinality]
) -> dict[Column, ValueCounts]:
    """Describe each column or formula that could be a code: text or whole numbers, with many values."""
    context = {"table": table, "rare": MIN_SHARING, "most": MAX_ROWS_PER_PERSON}
    return {
        column: parsed(ValueCounts, db.row("attributes/personal.value_counts", column=column, **context))
        for column, cardinality in cardinalities.items()
        if cardinality.is_code and cardinality.values >= MIN_RARE_VALUES / 2
        if column.name in inputs.plain_columns or column.name in inputs.used_formulas
    }


def find_personal(db: Database, table: Relation, inputs: Inputs, has_ids: bool) -> dict[Column, ValueCounts]:
    """Return the columns whose values identify people. The label plays no part."""
    cardinalities = count_values(db, table, inputs.attributes)
    return personal_among(describe_codes(db, table, inputs, cardinalities), has_ids)


def personal_among(codes: Mapping[Column, ValueCounts], has_ids: bool) -> dict[Column, ValueCounts]:
    personal = {}
    for column, counts in codes.items():
        is_panel = not has_ids and counts.is_even and counts.values >= MIN_PEOPLE
        if (counts.is_mostly_rare or is_panel) and (not column.is_numeric or _are_ids(counts)):
            personal[column] = counts
    return personal


def _are_ids(counts: ValueCounts) -> bool:
    """Tell ids from amounts, which are rare too. Ids are all long, a numbering, or other subscribers' ids."""
    values, lowest, highest = counts.values, counts.lowest or 0, counts.highest or 0
    if lowest < 0 or 2 * counts.round_values > values:
        return False
    is_long = counts.long_values >= 0.95 * values
    has_no_gaps = values >= 0.99 * counts.span and counts.subscribers <= 3.5 * values
    is_numbering = has_no_gaps or (counts.is_even and 2 * values >= counts.span)
    # If the ids are 1, 2, 3..., any small amount equals an id. But amounts do not spread up to the last id.
    last = counts.highest_id or 0
    reaches_last = highest >= 0.9 * last and (counts.mean or 0) >= highest / 4
    are_others = counts.id_values >= 0.6 * values and highest <= last and (lowest >= 10_000 or reaches_last)
    return is_long or is_numbering or are_others


def generalise_rare_values(
    db: Database,
    table: TempTable,
    training: Relation,
    columns: Sequence[Column],
    personal: Mapping[Column, ValueCounts],
    carried: Sequence[str],
) -> list[Column]:
    """Rewrite `table` so that no value of its `training` rows identifies a person. Return the pooled columns.

    A category's rare values are pooled into one. An id-like number that the user keeps is rounded.
    The `carried` columns are copied unchanged.
    """
    context: Record = {"training": training, "rare": MIN_SHARING, "has_units": "unit" in carried}
    pooled = [column for column in columns if not column.is_numeric]
    if pooled:
        rows = db.rows("attributes/personal.with_rare_values", columns=pooled, **context)
        pooled = [pooled[position] for position in sorted(row["position"] for row in rows)]
    steps = {
        column: 10 ** max(1, math.floor(math.log10(personal[column].span / MIN_RARE_VALUES)))
        for column in columns
        if column.is_numeric and column in personal
    }
    if pooled or steps:
        context |= {"pooled": pooled, "steps": steps, "other": OTHER}
        table.replace(
            "attributes/personal.generalised", table=table, carried=carried, columns=columns, **context
        )
    return pooled
