"""The commands that run flows. Each imports its flow once Prefect's address is known."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from c45core.errors import InputError
from flows.cli import options as o
from flows.cli.parameters import database_source, reading_flags
from flows.runtime.connecting import ready_for_flows
from flows.workspace.checks import (
    check_contacts,
    check_ingest,
    check_monthly,
    check_outcomes,
    check_scheduled,
    check_score,
    check_train,
)
from flows.workspace.folder import Workspace
from flows.workspace.inbox import arrivals
from flows.workspace.loading import LoadRequest
from flows.workspace.settings import flags_of


def run(
    context: Context,
    files: o.Files = None,
    id: o.Id = None,
    label: o.Label = None,
    positive: o.Positive = None,
    month_column: o.MonthColumn = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    date_format: o.DateFormat = None,
    month: o.ExtractMonth = None,
    mode: o.TreeMode = None,
    models: o.Members = None,
    out: o.Out = None,
    min_votes: o.MinVotes = None,
    replace: o.Replace = False,
    confirm: o.Confirm = False,
    url: o.DatabaseUrl = None,
    table: o.DatabaseTable = None,
    query: o.DatabaseQuery = None,
    as_json: o.Json = False,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    reading, database = reading_flags(context), database_source(url, table, query)
    ws = Workspace.locate(workspace, flags_of(reading, min_votes=min_votes))
    paths, target = [str(file) for file in files or ()], None if out is None else str(out)
    options: dict[str, Any] = {"reading": reading, "mode": mode, "models": models, "out": target}
    options |= {"min_votes": min_votes, "replace": replace, "confirm": confirm}
    if not paths and database is None and arrivals(ws.inbox):
        with ready_for_flows(ws, lambda: check_scheduled(ws, target)):
            from flows.scheduled import RunOptions, scheduled

            summary = scheduled(month, RunOptions(**options), wait=False, workspace=str(ws.root))
    else:
        request = LoadRequest(paths, database, month, None, replace, confirm)
        with ready_for_flows(ws, lambda: check_monthly(ws, request, target)):
            from flows.monthly import monthly

            summary = monthly(paths, month, database=database, workspace=str(ws.root), **options)
    o.print_summary(summary, as_json)


def ingest(
    context: Context,
    files: o.Files = None,
    id: o.Id = None,
    label: o.Label = None,
    positive: o.Positive = None,
    month_column: o.MonthColumn = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    date_format: o.DateFormat = None,
    month: o.ExtractMonth = None,
    replace: o.Replace = False,
    confirm: o.Confirm = False,
    url: o.DatabaseUrl = None,
    table: o.DatabaseTable = None,
    query: o.DatabaseQuery = None,
    as_json: o.Json = False,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    reading, paths = reading_flags(context), [str(file) for file in files or ()]
    ws = Workspace.locate(workspace, flags_of(reading))
    database = database_source(url, table, query) or (None if paths else ws.settings.source)
    with ready_for_flows(
        ws, lambda: check_ingest(ws, LoadRequest(paths, database, month, None, replace, confirm))
    ):
        from flows.ingest import ingest

        summary = ingest(paths, month, reading, database, None, replace, confirm, workspace=str(ws.root))
    o.print_summary(summary, as_json)


def outcomes(
    file: Annotated[
        Path | None, Argument(metavar="FILE", help="The ids of those who left, or ids with a label.")
    ] = None,
    month: Annotated[
        str | None, Option(metavar="M", help="The month in whose extract they last appeared.")
    ] = None,
    label: Annotated[
        str | None,
        Option(
            metavar="COLUMN", help="The file's column that says who left. Ids that it lacks stay unknown."
        ),
    ] = None,
    positive: Annotated[str | None, Option(metavar="VALUE", help=o.POSITIVE)] = None,
    replace: o.Replace = False,
    confirm: o.Confirm = False,
    as_json: o.Json = False,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    if file is None and not confirm:
        raise InputError("Name the list of leavers and its month: `churn outcomes FILE --month 2026-03`.")
    ws, path = Workspace.locate(workspace), None if file is None else str(file)
    with ready_for_flows(ws, lambda: check_outcomes(ws, path, month, label, positive)):
        from flows.outcomes import outcomes

        summary = outcomes(path, month, replace, confirm, str(ws.root), label, positive)
    o.print_summary(summary, as_json)


def contacts(
    file: Annotated[Path, Argument(metavar="FILE", help="The ids of those contacted.")],
    month: Annotated[str, Option(metavar="M", help="The month of the target list.")],
    as_json: o.Json = False,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    ws = Workspace.locate(workspace)
    with ready_for_flows(ws, lambda: check_contacts(ws, str(file), month)):
        from flows.contacts import contacts

        summary = contacts(str(file), month, workspace=str(ws.root))
    o.print_summary(summary, as_json)


def train(
    context: Context,
    mode: o.TreeMode = None,
    models: o.Members = None,
    engine: o.Engine = "duckdb",
    table: o.SparkTable = None,
    id: o.Id = None,
    label: o.Label = None,
    positive: o.Positive = None,
    month_column: o.MonthColumn = None,
    as_json: o.Json = False,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    reading = reading_flags(context)
    ws = Workspace.locate(workspace, flags_of(reading, mode=mode, models=models))
    with ready_for_flows(ws, lambda: check_train(ws, engine, table, reading)):
        from flows.train import train

        summary = train(mode, models, engine, table, reading, workspace=str(ws.root))
    o.print_summary(summary, as_json)


def score(
    context: Context,
    month: o.StoredMonth = None,
    out: o.ScoresOut = None,
    min_votes: o.MinVotes = None,
    engine: o.Engine = "duckdb",
    table: o.SparkTable = None,
    id: o.Id = None,
    month_column: o.MonthColumn = None,
    as_json: o.Json = False,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    reading = reading_flags(context)
    ws = Workspace.locate(workspace, flags_of(reading, min_votes=min_votes))
    with ready_for_flows(ws, lambda: check_score(ws, month, out, engine, table, reading)):
        from flows.score import score

        summary = score(month, out, min_votes, engine, table, reading, workspace=str(ws.root))
    o.print_summary(summary, as_json)


def backtest(
    mode: o.TreeMode = None,
    models: o.Members = None,
    as_json: o.Json = False,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    ws = Workspace.locate(workspace, flags_of(mode=mode, models=models))
    with ready_for_flows(ws, lambda: check_train(ws)):
        from flows.backtest import backtest

        summary = backtest(mode, models, workspace=str(ws.root))
    if as_json:
        o.print_json(summary.data["months"])
    else:
        summary.print()
