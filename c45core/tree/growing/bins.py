"""Bins for numeric attributes: choosing their edges from a sample, and finding each value's bin in SQL."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from c45core.tree.cases import TrainingSession

# Enough rows to place the edges of the bins. Every row still counts in the gains.
SAMPLE_ROWS = 20_000

MAX_GRID_CELLS = 1024


def bin_edges(session: TrainingSession, max_bins: int) -> dict[int, list[float]]:
    """Return for each numeric attribute the upper edge of every bin but the last."""
    samples = sampled_values(session)
    return {attribute: equal_bin_edges(values, max_bins) for attribute, values in samples.items()}


def sampled_values(session: TrainingSession) -> dict[int, NDArray[np.float64]]:
    """Return each numeric attribute's values in a sample that is the same on every engine. NaN is missing."""
    attributes = [index for index, column in enumerate(session.cases.columns) if column.is_numeric]
    if not attributes:
        return {}
    context = {"source": session.source, "attributes": attributes, "size": 2 * SAMPLE_ROWS}

    def draw(share: float, distinct: bool) -> list[NDArray[np.float64]]:
        rows = session.db.fetch("tree/growing/bin_sample", share=share, distinct=distinct, **context)
        return [column.to_numpy() for column in rows.columns]

    sample = draw(share=SAMPLE_ROWS / session.count_rows, distinct=False)
    if session.count_rows > SAMPLE_ROWS and _count_distinct(sample) < SAMPLE_ROWS / 2:
        # Identical rows are sampled together or not at all, so a table full of them is deduplicated first.
        sample = draw(share=1.0, distinct=True)
    return dict(zip(attributes, sample, strict=True))


def _count_distinct(sample: list[NDArray[np.float64]]) -> int:
    """Count the distinct rows. The sample is sorted by a hash of the values, so copies are adjacent."""
    differs = np.logical_or.reduce([np.diff(np.nan_to_num(values)) != 0 for values in sample])
    return int(differs.sum()) + 1


def equal_bin_edges(sample: NDArray[np.float64], max_bins: int) -> list[float]:
    """Fill bins of about equal size from the left. After a very frequent value, the size is recomputed."""
    values, counts = np.unique(sample[~np.isnan(sample)], return_counts=True)
    cumulative = np.cumsum(counts)
    ends: list[int] = []
    start = 0
    while (bins_left := max_bins - len(ends)) > 1 and start < len(values) - 1:
        if len(values) - start > bins_left:
            before = cumulative[start - 1] if start else 0
            goal = before + (cumulative[-1] - before) / bins_left
            start = max(start, int(np.searchsorted(cumulative, goal, side="right")) - 1)
        ends.append(start)
        start += 1
    return [_round_up(float(values[end]), float(values[end + 1])) for end in ends]


def _round_up(value: float, next_value: float) -> float:
    """Return a short number from `value` up to but excluding `next_value`, so that rules read well."""
    for digits in range(3, 17):
        rounded = float(f"{value:.{digits}g}")
        if value <= rounded < next_value:
            return rounded
    return value


@dataclass(frozen=True)
class BinSearch:
    """How SQL finds a value's bin exactly: a guess from an even grid, then a binary search from there.

    A `CASE` over the edges would work, but it has hundreds of nodes, and DuckDB pays for each in every chunk.

    A value is clipped to `low` and `high`. Its grid cell, from 1 up, is then `ceil(value * scale) - offset`.
    A cell's guess is the first bin that overlaps it. `rounds` steps of binary search find the right bin.
    """

    low: float
    high: float
    scale: float
    offset: int
    guesses: list[int]
    rounds: int
    ends: list[float]  # the bins' upper edges, padded with infinity as far as a search can look


def plan_search(edges: list[float]) -> BinSearch:
    """Return the search with the fewest rounds, and of those the one with the coarsest grid."""
    moderate = [edge for edge in edges if abs(edge) < 1e300] or [0.0]
    low, last = moderate[0], moderate[-1]
    # However close the edges lie, a scaled value must fit an integer.
    span = max(last - low, abs(low) * 1e-9, 1e-300)
    finest = math.floor(math.log2(MAX_GRID_CELLS / span))
    # A power of two leaves whole numbers on the borders of cells, where they need no search.
    scales = [2.0**power for power in range(finest - 10, finest + 1)]
    return min((_on_grid(edges, low, last + 1 / scale, scale) for scale in scales), key=lambda s: s.rounds)


def _on_grid(edges: list[float], low: float, high: float, scale: float) -> BinSearch:
    offset = math.ceil(low * scale) - 1
    # This repeats the query's arithmetic, so that it rounds in the same way.
    at, just_above = (
        np.ceil(np.clip(values, low, high) * scale).astype(np.int64) - offset
        for values in (np.array(edges), np.nextafter(edges, np.inf))
    )
    rounds = int(np.bincount(at[at == just_above], minlength=1).max()).bit_length()
    guesses = np.searchsorted(at, np.arange(1, math.ceil(high * scale) - offset + 1)) + 1
    return BinSearch(low, high, scale, offset, guesses.tolist(), rounds, [*edges, *[math.inf] * 2**rounds])
