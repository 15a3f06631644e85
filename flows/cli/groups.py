"""Flags that go together. A command's parameter of such a type stands for all of them."""

import inspect
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from c45core.data.databases import DatabaseSource
from c45core.errors import InputError
from c45core.wording import user_language
from c45core.workspace.folder import Workspace
from c45core.workspace.settings_errors import remedy_for
from flows.cli import options as o
from flows.display.console import language_of
from flows.display.notes import typed_workspace
from flows.settings import ReadingFlags


def _workspace(workspace: o.Folder = None, verbose: o.Verbose = False) -> Workspace:
    ws = Workspace.locate(workspace)
    user_language.set(language_of(ws))
    if workspace is not None:
        typed_workspace.set(str(workspace))
    return ws


def _reading(
    id: o.Id = None,
    label: o.Label = None,
    positive: o.Positive = None,
    month_column: o.MonthColumn = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    date_format: o.DateFormat = None,
) -> ReadingFlags:
    return ReadingFlags(
        id=id,
        label=label,
        positive=positive,
        month_column=month_column,
        encoding=encoding,
        sheet=sheet,
        decimal=decimal,
        date_format=date_format,
    )


def database_source(
    url: o.Url = None, table: o.DatabaseTable = None, query: o.Query = None
) -> DatabaseSource | None:
    if url is None:
        if table or query:
            raise InputError("table_needs_database")
        return None
    try:
        return DatabaseSource(url=url, table=table, query=query)
    except ValidationError as error:
        raise InputError(remedy_for(error.errors()[0])) from None


# The workspace comes first, because it sets the language of the others' errors.
GROUPS: dict[object, Callable[..., object]] = {
    Workspace: _workspace,
    ReadingFlags: _reading,
    DatabaseSource | None: database_source,
}


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each group's flags in its place, and give the function what they make."""
    own = inspect.signature(function).parameters
    groups = {name: build for kind, build in GROUPS.items() for name in own if own[name].annotation == kind}
    flags = {name: inspect.signature(build).parameters for name, build in groups.items()}

    def run(**given: Any) -> None:
        made = {
            name: build(**{flag: given.pop(flag) for flag in flags[name]}) for name, build in groups.items()
        }
        function(**given, **made)

    shown = [
        flag.replace(kind=flag.KEYWORD_ONLY)
        for name, one in own.items()
        for flag in flags.get(name, {name: one}).values()
    ]
    vars(run)["__signature__"] = inspect.Signature(shown)
    run.__annotations__ = {flag.name: flag.annotation for flag in shown}
    return run
