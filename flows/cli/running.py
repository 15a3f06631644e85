"""The commands that run flows."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from c45core.errors import InputError
from flows.cli import options as o


def run(
    files: o.Files = None,
    id_column: o.Id = None,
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
    """Run a month: ingest, evaluate, train, promote, score, report.

    With no FILE it takes the inbox, else the database in churn.yml, else the newest stored month.
    """
    from flows.workspace import checks
    from flows.cli.demo import refuse_mixing
    from flows.workspace.folder import Workspace
    from flows.workspace.inbox import waiting_files
    from flows.workspace.loading import Delivery, rehearse
    from flows.workspace.settings import ReadingFlags

    reading = ReadingFlags(
        id=id_column,
        label=label,
        positive=positive,
        month_column=month_column,
        encoding=encoding,
        sheet=sheet,
        decimal=decimal,
        date_format=date_format,
    )
    ws = Workspace.locate(workspace, {"data": reading.as_layer(), "campaign": {"min_votes": min_votes}})
    paths = [str(file) for file in files or ()]
    database = checks.database_source(url, table, query)
    takes_inbox = not paths and database is None and bool(waiting_files(ws))

    def check() -> None:
        refuse_mixing(ws)
        checks.check_out(out, files or ())
        if paths or database:
            rehearse(ws, Delivery(paths, database, month, None, replace, confirm, "score" if out else "run"))
        elif not takes_inbox and ws.settings.source is None:
            ws.require_data()

    with checks.ready_for_flows(ws, check):
        from flows.monthly import monthly
        from flows.scheduled import RunOptions, scheduled

        options = RunOptions(
            reading=reading,
            mode=mode,
            models=models,
            out=None if out is None else str(out),
            min_votes=min_votes,
            replace=replace,
            confirm=confirm,
        )
        if takes_inbox:
            summary = scheduled(month, options, wait=False, workspace=str(ws.root))
        else:
            summary = monthly(paths, month, database=database, workspace=str(ws.root), **dict(options))
    o.print_summary(summary, as_json)


def ingest(
    files: o.Files = None,
    id_column: o.Id = None,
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
    """Load extracts into the warehouse."""
    from flows.workspace import checks
    from flows.cli.demo import refuse_mixing
    from flows.workspace.folder import Workspace
    from flows.workspace.loading import Delivery, rehearse
    from flows.workspace.settings import ReadingFlags

    reading = ReadingFlags(
        id=id_column,
        label=label,
        positive=positive,
        month_column=month_column,
        encoding=encoding,
        sheet=sheet,
        decimal=decimal,
        date_format=date_format,
    )
    ws = Workspace.locate(workspace, {"data": reading.as_layer()})
    paths = [str(file) for file in files or ()]
    database = checks.database_source(url, table, query) or (None if paths else ws.settings.source)

    def check() -> None:
        refuse_mixing(ws)
        rehearse(ws, Delivery(paths, database, month, None, replace, confirm))

    with checks.ready_for_flows(ws, check):
        from flows.ingest import ingest

        summary = ingest(paths, month, reading, database, None, replace, confirm, workspace=str(ws.root))
    o.print_summary(summary, as_json)


def outcomes(
    file: Annotated[Path | None, Argument(metavar="FILE", help="The ids of those who left.")] = None,
    month: Annotated[
        str | None, Option(metavar="M", help="The month in whose extract they last appeared.")
    ] = None,
    replace: o.Replace = False,
    confirm: o.Confirm = False,
    as_json: o.Json = False,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    """Record who left. With --confirm alone, accept outcomes that were held back."""
    from flows.workspace import checks
    from flows.workspace.folder import Workspace

    ws = Workspace.locate(workspace)

    def check() -> None:
        if file is not None and month is not None:
            checks.check_id_list(ws, file, month)
        elif file is not None or not confirm:
            raise InputError("Name the list of leavers and its month: `churn outcomes FILE --month 2026-03`.")
        ws.require_data()

    with checks.ready_for_flows(ws, check):
        from flows.outcomes import outcomes

        summary = outcomes(
            None if file is None else str(file), month, replace, confirm, workspace=str(ws.root)
        )
    o.print_summary(summary, as_json)


def contacts(
    file: Annotated[Path, Argument(metavar="FILE", help="The ids of those contacted.")],
    month: Annotated[str, Option(metavar="M", help="The month of the target list.")],
    as_json: o.Json = False,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    """Record who was really contacted."""
    from flows.workspace import checks
    from flows.workspace.folder import Workspace

    ws = Workspace.locate(workspace)
    with checks.ready_for_flows(ws, lambda: checks.check_id_list(ws, file, month)):
        from flows.contacts import contacts

        summary = contacts(str(file), month, workspace=str(ws.root))
    o.print_summary(summary, as_json)


def train(
    mode: o.TreeMode = None,
    models: o.Members = None,
    engine: o.Engine = "duckdb",
    table: o.SparkTable = None,
    id_column: o.Id = None,
    label: o.Label = None,
    positive: o.Positive = None,
    month_column: o.MonthColumn = None,
    as_json: o.Json = False,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    """Train a model, and promote it if it holds up against the champion."""
    from flows.workspace import checks
    from flows.cli.demo import refuse_mixing
    from flows.runtime.engines import check_engine
    from flows.workspace.folder import Workspace
    from flows.workspace.settings import ReadingFlags

    reading = ReadingFlags(id=id_column, label=label, positive=positive, month_column=month_column)
    ws = Workspace.locate(workspace, {"data": reading.as_layer()})
    check_engine(ws, engine, table, reading)
    with checks.ready_for_flows(ws, lambda: refuse_mixing(ws) if table else checks.check_trainable(ws)):
        from flows.train import train

        summary = train(mode, models, engine, table, reading, workspace=str(ws.root))
    o.print_summary(summary, as_json)


def score(
    month: o.StoredMonth = None,
    out: o.ScoresOut = None,
    min_votes: o.MinVotes = None,
    engine: o.Engine = "duckdb",
    table: o.SparkTable = None,
    id_column: o.Id = None,
    month_column: o.MonthColumn = None,
    as_json: o.Json = False,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    """Score a stored month with the champion, and write its list and report."""
    from flows.workspace import checks
    from flows.cli.demo import refuse_mixing
    from flows.runtime.engines import check_engine, scores_place
    from flows.tracking.store import require_champion
    from flows.workspace.folder import Workspace
    from flows.workspace.settings import ReadingFlags

    reading = ReadingFlags(id=id_column, month_column=month_column)
    ws = Workspace.locate(workspace, {"data": reading.as_layer(), "campaign": {"min_votes": min_votes}})
    check_engine(ws, engine, table, reading)

    def check() -> None:
        if table is None:
            checks.check_out(None if out is None else Path(out))
            checks.check_scorable(ws, month)
        else:
            refuse_mixing(ws)
            scores_place(ws, out)
            require_champion(ws)

    with checks.ready_for_flows(ws, check):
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
    """Replay the months, using only what was known at each date."""
    from flows.workspace import checks
    from flows.workspace.folder import Workspace

    ws = Workspace.locate(workspace)
    with checks.ready_for_flows(ws, lambda: checks.check_trainable(ws)):
        from flows.backtest import backtest

        summary = backtest(mode, models, workspace=str(ws.root))
    if as_json:
        o.print_json(summary.data["months"])
    else:
        summary.print()


def serve(
    prefect_port: Annotated[int | None, Option(min=1, max=65535, metavar="N", help="Default: 4200.")] = None,
    mlflow_port: Annotated[int | None, Option(min=1, max=65535, metavar="N", help="Default: 5000.")] = None,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    """Start Prefect with the monthly schedule, and MLflow. Prints both addresses."""
    from flows.cli.serve import serve
    from flows.workspace.folder import Workspace

    serve(Workspace.locate(workspace), prefect_port, mlflow_port)
