"""The champion's state machine. The champion is the version of the model that scores subscribers.

The *training state* is a fingerprint of the data and settings that training would use. The registry remembers
the training state under which promotion was last decided. That gives three states:

    no champion   the registry names no champion
    settled       there is a champion, and promotion was last decided under the current training state
    open          there is a champion, but the data or settings have changed since, or it cannot be loaded

    from          event                                               to
    no champion   `challenge`: any model wins                         settled
    settled       the data or settings change, or change back         open
    open          `challenge`: the challenger wins or loses           settled
    open          `retire_if_stale`: no successor can be trained      no champion
    settled       `challenge` by a version that has no decision yet   settled
    settled       a custom model of the champion cannot be loaded     open
    any           `promote_manually`: only the champion changes       the same, but with a champion
    any           the user moves the alias, for `record_alias_move`   the same
    any           `challenge` as a dry run                            the same

Promotion is decided once for each change of the training state. So running a month again never undoes a
rollback, and going back to earlier data or settings brings back the model that was trained on them.
`c45core.evaluation.promotion` decides whether a challenger wins.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.evaluation.promotion import decide_promotion
from c45core.evaluation.settings import PromotionSettings
from c45core.models.custom.errors import CustomModelError
from c45core.models.custom.importing import require_permission
from c45core.models.document import save_model
from c45core.models.plan import TrainingPlan
from c45core.models.versions import Decision, list_versions, staleness
from c45core.outcomes.months import list_outcomes, outcomes_by_month
from c45core.outcomes.settings import OutcomeSettings
from c45core.pipeline.registry import Registry, Tracker, read_model, with_estimators
from c45core.progress import notify
from c45core.records import digest
from c45core.warehouse.snapshots import snapshot_named
from c45core.wording import Message, tr


@dataclass(frozen=True)
class TrainingState:
    fingerprint: str
    can_train: bool


@dataclass(frozen=True)
class Promotion:
    """The result of a challenge."""

    version: str  # the challenger
    champion: str | None  # after the challenge
    decision: Decision | None  # None if there was nothing new to decide
    dry_run: bool


@dataclass(frozen=True)
class Retirement:
    version: str
    reason: Message  # completes the sentence "Version N ..."


def training_state(
    db: Database, plan: Callable[[], TrainingPlan], outcomes: OutcomeSettings
) -> TrainingState:
    """Return the current training state.

    `plan` must ignore the current run's flags. Otherwise a later run without them would take the same data
    for new, and replace the champion.
    """
    try:
        return TrainingState(plan().fingerprint, can_train=True)
    except InputError:
        accepted = [outcome.fingerprint for outcome in outcomes_by_month(db).values() if outcome.is_accepted]
        return TrainingState(digest(accepted, outcomes.model_dump()), can_train=False)


def find_version(registry: Registry, fingerprint: str) -> str | None:
    """Return the newest version that was trained on the data and settings with this fingerprint."""
    versions = reversed(registry.versions().values())
    return next((entry.version for entry in versions if entry.fingerprint == fingerprint), None)


def can_load(registry: Registry, db: Database, version: str) -> bool:
    """Return whether a version's custom models can be loaded. Nothing is fetched if it has none."""
    for model in read_model(registry, db, version).custom_models:
        require_permission(model.name)  # A run without permission says nothing about the model.
        try:
            _ = model.estimator
        except CustomModelError:
            return False
    return True


def record_alias_move(tracker: Tracker) -> None:
    """Log it if a user has made another version the champion in the registry itself, as for a rollback."""
    registry = tracker.registry
    champion, recorded = registry.champion(), registry.recorded_champion()
    if champion is None or champion == recorded:
        return
    if recorded is not None:
        if registry.versions()[champion].fingerprint is None:
            return  # It is somebody else's model, which the command goes on to refuse.
        tracker.connect().log_manual_promotion(champion, recorded, by_alias=True)
        notify(tr("champion_alias_moved", version=champion, previous=recorded))
    registry.record_champion(champion)


def promote_manually(db: Database, tracker: Tracker, version: str) -> str | None:
    """Make a version the champion without a comparison, and return the previous champion."""
    registry = tracker.registry
    # Loading from the registry, and not from the warehouse, proves that the version's files are there.
    model, previous = registry.load(version), registry.champion()
    model.inputs.require(snapshot_named(db, None))
    with_estimators(registry, db, version, model).load_estimators()
    record_alias_move(tracker)
    save_model(db, version, model)
    registry.set_champion(version)
    if previous != version:
        tracker.connect().log_manual_promotion(version, previous)
    return previous


class Champion:
    """The automatic transitions, under one training state."""

    def __init__(
        self, db: Database, tracker: Tracker, settings: PromotionSettings, state: TrainingState
    ) -> None:
        self._db = db
        self._tracker = tracker
        self._registry = tracker.registry
        self._settings = settings
        self._state = state

    def is_settled(self) -> bool:
        champion = self._registry.champion()
        return (
            champion is not None
            and self._registry.decided_state() == self._state.fingerprint
            and can_load(self._registry, self._db, champion)
        )

    def needs_training(self, *, requested: bool = False) -> bool:
        """Return whether a monthly run should train. `requested` means that its flags ask for a model."""
        if not any(outcome.is_accepted for outcome in list_outcomes(self._db)):
            return False
        # If there are outcomes but no model can be trained, the attempt tells the user why.
        return requested or not self._state.can_train or not self.is_settled()

    def challenge(self, version: str, *, dry_run: bool = False) -> Promotion:
        """Compare a registered version with the champion, and promote it if it wins.

        A dry run records no decision, so the version can still challenge the champion later.
        """
        record_alias_move(self._tracker)
        champion = self._registry.champion()
        if dry_run:
            decision = None if version == champion else self._compare(version, champion)
            if decision and not self._registry.versions()[version].has_decision:
                self._tracker.connect().log_trial(version, decision)
            return Promotion(version, champion, decision, dry_run=True)

        decision = self._decide(version, champion) if self._needs_decision(version, champion) else None
        if decision is not None:
            if decision.promote:
                self._registry.set_champion(version)
                champion = version
            self._tracker.connect().log_decision(version, decision)
        # The training state describes the warehouse's months. It says nothing about unrecorded ones.
        if self._db.keeps_records:
            self._registry.set_decided_state(self._state.fingerprint)
        return Promotion(version, champion, decision, dry_run=False)

    def retire_if_stale(self) -> Retirement | None:
        """Remove a champion whose training data or horizon has changed, if no successor can be trained.

        No scores are better than scores that predict the wrong label.
        """
        record_alias_move(self._tracker)
        champion = self._registry.champion()
        if champion is None or self._state.can_train or not self._was_promoted_here(champion):
            return None
        reason = staleness(self._db)(read_model(self._registry, self._db, champion).training.sources)
        # A stale champion that is settled was put back by the user after its retirement.
        if reason is None or self.is_settled():
            return None
        self._registry.clear_champion()
        self._registry.set_decided_state(self._state.fingerprint)
        return Retirement(champion, reason)

    def _needs_decision(self, version: str, champion: str | None) -> bool:
        if champion is None or not self._registry.versions()[version].has_decision:
            return True
        return version != champion and self._db.keeps_records and not self.is_settled()

    def _decide(self, version: str, champion: str | None) -> Decision:
        """Decide, and store the decision in the warehouse before the registry changes."""
        if version == champion:
            # A run was killed after it promoted this version, but before it logged the decision.
            stored = list_versions(self._db).get(version)
            decision = stored.decision if stored and stored.decision else self._compare(version, None)
        else:
            decision = self._compare(version, champion)
        save_model(self._db, version, read_model(self._registry, self._db, version), decision)
        return decision

    def _compare(self, version: str, champion: str | None) -> Decision:
        challenger = read_model(self._registry, self._db, version)
        defender = None if champion is None else read_model(self._registry, self._db, champion)
        return replace(decide_promotion(self._db, challenger, defender, self._settings), rival=champion)

    def _was_promoted_here(self, champion: str) -> bool:
        """In a shared registry the champion may be another workspace's, and is then left alone."""
        if self._registry.belongs_to_workspace:
            return True
        stored = list_versions(self._db).get(champion)
        return stored is not None and stored.decision is not None
