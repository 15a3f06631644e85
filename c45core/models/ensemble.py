"""The three models that stand beside the C4.5 tree, and the blend of all four."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from scipy.special import expit

from c45core.models.blend import Blend, log_odds
from c45core.models.features import Feature, encode
from c45core.models.leaf_tables import LeafTables
from c45core.models.members import MEMBER_NAMES

if TYPE_CHECKING:
    import lightgbm as lgb

COMPANIONS = MEMBER_NAMES[1:]

SHOWN_PARAMETERS = ("num_leaves", "min_data_in_leaf", "learning_rate", "feature_fraction_bynode")


@dataclass(frozen=True)
class Ensemble:
    features: tuple[Feature, ...]
    texts: dict[str, str]  # each model in LightGBM's text format, where features go by position
    shift: float  # in log-odds: undoes a sample that holds a larger share of the leavers than of the stayers
    blend: Blend
    sample_rows: int  # training and validation rows drawn, out of `total_rows`
    total_rows: int

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @cached_property
    def boosters(self) -> dict[str, "lgb.Booster"]:
        import lightgbm as lgb  # slow to import, and commands that only read a model never need it

        return {model: lgb.Booster(model_str=text) for model, text in self.texts.items()}

    @cached_property
    def tables(self) -> dict[str, LeafTables]:
        return {model: LeafTables(booster) for model, booster in self.boosters.items()}

    def predict(self, batch: pa.Table, p_c45: np.ndarray) -> dict[str, np.ndarray]:
        """Score a batch that holds the attributes under the user's names, given the tree's answers."""
        probabilities = companion_probabilities(self.tables, encode(self.features, batch), self.shift)
        blended = self.blend.predict({"c45": p_c45, **probabilities})
        return {"churn_probability": blended} | {f"p_{model}": probabilities[model] for model in COMPANIONS}

    def parameters(self, model: str) -> dict[str, Any]:
        """Return what is worth logging about a companion, or about the "blend"."""
        sample = {"sample_rows": self.sample_rows, "total_rows": self.total_rows}
        if model == "blend":
            weights = {f"weight_{member}": weight for member, weight in self.blend.weights.items()}
            return sample | weights | {"slope": self.blend.slope, "intercept": self.blend.intercept}
        booster = self.boosters[model]
        return (
            sample | {"trees": booster.num_trees()} | {key: booster.params[key] for key in SHOWN_PARAMETERS}
        )


def companion_probabilities(
    tables: dict[str, LeafTables], matrix: np.ndarray, shift: float
) -> dict[str, np.ndarray]:
    """The GBM answers in log-odds, and the others in probabilities."""
    answers = {model: its.answers(matrix) for model, its in tables.items()}
    answers["gbm"] = expit(answers["gbm"])
    return {model: expit(log_odds(answer) + shift) for model, answer in answers.items()}
