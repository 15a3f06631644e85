"""Scoring with a scorecard: in numpy, in the product's own SQL, and in SQL for the operator's database."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from c45core.scorecard.model import ScorecardModel
from c45core.tree.model import Condition
from c45core.tree.using.dialects import Dialect, dialect_named
from c45core.tree.using.expressions import chain
from c45core.tree.using.predict import MISSING, encode_frame

if TYPE_CHECKING:
    import pandas as pd


def rules_met(card: ScorecardModel, frame: "pd.DataFrame") -> NDArray[np.bool_]:
    """Return rows x rules. The frame needs only the columns that the rules test."""
    columns = encode_frame(card.tested_attributes, frame)
    met = np.ones((len(frame), len(card.rules)), dtype=bool)
    for number, rule in enumerate(card.rules):
        for condition in rule.conditions:
            is_numeric = card.attributes[condition.attribute].values is None
            met[:, number] &= _passes(condition, columns[condition.attribute], is_numeric)
    return met


def total_points(card: ScorecardModel, frame: "pd.DataFrame") -> NDArray[np.int64]:
    points = np.array([rule.points for rule in card.rules], dtype=np.int64)
    return rules_met(card, frame).astype(np.int64) @ points


def predict_risks(card: ScorecardModel, frame: "pd.DataFrame") -> NDArray[np.float64]:
    """Return each row's probability of `card.classes[1]`."""
    positions = np.searchsorted(list(card.risks), total_points(card, frame))
    return np.array(list(card.risks.values()))[positions]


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


@dataclass(frozen=True)
class ScorecardSql:
    """Expressions over one row. None of them is ever NULL."""

    rules: tuple[str, ...]  # for each rule, 1 if the row meets it and else 0
    points: str
    risk_table: str  # the branches of a CASE over the points

    @property
    def probability(self) -> str:
        return f"case {self.points}{self.risk_table} end"


def scoring_sql(card: ScorecardModel, sources: Mapping[str, str]) -> ScorecardSql:
    """Return SQL over a table whose column for each tested attribute is named in `sources`."""
    sql = dialect_named("duckdb")
    return _write(card, sql, sql.source_columns(card.tested_attributes, sources), positive=1)


def exported_sql(
    card: ScorecardModel, dialect: str, positive: int = 1, expressions: Mapping[str, str] | None = None
) -> ScorecardSql:
    """Return SQL over columns named as the attributes are. `expressions` repositions some, by name."""
    sql = dialect_named(dialect)
    return _write(card, sql, sql.known_columns(card.tested_attributes, expressions), positive)


def _write(card: ScorecardModel, sql: Dialect, columns: Mapping[int, str], positive: int) -> ScorecardSql:
    # The risk table is written out, because a reader can check it and because not every SQLite has `exp`.
    risks = {total: sql.factor(risk if positive else 1 - risk) for total, risk in card.risks.items()}
    table = "".join(f"\nwhen {total} then {risk}" for total, risk in risks.items())
    flags, terms = [], []
    for rule in card.rules:
        test = "\nand ".join(
            sql.condition(condition, card.attributes, columns[condition.attribute])
            for condition in rule.conditions
        )
        flags.append(f"case when {test} then 1 else 0 end")
        terms.append(f"case when {test} then {rule.points} else 0 end")
    return ScorecardSql(tuple(flags), chain(terms or ["0"], "+"), table)
