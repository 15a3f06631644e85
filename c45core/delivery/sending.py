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
from c45core.delivery.read_back import CHUNK_ROWS, Checksums, Row, require_unchanged
from c45core.delivery.tables import prepare_table
from c45core.reading.connections import database_failure, engine_for
from c45core.wording import Message


@dataclass(frozen=True)
class Receipt:
    replaced: int  # the month's rows that the table held before
    left_out: tuple[str, ...]  # the batch's columns that the table lacks


def send(destination: Destination, batch: ExportBatch, rows: Iterable[Row]) -> Receipt:
    """Write the rows of the batch's `select`, holding only a chunk of them in memory at a time."""
    password = os.environ.get(variable := crm_password_variable())
    engine = engine_for(check_url(destination.url), password)
    try:
        with engine.begin() as connection:
            if engine.dialect.name == "sqlite":  # Its driver would begin only after the table is created.
                connection.exec_driver_sql("begin immediate")
            table = prepare_table(connection, destination, batch)
            replaced = connection.execute(table.delete().where(table.c["month"] == batch.month)).rowcount
            in_table_order = itemgetter(*(batch.selected_columns.index(column.key) for column in table.c))
            sent = Checksums(table, batch)
            write = _copy if engine.dialect.driver == "psycopg" else _insert
            write(connection, table, _in_chunks(map(in_table_order, rows), sent))
            require_unchanged(connection, destination, sent)
    # A driver raises UnicodeError for a text that the connection's character set cannot hold.
    except (sa.exc.SQLAlchemyError, engine.dialect.loaded_dbapi.Error, UnicodeError) as error:
        values = {"table": destination.message, "month": batch.month, "variable": variable}
        raise database_failure(error, Message("delivery_write_failed", values), password) from None
    return Receipt(replaced, tuple(name for name in batch.selected_columns if name not in table.c))


def _in_chunks(rows: Iterator[Row], checksums: Checksums) -> Iterator[list[Row]]:
    while chunk := list(islice(rows, CHUNK_ROWS)):
        checksums.add(chunk)
        yield chunk


def _insert(connection: sa.Connection, table: sa.Table, chunks: Iterator[list[Row]]) -> None:
    keys = table.c.keys()
    for chunk in chunks:
        connection.execute(table.insert(), [dict(zip(keys, row, strict=True)) for row in chunk])


def _copy(connection: sa.Connection, table: sa.Table, chunks: Iterator[list[Row]]) -> None:
    """Write with PostgreSQL's COPY, which is many times faster than inserts."""
    from psycopg import sql

    statement = sql.SQL("copy {} ({}) from stdin").format(
        sql.Identifier(*filter(None, [table.schema, table.name])),
        sql.SQL(", ").join(sql.Identifier(column.name) for column in table.c),
    )
    driver: Any = connection.connection.driver_connection
    try:
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            for row in chain.from_iterable(chunks):
                copy.write_row(row)
    except BaseException:
        # Closing ends the transaction too, whereas a rollback on a lost connection would hide the cause.
        connection.invalidate()
        raise
