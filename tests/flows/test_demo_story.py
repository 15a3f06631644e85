"""The demo's months, run as the monthly flow runs them, must tell the story that the demo promises."""

from dataclasses import dataclass, field

import pandas as pd
import pytest

from c45core.campaign.effect import campaign_effects
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.targets import select_targets
from c45core.data.contacts import record_contacts
from c45core.data.contract import Contract
from c45core.data.demo import CHANGE_MONTH, DEMO_ID, DemoWorld
from c45core.data.warehouse import open_warehouse
from c45core.evaluation.drift import measure_drift, stored_drift
from c45core.evaluation.promotion import decide_promotion
from c45core.models.document import ChurnModel
from c45core.models.settings import DriftSettings, PromotionSettings
from c45core.outcomes.derive import is_known, list_outcomes
from c45core.scores.issue import score_month, scored_month
from c45core.scores.realised import list_realised, update_realised
from tests.stored_months import Store


@dataclass
class Story:
    store: Store
    world: DemoWorld
    champion: ChurnModel | None = None
    version: str = ""
    called: list = field(default_factory=list)


def run_months(store, world, companions=None):
    db, story = store.db, Story(store, world)
    store.contract = Contract(id=DEMO_ID)
    for number, month in enumerate(world.months):
        if number:
            record_contacts(db, world.month, store.ids(story.called))
            world.advance(story.called)
        store.load(month, world.extract())
        update_realised(db)
        if not number:
            continue
        challenger = store.train(companions)
        if decide_promotion(db, challenger, story.champion, PromotionSettings()).promote:
            story.champion, story.version = challenger, str(number)
        scoring = score_month(db, story.champion, story.version, month)
        measure_drift(db, story.champion, story.version, month, DriftSettings())
        with scored_month(db, scoring, store.contract) as scored:
            select_targets(db, scored, CampaignSettings(), store.contract)
        story.called = store.rows(f"from selections where month = '{month}' and not is_control").subscriber_id
    return story


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    with open_warehouse(":memory:") as db:
        yield run_months(Store(db, tmp_path_factory.mktemp("demo")), DemoWorld())


def test_outcomes_come_a_month_late_and_none_is_taken_for_mass_churn(story):
    outcomes = list_outcomes(story.store.db)
    assert [outcome.month for outcome in outcomes if outcome.is_known] == list(DemoWorld.months[:-1])
    assert all(0.02 < outcome.churned / outcome.known < 0.06 for outcome in outcomes)
    assert not is_known(story.store.db, DemoWorld.months[-1])
    assert len(story.called) > 800


def test_drift_is_warned_of_when_behaviour_changes_and_not_before(story):
    warned = {
        month: {drift.column for drift in stored_drift(story.store.db, month) if drift.warning}
        for month in DemoWorld.months
    }
    assert not any(columns for month, columns in warned.items() if month < CHANGE_MONTH)
    assert warned[CHANGE_MONTH] >= {"overage_fee", "dropped_calls", "plan"}


def test_realised_lift_falls_and_a_promotion_recovers_it(story):
    results = {result.month: result for result in list_realised(story.store.db)}
    lifts = pd.Series(
        {month: result.evaluation.metrics["top_decile_lift"] for month, result in results.items()}
    )
    before, after = lifts[lifts.index < CHANGE_MONTH], lifts[lifts.index > CHANGE_MONTH]
    # The top tenth is measured on its small control group, so the size of the fall varies with the draw.
    assert lifts.idxmin() == CHANGE_MONTH
    assert lifts[CHANGE_MONTH] < 0.8 * before.mean()
    assert after.min() > 0.9 * before.mean()
    assert results[after.index[0]].version != results[CHANGE_MONTH].version


def test_the_campaign_works_and_its_targets_risk_is_not_unlearnt(story):
    assert campaign_effects(story.store.db).pooled.verdict == "fewer_left"
    risk = story.world.risk().to_numpy()
    predicted = story.champion.predict(story.world.extract()).churn_probability.to_numpy()
    is_top = predicted >= pd.Series(predicted).quantile(0.9)
    assert predicted[is_top].mean() == pytest.approx(risk[is_top].mean(), rel=0.2)


def test_the_same_seed_gives_the_same_clearly_labelled_extracts(tmp_path):
    texts = []
    for world in (DemoWorld(1000), DemoWorld(1000)):
        world.advance(["SYN-0000001"])
        path = world.write_extract(tmp_path)
        texts.append(path.read_text())
    assert texts[0] == texts[1]
    assert path.name == "synthetic-2026-02.csv"
    assert all(line.startswith("SYN-") for line in texts[0].splitlines()[1:])
