"""The fitted members that join the C4.5 tree, and the blend that makes one probability from them all."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import expit

from c45core.models.blend import Blend, log_odds
from c45core.models.features import Batch, Feature, encode
from c45core.models.members import MEMBERS, TREE, StoredMember
from c45core.tree.model import Tree


@dataclass(frozen=True)
class Ensemble:
    features: tuple[Feature, ...]
    texts: dict[str, str]  # each member other than the tree, as `to_text` wrote it
    shift: float  # added to their log-odds, to correct for a sample that over-represents one class
    blend: Blend
    sample_rows: int  # the training and validation rows that were sampled, out of `total_rows`
    total_rows: int

    @cached_property
    def fitted(self) -> dict[str, StoredMember]:
        return {name: MEMBERS[name].load(text) for name, text in self.texts.items()}

    def predict(self, rows: pa.Table, tree_probabilities: np.ndarray) -> dict[str, np.ndarray]:
        """Return each p_<member> and churn_probability. `rows` has the attributes under the user's names."""
        batch = Batch(rows, encode(self.features, rows))
        probabilities = {TREE: tree_probabilities} | predict_members(self.fitted, batch, self.shift)
        columns = {f"p_{name}": values for name, values in probabilities.items()}
        return columns | {"churn_probability": self.blend.predict(probabilities)}

    def parameters(self, name: str) -> dict[str, Any]:
        """Return the parameters to log for a member other than the tree, or for the "blend"."""
        sample = {"sample_rows": self.sample_rows, "total_rows": self.total_rows}
        if name != "blend":
            return sample | self.fitted[name].parameters()
        weights = {f"weight_{member}": weight for member, weight in self.blend.weights.items()}
        return sample | weights | {"slope": self.blend.slope, "intercept": self.blend.intercept}


def member_names(ensemble: Ensemble | None) -> tuple[str, ...]:
    """Return the members of one model, the tree first. An older model may have fewer than MEMBERS."""
    return (TREE, *ensemble.texts) if ensemble else (TREE,)


def used_attributes(tree: Tree, ensemble: Ensemble | None) -> tuple[str, ...]:
    """Return the attributes that a model reads. An ensemble reads all that the tree could have tested."""
    if ensemble:
        return tuple(feature.name for feature in ensemble.features)
    return tuple(tree.attributes[index].name for index in tree.tested_attributes)


def predict_members(members: Mapping[str, StoredMember], batch: Batch, shift: float) -> dict[str, np.ndarray]:
    return {name: expit(log_odds(member.predict(batch)) + shift) for name, member in members.items()}
