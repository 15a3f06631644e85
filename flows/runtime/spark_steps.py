"""The steps that read a cluster's table and write its results."""

from c45core.campaign.cluster_results import check_results, was_issued, write_cluster_scores, write_lists
from c45core.campaign.record import read_campaign
from c45core.campaign.votes import is_too_late
from c45core.engine.spark.places import beside
from c45core.errors import InputError
from c45core.ingest.cluster_table import SourceTable
from c45core.ingest.roles import require_flagged_columns
from c45core.models.training_set import labelled_snapshots
from c45core.outcomes.cluster import find_leavers, load_labelled, record_labels
from c45core.scores.ledger import Scoring
from c45core.warehouse.snapshots import Snapshot, snapshot_named
from flows.display.console import progress
from flows.display.describe import counted, month_span
from flows.display.summary import Summary
from flows.runtime.decorators import step
from flows.runtime.spark import ClusterWorkspace
from flows.workspace.configured import scores_rows
from flows.workspace.loading import current_contract, new_flags


@step
def read_labelled_months(ws: ClusterWorkspace, table: str) -> Summary:
    source = _read(ws, table, needs_label=True)
    snapshots = labelled_snapshots(ws.cluster)[-ws.settings.training.window :]
    if not snapshots:
        raise InputError(
            f"There is nothing to train on: no month of {table} tells who left and who stayed. "
            "On Spark that takes a label column: name it with --label."
        )
    return _load(ws, source, snapshots)


@step
def read_month(ws: ClusterWorkspace, table: str, month: str | None, place: str) -> Summary:
    check_results(ws.cluster, place)
    source = _read(ws, table, needs_label=False)
    snapshot = snapshot_named(ws.cluster, month)
    summary = _load(ws, source, [snapshot])
    find_leavers(ws.cluster, source, snapshot, ws.settings.outcomes)
    return summary


@step
def is_hindsight(ws: ClusterWorkspace, scoring: Scoring, place: str) -> bool:
    """Whether these scores would overwrite those that were issued in time."""
    return is_too_late(ws.cluster, scoring.month) and was_issued(ws.cluster, place, scoring.month)


@step
def write_results(ws: ClusterWorkspace, scoring: Scoring, place: str, is_aside: bool) -> Summary:
    progress("Writing the scores")
    db = ws.cluster
    places = {"scores": beside(place, "retrospective") if is_aside else place}
    with scores_rows(ws, db, scoring) as (select, id_name):
        write_cluster_scores(db, select, id_name, places["scores"], scoring.month)
    if campaign := read_campaign(db, scoring.month):
        places |= write_lists(db, campaign, place)
    facts = [(name.capitalize(), f"{where}, month={scoring.month}") for name, where in places.items()]
    return Summary(facts=facts, data={"written": places})


def _read(ws: ClusterWorkspace, table: str, *, needs_label: bool) -> SourceTable:
    progress(f"Reading {table}")
    source = SourceTable(ws.cluster, table, current_contract(ws), needs_label=needs_label)
    require_flagged_columns([source.sample], source.contract, new_flags(ws))
    record_labels(ws.cluster, ws.settings.outcomes.horizon)
    return source


def _load(ws: ClusterWorkspace, source: SourceTable, snapshots: list[Snapshot]) -> Summary:
    notices = load_labelled(ws.cluster, source, snapshots, ws.settings.outcomes.horizon)
    ws.save_contract(source.contract)
    rows, months = sum(one.rows for one in snapshots), month_span([one.name for one in snapshots])
    return Summary(
        facts=[("Read", f"{months}: {counted(rows, 'row')} on Spark")], warnings=[*map(str, notices)]
    )
