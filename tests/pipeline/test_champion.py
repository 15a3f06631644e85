"""Every transition of the champion's state machine, on a real warehouse and a registry in memory."""

from dataclasses import replace

import pytest

from c45core.errors import InputError
from c45core.evaluation.settings import PromotionSettings
from c45core.models.document import save_model
from c45core.models.training_set import SplitGroups
from c45core.models.versions import list_versions
from c45core.pipeline.champion import Champion, Promotion, find_version, promote_manually, training_state
from tests.pipeline.memory_tracker import MemoryTracker
from tests.stored_months import subscribers, unlabelled

SMALL_TREE = {"window": 1, "max_leaves": 3}
NO_SPLITS = {"min_cases": 2000}


class Pipeline:
    """The training steps of a monthly run. `settings` stand for churn.yml, `flags` for a run's flags."""

    def __init__(self, store):
        self.store, self.db = store, store.db
        self.tracker = MemoryTracker()
        self.registry = self.tracker.registry
        self.settings = dict(SMALL_TREE)

    @property
    def champion(self):
        state = training_state(self.db, lambda: self.store.plan(**self.settings), self.store.outcome_settings)
        return Champion(self.db, self.tracker, PromotionSettings(), state)

    def register(self, model):
        version = self.tracker.log_training(model)
        save_model(self.db, version, model)
        return version

    def train(self, dry_run=False, **flags):
        settings = self.settings | flags
        version = find_version(self.registry, self.store.plan(**settings).fingerprint)
        return self.champion.challenge(
            version or self.register(self.store.train(**settings)), dry_run=dry_run
        )

    def load(self, month, replace=False, **options):
        self.store.load(month, subscribers(1000, **options), replace=replace)

    def withdraw_labels(self, month):
        """Replace a month by an extract without labels, so that its model is stale and has no successor."""
        self.store.contract = self.store.contract.model_copy(update={"label": None})
        self.store.load(month, unlabelled(subscribers(1000, seed=9)), replace=True)


@pytest.fixture
def pipeline(store):
    """January is loaded. In it, calls drive churn."""
    pipeline = Pipeline(store)
    pipeline.load("2026-01")
    return pipeline


@pytest.fixture
def settled(pipeline):
    """Version 1 is the champion."""
    pipeline.train()
    return pipeline


def test_nothing_is_trained_without_outcomes(store):
    store.load("2026-01", unlabelled(subscribers(100)))
    assert not Pipeline(store).champion.needs_training(requested=True)


def test_training_is_attempted_if_the_outcomes_allow_no_model_so_that_the_user_learns_why(store):
    store.load("2026-01", subscribers(100))
    store.contract = store.contract.model_copy(update={"positive": "0"})  # The stored labels are reversed.
    assert Pipeline(store).champion.needs_training()


def test_the_first_model_becomes_the_champion_and_a_rerun_decides_nothing(pipeline):
    assert pipeline.champion.needs_training()
    promotion = pipeline.train()
    assert (promotion.champion, promotion.decision.reason) == ("1", "It is the first model.")
    assert pipeline.tracker.decisions["1"] == list_versions(pipeline.db)["1"].decision == promotion.decision

    assert not pipeline.champion.needs_training()
    assert pipeline.champion.needs_training(requested=True)
    assert pipeline.train() == Promotion("1", "1", None, dry_run=False)


def test_a_better_model_wins_and_a_rollback_survives_a_rerun(settled):
    settled.load("2026-02", seed=2, driver="debt")
    assert settled.champion.needs_training()
    promotion = settled.train()
    assert promotion.decision.promote and promotion.champion == settled.registry.champion() == "2"

    assert promote_manually(settled.db, settled.tracker, "1") == "2"
    assert not settled.champion.needs_training()
    assert settled.train() == Promotion("2", "1", None, dry_run=False)
    assert promote_manually(settled.db, settled.tracker, "1") == "1"
    assert settled.tracker.manual_promotions == [("1", "2")]


def test_a_worse_model_loses_once(settled):
    settled.settings |= NO_SPLITS
    promotion = settled.train()
    assert (promotion.version, promotion.champion, promotion.decision.promote) == ("2", "1", False)
    assert not settled.champion.needs_training()
    assert settled.train().decision is None


def test_a_model_trained_with_flags_is_not_replaced_by_a_run_without_them(settled):
    assert settled.train(max_leaves=2).champion == "2"
    assert not settled.champion.needs_training()
    assert settled.train().champion == "2"


def test_going_back_to_earlier_data_brings_its_model_back(settled):
    settled.load("2026-01", replace=True, seed=5)
    assert settled.train().champion == "2"
    settled.load("2026-01", replace=True)
    assert settled.champion.needs_training()
    promotion = settled.train()
    assert promotion.champion == "1" and "has been replaced" in promotion.decision.reason
    assert list(settled.registry.versions()) == ["1", "2"]


def test_a_champion_that_was_removed_in_the_registry_is_promoted_again(settled):
    settled.registry.clear_champion()
    assert settled.champion.needs_training()
    assert settled.train().champion == "1"


def test_a_stale_champion_is_retired_only_if_no_successor_can_be_trained(settled):
    assert settled.champion.retire_if_stale() is None
    settled.load("2026-01", replace=True, seed=5)
    assert settled.champion.retire_if_stale() is None

    settled.withdraw_labels("2026-01")
    retirement = settled.champion.retire_if_stale()
    assert retirement.version == "1" and "has been replaced" in str(retirement.reason)
    assert settled.registry.champion() is None

    promote_manually(settled.db, settled.tracker, "1")
    assert settled.champion.retire_if_stale() is None
    assert settled.registry.champion() == "1"


def test_in_a_shared_registry_only_a_champion_that_was_promoted_here_is_retired(settled):
    settled.registry.belongs_to_workspace = False
    settled.registry.set_champion(settled.tracker.log_training(settled.registry.load("1")))
    settled.withdraw_labels("2026-01")
    assert settled.champion.retire_if_stale() is None
    settled.registry.set_champion("1")
    assert settled.champion.retire_if_stale().version == "1"


def test_a_dry_run_is_logged_as_a_trial_but_decides_nothing(settled):
    assert settled.train(dry_run=True) == Promotion("1", "1", None, dry_run=True)
    settled.load("2026-02", seed=2, driver="debt")
    dry_run = settled.train(dry_run=True)
    assert dry_run.decision.promote and dry_run.champion == settled.registry.champion() == "1"
    assert list_versions(settled.db)["2"].decision is None and "2" not in settled.tracker.decisions
    assert settled.tracker.trials == {"2": dry_run.decision} and dry_run.decision.rival == "1"
    assert settled.champion.needs_training()
    assert settled.train() == Promotion("2", "2", dry_run.decision, dry_run=False)

    settled.registry.move_alias("1")
    settled.tracker.trials.clear()
    settled.train(dry_run=True)
    settled.train()
    assert not settled.tracker.trials and settled.tracker.manual_promotions == [("1", "2")]


def test_after_a_kill_between_promoting_and_recording_the_original_decision_is_recorded(settled, monkeypatch):
    def kill(*_):
        raise KeyboardInterrupt

    settled.load("2026-02", seed=2, driver="debt")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(settled.tracker, "log_decision", kill)
        settled.train()
    assert settled.registry.champion() == "2" and settled.champion.needs_training()

    decision = settled.train().decision
    assert decision.challenger > decision.champion
    assert settled.tracker.decisions["2"] == decision and not settled.champion.needs_training()


@pytest.mark.parametrize("decided_state", [None, "of an older release"])
def test_an_older_releases_champion_with_a_biased_split_is_replaced_once(pipeline, decided_state):
    model = pipeline.store.train(**SMALL_TREE)
    blocks = SplitGroups(("region", "calls", "debt"), is_person=False)
    training = replace(model.training, split_groups=blocks, fingerprint="of an older release")
    pipeline.registry.set_champion(pipeline.register(replace(model, training=training)))
    pipeline.registry.set_decided_state(decided_state)

    assert pipeline.champion.needs_training()
    promotion = pipeline.train()
    assert promotion.champion == "2" and "biased split" in promotion.decision.reason
    promote_manually(pipeline.db, pipeline.tracker, "1")
    assert not pipeline.champion.needs_training()


def test_a_version_that_cannot_score_the_newest_month_cannot_be_promoted(settled):
    settled.registry.clear_champion()
    settled.store.load("2026-02", unlabelled(subscribers(1000)).drop(columns="calls"))
    with pytest.raises(InputError, match="calls"):
        promote_manually(settled.db, settled.tracker, "1")
    assert settled.registry.champion() is None
