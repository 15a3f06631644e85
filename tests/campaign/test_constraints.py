"""Offers, budgets by group, a cost ceiling, households and further columns."""

import pandas as pd
import pytest

from c45core.errors import InputError
from c45core.evaluation.promotion import decide_promotion
from c45core.evaluation.settings import PromotionSettings
from c45core.models.training_set import create_training_table
from c45core.warehouse.contract import source_of
from tests.campaign.monthly_cycle import MonthlyCycle, people

pytestmark = pytest.mark.slow
OFFERS = {"discount": {"cost": 20}, "data": {"cost": 5}}
FEBRUARY = "2026-02"


def test_offers_are_assigned_at_random_within_the_same_list_and_their_chances_are_stored(store):
    cycle = MonthlyCycle(store)
    _, plain, _ = cycle.list(FEBRUARY)
    campaign, targets, control = cycle.list(FEBRUARY, offers=OFFERS, include=["Phone", "fee", "id"])
    assert list(targets) == [*list(plain)[:-1], "offer", "phone", "fee", "selected_by"]
    assert targets[list(plain)].equals(plain)
    assert {name: part.targets for name, part in campaign.offers.items()} == dict(
        targets.offer.value_counts()
    )
    assert targets.offer.eq("data").mean() == pytest.approx(0.5, abs=0.1) and set(control.offer) == set(
        OFFERS
    )
    chances = store.rows("select distinct offer_chance, control_chance from selections")
    assert chances.to_numpy().tolist() == [[0.5, 0.1]]
    assert targets[["phone", "fee"]].equals(
        people(2).set_index("id").loc[targets.id, ["phone", "fee"]].reset_index(drop=True)
    )
    assert str(campaign.ranking).startswith("Ranked by risk") and campaign.random_offers == len(targets)


def test_a_target_has_the_offers_text_and_a_control_has_a_warning(store):
    offers = OFFERS | {"data": {"text": "=5 GB, and it's free"}}
    _, targets, control = MonthlyCycle(store).list(FEBRUARY, offers=offers)
    assert list(targets)[-2:] == ["selected_by", "offer_text"] and list(control) == list(targets)
    assert set(targets.offer_text[targets.offer == "data"]) == {"'=5 GB, and it's free"}
    assert targets.offer_text[targets.offer == "discount"].isna().all()
    assert set(control[["reason_1", "selected_by", "offer_text"]].stack()) == {
        "DO NOT CONTACT: control group"
    }
    assert control[["reason_2", "reason_3", "rule"]].isna().all(axis=None)


def test_each_group_has_its_budget_its_riskiest_and_its_own_controls(store):
    cycle = MonthlyCycle(store)
    campaign, targets, control = cycle.list(FEBRUARY, budget_by="region", size={"north": 120, "South": "20%"})
    south = round(0.2 * people(2).region.eq("South").sum())
    assert dict(targets.region.value_counts()) == {"North": 120, "South": south}
    assert set(control.region) == {"North", "South"} and "no budget for 2 values" in str(campaign.notes[0])
    scores = people(2).merge(store.rows("from scores"), left_on="id", right_on="subscriber_id")
    passed_over = scores[scores.region.eq("North") & ~scores.id.isin([*targets.id, *control.id])]
    assert (
        passed_over.churn_probability.max()
        <= targets.query("region == 'North'").churn_probability.min() + 1e-4
    )
    assert store.rows("select count(distinct budget_group) as n from selections group by block").n.max() == 1
    assert set(cycle.list(FEBRUARY, budget_by="region", size=30)[1].region.value_counts()) == {30}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"budget_by": "region", "size": {"Nort": 5}}, "(?s)budget for 'Nort'.*Did you mean 'North'"),
        ({"budget_by": "regio"}, "budget_by.*Did you mean 'region'"),
        ({"budget_by": "phone"}, "over 1,000 values"),
        ({"include": ["fe"]}, "include.*Did you mean 'fee'"),
    ],
)
def test_what_does_not_exist_is_refused_and_the_list_stays(store, settings, message):
    cycle = MonthlyCycle(store)
    cycle.list(FEBRUARY)
    before = store.rows("from selections")
    with pytest.raises(InputError, match=message):
        cycle.list(FEBRUARY, **settings)
    assert store.rows("from selections").equals(before)


def test_a_ceiling_holds_if_everybody_accepts_and_shortens_all_groups_alike(store):
    settings = {"offers": OFFERS, "contact_cost": 1, "budget_by": "region", "size": 100, "max_cost": 2000}
    campaign, targets, _ = MonthlyCycle(store).list(FEBRUARY, **settings)
    assert 2000 - 21 < targets.offer.map({"discount": 21, "data": 6}).sum() <= 2000
    assert targets.region.value_counts().pipe(lambda counts: counts.max() - counts.min()) <= 1
    assert "`campaign.max_cost` allows" in str(campaign.notes[0])


def test_the_explore_share_is_chosen_at_random_from_everybody(store):
    campaign, targets, _ = MonthlyCycle(store).list(FEBRUARY, size=300, explore=0.3, offers=OFFERS)
    assert (len(targets), targets.id.is_unique, campaign.explored) == (300, True, 90)
    risks = dict(iter(targets.groupby("selected_by").churn_probability))
    assert risks["risk"].min() > 0.4 > risks["at random, to learn"].median()
    assert targets.churn_probability.is_monotonic_decreasing


def test_a_household_is_listed_once_cools_off_as_a_whole_and_is_never_split(store):
    cycle = MonthlyCycle(store, household="account")
    assert "account" not in cycle.model.training_inputs.names
    groups = cycle.model.training.split_groups
    cases = create_training_table(store.db, store.plan().snapshots, cycle.model.inputs, groups=groups)
    folds = people(1).merge(store.rows(f"from {cases}"), on="id").groupby("account").fold.nunique()
    assert folds.max() == 1 and source_of("account") not in store.rows(f"from {cases}")

    _, targets, control = cycle.list(FEBRUARY, include=["account"], size="20%")
    listed = pd.concat([targets, control])
    assert len(targets) == 600 and listed.account.dropna().is_unique and listed.account.isna().sum() > 1
    reseeded = cycle.list(FEBRUARY, include=["account"], size="20%", seed=1)[1]
    assert not reseeded.account.dropna().isin(control.account).any()
    cycle.call(FEBRUARY, reseeded[["id"]])
    assert not cycle.list("2026-03", include=["account"])[1].account.dropna().isin(reseeded.account).any()


def test_a_champion_with_another_split_is_not_evaluated_on_rows_that_it_may_have_seen(store):
    champion = MonthlyCycle(store).model
    store.contract = store.contract.model_copy(update={"household": "account"})
    challenger = store.train()
    decision = decide_promotion(store.db, challenger, champion, PromotionSettings())
    assert 0 < decision.rows < challenger.training.fold_rows["test"] / 2
