"""How SQL finds a value's bin exactly: a guess from an even grid, then a binary search from there.

A `CASE` over the edges would do, but it has hundreds of nodes, and DuckDB pays for each in every chunk.
"""

import math
from dataclasses import dataclass

import numpy as np

MOST_CELLS = 1024


@dataclass(frozen=True)
class BinSearch:
    """A value is held between `low` and `high`. Its cell, from 1 up, is then `ceil(value * scale) - offset`.

    A cell's guess is the first bin that reaches into it. `rounds` of halving settle on the right one.
    """

    low: float
    high: float
    scale: float
    offset: int
    guesses: list[int]
    rounds: int
    ends: list[float]  # of the bins, and infinite as far as a search can look


def plan_search(edges: list[float]) -> BinSearch:
    """Return the search with the fewest rounds, and of those the one with the coarsest grid."""
    moderate = [edge for edge in edges if abs(edge) < 1e300] or [0.0]
    low, last = moderate[0], moderate[-1]
    # However close the edges lie, a scaled value must fit an integer.
    span = max(last - low, abs(low) * 1e-9, 1e-300)
    finest = math.floor(math.log2(MOST_CELLS / span))
    # A power of two leaves whole numbers on the borders of cells, where they need no search.
    scales = [2.0**power for power in range(finest - 10, finest + 1)]
    return min((_on_grid(edges, low, last + 1 / scale, scale) for scale in scales), key=lambda s: s.rounds)


def _on_grid(edges: list[float], low: float, high: float, scale: float) -> BinSearch:
    offset = math.ceil(low * scale) - 1
    # The arithmetic is the query's own, so that its rounding is allowed for.
    at, just_above = (
        np.ceil(np.clip(values, low, high) * scale).astype(np.int64) - offset
        for values in (np.array(edges), np.nextafter(edges, np.inf))
    )
    rounds = int(np.bincount(at[at == just_above], minlength=1).max()).bit_length()
    guesses = np.searchsorted(at, np.arange(1, math.ceil(high * scale) - offset + 1)) + 1
    return BinSearch(low, high, scale, offset, guesses.tolist(), rounds, [*edges, *[math.inf] * 2**rounds])
