"""Replacing a month's rows in another database, in one transaction."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from c45core.data.databases import check_url, crm_password_variable
from c45core.delivery.batches import ExportBatch
from c45core.delivery.destination import Destination
from c45core.delivery.read_back import BATCH_ROWS, Checksums, require_unchanged
from c45core.delivery.tables import prepare_table
from c45core.reading.connections import database_failure, engine_for

Row = tuple[Any, ...]


@dataclass(frozen=True)
class Receipt:
    replaced: int  # the month's rows that the table held before
    left_out: tuple[str, ...]  # the columns that it has no place for


def send(destination: Destination, shipment: ExportBatch, rows: Iterable[Row]) -> Receipt:
    """`rows` are those of the shipment's `select`. Only a batch of them is held at a time."""
    password = os.environ.get(variable := crm_password_variable())
    engine = engine_for(check_url(destination.url), password)
    try:
        with engine.begin() as connection:
            if engine.dialect.name == "sqlite":  # Its driver would begin only after the table is created.
                connection.exec_driver_sql("begin immediate")
            table = prepare_table(connection, destination, shipment)
            replaced = connection.execute(table.delete().where(table.c["month"] == shipment.month)).rowcount
            taken = itemgetter(*(shipment.filled.index(column.key) for column in table.c))
            sent = Checksums(table, shipment)
            write = _copy if engine.dialect.driver == "psycopg" else _insert
            write(connection, table, _batches(map(taken, rows), sent))
            require_unchanged(connection, destination, table, shipment, sent)
    # A driver raises UnicodeError for a text that the connection's character set cannot hold.
    except (sa.exc.SQLAlchemyError, engine.dialect.loaded_dbapi.Error, UnicodeError) as error:
        message = (
            f"Could not write to {destination}, and no part of {shipment.month} was left half written. "
            f"Check the address, the rights to the table, its types and character set, and {variable}."
        )
        raise database_failure(error, message, password) from None
    return Receipt(replaced, tuple(name for name in shipment.filled if name not in table.c))


def _batches(rows: Iterator[Row], checksums: Checksums) -> Iterator[list[Row]]:
    while batch := list(islice(rows, BATCH_ROWS)):
        checksums.add(batch)
        yield batch


def _insert(connection: sa.Connection, table: sa.Table, batches: Iterator[list[Row]]) -> None:
    keys = table.c.keys()
    for batch in batches:
        connection.execute(table.insert(), [dict(zip(keys, row, strict=True)) for row in batch])


def _copy(connection: sa.Connection, table: sa.Table, batches: Iterator[list[Row]]) -> None:
    """PostgreSQL takes rows many times faster this way."""
    from psycopg import sql

    statement = sql.SQL("copy {} ({}) from stdin").format(
        sql.Identifier(*filter(None, [table.schema, table.name])),
        sql.SQL(", ").join(sql.Identifier(column.name) for column in table.c),
    )
    driver: Any = connection.connection.driver_connection
    try:
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            for row in chain.from_iterable(batches):
                copy.write_row(row)
    except BaseException:
        # Closing ends the transaction too, whereas a rollback on a lost connection would hide the cause.
        connection.invalidate()
        raise
