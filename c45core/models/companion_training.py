"""Fitting the companions on a sample of the tree's cases, and blending all four."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event

import numpy as np
import pyarrow as pa

from c45core.engine.database import Database
from c45core.models.blend import fit_blend
from c45core.models.boosters import MANY_ROWS, OnRound, Rows, fit_boosters, refit_boosters
from c45core.models.ensemble import Ensemble, companion_probabilities
from c45core.models.features import encode, learn_features
from c45core.models.leaf_tables import LeafTables
from c45core.models.settings import CompanionSettings
from c45core.tree.cases import Cases, Column
from c45core.tree.model import Tree
from c45core.tree.using.predict import predict_frame

# Rows of each class, below which the companions cannot be fitted, or sized and blended.
MIN_TRAINING_ROWS = 30
MIN_VALIDATION_ROWS = 5
MAX_VALIDATION_ROWS = 25_000


@dataclass(frozen=True)
class _Sample:
    attributes: pa.Table  # under the user's names
    labels: np.ndarray
    weights: np.ndarray
    held_out: np.ndarray
    rates: np.ndarray  # at which each class was drawn
    total_rows: int


@contextmanager
def companions_in_training(
    db: Database, cases: Cases, settings: CompanionSettings | None, key: Sequence[str]
) -> Iterator[Callable[[Tree], Ensemble | None]]:
    """Fit the three while the block grows the tree. Yields what waits for them and blends all four.

    `key` names the columns that identify a case. With too little to learn from, there are no companions.
    """
    if not (sample := settings and _draw(db, cases, settings, key)):
        yield lambda _: None
        return
    is_over = Event()

    def stop_if_over(_: object) -> None:
        if is_over.is_set():
            raise CancelledError

    with ThreadPoolExecutor(1) as thread:
        fitting = thread.submit(_fit, sample, cases.columns, stop_if_over)
        try:
            yield lambda tree: fitting.result()(tree)
        finally:
            is_over.set()


def _draw(db: Database, cases: Cases, settings: CompanionSettings, key: Sequence[str]) -> _Sample | None:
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
    return _Sample(attributes, labels, weights, held_out, rates, int(counts.sum()))


def _fit(sample: _Sample, columns: Sequence[Column], on_round: OnRound) -> Callable[[Tree], Ensemble]:
    """Fit on the tree's cases, size and blend on the held-out ones, then refit on both."""
    attributes, labels, weights, held_out = sample.attributes, sample.labels, sample.weights, sample.held_out
    features = learn_features(attributes.filter(~held_out), columns)
    training, validation = (
        Rows(encode(features, attributes.filter(part)), labels[part], weights[part])
        for part in (~held_out, held_out)
    )
    nominal = [position for position, feature in enumerate(features) if feature.categories is not None]
    boosters = fit_boosters(training, validation, nominal, on_round)
    tables = {model: LeafTables(booster) for model, booster in boosters.items()}
    shift = float(np.log(sample.rates[0] / sample.rates[1]))
    answers = companion_probabilities(tables, validation.matrix, shift)
    if len(training.labels) < MANY_ROWS:  # Above that, the few validation rows would add nothing.
        both = Rows(encode(features, attributes), labels, weights)
        boosters = refit_boosters(boosters, both, nominal, len(labels) / len(training.labels))
    texts = {model: booster.model_to_string() for model, booster in boosters.items()}

    def blend_with(tree: Tree) -> Ensemble:
        p_c45 = predict_frame(tree, attributes.filter(held_out).to_pandas())[:, 1]
        true_weights = validation.weights / sample.rates[validation.labels]
        blend = fit_blend({"c45": p_c45, **answers}, validation.labels, true_weights)
        return Ensemble(features, texts, shift, blend, len(labels), sample.total_rows)

    return blend_with


def _sampling_rates(class_rows: np.ndarray, limit: int) -> np.ndarray:
    """Give the rarer class up to half of the sample: where churn is rare, no leaver is wasted."""
    if class_rows.sum() <= limit:
        return np.ones(2)
    # The draw is by chance, so aim far enough below the limit.
    size = limit - 5 * np.sqrt(limit)
    rare = min(class_rows.min(), size / 2)
    return np.where(class_rows == class_rows.min(), rare, size - rare) / class_rows
