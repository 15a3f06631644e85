"""Every condition that a segment may be made of, with its counts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from c45core.evaluation.why.grids import Grid
from c45core.evaluation.why.result import Condition
from c45core.evaluation.why.tallies import Tally


@dataclass(frozen=True)
class Conditions:
    """Each is a run of one grid's cells. The arrays hold a figure for each."""

    grids: Sequence[Grid]
    grid: np.ndarray  # its position
    first: np.ndarray
    last: np.ndarray
    is_closed: np.ndarray  # a range with two edges
    comparisons: np.ndarray  # an attribute with many conditions gets no larger share of the false alarms

    def __getitem__(self, index: int) -> Condition:
        return self.grids[self.grid[index]].condition(self.first[index], self.last[index])

    def counts(self, tallies: Sequence[Tally]) -> Tally:
        running = np.vstack([np.zeros(4), *tallies]).cumsum(axis=0)
        start = np.cumsum([0, *map(len, tallies)])[self.grid]
        return np.asarray(running[start + self.last + 1] - running[start + self.first])


def list_conditions(grids: Sequence[Grid]) -> Conditions:
    runs = []
    for position, grid in enumerate(grids):
        # The pooled rare values are no segment that anyone could act on.
        values = np.arange(len(grid.values))
        ends = np.triu_indices(grid.missing) if grid.column.is_numeric else (values, values)
        first, last = (np.append(end, grid.missing) for end in ends)
        is_closed = (first > 0) & (last < grid.missing - 1) & grid.column.is_numeric
        alike = np.where(is_closed, is_closed.sum(), (~is_closed).sum())
        runs.append((np.full(len(first), position), first, last, is_closed, alike * float(len(grids))))
    return Conditions(grids, *map(np.concatenate, zip(*runs, strict=True)))
