"""Stacking: one calibrated probability from the probabilities of several members."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

# A pure leaf predicts 0 or 1, whose infinite log-odds would override every other member.
MIN_PROBABILITY = 1e-4
# The standard deviation of the prior on each weight. A few dozen leavers cannot tell similar members
# apart, so the prior decides. Thousands of leavers overrule it.
WEIGHT_DEVIATION = 0.15
# The same for the mean risk, in log-odds, which the members estimated from more rows than the blend has.
LEVEL_DEVIATION = 0.1
# The member with the highest prior keeps this much, so that there is a ranking even without any signal.
MIN_MAIN_WEIGHT = 0.01


@dataclass(frozen=True)
class Blend:
    """The log-odds are `intercept + slope * (the weighted mean of the members' log-odds)`."""

    weights: dict[str, float]  # not negative, and they sum to 1
    slope: float
    intercept: float

    def predict(self, probabilities: Mapping[str, np.ndarray]) -> np.ndarray:
        mean = sum(weight * log_odds(probabilities[name]) for name, weight in self.weights.items())
        return expit(self.intercept + self.slope * mean)


def log_odds(probabilities: np.ndarray | float) -> np.ndarray:
    return logit(np.clip(probabilities, MIN_PROBABILITY, 1 - MIN_PROBABILITY))


def fit_blend(
    probabilities: Mapping[str, np.ndarray], priors: dict[str, float], labels: np.ndarray, weights: np.ndarray
) -> Blend:
    """Stack the members by logistic regression on the validation set, which also calibrates the result."""
    from scipy.optimize import minimize  # It is slow to import, and only training needs it.

    names = list(probabilities)
    main = max(names, key=lambda name: priors[name])
    scores = np.column_stack([log_odds(probabilities[name]) for name in names])
    level = log_odds(float(np.average(probabilities[main], weights=weights)))
    design = np.column_stack([scores - level, np.ones(len(labels))])
    prior = np.array([*(priors[name] for name in names), level])
    precision = np.array([WEIGHT_DEVIATION] * len(names) + [LEVEL_DEVIATION]) ** -2
    # The minority class carries the evidence, so each of its rows counts once, whatever the sample's weights.
    is_minority = labels == (np.average(labels, weights=weights) < 0.5)
    weights = weights / weights[is_minority].mean()

    def loss_and_gradient(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        odds = design @ parameters
        pull = precision * (parameters - prior)
        loss = weights @ (np.logaddexp(0, odds) - labels * odds) + pull @ (parameters - prior) / 2
        return loss, (weights * (expit(odds) - labels)) @ design + pull

    bounds = [(MIN_MAIN_WEIGHT if name == main else 0, None) for name in names] + [(None, None)]
    fitted = minimize(loss_and_gradient, prior, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-12).x
    slope = fitted[:-1].sum()
    intercept = fitted[-1] - slope * level
    shares = np.round(fitted[:-1] / slope, 6).tolist()
    return Blend(dict(zip(names, shares, strict=True)), round(float(slope), 6), round(float(intercept), 6))
