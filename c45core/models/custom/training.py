"""Training a custom model on the rows of the built-in members."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.validation import has_fit_parameter

from c45core.models.blend import log_odds
from c45core.models.custom.errors import CustomModelError, running_user_code
from c45core.models.custom.frames import FrameColumn, describe_columns, typed_frame
from c45core.models.custom.importing import imported, loaded_modules, own_files
from c45core.models.custom.model import (
    PYTHON_VERSION,
    CustomModel,
    calibrated,
    checksum_of,
    churn_probabilities,
)
from c45core.models.custom.pickling import pickle_estimator
from c45core.models.custom.surrogate import fit_surrogate
from c45core.models.features import Feature, LabelledRows
from c45core.models.settings import CustomModelSettings
from c45core.wording import Message

# The one-hot matrix is dense, so an attribute's rarer categories share a column.
MAX_ONE_HOT_COLUMNS = 30
# The likelihood ratio statistic that a calibrated model exceeds once in 1,000 trainings (chi-squared, 2 df).
MISCALIBRATED = 13.8
# Calibration never reverses or erases the model's ranking.
MIN_SLOPE = 0.01


def train_custom_model(
    name: str,
    settings: CustomModelSettings,
    folder: Path | None,
    features: Sequence[Feature],
    training: LabelledRows,
    validation: LabelledRows,
    both: LabelledRows | None,
) -> tuple[CustomModel, np.ndarray]:
    """Return the model, and its probabilities for the validation set from before the refit on `both`."""
    columns, final = describe_columns(features, training.matrix), both or training
    with imported(name, settings, folder) as make_estimator:
        input, estimator = _fit_on_first_usable_input(name, make_estimator, settings.input, columns, training)
        probabilities = churn_probabilities(name, estimator, typed_frame(columns, validation.matrix))
        calibration = fit_calibration(probabilities, validation)
        if both:
            estimator = _fit(name, make_estimator(), input, columns, both)
        own_modules = loaded_modules(list(own_files(settings, folder))).values()
        pickled = pickle_estimator(name, estimator, own_modules, typed_frame(columns, final.matrix))
        ignores_weights = _has_weights(final) and _weight_parameter(estimator) is None
    model = CustomModel(
        name=name,
        import_path=settings.estimator,
        params=settings.params,
        input=input,
        columns=columns,
        checksum=checksum_of(pickled.content),
        requirements=pickled.requirements,
        python=PYTHON_VERSION if pickled.has_bytecode else None,
        calibration=calibration,
        ignores_weights=ignores_weights,
        ignores_text=False,
        surrogate="",
        fidelity=0,
        read_pickle=lambda: pickled.content,
    )
    # From here on the stored copy is used, which proves that a later run can load it and score with it.
    stored = model.estimator

    def predict(matrix: np.ndarray) -> np.ndarray:
        return calibrated(churn_probabilities(name, stored, typed_frame(columns, matrix)), calibration)

    surrogate, fidelity = fit_surrogate(predict, training, validation)
    ignores_text = input == "frame" and _ignores_text(predict, validation)
    model = replace(model, surrogate=surrogate.to_text(), fidelity=fidelity, ignores_text=ignores_text)
    return model, calibrated(probabilities, calibration)


def fit_calibration(probabilities: np.ndarray, rows: LabelledRows) -> tuple[float, float] | None:
    """Return Platt's slope and intercept if the probabilities are clearly wrong, as after class weights.

    Forecasts and expected profits take them at face value, and promotion by AUC would not notice.
    """
    scores = log_odds(probabilities)
    # Scaled to the effective sample size, so that uneven weights do not pass for more evidence.
    weights = rows.weights * rows.weights.sum() / (rows.weights**2).sum()

    def loss(parameters: Sequence[float]) -> float:
        odds = parameters[0] * scores + parameters[1]
        return float(weights @ (np.logaddexp(0, odds) - rows.labels * odds))

    best = minimize(loss, (1, 0), bounds=[(MIN_SLOPE, None), (None, None)], method="L-BFGS-B")
    slope, intercept = best.x.round(6).tolist()
    return (slope, intercept) if 2 * (loss((1, 0)) - best.fun) > MISCALIBRATED else None


def _ignores_text(predict: Callable[[np.ndarray], np.ndarray], rows: LabelledRows) -> bool:
    """A pipeline that selects its text columns by the dtype `object` finds none, and says nothing."""
    swapped = rows.matrix.copy()
    swapped[:, rows.categorical] = rows.matrix[::-1, rows.categorical]
    try:
        return bool(rows.categorical) and np.array_equal(predict(swapped), predict(rows.matrix))
    except CustomModelError:  # It fails on the swapped values, so it does read them.
        return False


def _fit_on_first_usable_input(
    name: str,
    make_estimator: Callable[[], Any],
    wanted: str,
    columns: Sequence[FrameColumn],
    rows: LabelledRows,
) -> tuple[str, Any]:
    """No interface tells whether an estimator takes text and missing values, so `auto` tries the frame."""
    estimator = make_estimator()
    input = wanted if wanted != "auto" else "numbers" if _needs_numbers(estimator) else "frame"
    try:
        return input, _fit(name, estimator, input, columns, rows)
    except CustomModelError as error:
        if wanted != "auto" or input == "numbers":
            raise
        on_frame = error
    try:
        return "numbers", _fit(name, make_estimator(), "numbers", columns, rows)
    except CustomModelError as on_numbers:
        if on_numbers.quotation != on_frame.quotation:
            texts = {"frame": on_frame.quotation, "numbers": on_numbers.quotation}
            on_frame.quotation = Message("custom_both_errors", texts)
        raise on_frame from on_frame.__cause__


def _needs_numbers(estimator: Any) -> bool:
    """A bare scikit-learn estimator would take a frame of unscaled numbers, and read codes as amounts."""
    if not type(estimator).__module__.startswith("sklearn."):
        return False
    parameters = estimator.get_params()
    return "categorical_features" not in parameters and not any(
        hasattr(p, "fit") for p in parameters.values()
    )


def _fit(name: str, estimator: Any, input: str, columns: Sequence[FrameColumn], rows: LabelledRows) -> Any:
    frame = typed_frame(columns, rows.matrix)
    if input == "numbers":
        estimator = Pipeline([("encode", _encoder(columns)), ("model", estimator)])
    with running_user_code(name, "custom_training_failed"):
        parameter = _weight_parameter(estimator) if _has_weights(rows) else None
        weights = {parameter: rows.weights / rows.weights.mean()} if parameter else {}
        estimator.fit(frame, pd.Series(rows.labels, name="churned"), **weights)
    return estimator


def _encoder(columns: Sequence[FrameColumn]) -> ColumnTransformer:
    """Impute, flag and standardise the numbers, and one-hot encode the categories."""
    imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    one_hot = OneHotEncoder(handle_unknown="ignore", max_categories=MAX_ONE_HOT_COLUMNS, sparse_output=False)
    numbers = [column.name for column in columns if column.categories is None]
    texts = [column.name for column in columns if column.categories is not None]
    return ColumnTransformer(
        [("numbers", make_pipeline(imputer, StandardScaler()), numbers), ("texts", one_hot, texts)]
    )


def _has_weights(rows: LabelledRows) -> bool:
    return bool(np.ptp(rows.weights))


def _weight_parameter(estimator: Any) -> str | None:
    """Return the keyword by which `fit` takes the rows' weights. A pipeline passes them to its last step."""
    if isinstance(estimator, Pipeline):
        step, last = estimator.steps[-1]
        return (inner := _weight_parameter(last)) and f"{step}__{inner}"
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None
