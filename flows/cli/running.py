"""The commands that run flows."""

import dataclasses
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from c45core.data.databases import DatabaseSource
from c45core.errors import InputError
from c45core.outcomes.settings import LabelMeaning
from c45core.pipeline.backtest import BacktestRequest
from c45core.pipeline.contacts import ContactsRequest
from c45core.pipeline.context import Request
from c45core.pipeline.deliver import DeliverRequest
from c45core.pipeline.events import EventsRequest
from c45core.pipeline.ingest import IngestRequest
from c45core.pipeline.join import JoinRequest
from c45core.pipeline.monthly import MonthlyRequest
from c45core.pipeline.outcomes import OutcomesRequest
from c45core.pipeline.scheduled import ScheduledRequest
from c45core.pipeline.score import ScoreRequest
from c45core.pipeline.train import TrainRequest
from c45core.pipeline.trial import TrialRequest
from c45core.workspace.folder import Workspace
from c45core.workspace.inbox import list_inbox
from flows.cli import options as o
from flows.cli.groups import command, database_source
from flows.display.errors import RejectedFilesError, UnfinishedError, original
from flows.display.results import summarise
from flows.display.summary import print_json
from flows.runtime.connecting import import_flow, prepare_flows
from flows.settings import ReadingFlags


@command
def run(
    *,
    files: o.Files = None,
    reading: ReadingFlags,
    month: o.ExtractMonth = None,
    mode: o.TreeMode = None,
    models: o.Members = None,
    out: o.ScoresOut = None,
    min_votes: o.MinVotes = None,
    horizon: Annotated[
        int | None,
        o.flag(
            "--horizon",
            "N",
            "Predict who leaves within N months. A label must cover the same. Default: 1.",
            o.DATA,
        ),
    ] = None,
    label_means: Annotated[
        LabelMeaning | None,
        Option(
            "--label-means",
            metavar="MEANING",
            help="will_leave if the label marks those who leave after the row's month, or left_this_month "
            "if it marks those who left during it.",
            rich_help_panel=o.DATA,
        ),
    ] = None,
    silent_months: Annotated[
        int | None,
        o.flag(
            "--silent-months", "N", "Count a subscriber as a leaver after N months without activity.", o.DATA
        ),
    ] = None,
    trends: Annotated[
        bool | None,
        o.flag(
            "--trends/--no-trends", "", "Also learn from how each column changed over earlier months.", o.DATA
        ),
    ] = None,
    eligible: Annotated[
        o.Text,
        o.flag(
            "--eligible",
            "CONDITION",
            'Use only subscribers who meet this, such as "spend > 0". "" removes it.',
            o.DATA,
        ),
    ] = None,
    replace: o.Replace = False,
    confirm: o.Confirm = False,
    url: o.Url = None,
    table: o.DatabaseTable = None,
    query: o.Query = None,
    engine: o.Engine = "duckdb",
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    spark_table, table = (table, None) if engine == "spark" else (None, table)
    database = database_source(url, table, query)
    options = MonthlyRequest(
        reading=reading,
        mode=mode,
        models=models,
        out=out,
        min_votes=min_votes,
        replace=replace,
        confirm=confirm,
        silent_months=silent_months,
        trends=trends,
        eligible=eligible,
        horizon=horizon,
        label_means=label_means,
        engine=engine,
        table=spark_table,
    )
    try:
        result = run_monthly(
            ws, dataclasses.replace(options, files=path_names(files), month=month, database=database)
        )
    except Exception as error:
        if (
            isinstance(unfinished := original(error), UnfinishedError | RejectedFilesError)
            and unfinished.result
        ):
            summarise(unfinished.result).print(as_json)
        raise
    summarise(result).print(as_json)


@command
def ingest(
    *,
    files: o.Files = None,
    reading: ReadingFlags,
    month: o.ExtractMonth = None,
    replace: o.Replace = False,
    confirm: o.Confirm = False,
    database: DatabaseSource | None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    request = IngestRequest(path_names(files), month, reading, database, replace=replace, confirm=confirm)
    summarise(run_flow("ingest", ws, request)).print(as_json)


@command
def events(
    *,
    files: o.Files = None,
    name: Annotated[
        str, o.flag("--name", "NAME", "The log's name, such as topups. Later files of the log use the same.")
    ],
    id: o.Id = None,
    time: Annotated[
        o.Text, o.flag("--time", "COLUMN", "The column with each event's time, day or month.", o.DATA)
    ] = None,
    through: Annotated[
        o.Text,
        o.flag("--through", "DATE", "The last day that the files cover. Default: the day of the last event."),
    ] = None,
    replace: Annotated[
        bool, o.flag("--replace", "", "Replace the events of stored days that differ.")
    ] = False,
    confirm: o.Confirm = False,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    date_format: o.DateFormat = None,
    url: o.Url = None,
    table: o.DatabaseTable = None,
    query: o.Query = None,
    engine: o.Engine = "duckdb",
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    spark_table, table = (table, None) if engine == "spark" else (None, table)
    database = database_source(url, table, query)
    request = EventsRequest(
        path_names(files),
        name,
        id,
        time,
        through,
        database,
        replace,
        confirm,
        encoding,
        sheet,
        decimal,
        date_format,
        engine,
        spark_table,
    )
    summarise(run_flow("events", ws, request)).print(as_json)


@command
def join(
    *,
    files: o.Files = None,
    name: Annotated[
        str, o.flag("--name", "NAME", "The table's name, such as customers. Its later files use the same.")
    ] = "",
    id: o.Id = None,
    month: Annotated[
        o.Text,
        o.flag("--month", "M", "The month of all rows. Default: from the month column or the file's name."),
    ] = None,
    month_column: o.MonthColumn = None,
    replace: Annotated[
        bool, o.flag("--replace", "", "Replace a stored month, or every export of a table without months.")
    ] = False,
    remove: Annotated[
        o.Text, o.flag("--remove", "NAME", "Remove this joined table, in place of loading one.")
    ] = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    date_format: o.DateFormat = None,
    database: DatabaseSource | None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    reading = encoding, sheet, decimal, date_format
    request = JoinRequest(
        path_names(files), name, id, month, month_column, database, replace, remove, *reading
    )
    summarise(run_flow("join", ws, request)).print(as_json)


@command
def outcomes(
    *,
    file: Annotated[
        Path | None, Argument(metavar="FILE", help="The ids of those who left, or ids with a label.")
    ] = None,
    month: Annotated[
        o.Text, o.flag("--month", "M", "The month in whose extract the leavers last appeared.")
    ] = None,
    label: Annotated[
        o.Text,
        o.flag("--label", "COLUMN", "The file's column that says who left. Ids that it lacks stay unknown."),
    ] = None,
    positive: Annotated[o.Text, o.flag("--positive", "VALUE", o.POSITIVE)] = None,
    reason_column: Annotated[
        o.Text, o.flag("--reason-column", "COLUMN", "The file's column that says why each left.")
    ] = None,
    replace: o.Replace = False,
    confirm: o.Confirm = False,
    database: DatabaseSource | None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    if file is None and database is None and not confirm:
        raise InputError("outcomes_need_file")
    request = OutcomesRequest(_path(file), month, replace, confirm, label, positive, reason_column, database)
    summarise(run_flow("outcomes", ws, request)).print(as_json)


@command
def contacts(
    *,
    file: Annotated[Path | None, Argument(metavar="FILE", help="The ids of those contacted.")] = None,
    month: Annotated[str, o.flag("--month", "M", "The month of the target list.")],
    offer_column: Annotated[
        o.Text, o.flag("--offer-column", "C", "The column with the offer that was made. Default: offer.")
    ] = None,
    accepted_column: Annotated[
        o.Text,
        o.flag(
            "--accepted-column",
            "C",
            "The column that says whether the offer was accepted. Default: accepted.",
        ),
    ] = None,
    cost_column: Annotated[
        o.Text, o.flag("--cost-column", "C", "The column with the whole cost of the contact. Default: cost.")
    ] = None,
    database: DatabaseSource | None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    request = ContactsRequest(_path(file), month, offer_column, accepted_column, cost_column, database)
    summarise(run_flow("contacts", ws, request)).print(as_json)


@command
def trial(
    *,
    file: Annotated[
        Path | None, Argument(metavar="FILE", help="Each subscriber's attributes, offer and outcome.")
    ] = None,
    offer: Annotated[
        o.Text, o.flag("--offer", "COLUMN", "The column with each subscriber's randomly assigned offer.")
    ] = None,
    control: Annotated[
        o.Text, o.flag("--control", "VALUE", "That column's value for those who got no offer.")
    ] = None,
    label: Annotated[o.Text, o.flag("--label", "COLUMN", "The column that says who left.")] = None,
    positive: Annotated[o.Text, o.flag("--positive", "VALUE", o.POSITIVE)] = None,
    id: Annotated[o.Text, o.flag("--id", "COLUMN", "The column that identifies a subscriber.")] = None,
    ignore: Annotated[
        list[str] | None,
        o.flag("--ignore", "COLUMN", "A column that was recorded after the offer. It can be repeated."),
    ] = None,
    name: Annotated[
        o.Text,
        o.flag(
            "--name", "NAME", "The trial's name, which replaces any trial of that name. Default: the file's."
        ),
    ] = None,
    month: o.ExtractMonth = None,
    remove: Annotated[
        o.Text, o.flag("--remove", "NAME", "Remove this stored trial, in place of loading one.")
    ] = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    date_format: o.DateFormat = None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    request = TrialRequest(
        _path(file),
        offer,
        control,
        label,
        positive,
        id,
        ignore,
        name,
        month,
        remove,
        encoding,
        sheet,
        decimal,
        date_format,
    )
    summarise(run_flow("trial", ws, request)).print(as_json)


@command
def train(
    *,
    mode: o.TreeMode = None,
    models: o.Members = None,
    no_promote: Annotated[
        bool, o.flag("--no-promote", "", "Compare the new model, but leave the champion as it is.")
    ] = False,
    engine: o.Engine = "duckdb",
    table: o.SparkTable = None,
    id: o.Id = None,
    label: o.Label = None,
    positive: o.Positive = None,
    month_column: o.MonthColumn = None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    reading = ReadingFlags(id=id, label=label, positive=positive, month_column=month_column)
    request = TrainRequest(mode, models, engine, table, reading, promote=not no_promote)
    summarise(run_flow("train", ws, request)).print(as_json)


@command
def score(
    *,
    month: o.StoredMonth = None,
    out: o.ScoresOut = None,
    min_votes: o.MinVotes = None,
    engine: o.Engine = "duckdb",
    table: o.SparkTable = None,
    id: o.Id = None,
    month_column: o.MonthColumn = None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    request = ScoreRequest(
        month, out, min_votes, engine, table, ReadingFlags(id=id, month_column=month_column)
    )
    summarise(run_flow("score", ws, request)).print(as_json)


@command
def deliver(
    *,
    url: Annotated[o.Text, o.flag("--database", "URL", f"{o.URL} Default: `deliver` in churn.yml.")] = None,
    table: Annotated[
        o.Text, o.flag("--table", "NAME", "The table to write. It is created if it does not exist.")
    ] = None,
    month: o.StoredMonth = None,
    what: Annotated[
        Literal["targets", "scores"] | None,
        Option(
            "--what",
            help="targets are the subscribers to contact, and scores cover everybody. Default: targets.",
        ),
    ] = None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    if url and not table:
        raise InputError("deliver_needs_table")
    if table and not url:
        if ws.settings.deliver is None:
            raise InputError("deliver_needs_database")
        url, what = ws.settings.deliver.url, what or ws.settings.deliver.what
    request = DeliverRequest(database_source(url, table), month, what)
    summarise(run_flow("deliver", ws, request)).print(as_json)


@command
def backtest(
    *, mode: o.TreeMode = None, models: o.Members = None, as_json: o.Json = False, ws: Workspace
) -> None:
    summary = summarise(run_flow("backtest", ws, BacktestRequest(mode, models)))
    if as_json:
        print_json(summary.data["months"])
    else:
        summary.print()


def run_flow(name: str, ws: Workspace, request: Request) -> object:
    with prepare_flows(ws, request, will_train=isinstance(request, MonthlyRequest | TrainRequest)):
        return import_flow(name)(**vars(request), workspace=str(ws.root))


def run_monthly(ws: Workspace, request: MonthlyRequest) -> object:
    """Run the request's files or database, or else the inbox if anything waits there."""
    if not request.files and request.database is None and list_inbox(ws.inbox):
        return _run_inbox(
            ws, ScheduledRequest(request.month, dataclasses.replace(request, files=None, month=None))
        )
    return run_flow("monthly", ws, request)


def _run_inbox(ws: Workspace, request: ScheduledRequest) -> object:
    with prepare_flows(ws, request):
        from flows.scheduled import RunOptions

        options = RunOptions.model_validate(request.options, from_attributes=True)
        return import_flow("scheduled")(request.month, options, workspace=str(ws.root))


def _path(file: Path | None) -> str | None:
    return None if file is None else str(file)


def path_names(files: list[Path] | None) -> list[str]:
    return [str(file) for file in files or ()]
