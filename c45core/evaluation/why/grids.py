"""Divide each attribute into cells: the values that enough subscribers share, or ranges with round edges."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from c45core.engine.database import Database, Relation
from c45core.tree.cases import Column
from c45core.tree.model import OTHER, Attribute, Condition
from c45core.warehouse.contract import MIN_SHARING

# An edge is the roundest number between two neighbours among these percentiles. They are denser in the tails,
# where the causes of a change tend to lie.
FINE = (0, 1, 2, 4, 6, 8, 11, 14, *range(18, 83, 4), 86, 89, 92, 94, 96, 98, 99, 100)
COARSE = (2, 10, 30, 50, 70, 90, 98)
MAX_RANGES_LISTED = 12


@dataclass(frozen=True)
class Grid:
    """One attribute's cells, numbered from 0. The last cell holds the missing values.

    A number has a cell up to each edge, and one above the last edge. A category has a cell for each of
    `values`, and one for all other values.
    """

    column: Column
    edges: tuple[float, ...] = ()
    values: tuple[str, ...] = ()
    is_whole: bool = False
    lowest: float | None = None

    @property
    def missing(self) -> int:
        return len(self.edges) + len(self.values) + 1

    @property
    def attribute(self) -> Attribute:
        if self.column.is_numeric:
            return Attribute(self.column.name)
        # OTHER comes first, so that a real value which is spelt the same is not mistaken for it.
        return Attribute(self.column.name, (OTHER, *self.values), has_others=True)

    def condition(self, attribute: int, first: int, last: int) -> Condition:
        """Return the condition for a run of cells. `attribute` is this grid's position among all grids."""
        if first == self.missing:
            return Condition(attribute, only_missing=True)
        if not self.column.is_numeric:
            return Condition(attribute, among=(first + 1 if first < len(self.values) else 0,))
        above = self.edges[first - 1] if first else None
        up_to = self.edges[last] if last < len(self.edges) else None
        is_next = self.is_whole and above is not None and up_to == above + 1
        if is_next or (above is None and up_to is not None and up_to == self.lowest):
            return Condition(attribute, equal_to=up_to)
        return Condition(attribute, above, up_to)


def find_grids(
    db: Database,
    table: Relation,
    columns: Sequence[Column],
    max_values: int | None,
    sample: Relation | None = None,
) -> list[Grid]:
    """Return a grid for each column. Percentiles are taken from `sample`, if there is one.

    Without `max_values`, the cells are to be listed for a reader, so numbers get fewer ranges.
    """
    numbers = [column for column in columns if column.is_numeric]
    categories = [column for column in columns if not column.is_numeric]
    grids = {}
    if numbers:
        spreads = db.row("evaluation/why/grids.spreads", table=sample or table, columns=numbers)
        months = spreads["count_months"]
        for column in numbers:
            spread = spreads[column.source]
            # This percentage of the rows covers at least MIN_SHARING different subscribers.
            min_percent = 100 * MIN_SHARING * months / max(spread["count_rows"], 1) + 1
            edges = _edges(spread["percentiles"], FINE, min_percent)
            if max_values is None and len(edges) >= MAX_RANGES_LISTED:
                edges = _edges(spread["percentiles"], COARSE, min_percent)
            lowest = spread["percentiles"][0] if edges else None
            grids[column] = Grid(column, edges, is_whole=bool(spread["is_whole"]), lowest=lowest)
    if categories:
        context = {"table": table, "columns": categories, "min_size": MIN_SHARING, "max_values": max_values}
        shared = {row["source"]: row["shared"] for row in db.rows("evaluation/why/grids.values", **context)}
        grids |= {column: Grid(column, values=tuple(shared[column.source] or ())) for column in categories}
    return [grids[column] for column in columns]


def _edges(
    percentiles: Sequence[float] | None, marks: Sequence[int], min_percent: float
) -> tuple[float, ...]:
    """Choose each edge within a span of at least `min_percent` of the rows, so that it identifies nobody."""
    if not percentiles:
        return ()
    spaced = [marks[0]]
    for mark in marks[1:]:
        if mark - spaced[-1] >= min_percent:
            spaced.append(mark)
    edges = {_roundest(percentiles[low], percentiles[high]) for low, high in pairwise(spaced)}
    return tuple(sorted(edge for edge in edges if percentiles[0] <= edge < percentiles[-1]))


def _roundest(low: float, high: float) -> float:
    if low == high:
        return low + 0.0
    if low <= 0 <= high:
        return 0.0
    middle = low / 2 + high / 2
    top = math.floor(math.log10(max(abs(low), abs(high))))
    for power in range(top, max(top - 16, -300), -1):
        for step in (10.0**power, 10.0**power / 2):
            edge = float(f"{np.round(middle / step) * step:.15g}")
            if low <= edge <= high:
                return edge
    return middle
