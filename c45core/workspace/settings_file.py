"""Reading a settings file."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic_settings import SettingsConfigDict
from ruamel.yaml import YAML, YAMLError

from c45core.data.contract import Contract
from c45core.errors import InputError
from c45core.wording import Language
from c45core.workspace.layers import Layer, SettingsFile

INNER_SECTIONS = (
    *("columns", "formats", "headers", "ranges", "logs", "names", "offers"),
    *("include", "exclude", "keep", "missing", "reading", "promotion"),
)


class ReaderSettings(SettingsFile):
    """The part of churn.yml that says how stored data is named and worded."""

    model_config = SettingsConfigDict(extra="ignore")

    data: Contract = Contract()
    language: Language = "en"


def read_settings(path: Path, top_keys: Iterable[str]) -> Layer:
    """Return what the file says, which is nothing if there is none."""
    if not path.exists():
        return {}
    try:
        # YAML 1.2, in which a label such as Yes or a column called No is text.
        written = YAML(typ="safe", pure=True).load(path.read_text(encoding="utf-8-sig")) or {}
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it in that encoding.") from None
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        raise InputError(f"{path}{place} is not valid YAML: {getattr(error, 'problem', error)}.") from None
    if not isinstance(written, dict):
        raise InputError(f"{path} should hold `key: value` lines.")
    return dict(_tidy(written, {*INNER_SECTIONS, *top_keys}))


def _tidy(value: Any, sections: set[str]) -> Any:
    """Keys are text, even a column called 2024, and a section with nothing in it is one left out."""
    if not isinstance(value, dict):
        return value
    return {
        str(key): _tidy(entry, sections)
        for key, entry in value.items()
        if entry is not None or key not in sections
    }
