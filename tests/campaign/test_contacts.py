"""Recorded contacts freeze the list, and give the training weights and the campaign's effect."""

from contextlib import nullcontext
from dataclasses import replace

import pytest

from c45core.campaign.effect import monthly_effects
from c45core.campaign.record import read_campaign, record_delivery
from c45core.campaign.returns import campaign_returns
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.targets import select_targets
from c45core.errors import InputError
from c45core.ingest.contact_files import ContactFile, read_contact_file
from c45core.scores.ranked_month import ranked_month
from c45core.scores.score_snapshot import score_snapshot
from c45core.warehouse.contacts import contacts_fingerprint, store_contacts
from tests.campaign.monthly_cycle import MonthlyCycle, people
from tests.campaign.scored_warehouse import FEBRUARY, JANUARY
from tests.stored_months import unlabelled

pytestmark = pytest.mark.usefixtures("tree_alone")


def test_a_list_is_replaced_until_contacts_are_recorded(warehouse):
    scored = warehouse.load(JANUARY)
    warehouse.select(scored, control_share=0)
    (warehouse.folder / "control.csv").touch()
    campaign, targets, _ = warehouse.select(replace(scored, model_version="2"), size=20, control_share=0)
    assert "replaces the one that version 1 made" in str(campaign.notes[-1])
    assert not (warehouse.folder / "control.csv").exists()
    assert "no uncontacted control group" in str(warehouse.contact(JANUARY, targets.index).notes[0])
    campaign, again, _ = warehouse.select(replace(scored, model_version="3"), size=50)
    assert again.equals(targets)
    assert (campaign.model_version, campaign.contacted) == ("2", 20)


def test_a_delivered_list_is_frozen_cools_off_and_is_evaluated_without_any_contacts(warehouse):
    scored = warehouse.load(JANUARY)
    _, targets, control = warehouse.select(scored, size=90)
    record_delivery(warehouse.db, JANUARY)
    campaign, again, _ = warehouse.select(replace(scored, model_version="2"), size=20)
    assert again.equals(targets) and campaign.is_used and "were delivered" in str(campaign.notes[-1])
    assert warehouse.weights().sum() == pytest.approx(90 + len(control))

    warehouse.leave(JANUARY, control.index[:4])
    campaign, later, _ = warehouse.select(warehouse.load(FEBRUARY))
    assert not set(later.index) & set(targets.index) and not campaign.notes
    assert monthly_effects(warehouse.db)[JANUARY].control_churn == pytest.approx(4 / len(control))
    cost = campaign_returns(warehouse.db, CampaignSettings(contact_cost=2), warehouse.contract).pooled.cost
    assert (cost.amount, cost.is_assumed) == (180, True)


def test_a_frozen_list_drops_those_who_join_the_do_not_contact_list(warehouse):
    scored = warehouse.load(JANUARY)
    _, targets, control = warehouse.select(scored)
    record_delivery(warehouse.db, JANUARY)
    weights = warehouse.weights().to_dict()
    (path := warehouse.folder / "stop.csv").write_text(f"user\n{targets.index[3]}\n{control.index[0]}\n")
    for _ in range(2):
        campaign, again, _ = warehouse.select(scored, do_not_contact=path)
        assert list(again.index) == list(targets.index.delete(3)) and campaign.withdrawn == 1
    assert warehouse.weights().to_dict() == weights


@pytest.mark.slow
def test_another_undated_file_is_not_bound_by_the_delivery_of_the_last(store):
    cycle = MonthlyCycle(store, count=600)

    def listed(size):
        scoring = score_snapshot(store.db, cycle.model, "1", "current", store.contract)
        with ranked_month(store.db, scoring, store.contract) as ranked:
            return select_targets(store.db, ranked, CampaignSettings(size=size), store.contract).targets

    store.load("current", unlabelled(people(2, 600)))
    assert listed(100) == 100
    unweighted = contacts_fingerprint(store.db, ["current"])
    record_delivery(store.db, "current")
    assert listed(50) == 100 and contacts_fingerprint(store.db, ["current"]) != unweighted
    store.load("current", unlabelled(people(3, 600)), replace=True)
    assert contacts_fingerprint(store.db, ["current"]) == unweighted
    assert listed(50) == 50 and not read_campaign(store.db, "current").is_used


def test_the_control_group_takes_the_weight_of_all_targets_whoever_was_reached(warehouse):
    _, targets, control = warehouse.select(warehouse.load(JANUARY), size=90)
    unrecorded = contacts_fingerprint(warehouse.db, [JANUARY])
    assert (
        warehouse.weights().empty and unrecorded == "4f53cda18c2baa0c"
    )  # as in the models of earlier releases

    summary = warehouse.contact(JANUARY, [*targets.index[:45], warehouse.riskiest[-1], "stranger"])
    assert (summary.contacted, summary.targets, summary.unlisted, summary.unknown) == (46, 45, 1, 1)
    weights = warehouse.weights()
    assert set(weights.index[weights == 0]) == {*targets.index, warehouse.riskiest[-1]}
    stand_ins = weights[weights > 0]
    assert set(stand_ins.index) == set(control.index)
    assert (stand_ins - 1).sum() == pytest.approx(90) and stand_ins.max() < 2 + 90 / len(control)
    assert (
        contacts_fingerprint(warehouse.db, [JANUARY])
        != unrecorded
        == contacts_fingerprint(warehouse.db, [FEBRUARY])
    )

    summary = warehouse.contact(JANUARY, [*targets.index, control.index[0]])
    assert "replaces the 46 contacts" in str(summary.notes[0])
    assert "1 of the control group was contacted" in str(summary.notes[1])
    assert warehouse.weights().to_dict() == weights.drop(warehouse.riskiest[-1]).to_dict()


def test_a_list_without_controls_counts_as_it_turned_out(warehouse):
    _, targets, _ = warehouse.select(warehouse.load(JANUARY), control_share=0)
    warehouse.contact(JANUARY, targets.index[:50])
    assert warehouse.weights().empty


def test_contacts_that_cannot_be_matched_are_refused_and_change_nothing(warehouse):
    _, targets, _ = warehouse.select(warehouse.load(JANUARY))
    warehouse.contact(JANUARY, targets.index)
    with pytest.raises(InputError, match="leading zeros"):
        warehouse.contact(JANUARY, [id.lstrip("0") for id in targets.index])
    assert read_campaign(warehouse.db, JANUARY).contacted == 100
    assert len(warehouse.select(warehouse.load("current"))[1]) == 100
    with pytest.raises(InputError, match="has no month"):
        warehouse.contact("current", targets.index)


def test_effects_compare_the_groups_as_assigned_and_skip_unused_lists(warehouse):
    _, targets, control = warehouse.select(warehouse.load(JANUARY), size=90)
    warehouse.contact(JANUARY, targets.index[:50])
    assert not monthly_effects(warehouse.db)
    warehouse.leave(JANUARY, [*targets.index[-18:], *control.index[:4]])
    warehouse.select(warehouse.load(FEBRUARY))
    warehouse.leave(FEBRUARY, warehouse.riskiest[200:230])
    (effect,) = monthly_effects(warehouse.db).values()
    assert (effect.month, effect.target_churn, effect.control_churn) == (
        JANUARY,
        0.2,
        pytest.approx(4 / len(control)),
    )
    assert effect.verdict == "too_small"
    assert list(monthly_effects(warehouse.db, is_used=False)) == [FEBRUARY]
    pooled = campaign_returns(warehouse.db, CampaignSettings(), warehouse.contract).pooled
    assert pooled.effect == replace(effect, month=None)


@pytest.fixture(scope="module")
def two_lists(module_warehouse):
    """A warehouse, and the targets of its January and February, who are different subscribers."""
    warehouse = module_warehouse
    january = warehouse.select(warehouse.load(JANUARY))[1].index
    warehouse.contact(JANUARY, january)
    return warehouse, january, warehouse.select(warehouse.load(FEBRUARY))[1].index


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("user,offer,accepted\n", "holds no ids"),
        ("user,accepted\n,yes\n", "holds no ids"),
        ("user,month\n{january},2026-01\n{february},2026-02\n", "'month' names 2 months"),
        ("user,Period\n{january},202601\n{february},202602\n", "'Period' names 2 months"),
        ("user,month\n{february},2026-02\n", "match the list of 2026-02 better"),
        ("user,month\n{january},2026-02\n", None),  # the month of the call
    ],
)
def test_a_file_must_hold_the_contacts_of_one_list(two_lists, text, fault):
    warehouse, january, february = two_lists
    warehouse.contact(JANUARY, january)
    (path := warehouse.folder / "calls.csv").write_text(text.format(january=january[0], february=february[0]))
    with pytest.raises(InputError, match=f"calls.csv.*{fault}") if fault else nullcontext():
        contacts, _ = read_contact_file(warehouse.db, ContactFile(path, warehouse.contract, JANUARY))
        store_contacts(warehouse.db, JANUARY, contacts)
    assert read_campaign(warehouse.db, JANUARY).contacted == (100 if fault else 1)
