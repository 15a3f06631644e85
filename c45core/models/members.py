"""The members of the blend: their interface, how each one is fitted, and the list that declares them.

To add a member, write its fit function, add it to MEMBERS, and give it the keys `model_NAME` and
`member_NAME` in `wording/*/models.yml`. The settings import this module, so it must stay quick to import.
"""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, Self

import numpy as np

from c45core.models.boosters import Booster, to_dataset, train_booster, train_with_early_stopping
from c45core.models.leaf_tables import MAX_LEAVES
from c45core.wording import Message

if TYPE_CHECKING:
    from c45core.models.features import Batch, LabelledRows, TrainingSample

CART_LEAVES = (4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192)
# On large data the forest has little weight in the blend, so fewer trees save time.
FOREST_TREES, FOREST_TREES_ON_LARGE_DATA = 100, 30
# This only bounds the time. The validation set decides when boosting stops.
MAX_GBM_TREES = 600
# Where churn follows a few smooth trends, trees this small fit less noise.
SMALL_GBM = {"num_leaves": 4, "learning_rate": 0.08, "bagging_fraction": 0.7, "lambda_l2": 10}
# On large data, bigger steps without bagging are faster and as accurate.
FAST_GBM = {"learning_rate": 0.16, "feature_fraction_bynode": 1, "bagging_freq": 0}
# Still bigger steps are enough to tell which size of tree suits large data.
SIZING_RATE = 0.3


class FittedMember(Protocol):
    """What the blend and the reasons need from every member, the C4.5 tree included."""

    def predict(self, batch: "Batch") -> np.ndarray:
        """Return each row's churn probability."""

    def explainer(self, background: "Batch") -> Callable[["Batch"], np.ndarray]:
        """Return a function that gives rows x attributes: each attribute's contribution to the log-odds."""


class StoredMember(FittedMember, Protocol):
    """A member that is fitted on a sample in memory, and stored as text in the model document."""

    def refit(self, rows: "LabelledRows", growth: float) -> Self:
        """Fit again with the same hyperparameters, on `growth` times as many rows."""

    def parameters(self) -> dict[str, Any]:
        """Return the hyperparameters that are worth logging."""

    def to_text(self) -> str: ...


@dataclass(frozen=True)
class Member:
    prior_weight: float  # its weight in the blend before the validation set is seen
    fit: Callable[["TrainingSample"], StoredMember] | None  # None for the tree, which is grown in SQL
    load: Callable[[str], StoredMember] = Booster.from_text


def _fit_cart(data: "TrainingSample") -> Booster:
    """Fit one tree, sized on the validation set. Squared error on a 0/1 label splits as Gini does."""
    options = {
        "objective": "l2",
        "learning_rate": 1,
        "lambda_l2": 2,  # so that no leaf predicts exactly 0 or 1
        "min_data_in_leaf": max(10, len(data.subsample.labels) // 500),
    }
    dataset = to_dataset(data.subsample)
    sizes = [data.options["num_leaves"]] if "num_leaves" in data.options else CART_LEAVES
    trees = [train_booster(options | data.options | {"num_leaves": leaves}, dataset, 1) for leaves in sizes]

    def brier_score(tree: Booster) -> float:
        errors = tree.raw_scores(data.validation) - data.validation.labels
        return float(np.average(errors**2, weights=data.validation.weights))

    return min(trees, key=brier_score)


def _fit_forest(data: "TrainingSample") -> Booster:
    rows, attributes = data.subsample.matrix.shape
    options = {
        "objective": "l2",
        "boosting": "rf",
        "bagging_fraction": 0.632,  # the share of distinct rows in a bootstrap sample
        "bagging_freq": 1,
        "feature_fraction_bynode": max(0.25, attributes**-0.5),
        "num_leaves": MAX_LEAVES if data.is_large else 160,
        "min_data_in_leaf": max(5, rows // 600),
        # A split on noise gains about one variance. Without such splits the forest is as good, and faster.
        "min_gain_to_split": 1.5 * data.subsample.labels.var(),
    }
    trees = FOREST_TREES_ON_LARGE_DATA if data.is_large else FOREST_TREES
    return train_booster(
        options | data.options, to_dataset(data.subsample), data.options.get("num_iterations", trees)
    )


def _fit_gbm(data: "TrainingSample") -> Booster:
    """Fit a GBM of small trees and one of large trees. Keep the small one unless it is clearly worse."""
    small = FAST_GBM | {"num_leaves": 6} if data.is_large else SMALL_GBM
    large = FAST_GBM | {"feature_fraction_bynode": 0.5} if data.is_large else {}
    trial = {"learning_rate": SIZING_RATE} if data.is_large else {}
    with ThreadPoolExecutor(2) as pool:
        small_gbm, large_gbm = pool.map(
            lambda size: _boost(data, data.subsample, size | trial), (small, large)
        )
    use_large = _is_clearly_better(large_gbm, small_gbm, data.validation)
    if data.is_large:  # The subsample only served to choose the size.
        return _boost(data, data.training, large if use_large else small)
    return large_gbm if use_large else small_gbm


def _boost(data: "TrainingSample", rows: "LabelledRows", overrides: dict[str, Any]) -> Booster:
    """Add trees until the loss on the validation set stops falling."""
    minority_rows = min(rows.labels.sum(), (1 - rows.labels).sum())
    options = {
        "objective": "binary",
        "learning_rate": 0.05,
        "num_leaves": int(np.clip(np.sqrt(minority_rows) / 6, 8, 31)),
        "feature_fraction_bynode": max(0.3, rows.matrix.shape[1] ** -0.5),
        "bagging_fraction": 0.8,
        "bagging_freq": 1,
        "lambda_l2": 5,
    }
    options |= overrides | data.options
    patience = options.pop("early_stopping_round", 20 if data.is_large else 40)
    max_trees = options.pop("num_iterations", MAX_GBM_TREES)
    return train_with_early_stopping(options, rows, max_trees, data, patience)


def _is_clearly_better(gbm: Booster, other: Booster, rows: "LabelledRows") -> bool:
    """Whether `gbm` has a log loss that is lower by more than one standard error."""
    log_odds = (booster.raw_scores(rows) for booster in (gbm, other))
    loss, other_loss = (np.logaddexp(0, odds) - rows.labels * odds for odds in log_odds)
    gains = rows.weights * (other_loss - loss)
    return bool(gains.mean() > gains.std() / np.sqrt(len(gains)))


# A member's probability is the column p_NAME, in this order. Many trees nearly always rank better than one,
# hence the prior weights.
MEMBERS = {
    "c45": Member(prior_weight=0.0, fit=None),
    "cart": Member(prior_weight=0.0, fit=_fit_cart),
    "forest": Member(prior_weight=0.35, fit=_fit_forest),
    "gbm": Member(prior_weight=0.65, fit=_fit_gbm),
}
MEMBER_NAMES = tuple(MEMBERS)
TREE = MEMBER_NAMES[0]
BLEND = "blend"


def describe_members(names: Iterable[str] = MEMBER_NAMES) -> Message:
    """Return the members other than the tree as a phrase: "CART, a forest and a GBM"."""
    phrase, *others = (
        Message(f"member_{name}") if name in MEMBERS else Message("member_custom", {"name": name})
        for name in names
        if name != TREE
    )
    for member in others:
        key = "members_and" if member is others[-1] else "members_comma"
        phrase = Message(key, {"first": phrase, "next": member})
    return phrase
