"""Reading a table or query from another database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from c45core.errors import InputError
from c45core.reading.limits import check_columns
from c45core.reading.notices import QuotingError

if TYPE_CHECKING:
    from sqlalchemy import URL

    from c45core.reading.cells import Sheet

PASSWORD_VARIABLE = "CHURN_DB_PASSWORD"


class DatabaseSource(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    url: str = Field(description=f"A SQLAlchemy URL with no password: that comes from {PASSWORD_VARIABLE}.")
    table: str | None = Field(default=None, description="A table or view, as name or schema.name.")
    query: str | None = Field(default=None, description="A select statement, in place of a table.")

    @model_validator(mode="after")
    def _complete_and_without_password(self) -> Self:
        if (self.table is None) == (self.query is None):
            raise ValueError("A database source needs either a table or a query.")
        check_url(self.url)
        return self

    @property
    def name(self) -> str:
        return self.table or "query"

    def __str__(self) -> str:
        return f"{self.name} at {self.url.partition('?')[0]}"


def check_url(url: str) -> "URL":
    """Refuse a URL that holds a password, before anything stores or logs it."""
    from sqlalchemy import exc, make_url

    try:
        parsed = make_url(url)
    except (exc.ArgumentError, ValueError):
        raise InputError(
            "The database URL is not valid. Write it as postgresql+psycopg://user@host/name."
        ) from None
    options = " ".join(f"{key}={value}" for key, value in parsed.query.items()).lower()
    if parsed.password or "password=" in options or "pwd=" in options or "passwd=" in options:
        raise InputError(f"The database URL holds a password. Take it out and set {PASSWORD_VARIABLE}.")
    return parsed


@contextmanager
def read_database(source: DatabaseSource) -> Iterator["Sheet"]:
    """Stream the rows through a server-side cursor, in a transaction that is never committed."""
    import sqlalchemy as sa

    from c45core.reading.cells import Sheet, batches_of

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
