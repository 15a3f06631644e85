"""The fitted members of the blend: their joint prediction, and each attribute's contribution to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import expit

from c45core.models.blend import Blend, log_odds
from c45core.models.boosters import Booster
from c45core.models.contributions import tree_paths
from c45core.models.custom.model import CustomModel
from c45core.models.features import Batch, Feature, by_name, encode
from c45core.models.members import BLEND, MEMBERS, TREE, FittedMember, StoredMember
from c45core.tree.cases import Column
from c45core.tree.model import Tree
from c45core.tree.using.predict import encode_frame, predict_frame, rule_ids


@dataclass(frozen=True)
class Ensemble:
    features: tuple[Feature, ...]
    texts: dict[str, str]  # each built-in member other than the tree, as `to_text` wrote it
    shift: float  # added to their log-odds, to correct for a sample that over-represents one class
    blend: Blend
    sample_rows: int  # the training and validation rows that were sampled, out of `total_rows`
    total_rows: int
    custom: tuple[CustomModel, ...] = ()
    tuned: dict[str, dict[str, Any]] = field(
        default_factory=dict
    )  # the user's parameters, by built-in member

    @property
    def name(self) -> str:
        """What gives the churn probability: the blend, or a custom model that scores alone."""
        return BLEND if self.texts else self.custom[0].name

    @cached_property
    def fitted(self) -> dict[str, StoredMember]:
        """The built-in members, and for each custom model the surrogate that explains it."""
        built_in = {name: MEMBERS[name].load(text) for name, text in self.texts.items()}
        return built_in | {model.name: Booster.from_text(model.surrogate) for model in self.custom}

    def predict(self, rows: pa.Table, tree_probabilities: np.ndarray) -> dict[str, np.ndarray]:
        """Return each p_<member> and churn_probability. `rows` has the attributes under the user's names."""
        batch = Batch(rows, encode(self.features, rows))
        members: dict[str, StoredMember | CustomModel] = {name: self.fitted[name] for name in self.texts}
        members |= {model.name: model for model in self.custom}
        probabilities = {TREE: tree_probabilities} | {
            name: shifted(member.predict(batch), self.shift) for name, member in members.items()
        }
        columns = {f"p_{name}": values for name, values in probabilities.items()}
        return columns | {"churn_probability": self.blend.predict(probabilities)}

    def score_batch(self, columns: Sequence[Column], keep: Sequence[str], batch: pa.Table) -> pa.Table:
        """Return the `keep` columns and the scores, for a batch that the tree has already scored."""
        scores = self.predict(by_name(batch, columns), batch[f"p_{TREE}"].to_numpy())
        return pa.table({name: batch[name] for name in keep} | scores)

    def parameters(self, name: str) -> dict[str, Any]:
        """Return the parameters to log for a member other than the tree, or for the "blend"."""
        sample = {"sample_rows": self.sample_rows, "total_rows": self.total_rows}
        custom = {model.name: model for model in self.custom}
        if name in custom:
            return custom[name].parameters() | sample
        if name != BLEND:
            return sample | self.fitted[name].parameters() | self.tuned.get(name, {})
        # The blend's run repeats what the user set, so that comparing two versions shows what differs.
        settings = given_parameters(self.tuned, {m.name: (m.import_path, m.params) for m in self.custom})
        weights = {f"weight_{member}": weight for member, weight in self.blend.weights.items()}
        return sample | settings | weights | {"slope": self.blend.slope, "intercept": self.blend.intercept}


def given_parameters(
    tuned: Mapping[str, dict[str, Any]], custom: Mapping[str, tuple[str, dict[str, Any]]]
) -> dict[str, Any]:
    """Name each parameter after its member. `custom` holds each model's import path and arguments."""
    given = {**tuned, **{name: params | {"estimator": path} for name, (path, params) in custom.items()}}
    return {f"{member}.{key}": value for member in given for key, value in given[member].items()}


def member_names(ensemble: Ensemble | None) -> tuple[str, ...]:
    """Return the members of one model, the tree first. A custom model that scores alone is the only one."""
    if ensemble is None:
        return (TREE,)
    built_in = (TREE, *ensemble.texts) if ensemble.texts else ()
    return (*built_in, *(model.name for model in ensemble.custom))


def used_attributes(tree: Tree, ensemble: Ensemble | None) -> tuple[str, ...]:
    """Return the attributes that a model reads. An ensemble reads all that the tree could have tested."""
    if ensemble:
        return tuple(feature.name for feature in ensemble.features)
    return tuple(attribute.name for attribute in tree.tested_attributes.values())


def shifted(probabilities: np.ndarray, shift: float) -> np.ndarray:
    return np.asarray(expit(log_odds(probabilities) + shift))


@dataclass(frozen=True)
class TreeMember:
    """Implements `FittedMember` for the C4.5 tree. A month is scored faster, by the tree's SQL."""

    tree: Tree
    explained: Sequence[str] = ()  # the attributes that the columns of its contributions stand for

    def predict(self, batch: Batch) -> np.ndarray:
        return predict_frame(self.tree, batch.attributes.to_pandas())[:, 1]

    def explainer(self, background: Batch) -> Callable[[Batch], np.ndarray]:
        paths = tree_paths(self.tree, self.explained)

        def explain(batch: Batch) -> np.ndarray:
            tested = self.tree.tested_attributes
            frame = batch.attributes.select([attribute.name for attribute in tested.values()]).to_pandas()
            reached = rule_ids(self.tree, encode_frame(tested, frame), batch.attributes.num_rows)
            return paths.contributions_in_log_odds(reached[:, None])

        return explain


class Explainer:
    """Splits a model's log-odds among its attributes. `background` is a sample of the month."""

    def __init__(self, tree: Tree, ensemble: Ensemble | None, background: pa.Table) -> None:
        self.attributes = used_attributes(tree, ensemble)
        self._features = ensemble.features if ensemble else ()
        self._blend = ensemble.blend if ensemble else Blend({TREE: 1}, slope=1, intercept=0)
        members: dict[str, FittedMember] = {TREE: TreeMember(tree, self.attributes)}
        members |= ensemble.fitted if ensemble else {}
        batch = Batch(background, encode(self._features, background))
        self._explainers = [
            (weight, members[name].explainer(batch)) for name, weight in self._blend.weights.items() if weight
        ]

    def contributions(self, rows: pa.Table) -> np.ndarray:
        """Return rows x attributes, in log-odds. `rows` holds the attributes under the user's names."""
        batch = Batch(rows, encode(self._features, rows))
        return self._blend.slope * np.asarray(
            sum(weight * explain(batch) for weight, explain in self._explainers)
        )
