"""The worth of each rule in log odds: a ridge logistic regression on the counts by pattern of rules met."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Only so that the base stays finite where all cases are of one class.
BASE_RIDGE = 1e-3
MOST_STEPS = 100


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
        """Return by how much each new rule would lower the deviance, once all worths are fitted again.

        A row of `sums` is over a new rule's cases: their residuals, their curvatures, and the curvatures of
        those that meet each present rule. What the present rules can stand in for does not count.
        """
        overlaps = sums[:, 1:]
        explained = (np.einsum("ij,jk->ik", overlaps, self.covariance) * overlaps).sum(axis=1)
        return np.asarray(sums[:, 0] ** 2 / (np.maximum(sums[:, 1] - explained, 0) + self.ridge))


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
