"""Layers of settings: flags override the environment, which overrides a file. An error names its layer."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, InitSettingsSource, SettingsConfigDict

from c45core.errors import InputError
from c45core.workspace.settings_errors import Problem, explain_problem, remedy_for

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
        if layers["flags"]:
            cls.resolve(path, written, {})  # A fault that remains without the flags is not theirs.
            raise _flag_error(layers["flags"], keys, problem)
        # The topmost layer that reaches furthest toward the faulty key is the one that set it.
        variables = _Variables(cls)()
        keys = keys[: max(_depth(variables, keys), _depth(written, keys))]
        place = str(path)
        if keys and _depth(variables, keys) == len(keys):
            prefix = "CHURN_" + "__".join(keys).upper()
            place = ", ".join(name for name in os.environ if name.startswith(prefix))
        raise InputError("invalid_in", place=place, problem=explain_problem(cls, keys, problem))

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


def _flag_error(flags: Layer, keys: list[str], problem: Problem) -> InputError:
    """A flag has the name of its setting. A rule about a whole section has no single flag to blame."""
    if isinstance(problem["input"], dict):
        return InputError("invalid_with_flags", remedy=remedy_for(problem))
    flag = "--" + keys[_depth(flags, keys) - 1].replace("_", "-")
    return InputError("invalid_setting", path=flag, remedy=remedy_for(problem))
