"""The 90% ranges of the coming months' subscribers and revenue.

They allow for three things: chance in who leaves, months that are better or worse for everybody, and how
precisely the past months show the level of churn.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtrit, xlogy

from c45core.lifetime.record import Range

COVERAGE = 0.9
MAX_PERSISTENCE = 0.9
# In simulations, the trees' total errs with twice the variance of a single rate from the same leavers.
MODEL_VARIANCE = 2


@dataclass(frozen=True)
class Sums:
    """Sums over subscribers, each weighted by 1 or by their revenue. Arrays have an entry for each month."""

    today: float
    expected: np.ndarray
    variance: np.ndarray  # from chance alone
    sensitivity: np.ndarray  # how far `expected` falls as the logarithm of all hazards rises

    @classmethod
    def of(cls, staying: np.ndarray, weights: np.ndarray) -> Self:
        terms = (
            (weights, staying),
            (weights**2, staying * (1 - staying)),
            (weights, -xlogy(staying, staying)),
        )
        return cls(float(weights.sum()), *(np.einsum("i,ij->j", *term) for term in terms))

    def __add__(self, other: Self) -> Self:
        return type(self)(*(mine + vars(other)[name] for name, mine in vars(self).items()))


@dataclass(frozen=True)
class PastMonths:
    """Each array has an entry for each month of the training data."""

    ago: np.ndarray  # 0 is the month of the forecast
    leavers: np.ndarray
    expected: np.ndarray  # by the model
    sampled_leavers: np.ndarray  # those whom the model was trained on
    longest_ahead: np.ndarray  # the longest follow-up that ends in the month

    def shocks(self) -> tuple[float, float]:
        """Return the variance of a month's log churn beyond chance, and its correlation with the next's."""
        errors = np.log((self.leavers + 0.5) / (self.expected + 0.5))
        errors -= errors.mean()
        # Dividing by n - 3 allows for how little a few months say about their own variance.
        variance = float(errors.var(ddof=min(3, len(errors) - 1)) - np.mean(1 / (self.expected + 0.5)))
        if variance <= 0:
            return 0, 0
        # An autocorrelation of few months is too low by about (1 + 3r) / n.
        persistence = np.mean(errors[1:] * errors[:-1]) / variance
        persistence += (1 + 3 * persistence) / len(errors)
        return variance, float(np.clip(persistence, 0, MAX_PERSISTENCE))


def forecast_ranges(sums: Sums, past: PastMonths, supported: int) -> list[Range]:
    months, (shock_variance, persistence) = len(sums.expected), past.shocks()
    times = np.concatenate([-past.ago, np.arange(1, months + 1)])
    covariance = shock_variance * persistence ** np.abs(times[:, None] - times)
    # What the model says about k months ahead comes from the past months that end so long a follow-up.
    sources = (past.longest_ahead >= np.minimum(np.arange(1, months + 1), supported)[:, None]) * past.expected
    sources /= sources.sum(axis=1, keepdims=True)
    losses, ranges = -np.diff(sums.expected, prepend=sums.today), []
    for month, expected in enumerate(sums.expected):
        if not 0 < expected < sums.today:
            ranges.append(Range(expected, expected, expected))
            continue
        coming = np.where(np.arange(months) <= month, losses, 0) / (sums.today - expected)
        learnt = coming @ sources
        weights = np.concatenate([-learnt, coming])
        level_variance = weights @ covariance @ weights + learnt**2 @ (
            MODEL_VARIANCE / (past.sampled_leavers + 0.5)
        )
        error = np.sqrt(sums.variance[month] + sums.sensitivity[month] ** 2 * level_variance)
        # On the scale of the cumulative hazard, a range stays between nobody and everybody.
        hazard = np.log(sums.today / expected)
        margin = stdtrit(len(past.ago) - 1, (1 + COVERAGE) / 2) * error / (expected * hazard)
        low, high = (sums.today * np.exp(-hazard * np.exp(sign * margin)) for sign in (1, -1))
        ranges.append(Range(*(round(float(number), 2) for number in (expected, low, high))))
    return ranges
