"""Files of contacts, and what the campaigns earned."""

import numpy as np
import pandas as pd
import pytest

from c45core.campaign.budget_curve import budget_curve
from c45core.campaign.effect import Arms, compare_arms
from c45core.campaign.returns import campaign_returns
from c45core.campaign.settings import CampaignSettings
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.report.data import load_report_data
from c45core.report.page import render_report
from flows.display.campaigns import returns_summary
from tests.campaign.monthly_cycle import MonthlyCycle, people
from tests.queries import sql

OFFERS = {"discount": {"cost": 20}, "data": {"cost": 5}, "pen": {"cost": 1}}
FEBRUARY = "2026-02"


@pytest.fixture
def cycle(store):
    return MonthlyCycle(store, value="fee")


def test_each_offer_is_compared_with_its_own_controls_and_the_money_adds_up(cycle, store):
    settings = {"offers": OFFERS, "contact_cost": 2, "value_months": 12, "size": "15%", "control_share": 0.3}
    _, targets, control = cycle.list(FEBRUARY, **settings)
    calls = targets[["id", "offer"]].assign(accepted=np.arange(len(targets)) % 4 == 0, agent="Kim")
    notes, recorded = cycle.call(FEBRUARY, calls)
    assert "not used: 'agent'" in notes[0] and recorded.accepted == calls.accepted.sum()
    truth = people(2).set_index("id")
    truth.loc[targets.id[targets.offer != "pen"], "left"] = 0
    store.list_leavers(FEBRUARY, truth.index[truth.left == 1], confirm=True)
    campaign, march, _ = cycle.list("2026-03", **settings)

    returns = campaign_returns(store.db, cycle.settings, store.contract, "2026-03")
    verdicts = {offer: result.effect.verdict == "fewer_left" for offer, result in returns.offers.items()}
    assert verdicts == {"discount": True, "data": True, "pen": False}
    loss = 12 * truth.fee * truth.left
    for offer, result in {"": returns.pooled, **returns.offers}.items():
        treated, controls = (side.id[side.offer.str.contains(offer)] for side in (targets, control))
        assert result.kept.value == pytest.approx(
            len(treated) * (truth.left[controls].mean() - truth.left[treated].mean())
        )
        assert result.revenue.value == pytest.approx(
            len(treated) * (loss[controls].mean() - loss[treated].mean())
        )
        taken = calls.offer[calls.accepted & calls.id.isin(treated)]
        assert result.cost.amount == 2 * len(treated) + sum(OFFERS[name]["cost"] for name in taken)
        assert (
            result.net.low == pytest.approx(result.revenue.low - result.cost.amount)
            and result.net.low < result.net.value
        )
    effect, cost = returns.pooled.effect, returns.pooled.cost.amount
    at_risk = 12 * march.churn_probability @ people(3).set_index("id").fee[march.id].to_numpy()
    expected = effect.reduction / effect.control_churn * at_risk - cost * len(march) / len(targets)
    assert returns.expected.value == pytest.approx(expected, rel=1e-3)
    curve = budget_curve(campaign, returns)
    assert (curve.basis, curve.points[0].expected_return) == ("measured", 0)
    assert [curve.actual.expected_return, curve.actual.low] == pytest.approx(
        [returns.expected.value, returns.expected.low]
    )


@pytest.mark.slow
def test_there_is_no_net_return_until_the_period_is_stated(cycle, store):
    targets = cycle.list(FEBRUARY, contact_cost=2, size="15%", control_share=0.3)[1]
    cycle.call(FEBRUARY, targets[["id"]])
    store.list_leavers(FEBRUARY, people(2).query("left == 1 and id not in @targets.id").id, confirm=True)
    cycle.list("2026-03")

    def results(months):
        settings = CampaignSettings(contact_cost=2, value_months=months)
        report = load_report_data(store.db, "2026-03", store.contract, settings)
        line = dict(returns_summary(report.returns, [FEBRUARY]).facts)["return"]
        return report.returns, line, render_report(report, "en")

    unstated, line, page = results(None)
    assert unstated.pooled.net is None and unstated.expected is None
    assert "net" not in line and "over 1 month." in line
    assert "set <code>campaign.value_months" in page and "Net return" not in page
    stated, line, page = results(12)
    assert stated.pooled.revenue.value == pytest.approx(12 * unstated.pooled.revenue.value)
    assert stated.pooled.net.low > 0 and stated.expected
    assert "over 12 months" in line and "counts for 12 months" in page


def test_several_calls_add_up_in_any_spelling(cycle, store):
    cycle.list(FEBRUARY, offers=OFFERS)
    cycle.call(
        FEBRUARY, "id;Offer;ok;cost\n000001;PEN;no;1,5\n000001;data;Yes;€ 6,50\n000002;;;\n", accepted="ok"
    )
    assert store.db.records("contacts", order="subscriber_id") == [
        {"month": FEBRUARY, "subscriber_id": "000001", "offer": "data", "accepted": True, "cost": 8.0},
        {"month": FEBRUARY, "subscriber_id": "000002", "offer": None, "accepted": None, "cost": None},
    ]


@pytest.mark.parametrize(
    ("column", "cell", "fault"),
    [
        ("offer", "mug", "campaign.offers"),
        ("accepted", "maybe", "yes nor no"),
        ("cost", "-3", "not an amount"),
    ],
)
@pytest.mark.slow
def test_a_cell_that_makes_no_sense_is_refused_where_offers_are_set(cycle, store, column, cell, fault):
    calls = f"id,{column}\n000001,\n000002,{cell}\n"
    cycle.list(FEBRUARY, offers=OFFERS)
    with pytest.raises(InputError, match=f"calls.csv, line 3, column '{column}'.*{fault}"):
        cycle.call(FEBRUARY, calls)
    assert not store.db.records("contacts")
    cycle.list(FEBRUARY)
    notes, recorded = cycle.call(FEBRUARY, calls)
    assert recorded.contacted == 2 and fault in notes[0]


def test_the_size_that_a_control_group_needs_has_that_power():
    needed = compare_arms([Arms(450, 85, 50, 10)]).control_needed
    random = np.random.default_rng(0)
    draws = pd.DataFrame(
        {"t": random.binomial(9 * needed, 0.1425, 1000), "c": random.binomial(needed, 0.19, 1000)}
    )
    shown = [
        compare_arms([Arms(9 * needed, t, needed, c)]).verdict == "fewer_left" for t, c in draws.to_numpy()
    ]
    assert np.mean(shown) == pytest.approx(0.8, abs=0.06)


def test_a_kept_subscriber_counts_for_their_own_months_or_for_the_mean(db):
    settings = CampaignSettings(lifetime_value=True, value_months=6)
    months = render("campaign/macros.months_counted", settings=settings, month="asked.month", id="asked.id")
    asked = "(values ('2026-01', 'a'), ('2026-02', 'a')) as asked(month, id)"
    query = f"select {months} as months from {asked} order by month"
    assert [*sql(db, query).months] == [6, 6]
    chances = dict.fromkeys(("p_stay_3", "p_stay_6", "p_stay_12", "expected_months"), 1.0)
    rows = [
        chances | {"subscriber_id": id, "months_if_kept": count} for id, count in (("a", 4.0), ("b", 20.0))
    ]
    db.store_records("lifetimes", {"month": "2026-02"}, rows)
    db.store_records("lifetime_forecasts", {"month": "2026-02"}, [{"summary": "{}"}])
    assert [*sql(db, query).months] == [12, 4]
