"""The tree as a scikit-learn classifier."""

from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from c45core.errors import InputError
from c45core.tree.base_estimator import CasesClassifier, class_position
from c45core.tree.jupyter import Table, tree_table
from c45core.tree.model import Mode, Tree, Value
from c45core.tree.train import Pruning, TreeOptions, train_tree
from c45core.tree.using.explain import importances
from c45core.tree.using.predict import predict_frame
from c45core.tree.using.printing import export_text
from c45core.tree.using.scoring_sql import to_sql


class C45Classifier(CasesClassifier):
    """A C4.5 tree, grown by SQL. Text, categorical columns and missing values are taken as they are.

    >>> tree = C45Classifier().fit(frame, labels)
    >>> print(tree.export_text())

    mode: "c45" is C4.5 as Weka's J48 grows it; "ranking" is sized and smoothed for probabilities; "paper"
        gives each attribute a level, in the order of their gain ratios at the root.
    min_cases: the least weight in each of two branches of a split. By default 2 in mode "c45", 1 in mode
        "paper", and scaled to the data in mode "ranking".
    confidence: the confidence factor of error-based pruning. Smaller values prune more.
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
        if holdout is not None and self.mode == "c45" and self.pruning != "holdout":
            raise InputError("holdout_unused")
        self._tree = self._train(partial(train_tree, options=options), X, y, sample_weight, holdout)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Return a column for each of `classes_`. A frame's columns are matched by name."""
        tree = self._fitted_tree()
        return predict_frame(tree, self._named_frame(X, tree.attributes))

    def export_text(self) -> str:
        """Return a line for each branch. In mode "c45" they are the lines of J48's tree."""
        return export_text(self._fitted_tree())

    def to_sql(self, dialect: str = "duckdb", positive: Value | None = None) -> str:
        """Return one SQL expression for the probability of the class `positive`.

        `positive` may be left out where the labels are 0 and 1, or boolean.
        """
        tree = self._fitted_tree()
        return to_sql(tree, dialect, class_position(tree.classes, positive))

    def get_n_leaves(self) -> int:
        return len(self._fitted_tree().leaves)

    def get_depth(self) -> int:
        return self._fitted_tree().depth

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each attribute's share of the information that the tree's splits gain."""
        return np.array(importances(self._fitted_tree()))

    def _tables(self) -> list[Table]:
        return [tree_table(self._tree)]

    def _fitted_tree(self) -> Tree:
        check_is_fitted(self)
        return self._tree
