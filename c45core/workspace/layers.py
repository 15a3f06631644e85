"""Layers of settings: flags override the environment, which overrides a file. An error names its layer."""

import difflib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self, get_args

from pydantic import BaseModel, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, InitSettingsSource, SettingsConfigDict

from c45core.errors import InputError

Layer = dict[str, Any]


class _Variables(EnvSettingsSource):
    """Reads only upper-case variables, so that a script's own `churn_data` is not taken for a setting."""

    def _load_env_vars(self) -> Mapping[str, str]:
        return {name.lower(): text for name, text in os.environ.items() if name.startswith("CHURN_") and text}


class SettingsFile(BaseSettings):
    """CHURN_TRAINING__MODE sets `mode` under `training`."""

    model_config = SettingsConfigDict(
        extra="forbid",
        frozen=True,
        env_prefix="CHURN_",
        env_nested_delimiter="__",
        enable_decoding=False,
    )

    @classmethod
    def resolve(cls, path: Path, written: Layer, flags: Layer) -> Self:
        """`written` is what the file says. A flag that is None was not given."""
        layers: dict[str, Any] = {"flags": without_unset(flags), "written": written}
        try:
            return cls(**layers)
        except ValidationError as error:
            problem = error.errors()[0]
        keys = [str(key) for key in problem["loc"]]
        # The topmost layer that reaches furthest toward the faulty key is the one that set it.
        origins = {"the options": layers["flags"], None: _Variables(cls)(), str(path): written}
        origin = max(origins, key=lambda origin: _depth(origins[origin], keys))
        keys = keys[: _depth(origins[origin], keys)]
        variables = (name for name in os.environ if name.startswith("CHURN_" + "__".join(keys).upper()))
        raise InputError(f"In {origin or ', '.join(variables)}: {_explain(cls, keys, problem)}")

    @classmethod
    def settings_customise_sources(cls, settings_cls: Any, init_settings: Any, *_: Any, **__: Any) -> tuple:
        """Tell pydantic the layers, topmost first. Its other sources, such as .env files, are not used."""
        flags, written = (init_settings.init_kwargs.get(layer, {}) for layer in ("flags", "written"))
        return InitSettingsSource(cls, flags), _Variables(cls), InitSettingsSource(cls, written)


def without_unset(flags: Layer) -> Layer:
    given = {key: without_unset(value) if isinstance(value, dict) else value for key, value in flags.items()}
    return {key: value for key, value in given.items() if value is not None and value != {}}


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
