"""The steps of `train`, `score` and `events` that read a cluster's table or write results to the cluster."""

from c45core.campaign.candidates import is_too_late
from c45core.campaign.cluster_results import check_results, was_issued, write_cluster_scores, write_lists
from c45core.campaign.record import read_campaign
from c45core.engine.spark import beside
from c45core.engine.spark.database import SparkDatabase
from c45core.errors import InputError
from c45core.ingest.cluster_table import SourceTable
from c45core.ingest.key_columns import require_flagged_columns
from c45core.models.training_set import labelled_snapshots
from c45core.outcomes.cluster import find_leavers, load_labelled, record_labels
from c45core.pipeline.context import RunContext
from c45core.pipeline.ingest import changed_column_flags, current_contract
from c45core.pipeline.score import RETROSPECTIVE, ClusterOutputs, scores_query
from c45core.pipeline.train import TableRead
from c45core.scores.scorings import Scoring
from c45core.warehouse.snapshots import Snapshot, snapshot_named
from c45core.warehouse.trials import list_trials
from c45core.wording import Message, tr


def read_labelled_months(context: RunContext, cluster: SparkDatabase, table: str) -> TableRead:
    source = _open_table(context, cluster, table, needs_label=True)
    snapshots = labelled_snapshots(cluster)[-context.settings.training.window :]
    if not snapshots:
        raise InputError("spark_nothing_labelled", table=table)
    read = _load_months(context, cluster, source, snapshots)
    if not cluster.can.scorecard:
        read.warnings.append(Message("engine_without_scorecard", severity="advice"))
    return read


def read_month(
    context: RunContext, cluster: SparkDatabase, table: str, month: str | None, out: str
) -> TableRead:
    check_results(cluster, out)
    source = _open_table(context, cluster, table, needs_label=False)
    snapshot = snapshot_named(cluster, month)
    read = _load_months(context, cluster, source, [snapshot])
    find_leavers(cluster, source, snapshot, context.settings.outcomes)
    if not cluster.can.campaign_history and list_trials(cluster.local):
        read.warnings.append(Message("engine_without_trials"))
    return read


def would_replace_issued(cluster: SparkDatabase, month: str, out: str) -> bool:
    """Return whether retrospective scores would overwrite those that were issued in time."""
    return is_too_late(cluster, month) and was_issued(cluster, out, month)


def write_results(
    context: RunContext, cluster: SparkDatabase, scoring: Scoring, out: str, set_aside: bool
) -> ClusterOutputs:
    context.progress(tr("progress_scores"))
    places = {"scores": beside(out, RETROSPECTIVE) if set_aside else out}
    with scores_query(cluster, context.settings, scoring) as (select, id_name):
        write_cluster_scores(cluster, select, id_name, places["scores"], scoring.month)
    if campaign := read_campaign(cluster, scoring.month):
        places |= write_lists(cluster, campaign, out)
    return ClusterOutputs(scoring.month, places)


def _open_table(context: RunContext, cluster: SparkDatabase, table: str, *, needs_label: bool) -> SourceTable:
    context.progress(tr("progress_table", table=table))
    source = SourceTable(cluster, table, current_contract(context.workspace), needs_label=needs_label)
    require_flagged_columns([source.sample], source.contract, changed_column_flags(context.workspace))
    record_labels(cluster, context.settings.outcomes.horizon)
    return source


def _load_months(
    context: RunContext, cluster: SparkDatabase, source: SourceTable, snapshots: list[Snapshot]
) -> TableRead:
    warnings = load_labelled(cluster, source, snapshots, context.settings.outcomes.horizon)
    context.workspace.save_contract(source.contract)
    months, rows = [snapshot.name for snapshot in snapshots], sum(snapshot.rows for snapshot in snapshots)
    return TableRead(months, rows, [*warnings])
