"""The monthly flow: ingest, evaluate, train, promote, score, report, deliver."""

from c45core.data.databases import DatabaseSource
from c45core.errors import InputError
from c45core.outcomes.settings import LabelMeaning
from c45core.pipeline.context import RunContext
from c45core.pipeline.deliver import DeliverRequest, Delivery
from c45core.pipeline.engines import remember_place
from c45core.pipeline.ingest import IngestResult
from c45core.pipeline.monthly import (
    DeliveryFailure,
    MonthlyData,
    MonthlyRequest,
    MonthlyResult,
    Refresh,
    TrainingFailure,
    accept_flags,
    can_wait_for_model,
    explain_no_model,
    needs_training,
    retire_stale_champion,
    settle_activity,
)
from c45core.pipeline.outcomes import (
    OutcomesRequest,
    derive_outcomes,
    measure_results,
)
from c45core.pipeline.retention import drop_old_months
from c45core.pipeline.score import ScoreRequest, ScoreResult, TargetList, check_cluster_output
from c45core.pipeline.train import TrainRequest, TrainResult
from c45core.tree.model import Mode
from c45core.wording import tr
from c45core.workspace.settings import Engine, Models
from flows.deliver import deliver
from flows.display.errors import safe_message
from flows.display.results import summarise
from flows.display.summary import paragraph
from flows.ingest import ingest
from flows.outcomes import outcomes
from flows.runtime.decorators import churn_flow, open_run, retried_step, step, subflow
from flows.runtime.run_names import name_run
from flows.score import score
from flows.settings import ReadingFlags
from flows.subscriptions import subscriptions
from flows.train import train


@churn_flow("monthly")
def monthly(
    files: list[str] | None = None,
    month: str | None = None,
    reading: ReadingFlags | None = None,
    mode: Mode | None = None,
    models: Models | None = None,
    out: str | None = None,
    min_votes: int | str | None = None,
    replace: bool = False,
    confirm: bool = False,
    database: DatabaseSource | None = None,
    default_month: str | None = None,
    workspace: str | None = None,
    silent_months: int | None = None,
    trends: bool | None = None,
    eligible: str | None = None,
    horizon: int | None = None,
    label_means: LabelMeaning | None = None,
    engine: Engine = "duckdb",
    table: str | None = None,
) -> MonthlyResult:
    """Take a month from its extract to its target list and report.

    Args:
        files: The paths of extracts or folders on the server. If there are none, `source` in churn.yml is
            read.
        month: The month of the extracts, such as 2026-03. If it is empty, their names or month column decide.
        reading: The id and label columns, and how to read the files. The workspace remembers them.
        mode: ranking grows the tree for good target lists, c45 is textbook C4.5, and paper uses one attribute
            for each level. If it is empty, churn.yml decides.
        models: all blends the tree with the other models, c45 uses the tree alone, and a name under
            custom_models in churn.yml uses that model alone. If it is empty, churn.yml decides.
        out: A further file to write the scores to: .csv, .parquet or .xlsx. On Spark, it is their table or
            Parquet path, and is remembered.
        min_votes: List only subscribers whom this many members of the blend rank as risky: a number, or all.
        replace: Replace a stored month whose content differs.
        confirm: Accept a large change in the number of rows or in the churn rate, once you have checked it.
        database: A database and its table or query, to read in place of files.
        default_month: The month to assume for an extract that names none itself.
        workspace: The workspace's folder. Leave it empty for the one that is served.
        silent_months: Count a subscriber as a leaver after this many months without activity. It is
            remembered.
        trends: Also learn from how each column changed over a subscriber's earlier months. It is remembered.
        eligible: A condition that says who can still be saved, such as spend > 0. It is remembered.
        horizon: Predict who leaves within this many months after the extract's month. It is remembered.
        label_means: will_leave if the label marks those who leave after the row's month, or left_this_month
            if it marks those who left during that month. It is remembered.
        engine: spark keeps the workspace's months on the cluster that churn.yml names, from this run on.
        table: For Spark, the table or Parquet path to read in place of files. It is remembered.
    """
    request = MonthlyRequest(
        files,
        month,
        reading,
        mode,
        models,
        out,
        min_votes,
        replace,
        confirm,
        database,
        default_month,
        silent_months,
        trends,
        eligible,
        horizon,
        label_means,
        engine,
        table,
    )
    with open_run(request, workspace) as context:
        if context.is_on_cluster:
            step(check_cluster_output)(context, out)
        data = _load(context, request)
        if context.is_on_cluster and out:
            remember_place(context, "out", out)
        if isinstance(data, IngestResult):
            name_run(month := data.loaded.month)
        advice = step(accept_flags)(context, month)
        activity = step(settle_activity)(context)
        dropped = step(drop_old_months)(context, month) if context.settings.data.keep_months else None
        retirement = step(retire_stale_champion)(context)
        training = _train(context, request) if retried_step(needs_training)(context, request) else None

        if context.tracker.registry.champion() is None:
            if not can_wait_for_model(context, request, data, retired=retirement is not None):
                raise InputError(
                    "text",
                    text=paragraph(tr("no_champion_yet"), *(note.worded() for note in summarise(data).notes)),
                )
            why = step(explain_no_model)(context, month)
            return MonthlyResult(data, advice, activity, retirement, training, why, None, dropped)

        scoring = subflow(score, context, ScoreRequest(month, out, min_votes))
        name_run(scoring.scored.month)
        return MonthlyResult(
            data, advice, activity, retirement, training, scoring, _deliver(context, scoring), dropped
        )


def _load(context: RunContext, request: MonthlyRequest) -> MonthlyData:
    if export := request.export(context):
        return subflow(subscriptions, context, export)
    if context.is_on_cluster or request.ingest.sources(context):
        return subflow(ingest, context, request.ingest)
    if request.confirm:
        return subflow(outcomes, context, OutcomesRequest(confirm=True))
    return Refresh(step(derive_outcomes)(context), retried_step(measure_results)(context))


def _train(context: RunContext, request: MonthlyRequest) -> TrainResult | TrainingFailure:
    """If training fails, the champion still scores the month."""
    try:
        return subflow(train, context, TrainRequest(request.mode, request.models))
    except Exception as error:
        if context.tracker.registry.champion() is None:
            raise
        return TrainingFailure(safe_message(error))


def _deliver(context: RunContext, scoring: ScoreResult) -> Delivery | DeliveryFailure | None:
    """A failure is raised only at the end of the run, so that the inbox is cleared and later months go on."""
    if context.settings.deliver is None or not isinstance(scoring.targets, TargetList):
        return None
    try:
        return subflow(deliver, context, DeliverRequest(month=scoring.scored.month))
    except Exception as error:
        return DeliveryFailure(scoring.scored.month, safe_message(error))
