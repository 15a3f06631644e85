"""Comparing a month's churn with that of the months before it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from c45core.attributes.inputs import Inputs
from c45core.attributes.personal import MIN_SHARING
from c45core.engine.database import Database
from c45core.errors import SettingsError
from c45core.evaluation.why.cases import (
    CASES,
    ELIGIBLE,
    SUBSCRIBERS,
    Months,
    NothingToCompareError,
    choose_months,
    contacts_only,
    view_cases,
)
from c45core.evaluation.why.contrasts import NEEDED_EVIDENCE, has_moved, of_mix, of_rate
from c45core.evaluation.why.grids import Grid, find_grids
from c45core.evaluation.why.result import Part, Why, split_change
from c45core.evaluation.why.search import SegmentSearch
from c45core.evaluation.why.tallies import (
    Segment,
    Tally,
    before_and_now,
    count_cells,
    count_segments,
    find_exclusions,
)
from c45core.outcomes.months import outcomes_by_month
from c45core.reading.names import require_name
from c45core.tree.cases import Column

SAMPLE, DRAWN = "why_sample", "why_drawn"
# On each side, segments are sought among so many cells, within bounds on the rows. All rows are then counted.
SAMPLE_CELLS, FEWEST_SAMPLED, MOST_SAMPLED = 5_000_000, 60_000, 250_000
ROWS_FOR_EDGES = 20_000
MOST_VALUES_SOUGHT = 200

# The parts, their counts, which stand out, and the earlier parts that each leaves out.
Division = tuple[list[Segment], Tally, list[bool], dict[Segment, tuple[Segment, ...]]]


def explain_change(
    db: Database,
    inputs: Inputs,
    month: str | None = None,
    *,
    by: str | None = None,
) -> Why:
    """Values of any of `inputs` may be shown, so they must be screened. `by` names one of them."""
    months = choose_months(db, month)
    columns = {column.name: column for column in inputs.attributes}
    if by is not None:
        by = require_name("The comparison", by, list(columns), "Name another with --by.")
    with db.temporary(CASES, SUBSCRIBERS, ELIGIBLE, SAMPLE, DRAWN):
        view_cases(db, months.snapshots, inputs)
        segments, tally, stand_out, exclusions = (
            _unasked(db, months, inputs.attributes) if by is None else _by_column(db, months, columns[by])
        )
    before, now = before_and_now(tally.sum(axis=0))
    if not (before.subscribers and now.subscribers):
        raise NothingToCompareError(
            f"{months.now.name} or the months before it have no eligible subscriber. Widen the condition."
        )
    # Named segments grow at the cost of everybody else, who so have no part in the mix.
    usual = (before_and_now(tally[-1])[0] if by is None else before).rate or 0
    parts = [
        Part(
            segment,
            *counts,
            counts[0].subscribers / before.subscribers,
            counts[1].subscribers / now.subscribers,
            *split_change(*counts, before, now, usual),
            stands_out=stands_out,
            excluded=exclusions.get(segment, ()),
        )
        for segment, counts, stands_out in zip(segments, map(before_and_now, tally), stand_out, strict=True)
    ]
    return Why(
        month=months.now.name,
        earlier=tuple(snapshot.name for snapshot in months.earlier),
        by=by,
        before=before,
        now=now,
        is_beyond_chance=has_moved(tally.sum(axis=0)),
        parts=tuple(parts),
        rest_has_moved=has_moved(tally[np.logical_not(stand_out)].sum(axis=0)),
        contacts_only=contacts_only(db, months),
        horizon=outcomes_by_month(db)[months.now.name].horizon or 1,
        is_eligible_only=bool(inputs.contract.eligible),
    )


def explain_if_possible(db: Database, inputs: Inputs, month: str | None = None) -> Why | None:
    """For the report, which goes on without a comparison."""
    try:
        return explain_change(db, inputs, month)
    except (NothingToCompareError, SettingsError):  # An early month may lack what eligibility asks for.
        return None


def _unasked(db: Database, months: Months, columns: Sequence[Column]) -> Division:
    grids: list[Grid] = []
    segments: list[Segment] = []
    if columns:
        wanted = min(max(SAMPLE_CELLS / len(columns), FEWEST_SAMPLED), MOST_SAMPLED)
        sizes = db.row("evaluation/why/counts.sides", table=CASES)
        shares = {side: min(1.0, wanted / max(size, 1)) for side, size in sizes.items()}
        db.keep(SAMPLE, "evaluation/why/sample.rows", table=CASES, **shares)
        fewer = {side: min(1.0, ROWS_FOR_EDGES / 2 / max(size, 1)) for side, size in sizes.items()}
        db.view(DRAWN, "evaluation/why/sample.rows", table=SAMPLE, **fewer)
        # A column that one month lacks would pass for a change among the subscribers.
        is_filled = db.row("evaluation/why/sample.filled", table=SAMPLE, columns=columns)
        filled = [column for column in columns if is_filled[column.source]]
        grids = find_grids(db, SAMPLE, filled, MOST_VALUES_SOUGHT, DRAWN)
    if grids:
        segments = SegmentSearch(db, SAMPLE, grids, len(months.earlier)).run()
    tally, exclusions = (
        count_segments(db, CASES, grids, segments),
        find_exclusions(db, CASES, grids, segments),
    )
    return [*segments, ()], tally, [*(True for _ in segments), False], exclusions


def _by_column(db: Database, months: Months, column: Column) -> Division:
    (grid,) = find_grids(db, CASES, [column], most_values=None)
    (tally,) = count_cells(db, CASES, [grid])
    grid, tally = _without_small_ranges(grid, tally, len(months.earlier))
    cells = np.flatnonzero(tally.any(axis=1))
    tally = tally[cells]
    others = tally.sum(axis=0) - tally
    stand_out = np.zeros(len(cells), dtype=bool)
    for contrast in (of_rate(tally, others), of_mix(tally, others)):
        stand_out |= contrast.evidence(2 * max(len(cells), 1)) > NEEDED_EVIDENCE
    return [(grid.condition(cell, cell),) for cell in cells.tolist()], tally, stand_out.tolist(), {}


def _without_small_ranges(grid: Grid, tally: Tally, months_before: int) -> tuple[Grid, Tally]:
    """A range that holds too few joins its neighbour."""
    while (
        grid.edges and (sizes := np.maximum(tally[:-1, 0] / months_before, tally[:-1, 2])).min() < MIN_SHARING
    ):
        edge = min(int(sizes.argmin()), len(grid.edges) - 1)
        grid = replace(grid, edges=grid.edges[:edge] + grid.edges[edge + 1 :])
        tally = np.vstack([tally[:edge], tally[edge] + tally[edge + 1], tally[edge + 2 :]])
    return grid, tally
