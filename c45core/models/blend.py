"""One calibrated probability from several models' probabilities."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

# A pure leaf answers 0 or 1, whose log-odds would outvote every other model.
MIN_PROBABILITY = 1e-4
# Where the weights start: ensembles nearly always rank better than one tree.
PRIOR_WEIGHTS = {"c45": 0.0, "cart": 0.0, "forest": 0.35, "gbm": 0.65}
# How firmly: a few dozen leavers cannot tell four similar models apart, and thousands overrule it.
PRIOR_DEVIATION = 0.15
# Likewise for the level of risk, in log-odds, which the models learnt from more rows than the blend has.
LEVEL_DEVIATION = 0.1


@dataclass(frozen=True)
class Blend:
    """The log-odds are `intercept + slope * (the weighted mean of the models' log-odds)`."""

    weights: dict[str, float]  # none negative, and their sum is 1
    slope: float
    intercept: float

    def predict(self, probabilities: Mapping[str, np.ndarray]) -> np.ndarray:
        mean = sum(weight * log_odds(probabilities[model]) for model, weight in self.weights.items())
        return expit(self.intercept + self.slope * mean)


def log_odds(probabilities: np.ndarray | float) -> np.ndarray:
    return logit(np.clip(probabilities, MIN_PROBABILITY, 1 - MIN_PROBABILITY))


def fit_blend(probabilities: Mapping[str, np.ndarray], labels: np.ndarray, weights: np.ndarray) -> Blend:
    """Stack the models by logistic regression on validation rows, which also calibrates the result."""
    models = list(probabilities)
    scores = np.column_stack([log_odds(probabilities[model]) for model in models])
    level = log_odds(float(np.average(probabilities["gbm"], weights=weights)))
    design = np.column_stack([scores - level, np.ones(len(labels))])
    prior = np.array([*(PRIOR_WEIGHTS[model] for model in models), level])
    firmness = np.array([PRIOR_DEVIATION] * len(models) + [LEVEL_DEVIATION]) ** -2
    # The rarer class carries the evidence: count each of its rows once, whatever the sample's weights.
    rare = labels == (np.average(labels, weights=weights) < 0.5)
    weights = weights / weights[rare].mean()

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        odds = design @ parameters
        pull = firmness * (parameters - prior)
        value = weights @ (np.logaddexp(0, odds) - labels * odds) + pull @ (parameters - prior) / 2
        return value, (weights * (expit(odds) - labels)) @ design + pull

    # The GBM keeps a trace of weight, so that there is a ranking even where nothing predicts churn.
    bounds = [(0.01 if model == "gbm" else 0, None) for model in models] + [(None, None)]
    fitted = minimize(loss, prior, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-12).x
    slope = fitted[:-1].sum()
    intercept = fitted[-1] - slope * level
    shares = np.round(fitted[:-1] / slope, 6).tolist()
    return Blend(dict(zip(models, shares, strict=True)), round(float(slope), 6), round(float(intercept), 6))
