"""Who gets on the list, and in what order."""

from dataclasses import replace

import pandas as pd
import pytest
from pydantic import ValidationError

from c45core.campaign.candidates import month_votes
from c45core.campaign.list_files import write_targets
from c45core.campaign.record import read_campaign
from c45core.campaign.settings import CampaignSettings
from c45core.delivery.batches import listed_campaign
from c45core.errors import InputError
from c45core.models.members import MEMBER_NAMES
from tests.campaign.scored_warehouse import APRIL, FEBRUARY, FEE, JANUARY, PROFIT
from tests.planted import PLAN
from tests.queries import sql


def votes_by_sorting(merits, blend, places):
    """Count the votes as votes.sql does, but by a plain sort."""
    votes = pd.Series(0, index=blend.index)
    for own in merits:
        ranked = pd.DataFrame({"own": -own, "blend": -blend}).sort_values(["own", "blend", "subscriber_id"])
        votes[ranked.index[:places]] += 1
    return votes


def votes_of(warehouse, places):
    return votes_by_sorting(
        [warehouse.scores[f"p_{member}"] for member in MEMBER_NAMES],
        warehouse.scores["churn_probability"],
        places,
    )


def test_the_consensus_is_selected_first_and_the_list_is_sorted_by_risk(warehouse):
    campaign, targets, _ = warehouse.select(warehouse.load(JANUARY), control_share=0)
    blend = warehouse.scores["churn_probability"]
    votes = votes_of(warehouse, 100)
    order = pd.DataFrame({"rest": votes < 4, "blend": -blend}).sort_values(["rest", "blend", "subscriber_id"])
    assert set(targets.index) == set(order.index[:100])
    assert targets["churn_probability"].is_monotonic_decreasing and set(targets["selected_by"]) == {"risk"}
    assert list(targets["rank"]) == list(range(1, 101))
    assert list(targets["votes"]) == list(votes[targets.index])
    assert 0 < campaign.consensus == targets["consensus"].sum() == (votes == 4).sum() < 100
    assert campaign.expected_leavers == pytest.approx(blend[targets.index].sum(), abs=0.01)
    assert targets["reason_1"].notna().all()
    assert read_campaign(warehouse.db, JANUARY) == campaign


def test_the_trees_rule_is_shown_only_where_the_tree_agrees(warehouse):
    _, targets, _ = warehouse.select(warehouse.load(JANUARY))
    yearly = warehouse.scores["a"][targets.index] == "yearly"
    assert yearly.any()
    assert targets["rule"][yearly].isna().all()
    assert (targets["rule"][~yearly] == "月付").all()
    assert not targets[yearly].filter(like="reason").map(lambda text: PLAN in str(text)).any(axis=None)


@pytest.mark.parametrize(("min_votes", "least"), [("all", 4), (3, 3)])
def test_min_votes_drops_the_rest_and_says_so(warehouse, min_votes, least):
    campaign, targets, control = warehouse.select(warehouse.load(JANUARY), min_votes=min_votes)
    assert targets["votes"].min() == least
    assert len(targets) + len(control) == (votes_of(warehouse, 111) >= least).sum()
    assert f"fills {len(targets)} of 100 places" in str(campaign.notes[0])


@pytest.fixture(scope="module")
def january_by_tree(module_warehouse):
    return replace(module_warehouse.load(JANUARY), ensemble=None)


@pytest.mark.parametrize(
    ("size", "count"), [(1, 1), (37, 37), ("37", 37), (0.05, 50), ("2.5%", 25), ("100%", 1000), (5_000, 1000)]
)
def test_size_is_a_count_or_a_share(module_warehouse, january_by_tree, size, count):
    with module_warehouse.db.transaction(dry_run=True):
        share = 0.1 if count < 1000 else 0
        _, targets, _ = module_warehouse.select(january_by_tree, size=size, control_share=share)
    assert len(targets) == count


@pytest.mark.parametrize(
    "settings",
    [
        *({"size": size} for size in (0, -5, 1.5, "120%", "many", True)),
        *({"min_votes": votes} for votes in (5, -1, "most")),
        {"value_column": "fee"},
        {"offer_cost": 5, "offers": {"data": {}}},
        {"offers": {"data": {}, "Data": {}}},
        {"offers": {"data": {"cost": -1}}},
        {"size": {"North": 5}},
        {"max_cost": 100},
        {"budget": 5},
    ],
)
def test_invalid_settings_are_refused(settings):
    with pytest.raises(ValidationError):
        CampaignSettings(**settings)


def test_profit_ranking_votes_on_profit_and_stops_where_it_turns_negative(warehouse):
    campaign, targets, _ = warehouse.select(warehouse.load(JANUARY), size="50%", control_share=0, **PROFIT)

    def profit(column):
        return 0.5 * (warehouse.scores[column] * warehouse.scores[FEE.source].fillna(0) * 2 - 20) - 3

    blend = profit("churn_probability")
    assert set(targets.index) == set(blend.index[blend > 0])
    assert len(targets) < 500
    votes = votes_by_sorting([profit(f"p_{member}") for member in MEMBER_NAMES], blend, len(targets))
    assert list(targets["votes"]) == list(votes[targets.index])
    assert targets["expected_profit"].is_monotonic_decreasing
    assert campaign.expected_profit == pytest.approx(blend[blend > 0].sum(), abs=0.01)
    assert "expected to make a profit for only" in str(campaign.notes[0])
    assert str(campaign.notes[1]).startswith("7 subscribers have no Fee")


def test_a_campaign_that_cannot_pay_lists_nobody(warehouse):
    campaign, targets, _ = warehouse.select(warehouse.load(JANUARY), **PROFIT | {"contact_cost": 1_000})
    assert (campaign.targets, campaign.control, len(targets)) == (0, 0, 0)


def test_a_misspelt_value_column_is_refused_with_the_nearest(warehouse):
    with pytest.raises(InputError, match="Did you mean 'fee'"):
        warehouse.select(warehouse.load(JANUARY), **PROFIT | {"value_column": "fees"})


def test_exclusions_come_before_the_budget_is_filled(warehouse):
    january = warehouse.load(JANUARY)
    warehouse.select(january)
    warehouse.contact(JANUARY, warehouse.riskiest[:30])
    warehouse.leave(JANUARY, warehouse.riskiest[25:40])
    (warehouse.folder / "never.csv").write_text(
        "\n".join(["user,why", ",no id", *(f"{id},x" for id in warehouse.riskiest[35:55])])
    )
    february = warehouse.load(FEBRUARY)
    campaign, targets, control = warehouse.select(february, do_not_contact=warehouse.folder / "never.csv")
    assert len(targets) == 100
    assert not {*targets.index, *control.index} & set(warehouse.riskiest[:55])
    assert (campaign.excluded_leavers, campaign.excluded_do_not_contact) == (15, 15)
    assert campaign.excluded_cooling_off == 25

    # The scores file agrees with the list, and being excluded costs nobody a vote.
    settings = CampaignSettings(do_not_contact=warehouse.folder / "never.csv")
    with month_votes(warehouse.db, february, settings, warehouse.contract) as table:
        votes = sql(warehouse.db, f"from {table}").set_index("subscriber_id")["votes"]
    assert list(votes.reindex(targets.index, fill_value=0)) == list(targets["votes"])
    assert votes[warehouse.riskiest[0]] >= 3

    assert warehouse.select(warehouse.load(APRIL))[0].excluded_cooling_off == 0


def test_a_month_with_known_outcomes_gets_no_list(warehouse):
    scored = warehouse.load(JANUARY)
    warehouse.leave(JANUARY, warehouse.riskiest[:50])
    with pytest.raises(InputError, match="too late"):
        warehouse.select(scored)


def test_scoring_is_advised_only_for_a_month_that_can_still_get_a_list(warehouse):
    warehouse.load(JANUARY)
    with pytest.raises(InputError, match=f"`churn score --month {JANUARY}`"):
        listed_campaign(warehouse.db, JANUARY)
    warehouse.leave(JANUARY, warehouse.riskiest[:50])
    with pytest.raises(InputError, match=r"too late.*`churn run FILE`"):
        listed_campaign(warehouse.db, JANUARY)


def test_a_tree_alone_has_one_vote_and_no_consensus(warehouse):
    scored = replace(warehouse.load(JANUARY), ensemble=None)
    campaign, targets, _ = warehouse.select(scored, min_votes="all")
    assert (campaign.voters, campaign.targets, campaign.consensus) == (1, 100, 0)
    assert "consensus" not in targets
    with pytest.raises(InputError, match="tree alone"):
        warehouse.select(scored, min_votes=2)


def test_the_list_as_a_workbook_keeps_ids_as_text(warehouse):
    _, targets, _ = warehouse.select(warehouse.load(JANUARY))
    path, _ = write_targets(warehouse.db, JANUARY, warehouse.folder, "xlsx")
    assert list(pd.read_excel(path, engine="calamine", dtype=object)["user"]) == list(targets.index)
    assert not (warehouse.folder / "targets.csv").exists()
