"""From log odds to whole points."""

from dataclasses import dataclass, replace

import numpy as np

from c45core.scorecard.regression import Patterns, Regression, regress

# What the strongest rule may be worth. Small numbers are easier to add up, and make a shorter table.
TOP_POINTS = range(5, 31)
# Rounding may cost this share of the deviance that the rules save.
ROUNDING_LOSS = 0.003


@dataclass(frozen=True)
class Scale:
    points: list[int]
    base: float
    per_point: float
    deviance: float


def whole_points(patterns: Patterns, regression: Regression) -> Scale:
    """Return the smallest points that fit about as well as the exact worths."""
    worths = regression.worths[1:]
    nothing = _scale(patterns, [0] * len(worths), 0.0)
    if not worths.any():
        return nothing
    exact = patterns.deviance(patterns.log_odds(regression.worths))
    units = [float(np.abs(worths).max()) / top for top in TOP_POINTS]
    scales = [_scale(patterns, [round(worth / unit) for worth in worths.tolist()], unit) for unit in units]
    enough = exact + ROUNDING_LOSS * (nothing.deviance - exact)
    return min(scales, key=lambda scale: max(scale.deviance, enough))


def _scale(patterns: Patterns, points: list[int], per_point: float) -> Scale:
    """The base is fitted again, so that the mean risk stays the share of leavers."""
    offsets = patterns.log_odds(per_point * np.array([0, *points]))
    [base] = regress(replace(patterns, meets=patterns.meets[:, :1]), 0.0, offsets).worths.tolist()
    return Scale(points, round(base, 6), round(per_point, 6), patterns.deviance(base + offsets))
