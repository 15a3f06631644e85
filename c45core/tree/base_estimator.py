"""What the scikit-learn classifiers share: any input as cases in a database, and the names of its columns."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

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
from c45core.tree.cases import Cases, Column
from c45core.tree.jupyter import ShownInJupyter
from c45core.tree.model import Attribute, Value
from c45core.tree.table_cases import is_table, table_cases

# Arrow is scanned a batch to a thread.
BATCH_ROWS = 122_880


@dataclass(frozen=True)
class Given:
    """The arguments of `fit`, ready to be trained on."""

    database: Database
    cases: Cases
    classes: NDArray[Any]
    attributes: tuple[Attribute, ...] | None = None  # of a frame, whose cases hold only the values' positions


class CasesClassifier(ShownInJupyter, ClassifierMixin, BaseEstimator):
    """A classifier that is trained by SQL, and takes text and missing values as they are."""

    @contextmanager
    def _opened(self, X: Any, y: Any, weights: Any, holdout: Any = None) -> Iterator[Given]:
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        if is_table(X):
            with table_cases(X, y, weights, holdout) as (database, cases):
                yield Given(database, cases, np.array(cases.classes))
        else:
            with _in_memory(X, y, weights, holdout) as given:
                yield given

    def _note_fitted(self, X: Any, attributes: Sequence[Attribute], classes: NDArray[Any]) -> None:
        self.classes_ = classes
        self.n_features_in_ = len(attributes)
        if is_table(X) or frame_cases.has_names(X):
            self.feature_names_in_ = np.array([attribute.name for attribute in attributes], dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _named_frame(self, X: Any, attributes: Sequence[Attribute]) -> pd.DataFrame:
        """Columns are matched by name where both `fit` and `X` have names, and else by position."""
        frame = frame_cases.as_frame(X)
        if frame_cases.has_names(X) and hasattr(self, "feature_names_in_"):
            return frame
        if frame.shape[1] != self.n_features_in_:
            raise InputError(
                f"X has {frame.shape[1]} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return frame.set_axis([attribute.name for attribute in attributes], axis="columns")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def class_position(classes: tuple[Value, ...], positive: Value | None) -> int:
    """`positive` may be left out where the labels are 0 and 1, or boolean."""
    if positive is None and set(classes) == {0, 1}:
        positive = 1
    if positive not in classes:
        raise InputError(f"Name the class with positive=, one of {', '.join(map(repr, classes))}.")
    return classes.index(positive)


@contextmanager
def _in_memory(X: Any, y: Any, weights: Any, holdout: Any) -> Iterator[Given]:
    frame = frame_cases.as_frame(X)
    attributes = [frame_cases.attribute_of(frame[name]) for name in frame.columns]
    classes = frame_cases.classes_of(y)
    rows = frame_cases.case_table(frame, attributes, y, classes, weights)
    if holdout is not None:
        if not (isinstance(holdout, tuple | list) and len(holdout) == 2):
            raise InputError("holdout must be a pair: the held-out rows, and their labels.")
        count_growing = len(rows)
        rows = pa.concat_tables(
            [
                rows,
                frame_cases.case_table(
                    frame_cases.as_frame(holdout[0]), attributes, holdout[1], classes, None
                ),
            ]
        )
        rows = rows.append_column("held_out", pa.array(np.arange(len(rows)) >= count_growing))
    rows = rows.append_column("position", pa.array(np.arange(len(rows))))
    columns = tuple(
        Column(attribute.name, f"column_{index}", True)
        if attribute.values is None
        else Column(attribute.name, f"column_{index}", False, tuple(range(len(attribute.values))))
        for index, attribute in enumerate(attributes)
    )
    cases = Cases(
        "cases",
        columns,
        tuple(classes.tolist()),
        "label",
        "weight",
        None if holdout is None else "held_out",
        "position",
    )
    with TemporaryDirectory(prefix="c45churn-") as folder, open_duckdb(spill_folder=Path(folder)) as database:
        database.put("cases", pa.Table.from_batches(rows.to_batches(BATCH_ROWS), rows.schema))
        yield Given(database, cases, classes, tuple(attributes))
