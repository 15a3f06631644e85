"""Fit each rule's coefficient by ridge logistic regression, and round the coefficients to whole points."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# This only keeps the intercept finite when all cases have the same class.
BASE_RIDGE = 1e-3
MAX_STEPS = 100
# A new rule is scored with this many times the ridge, which keeps out rules of a few cases.
NEW_RULE_RIDGE_FACTOR = 4

# The points that the strongest rule may get. Small numbers are easier to add up, and make a shorter table.
TOP_POINTS = range(5, 31)
# Rounding may cost this share of the deviance that the rules save.
ROUNDING_LOSS = 0.001


@dataclass(frozen=True)
class Patterns:
    """The cases, grouped by the rules that they meet. `design` has a column of ones, then one per rule."""

    design: Floats
    weights: Floats
    leavers: Floats

    def log_odds(self, coefficients: Floats) -> Floats:
        return np.asarray((self.design * coefficients).sum(axis=1))

    def deviance(self, log_odds: Floats) -> float:
        return 2 * float((self.weights * np.logaddexp(0, log_odds) - self.leavers * log_odds).sum())


@dataclass(frozen=True)
class Regression:
    """`coefficients` holds the intercept and the rules' log odds. `covariance` is the inverse Hessian."""

    coefficients: Floats
    covariance: Floats
    ridge: float

    def gains(self, sums: Floats) -> Floats:
        """Estimate how much each new rule would lower the deviance, once all coefficients are fitted again.

        A row of `sums` is over a new rule's cases: their residuals, their curvatures, and the curvatures of
        those that meet each existing rule. What the existing rules already explain does not count.
        """
        overlaps = sums[:, 1:]
        explained = (np.einsum("ij,jk->ik", overlaps, self.covariance) * overlaps).sum(axis=1)
        unexplained = np.maximum(sums[:, 1] - explained, 0)
        return np.asarray(sums[:, 0] ** 2 / (unexplained + NEW_RULE_RIDGE_FACTOR * self.ridge))


def fit_regression(patterns: Patterns, ridge: float, offsets: Floats | float = 0.0) -> Regression:
    """Fit by Newton's method. Sums go through `einsum`, whose order does not depend on the threads."""
    design = patterns.design
    ridges = np.array([BASE_RIDGE] + [ridge] * (design.shape[1] - 1))
    coefficients = np.zeros(len(ridges))
    for _ in range(MAX_STEPS):
        risks = np.exp(-np.logaddexp(0, -patterns.log_odds(coefficients) - offsets))
        curved = design * (patterns.weights * risks * (1 - risks))[:, None]
        covariance = np.linalg.inv(np.einsum("ij,ik->jk", curved, design) + np.diag(ridges))
        residuals = patterns.leavers - patterns.weights * risks
        step = covariance @ (np.einsum("ij,i->j", design, residuals) - ridges * coefficients)
        # A full step can overshoot where a rule's cases nearly all agree.
        longest = float(np.abs(step).max())
        coefficients = coefficients + step / max(longest, 1.0)
        if longest < 1e-9:
            break
    return Regression(coefficients, covariance, ridge)


@dataclass(frozen=True)
class PointScale:
    points: list[int]
    base: float
    per_point: float
    deviance: float


def whole_points(patterns: Patterns, regression: Regression) -> PointScale:
    """Return the smallest points that fit about as well as the exact coefficients."""
    coefficients = regression.coefficients[1:]
    null_model = _scale(patterns, [0] * len(coefficients), 0.0)
    if not coefficients.any():
        return null_model
    exact = patterns.deviance(patterns.log_odds(regression.coefficients))
    units = [float(np.abs(coefficients).max()) / top for top in TOP_POINTS]
    scales = [_scale(patterns, np.round(coefficients / unit).astype(int).tolist(), unit) for unit in units]
    enough = exact + ROUNDING_LOSS * (null_model.deviance - exact)
    return min(scales, key=lambda scale: max(scale.deviance, enough))


def _scale(patterns: Patterns, points: list[int], per_point: float) -> PointScale:
    """Fit the intercept again for these points, so that the mean risk still equals the churn rate."""
    offsets = patterns.log_odds(per_point * np.array([0, *points]))
    intercept_only = replace(patterns, design=patterns.design[:, :1])
    [base] = fit_regression(intercept_only, 0.0, offsets).coefficients.tolist()
    return PointScale(points, round(base, 6), round(per_point, 6), patterns.deviance(base + offsets))
