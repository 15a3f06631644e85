"""A LightGBM model that imitates a custom model, so that its scores can be explained like the GBM's.

Reasons then cost the same for any estimator, and the commands that show them never load a pickle.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from c45core.models.boosters import Booster, to_dataset, train_booster
from c45core.models.custom.errors import CustomModelError
from c45core.models.features import LabelledRows

ROWS, TREES = 30_000, 150
# The share of cells that take another row's value. On real rows alone, the surrogate could credit an
# attribute that the model ignores, because it is correlated with one that the model uses.
SWAPPED_SHARE = 0.25
# The labels are probabilities without noise, so categories need little regularisation.
OPTIONS = {
    "objective": "cross_entropy",
    "learning_rate": 0.15,
    "num_leaves": 24,
    "max_cat_threshold": 32,
    "min_data_per_group": 20,
    "cat_smooth": 1,
    "cat_l2": 1,
}


def fit_surrogate(
    predict: Callable[[np.ndarray], np.ndarray], training: LabelledRows, validation: LabelledRows
) -> tuple[Booster, float]:
    """Return the surrogate, and the share of the model's variance that it explains on the validation set."""
    random = np.random.default_rng(0)
    real = training.matrix[np.resize(random.permutation(len(training.matrix)), ROWS)]
    is_swapped = random.random(real.shape) < SWAPPED_SHARE
    is_swapped[: ROWS // 3] = False
    matrix = np.where(is_swapped, random.permuted(real, axis=0), real)
    try:
        labels = predict(matrix)
    except CustomModelError:  # A model may fail on a combination of values that no subscriber can have.
        matrix, labels = real, predict(real)
    rows = replace(training, matrix=matrix, labels=np.clip(labels, 0, 1), weights=np.ones(ROWS))
    surrogate = train_booster(OPTIONS, to_dataset(rows), TREES)
    wanted, imitated = predict(validation.matrix), surrogate.model.predict(validation.matrix, num_threads=1)
    unexplained = np.mean((wanted - imitated) ** 2) / wanted.var() if np.ptp(wanted) else 0
    return surrogate, round(max(0.0, float(1 - unexplained)), 3)
