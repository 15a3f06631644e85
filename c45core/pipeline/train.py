"""`churn train`: a model is trained, registered, and compared with the champion."""

from dataclasses import dataclass
from typing import NamedTuple

from c45core.attributes.screening import LEAK_AUC
from c45core.engine.database import Database
from c45core.evaluation.headline_rules import MAX_CONDITIONS, headline_rules
from c45core.models.custom.checksums import record_checksums
from c45core.models.custom.importing import require_importable
from c45core.models.document import Training, save_model
from c45core.models.ensemble import given_parameters
from c45core.models.members import TREE
from c45core.models.plan import TrainingPlan, plan_training
from c45core.models.statistics import Evaluation
from c45core.models.training_set import labelled_snapshots
from c45core.outcomes.activity import require_activity
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.label_meaning import refuse_ever_left
from c45core.pipeline.champion import Champion, Promotion, can_load, find_version, training_state
from c45core.pipeline.context import DataFlags, Request, RunContext, data_flags
from c45core.pipeline.engines import refuse_on_spark, validate_single_step
from c45core.pipeline.ingest import LoadedExtracts
from c45core.pipeline.outcomes import OutcomeUpdate
from c45core.pipeline.registry import read_model
from c45core.pipeline.validation import require_snapshots
from c45core.progress import notify
from c45core.tree.model import Mode
from c45core.tree.using.rules import Rule
from c45core.warehouse.snapshots import current_series
from c45core.wording import Message, tr
from c45core.workspace.layers import Layer, without_unset
from c45core.workspace.settings import Engine, Models, Settings

# A dozen rules gain nothing from more rows, and would take longer to fit than the tree.
SCORECARD_ROWS = 60_000
# With fewer, the 95% interval of an AUC is about 0.2 wide.
MIN_TEST_LEAVERS = 30


@dataclass(frozen=True)
class TrainRequest(Request):
    mode: Mode | None = None
    models: Models | None = None
    engine: Engine = "duckdb"
    table: str | None = None
    reading: DataFlags | None = None
    promote: bool = True

    def flags(self) -> Layer:
        return {
            "data": data_flags(self.reading),
            "training": {"mode": self.mode},
            "models": self.models,
            "spark": {"table": self.table},
        }

    def validate(self, context: RunContext) -> None:
        if context.is_on_cluster:
            refuse_on_spark("custom_models", context.settings.wanted_custom_models)
        validate_single_step(context, self.engine, self.table, bool(without_unset(data_flags(self.reading))))
        if not context.is_on_cluster:
            require_trainable(context)


@dataclass(frozen=True)
class TopRules:
    version: str
    rules: list[Rule]
    training: Training


@dataclass(frozen=True)
class TrainedModel:
    """The aggregates that describe a version, and what became of its challenge."""

    promotion: Promotion
    mode: Mode
    leaves: int
    members: tuple[str, ...]  # of the blend, or only the tree or the custom model that scores alone
    training: Training
    evaluation: Evaluation | None
    member_auc: dict[str, float]
    scorecard: tuple[int, float] | None  # its number of rules, and its AUC
    top_rules: TopRules
    warnings: list[Message]


class TrainResult(NamedTuple):
    loaded: LoadedExtracts | None  # from a cluster's table
    data: OutcomeUpdate
    model: TrainedModel


def require_trainable(context: RunContext) -> None:
    settings = context.settings
    context.workspace.require_data()
    if custom := settings.wanted_custom_models:
        require_importable(custom)
    with context.workspace.open_dry_run() as db:
        require_activity(db, settings.outcomes, settings.data)
        update_outcomes(db, settings.outcomes, False, settings.data)
        require_snapshots(db, settings)
        refuse_ever_left(db, settings.outcomes, settings.training.window)
        training_plan(db, settings)


def training_plan(db: Database, settings: Settings) -> TrainingPlan:
    rows = (
        min(settings.companions.sample_rows or SCORECARD_ROWS, SCORECARD_ROWS) if db.can.scorecard else None
    )
    return plan_training(
        db,
        settings.data,
        settings.training,
        settings.wanted_companions,
        scorecard_rows=rows,
        custom=settings.wanted_custom_models,
    )


def member_parameters(settings: Settings) -> dict[str, object]:
    """Return what the user has set for the members that would be trained, by names such as gbm.num_leaves."""
    custom = settings.wanted_custom_models
    return given_parameters(
        settings.companions.tuned if settings.models == "all" else {},
        {name: (model.estimator, model.params) for name, model in (custom.models if custom else {}).items()},
    )


def open_champion(context: RunContext, db: Database) -> Champion:
    workspace, saved = context.workspace, context.workspace.saved_settings
    state = training_state(db, lambda: training_plan(db, saved), saved.outcomes)
    return Champion(db, context.tracker, workspace.tracking.promotion, state)


def find_trained_version(context: RunContext) -> str | None:
    """Return the version that was trained on the same data and settings, unless it cannot be loaded."""
    registry = context.tracker.registry
    with context.open() as db:
        plan = training_plan(db, context.settings)
        version = find_version(registry, plan.fingerprint)
        if version is not None and plan.custom and not can_load(registry, db, version):
            notify(tr("custom_trained_again", version=version))
            return None
    return version


def train_and_register(context: RunContext) -> str:
    from c45core.evaluation.new_model import train_model  # Validation should not wait for scikit-learn.

    context.progress(tr("progress_training"))
    with context.open() as db:
        plan = training_plan(db, context.settings)
        if plan.custom:  # A monthly run has not checked this, since its champion must score in any case.
            require_importable(plan.custom)
        model = train_model(db, plan, context.settings.campaign.share_of(plan.snapshots[-1].rows))
        context.progress(tr("progress_registering"))
        record_checksums(db, model.custom_models)
        version = context.tracker.connect().log_training(model)
        save_model(db, version, model)
    return version


def challenge_champion(context: RunContext, version: str, dry_run: bool) -> Promotion:
    with context.open() as db:
        return open_champion(context, db).challenge(version, dry_run=dry_run)


def summarise_model(context: RunContext, promotion: Promotion) -> TrainedModel:
    registry, settings, version = context.tracker.registry, context.settings, promotion.version
    has_terms = settings.subscriptions.paid_until is not None
    # The rules are shown beside the champion's scores. A dry run scores nothing, and shows its own.
    rules_version = version if promotion.dry_run else promotion.champion or version
    with context.open() as db:
        model = read_model(registry, db, version)
        stored = len(current_series(labelled_snapshots(db)))
        ruling = model if rules_version == version else read_model(registry, db, rules_version)
    rules = headline_rules(ruling.tree, ruling.rules(settings.language, settings.data.names, MAX_CONDITIONS))
    auc = {name: evaluation.metrics["auc"] for name, evaluation in model.held_out.items()}
    warnings = [*(finding.message for finding in model.training.findings), *model.training.notes]
    if (ensemble := model.ensemble) and ensemble.sample_rows < ensemble.total_rows:
        warnings.append(
            Message("members_sampled", {"sample": ensemble.sample_rows, "rows": ensemble.total_rows})
        )
    leavers = round(model.evaluation.rows * model.evaluation.churn_rate) if model.evaluation else 0
    if model.evaluation and leavers < MIN_TEST_LEAVERS:
        warnings.append(Message("few_test_leavers", {"count": leavers}))
    if leavers < MIN_TEST_LEAVERS and (used := len(model.training.months)) < stored:
        warnings.append(Message("more_months_to_train", {"used": used, "stored": stored}))
    # Fixed terms do make it that easy to tell who cannot leave this month.
    if model.evaluation and (test_auc := model.evaluation.metrics["auc"]) >= LEAK_AUC and not has_terms:
        warnings.append(Message("implausible_auc", {"auc": test_auc}))
    card = model.scorecard
    return TrainedModel(
        promotion,
        model.tree.mode,
        len(model.tree.leaves),
        model.members,
        model.training,
        model.evaluation,
        member_auc={name: auc[name] for name in (TREE, *model.members) if name in auc},
        scorecard=(len(card.rules), auc["scorecard"]) if card and "scorecard" in auc else None,
        top_rules=TopRules(rules_version, rules, ruling.training),
        warnings=warnings,
    )
