"""Render the Jinja templates of `sql/` by name."""

import math
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def render(query: str, /, **context: Any) -> str:
    """Return the text of `sql/<query>.sql`, or of a macro in it for a name like `warehouse/ids.faults`.

    Users' text must pass the `identifier` or `literal` filter.
    """
    file, _, macro = query.partition(".")
    template = _TEMPLATES.get_template(f"{file}.sql")
    return str(getattr(template.module, macro)(**context)) if macro else template.render(**context)


def identifier(name: object) -> str:
    return '"' + str(name).replace('"', '""') + '"'


def literal(value: str | float | bool | None) -> str:
    if value is None:
        return "null"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, float):
        # Without an exponent, SQL reads a fraction as DECIMAL.
        text = repr(float(value))
        if not math.isfinite(value):
            return f"cast('{text}' as double)"
        return text if "e" in text else f"{text}e0"
    return str(value).lower()


# A wheel carries the queries inside the package; a checkout keeps them beside it.
_PACKAGE = Path(__file__).resolve().parents[1]
_TEMPLATES = Environment(
    loader=FileSystemLoader([_PACKAGE / "_sql", _PACKAGE.parent / "sql"]),
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(identifier=identifier, literal=literal)
