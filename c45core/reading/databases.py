"""Reading a table or query from another database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from c45core.errors import InputError, QuotingError
from c45core.reading.cells import Sheet, batches_of
from c45core.reading.database_source import PASSWORD_VARIABLE, DatabaseSource, check_url
from c45core.reading.limits import check_columns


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
        engine = sa.create_engine(url, poolclass=sa.NullPool)
    except (ImportError, sa.exc.NoSuchModuleError) as error:
        raise InputError(
            f"The driver for {url.drivername} is not installed ({error}). Install it beside c45churn: "
            "psycopg for postgresql+psycopg://, oracledb for oracle+oracledb://."
        ) from None
    schema, _, table = source.name.rpartition(".")
    statement = (
        sa.text(source.query.strip().rstrip(";").replace(":", r"\:"))
        if source.query
        else sa.select(sa.text("*")).select_from(sa.table(table, schema=schema or None))
    )
    try:
        with engine.connect() as connection:
            result = connection.execution_options(yield_per=10_000).execute(statement)
            header = list(result.keys())
            check_columns(str(source), len(header))
            yield Sheet(header, batches_of(enumerate(result, 1), len(header)))
    except sa.exc.SQLAlchemyError as error:
        # The server's words can quote a cell, so only the terminal shows them.
        answer = str(getattr(error, "orig", error)).strip()
        raise QuotingError(
            f"Could not read {source}. Check the address, the table or query, and {PASSWORD_VARIABLE}.",
            f"The database said: {answer.replace(password, '***') if password else answer}",
        ) from None
