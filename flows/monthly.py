"""The monthly flow: ingest, evaluate, train, promote, score, report, deliver."""

from c45core.data.databases import DatabaseSource
from c45core.errors import InputError
from c45core.outcomes.settings import LabelMeaning
from c45core.pipeline.context import RunContext
from c45core.pipeline.deliver import DeliverRequest, Delivery
from c45core.pipeline.ingest import IngestResult
from c45core.pipeline.monthly import (
    DeliveryFailure,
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
    OutcomesResult,
    derive_outcomes,
    measure_results,
)
from c45core.pipeline.registry import NO_CHAMPION
from c45core.pipeline.score import ScoreRequest, ScoreResult, TargetList
from c45core.pipeline.train import TrainRequest, TrainResult
from c45core.tree.model import Mode
from c45core.workspace.settings import Models
from flows.deliver import deliver
from flows.display.results import summarise
from flows.ingest import ingest
from flows.outcomes import outcomes
from flows.runtime.decorators import churn_flow, open_run, retried_step, step, subflow
from flows.runtime.run_names import name_run
from flows.score import score
from flows.settings import ReadingFlags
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
) -> MonthlyResult:
    """Take a month from its extract to its target list and report.

    Args:
        files: Files or folders. With none, the database under `source` in churn.yml is read, if there is one.
        month: The month of the extracts, such as 2026-03.
        reading: What describes the data. The workspace remembers it.
        mode: The kind of tree. Unset: as in churn.yml.
        models: all for the blend of four, c45 for the tree alone. Unset: as in churn.yml.
        out: A further place for the scores: .csv, .parquet or .xlsx.
        min_votes: List only those whom this many models vote for: a number, or all.
        replace: Replace a stored month whose content differs.
        confirm: Accept a large change in the number of rows, or in the churn rate.
        database: A database to read.
        default_month: The month of an extract that names none itself.
        workspace: The workspace's folder.
        silent_months: Whoever shows no activity for so many months has left. The workspace remembers it.
        trends: Set each column against the subscriber's own earlier months. Remembered too.
        eligible: A condition on who can still be saved, such as spend > 0. Remembered too; empty lifts it.
        horizon: Churn is leaving within so many months after a snapshot. Remembered too.
        label_means: Whether the label marks those who leave after the row's month, or during it.
            Remembered too.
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
    )
    with open_run(request, workspace) as context:
        data = _load(context, request)
        if isinstance(data, IngestResult):
            name_run(month := data.loaded.month)
        advice = step(accept_flags)(context, month)
        activity = step(settle_activity)(context)
        retirement = step(retire_stale_champion)(context)
        training = _train(context, request) if retried_step(needs_training)(context, request) else None

        if context.tracker.registry.champion() is None:
            if not can_wait_for_model(context, request, data, retired=retirement is not None):
                raise InputError(" ".join([NO_CHAMPION, *summarise(data).warnings]))
            why = step(explain_no_model)(context, month)
            return MonthlyResult(data, advice, activity, retirement, training, why, None)

        scoring = subflow(score, context, ScoreRequest(month, out, min_votes))
        name_run(scoring.scored.month)
        return MonthlyResult(
            data, advice, activity, retirement, training, scoring, _deliver(context, scoring)
        )


def _load(context: RunContext, request: MonthlyRequest) -> IngestResult | OutcomesResult | Refresh:
    if request.ingest.sources(context):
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
        return TrainingFailure(str(error))


def _deliver(context: RunContext, scoring: ScoreResult) -> Delivery | DeliveryFailure | None:
    """A failure is raised only at the end of the run, so that the inbox is cleared and later months go on."""
    if context.settings.deliver is None or not isinstance(scoring.targets, TargetList):
        return None
    try:
        return subflow(deliver, context, DeliverRequest(month=scoring.scored.month))
    except Exception as error:
        return DeliveryFailure(scoring.scored.month, str(error))
