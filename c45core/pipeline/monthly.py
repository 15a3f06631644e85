"""`churn run`: a whole month. These are the steps between loading, training, scoring and delivering."""

from dataclasses import dataclass
from typing import NamedTuple

from c45core.attributes.eligibility import eligibility_reads
from c45core.data.databases import DatabaseSource
from c45core.errors import InputError
from c45core.outcomes.activity import require_activity
from c45core.outcomes.derive import update_inputs
from c45core.outcomes.months import list_outcomes
from c45core.outcomes.settings import LabelMeaning
from c45core.pipeline.champion import Retirement
from c45core.pipeline.context import DataFlags, Request, RunContext, data_flags
from c45core.pipeline.deliver import Delivery
from c45core.pipeline.engines import cluster_output, refuse_on_spark, validate_engine
from c45core.pipeline.ingest import IngestRequest, IngestResult
from c45core.pipeline.outcomes import OutcomesResult, OutcomeUpdate, RealisedResults, save_activity_logs
from c45core.pipeline.retention import Dropped, require_enough_months
from c45core.pipeline.score import ScoreResult
from c45core.pipeline.subscriptions import SubscriptionsRequest, SubscriptionsResult
from c45core.pipeline.train import TrainResult, open_champion
from c45core.pipeline.validation import (
    refuse_mixing_with_demo,
    require_scorable,
    require_snapshots,
    require_writable_output,
)
from c45core.tree.model import Mode
from c45core.warehouse.logs import list_logs
from c45core.warehouse.snapshots import list_snapshots, snapshot_named
from c45core.wording import Message
from c45core.workspace.layers import Layer
from c45core.workspace.settings import Engine, Models


@dataclass(frozen=True)
class MonthlyRequest(Request):
    files: list[str] | None = None
    month: str | None = None
    reading: DataFlags | None = None
    mode: Mode | None = None
    models: Models | None = None
    out: str | None = None
    min_votes: int | str | None = None
    replace: bool = False
    confirm: bool = False
    database: DatabaseSource | None = None
    default_month: str | None = None
    silent_months: int | None = None
    trends: bool | None = None
    eligible: str | None = None
    horizon: int | None = None
    label_means: LabelMeaning | None = None
    engine: Engine = "duckdb"
    table: str | None = None

    def flags(self) -> Layer:
        return {
            "outcomes": {
                "silent_months": self.silent_months,
                "horizon": self.horizon,
                "label_means": self.label_means,
            },
            "data": data_flags(self.reading) | {"trends": self.trends, "eligible": self.eligible},
            "training": {"mode": self.mode},
            "models": self.models,
            "campaign": {"min_votes": self.min_votes},
            "spark": {"table": self.table},
        }

    @property
    def ingest(self) -> IngestRequest:
        return IngestRequest(
            self.files,
            self.month,
            self.reading,
            self.database,
            self.default_month,
            self.replace,
            self.confirm,
            for_scoring=True,
        )

    def export(self, context: RunContext) -> SubscriptionsRequest | None:
        """In a workspace of subscriptions, the run's files or database are the table's next export."""
        if not (context.settings.subscriptions.start and self.ingest.sources(context)):
            return None
        flags = data_flags(self.reading)
        return SubscriptionsRequest(
            self.files,
            flags.get("id"),
            through=self.month,
            database=self.database,
            replace=self.replace,
            confirm=self.confirm,
            **flags.get("reading", {}),
        )

    def validate(self, context: RunContext) -> None:
        self.validate_options(context)
        if export := self.export(context):
            export.validate(context)
            return
        if context.is_on_cluster or self.ingest.sources(context):
            self.ingest.validate(context, needs_model_now=self.out is not None)
            return
        settings = context.settings
        context.workspace.require_data()
        with context.workspace.open_dry_run() as db:
            require_activity(db, settings.outcomes, settings.data)
            update_inputs(db, settings.outcomes, settings.data)
            require_snapshots(db, settings)
            require_scorable(db, settings, snapshot_named(db, self.month), settings.data)

    def validate_options(self, context: RunContext) -> None:
        """Refuse what is wrong whichever data the run will load."""
        refuse_mixing_with_demo(context)
        validate_engine(context, self.engine, self.table)
        require_enough_months(context.settings)
        silence = context.settings.outcomes.silent_months
        if silence and self.horizon not in (None, silence):
            raise InputError("horizon_against_silence", horizon=self.horizon, silence=silence)
        if context.is_on_cluster:
            self._validate_for_cluster(context)
        else:
            require_writable_output(self.out, self.files or ())

    def _validate_for_cluster(self, context: RunContext) -> None:
        settings, workspace = context.settings, context.workspace
        refuse_on_spark("other_sources", self.ingest.sources(context))
        refuse_on_spark("custom_models", settings.wanted_custom_models)
        refuse_on_spark("delivery", settings.deliver)
        cluster_output(context, self.out)
        if workspace.warehouse.exists():
            with workspace.open() as db:
                context.require_own_engine(db)

    def read_ahead(self, context: RunContext) -> None:
        if not self.export(context):
            self.ingest.read_ahead(context)


@dataclass(frozen=True)
class ActivitySources:
    """What counts as activity, where silence tells who left."""

    activity: list[str]  # logs, and perhaps a condition on the extracts
    other_logs: list[str]


@dataclass(frozen=True)
class TrainingFailure:
    error: Message

    @property
    def message(self) -> Message:
        return Message("training_failed", {"error": self.error})


@dataclass(frozen=True)
class DeliveryFailure:
    month: str
    error: Message

    @property
    def message(self) -> Message:
        return Message("delivery_failed", {"month": self.month, "error": self.error}, "error")


class Refresh(NamedTuple):
    """What a run with no new data has found in the stored data."""

    outcomes: OutcomeUpdate
    realised: RealisedResults


MonthlyData = IngestResult | SubscriptionsResult | OutcomesResult | Refresh


class MonthlyResult(NamedTuple):
    data: MonthlyData
    advice: Message | None
    activity: ActivitySources | None
    retirement: Retirement | None
    training: TrainResult | TrainingFailure | None
    scoring: ScoreResult | Message  # or why there is no model yet
    delivery: Delivery | DeliveryFailure | None
    dropped: Dropped | None = None

    @property
    def errors(self) -> list[Message]:
        """The failures that the run went on after. They fail it at its end."""
        return [self.delivery.message] if isinstance(self.delivery, DeliveryFailure) else []


def accept_flags(context: RunContext, month: str | None) -> Message | None:
    """Check the run's flags against the loaded data, and only then write them to churn.yml.

    An extract that was too large for a dry run can be refused up to this point. Returns advice, if any.
    """
    contract = context.settings.data
    with context.open() as db:
        eligibility_reads(db, contract, [snapshot_named(db, month)])
        extracts = [
            each
            for each in list_snapshots(db)
            if each.month and each.has_ids and not (each.is_from_logs or each.is_from_subscriptions)
        ]
    context.workspace.save_flags("outcomes", "silent_months", "horizon", "label_means")
    context.workspace.save_flags("data", "trends", "eligible")
    could_use_trends = contract.trends is None and len(extracts) > 1 and db.can.use("derived_attributes")
    return Message("try_trends", severity="advice") if could_use_trends else None


def settle_activity(context: RunContext) -> ActivitySources | None:
    """Fix which logs tell who left. Returns them if there was a choice."""
    save_activity_logs(context)
    settings = context.settings.outcomes
    if settings.silent_months is None:
        return None
    activity = settings.activity or []
    with context.open() as db:
        others = [name for name in list_logs(db) if name not in activity]
    if len(activity) < 2 and not others:
        return None
    return ActivitySources([*activity, *filter(None, [settings.active])], others)


def retire_stale_champion(context: RunContext) -> Retirement | None:
    if context.tracker.registry.champion() is None:
        return None
    with context.open() as db:
        return open_champion(context, db).retire_if_stale()


def needs_training(context: RunContext, request: MonthlyRequest) -> bool:
    with context.open() as db:
        is_requested = request.mode is not None or request.models is not None
        return open_champion(context, db).needs_training(requested=is_requested)


def can_wait_for_model(
    context: RunContext, request: MonthlyRequest, data: MonthlyData, retired: bool
) -> bool:
    """A run may end without a model if no scores were asked for, and it has brought a first model nearer."""
    has_changed = retired or not isinstance(data, Refresh) or data.outcomes.changes
    needs_scores = request.out is not None and not context.is_on_cluster
    return not needs_scores and bool(has_changed or context.settings.outcomes.silent_months)


def explain_no_model(context: RunContext, month: str | None) -> Message:
    """Say what is needed before a first model can be trained."""
    settings = context.settings.outcomes
    with context.open() as db:
        awaiting = [outcome.month for outcome in list_outcomes(db) if outcome.awaiting_confirmation]
    if awaiting:
        span = Message(
            "summary_two_months" if len(awaiting) == 2 else "summary_range",
            {"first": awaiting[0], "last": awaiting[-1]},
        )
        return Message("no_model_unconfirmed", {"months": span if awaiting[1:] else awaiting[0]}, "advice")
    if context.settings.subscriptions.start and not settings.silent_months:
        return Message("outcomes_need_later_export", severity="advice")
    if settings.silent_months:
        return Message("no_model_silence", {"months": settings.silent_months}, "advice")
    values = {"months": settings.months_to_wait, "month": month or "M"}
    if settings.label_means == "left_this_month":
        return Message("no_model_later_labels", values, "advice")
    return Message("no_model_later_months", values, "advice")
