"""Writing the settings files, without losing what the user wrote in them."""

import io
import re
import textwrap
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import CommentMark
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import SingleQuotedScalarString
from ruamel.yaml.tokens import CommentToken

from c45core.atomic import atomic_path
from c45core.workspace.layers import Layer
from c45core.workspace.settings import Settings

HEADER = """\
# The settings of this workspace. You can edit this file: runs keep your edits and comments, and only add the
# columns that they find and the flags that describe your data, such as --id.
# A flag overrides an environment variable, which overrides this file. For example, the variable
# CHURN_TRAINING__MODE sets `mode` under `training`.
"""


def default_churn_yml() -> str:
    return HEADER + "".join(_commented(Settings.model_construct(), depth=0))


def default_mlflow_yml() -> str:
    package = Path(__file__).resolve().parents[1]
    # A wheel carries the file inside the package; a checkout keeps it at the top.
    packaged = package / "_mlflow.yml"
    return (packaged if packaged.exists() else package.parent / "mlflow.yml").read_text(encoding="utf-8")


def write_text(path: Path, text: str) -> None:
    with atomic_path(path) as partial:
        partial.write_text(text, encoding="utf-8")


def update_section(path: Path, key: str, before: Layer, after: Layer) -> None:
    """Write the values under `key` that differ. The file's other values and its comments stay."""
    text = path.read_text(encoding="utf-8-sig")
    # ruamel drops the comments above `---`, and those of a file that holds nothing else.
    body = re.sub(r"\A( *(--- *)?(#.*)?(\n|\Z))*", "", text)
    head, document = text.removesuffix(body), _editor().load(body) or CommentedMap()
    if head and not head.endswith("\n"):
        head += "\n"
    _update(document, key, before, after)
    indent = min(map(len, re.findall(r"^ +(?=[^ #\n-])", text, re.MULTILINE)), default=2)
    write_text(path, head + _dumped(document, indent))


def _commented(section: BaseModel, depth: int) -> list[str]:
    indent = "  " * depth
    lines = []
    for key, field in type(section).model_fields.items():
        value = getattr(section, key)
        comment = textwrap.wrap(field.description or "", 108 - len(indent), break_on_hyphens=False)
        if depth == 0:
            lines.append("\n")
        lines += [f"{indent}# {line}\n" for line in comment]
        if isinstance(value, BaseModel):
            lines += [f"{indent}{key}:\n", *_commented(value, depth + 1)]
        else:
            lines.append(indent + _dumped(section.model_dump(mode="json", include={key})))
    return lines


def _update(section: CommentedMap, key: str, before: Any, after: Any) -> None:
    # A column called 2024 is a number to YAML.
    name = next((name for name in section if str(name) == key), _quoted(key))
    below = _comments_below(section, name)
    section.fa.set_block_style()
    if isinstance(after, dict):
        before = before or {}
        if isinstance(entries := section.get(name), CommentedMap) and entries:
            below = _remove(entries, before.keys() - after.keys()) + below
            if not entries:
                # Comments within it would come between the key and `{}`.
                section.ca.items.setdefault(name, [None] * 4)[2:] = None, None
        section[name] = entries or CommentedMap()
        for inner, value in after.items():
            if value != before.get(inner):
                _update(section[name], inner, before.get(inner), value)
    else:
        section[name] = _quoted(after)
    _comments_below(section, name, put=below)


def _remove(section: CommentedMap, keys: set[str]) -> str:
    """Remove entries. A comment below one moves to the next entry, or is returned if there is none."""
    comment = ""
    for name in list(section):
        if str(name) in keys:
            comment += _comments_below(section, name)
            del section[name]
        elif comment:
            section.ca.items.setdefault(name, [None] * 4)[1] = [CommentToken(comment, CommentMark(0))]
            comment = ""
    return comment


def _comments_below(section: CommentedMap, key: Any, put: str = "") -> str:
    """Return the comment lines below an entry, and `put` others there. ruamel ties them to its last value."""
    while isinstance(section.get(key), CommentedMap) and section[key]:
        section, key = section[key], list(section[key])[-1]
    comments = section.ca.items.setdefault(key, [None] * 4)
    beside, _, below = comments[2].value.partition("\n") if comments[2] else ("", "", "")
    column = comments[2].column if beside else 0
    comments[2] = CommentToken(f"{beside}\n{put}", CommentMark(column)) if beside or put else None
    return below


def _quoted(value: Any) -> Any:
    """Quote what a reader of YAML 1.1 would not take for text, such as Yes."""
    if isinstance(value, list):
        return list(map(_quoted, value))
    if not isinstance(value, str):
        return value
    tag = VersionedResolver(version=(1, 1)).resolve(ScalarNode, value, (True, False))
    return value if str(tag).endswith(":str") else SingleQuotedScalarString(value)


def _dumped(values: Layer, indent: int = 2) -> str:
    editor = _editor()
    editor.indent(mapping=indent)
    editor.dump(values, text := io.StringIO())
    return text.getvalue()


def _editor() -> YAML:
    editor = YAML()
    editor.preserve_quotes, editor.width = True, 1_000_000
    return editor
