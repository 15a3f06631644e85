"""Compare a month's churn with that of the months before it, and divide the change among segments."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database, Relation
from c45core.errors import SettingsError
from c45core.evaluation.why.cases import (
    NothingToCompareError,
    choose_months,
    contacts_only,
    labelled_cases,
)
from c45core.evaluation.why.contrasts import NEEDED_EVIDENCE, has_changed, mix_contrast, rate_contrast
from c45core.evaluation.why.counts import (
    PeriodCounts,
    before_and_now,
    count_cells,
    count_segments,
    find_exclusions,
)
from c45core.evaluation.why.grids import Grid, find_grids
from c45core.evaluation.why.result import ChurnChange, Part, Segment, split_change
from c45core.evaluation.why.search import SegmentSearch
from c45core.outcomes.months import outcomes_by_month
from c45core.reading.names import flag_remedy, require_name
from c45core.tree.cases import Column
from c45core.warehouse.contract import MIN_SHARING
from c45core.wording import Message

# Segments are sought in a sample of about this many cells from each period, within bounds on its rows.
# The segments that are found are then counted on all rows.
SAMPLE_CELLS, MIN_SAMPLE_ROWS, MAX_SAMPLE_ROWS = 5_000_000, 60_000, 250_000
ROWS_FOR_EDGES = 20_000
# Only the commonest values are searched, since a rarer one is too small to move the overall rate.
MAX_VALUES_SEARCHED = 200


@dataclass(frozen=True)
class Breakdown:
    """A division of all subscribers into segments. `counts` and `stand_out` have one entry per segment."""

    grids: list[Grid]
    segments: list[Segment]
    counts: PeriodCounts
    stand_out: list[bool]
    exclusions: dict[Segment, tuple[Segment, ...]] = field(default_factory=dict)


def explain_change(
    db: Database, inputs: Inputs, month: str | None = None, *, by: str | None = None
) -> ChurnChange:
    """Search for the segments that explain a change, or break it down by the attribute `by`.

    The result may show the values of any of `inputs`, so the caller must have screened them.
    """
    months = choose_months(db, month)
    columns = {column.name: column for column in inputs.attributes}
    if by is not None:
        by = require_name(Message("why_comparison"), by, list(columns), flag_remedy("--by"))
    with labelled_cases(db, months, inputs) as cases:
        if by is None:
            breakdown = _by_search(db, cases, inputs.attributes, len(months.earlier))
        else:
            breakdown = _by_column(db, cases, columns[by], len(months.earlier))
    counts = breakdown.counts
    before, now = before_and_now(counts.sum(axis=0))
    if not (before.subscribers and now.subscribers):
        raise NothingToCompareError("why_nobody_eligible", month=months.now.name)
    # A named segment grows at the cost of everybody else, so their rate is the baseline for a change of mix.
    baseline = (before_and_now(counts[-1])[0] if by is None else before).rate or 0
    parts = [
        Part(
            tuple(grid.attribute for grid in breakdown.grids),
            segment,
            *periods,
            periods[0].subscribers / before.subscribers,
            periods[1].subscribers / now.subscribers,
            *split_change(*periods, before, now, baseline),
            stands_out=stands_out,
            excluded=breakdown.exclusions.get(segment, ()),
        )
        for segment, periods, stands_out in zip(
            breakdown.segments, map(before_and_now, counts), breakdown.stand_out, strict=True
        )
    ]
    return ChurnChange(
        month=months.now.name,
        earlier=tuple(snapshot.name for snapshot in months.earlier),
        by=by,
        before=before,
        now=now,
        is_beyond_chance=has_changed(counts.sum(axis=0)),
        parts=tuple(parts),
        rest_has_moved=has_changed(counts[np.logical_not(breakdown.stand_out)].sum(axis=0)),
        contacts_only=contacts_only(db, months),
        horizon=outcomes_by_month(db)[months.now.name].horizon or 1,
        is_eligible_only=bool(inputs.contract.eligible),
    )


def explain_if_possible(db: Database, inputs: Inputs, month: str | None = None) -> ChurnChange | None:
    """Return None where no comparison can be made. The report is written without one."""
    try:
        return explain_change(db, inputs, month)
    except (NothingToCompareError, SettingsError):  # An early month may lack a column that eligibility needs.
        return None


def _by_search(db: Database, cases: Relation, columns: Sequence[Column], months_before: int) -> Breakdown:
    grids, segments = _search_sample(db, cases, columns, months_before) if columns else ([], [])
    counts = count_segments(db, cases, grids, segments)
    stand_out = [*(True for _ in segments), False]
    return Breakdown(grids, [*segments, ()], counts, stand_out, find_exclusions(db, cases, grids, segments))


def _search_sample(
    db: Database, cases: Relation, columns: Sequence[Column], months_before: int
) -> tuple[list[Grid], list[Segment]]:
    before, now = before_and_now(count_segments(db, cases, [], [])[0])
    sizes = {"before": before.subscribers, "now": now.subscribers}

    def shares(rows: float) -> dict[str, float]:
        return {period: min(1.0, rows / max(size, 1)) for period, size in sizes.items()}

    sample_rows = min(max(SAMPLE_CELLS / len(columns), MIN_SAMPLE_ROWS), MAX_SAMPLE_ROWS)
    with (
        db.create_temp_table("evaluation/why/cases.sample", table=cases, **shares(sample_rows)) as sample,
        db.create_temp_view("evaluation/why/cases.sample", table=sample, **shares(ROWS_FOR_EDGES / 2)) as few,
    ):
        # A column that one month lacks would look like a change among the subscribers.
        is_filled = db.row("evaluation/why/cases.filled", table=sample, columns=columns)
        filled = [column for column in columns if is_filled[column.source]]
        grids = find_grids(db, sample, filled, MAX_VALUES_SEARCHED, few)
        return grids, SegmentSearch(db, sample, grids, months_before).run() if grids else []


def _by_column(db: Database, cases: Relation, column: Column, months_before: int) -> Breakdown:
    (grid,) = find_grids(db, cases, [column], max_values=None)
    (counts,) = count_cells(db, cases, [grid])
    grid, counts = _merge_small_ranges(grid, counts, months_before)
    cells = np.flatnonzero(counts.any(axis=1))
    counts = counts[cells]
    others = counts.sum(axis=0) - counts
    stand_out = np.zeros(len(cells), dtype=bool)
    for contrast in (rate_contrast(counts, others), mix_contrast(counts, others)):
        stand_out |= contrast.evidence(2 * max(len(cells), 1)) > NEEDED_EVIDENCE
    segments: list[Segment] = [(grid.condition(0, cell, cell),) for cell in cells.tolist()]
    return Breakdown([grid], segments, counts, stand_out.tolist())


def _merge_small_ranges(grid: Grid, counts: PeriodCounts, months_before: int) -> tuple[Grid, PeriodCounts]:
    """Merge each range that holds too few subscribers with its neighbour."""
    while (
        grid.edges
        and (sizes := np.maximum(counts[:-1, 0] / months_before, counts[:-1, 2])).min() < MIN_SHARING
    ):
        edge = min(int(sizes.argmin()), len(grid.edges) - 1)
        grid = replace(grid, edges=grid.edges[:edge] + grid.edges[edge + 1 :])
        counts = np.vstack([counts[:edge], counts[edge] + counts[edge + 1], counts[edge + 2 :]])
    return grid, counts
