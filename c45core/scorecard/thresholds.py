"""The numbers that a condition may compare with: about evenly spread, and as round as the data allows."""

import math
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from c45core.tree.growing.bins import equal_bin_edges

BINS = 32
# An edge may pass this share of a bin's cases on its way to a rounder number.
LEEWAY = 0.4


def round_edges(sample: NDArray[np.float64]) -> list[float]:
    """Return the edges of bins of about equal size, each moved to the roundest number nearby."""
    values = np.sort(sample[~np.isnan(sample)])
    leeway = int(LEEWAY * len(values) / BINS)
    edges = set()
    for edge in equal_bin_edges(sample, BINS):
        below = int(np.searchsorted(values, edge, side="right"))
        # Both sides keep some of their cases, so a rare extreme value keeps its edge.
        reach = min(leeway, below // 2, (len(values) - below) // 2)
        edges.add(_roundest(float(values[below - 1 - reach]), float(values[below + reach]), edge))
    return sorted(edges)


def _roundest(least: float, beyond: float, near: float) -> float:
    """Return the roundest number from `least` up to but excluding `beyond`, and of those the nearest."""
    if least <= 0 < beyond:
        return 0.0
    if not math.isfinite(beyond - least):
        return near
    top = math.floor(math.log10(max(abs(least), abs(beyond))))
    for power in range(top, top - 15, -1):
        for step in (Decimal(5).scaleb(power), Decimal(1).scaleb(power)):
            floor = math.floor(Decimal(repr(near)) / step)
            for multiple in (floor, floor + 1):
                if least <= (number := float(multiple * step)) < beyond:
                    return number
    return near
