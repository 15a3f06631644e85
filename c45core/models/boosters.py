"""CART, a random forest and a GBM, each fitted by LightGBM and sized from the data."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import lightgbm as lgb
import numpy as np

from c45core.models.leaf_tables import MOST_LEAVES

FOREST_TREES = 100
MAX_GBM_TREES = 600
PATIENCE = 40
# Where churn follows a few smooth trends, trees this small learn less noise.
SMALL_GBM = {"num_leaves": 4, "learning_rate": 0.08, "bagging_fraction": 0.7, "lambda_l2": 10}
# From so many rows on, larger steps on all of them do as well, and a part is enough to choose the
# GBM's size and to fit the two voters.
MANY_ROWS, PART_ROWS = 100_000, 50_000
QUICK_GBM = {"learning_rate": 0.12, "feature_fraction_bynode": 1, "bagging_freq": 0}
QUICK_LEAVES, QUICK_PATIENCE = 6, 20
QUICK_FOREST_TREES = 30

COMMON: dict[str, Any] = {
    # LightGBM's own threads crawl on a busy machine, so the models are fitted side by side on one each.
    "num_threads": 1,
    "deterministic": True,
    "force_row_wise": True,
    "seed": 0,
    "verbosity": -1,
    "feature_pre_filter": False,
    # An attribute with hundreds of values can fit any noise unless it is held back.
    "max_cat_threshold": 8,
    "cat_smooth": 100,
}

OnRound = Callable[[Any], None]


@dataclass(frozen=True)
class Rows:
    matrix: np.ndarray
    labels: np.ndarray
    weights: np.ndarray

    def every(self, step: int) -> "Rows":
        return Rows(np.asfortranarray(self.matrix[::step]), self.labels[::step], self.weights[::step])


def fit_boosters(
    training: Rows, validation: Rows, nominal: Sequence[int], on_round: OnRound
) -> dict[str, lgb.Booster]:
    """`nominal` lists the matrix's columns that hold codes of categories. `on_round` may raise, to stop."""
    is_quick = len(training.labels) >= MANY_ROWS
    part = training.every(round(len(training.labels) / PART_ROWS)) if is_quick else training
    small = QUICK_GBM | {"num_leaves": QUICK_LEAVES} if is_quick else SMALL_GBM
    large = QUICK_GBM | {"feature_fraction_bynode": 0.5} if is_quick else {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        gbms = [
            pool.submit(_fit_gbm, part, validation, nominal, changes, on_round) for changes in (large, small)
        ]
        forest = pool.submit(_fit_forest, part, nominal, is_quick)
        cart = pool.submit(_fit_cart, part, validation, nominal)
        first, second = (one.result() for one in gbms)
        changes, gbm = (large, first) if _is_clearly_better(first, second, validation) else (small, second)
        if len(part.labels) < len(training.labels):
            gbm = _fit_gbm(training, validation, nominal, changes, on_round)
        return {"cart": cart.result(), "forest": forest.result(), "gbm": gbm}


def refit_boosters(
    sized: dict[str, lgb.Booster], rows: Rows, nominal: Sequence[int], growth: float
) -> dict[str, lgb.Booster]:
    """Fit models of the chosen sizes on `growth` times as many rows, which bear that many more rounds."""
    rounds = {"cart": 1, "forest": FOREST_TREES, "gbm": round(sized["gbm"].num_trees() * growth)}

    def refit(model: str) -> lgb.Booster:
        return lgb.train(sized[model].params | {"num_iterations": rounds[model]}, _dataset(rows, nominal))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(sized, pool.map(refit, sized), strict=True))


def _dataset(rows: Rows, nominal: Sequence[int]) -> lgb.Dataset:
    weights = rows.weights / rows.weights.mean()
    return lgb.Dataset(
        rows.matrix, rows.labels, weight=weights, categorical_feature=list(nominal), params=COMMON
    )


def _fit_cart(training: Rows, validation: Rows, nominal: Sequence[int]) -> lgb.Booster:
    """Squared error on a 0/1 label splits as Gini does. The validation rows choose the size."""
    options = {
        "objective": "l2",
        "learning_rate": 1,
        "lambda_l2": 2,  # no leaf answers 0 or 1
        "min_data_in_leaf": max(10, len(training.labels) // 500),
    }
    data = _dataset(training, nominal)
    trees = [
        lgb.train(COMMON | options | {"num_leaves": leaves}, data, 1)
        for leaves in (4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192)
    ]

    def brier_score(tree: lgb.Booster) -> float:
        errors = np.asarray(tree.predict(validation.matrix, num_threads=1)) - validation.labels
        return float(np.average(errors**2, weights=validation.weights))

    return min(trees, key=brier_score)


def _fit_forest(training: Rows, nominal: Sequence[int], is_quick: bool) -> lgb.Booster:
    rows, attributes = training.matrix.shape
    options = {
        "objective": "l2",
        "boosting": "rf",
        "bagging_fraction": 0.632,  # the share of distinct rows in a bootstrap sample
        "bagging_freq": 1,
        "feature_fraction_bynode": max(0.25, attributes**-0.5),
        "num_leaves": MOST_LEAVES if is_quick else 160,
        "min_data_in_leaf": max(5, rows // 600),
        # A split on noise gains about one variance. Without such splits the forest is as good, and faster.
        "min_gain_to_split": 1.5 * training.labels.var(),
    }
    return lgb.train(
        COMMON | options, _dataset(training, nominal), QUICK_FOREST_TREES if is_quick else FOREST_TREES
    )


def _fit_gbm(
    training: Rows, validation: Rows, nominal: Sequence[int], changes: dict[str, Any], on_round: OnRound
) -> lgb.Booster:
    rarer_class = min(training.labels.sum(), (1 - training.labels).sum())
    options = {
        "objective": "binary",
        "learning_rate": 0.05,
        "num_leaves": int(np.clip(np.sqrt(rarer_class) / 6, 8, 31)),
        "feature_fraction_bynode": max(0.3, training.matrix.shape[1] ** -0.5),
        "bagging_fraction": 0.8,
        "bagging_freq": 1,
        "lambda_l2": 5,
    }
    data = _dataset(training, nominal)
    check = lgb.Dataset(validation.matrix, validation.labels, weight=validation.weights, reference=data)
    stop = lgb.early_stopping(
        QUICK_PATIENCE if changes.keys() >= QUICK_GBM.keys() else PATIENCE, verbose=False
    )
    return lgb.train(COMMON | options | changes, data, MAX_GBM_TREES, [check], callbacks=[stop, on_round])


def _is_clearly_better(model: lgb.Booster, other: lgb.Booster, rows: Rows) -> bool:
    """Whether its log loss is lower by more than one standard error."""
    odds = (np.asarray(one.predict(rows.matrix, raw_score=True, num_threads=1)) for one in (model, other))
    loss, other_loss = (np.logaddexp(0, one) - rows.labels * one for one in odds)
    gains = rows.weights * (other_loss - loss)
    return bool(gains.mean() > gains.std() / np.sqrt(len(gains)))
