"""A scorecard's answers in numpy."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from c45core.scorecard.model import Card, Condition
from c45core.tree.using.predict import MISSING, encode_frame

if TYPE_CHECKING:
    import pandas as pd


def rules_met(card: Card, frame: "pd.DataFrame") -> NDArray[np.bool_]:
    """Return rows x rules. The frame needs only the columns that the rules test."""
    tested = card.tested_attributes
    columns = dict(zip(tested, encode_frame([card.attributes[i] for i in tested], frame), strict=True))
    met = np.ones((len(frame), len(card.rules)), dtype=bool)
    for number, rule in enumerate(card.rules):
        for condition in rule.conditions:
            is_numeric = card.attributes[condition.attribute].values is None
            met[:, number] &= _passes(condition, columns[condition.attribute], is_numeric)
    return met


def total_points(card: Card, frame: "pd.DataFrame") -> NDArray[np.int64]:
    return rules_met(card, frame) @ np.array([rule.points for rule in card.rules], dtype=np.int64)


def predict_risks(card: Card, frame: "pd.DataFrame") -> NDArray[np.float64]:
    """Return each row's probability of `card.classes[1]`."""
    places = np.searchsorted(list(card.risks), total_points(card, frame))
    return np.array(list(card.risks.values()))[places]


def _passes(condition: Condition, values: np.ndarray, is_numeric: bool) -> np.ndarray:
    is_missing = np.isnan(values) if is_numeric else values == MISSING
    if condition.only_missing:
        return np.asarray(is_missing)
    passes = ~is_missing
    if condition.above is not None:
        passes &= values > condition.above
    if condition.up_to is not None:
        passes &= values <= condition.up_to
    if condition.among:
        passes &= np.isin(values, condition.among)
    if condition.not_among:
        passes &= ~np.isin(values, condition.not_among)
    return np.asarray(passes)
