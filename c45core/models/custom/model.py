"""A trained custom model, as the model document describes it. The estimator is stored apart, as a pickle."""

import hashlib
import pickle
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.special import expit

from c45core.models.blend import log_odds
from c45core.models.custom.errors import CustomModelError, running_user_code
from c45core.models.custom.frames import FrameColumn, typed_frame
from c45core.models.custom.importing import require_permission
from c45core.models.features import Batch
from c45core.wording import Message

PYTHON_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
# How far from 1 the two probabilities of a row may sum. Some libraries compute in half precision.
SUM_TOLERANCE = 0.01
# Below this R², the surrogate misses enough of the model that the user should know.
MIN_FIDELITY = 0.8


@dataclass(frozen=True)
class CustomModel:
    name: str
    import_path: str
    params: dict[str, Any]
    input: str  # "frame", or "numbers" if the product encodes the frame for the estimator
    columns: tuple[FrameColumn, ...]
    checksum: str  # the SHA-256 of the pickle
    requirements: tuple[str, ...]  # the packages that the pickle names, with their versions
    python: str | None  # the version whose bytecode the pickle holds, if it holds any
    calibration: tuple[float, float] | None  # the slope and intercept that correct its log-odds
    ignores_weights: bool  # The rows had weights, which the estimator does not take.
    ignores_text: bool  # No text column changes its scores.
    surrogate: str  # a LightGBM model that imitates it, and gives its reasons
    fidelity: float  # the surrogate's R² on the validation set
    # No document can supply this. It is set only by code that has a reason to trust `checksum`.
    read_pickle: Annotated[Callable[[], bytes] | None, Field(exclude=True)] = field(
        default=None, compare=False, repr=False
    )

    @cached_property
    def estimator(self) -> Any:
        """The fitted estimator. Unpickling runs code, so the very bytes that are loaded are checked first."""
        require_permission(self.name)
        if self.read_pickle is None:
            raise CustomModelError("custom_not_recorded", name=self.name)
        if self.python not in (None, PYTHON_VERSION):  # Another version's bytecode can crash the interpreter.
            raise CustomModelError(
                "custom_other_python", name=self.name, trained=self.python, now=PYTHON_VERSION
            )
        if checksum_of(content := self.read_pickle()) != self.checksum:
            raise CustomModelError("custom_checksum_differs", name=self.name)
        with running_user_code(self.name, "custom_loading_failed", has_data=False):
            return pickle.loads(content)

    def predict(self, batch: Batch) -> np.ndarray:
        frame = typed_frame(self.columns, batch.matrix)
        return calibrated(churn_probabilities(self.name, self.estimator, frame), self.calibration)

    def notes(self) -> Iterator[Message]:
        if self.calibration:
            yield Message("custom_recalibrated", {"name": self.name})
        if self.ignores_weights:
            yield Message("custom_ignores_weights", {"name": self.name})
        if self.ignores_text:
            yield Message("custom_ignores_text", {"name": self.name})
        if self.fidelity < MIN_FIDELITY:
            yield Message("custom_rough_reasons", {"name": self.name, "share": self.fidelity})

    def parameters(self) -> dict[str, Any]:
        return self.params | {
            "estimator": self.import_path,
            "input": self.input,
            "recalibrated": self.calibration is not None,
            "reasons_r2": self.fidelity,
            "sha256": self.checksum,
        }


def checksum_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def calibrated(probabilities: np.ndarray, calibration: tuple[float, float] | None) -> np.ndarray:
    if calibration is None:
        return probabilities
    slope, intercept = calibration
    return expit(slope * log_odds(probabilities) + intercept)


def churn_probabilities(name: str, estimator: Any, frame: pd.DataFrame) -> np.ndarray:
    """Return the estimator's probability of the class 1, and refuse any result that is not a probability."""
    rows = len(frame)
    if not rows:
        return np.empty(0)
    with running_user_code(name, "custom_prediction_failed"):
        result = np.asarray(estimator.predict_proba(frame), dtype=np.float64)
        is_reversed = [*getattr(estimator, "classes_", ())] == [1, 0]
    if result.shape != (rows, 2):
        raise CustomModelError("custom_wrong_shape", name=name, shape=str(result.shape), rows=rows)
    is_valid = (result >= 0).all(axis=1) & (np.abs(result.sum(axis=1) - 1) <= SUM_TOLERANCE)
    if not is_valid.all():
        raise CustomModelError("custom_not_probabilities", name=name, count=int((~is_valid).sum()), rows=rows)
    return result[:, 0 if is_reversed else 1]
