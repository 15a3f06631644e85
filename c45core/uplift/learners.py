"""The boosted and bagged members of the uplift blend.

A baseline first learns who leaves, from all arms together. The members then learn only how an arm differs
from it, which takes far fewer cases than learning each arm's churn afresh.

- `forest` and `boosted` regress on the baseline's residual, signed so that its mean is the offer's effect.
- `two_models` boosts on from the baseline for each arm, and subtracts the offer's risk from the controls'.
  It works in log-odds, so it finds effects that grow with the risk. `two_models_short` is its first trees,
  which is better where effects are faint.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from scipy.special import expit, logit

from c45core.tree.model import Attribute
from c45core.uplift.boosters import Examples, fit_booster, raw_scores
from c45core.uplift.model import Learners, OfferLearners
from c45core.uplift.splits import MIN_ARM_CASES

BASELINE_TREES, ARM_TREES, SHORT_TREES, FOREST_TREES, BOOSTED_TREES = 80, 90, 30, 50, 50
# With fewer cases in an arm, a model of it could not make a split.
MIN_CASES = 4 * MIN_ARM_CASES
CLASSIFIER = {
    "objective": "binary",
    "learning_rate": 0.08,
    "lambda_l2": 20,
    "min_data_in_leaf": 40,
    "feature_fraction_bynode": 0.5,
    "bagging_fraction": 0.7,
}
FOREST = {"objective": "l2", "boosting": "rf", "feature_fraction_bynode": 0.4, "bagging_fraction": 0.5}
BOOSTED = {"objective": "l2", "learning_rate": 0.05, "feature_fraction_bynode": 0.5, "bagging_fraction": 0.6}


@dataclass(frozen=True)
class CaseArrays:
    """Prepared cases in memory. `sql/uplift/cases.sql` describes the columns."""

    matrix: np.ndarray
    arm: np.ndarray
    design: np.ndarray
    churned: np.ndarray
    weight: np.ndarray
    unit: np.ndarray

    def where(self, rows: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def compares(self, arm: int) -> np.ndarray:
        """Return which cases measure an offer: its own, and the controls of the draws that had it."""
        return np.isin(self.arm, (0, arm)) & (self.design >> arm & 1 == 1)

    def signed_residuals(self, baseline: np.ndarray) -> np.ndarray:
        """Return outcomes whose weighted mean, over the cases that measure an offer, is its effect."""
        return np.where(self.arm == 0, 2, -2) * (self.churned - baseline)


@dataclass(frozen=True)
class Predictions:
    baseline: np.ndarray  # the chance of leaving, whatever the arm
    risk: np.ndarray  # the chance of leaving without an offer
    effects: list[dict[str, np.ndarray]]  # by offer and member


def to_matrix(attributes: Sequence[Attribute], columns: Mapping[int, np.ndarray], rows: int) -> np.ndarray:
    """Return rows x attributes. A missing category is 0, and an unseen one is negative."""
    matrix = np.empty((rows, len(attributes)))
    for position, attribute in enumerate(attributes):
        matrix[:, position] = columns[position] if attribute.values is None else columns[position] + 1
    return matrix


def fit_learners(
    cases: CaseArrays, attributes: Sequence[Attribute], count_offers: int, skipped: Collection[int] = ()
) -> Learners:
    """Fit the members for each offer, except for the `skipped` arms and those with too few cases."""
    count, is_control = len(cases.arm), cases.arm == 0
    intercept = float(logit((cases.churned.sum() + 0.5) / (count + 1)))
    if not attributes or is_control.sum() < MIN_CASES:
        intercept = float(logit((cases.churned[is_control].sum() + 0.5) / (is_control.sum() + 1)))
        return Learners(intercept, None, None, (None,) * count_offers)
    leaves = int(np.clip(np.sqrt(count) / 30, 4, 10))
    categorical = [position for position, attribute in enumerate(attributes) if attribute.values is not None]
    pooled = Examples(cases.matrix, categorical, cases.churned, np.ones(count), np.full(count, intercept))
    baseline = fit_booster(pooled, CLASSIFIER | {"num_leaves": 2 * leaves}, BASELINE_TREES)
    odds = intercept + raw_scores(baseline, cases.matrix)
    outcomes = replace(pooled, weights=cases.weight, offsets=odds)
    residuals = replace(outcomes, labels=cases.signed_residuals(expit(odds)), offsets=None)

    def fit_arm(arm: int) -> str:
        return fit_booster(outcomes.where(cases.arm == arm), CLASSIFIER | {"num_leaves": leaves}, ARM_TREES)

    def fit_offer(arm: int) -> OfferLearners | None:
        rows = cases.compares(arm)
        smaller_arm = min((rows & is_control).sum(), (rows & ~is_control).sum())
        if arm in skipped or smaller_arm < MIN_CASES:
            return None
        # A leaf needs enough cases of the smaller arm to show an effect.
        size = {"min_data_in_leaf": int(rows.sum() * max(MIN_ARM_CASES / smaller_arm, 0.01))}
        examples = residuals.where(rows)
        forest = fit_booster(examples, FOREST | size | {"num_leaves": 4 * leaves}, FOREST_TREES)
        boosted = fit_booster(examples, BOOSTED | size | {"num_leaves": leaves}, BOOSTED_TREES)
        return OfferLearners(fit_arm(arm), forest, boosted)

    return Learners(intercept, baseline, fit_arm(0), tuple(map(fit_offer, range(1, count_offers + 1))))


def predict_members(learners: Learners, matrix: np.ndarray) -> Predictions:
    odds = learners.intercept + raw_scores(learners.baseline, matrix)

    def risks(arm: str | None) -> tuple[np.ndarray, np.ndarray]:
        short = odds + raw_scores(arm, matrix, trees=SHORT_TREES)
        return expit(short), expit(short + raw_scores(arm, matrix, start=SHORT_TREES))

    control_short, control = risks(learners.control)

    def effects(offer: OfferLearners | None) -> dict[str, np.ndarray]:
        if offer is None:
            return {}
        treated_short, treated = risks(offer.treated)
        return {
            "forest": raw_scores(offer.forest, matrix),
            "boosted": raw_scores(offer.boosted, matrix),
            "two_models_short": control_short - treated_short,
            "two_models": control - treated,
        }

    return Predictions(expit(odds), control_short, [effects(offer) for offer in learners.offers])
