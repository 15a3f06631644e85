"""Fitting the companions on a sample of the tree's cases, and blending all four."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from c45core.engine.database import Database
from c45core.models.blend import fit_blend
from c45core.models.boosters import MANY_ROWS, Rows, fit_boosters, refit_boosters
from c45core.models.companions import Companions, companion_probabilities
from c45core.models.features import encode, learn_features
from c45core.models.leaf_tables import LeafTables
from c45core.models.settings import CompanionSettings
from c45core.tree.cases import Cases
from c45core.tree.model import Tree
from c45core.tree.using.predict import predict_frame

# Rows of each class, below which the companions cannot be fitted, or sized and blended.
MIN_TRAINING_ROWS = 30
MIN_VALIDATION_ROWS = 5
MAX_VALIDATION_ROWS = 25_000


def train_companions(
    db: Database,
    cases: Cases,
    tree: Tree,
    settings: CompanionSettings,
    key: Sequence[str],
) -> Companions | None:
    """Fit the three on the tree's cases, size and blend on the held-out ones, then refit on both.

    `key` names the columns that identify a case. Returns None if there is too little to learn from.
    """
    if cases.held_out is None or not cases.columns:
        return None
    counts = np.zeros((2, 2), dtype=np.int64)  # by held out, then by label
    for stratum in db.rows("models/sample.strata", cases=cases):
        counts[int(stratum["is_held_out"]), stratum["label"]] = stratum["count_rows"]
    if counts[0].min() < MIN_TRAINING_ROWS or counts[1].min() < MIN_VALIDATION_ROWS:
        return None

    rates = _sampling_rates(counts.sum(axis=0), settings.sample_rows)
    bounds = ["g" if rate == 1 else f"{int(rate * 16**12):012x}" for rate in rates]
    sample = db.fetch("models/sample.rows", cases=cases, key=key, bounds=bounds).sort_by("draw")
    held_out = sample["is_held_out"].to_numpy()
    # Beyond so many, validation rows teach more than they tell.
    held_out = held_out & (np.cumsum(held_out) % -(-held_out.sum() // MAX_VALIDATION_ROWS) == 0)
    labels = sample["label"].to_numpy().astype(np.int64)
    weights = sample["weight"].to_numpy()
    attributes = pa.table({c.name: sample[f"attribute_{i}"] for i, c in enumerate(cases.columns)})

    features = learn_features(attributes.filter(~held_out), cases.columns)
    training, validation = (
        Rows(encode(features, attributes.filter(part)), labels[part], weights[part])
        for part in (~held_out, held_out)
    )
    nominal = [position for position, feature in enumerate(features) if feature.categories is not None]
    boosters = fit_boosters(training, validation, nominal)

    p_c45 = predict_frame(tree, attributes.filter(held_out).to_pandas())[:, 1]
    tables = {model: LeafTables(booster) for model, booster in boosters.items()}
    shift = float(np.log(rates[0] / rates[1]))
    probabilities = {"c45": p_c45, **companion_probabilities(tables, validation.matrix, shift)}
    blend = fit_blend(probabilities, validation.labels, validation.weights / rates[validation.labels])
    if len(training.labels) < MANY_ROWS:  # Above that, the few validation rows would add nothing.
        both = Rows(encode(features, attributes), labels, weights)
        boosters = refit_boosters(boosters, both, nominal, len(labels) / len(training.labels))
    texts = {model: booster.model_to_string() for model, booster in boosters.items()}
    return Companions(features, texts, shift, blend, sample.num_rows, int(counts.sum()))


def _sampling_rates(class_rows: np.ndarray, limit: int) -> np.ndarray:
    """Give the rarer class up to half of the sample: where churn is rare, no leaver is wasted."""
    if class_rows.sum() <= limit:
        return np.ones(2)
    # The draw is by chance, so aim far enough below the limit.
    size = limit - 5 * np.sqrt(limit)
    rare = min(class_rows.min(), size / 2)
    return np.where(class_rows == class_rows.min(), rare, size - rare) / class_rows
