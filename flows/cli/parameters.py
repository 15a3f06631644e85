"""From typed flags to the flows' parameters."""

from pydantic import ValidationError
from typer import Context

from c45core.errors import InputError
from c45core.reading.database_source import DatabaseSource
from flows.workspace.settings import ReadingFlags


def reading_flags(context: Context) -> ReadingFlags:
    """Gather the command's flags that describe the data."""
    return ReadingFlags(**{name: context.params.get(name) for name in ReadingFlags.model_fields})


def database_source(url: str | None, table: str | None, query: str | None) -> DatabaseSource | None:
    if url is None:
        if table or query:
            raise InputError("--table and --query need --database.")
        return None
    try:
        return DatabaseSource(url=url, table=table, query=query)
    except ValidationError as error:
        raise InputError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
