"""What the scikit-learn classifiers share: turning their input into cases, and matching columns by name."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags

from c45core.engine.database import Database
from c45core.engine.duck import open_duckdb
from c45core.errors import InputError
from c45core.tree import frame_cases
from c45core.tree.cases import Cases
from c45core.tree.jupyter import ShownInJupyter
from c45core.tree.model import Attribute, Value
from c45core.tree.table_cases import is_table, table_cases
from c45core.tree.using.predict import majorities

# DuckDB gives each Arrow batch to one thread, so a single large batch would be scanned serially.
BATCH_ROWS = 122_880


# A tree or a scorecard: a dataclass with `attributes`.
Model = TypeVar("Model", bound=Any)
Trainer = Callable[[Database, Cases], Model]


class CasesClassifier(ShownInJupyter, ClassifierMixin, BaseEstimator):
    """A classifier that is trained by SQL, and takes text and missing values as they are."""

    def predict(self, X: Any) -> NDArray[Any]:
        winners = majorities(self.predict_proba(X))
        return self.classes_[winners]

    def _train(self, train: Trainer[Model], X: Any, y: Any, weights: Any, holdout: Any = None) -> Model:
        """Train a model on the arguments of `fit`, and set the attributes that scikit-learn expects."""
        if y is None:
            raise InputError("fit_without_y", estimator=type(self).__name__)
        if is_table(X):
            with table_cases(X, y, weights, holdout) as (db, cases):
                model, self.classes_ = train(db, cases), np.array(cases.classes)
        else:
            model, self.classes_ = _train_on_frame(train, X, y, weights, holdout)
        self.n_features_in_ = len(model.attributes)
        if is_table(X) or frame_cases.has_names(X):
            self.feature_names_in_ = np.array([each.name for each in model.attributes], dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return model

    def _named_frame(self, X: Any, attributes: Sequence[Attribute]) -> pd.DataFrame:
        """Match columns by name if both the training data and `X` have names, and otherwise by position."""
        frame = frame_cases.as_frame(X)
        if frame_cases.has_names(X) and hasattr(self, "feature_names_in_"):
            return frame
        if frame.shape[1] != self.n_features_in_:
            raise InputError(
                "predict_wrong_width",
                given=frame.shape[1],
                estimator=type(self).__name__,
                expected=self.n_features_in_,
            )
        return frame.set_axis([attribute.name for attribute in attributes], axis="columns")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def class_position(classes: tuple[Value, ...], positive: Value | None) -> int:
    """Return the position of the class `positive`, which may be None for 0/1 or boolean labels."""
    if positive is None and set(classes) == {0, 1}:
        positive = 1
    if positive not in classes:
        raise InputError("positive_class_unnamed", classes=", ".join(map(repr, classes)))
    return classes.index(positive)


def _train_on_frame(train: Trainer[Model], X: Any, y: Any, weights: Any, holdout: Any) -> tuple[Model, Any]:
    """Return the model and the classes."""
    frame = frame_cases.as_frame(X)
    attributes = frame_cases.attributes_of(frame)
    classes = frame_cases.classes_of(y)
    rows = frame_cases.case_table(frame, attributes, y, classes, weights)
    if holdout is not None:
        if not (isinstance(holdout, tuple | list) and len(holdout) == 2):
            raise InputError("holdout_not_a_pair")
        validation = frame_cases.case_table(frame_cases.as_frame(holdout[0]), attributes, holdout[1], classes)
        is_held_out = np.arange(len(rows) + len(validation)) >= len(rows)
        rows = pa.concat_tables([rows, validation]).append_column("held_out", pa.array(is_held_out))
    rows = rows.append_column("position", pa.array(np.arange(len(rows))))
    rows = pa.Table.from_batches(rows.to_batches(BATCH_ROWS), rows.schema)
    columns, held_out = frame_cases.columns_of(attributes), None if holdout is None else "held_out"
    with open_duckdb() as db, db.register(rows) as table:
        cases = Cases(table, columns, tuple(classes.tolist()), "label", "weight", held_out, "position")
        # The cases hold only the positions of nominal values, so the model gets the values themselves here.
        return replace(train(db, cases), attributes=attributes), classes
