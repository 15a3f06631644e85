"""The commands that show the tree and the data. They start neither Prefect nor a server."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from c45core.errors import InputError
from flows.cli import options as o

if TYPE_CHECKING:
    from c45core.models.document import ChurnModel
    from flows.workspace.folder import Workspace


def tree(
    output_format: Annotated[
        Literal["text", "json", "dot"], Option("--format", help="dot is for Graphviz.")
    ] = "text",
    as_json: o.Json = False,
    importances: Annotated[
        bool, Option("--importances", metavar="", help="Show how much each attribute matters instead.")
    ] = False,
    version: o.Version = None,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    """Print the champion's tree."""
    from c45core.tree.using.printing import export_dot, export_json, export_text

    _, model = _open_model(workspace, version)
    as_json = as_json or output_format == "json"
    if importances:
        _print_importances(model, as_json)
    elif as_json:
        o.print_json(export_json(model.tree))
    elif output_format == "dot":
        print(export_dot(model.tree))
    else:
        print(export_text(model.tree, class_names=("stayed", "left")))


def rules(
    top: Annotated[int | None, Option(min=1, metavar="N", help="Only the N riskiest.")] = None,
    as_json: o.Json = False,
    version: o.Version = None,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    """Print the tree as rules, riskiest first."""
    from flows.display.describe import rules_table
    from flows.display.summary import Summary

    ws, model = _open_model(workspace, version)
    listed = model.rules(ws.settings.language)[:top]
    if as_json:
        o.print_json([asdict(rule) for rule in listed])
    else:
        Summary(tables=[rules_table(listed, "Rules", model.training.holds_out, in_full=True)]).print()


def explain(
    subscriber: Annotated[str, Argument(metavar="ID", help="The subscriber's id.")],
    month: o.StoredMonth = None,
    as_json: o.Json = False,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    """Show a subscriber's score, and their path through the tree."""
    from c45core.models.versions import load_model
    from c45core.scores.issue import subscriber_record
    from c45core.tree.using.explain import explain
    from flows.workspace.folder import Workspace
    from flows.workspace.loading import snapshot_named

    ws = Workspace.locate(workspace)
    with ws.open(read_only=True) as db:
        record = subscriber_record(db, subscriber, None if month is None else snapshot_named(db, month).name)
        scoring = record.scoring
        model = load_model(db, scoring.version)
    path = explain(model.tree, record.values, language=ws.settings.language)
    if as_json:
        o.print_json(
            {
                "id": subscriber,
                "month": scoring.month,
                "model_version": scoring.version,
                "churn_probability": record.churn_probability,
                "rank": record.rank,
                "p_c45": path.probability,
                "rule": path.rule,
                "steps": [asdict(step) for step in path.steps],
            }
        )
        return
    blended = "" if model.companions is None else ", which blends the tree with three other models"
    print(
        f"{subscriber} in {scoring.month}: {record.churn_probability:.1%} likely to leave, "
        f"rank {record.rank:,} of {scoring.rows:,}\n"
        f"Scored by version {scoring.version}{blended}\n\n{path.text}"
    )


def export_sql(
    dialect: Annotated[
        str, Option(metavar="D", help="duckdb, sqlite, postgres, oracle or spark.")
    ] = "duckdb",
    table: Annotated[str, Option(metavar="NAME", help="The table that the query reads.")] = "subscribers",
    month: Annotated[
        str | None, Option(metavar="M", help="The table's month. Needed only if the tree tests a date.")
    ] = None,
    version: o.Version = None,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    """Print a query that scores a table in your own database, as the column p_c45."""
    from c45core.engine.queries import render
    from c45core.reading.months import month_end, parse_month
    from c45core.tree.using.dialects import dialect_named
    from c45core.tree.using.export_sql import to_select
    from flows.display.console import tell

    spelling = dialect_named(dialect)
    _, model = _open_model(workspace, version)
    tested = {model.tree.attributes[node.split.attribute].name for node in model.tree.nodes if node.split}
    dates = sorted(name for name in tested if model.needed_columns[name] == "date")
    if dates and month is None:
        raise InputError(
            f"The tree counts the days from {dates[0]} to the month's end. Name it with --month."
        )
    days = {name: spelling.days_before(name, month_end(parse_month(str(month)))) for name in dates}
    # Loading reads True and TRUE as true, so the query has to as well.
    truths = {
        attribute.name: render(
            "data/lower_truths", text=spelling.known_text.format(spelling.identifier(attribute.name))
        )
        for attribute in model.tree.attributes
        if {"true", "false"}.intersection(attribute.values or ())
    }
    print(to_select(model.tree, dialect, table, expressions=days | truths))
    if model.companions is not None:
        tell(
            "Only the tree exports as SQL, so p_c45 differs from the blend in churn_probability. "
            "`churn train --models c45` keeps the tree alone."
        )


def gains(
    file: Annotated[Path, Argument(metavar="FILE", help="An extract that says who left.")],
    label: o.Label = None,
    id_column: o.Id = None,
    positive: o.Positive = None,
    month_column: o.MonthColumn = None,
    encoding: o.Encoding = None,
    sheet: o.Sheet = None,
    decimal: o.Decimal = None,
    date_format: o.DateFormat = None,
    month: o.ExtractMonth = None,
    as_json: o.Json = False,
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
) -> None:
    """Print entropy, conditional entropy, gain, split information and gain ratio for each attribute."""
    from flows.cli.gains import gains_of_file
    from flows.display.console import tell
    from flows.display.describe import gains_table
    from flows.display.summary import Summary
    from flows.workspace.folder import Workspace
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
    table, warnings = gains_of_file(Workspace.locate(workspace, {"data": reading.as_layer()}), file, month)
    for warning in warnings:
        tell(f"Note: {warning}")
    if as_json:
        o.print_json([asdict(row) for row in table])
    else:
        Summary(tables=[gains_table(table)]).print()


def _open_model(workspace: Path | None, version: str | None) -> tuple["Workspace", "ChurnModel"]:
    from flows.tracking.store import read_model, require_champion
    from flows.workspace.folder import Workspace

    ws = Workspace.locate(workspace)
    if not ws.warehouse.exists():
        require_champion(ws)
    with ws.open(read_only=True) as db:
        return ws, read_model(ws, db, version or require_champion(ws))


def _print_importances(model: "ChurnModel", as_json: bool) -> None:
    from c45core.tree.using.importance import importances
    from flows.display.summary import Summary, Table

    names = [attribute.name for attribute in model.tree.attributes]
    shares = sorted(zip(names, importances(model.tree), strict=True), key=lambda pair: -pair[1])
    if as_json:
        o.print_json([{"attribute": name, "importance": share} for name, share in shares])
    else:
        rows = [[name, f"{share:.1%}"] for name, share in shares if share]
        table = Table("The attributes that the tree tests", ["attribute", "importance"], rows, ("attribute",))
        Summary(tables=[table]).print()
