"""The tree as a scikit-learn classifier."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from c45core.engine.duck import open_duckdb
from c45core.errors import InputError
from c45core.tree import frame_cases
from c45core.tree.cases import Cases, Column
from c45core.tree.model import Mode, Tree, Value
from c45core.tree.options import Pruning, TreeOptions
from c45core.tree.table_cases import is_table, table_cases
from c45core.tree.train import train_tree
from c45core.tree.using.export_sql import to_sql
from c45core.tree.using.importance import importances
from c45core.tree.using.predict import majorities, predict_frame
from c45core.tree.using.printing import export_text

# Arrow is scanned a batch to a thread.
BATCH_ROWS = 122_880


class C45Classifier(ClassifierMixin, BaseEstimator):
    """A C4.5 tree, grown by SQL. Text, categorical columns and missing values are taken as they are.

    >>> tree = C45Classifier().fit(frame, labels)
    >>> print(tree.export_text())

    mode: "c45" is C4.5 as Weka's J48 grows it; "ranking" is sized and smoothed for probabilities; "paper"
        gives each attribute a level, in the order of their gain ratios at the root.
    min_cases: the least weight in each of two branches of a split. By default 2 in mode "c45", 1 in mode
        "paper", and scaled to the data in mode "ranking".
    confidence: of error-based pruning. Smaller values prune more.
    pruning: "error", "holdout" or "none". A ranking tree is sized on held-out cases unless it is "none".
    subtree_raising: whether error-based pruning may replace a node by its heaviest branch.
    max_leaves, max_bins: bounds of a ranking tree. None lifts either.
    """

    def __init__(
        self,
        *,
        mode: Mode = "c45",
        min_cases: float | None = None,
        confidence: float = 0.25,
        pruning: Pruning = "error",
        subtree_raising: bool = True,
        max_leaves: int | None = 150,
        max_bins: int | None = 64,
    ) -> None:
        self.mode = mode
        self.min_cases = min_cases
        self.confidence = confidence
        self.pruning = pruning
        self.subtree_raising = subtree_raising
        self.max_leaves = max_leaves
        self.max_bins = max_bins

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, holdout: Any = None) -> Self:
        """Train on a frame or array and its labels. A weight counts as that many copies of its row.

        `holdout` is a pair `(X, y)` of separate cases, for `pruning="holdout"` or to size a ranking tree.
        With a DuckDB relation or a Spark DataFrame, `y`, `sample_weight` and `holdout` name its columns,
        the last a boolean one.
        """
        options = TreeOptions(**self.get_params())
        if y is None:
            raise InputError("C45Classifier requires y to be passed, but the target y is None.")
        if holdout is not None and self.mode == "c45" and self.pruning != "holdout":
            raise InputError('Mode "c45" uses held-out cases only with pruning="holdout".')
        if is_table(X):
            with table_cases(X, y, sample_weight, holdout) as (database, cases):
                self._tree = train_tree(database, cases, options)
            self.classes_ = np.array(cases.classes)
        else:
            self._tree, self.classes_ = _train_in_memory(X, y, sample_weight, holdout, options)
        self.n_features_in_ = len(self._tree.attributes)
        if is_table(X) or frame_cases.has_names(X):
            self.feature_names_in_ = np.array(
                [attribute.name for attribute in self._tree.attributes], dtype=object
            )
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Return a column for each of `classes_`. A frame's columns are matched by name."""
        tree = self._fitted_tree()
        frame = frame_cases.as_frame(X)
        if not (frame_cases.has_names(X) and hasattr(self, "feature_names_in_")):
            if frame.shape[1] != self.n_features_in_:
                raise InputError(
                    f"X has {frame.shape[1]} features, but C45Classifier is expecting "
                    f"{self.n_features_in_} features as input."
                )
            frame = frame.set_axis([attribute.name for attribute in tree.attributes], axis="columns")
        return predict_frame(tree, frame)

    def predict(self, X: Any) -> NDArray[Any]:
        winners = majorities(self.predict_proba(X))
        return self.classes_[winners]

    def export_text(self) -> str:
        """Return a line for each branch. In mode "c45" they are the lines of J48's tree."""
        return export_text(self._fitted_tree(), positive=len(self.classes_) - 1)

    def to_sql(self, dialect: str = "duckdb", positive: Value | None = None) -> str:
        """Return one SQL expression for the probability of the class `positive`.

        `positive` may be left out where the labels are 0 and 1, or boolean.
        """
        tree = self._fitted_tree()
        if positive is None and set(tree.classes) == {0, 1}:
            positive = 1
        if positive not in tree.classes:
            raise InputError(f"Name the class with positive=, one of {', '.join(map(repr, tree.classes))}.")
        return to_sql(tree, dialect, tree.classes.index(positive))

    def get_n_leaves(self) -> int:
        return len(self._fitted_tree().leaves)

    def get_depth(self) -> int:
        return self._fitted_tree().depth

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each attribute's share of the information that the tree's splits gain."""
        return np.array(importances(self._fitted_tree()))

    def _fitted_tree(self) -> Tree:
        check_is_fitted(self)
        return self._tree

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def _train_in_memory(
    X: Any, y: Any, weights: Any, holdout: Any, options: TreeOptions
) -> tuple[Tree, NDArray[Any]]:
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
        return replace(train_tree(database, cases, options), attributes=tuple(attributes)), classes
