"""Fit each rule's coefficient by ridge logistic regression, and round the coefficients to whole points."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Only so that the base stays finite where all cases are of one class.
BASE_RIDGE = 1e-3
MOST_STEPS = 100
# A new rule is judged under this many times the ridge, which keeps out rules of a few cases.
NEWCOMER_RIDGES = 4

# What the strongest rule may be worth. Small numbers are easier to add up, and make a shorter table.
TOP_POINTS = range(5, 31)
# Rounding may cost this share of the deviance that the rules save.
ROUNDING_LOSS = 0.001


@dataclass(frozen=True)
class Patterns:
    """A row for each set of rules that some case meets. `meets` has a column of ones, then one a rule."""

    meets: Floats
    weights: Floats
    leavers: Floats

    def log_odds(self, worths: Floats) -> Floats:
        return np.asarray((self.meets * worths).sum(axis=1))

    def deviance(self, log_odds: Floats) -> float:
        return 2 * float((self.weights * np.logaddexp(0, log_odds) - self.leavers * log_odds).sum())


@dataclass(frozen=True)
class Regression:
    """`worths` holds the base and then the rules' log odds; `covariance` is the inverse of their Hessian."""

    worths: Floats
    covariance: Floats
    ridge: float

    def gains(self, sums: Floats) -> Floats:
        """Return about how much each new rule would lower the deviance, once all worths are fitted again.

        A row of `sums` is over a new rule's cases: their residuals, their curvatures, and the curvatures of
        those that meet each present rule. What the present rules can stand in for does not count.
        """
        overlaps = sums[:, 1:]
        explained = (np.einsum("ij,jk->ik", overlaps, self.covariance) * overlaps).sum(axis=1)
        unexplained = np.maximum(sums[:, 1] - explained, 0)
        return np.asarray(sums[:, 0] ** 2 / (unexplained + NEWCOMER_RIDGES * self.ridge))


def regress(patterns: Patterns, ridge: float, offsets: Floats | float = 0.0) -> Regression:
    """Fit by Newton's method. Sums go through `einsum`, whose order does not depend on the threads."""
    meets = patterns.meets
    ridges = np.array([BASE_RIDGE] + [ridge] * (meets.shape[1] - 1))
    worths = np.zeros(len(ridges))
    for _ in range(MOST_STEPS):
        risks = np.exp(-np.logaddexp(0, -patterns.log_odds(worths) - offsets))
        curved = meets * (patterns.weights * risks * (1 - risks))[:, None]
        covariance = np.linalg.inv(np.einsum("ij,ik->jk", curved, meets) + np.diag(ridges))
        slopes = np.einsum("ij,i->j", meets, patterns.leavers - patterns.weights * risks) - ridges * worths
        step = covariance @ slopes
        # A full step can overshoot where a rule's cases nearly all agree.
        longest = float(np.abs(step).max())
        worths = worths + step / max(longest, 1.0)
        if longest < 1e-9:
            break
    return Regression(worths, covariance, ridge)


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
