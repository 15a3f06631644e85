"""The uplift tree and the uplift blend in the manner of scikit-learn."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from c45core.engine.database import Database
from c45core.engine.duck import open_duckdb
from c45core.errors import InputError
from c45core.tree import frame_cases
from c45core.tree.jupyter import ShownInJupyter, Table
from c45core.tree.model import Value
from c45core.tree.using.expressions import SqlWriter
from c45core.uplift.blend import PRIOR_WEIGHTS, predict_blend
from c45core.uplift.blend_sql import blend_sql
from c45core.uplift.cases import MAX_OFFERS, RandomisedCases
from c45core.uplift.evaluation import evaluate_uplift
from c45core.uplift.model import EffectTree
from c45core.uplift.predict import effects_sql, predict_effects
from c45core.uplift.printing import export_text, list_rules, word_effect
from c45core.uplift.train import train_uplift
from c45core.wording import Language


class UpliftTree(ShownInJupyter, BaseEstimator):
    """Estimates which subscribers each offer keeps, from a campaign that assigned the offers at random.

    >>> tree = UpliftTree(control="none").fit(frame, left, offer=offers)
    >>> print(tree.export_text())

    control: the value of `offer` for those who got none.
    """

    def __init__(self, control: Value = "none") -> None:
        self.control = control

    def fit(self, X: Any, y: Any, offer: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """`y` is 1 or True for those who left, and `offer` is the offer that each was assigned.

        sample_weight: one over the chance of each row's offer, where chances differed between rows.
        groups: each row's subscriber or household, where one has several rows.
        """
        frame = frame_cases.as_frame(X)
        attributes = frame_cases.attributes_of(frame)
        rows = frame_cases.case_table(frame, attributes, _outcomes(y), np.array([0, 1]), sample_weight)
        offers, names = self._offers(_row_values(offer, "offer", frame))
        units = None if groups is None else _row_values(groups, "groups", frame).astype("str")
        rows = rows.rename_columns({"label": "churned"}).append_column("offer", names)
        rows = rows.append_column("unit", pa.nulls(len(rows)) if units is None else pa.array(units))
        for unused in ("snapshot", "risk"):
            rows = rows.append_column(unused, pa.nulls(len(rows)))
        with open_duckdb() as db, db.register(rows) as table:
            cases = RandomisedCases(table, frame_cases.columns_of(attributes), tuple(map(str, offers)))
            tree = self._train(db, cases)
        self._tree = replace(tree, shape=replace(tree.shape, attributes=attributes))
        self._has_names = frame_cases.has_names(X)
        self.offers_ = offers
        return self

    def predict(self, X: Any) -> pd.DataFrame:
        """Return a column for each offer: the fall in the chance of leaving. Below 0, it drives them away."""
        frame = self._named_frame(X)
        return pd.DataFrame(self._effects(frame), index=frame.index, columns=self.offers_)

    def export_text(self, language: Language = "en") -> str:
        """Return each leaf's rule, and what each offer does there, with its 95% interval."""
        return export_text(self._fitted_tree(), language)

    def to_sql(self, dialect: str = "duckdb", offer: Value | None = None) -> str:
        """Return one SQL expression for an offer's column of `predict`. A lone offer need not be named."""
        check_is_fitted(self)
        if offer is None and len(self.offers_) == 1:
            offer = self.offers_[0]
        if offer not in self.offers_:
            raise InputError("uplift_offer_unnamed", offers=", ".join(map(repr, self.offers_)))
        return self._sql(dialect, self.offers_.index(offer))

    def get_n_leaves(self) -> int:
        return len(self._fitted_tree().shape.leaves)

    def _train(self, db: Database, cases: RandomisedCases) -> EffectTree:
        return train_uplift(db, cases)

    def _effects(self, frame: pd.DataFrame) -> np.ndarray:
        return predict_effects(self._tree, frame)

    def _sql(self, dialect: str, offer: int) -> str:
        return effects_sql(self._tree, SqlWriter.for_export(self._tree.shape, dialect))[offer]

    def _named_frame(self, X: Any) -> pd.DataFrame:
        tree, frame = self._fitted_tree(), frame_cases.as_frame(X)
        if self._has_names and frame_cases.has_names(X):
            return frame
        names = [attribute.name for attribute in tree.shape.attributes]
        if frame.shape[1] != len(names):
            raise InputError("uplift_wrong_width", given=frame.shape[1], expected=len(names))
        return frame.set_axis(names, axis="columns")

    def _tables(self) -> list[Table]:
        offers = self._tree.offers
        rows = [
            [rule.text, rule.worded_share, *(word_effect(offer, rule.effects[offer]) for offer in offers)]
            for rule in list_rules(self._tree)
        ]
        return [Table(["rule", "share", *offers], rows)]

    def _fitted_tree(self) -> EffectTree:
        check_is_fitted(self)
        return self._tree

    def _offers(self, assigned: pd.Series) -> tuple[list[Any], pa.Array]:
        """Return the offers, and each row's offer as text, which is null for a control."""
        if assigned.isna().any():
            raise InputError("uplift_offer_missing", control=repr(self.control))
        values = sorted(assigned.unique().tolist(), key=str)
        if self.control not in values:
            shown = ", ".join(map(repr, values[: MAX_OFFERS + 1]))
            raise InputError("uplift_control_absent", control=repr(self.control), offers=shown)
        offers = [value for value in values if value != self.control]
        if not offers:
            raise InputError("uplift_only_controls", control=repr(self.control))
        return offers, pa.array(assigned.astype("str").where(assigned != self.control))


class UpliftBlend(UpliftTree):
    """Estimates each subscriber's own effect, by blending the uplift tree with boosted and bagged trees.

    >>> blend = UpliftBlend(control="none").fit(frame, left, offer=offers)
    >>> blend.predict(frame)

    `predict` and `to_sql` give the blend's effects. `export_text` and `get_n_leaves` describe its tree.

    control: the value of `offer` for those who got none.
    """

    @property
    def weights_(self) -> pd.DataFrame:
        """Each member's weight, with a column for each offer. They are fitted on held-out subscribers."""
        check_is_fitted(self)
        weights = [[offer.weights.get(name, 0.0) for offer in self._blend.offers] for name in PRIOR_WEIGHTS]
        return pd.DataFrame(weights, index=list(PRIOR_WEIGHTS), columns=self.offers_)

    def predict_risk(self, X: Any) -> pd.Series:
        """Return the chance of leaving without an offer. Each effect lies between that minus 1, and that."""
        frame = self._named_frame(X)
        return pd.Series(predict_blend(self._blend, self._tree, frame)[1], index=frame.index, name="risk")

    def _train(self, db: Database, cases: RandomisedCases) -> EffectTree:
        evaluation = evaluate_uplift(db, cases)
        assert evaluation.blend is not None
        self._blend, self.qini_area_ = evaluation.blend, evaluation.by_uplift.area
        return evaluation.tree

    def _effects(self, frame: pd.DataFrame) -> np.ndarray:
        return predict_blend(self._blend, self._tree, frame)[0]

    def _sql(self, dialect: str, offer: int) -> str:
        return blend_sql(self._blend, self._tree, dialect, offer)


def _outcomes(labels: Any) -> np.ndarray:
    values = pd.Series(frame_cases.as_labels(labels), dtype=object)
    if not set(values.dropna().unique()) <= {0, 1}:
        raise InputError("uplift_bad_outcomes")
    return np.asarray(values.where(values.notna(), np.nan).astype(float))


def _row_values(values: Any, name: str, frame: pd.DataFrame) -> pd.Series:
    if np.ndim(values) != 1 or len(values) != len(frame):
        raise InputError("uplift_wrong_length", name=name, rows=len(frame))
    return pd.Series(np.asarray(values, dtype=object), dtype=object)
