"""A LightGBM model as a member of the blend.

LightGBM and SciPy are slow to import, and most commands never need them, so they are imported on use.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from c45core.models.leaf_tables import LeafTables
from c45core.uplift.boosters import COMMON_OPTIONS

if TYPE_CHECKING:
    import lightgbm as lgb

    from c45core.models.features import Batch, LabelledRows, TrainingSample

LOGGED_OPTIONS = ("num_leaves", "min_data_in_leaf", "learning_rate", "feature_fraction_bynode")
# Three members each, for the champion and the versions that a month compares.
CACHED_MODELS = 21


class Booster:
    """Implements `StoredMember`. A boosted model's raw score is log-odds; a regression's is a probability."""

    def __init__(self, model: "lgb.Booster") -> None:
        self.model = model
        self._is_boosted = model.params["objective"] in ("binary", "cross_entropy")

    # A run scores with each version several times, and building the lookup tables takes longer than that.
    @staticmethod
    @lru_cache(maxsize=CACHED_MODELS)
    def from_text(text: str) -> "Booster":
        import lightgbm as lgb

        return Booster(lgb.Booster(model_str=text))

    def to_text(self) -> str:
        """Return LightGBM's text format, which knows the attributes by position and not by name."""
        return self.model.model_to_string()

    @cached_property
    def _tables(self) -> LeafTables:
        return LeafTables(self.model)

    def predict(self, batch: "Batch") -> np.ndarray:
        from scipy.special import expit

        scores = self._tables.raw_scores(batch.matrix)
        return expit(scores) if self._is_boosted else scores

    def raw_scores(self, rows: "LabelledRows") -> np.ndarray:
        """Score a candidate model once, which is not worth building the lookup tables for."""
        return np.asarray(self.model.predict(rows.matrix, raw_score=self._is_boosted, num_threads=1))

    def explainer(self, background: "Batch") -> Callable[["Batch"], np.ndarray]:
        from c45core.models.contributions import booster_paths

        paths = booster_paths(self._tables, background.matrix)
        explain = paths.contributions if self._is_boosted else paths.contributions_in_log_odds
        return lambda batch: explain(self._tables.leaves(batch.matrix))

    def refit(self, rows: "LabelledRows", growth: float) -> "Booster":
        """More rows support proportionally more rounds of boosting. Other models keep their size."""
        options = self.model.params
        rounds = round(self.model.num_trees() * growth) if self._is_boosted else options["num_iterations"]
        return train_booster(options | {"num_iterations": rounds}, to_dataset(rows), rounds)

    def parameters(self) -> dict[str, Any]:
        return {"trees": self.model.num_trees()} | {key: self.model.params[key] for key in LOGGED_OPTIONS}


def to_dataset(rows: "LabelledRows") -> "lgb.Dataset":
    import lightgbm as lgb

    weights = rows.weights / rows.weights.mean()
    return lgb.Dataset(
        rows.matrix, rows.labels, weight=weights, categorical_feature=rows.categorical, params=COMMON_OPTIONS
    )


def train_booster(options: dict[str, Any], dataset: "lgb.Dataset", trees: int) -> Booster:
    import lightgbm as lgb

    return Booster(lgb.train(COMMON_OPTIONS | options, dataset, trees))


def train_with_early_stopping(
    options: dict[str, Any], rows: "LabelledRows", max_trees: int, data: "TrainingSample", patience: int
) -> Booster:
    """Stop when `patience` more trees have not lowered the loss on the validation set. 0 never stops."""
    import lightgbm as lgb

    dataset, validation = to_dataset(rows), data.validation
    monitored = lgb.Dataset(
        validation.matrix, validation.labels, weight=validation.weights, reference=dataset
    )
    callbacks: list[Any] = [lambda _: data.raise_if_cancelled()]
    if patience:
        callbacks.insert(0, lgb.early_stopping(patience, verbose=False))
    return Booster(lgb.train(COMMON_OPTIONS | options, dataset, max_trees, [monitored], callbacks=callbacks))
