"""Reading a table or query from another database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from c45core.data.databases import DatabaseSource, check_url
from c45core.errors import InputError
from c45core.reading.cells import RawTable, batches_of
from c45core.reading.connections import database_failure, engine_for, resolve_table
from c45core.reading.limits import check_columns
from c45core.wording import Message

if TYPE_CHECKING:
    from sqlalchemy import Connection, Executable

POSTGRES_DATES = (1082, 1114, 1184)  # date, timestamp, timestamptz


@contextmanager
def read_database(source: DatabaseSource) -> Iterator[RawTable]:
    """Stream the rows through a server-side cursor, in a transaction that is never committed."""
    import sqlalchemy as sa  # slow to import, and most commands read no database

    url = check_url(source.url)
    password = os.environ.get(variable := source.password_variable)
    if url.get_backend_name() == "sqlite" and not Path(url.database or "").is_file():
        raise InputError("database_no_sqlite_file", path=url.database)  # Connecting would create it.
    engine = engine_for(url, password)
    try:
        with engine.connect() as connection:
            if url.get_backend_name() == "postgresql":
                _read_dates_as_text(connection)
            statement = _statement(connection, source)
            result = connection.execution_options(yield_per=10_000).execute(statement)
            # The driver's own names: SQLAlchemy gives Oracle's in lower case.
            header = [column[0] for column in result.cursor.description]
            check_columns(str(source), len(header))
            yield RawTable(header, batches_of(enumerate(result, 1), len(header)))
    except sa.exc.SQLAlchemyError as error:
        message = Message("database_unreadable", {"source": str(source), "variable": variable})
        raise database_failure(error, message, password) from None


def _statement(connection: "Connection", source: DatabaseSource) -> "Executable":
    import sqlalchemy as sa

    if source.query:
        return sa.text(source.query.strip().rstrip(";").replace(":", r"\:"))
    schema, table = resolve_table(connection, source.name)
    return sa.select(sa.text("*")).select_from(sa.table(table, schema=schema))


def _read_dates_as_text(connection: "Connection") -> None:
    """Read dates as text, since psycopg refuses the date `infinity` and psycopg2 turns it into year 9999."""
    driver: Any = connection.connection.driver_connection
    connection.exec_driver_sql("set datestyle to iso")
    if connection.dialect.driver == "psycopg":
        from psycopg.types.string import TextLoader

        for kind in POSTGRES_DATES:
            driver.adapters.register_loader(kind, TextLoader)
    elif connection.dialect.driver == "psycopg2":
        from psycopg2.extensions import new_type, register_type

        register_type(new_type(POSTGRES_DATES, "DATE_TEXT", lambda text, _: text), driver)
