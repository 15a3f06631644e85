"""Finding a table of another database, whatever the letter case in which its name was typed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from c45core.errors import InputError

if TYPE_CHECKING:
    from sqlalchemy import Connection


def resolve_table(connection: "Connection", typed: str) -> tuple[str | None, str]:
    """Return the schema and the name as the database spells them, or as typed if it has no such one."""
    import sqlalchemy as sa  # slow to import, and most commands use no database

    inspector = sa.inspect(connection)
    schema, _, name = typed.rpartition(".")
    if schema:
        if (found := _match(schema, inspector.get_schema_names())) is None:
            return schema, name
        schema = found
    names = [*inspector.get_table_names(schema or None), *inspector.get_view_names(schema or None)]
    return schema or None, _match(name, names) or name


def _match(typed: str, names: Sequence[str]) -> str | None:
    if typed in names:
        return typed
    matches = sorted({name for name in names if name.lower() == typed.lower()})
    if len(matches) > 1:
        choices = " or ".join(f"'{name}'" for name in matches)
        raise InputError(f"In the database, '{typed}' could mean {choices}. Write the name exactly.")
    return matches[0] if matches else None
