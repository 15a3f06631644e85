"""Significance tests of how a segment's change differs from everybody else's, in rate and in mix.

A change of rate means that the same kind of subscriber leaves more or less often. A change of mix means that
a risky or safe segment has grown or shrunk. Every array has one entry for each segment.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr, ndtr, xlogy

from c45core.evaluation.why.counts import PeriodCounts

Floats = NDArray[np.float64]

ALPHA = 0.01  # the probability that noise alone makes any segment stand out
NEEDED_EVIDENCE = -math.log(ALPHA)


@dataclass(frozen=True)
class Contrast:
    z: Floats  # the z-score of the difference; 0 where the tests disagree
    leavers: Floats  # the extra leavers that the difference accounts for

    def evidence(self, comparisons: Floats | float) -> Floats:
        """Return minus the log of the p-value, after Bonferroni's correction."""
        return np.asarray(-log_ndtr(-self.z) - np.log(2 * comparisons))


def has_changed(counts: PeriodCounts) -> bool:
    """Return whether the churn rate of one group, chosen beforehand, changed significantly."""
    return bool(2 * ndtr(-np.abs(_g_test(*counts))) < ALPHA)


def rate_contrast(inside: PeriodCounts, outside: PeriodCounts) -> Contrast:
    """Test whether a segment's rate changed, and by more than the others' in both points and proportion.

    Either test alone would attribute a uniform change to some segment: to a risky one if all rates double,
    and to a safe one if all rates rise by two points.
    """
    before, left_before, now, left_now = inside.T
    others_before, others_left_before, others_now, others_left_now = outside.T
    own = _g_test(before, left_before, now, left_now)

    gap = _change(inside) - _change(outside)
    in_points = gap / np.sqrt(_variance(inside) + _variance(outside))

    # With the earlier subscribers scaled by the others' ratio, a segment with the same ratio shows no change.
    ratio = _smoothed(others_now, others_left_now) / _smoothed(others_before, others_left_before)
    noise = 1 / (left_before + 0.5) + 1 / (left_now + 0.5)
    others_noise = 1 / (others_left_before + 0.5) + 1 / (others_left_now + 0.5)
    in_proportion = _g_test(np.maximum(before / ratio, left_before), left_before, now, left_now)
    in_proportion *= np.sqrt(noise / (noise + others_noise))

    tests = np.array([own, in_points, in_proportion]) * np.sign(own)
    leavers = now * np.sign(own) * np.minimum(np.abs(gap), np.abs(_change(inside)))
    return Contrast(np.maximum(tests.min(axis=0), 0), leavers)


def mix_contrast(inside: PeriodCounts, outside: PeriodCounts) -> Contrast:
    """Test whether a segment's share changed while its churn rate differs from the others'."""
    everybody = inside + outside
    growth = _g_test(everybody[:, 0], inside[:, 0], everybody[:, 2], inside[:, 2])
    gained = inside[:, 2] - everybody[:, 2] * _share(everybody[:, 0], inside[:, 0])
    gap, z = rate_gap(inside, outside)
    return Contrast(np.minimum(np.abs(growth), np.abs(z)), gained * gap)


def rate_gap(inside: PeriodCounts, outside: PeriodCounts) -> tuple[Floats, Floats]:
    """Return how far the rate lies above the others', and its z. The comparison is within each period.

    The weights are Mantel and Haenszel's, so a period in which the segment is empty gets no weight.
    """
    sizes, leavers, others, others_left = inside[:, ::2], inside[:, 1::2], outside[:, ::2], outside[:, 1::2]
    weights = sizes * _share(sizes + others, others)
    weights = _share(weights.sum(axis=1, keepdims=True), weights)
    gap = (weights * (_share(sizes, leavers) - _share(others, others_left))).sum(axis=1)
    return gap, (np.sqrt(weights) * _g_test(others, others_left, sizes, leavers)).sum(axis=1)


def _g_test(first: Floats, of_first: Floats, second: Floats, of_second: Floats) -> Floats:
    """Return the signed root of the G statistic for two shares. Its tails are accurate with few leavers."""
    apart = _likelihood(first, of_first) + _likelihood(second, of_second)
    gain = np.maximum(apart - _likelihood(first + second, of_first + of_second), 0)
    return np.asarray(np.sign(of_second * first - of_first * second) * np.sqrt(2 * gain))


def _likelihood(count: Floats, hits: Floats) -> Floats:
    share = _share(count, hits)
    return np.asarray(xlogy(hits, share) + xlogy(count - hits, 1 - share))


def _change(counts: PeriodCounts) -> Floats:
    return _share(counts[:, 2], counts[:, 3]) - _share(counts[:, 0], counts[:, 1])


def _variance(counts: PeriodCounts) -> Floats:
    rates = _smoothed(counts[:, ::2], counts[:, 1::2])
    return np.asarray((rates * (1 - rates) / np.maximum(counts[:, ::2], 1)).sum(axis=1))


def _share(count: Floats, hits: Floats) -> Floats:
    return hits / np.where(count > 0, count, 1)


def _smoothed(count: Floats, hits: Floats) -> Floats:
    return (hits + 0.5) / (count + 1)
