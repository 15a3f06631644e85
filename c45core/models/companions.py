"""The three models that stand beside the C4.5 tree, and the blend of all four."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa
from scipy.special import expit

from c45core.campaign.settings import MODELS, CompanionSettings
from c45core.engine.duck import Database
from c45core.models.blend import Blend, fit_blend, log_odds
from c45core.models.features import Feature, encode, learn_features
from c45core.tree.cases import Cases
from c45core.tree.model import Tree
from c45core.tree.using.predict import predict_frame

if TYPE_CHECKING:
    import lightgbm as lgb

COMPANIONS = MODELS[1:]

# Rows of each class, below which the companions cannot be fitted, or sized and blended.
MIN_TRAINING_ROWS = 30
MIN_VALIDATION_ROWS = 5
# Below this, waking LightGBM's threads costs more than they save.
MIN_THREADED_ROWS = 20_000
SHOWN_PARAMETERS = ("num_leaves", "min_data_in_leaf", "learning_rate", "feature_fraction_bynode")


@dataclass(frozen=True)
class Companions:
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

    def predict(self, batch: pa.Table, p_c45: np.ndarray) -> dict[str, np.ndarray]:
        """Score a batch that holds the attributes under the user's names, given the tree's answers."""
        probabilities = _probabilities(self.boosters, encode(self.features, batch), self.shift)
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

    def to_dict(self) -> dict[str, Any]:
        """Return the companions as plain JSON data."""
        return asdict(self)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        features = tuple(
            Feature(entry["name"], None if entry["categories"] is None else tuple(entry["categories"]))
            for entry in data["features"]
        )
        blend = Blend(**data["blend"])
        return cls(features, data["texts"], data["shift"], blend, data["sample_rows"], data["total_rows"])


def train_companions(
    db: Database,
    cases: Cases,
    tree: Tree,
    settings: CompanionSettings,
    key: Sequence[str],
) -> Companions | None:
    """Fit the three on the tree's cases, and blend all four on the held-out ones.

    `key` names the columns that identify a case. Returns None if there is too little to learn from.
    """
    from c45core.models.boosters import Rows, fit_boosters  # imports LightGBM

    if cases.held_out is None or not cases.columns:
        return None
    counts = np.zeros((2, 2), dtype=np.int64)  # by held out, then by label
    for stratum in db.fetch("models/sample.strata", cases=cases).to_pylist():
        counts[int(stratum["is_held_out"]), stratum["label"]] = stratum["count_rows"]
    if counts[0].min() < MIN_TRAINING_ROWS or counts[1].min() < MIN_VALIDATION_ROWS:
        return None

    rates = _sampling_rates(counts.sum(axis=0), settings.sample_rows)
    bounds = ["g" if rate == 1 else f"{int(rate * 16**12):012x}" for rate in rates]
    sample = db.fetch("models/sample.rows", cases=cases, key=key, bounds=bounds).sort_by("draw")
    held_out = sample["is_held_out"].to_numpy()
    labels = sample["label"].to_numpy().astype(np.int64)
    weights = sample["weight"].to_numpy()
    attributes = pa.table({c.name: sample[f"attribute_{i}"] for i, c in enumerate(cases.columns)})

    features = learn_features(attributes.filter(~held_out), cases.columns)
    training, validation = (
        Rows(encode(features, attributes.filter(part)), labels[part], weights[part])
        for part in (~held_out, held_out)
    )
    nominal = [position for position, feature in enumerate(features) if feature.categories is not None]
    boosters = fit_boosters(training, validation, nominal)

    p_c45 = predict_frame(tree, attributes.filter(held_out).to_pandas())[:, 1]
    shift = float(np.log(rates[0] / rates[1]))
    probabilities = {"c45": p_c45, **_probabilities(boosters, validation.matrix, shift)}
    blend = fit_blend(probabilities, validation.labels, validation.weights / rates[validation.labels])
    texts = {model: booster.model_to_string() for model, booster in boosters.items()}
    return Companions(features, texts, shift, blend, sample.num_rows, int(counts.sum()))


def _sampling_rates(class_rows: np.ndarray, limit: int) -> np.ndarray:
    """Give the rarer class up to half of the sample: where churn is rare, no leaver is wasted."""
    if class_rows.sum() <= limit:
        return np.ones(2)
    # The draw is by chance, so aim far enough below the limit.
    size = limit - 5 * np.sqrt(limit)
    rare = min(class_rows.min(), size / 2)
    return np.where(class_rows == class_rows.min(), rare, size - rare) / class_rows


def threads_for(rows: int) -> int:
    """Return LightGBM's `num_threads` for a batch; 0 means every core."""
    return 0 if rows >= MIN_THREADED_ROWS else 1


def _probabilities(
    boosters: dict[str, "lgb.Booster"], matrix: np.ndarray, shift: float
) -> dict[str, np.ndarray]:
    threads = threads_for(len(matrix))
    return {
        model: expit(log_odds(np.asarray(booster.predict(matrix, num_threads=threads))) + shift)
        for model, booster in boosters.items()
    }
