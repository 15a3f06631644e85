"""Storing the few rows that describe a model or a month."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa

from c45core.engine.duck import Database
from c45core.engine.queries import render

NEW_ROWS = "new_records"


def replace_rows(db: Database, table: str, key: Mapping[str, Any], rows: Sequence[Mapping[str, Any]]) -> None:
    """Make `rows`, each with the columns of `key`, the only ones that have that key. Needs a transaction."""
    if rows:
        db.connection.register(NEW_ROWS, pa.Table.from_pylist([{**key, **row} for row in rows]))
    db.connection.execute(render("campaign/replace_rows", table=table, key=key, rows=rows and NEW_ROWS))
    db.drop(NEW_ROWS)


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)
