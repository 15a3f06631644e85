"""Connecting to another database, finding its tables, and reporting failures without passwords or cells."""

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from c45core.errors import DatabaseOutage, InputError
from c45core.wording import Message

if TYPE_CHECKING:
    from sqlalchemy import URL, Connection, Engine

# SQLAlchemy gives this driver no server-side cursor, and would have it buffer the whole result.
CONNECT_ARGUMENTS = {f"{name}+mysqlconnector": {"buffered": False} for name in ("mysql", "mariadb")}
# Drivers raise one class for an outage, a wrong password and a missing table, so the error's text decides.
OUTAGE = re.compile(
    r"(?i)connection (refused|reset|is closed|is lost)|closed the connection|lost connection|can't connect"
    r"|terminating connection|broken pipe|eof detected|timeout|timed out|temporary failure|too many"
    r"|database is locked|deadlock|starting up|shutting down"
)
# Trying a wrong password again can lock the account.
REFUSED_LOGIN = re.compile(r"(?i)password|authenticat|access denied|login failed")


def engine_for(url: "URL", password: str | None) -> "Engine":
    """Return a SQLAlchemy engine, which has not connected yet."""
    import sqlalchemy as sa  # slow to import, and most commands use no database

    if password and url.get_backend_name() != "sqlite":
        url = url.set(password=password)
    try:
        engine = sa.create_engine(
            url,
            poolclass=sa.NullPool,
            connect_args=CONNECT_ARGUMENTS.get(url.drivername, {}),
            hide_parameters=True,
        )
    except (ImportError, sa.exc.NoSuchModuleError) as error:
        raise InputError("database_no_driver", driver=url.drivername, reason=str(error)) from None
    if password and "odbc_connect" in url.query:
        sa.event.listen(engine, "do_connect", partial(_add_odbc_password, password))
    return engine


def database_failure(error: Exception, message: Message, password: str | None) -> InputError:
    """Return the error to raise. The server's text can quote a cell, so only the terminal shows it."""
    cause = getattr(error, "orig", None) or error
    answer = str(cause).strip()
    is_operational = any(
        kind.__name__ in ("OperationalError", "InterfaceError") for kind in type(cause).mro()
    )
    is_outage = getattr(error, "connection_invalidated", False) or (
        is_operational and OUTAGE.search(answer) and not REFUSED_LOGIN.search(answer)
    )
    quotation = Message("quote_database", {"answer": answer.replace(password, "***") if password else answer})
    if is_outage:
        return DatabaseOutage("database_busy", quotation, problem=message)
    return InputError(message, quotation)


def _add_odbc_password(password: str, dialect: Any, record: Any, arguments: list[str], options: Any) -> None:
    """With `odbc_connect`, the driver gets that text and nothing else of the URL."""
    arguments[0] = arguments[0].rstrip(";") + ";PWD={" + password.replace("}", "}}") + "}"


def resolve_table(connection: "Connection", typed: str) -> tuple[str | None, str]:
    """Return the schema and table as the database spells them, or as typed if there is no such table."""
    import sqlalchemy as sa  # slow to import, and most commands use no database

    inspector = sa.inspect(connection)
    schema, _, name = typed.rpartition(".")
    if schema:
        if (found := _match_name(schema, inspector.get_schema_names())) is None:
            return schema, name
        schema = found
    names = [*inspector.get_table_names(schema or None), *inspector.get_view_names(schema or None)]
    return schema or None, _match_name(name, names) or name


def _match_name(typed: str, names: Sequence[str]) -> str | None:
    if typed in names:
        return typed
    matches = sorted({name for name in names if name.lower() == typed.lower()})
    if len(matches) > 1:
        choices = ", ".join(f"'{name}'" for name in matches)
        raise InputError("database_ambiguous_name", name=typed, choices=choices)
    return matches[0] if matches else None
