"""The commands that compare versions of the model and choose among them."""

from dataclasses import asdict
from typing import Annotated, Any

from typer import Argument

from c45core.evaluation.comparison import Comparison, Entry, compare_models
from c45core.evaluation.groups import GroupMetrics, GroupRequest, Groups
from c45core.models.versions import list_versions
from c45core.pipeline.champion import promote_manually
from c45core.pipeline.compare import log_comparison, versions_to_compare
from c45core.pipeline.registry import read_model, require_champion
from c45core.progress import notify
from c45core.warehouse.cluster import require_feature
from c45core.warehouse.connection import is_writable
from c45core.warehouse.snapshots import snapshot_named
from c45core.wording import Message, tr
from c45core.workspace.folder import Workspace
from flows.cli import options as o
from flows.cli.groups import command
from flows.display.describe import METRIC_COLUMNS, evaluation_record, figure, metric_cells, weighting
from flows.display.errors import full_text
from flows.display.summary import Summary, Table, headers, paragraph, print_json
from flows.runtime.connecting import quieten_libraries, set_prefect_environment
from flows.tracking.tracker import open_tracker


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
    by: Annotated[
        o.Text,
        o.flag(
            "--by",
            "COLUMN",
            "Also give the metrics for each value or range of this column, even an ignored one.",
        ),
    ] = None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    quieten_libraries()
    registry, settings = open_tracker(ws).registry, ws.settings
    request = None if by is None else GroupRequest(by, settings.campaign.share_of, settings.language)
    with ws.open(read_only=True) as db:
        require_feature(db, "analyses")
        champion = require_champion(registry)
        compared = dict.fromkeys(versions or versions_to_compare(champion, list_versions(db)))
        models = {version: read_model(registry, db, version) for version in compared}
        name = None if month is None else snapshot_named(db, month).name
        comparison = compare_models(db, models, name, settings.data, by=request)
        if as_json:
            print_json([_record(entry, comparison, champion) for entry in comparison.entries])
        else:
            _print_comparison(comparison, champion)
        # With a single version there is nothing to compare it with, and MLflow need not be loaded.
        if len({*compared, *list_versions(db)}) > 1:
            _log(ws, comparison)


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


def _log(ws: Workspace, comparison: Comparison) -> None:
    """The result is already printed, so a failure to log it is only a warning."""
    if not (is_writable(ws.warehouse) and is_writable(ws.session.lock_file)):
        notify(tr("compare_read_only"))
        return
    try:
        log_comparison(open_tracker(ws), comparison)
    except Exception as error:
        notify(tr("compare_not_logged", error=full_text(error)))


def _record(entry: Entry, comparison: Comparison, champion: str) -> dict[str, Any]:
    record = {
        "version": entry.version,
        "is_champion": entry.version == champion,
        "month": comparison.month,
        **evaluation_record(entry.evaluation),
        "difference": entry.difference,
        "note": str(entry.message) if entry.message else None,
    }
    if (groups := comparison.groups) is None:
        return record
    by_group = [
        asdict(each) | {"share_targeted": groups.share_targeted.get(each.group)} for each in entry.groups
    ]
    return record | {"by": groups.column, "list_share": groups.list_share, "groups": by_group}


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
    if comparison.groups:
        notes.append(Message("compare_groups_legend"))
    by_group = _group_tables(comparison, comparison.groups) if comparison.groups else []
    Summary(tables=[table, *by_group], notes=notes).print()


def _group_tables(comparison: Comparison, groups: Groups) -> list[Table]:
    columns = ("group", "subscribers", "left", "predicted", "auc_interval", "share_listed", "leavers_listed")
    tables = [
        Table(
            tr("compare_groups_title", version=entry.version, share=groups.list_share),
            headers(*columns),
            [_group_cells(metrics) for metrics in entry.groups],
            (0,),
        )
        for entry in comparison.entries
        if entry.groups
    ]
    if groups.share_targeted:
        rows = [[name, f"{share:.1%}"] for name, share in groups.share_targeted.items()]
        title = tr("compare_targeted_title", month=comparison.month)
        tables.append(Table(title, headers("group", "share_listed"), rows, (0,)))
    return tables


def _group_cells(metrics: GroupMetrics) -> list[str]:
    low, high = metrics.calibration_gap_interval or (0, 0)
    auc = metrics.auc_interval
    return [
        metrics.group,
        f"{metrics.rows:,}",
        figure(metrics.churn_rate, ".1%"),
        figure(metrics.mean_probability, ".1%") + (" " if low <= 0 <= high else "*"),
        f"{metrics.auc:.3f} ({auc[0]:.2f}-{auc[1]:.2f})" if auc else "-",
        figure(metrics.share_listed, ".1%"),
        figure(metrics.leavers_listed, ".0%"),
    ]


def _signed_interval(value: float, low: float, high: float) -> str:
    return tr("summary_compare_difference", value=value, low=low, high=high)
