"""The commands that compare versions of the model and choose among them."""

from typing import Annotated

from typer import Argument

from c45core.evaluation.comparison import Comparison, compare_models
from c45core.models.versions import list_versions
from c45core.pipeline.champion import promote_manually
from c45core.pipeline.registry import read_model, require_champion
from c45core.warehouse.snapshots import snapshot_named
from c45core.wording import Message, tr
from c45core.workspace.folder import Workspace
from flows.cli import options as o
from flows.cli.groups import command
from flows.display.describe import METRIC_COLUMNS, evaluation_record, metric_cells, weighting
from flows.display.summary import Summary, Table, headers, paragraph, print_json
from flows.runtime.connecting import set_prefect_environment
from flows.tracking.tracker import open_tracker

NEWEST_COMPARED = 5


@command
def compare(
    *,
    versions: Annotated[
        list[str] | None,
        Argument(
            metavar="VERSION",
            help="The versions to compare. Default: the champion and the five newest.",
            show_default=False,
        ),
    ] = None,
    month: o.StoredMonth = None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    registry = open_tracker(ws).registry
    with ws.open(read_only=True) as db:
        champion = require_champion(registry)
        newest = sorted(list_versions(db), key=int, reverse=True)
        compared = dict.fromkeys(versions or [champion, *newest[:NEWEST_COMPARED]])
        models = {version: read_model(registry, db, version) for version in compared}
        comparison = compare_models(db, models, None if month is None else snapshot_named(db, month).name)
    if not as_json:
        _print_comparison(comparison, champion)
        return
    print_json(
        [
            {
                "version": entry.version,
                "is_champion": entry.version == champion,
                "month": comparison.month,
                **evaluation_record(entry.evaluation),
                "difference": entry.difference,
                "note": str(entry.message) if entry.message else None,
            }
            for entry in comparison.entries
        ]
    )


@command
def promote(
    *,
    version: Annotated[str, Argument(metavar="VERSION", help="A version that `churn compare` lists.")],
    ws: Workspace,
) -> None:
    ws.require_data()
    set_prefect_environment(ws)
    with ws.open() as db:
        previous = promote_manually(db, open_tracker(ws), version)
    if previous == version:
        print(tr("summary_champion_already", version=version))
        return
    text = tr(
        "summary_replaced_by_hand" if previous else "summary_promoted_by_hand",
        version=version,
        previous=previous,
    )
    Summary([("champion", text)], next_steps=[Message("next_score")]).print()


def _print_comparison(comparison: Comparison, champion: str) -> None:
    baseline = next((entry.version for entry in comparison.entries if entry.evaluation), champion)
    rows = [
        [
            tr("summary_compare_champion", version=entry.version)
            if entry.version == champion
            else entry.version,
            *metric_cells(entry.evaluation),
            _signed_interval(*entry.difference["auc"]) if entry.difference else "-",
        ]
        for entry in comparison.entries
    ]
    title = paragraph(
        tr("summary_compare_title", count=comparison.rows, month=comparison.month),
        len(rows) > 1 and tr("summary_compare_baseline", version=baseline),
        weighting(entry.evaluation for entry in comparison.entries),
    )
    notes = [
        Message("summary_about_version", {"version": entry.version, "note": entry.message})
        for entry in comparison.entries
        if entry.message
    ]
    table = Table(title, headers("version", *METRIC_COLUMNS, "auc_difference"), rows, (0,))
    Summary(tables=[table], notes=notes).print()


def _signed_interval(value: float, low: float, high: float) -> str:
    return tr("summary_compare_difference", value=value, low=low, high=high)
