"""Checking, before the commit, that the table holds the values that were sent.

A database may round a number, cut a text or replace a character without an error. Which values survive
depends on the column's type, its character set, the server's mode and any triggers, so the rows are read
back. They are too many to keep, and come back in any order, so each column is compared by a checksum.
"""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import sqlalchemy as sa
from pandas.util import hash_array

from c45core.campaign.list_columns import ColumnKind
from c45core.delivery.batches import ExportBatch
from c45core.delivery.destination import Destination
from c45core.errors import InputError

CHUNK_ROWS = 10_000
NUMBER_TYPES = (sa.Integer, sa.Numeric, sa.Float)
# How databases return a flag from a column of another type.
FLAGS = {"t": 1, "true": 1, "1": 1, b"\1": 1, "f": 0, "false": 0, "0": 0, b"\0": 0}

Row = Sequence[Any]


class Checksums:
    """A checksum for each column of `table`. The order of the rows makes no difference."""

    def __init__(self, table: sa.Table, batch: ExportBatch) -> None:
        self.table, self.batch = table, batch
        self._functions = [_checksum_for(batch.table_columns[column.key], column.type) for column in table.c]
        self.totals = [0] * len(table.c)
        self.rows = 0

    def add(self, rows: Sequence[Row]) -> None:
        self.rows += len(rows)
        for index, values in enumerate(zip(*rows, strict=True)):
            self.totals[index] = (self.totals[index] + self._functions[index](values)) % 2**64


def require_unchanged(connection: sa.Connection, destination: Destination, sent: Checksums) -> None:
    """Read the month's rows back, and refuse the delivery if they differ from those that were sent."""
    table, batch = sent.table, sent.batch
    # The server may be set to print a double with only 15 digits.
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("set local extra_float_digits = 2")
    stored = Checksums(table, batch)
    # The types are left out, since SQLAlchemy would otherwise convert and round the values itself.
    columns = [sa.type_coerce(column, sa.types.NullType()) for column in table.c]
    query = sa.select(*columns).where(table.c["month"] == batch.month)
    for rows in connection.execute(query.execution_options(yield_per=CHUNK_ROWS)).partitions():
        stored.add(rows)
    if stored.rows != sent.rows:
        raise InputError(
            "delivery_rows_lost",
            table=destination.message,
            kept=stored.rows,
            sent=sent.rows,
            month=batch.month,
        )
    changed = [
        _name_and_type(column, connection)
        for column, before, after in zip(table.c, sent.totals, stored.totals, strict=True)
        if before != after
    ]
    if changed:
        raise InputError("delivery_values_changed", table=destination.message, columns=", ".join(changed))


def _name_and_type(column: sa.Column, connection: sa.Connection) -> str:
    if isinstance(column.type, sa.types.NullType):  # SQLAlchemy does not know the type.
        return f"'{column.name}'"
    return f"'{column.name}' ({column.type.compile(connection.dialect)})"


def _checksum_for(kind: ColumnKind, column_type: sa.types.TypeEngine) -> Callable[[Iterable[Any]], int]:
    """Return a checksum function that goes by meaning: 2 may come back as 2.00, and true as 1."""
    if kind == "flag" or isinstance(column_type, sa.Boolean):
        return lambda values: _hash_numbers([FLAGS.get(value, value) for value in values])
    if kind in ("integer", "number"):
        return _hash_numbers
    if isinstance(column_type, NUMBER_TYPES):
        return lambda values: _hash_texts(map(_without_trailing_zeros, values))
    if isinstance(column_type, sa.CHAR | sa.NCHAR):  # These pad their text with spaces.
        return lambda values: _hash_texts(value and value.rstrip(" ") for value in values)
    if isinstance(column_type, sa.String):
        return _hash_texts
    return lambda values: _hash_texts(str(value) for value in values if value is not None)


def _hash_numbers(values: Iterable[Any]) -> int:
    try:
        numbers = np.array(values, dtype=float)
    except (ValueError, TypeError):  # The database has made something else of them, such as `$0.12`.
        return _hash_texts(values)
    return int(hash_array(numbers + 0.0).sum())  # The addition turns -0.0 into 0.0.


def _hash_texts(values: Iterable[Any]) -> int:
    return sum(map(hash, filter(None, values)))  # Oracle stores an empty text as null.


def _without_trailing_zeros(value: Any) -> str | None:
    """Return 1.50 as "1.5". Leading zeros stay, because the code 007 is not the number 7."""
    if value is None:
        return None
    text = value if isinstance(value, str) else format(Decimal(str(value)), "f")
    return text.rstrip("0").rstrip(".") if "." in text else text
