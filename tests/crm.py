"""The other side of a delivery."""

import sqlalchemy as sa


def execute(url, statement):
    """Return the statement's rows as dicts, if it has any."""
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        result = connection.execute(sa.text(statement))
        return [dict(row) for row in result.mappings()] if result.returns_rows else None
