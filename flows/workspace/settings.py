"""What churn.yml and mlflow.yml hold. Flags override the environment, which overrides the files."""

import difflib
import os
from collections.abc import Mapping
from typing import Any, Literal, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from c45core.campaign.settings import CampaignSettings, CompanionSettings
from c45core.data.contract import Contract
from c45core.errors import InputError
from c45core.models.settings import (
    DriftSettings,
    OutcomeSettings,
    PromotionSettings,
    TrainingSettings,
)
from c45core.reading.databases import DatabaseSource
from flows.schedule import ScheduleSettings

Models = Literal["all", "c45"]
Engine = Literal["duckdb", "spark"]
Layer = dict[str, Any]
SomeSettings = TypeVar("SomeSettings", bound=BaseModel)

MLFLOW_VARIABLES = {
    "MLFLOW_TRACKING_URI": "tracking_uri",
    "MLFLOW_REGISTRY_URI": "registry_uri",
    "MLFLOW_EXPERIMENT_NAME": "experiment",
}


class SparkSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    master: str = Field(
        default="local[*]", description="Such as yarn or spark://host:7077. local[*] is this machine."
    )
    config: dict[str, str | int | float | bool] = Field(
        default={}, description="Spark's own properties, such as spark.executor.memory: 8g."
    )

    @property
    def is_local(self) -> bool:
        return self.master.startswith("local")


class Settings(BaseModel):
    """churn.yml"""

    model_config = ConfigDict(extra="forbid", frozen=True)

    data: Contract = Field(
        default=Contract(), description="What the extracts hold. The first run fills it in."
    )
    source: DatabaseSource | None = Field(
        default=None,
        description="A database that `churn run` reads when given no file: url, and table or query.",
    )
    outcomes: OutcomeSettings = Field(default=OutcomeSettings(), description="How it becomes known who left.")
    models: Models = Field(
        default="all",
        description="all blends the tree with CART, a forest and a GBM; c45 keeps the tree alone.",
    )
    training: TrainingSettings = Field(default=TrainingSettings(), description="The tree, and its months.")
    companions: CompanionSettings = Field(
        default_factory=lambda: CompanionSettings.model_validate({}), description="The other three models."
    )
    campaign: CampaignSettings = Field(
        default_factory=lambda: CampaignSettings.model_validate({}), description="The target list."
    )
    drift: DriftSettings = Field(
        default=DriftSettings(), description="When a change in the data is warned of."
    )
    schedule: ScheduleSettings = Field(
        default_factory=lambda: ScheduleSettings.model_validate({}), description="What `churn serve` does."
    )
    spark: SparkSettings = Field(default=SparkSettings(), description="The cluster of --engine spark.")
    language: Literal["en", "zh"] = Field(
        default="en", description="Of the report and the reasons: en or zh."
    )
    scores_format: Literal["csv", "parquet", "xlsx"] = Field(
        default="csv", description="The scores file in out/: csv, parquet or xlsx."
    )
    memory_limit: str | None = Field(
        default=None,
        pattern=r"(?i)^\d+(\.\d+)? ?[MGT]i?B$",
        description="Such as 2GB. It bounds a whole command: DuckDB gets all but 900MB, and spills the rest "
        "to disk in the workspace. Unset: DuckDB may take 80% of the memory.",
    )


class TrackingSettings(BaseModel):
    """mlflow.yml"""

    model_config = ConfigDict(extra="forbid", frozen=True, protected_namespaces=())

    tracking_uri: str | None = None
    registry_uri: str | None = None
    experiment: str = Field(default="churn", min_length=1)
    model_name: str = Field(default="churn", pattern=r"^[\w -]+$")
    promotion: PromotionSettings = PromotionSettings()


class ReadingFlags(BaseModel):
    """What describes the data. The workspace remembers it, so it is needed once."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: str | None = None
    label: str | None = None
    positive: str | None = None
    month_column: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    date_format: str | None = None

    def as_layer(self) -> Layer:
        reading = {"encoding", "sheet", "decimal", "date_format"}
        return {**self.model_dump(exclude=reading), "reading": self.model_dump(include=reading)}


def resolve(kind: type[SomeSettings], file_name: str, written: Layer, flags: Layer) -> SomeSettings:
    """Lay the environment and then the flags over what the file says. A flag that is None was not given."""
    layers = [(file_name, written), *_environment(kind), ("the options", _given(flags))]
    values: Layer = {}
    for _, layer in layers:
        values = _merged(values, layer)
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        keys = [str(key) for key in problem["loc"]]
        # The topmost layer that reaches furthest toward the faulty key is the one that set it.
        origin, layer = max(reversed(layers), key=lambda named: _depth(named[1], keys))
        raise InputError(f"In {origin}: {_explain(kind, keys[: _depth(layer, keys)], problem)}") from None


def _environment(kind: type[BaseModel]) -> list[tuple[str, Layer]]:
    """CHURN_TRAINING__MODE sets `mode` under `training`. Each variable is a layer under its own name."""
    layers = []
    for variable, text in sorted(os.environ.items()):
        keys = variable.removeprefix("CHURN_").lower().split("__") if variable.startswith("CHURN_") else []
        if variable in MLFLOW_VARIABLES:
            keys = [MLFLOW_VARIABLES[variable]]
        if text and keys and keys[0] in kind.model_fields:
            layer: Any = text
            for key in reversed(keys):
                layer = {key: layer}
            layers.append((variable, layer))
    return layers


def _given(flags: Layer) -> Layer:
    given = {key: _given(value) if isinstance(value, dict) else value for key, value in flags.items()}
    return {key: value for key, value in given.items() if value is not None and value != {}}


def _merged(below: Layer, above: Layer) -> Layer:
    merged = dict(below)
    for key, value in above.items():
        both_nest = isinstance(value, dict) and isinstance(below.get(key), dict)
        merged[key] = _merged(below[key], value) if both_nest else value
    return merged


def _depth(layer: Any, keys: list[str]) -> int:
    for depth, key in enumerate(keys):
        if not isinstance(layer, dict) or key not in layer:
            return depth
        layer = layer[key]
    return len(keys)


def _explain(kind: type[BaseModel], keys: list[str], problem: Mapping[str, Any]) -> str:
    path = ".".join(keys)
    if problem["type"] == "missing":
        return f"`{path}` needs `{problem['loc'][-1]}`."
    if problem["type"] == "string_pattern_mismatch":
        description = _section(kind, keys[:-1]).model_fields[keys[-1]].description or ""
        return f"`{path}` cannot be '{problem['input']}'. {description}".strip()
    if problem["type"] != "extra_forbidden":
        return f"`{path}` is not valid: {problem['msg'].removeprefix('Value error, ').rstrip('.')}."
    known = list(_section(kind, keys[:-1]).model_fields)
    nearest = difflib.get_close_matches(keys[-1], known, n=1)
    advice = f"Did you mean `{nearest[0]}`?" if nearest else f"The keys there are {', '.join(known)}."
    return f"unknown key `{path}`. {advice}"


def _section(kind: type[BaseModel], keys: list[str]) -> type[BaseModel]:
    for key in keys:
        annotation: Any = kind.model_fields[key].annotation
        kind = (get_args(annotation) or [annotation])[0]
    return kind
