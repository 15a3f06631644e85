"""Fitting the members of the blend on a sample of the tree's training data, and then the blend itself."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from threading import Event
from typing import Any

import numpy as np
import pyarrow as pa

from c45core.engine.database import Database
from c45core.errors import InputError, SettingsError
from c45core.models.blend import Blend, fit_blend
from c45core.models.custom.model import CustomModel
from c45core.models.ensemble import Ensemble, TreeMember, shifted
from c45core.models.features import (
    Batch,
    LabelledRows,
    TrainingSample,
    by_name,
    encode,
    fit_features,
)
from c45core.models.members import MEMBERS, TREE, StoredMember
from c45core.models.settings import CompanionSettings, CustomModels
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


class _EncodedSample:
    """The sample as matrices. The large ones are not kept, since the tree needs the memory."""

    def __init__(self, sample: _Sample, columns: Sequence[Column]) -> None:
        self._sample = sample
        self.features = fit_features(sample.attributes.filter(~sample.is_validation), columns)
        self.validation = self._encode(sample.is_validation)
        self.validation_batch = Batch(sample.attributes.filter(sample.is_validation), self.validation.matrix)

    def rows_to_fit(self) -> tuple[LabelledRows, LabelledRows | None]:
        """Return the training set, and both sets to refit on. A large training set would gain nothing."""
        is_training = ~self._sample.is_validation
        is_large = is_training.sum() >= LARGE_TRAINING_ROWS
        return self._encode(is_training), None if is_large else self._encode(np.ones_like(is_training))

    def _encode(self, mask: np.ndarray) -> LabelledRows:
        sample, features = self._sample, self.features
        categorical = [position for position, each in enumerate(features) if each.categories is not None]
        matrix = encode(features, sample.attributes.filter(mask))
        return LabelledRows(matrix, sample.labels[mask], sample.weights[mask], categorical)


@contextmanager
def ensemble_in_training(
    db: Database,
    cases: Cases,
    settings: CompanionSettings | None,
    key: Sequence[str],
    custom: CustomModels | None = None,
) -> Iterator[Callable[[Tree], Ensemble | None]]:
    """Fit the other members in the background while the block grows the tree.

    Yields a function that waits for them and blends them with the tree. It returns None if there was too
    little data. `key` names the columns that identify a row.
    """
    alone = next(iter(custom.models)) if custom and custom.is_alone else None
    if settings is None or (sample := _draw_sample(db, cases, settings, key)) is None:
        if alone:
            raise InputError("custom_too_few_leavers", name=alone)
        yield lambda _: None
        return
    tuned, shift = {} if alone else settings.tuned, float(np.log(sample.rates[0] / sample.rates[1]))
    cancelled = Event()

    def raise_if_cancelled() -> None:
        if cancelled.is_set():
            raise CancelledError

    def blend_with(tree: Tree) -> Ensemble:
        rows = encoding.result()
        texts, probabilities = fitting.result() if fitting else ({}, {})
        # The user's code runs in the calling thread, where Ctrl-C can stop it.
        trained = list(_fit_custom_models(rows, custom)) if custom else []
        if alone:
            blend = Blend({alone: 1.0}, slope=1.0, intercept=0.0)
        else:
            probabilities |= {model.name: values for model, values in trained}
            corrected = {name: shifted(values, shift) for name, values in probabilities.items()}
            blend = _blend(sample, rows, {TREE: TreeMember(tree).predict(rows.validation_batch), **corrected})
        models = tuple(model for model, _ in trained)
        return Ensemble(
            rows.features, texts, shift, blend, len(sample.labels), sample.total_rows, models, tuned
        )

    with ThreadPoolExecutor(1) as thread:
        encoding = thread.submit(_EncodedSample, sample, cases.columns)
        fitting = (
            None
            if alone
            else thread.submit(lambda: _fit_members(encoding.result(), tuned, raise_if_cancelled))
        )
        try:
            yield blend_with
        finally:
            cancelled.set()


def _draw_sample(
    db: Database, cases: Cases, settings: CompanionSettings, key: Sequence[str]
) -> _Sample | None:
    if cases.held_out is None or not cases.columns:
        return None
    counts = np.zeros((2, 2), dtype=np.int64)  # training and validation set x label
    for stratum in db.rows("models/sample.strata", cases=cases):
        counts[int(stratum["is_validation"]), stratum["label"]] = stratum["count_rows"]
    if counts[0].min() < MIN_TRAINING_ROWS or counts[1].min() < MIN_VALIDATION_ROWS:
        return None

    rates = _sampling_rates(counts.sum(axis=0), settings.sample_size(int(counts.sum())))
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
    rows: _EncodedSample, tuned: Mapping[str, dict[str, Any]], raise_if_cancelled: Callable[[], None]
) -> tuple[dict[str, str], dict[str, np.ndarray]]:
    """Fit on the training set, tune on the validation set, then refit on both.

    Return each built-in member's text, and its probabilities for the validation set from before the refit.
    """
    training, both = rows.rows_to_fit()
    count = len(training.labels)
    subsample = training if both else training.every(round(count / SUBSAMPLE_ROWS))

    def fit(name: str, fit_member: Callable[[TrainingSample], StoredMember]) -> tuple[str, np.ndarray]:
        options = tuned.get(name, {})
        if "bagging_fraction" in options:  # LightGBM would ignore it without a frequency.
            options = {"bagging_freq": 1} | options
        with _blaming_parameters(name) if options else nullcontext():
            member = fit_member(
                TrainingSample(training, subsample, rows.validation, raise_if_cancelled, options)
            )
            probabilities = member.predict(rows.validation_batch)
            if both:
                member = member.refit(both, 1 if "num_iterations" in options else len(both.labels) / count)
        return member.to_text(), probabilities

    with ThreadPoolExecutor(len(MEMBERS)) as pool:
        fits = {name: pool.submit(fit, name, member.fit) for name, member in MEMBERS.items() if member.fit}
    results = {name: future.result() for name, future in fits.items()}
    return {name: results[name][0] for name in results}, {name: results[name][1] for name in results}


@contextmanager
def _blaming_parameters(member: str) -> Iterator[None]:
    """Some combinations of valid parameters fail only on the data. LightGBM is given no names or text."""
    from lightgbm.basic import LightGBMError

    try:
        yield
    except LightGBMError as error:
        raise SettingsError("lightgbm_failed", member=member, error=str(error).strip()) from None


def _fit_custom_models(
    rows: _EncodedSample, custom: CustomModels
) -> Iterator[tuple[CustomModel, np.ndarray]]:
    from c45core.models.custom.training import train_custom_model  # Only its users wait for its imports.

    training, both = rows.rows_to_fit()
    for name, settings in custom.models.items():
        yield train_custom_model(
            name, settings, custom.folder, rows.features, training, rows.validation, both
        )


def _blend(sample: _Sample, rows: _EncodedSample, probabilities: dict[str, np.ndarray]) -> Blend:
    """A custom model has no weight to begin with, and earns it on the validation set."""
    validation = rows.validation
    priors = {name: MEMBERS[name].prior_weight if name in MEMBERS else 0.0 for name in probabilities}
    true_weights = validation.weights / sample.rates[validation.labels]
    return fit_blend(probabilities, priors, validation.labels, true_weights)
