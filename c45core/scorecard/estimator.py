"""The scorecard as a scikit-learn classifier."""

from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from c45core.scorecard.model import ScorecardModel, export_text, word_rule
from c45core.scorecard.predict import exported_sql, predict_risks, total_points
from c45core.scorecard.train import train_scorecard
from c45core.tree.base_estimator import CasesClassifier, class_position
from c45core.tree.jupyter import Table
from c45core.tree.model import Value


class Scorecard(CasesClassifier):
    """A few rules that are worth whole points, and a table from total points to risk. For two classes.

    >>> card = Scorecard().fit(frame, left)
    >>> print(card.export_text())

    max_rules: training stops earlier when no further rule gains enough.
    max_conditions: the most conditions in one rule. Each tests another attribute, and a range counts as one.
    """

    def __init__(self, max_rules: int = 12, max_conditions: int = 3) -> None:
        self.max_rules = max_rules
        self.max_conditions = max_conditions

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train on a frame or array and its labels. A weight counts as that many copies of its row.

        With a DuckDB relation, `y` and `sample_weight` name its columns.
        """
        train = partial(train_scorecard, max_rules=self.max_rules, max_conditions=self.max_conditions)
        self._card = self._train(train, X, y, sample_weight)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Return a column for each of `classes_`. A frame's columns are matched by name."""
        card = self._fitted_card()
        risks = predict_risks(card, self._named_frame(X, card.attributes))
        return np.column_stack([1 - risks, risks])

    def predict_points(self, X: Any) -> NDArray[np.int64]:
        """Return each row's total. More points mean a higher probability of `classes_[1]`."""
        card = self._fitted_card()
        return total_points(card, self._named_frame(X, card.attributes))

    def export_text(self) -> str:
        """Return a line for each rule, and the table from total points to risk."""
        return export_text(self._fitted_card())

    def to_sql(self, dialect: str = "duckdb", positive: Value | None = None) -> str:
        """Return one SQL expression for the probability of the class `positive`.

        `positive` may be left out where the labels are 0 and 1, or boolean.
        """
        card = self._fitted_card()
        return exported_sql(card, dialect, class_position(card.classes, positive)).probability

    def get_n_rules(self) -> int:
        return len(self._fitted_card().rules)

    def _tables(self) -> list[Table]:
        card = self._card
        rules = [[word_rule(card, rule), f"{rule.points:+d}"] for rule in card.rules]
        risks = [[str(total), f"{risk:.1%}"] for total, risk in card.risks.items()]
        return [
            Table(["rule", "points"], rules),
            Table(["total points", f"probability of {card.classes[1]}"], risks),
        ]

    def _fitted_card(self) -> ScorecardModel:
        check_is_fitted(self)
        return self._card

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
