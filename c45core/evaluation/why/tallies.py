"""Counting subscribers and leavers: in every cell of every attribute at once, or in a few segments."""

from collections.abc import Sequence
from itertools import combinations, compress

import numpy as np
from numpy.typing import NDArray

from c45core.engine.database import Database
from c45core.evaluation.why.grids import Grid
from c45core.evaluation.why.result import Condition, Count

# A row for each cell or segment: subscribers before, leavers before, subscribers now, leavers now.
Tally = NDArray[np.float64]
Segment = tuple[Condition, ...]


def count_cells(
    db: Database, table: str, grids: Sequence[Grid], within: Segment = (), outside: Sequence[Segment] = ()
) -> list[Tally]:
    """One scan, which returns a tally for each grid."""
    rows = db.rows(
        "evaluation/why/counts.cells",
        table=table,
        grids=grids,
        sources={grid.column.name: grid.column.source for grid in grids},
        within=within,
        outside=outside,
    )
    tallies = [np.zeros((grid.missing + 1, 4)) for grid in grids]
    for row in rows:
        side = 2 * row["is_now"]
        for grid, tally in zip(grids, tallies, strict=True):
            found = dict(row[grid.column.source] or ())
            cells = [found.get(key, 0) for key in (*grid.edges, *grid.values)]
            known = sum(found.values())
            cells += [known - sum(cells), row["count_rows"] - known]
            tally[:, side] += cells
            tally[:, side + 1] += np.multiply(cells, row["churned"])
    return tallies


def count_segments(db: Database, table: str, grids: Sequence[Grid], segments: Sequence[Segment]) -> Tally:
    """A subscriber counts in the first segment that fits. The last row is of everybody else."""
    sources = {grid.column.name: grid.column.source for grid in grids}
    tally = np.zeros((len(segments) + 1, 4))
    for row in db.rows("evaluation/why/counts.segments", table=table, sources=sources, segments=segments):
        side = 2 * row["is_now"]
        tally[row["segment"], side : side + 2] = row["count_rows"], row["count_leavers"]
    return tally


def find_exclusions(
    db: Database, table: str, grids: Sequence[Grid], segments: Sequence[Segment]
) -> dict[Segment, tuple[Segment, ...]]:
    """For each segment, the earlier ones that hold some of its subscribers."""
    if not (pairs := list(combinations(range(len(segments)), 2))):
        return {}
    sources = {grid.column.name: grid.column.source for grid in grids}
    row = db.row(
        "evaluation/why/counts.overlaps", table=table, sources=sources, segments=segments, pairs=pairs
    )
    shared = list(compress(pairs, row["is_shared"]))
    return {
        segment: tuple(segments[first] for first, second in shared if second == place)
        for place, segment in enumerate(segments)
    }


def before_and_now(row: Tally) -> tuple[Count, Count]:
    return Count(int(row[0]), int(row[1])), Count(int(row[2]), int(row[3]))
