"""The uplift blend's weights, and its predictions.

An offer's effect is its overall effect, plus the weighted deviations of the members from their own means.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import ndtri

from c45core.tree.using.predict import encode_frame
from c45core.uplift.learners import predict_members, to_matrix
from c45core.uplift.model import EffectBlend, EffectTree
from c45core.uplift.predict import leaf_effects

if TYPE_CHECKING:
    import pandas as pd

TREE = "tree"
# Each member's share before the held-out cases are seen.
PRIOR_WEIGHTS = {TREE: 0.15, "forest": 0.25, "boosted": 0.2, "two_models_short": 0.2, "two_models": 0.2}
# The standard deviation of that prior. Effects are noisy, so only a large trial can overrule it.
WEIGHT_DEVIATION = 0.15
# The level of the test that the members' spread is real, for all offers together.
SPREAD_ALPHA = 0.02
# The folds' members are trained on each other's cases, so a chance agreement of two cases counts twice.
VARIANCE_FACTOR = 2
TREE_ALONE = {TREE: 1.0}


def fit_weights(
    deviations: Mapping[str, np.ndarray],
    residuals: np.ndarray,
    weights: np.ndarray,
    units: np.ndarray,
    count_offers: int,
) -> dict[str, float]:
    """Regress the held-out cases' signed residuals on the members' deviations.

    Unless the members predict them significantly, the tree stands alone. It has a test of its own, so an
    offer whose effect does not vary gets the same prediction for everybody.
    """
    from scipy.optimize import nnls  # It is slow to import, and only training needs it.

    if not len(residuals):
        return TREE_ALONE
    # Plain sums, unlike BLAS, do not depend on the number of threads.
    members, prior = (
        np.array([deviations[name] for name in PRIOR_WEIGHTS]),
        np.array([*PRIOR_WEIGHTS.values()]),
    )
    residuals = residuals - np.average(residuals, weights=weights)
    mixture = np.einsum("m,mc->c", prior, members)
    unit_scores = np.bincount(np.unique(units, return_inverse=True)[1], weights * mixture * residuals)
    score, variance = unit_scores.sum(), np.square(unit_scores).sum()
    if score <= -ndtri(SPREAD_ALPHA / count_offers) * np.sqrt(VARIANCE_FACTOR * variance):
        return TREE_ALONE
    information = (weights * mixture**2).sum()
    noise = variance / information
    precision = np.einsum("mc,nc,c->mn", members, members, weights) / noise
    precision += np.eye(len(prior)) / WEIGHT_DEVIATION**2
    pull = np.einsum("mc,c->m", members, weights * residuals) / noise
    pull += prior * score / information / WEIGHT_DEVIATION**2
    root = np.linalg.cholesky(precision)
    fitted, _ = nnls(root.T, np.linalg.solve(root, pull))
    return dict(zip(PRIOR_WEIGHTS, np.round(fitted, 4).tolist(), strict=True))


def weighted_sum(weights: Mapping[str, float], members: Mapping[str, np.ndarray]) -> np.ndarray:
    return np.sum([weight * members[name] for name, weight in weights.items()], axis=0)


def within_bounds(effects: np.ndarray, risk: np.ndarray) -> np.ndarray:
    """An offer can keep only those who would leave, and drive away only those who would stay."""
    return np.clip(effects, risk[:, None] - 1, risk[:, None])


def predict_blend(
    blend: EffectBlend, tree: EffectTree, frame: "pd.DataFrame", risk: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Return rows x offers, and the risk that bounds them. Without a `risk`, the blend estimates it."""
    attributes = tree.shape.attributes
    columns = encode_frame(dict(enumerate(attributes)), frame)
    by_tree = leaf_effects(tree, columns, len(frame))
    predicted = predict_members(blend.learners, to_matrix(attributes, columns, len(frame)))
    effects = [
        offer.intercept + weighted_sum(offer.weights, members | {TREE: by_tree[:, position]})
        for position, (offer, members) in enumerate(zip(blend.offers, predicted.effects, strict=True))
    ]
    risk = predicted.risk if risk is None else risk
    return within_bounds(np.column_stack(effects), risk), risk
