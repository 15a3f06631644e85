"""The commands that show the model. They start neither Prefect nor a server."""

from dataclasses import asdict
from typing import Annotated, Literal

from typer import Argument, Option

from c45core.campaign.uplift_model import UpliftModel, newest_uplift
from c45core.errors import InputError
from c45core.models.document import ChurnModel, load_model
from c45core.models.export import export_query, needs_derived, untidy_numbers
from c45core.models.versions import list_versions
from c45core.pipeline.registry import read_model, require_champion
from c45core.scores.subscriber import subscriber_record
from c45core.tree.using.dialects import dialect_named
from c45core.tree.using.explain import follow_path, importances
from c45core.tree.using.printing import export_dot, export_json, export_text
from c45core.warehouse.cluster import require_feature
from c45core.warehouse.snapshots import snapshot_named
from c45core.wording import tr
from c45core.workspace.folder import Workspace
from flows.cli import options as o
from flows.cli.groups import command
from flows.display.console import tell
from flows.display.describe import rules_table
from flows.display.summary import Summary, Table, headers, paragraph, print_json
from flows.display.uplift import uplift_summary
from flows.tracking.tracker import open_tracker


@command
def tree(
    *,
    output_format: Annotated[
        Literal["text", "json", "dot"],
        Option("--format", help="How to print the tree. Graphviz can draw the dot format."),
    ] = "text",
    as_json: o.Json = False,
    importances: Annotated[
        bool, Option("--importances", metavar="", help="Show how much each attribute matters instead.")
    ] = False,
    version: o.Version = None,
    ws: Workspace,
) -> None:
    model = _open_model(ws, version)
    as_json = as_json or output_format == "json"
    if importances:
        _print_importances(model, as_json)
    elif as_json:
        print_json(export_json(model.tree))
    elif output_format == "dot":
        print(export_dot(model.tree))
    else:
        print(export_text(model.tree, class_names=("stayed", "left")))
    if model.is_weighted:
        tell(tr("summary_weighted"))


@command
def rules(
    *,
    top: Annotated[int | None, Option(min=1, metavar="N", help="Print only the N riskiest rules.")] = None,
    as_json: o.Json = False,
    version: o.Version = None,
    ws: Workspace,
) -> None:
    model = _open_model(ws, version)
    listed = model.rules(ws.settings.language, ws.settings.data.names)[:top]
    if as_json:
        print_json([asdict(rule) for rule in listed])
    else:
        Summary(tables=[rules_table(listed, tr("summary_rules"), model.training, in_full=True)]).print()


@command
def explain(
    *,
    subscriber: Annotated[str, Argument(metavar="ID", help="The subscriber's id.")],
    month: o.StoredMonth = None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    with ws.open(read_only=True) as db:
        require_feature(db, "analyses")
        name, settings = None if month is None else snapshot_named(db, month).name, ws.settings
        record = subscriber_record(db, subscriber, name, settings.data, settings.language)
        scoring = record.scoring
        model = load_model(db, scoring.version)
    worded_tree = model.vocabulary(settings.language, settings.data.names).tree(model.tree)
    path = follow_path(worded_tree, record.values, language=settings.language)
    if as_json:
        print_json(
            {
                "id": subscriber,
                "month": scoring.month,
                "model_version": scoring.version,
                "churn_probability": record.churn_probability,
                "rank": record.rank,
                "p_c45": path.probability,
                "rule": path.rule,
                "steps": [asdict(step) for step in path.steps],
                "reasons": record.reasons,
                "eligible": record.is_eligible,
            }
        )
        return
    about = {"month": scoring.month, "rank": record.rank, "rows": scoring.rows, "version": scoring.version}
    text = paragraph(
        tr("summary_explained", subscriber=subscriber, risk=record.churn_probability, **about),
        not record.is_eligible and tr("summary_not_eligible"),
        model.ensemble
        and tr("summary_custom_path" if model.is_custom_alone else "summary_blend_path", name=model.name),
    )
    print(text, end="\n\n")
    print(*(f"- {reason}" for reason in record.reasons), "", path.text, sep="\n")


@command
def export_sql(
    *,
    dialect: Annotated[
        str, Option(metavar="D", help="The SQL dialect: duckdb, sqlite, postgres, oracle or spark.")
    ] = "duckdb",
    table: Annotated[str, Option(metavar="NAME", help="The table that the query reads.")] = "subscribers",
    month: Annotated[
        str | None, Option(metavar="M", help="The table's month. It is needed only if the tree tests a date.")
    ] = None,
    version: o.Version = None,
    part: Annotated[
        Literal["tree", "scorecard", "uplift"],
        Option("--model", help="The model to export. uplift gives a column for each offer."),
    ] = "tree",
    ws: Workspace,
) -> None:
    dialect_named(dialect)
    if part == "uplift":
        _print_uplift_query(ws, dialect, table, month, version)
        return
    model = (open_with_scorecard if part == "scorecard" else _open_model)(ws, version)
    print(export_query(model, dialect, table, month, part))
    if needs_derived(model, part):
        tell(tr("export_needs_derived"))
    for name in untidy_numbers(model, part):
        tell(tr("export_needs_numbers", column=name))
    if model.ensemble is not None and part == "tree":
        tell(tr("export_tree_only"))


def _print_importances(model: ChurnModel, as_json: bool) -> None:
    names = [attribute.name for attribute in model.tree.attributes]
    shares = sorted(zip(names, importances(model.tree), strict=True), key=lambda pair: -pair[1])
    if as_json:
        print_json([{"attribute": name, "importance": share} for name, share in shares])
    else:
        rows = [[name, f"{share:.1%}"] for name, share in shares if share]
        table = Table(tr("summary_importance_title"), headers("attribute", "importance"), rows, (0,))
        Summary(tables=[table]).print()


@command
def uplift(*, as_json: o.Json = False, ws: Workspace) -> None:
    uplift_summary(_newest_uplift(ws), ws.settings.language, ws.settings.data.names).print(as_json)


def _print_uplift_query(
    ws: Workspace, dialect: str, table: str, month: str | None, version: str | None
) -> None:
    if version is not None:
        raise InputError("uplift_has_no_versions")
    print(_newest_uplift(ws).export_query(dialect, table, month))


def _newest_uplift(ws: Workspace) -> UpliftModel:
    if ws.warehouse.exists():
        with ws.open(read_only=True) as db:
            if model := newest_uplift(db):
                return model
    raise InputError("no_uplift_tree", workspace=ws.root)


def _open_model(ws: Workspace, version: str | None) -> ChurnModel:
    """Return that version, or by default the champion."""
    registry = open_tracker(ws).registry
    if not ws.warehouse.exists():
        require_champion(registry)
    with ws.open(read_only=True) as db:
        return read_model(registry, db, version or require_champion(registry))


def open_with_scorecard(ws: Workspace, version: str | None) -> ChurnModel:
    """Return a model that has a scorecard. If the champion has none, the newest version stands in."""
    if (model := _open_model(ws, version)).scorecard:
        return model
    with ws.open(read_only=True) as db:
        newest = next(reversed(list_versions(db)), None)
        if version is None and newest and (model := load_model(db, newest)).scorecard:
            tell(tr("scorecard_of_newest", version=newest))
            return model
    raise InputError("no_scorecard_in_model")
