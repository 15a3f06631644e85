"""The settings of the tree, and of the other members of the blend."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import JsonValue, ValidationInfo, field_validator

from c45core.errors import InputError
from c45core.models.lightgbm_parameters import check_parameters
from c45core.models.members import BLEND, MEMBER_NAMES
from c45core.settings import Section, setting

# A custom model's name becomes part of column names, in SQL too.
CUSTOM_NAME = re.compile(r"[a-z][a-z0-9_]{0,29}")
# These are values of `models`, or the kinds of run in MLflow.
RESERVED_NAMES = (*MEMBER_NAMES, BLEND, "all", "scorecard", "uplift", "backtest", "realised", "comparison")


class TrainingSettings(Section):
    mode: Literal["ranking", "c45", "paper"] = setting(
        "ranking",
        "The kind of tree: ranking (tuned to order subscribers by risk, and best for target lists), c45 "
        "(textbook C4.5) or paper (a simplified tree with one attribute on each level).",
    )
    window: int = setting(
        6, "How many months to train on. The newest months with known outcomes are used.", ge=1
    )
    min_cases: int | None = setting(
        None,
        "The fewest training rows that a branch may hold; a higher number gives a smaller tree. If it is "
        "empty, a number that suits the mode is chosen.",
        ge=1,
    )
    max_leaves: int | None = setting(
        150,
        "The most leaves (final groups of subscribers) that the tree may have in ranking mode. Leave it "
        "empty for no limit.",
        ge=2,
    )
    max_bins: int | None = setting(
        64,
        "In ranking mode, each numeric attribute is divided into at most this many ranges before the tree "
        "looks for a split. Leave it empty to try every value, which is slower.",
        ge=2,
    )
    pruning: Literal["error", "holdout", "none"] = setting(
        "error",
        "How unreliable branches are removed in c45 mode: error (by C4.5's estimate of their error), "
        "holdout (by their error on the validation set) or none.",
    )
    confidence: float = setting(
        0.25,
        "The confidence level of pruning by error, above 0 and up to 0.5. A smaller value removes more "
        "branches.",
        gt=0,
        le=0.5,
    )


class CompanionSettings(Section):
    sample_rows: int | None = setting(
        None,
        "The most rows that these models train on. Larger data is sampled to save time and memory, but the "
        "C4.5 tree does not use this sample. By default, the sample has a sixteenth of the rows, but at "
        "least 300,000 and at most 500,000.",
        ge=1_000,
    )
    cart: dict[str, Any] = setting({}, "LightGBM's parameters for the CART tree, such as {num_leaves: 20}.")
    forest: dict[str, Any] = setting(
        {}, "LightGBM's parameters for the random forest, such as {num_iterations: 200}."
    )
    gbm: dict[str, Any] = setting(
        {},
        "LightGBM's parameters for the gradient-boosted trees, such as {num_leaves: 15}.",
    )

    @field_validator("cart", "forest", "gbm", mode="before")
    @classmethod
    def _check_parameters(cls, given: object, field: ValidationInfo) -> object:
        return check_parameters(str(field.field_name), given) if isinstance(given, dict) else given or {}

    def sample_size(self, rows: int) -> int:
        """On very large data, a larger sample adds little to the run's time. Memory sets the bound."""
        return self.sample_rows or min(max(rows // 16, 300_000), 500_000)

    @property
    def tuned(self) -> dict[str, dict[str, Any]]:
        """The parameters of each member that has any."""
        return {name: given for name in MEMBER_NAMES if (given := getattr(self, name, None))}


class CustomModelSettings(Section):
    estimator: str = setting(..., "The import path of a classifier, or of a function that returns one.")
    params: dict[str, JsonValue] = setting({}, "The arguments that it is called with.")
    input: Literal["auto", "frame", "numbers"] = setting(
        "auto", "Whether it gets the typed frame, or the frame encoded as numbers."
    )

    @field_validator("estimator")
    @classmethod
    def _check_path(cls, path: str) -> str:
        module, _, attribute = path.partition(":")
        if not all(part.isidentifier() for part in f"{module}.{attribute}".split(".")):
            raise InputError("custom_invalid_path")
        return path

    @field_validator("params", mode="before")
    @classmethod
    def _check_params(cls, params: object) -> object:
        for name in params if isinstance(params, dict) else ():
            if not str(name).isidentifier():
                raise InputError("custom_invalid_parameter", name=name)
        return params or {}

    @property
    def module(self) -> str:
        return self.estimator.partition(":")[0]

    @property
    def attribute(self) -> str:
        return self.estimator.partition(":")[2]


@dataclass(frozen=True)
class CustomModels:
    """The custom models that a run trains."""

    models: Mapping[str, CustomModelSettings]
    is_alone: bool = False  # There is one, and it scores without the built-in members.
    folder: Path | None = None  # where the user's own modules are


def check_custom_name(name: str) -> None:
    if not CUSTOM_NAME.fullmatch(name):
        raise InputError("custom_invalid_name", name=name)
    if name in RESERVED_NAMES:
        raise InputError("custom_reserved_name", name=name)
