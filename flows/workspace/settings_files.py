"""Reading and writing the settings files, without losing what the user wrote in them."""

import copy
import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel
from ruamel.yaml import YAML, YAMLError

from c45core.atomic import atomic_path
from c45core.data.contract import Contract
from c45core.errors import InputError
from flows.workspace.settings import Layer, Settings

HEADER = """\
# The settings of this workspace. Edit them freely: a run adds new columns and changes nothing else unasked.
# Flags override the environment (CHURN_TRAINING__MODE sets mode under training), which overrides this file.
"""


def read_settings(path: Path) -> Layer:
    """Return what the file says, which is nothing if there is none."""
    if not path.exists():
        return {}
    try:
        written = _parse(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8. Save it in that encoding.") from None
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        raise InputError(f"{path}{place} is not valid YAML: {getattr(error, 'problem', error)}.") from None
    if not isinstance(written, dict):
        raise InputError(f"{path} should hold `key: value` lines.")
    return copy.deepcopy(written)


def default_churn_yml() -> str:
    return HEADER + "".join(_commented(Settings(), depth=0))


def default_mlflow_yml() -> str:
    package = Path(__file__).resolve().parents[1]
    # A wheel carries the file inside the package; a checkout keeps it at the top.
    packaged = package / "_mlflow.yml"
    return (packaged if packaged.exists() else package.parent / "mlflow.yml").read_text(encoding="utf-8")


def write_text(path: Path, text: str) -> None:
    with atomic_path(path) as partial:
        partial.write_text(text, encoding="utf-8")


def remember_contract(path: Path, contract: Contract) -> None:
    """Splice in the values under `data` that differ. Every other character of the file stays."""
    written = read_settings(path)
    before = {"data": Contract.model_validate(written.get("data", {})).model_dump(mode="json")}
    after = {"data": contract.model_dump(mode="json")}
    if before == after:
        return
    text = path.read_text(encoding="utf-8-sig").removesuffix("\n") + "\n"
    root = yaml.compose(text)
    if root is not None and _is_block(root):
        for start, end, new in sorted(_splices(text, root, before, after), reverse=True):
            text = text[:start] + new + text[end:]
    else:
        text = (text if root is None else "") + _dumped(written | after, indent=0)
    write_text(path, text)


@lru_cache(maxsize=4)
def _parse(text: str) -> Any:
    # YAML 1.2, in which a label such as Yes or a column called No is text.
    return _tidy(YAML(typ="safe", pure=True).load(text) or {})


def _tidy(value: Any) -> Any:
    """Keys are text, even a column called 2024, and a section with nothing in it is one left out."""
    if not isinstance(value, dict):
        return value
    sections = {"columns", "formats", "keep", "missing", "reading", "promotion", *Settings.model_fields}
    return {
        str(key): _tidy(entry) for key, entry in value.items() if entry is not None or key not in sections
    }


def _commented(section: BaseModel, depth: int) -> list[str]:
    indent = "  " * depth
    lines = []
    for key, field in type(section).model_fields.items():
        value = getattr(section, key)
        comment = textwrap.wrap(field.description or "", 108 - len(indent))
        lines += ["\n"] * (depth == 0) + [f"{indent}# {line}\n" for line in comment]
        if isinstance(value, BaseModel):
            lines += [f"{indent}{key}:\n", *_commented(value, depth + 1)]
        elif value is None:
            lines.append(f"{indent}{key}:\n")
        else:
            lines.append(indent + yaml.safe_dump(section.model_dump(mode="json", include={key})))
    return lines


def _splices(text: str, section: yaml.Node, before: Layer, after: Layer) -> Iterator[tuple[int, int, str]]:
    """Yield the spans of `text` to replace, and with what, for `section` to say `after`."""
    entries = {name.value: (name, value) for name, value in section.value}
    indent = section.start_mark.column
    for key, (name, value) in entries.items():
        line_start, line_end = name.start_mark.index - indent, text.index("\n", _end(value)) + 1
        if key in before and key not in after:
            yield line_start, line_end, ""
        elif before.get(key) == after.get(key):
            continue
        elif after[key] and isinstance(after[key], dict) and _is_block(value):
            yield from _splices(text, value, before[key], after[key])
        else:
            first, _, rest = _dumped({key: after[key]}, indent).partition("\n")
            yield line_start, line_end, first + text[_end(value) : line_end] + rest
    added = {key: value for key, value in after.items() if key not in entries and before.get(key) != value}
    if added:
        end = text.index("\n", _end(section)) + 1
        yield end, end, _dumped(added, indent)


def _is_block(node: yaml.Node) -> bool:
    return isinstance(node, yaml.MappingNode) and not node.flow_style


def _end(node: Any) -> int:
    """Where a value's last word ends. A block's own end lies past the comments that follow it."""
    if isinstance(node, yaml.ScalarNode) or node.flow_style:
        return int(node.end_mark.index)
    return _end(node.value[-1][1] if _is_block(node) else node.value[-1])


def _dumped(values: Layer, indent: int) -> str:
    text = yaml.dump(values, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1_000_000)
    return textwrap.indent(text, " " * indent)


class _Dumper(yaml.SafeDumper):
    """Quotes what YAML 1.1 would not read as text, such as Yes, and what 1.2 would not, such as 1e3."""


_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"[-+.\d][\d._eEo+-]*$"), "-+.0123456789")
