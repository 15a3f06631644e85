"""Reading a settings file."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic_settings import SettingsConfigDict
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from c45core.errors import InputError
from c45core.outcomes.settings import OutcomeSettings
from c45core.warehouse.contract import Contract
from c45core.wording import Language
from c45core.workspace.layers import Layer, SettingsFile

# Several times what the settings of the widest extract take.
MAX_BYTES, MAX_DEPTH = 2_000_000, 30
SEPARATOR_BYTES = 16  # about what is written around an entry: its indent, a colon and a line break

INNER_SECTIONS = (
    *("columns", "formats", "headers", "ranges", "formulas", "logs", "names", "offers"),
    *("include", "exclude", "keep", "missing", "reading", "promotion"),
)


class ReaderSettings(SettingsFile):
    """The part of churn.yml that says how stored data is named and worded."""

    model_config = SettingsConfigDict(extra="ignore")

    data: Contract = Contract()
    outcomes: OutcomeSettings = OutcomeSettings()
    language: Language = "en"


def read_settings(path: Path, top_keys: Iterable[str]) -> Layer:
    """Return the settings that the file holds. A missing file holds none."""
    if not path.exists():
        return {}
    try:
        written = _load(path) or {}
    except UnicodeDecodeError:
        raise InputError("yaml_not_utf8", path=str(path)) from None
    except YAMLError as error:
        problem = str(getattr(error, "problem", error))
        if mark := getattr(error, "problem_mark", None):
            raise InputError("yaml_invalid_line", path=str(path), line=mark.line + 1, error=problem) from None
        raise InputError("yaml_invalid", path=str(path), error=problem) from None
    if not isinstance(written, dict):
        raise InputError("yaml_not_settings", path=str(path))
    return dict(_tidy(written, {*INNER_SECTIONS, *top_keys}))


def _load(path: Path) -> Any:
    if path.stat().st_size > MAX_BYTES:
        raise InputError("yaml_too_large", path=str(path), limit=MAX_BYTES)
    text = path.read_text(encoding="utf-8-sig")
    # This reads YAML 1.2, in which a label such as Yes or a column called No is text.
    yaml = YAML(typ="safe", pure=True)
    try:
        root = yaml.compose(text)
    except RecursionError:
        raise _too_deep(path) from None
    if root is None:
        return None
    _check_expansion(path, root)
    try:
        return yaml.constructor.construct_document(root)
    except (ValueError, TypeError, LookupError) as error:  # such as the date 2026-13-01
        raise InputError("yaml_unreadable_value", path=str(path), error=str(error)) from None


def _check_expansion(path: Path, root: Node) -> None:
    """Refuse YAML aliases that expand too far. A few lines can stand for billions of values, or a cycle."""
    size, pending = 0, [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise _too_deep(path)
        if isinstance(node, ScalarNode):
            size += len(node.value)
        else:
            children = chain.from_iterable(node.value) if isinstance(node, MappingNode) else node.value
            pending += [(child, depth + 1) for child in children]
            size += SEPARATOR_BYTES * len(node.value)
        if size > MAX_BYTES:
            raise InputError("yaml_aliases_too_large", path=str(path), limit=MAX_BYTES)


def _too_deep(path: Path) -> InputError:
    return InputError("yaml_too_deep", path=str(path), limit=MAX_DEPTH)


def _tidy(value: Any, sections: set[str]) -> Any:
    """Make every key text, even a column called 2024, and drop the sections that are empty."""
    if not isinstance(value, dict):
        return value
    return {
        str(key): _tidy(entry, sections)
        for key, entry in value.items()
        if entry is not None or key not in sections
    }
