"""How far segments differ from everybody else, in rate and in mix. Arrays hold a figure for each segment."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr, xlogy

from c45core.evaluation.why.counts import Tally

Figures = NDArray[np.float64]

FALSE_ALARMS = 0.01  # the chance that noise alone names anything
NEEDED_EVIDENCE = -math.log(FALSE_ALARMS)


@dataclass(frozen=True)
class Contrast:
    z: Figures  # standard errors from what chance would give; 0 where the tests disagree
    leavers: Figures  # how many more than without that difference

    def evidence(self, comparisons: Figures | float) -> Figures:
        """Minus the log of the p-value, after Bonferroni's correction."""
        return np.asarray(-log_ndtr(-self.z) - np.log(2 * comparisons))


def has_moved(counts: Tally) -> bool:
    """Whether the rate of one group, chosen beforehand, changed beyond chance."""
    z = np.abs(_difference(*counts))
    return bool(Contrast(z, z).evidence(1) > NEEDED_EVIDENCE)


def of_rate(inside: Tally, outside: Tally) -> Contrast:
    """A segment's rate must have moved, and further than the others' both in points and in proportion.

    Either alone would blame an even change on someone: on the risky if all rates double, and on the safe if
    all gain two points.
    """
    before, left_before, now, left_now = inside.T
    others_before, others_left_before, others_now, others_left_now = outside.T
    own = _difference(before, left_before, now, left_now)

    gap = _change(inside) - _change(outside)
    in_points = gap / np.sqrt(_variance(inside) + _variance(outside))

    # With the earlier subscribers scaled by the others' ratio, a segment that kept step shows no change.
    ratio = _smoothed(others_now, others_left_now) / _smoothed(others_before, others_left_before)
    noise = 1 / (left_before + 0.5) + 1 / (left_now + 0.5)
    others_noise = 1 / (others_left_before + 0.5) + 1 / (others_left_now + 0.5)
    in_proportion = _difference(np.maximum(before / ratio, left_before), left_before, now, left_now)
    in_proportion *= np.sqrt(noise / (noise + others_noise))

    tests = np.array([own, in_points, in_proportion]) * np.sign(own)
    leavers = now * np.sign(own) * np.minimum(np.abs(gap), np.abs(_change(inside)))
    return Contrast(np.maximum(tests.min(axis=0), 0), leavers)


def of_mix(inside: Tally, outside: Tally) -> Contrast:
    """A segment's share must have moved, and its rate must differ from that of the others."""
    everybody = inside + outside
    growth = _difference(everybody[:, 0], inside[:, 0], everybody[:, 2], inside[:, 2])
    gained = inside[:, 2] - everybody[:, 2] * _share(everybody[:, 0], inside[:, 0])
    gap, z = rate_gap(inside, outside)
    return Contrast(np.minimum(np.abs(growth), np.abs(z)), gained * gap)


def rate_gap(inside: Tally, outside: Tally) -> tuple[Figures, Figures]:
    """How far the rate lies above the others', and its z. Each side is compared within itself.

    The weights are Mantel and Haenszel's, so a side on which the segment is empty has no say.
    """
    sizes, leavers, others, others_left = inside[:, ::2], inside[:, 1::2], outside[:, ::2], outside[:, 1::2]
    weights = sizes * _share(sizes + others, others)
    weights = _share(weights.sum(axis=1, keepdims=True), weights)
    gap = (weights * (_share(sizes, leavers) - _share(others, others_left))).sum(axis=1)
    return gap, (np.sqrt(weights) * _difference(others, others_left, sizes, leavers)).sum(axis=1)


def _difference(first: Figures, of_first: Figures, second: Figures, of_second: Figures) -> Figures:
    """The signed root of the G-test of two shares, whose tails stay true with few leavers."""
    apart = _likelihood(first, of_first) + _likelihood(second, of_second)
    gain = np.maximum(apart - _likelihood(first + second, of_first + of_second), 0)
    return np.asarray(np.sign(of_second * first - of_first * second) * np.sqrt(2 * gain))


def _likelihood(count: Figures, hits: Figures) -> Figures:
    share = _share(count, hits)
    return np.asarray(xlogy(hits, share) + xlogy(count - hits, 1 - share))


def _change(tally: Tally) -> Figures:
    return _share(tally[:, 2], tally[:, 3]) - _share(tally[:, 0], tally[:, 1])


def _variance(tally: Tally) -> Figures:
    rates = _smoothed(tally[:, ::2], tally[:, 1::2])
    return np.asarray((rates * (1 - rates) / np.maximum(tally[:, ::2], 1)).sum(axis=1))


def _share(count: Figures, hits: Figures) -> Figures:
    return hits / np.where(count > 0, count, 1)


def _smoothed(count: Figures, hits: Figures) -> Figures:
    return (hits + 0.5) / (count + 1)
