"""Reading a table or query from another database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from c45core.errors import InputError, QuotingError
from c45core.reading.cells import Sheet, batches_of
from c45core.reading.database_source import PASSWORD_VARIABLE, DatabaseSource, check_url
from c45core.reading.limits import check_columns

if TYPE_CHECKING:
    from sqlalchemy import Connection

# SQLAlchemy gives this driver no server-side cursor, and would have it buffer the whole result.
CONNECT_ARGUMENTS = {f"{name}+mysqlconnector": {"buffered": False} for name in ("mysql", "mariadb")}
POSTGRES_DATES = (1082, 1114, 1184)  # date, timestamp, timestamptz


@contextmanager
def read_database(source: DatabaseSource) -> Iterator[Sheet]:
    """Stream the rows through a server-side cursor, in a transaction that is never committed."""
    import sqlalchemy as sa  # slow to import, and most commands read no database

    url = check_url(source.url)
    password = os.environ.get(PASSWORD_VARIABLE)
    if url.get_backend_name() == "sqlite":
        if not Path(url.database or "").is_file():  # Connecting would create it.
            raise InputError(f"There is no SQLite file {url.database}.")
    elif password:
        url = url.set(password=password)
    try:
        engine = sa.create_engine(
            url, poolclass=sa.NullPool, connect_args=CONNECT_ARGUMENTS.get(url.drivername, {})
        )
    except (ImportError, sa.exc.NoSuchModuleError) as error:
        raise InputError(
            f"The driver for {url.drivername} is not installed ({error}). Install it beside c45churn: "
            "psycopg for postgresql+psycopg://, oracledb for oracle+oracledb://."
        ) from None
    if password and "odbc_connect" in url.query:
        sa.event.listen(engine, "do_connect", partial(_add_odbc_password, password))
    schema, _, table = source.name.rpartition(".")
    statement = (
        sa.text(source.query.strip().rstrip(";").replace(":", r"\:"))
        if source.query
        else sa.select(sa.text("*")).select_from(sa.table(table, schema=schema or None))
    )
    try:
        with engine.connect() as connection:
            if url.get_backend_name() == "postgresql":
                _read_dates_as_text(connection)
            result = connection.execution_options(yield_per=10_000).execute(statement)
            # The driver's own names: SQLAlchemy gives Oracle's in lower case.
            header = [column[0] for column in result.cursor.description]
            check_columns(str(source), len(header))
            yield Sheet(header, batches_of(enumerate(result, 1), len(header)))
    except sa.exc.SQLAlchemyError as error:
        # The server's words can quote a cell, so only the terminal shows them.
        answer = str(getattr(error, "orig", error)).strip()
        raise QuotingError(
            f"Could not read {source}. Check the address, the table or query, and {PASSWORD_VARIABLE}.",
            f"The database said: {answer.replace(password, '***') if password else answer}",
        ) from None


def _add_odbc_password(password: str, dialect: Any, record: Any, arguments: list[str], options: Any) -> None:
    """With `odbc_connect`, the driver gets that text and nothing else of the URL."""
    arguments[0] = arguments[0].rstrip(";") + ";PWD={" + password.replace("}", "}}") + "}"


def _read_dates_as_text(connection: "Connection") -> None:
    """psycopg refuses the date `infinity`, and psycopg2 makes the year 9999 of it."""
    driver: Any = connection.connection.driver_connection
    connection.exec_driver_sql("set datestyle to iso")
    if connection.dialect.driver == "psycopg":
        from psycopg.types.string import TextLoader

        for kind in POSTGRES_DATES:
            driver.adapters.register_loader(kind, TextLoader)
    elif connection.dialect.driver == "psycopg2":
        from psycopg2.extensions import new_type, register_type

        register_type(new_type(POSTGRES_DATES, "DATE_TEXT", lambda text, _: text), driver)
