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
PeriodCounts = NDArray[np.float64]


def count_cells(
    db: Database,
    table: Relation,
    grids: Sequence[Grid],
    within: Segment = (),
    outside: Sequence[Segment] = (),
) -> list[PeriodCounts]:
    """Return the counts of each grid's cells, from one scan."""
    rows = db.rows(
        "evaluation/why/counts.cells",
        table=table,
        grids=grids,
        within=_segment_sql(within, grids),
        outside=[_segment_sql(segment, grids) for segment in outside],
    )
    by_grid = [np.zeros((grid.missing + 1, 4)) for grid in grids]
    for row in rows:
        period = 2 if row["is_now"] else 0
        for grid, counts in zip(grids, by_grid, strict=True):
            histogram = dict(row[grid.column.source] or ())
            cells = [histogram.get(key, 0) for key in (*grid.edges, *grid.values)]
            known = sum(histogram.values())
            cells += [known - sum(cells), row["count_rows"] - known]
            counts[:, period] += cells
            if row["churned"]:
                counts[:, period + 1] += cells
    return by_grid


def count_segments(
    db: Database, table: Relation, grids: Sequence[Grid], segments: Sequence[Segment]
) -> PeriodCounts:
    """Count each subscriber in the first segment that fits. The last row counts everybody else."""
    tests = [_segment_sql(segment, grids) for segment in segments]
    counts = np.zeros((len(segments) + 1, 4))
    for row in db.rows("evaluation/why/counts.segments", table=table, segments=tests):
        period = 2 if row["is_now"] else 0
        counts[row["segment"], period : period + 2] = row["count_rows"], row["count_leavers"]
    return counts


def find_exclusions(
    db: Database, table: Relation, grids: Sequence[Grid], segments: Sequence[Segment]
) -> dict[Segment, tuple[Segment, ...]]:
    """Return for each segment the earlier segments that contain some of its subscribers."""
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


def before_and_now(row: PeriodCounts) -> tuple[Count, Count]:
    return Count(int(row[0]), int(row[1])), Count(int(row[2]), int(row[3]))
