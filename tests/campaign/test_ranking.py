"""A past trial drives the list once it beats the ranking by risk, and only for subscribers like its own."""

import numpy as np
import pytest

from c45core.campaign.budget_curve import budget_curve
from c45core.campaign.ranking import month_uplift
from c45core.campaign.uplift_training import train_on_trial
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.ingest.trials import TrialFile, load_trial
from c45core.warehouse.contract import Contract
from tests.campaign.monthly_cycle import MonthlyCycle, people

pytestmark = pytest.mark.slow
OFFERS = {"data": {"cost": 5}, "gift": {"cost": 20}}


def load_spring(store, has_effects, count=9000):
    """Data keeps those with debt, and the gift drives everybody away. Nobody in it pays over 49."""
    random = np.random.default_rng(5)
    frame = people(9, count)[["id", "region", "calls", "debt", "fee"]].query("fee < 50")
    arm = random.choice(["none", "Data", "gift"], len(frame))
    effect = (
        np.select([(arm == "Data") & (frame.debt >= 6), arm == "gift"], [0.25, -0.15]) if has_effects else 0
    )
    frame = frame.assign(
        arm=arm, left=random.random(len(frame)) < np.where(frame.calls >= 8, 0.6, 0.3) - effect
    )
    frame.to_csv(path := store.folder / "spring.csv", index=False)
    file, contract = TrialFile(path, offer="arm", control="none"), Contract(id="id", label="left")
    train_on_trial(store.db, load_trial(store.db, file, contract, SchemaInferrer(store.folder)))


def test_a_trial_that_shows_nothing_leaves_the_list_as_it_was(store):
    cycle = MonthlyCycle(store)
    plain = cycle.list("2026-02", offers=OFFERS)[1]
    load_spring(store, has_effects=False)
    campaign, targets, _ = cycle.list("2026-02", offers=OFFERS)
    assert targets.equals(plain) and str(campaign.ranking).startswith("Ranked by risk")
    assert len(month_uplift(store.db, "2026-02").study.tree.shape.leaves) == 1


@pytest.mark.parametrize("offers", [{}, {"pen": {}}])
def test_a_trial_is_not_used_unless_its_offers_are_named(store, offers):
    cycle = MonthlyCycle(store)
    plain = cycle.list("2026-02", offers=offers)[1]
    load_spring(store, has_effects=True)
    campaign, targets, _ = cycle.list("2026-02", offers=offers)
    assert targets.equals(plain) and "'spring' is not used to rank the list" in str(campaign.notes[-1])


def test_a_random_test_goes_on_after_an_unlucky_month(store):
    """The call does nothing, but in February a third of its targets leave by bad luck."""
    cycle, lists = MonthlyCycle(store), []
    for month in ("2026-02", "2026-03", "2026-04"):
        settings = {"offers": {"call": {}}, "size": 600, "control_share": 0.3, "cooling_off_months": 0}
        campaign, targets, _ = cycle.list(month, **settings)
        cycle.call(month, targets[["id"]])
        unlucky = targets.id[::3] if month == "2026-02" else []
        leavers = {*people(int(month[-2:])).query("left == 1").id, *unlucky}
        store.list_leavers(month, leavers, confirm=True)
        lists.append(campaign)
    february, march, april = lists
    assert (february.targets, march.targets, march.retested) == (600, 120, 120) and march.control > 30
    assert april.targets >= 120 and any("random test" in str(note) for note in march.notes)
    effect = month_uplift(store.db, "2026-04").study.tree.overall["call"]
    assert (
        effect.treated == 720
        and effect.fall > month_uplift(store.db, "2026-03").study.tree.overall["call"].fall
    )


@pytest.mark.parametrize("value", [None, "fee"])
def test_a_tree_that_beats_risk_chooses_targets_and_offers_and_a_share_stays_random(store, value):
    cycle = MonthlyCycle(store)
    load_spring(store, has_effects=True)
    settings = {"offers": OFFERS, "include": ["debt", "fee"], "value_column": value, "size": 100}
    campaign, targets, _ = cycle.list("2026-02", **settings)
    assert (campaign.ranked_by, campaign.advised, len(targets)) == ("uplift", 80, 100)
    assert str(campaign.ranking).startswith("Ranked by uplift")
    advised, randomised = (targets[(targets.selected_by == "offer effect") == side] for side in (True, False))
    assert set(advised.offer) == {"data"} and set(randomised.offer) == {"data", "gift"}
    assert advised.debt.min() >= 6 and advised.fee.max() < 50 and advised.expected_effect.median() > 0.15
    assert campaign.random_offers == 20 and randomised.churn_probability.min() > 0.4
    assert targets.expected_effect.between(targets.churn_probability - 1, targets.churn_probability).all()
    assert targets["expected_return" if value else "expected_effect"].is_monotonic_decreasing
    curve = budget_curve(campaign)
    assert curve.actual.kept == pytest.approx(targets.expected_effect.sum(), abs=0.05)
    if value:
        assert list(advised.expected_return) == pytest.approx(
            list(advised.expected_effect * advised.fee - 5), abs=0.02
        )
        assert advised.expected_return.min() > 0
        assert curve.actual.expected_return == pytest.approx(campaign.expected_profit, abs=0.05)


def test_once_uplift_ranks_the_lists_an_ordinary_test_keeps_it(store):
    cycle = MonthlyCycle(store)
    load_spring(store, has_effects=True, count=4000)
    assert [cycle.list(month, offers=OFFERS)[0].ranked_by for month in ("2026-02", "2026-03")] == [
        "uplift"
    ] * 2
    first, second = (month_uplift(store.db, month).study.comparison for month in ("2026-02", "2026-03"))
    assert second.margin == pytest.approx(1.96 * second.error, rel=1e-3) and second.margin < first.margin


def test_a_random_offer_does_not_change_a_place_on_the_list(store):
    """Otherwise a team that stops early would never try the offer that looks worse."""
    cycle = MonthlyCycle(store)
    load_spring(store, has_effects=True)
    settings = {"size": 300, "explore": 0.5}
    first = cycle.list("2026-02", offers=OFFERS, **settings)[1]
    swapped = cycle.list("2026-02", offers=dict(reversed(OFFERS.items())), **settings)[1]
    assert list(first.id) == list(swapped.id) and (first.offer != swapped.offer).sum() >= 30


def test_offers_are_learnt_from_the_part_of_the_list_that_was_called(store):
    """The team calls the top half, and one target at the end rings in. A call keeps everybody."""
    cycle, settings = MonthlyCycle(store), {"offers": {"call": {}}, "size": 600, "control_share": 0.4}
    targets = cycle.list("2026-02", **settings)[1]
    called = targets.iloc[[*range(300), 590]]
    cycle.call("2026-02", called[["id"]])
    store.list_leavers("2026-02", {*people(2).query("left == 1").id} - {*called.id}, confirm=True)
    cycle.list("2026-03", **settings)
    effect = month_uplift(store.db, "2026-03").study.tree.overall["call"]
    assert (effect.treated, effect.treated_leavers) == (300, 0)
    assert effect.controls == pytest.approx(200, abs=45)
    assert store.db.row("campaign/worked_part.size", month="2026-02")["targets"] == 300
