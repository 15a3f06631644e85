"""Fitting the members of the blend on a sample of the tree's training data, and then the blend itself."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event

import numpy as np
import pyarrow as pa

from c45core.engine.database import Database
from c45core.models.blend import fit_blend
from c45core.models.ensemble import Ensemble, TreeMember, predict_members
from c45core.models.features import Batch, LabelledRows, TrainingSample, by_name, encode, fit_features
from c45core.models.members import MEMBERS, TREE
from c45core.models.settings import CompanionSettings
from c45core.tree.cases import Cases, Column
from c45core.tree.model import Tree

# With fewer rows of either class, the members cannot be fitted, or tuned and blended.
MIN_TRAINING_ROWS = 30
MIN_VALIDATION_ROWS = 5
# Further validation rows are more useful in the training set.
MAX_VALIDATION_ROWS = 25_000
# On large data, a subsample sizes the GBM and trains CART and the forest, which mostly serve to vote.
LARGE_TRAINING_ROWS, SUBSAMPLE_ROWS = 100_000, 50_000


@dataclass(frozen=True)
class _Sample:
    attributes: pa.Table  # under the user's names
    labels: np.ndarray
    weights: np.ndarray
    is_validation: np.ndarray
    rates: np.ndarray  # the sampling rate of each class
    total_rows: int


@contextmanager
def ensemble_in_training(
    db: Database, cases: Cases, settings: CompanionSettings | None, key: Sequence[str]
) -> Iterator[Callable[[Tree], Ensemble | None]]:
    """Fit the other members in the background while the block grows the tree.

    Yields a function that waits for them and blends them with the tree. It returns None if there was too
    little data. `key` names the columns that identify a row.
    """
    if not (sample := settings and _draw_sample(db, cases, settings.sample_rows, key)):
        yield lambda _: None
        return
    cancelled = Event()

    def raise_if_cancelled() -> None:
        if cancelled.is_set():
            raise CancelledError

    with ThreadPoolExecutor(1) as thread:
        fitting = thread.submit(_fit_members, sample, cases.columns, raise_if_cancelled)
        try:
            yield lambda tree: fitting.result()(tree)
        finally:
            cancelled.set()


def _draw_sample(db: Database, cases: Cases, max_rows: int, key: Sequence[str]) -> _Sample | None:
    if cases.held_out is None or not cases.columns:
        return None
    counts = np.zeros((2, 2), dtype=np.int64)  # training and validation set x label
    for stratum in db.rows("models/sample.strata", cases=cases):
        counts[int(stratum["is_validation"]), stratum["label"]] = stratum["count_rows"]
    if counts[0].min() < MIN_TRAINING_ROWS or counts[1].min() < MIN_VALIDATION_ROWS:
        return None

    rates = _sampling_rates(counts.sum(axis=0), max_rows)
    sample = db.fetch("models/sample.stratified", cases=cases, key=key, rates=rates).sort_by("draw")
    is_validation = sample["is_validation"].to_numpy()
    step = math.ceil(is_validation.sum() / MAX_VALIDATION_ROWS)
    is_validation = is_validation & (np.cumsum(is_validation) % step == 0)
    labels = sample["label"].to_numpy().astype(np.int64)
    attributes = by_name(sample, cases.columns)
    return _Sample(attributes, labels, sample["weight"].to_numpy(), is_validation, rates, int(counts.sum()))


def _sampling_rates(class_rows: np.ndarray, limit: int) -> np.ndarray:
    """Give the minority class up to half of the sample, so that no leaver is wasted where churn is rare."""
    if class_rows.sum() <= limit:
        return np.ones(2)
    # The sample's size is random, so aim well below the limit.
    size = limit - 5 * np.sqrt(limit)
    minority = min(class_rows.min(), size / 2)
    return np.where(class_rows == class_rows.min(), minority, size - minority) / class_rows


def _fit_members(
    sample: _Sample, columns: Sequence[Column], raise_if_cancelled: Callable[[], None]
) -> Callable[[Tree], Ensemble]:
    """Fit on the training set, tune and blend on the validation set, then refit on both."""
    features = fit_features(sample.attributes.filter(~sample.is_validation), columns)
    categorical = [position for position, feature in enumerate(features) if feature.categories is not None]

    def encoded(mask: np.ndarray) -> LabelledRows:
        matrix = encode(features, sample.attributes.filter(mask))
        return LabelledRows(matrix, sample.labels[mask], sample.weights[mask], categorical)

    training, validation = encoded(~sample.is_validation), encoded(sample.is_validation)
    rows = len(training.labels)
    subsample = training.every(round(rows / SUBSAMPLE_ROWS)) if rows >= LARGE_TRAINING_ROWS else training
    data = TrainingSample(training, subsample, validation, raise_if_cancelled)
    batch = Batch(sample.attributes.filter(sample.is_validation), validation.matrix)
    shift = float(np.log(sample.rates[0] / sample.rates[1]))
    with ThreadPoolExecutor(len(MEMBERS)) as pool:
        fits = {name: pool.submit(member.fit, data) for name, member in MEMBERS.items() if member.fit}
        members = {name: fit.result() for name, fit in fits.items()}
        probabilities = predict_members(members, batch, shift)
        if not data.is_large:  # A large training set would gain nothing from the few validation rows.
            both, growth = encoded(np.ones_like(sample.is_validation)), len(sample.labels) / rows
            fits = {name: pool.submit(member.refit, both, growth) for name, member in members.items()}
    texts = {name: fit.result().to_text() for name, fit in fits.items()}

    def blend_with(tree: Tree) -> Ensemble:
        true_weights = validation.weights / sample.rates[validation.labels]
        with_tree = {TREE: TreeMember(tree).predict(batch), **probabilities}
        priors = {name: member.prior_weight for name, member in MEMBERS.items()}
        blend = fit_blend(with_tree, priors, validation.labels, true_weights)
        return Ensemble(features, texts, shift, blend, len(sample.labels), sample.total_rows)

    return blend_with
