"""Everybody who is not on a list has a cause, which is recounted here from the scores and the files."""

import pytest

from c45core.campaign.unlisted import Unlisted, find_unlisted
from tests.campaign.monthly_cycle import MonthlyCycle, people
from tests.campaign.scored_warehouse import FEBRUARY, JANUARY, PROFIT
from tests.campaign.test_ranking import OFFERS, load_spring
from tests.queries import sql

pytestmark = pytest.mark.slow


def stored(db, month):
    return sql(db, f"from unlisted where month = '{month}'").set_index("subscriber_id")


@pytest.mark.usefixtures("tree_alone")
def test_a_list_by_risk_stores_only_what_the_scores_cannot_tell(warehouse, tmp_path):
    called, blocked, safest = *warehouse.riskiest[:2], warehouse.riskiest[-1]
    warehouse.select(warehouse.load(JANUARY), size=50)
    warehouse.contact(JANUARY, [called])
    (path := tmp_path / "blocked.csv").write_text(f"user\n{blocked}\n")
    campaign, targets, _ = warehouse.select(warehouse.load(FEBRUARY), size=50, do_not_contact=path)
    path.unlink()

    risks = warehouse.scores.churn_probability
    found = {id: find_unlisted(warehouse.db, campaign, id, risks[id]) for id in (called, blocked, safest)}
    assert found == {
        called: Unlisted("cooling_off"),
        blocked: Unlisted("do_not_contact"),
        safest: Unlisted("low_risk", own=risks[safest], cut=risks[targets.index].min()),
    }
    assert "low_risk" not in set(stored(warehouse.db, FEBRUARY).cause)
    # An earlier release stored no cause, and none is made up.
    warehouse.db.store_records("unlisted", {}, [])
    assert find_unlisted(warehouse.db, campaign, blocked, risks[blocked]) is None


@pytest.mark.usefixtures("tree_alone")
def test_a_list_by_profit_says_how_much_less_a_call_would_bring(warehouse):
    _, targets, control = warehouse.select(warehouse.load(JANUARY), size=50, **PROFIT)
    rows, fees = stored(warehouse.db, JANUARY), warehouse.extract.set_index("user").fee.fillna(0)
    assert sorted([*rows.index, *targets.index, *control.index]) == sorted(fees.index)
    profit = 0.5 * (warehouse.scores.churn_probability * 2 * fees - 20) - 3
    assert set(rows.query("cause == 'no_gain'").index) == set(profit.index[profit <= 0])
    below = rows.query("cause == 'low_profit'")
    assert len(below) and below.own.to_numpy() == pytest.approx(profit[below.index].to_numpy())
    assert below.cut.to_numpy() == pytest.approx(profit[targets.index].min())


def test_households_and_groups_have_their_own_causes(store):
    cycle = MonthlyCycle(store, household="account")
    campaign, targets, control = cycle.list(FEBRUARY, budget_by="region", size={"North": 20, "East": 300})
    rows = stored(store.db, FEBRUARY)
    assert len(rows) + len(targets) + len(control) == cycle.count
    assert (rows.budget_group == people(2).set_index("id").region[rows.index]).all()
    assert (rows.cause == "second_lines").sum() == campaign.excluded_second_lines > 0
    assert set(rows.query("cause == 'no_budget'").budget_group) == {"South", "West"}
    cuts = rows.query("cause == 'low_risk'").groupby("budget_group").cut.max()
    lowest = targets.groupby("region").churn_probability.min()
    assert cuts["North"] == pytest.approx(lowest["North"], abs=1e-4)


def test_a_list_by_uplift_has_a_cause_for_everybody(store):
    cycle = MonthlyCycle(store)
    load_spring(store, has_effects=True)
    campaign, targets, control = cycle.list(FEBRUARY, offers=OFFERS)
    rows = stored(store.db, FEBRUARY)
    assert campaign.ranked_by == "uplift" and len(rows) + len(targets) + len(control) == cycle.count
    assert "no_gain" in set(rows.cause)
    assert (rows.dropna().own < rows.dropna().cut).all()
