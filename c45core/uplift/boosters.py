"""LightGBM models as text. LightGBM is slow to import, so it is imported on use."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

COMMON_OPTIONS: dict[str, Any] = {
    # One thread for each model gives the same trees on any machine. Models are fitted in parallel instead.
    "num_threads": 1,
    "deterministic": True,
    "force_row_wise": True,
    "seed": 0,
    "verbosity": -1,
    "feature_pre_filter": False,
    "bin_construct_sample_cnt": 50_000,
    # Without regularisation, an attribute with hundreds of values can fit any noise.
    "max_cat_threshold": 8,
    "cat_smooth": 100,
}
UPLIFT_OPTIONS = COMMON_OPTIONS | {"max_bin": 63, "bagging_freq": 1}


@dataclass(frozen=True)
class Examples:
    matrix: np.ndarray
    categorical: list[int]  # the matrix's columns that hold category codes
    labels: np.ndarray
    weights: np.ndarray
    offsets: np.ndarray | None = None  # the raw scores that boosting starts from

    def where(self, rows: np.ndarray) -> Self:
        offsets = None if self.offsets is None else self.offsets[rows]
        return replace(
            self,
            matrix=self.matrix[rows],
            labels=self.labels[rows],
            weights=self.weights[rows],
            offsets=offsets,
        )


def fit_booster(examples: Examples, options: dict[str, Any], trees: int) -> str:
    import lightgbm as lgb

    dataset = lgb.Dataset(
        examples.matrix,
        examples.labels,
        weight=examples.weights / examples.weights.mean(),
        init_score=examples.offsets,
        categorical_feature=examples.categorical,
        params=UPLIFT_OPTIONS,
    )
    text = lgb.train(UPLIFT_OPTIONS | options, dataset, trees, keep_training_booster=True).model_to_string()
    # LightGBM notes each attribute's lowest and highest value. Each is some subscriber's own.
    blank = " ".join(["none"] * examples.matrix.shape[1])
    return re.sub(r"(?m)^feature_infos=.*$", f"feature_infos={blank}", text, count=1)


def raw_scores(text: str | None, matrix: np.ndarray, start: int = 0, trees: int | None = None) -> np.ndarray:
    """Return the sum of `trees` trees from `start` on, or a forest's mean. A missing model scores 0."""
    if text is None or not len(matrix):
        return np.zeros(len(matrix))
    import lightgbm as lgb

    booster = lgb.Booster(model_str=text)
    if start >= booster.num_trees():
        return np.zeros(len(matrix))
    # A forest's raw score would be the sum of its trees.
    is_boosted = "\naverage_output\n" not in text
    scores = booster.predict(matrix, start, trees, raw_score=is_boosted, num_threads=1)
    return np.asarray(scores)


def tree_structures(text: str) -> list[dict[str, Any]]:
    import lightgbm as lgb

    return [tree["tree_structure"] for tree in lgb.Booster(model_str=text).dump_model()["tree_info"]]
