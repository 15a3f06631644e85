"""Counting subscribers and leavers: in every cell of every attribute at once, or in a few segments."""

from collections.abc import Sequence
from itertools import combinations, compress

import numpy as np
from numpy.typing import NDArray

from c45core.engine.database import Database, Relation
from c45core.evaluation.why.grids import Grid
from c45core.evaluation.why.result import Count, Segment
from c45core.tree.using.dialects import DIALECTS

# A row for each cell or segment: subscribers before, leavers before, subscribers now, leavers now.
Tally = NDArray[np.float64]


def count_cells(
    db: Database,
    table: Relation,
    grids: Sequence[Grid],
    within: Segment = (),
    outside: Sequence[Segment] = (),
) -> list[Tally]:
    """One scan, which returns a tally for each grid."""
    rows = db.rows(
        "evaluation/why/counts.cells",
        table=table,
        grids=grids,
        within=_segment_sql(within, grids),
        outside=[_segment_sql(segment, grids) for segment in outside],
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


def count_segments(
    db: Database, table: Relation, grids: Sequence[Grid], segments: Sequence[Segment]
) -> Tally:
    """A subscriber counts in the first segment that fits. The last row is of everybody else."""
    tests = [_segment_sql(segment, grids) for segment in segments]
    tally = np.zeros((len(segments) + 1, 4))
    for row in db.rows("evaluation/why/counts.segments", table=table, segments=tests):
        side = 2 * row["is_now"]
        tally[row["segment"], side : side + 2] = row["count_rows"], row["count_leavers"]
    return tally


def find_exclusions(
    db: Database, table: Relation, grids: Sequence[Grid], segments: Sequence[Segment]
) -> dict[Segment, tuple[Segment, ...]]:
    """For each segment, the earlier ones that hold some of its subscribers."""
    if not (pairs := list(combinations(range(len(segments)), 2))):
        return {}
    overlaps = [_segment_sql(segments[first] + segments[second], grids) for first, second in pairs]
    row = db.row("evaluation/why/counts.overlaps", table=table, overlaps=overlaps)
    shared = list(compress(pairs, row["is_shared"]))
    return {
        segment: tuple(segments[first] for first, second in shared if second == place)
        for place, segment in enumerate(segments)
    }


def _segment_sql(segment: Segment, grids: Sequence[Grid]) -> str:
    """Return SQL that says whether a row is in the segment. It is never NULL, so it can be negated."""
    attributes = [grid.attribute for grid in grids]
    tests = [
        DIALECTS["duckdb"].condition(condition, attributes, grids[condition.attribute].column.source)
        for condition in segment
    ]
    return f"coalesce({' and '.join(tests) or 'true'}, false)"


def before_and_now(row: Tally) -> tuple[Count, Count]:
    return Count(int(row[0]), int(row[1])), Count(int(row[2]), int(row[3]))
