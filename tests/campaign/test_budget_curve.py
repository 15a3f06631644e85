"""The budget curve agrees with the lists that would really be made."""

from dataclasses import replace

import pytest

from c45core.campaign.budget_curve import budget_curve
from c45core.campaign.record import read_campaign
from tests.campaign.scored_warehouse import FEE, JANUARY, PROFIT

pytestmark = [pytest.mark.usefixtures("tree_alone"), pytest.mark.slow]


def test_each_size_follows_the_list_and_then_the_riskiest_who_may_be_contacted(warehouse):
    (path := warehouse.folder / "never.csv").write_text("\n".join(["user", *warehouse.riskiest[:40]]))
    listed = warehouse.select(warehouse.load(JANUARY), control_share=0, do_not_contact=path)[1].index
    order = [*listed, *(id for id in warehouse.riskiest[40:] if id not in listed)]
    campaign = read_campaign(warehouse.db, JANUARY)
    curve, risks = budget_curve(campaign), warehouse.scores.churn_probability[order]
    assert 20 <= len(curve.points) <= 40 and (curve.points[0].size, curve.points[-1].size) == (0, 960)
    assert (curve.actual.size, curve.actual.leavers) == (100, campaign.expected_leavers)
    for point in curve.points:
        assert point.leavers == pytest.approx(risks[: point.size].sum(), abs=0.02)
    assert curve.basis is None and curve.best is None and curve.actual.expected_return is None
    assert budget_curve(replace(campaign, curve=())) is None


def test_a_longer_list_also_has_its_control_group(warehouse, ensemble):
    scored = replace(warehouse.load(JANUARY), ensemble=ensemble)
    curve = budget_curve(warehouse.select(scored, control_share=0.3)[0])
    doubled = warehouse.select(scored, control_share=0.3, size=200)[0]
    assert {point.size: point.leavers for point in curve.points}[200] == pytest.approx(
        doubled.expected_leavers, rel=0.05
    )
    assert curve.points[-1].size == pytest.approx(700, abs=15)


def test_the_return_peaks_where_a_call_stops_paying(warehouse):
    campaign, *_ = warehouse.select(warehouse.load(JANUARY), control_share=0, **PROFIT)
    scores, curve = warehouse.scores, budget_curve(campaign)
    profits = 0.5 * (scores.churn_probability * scores[FEE.source].fillna(0) * 2 - 20) - 3
    assert curve.basis == "assumed"
    assert curve.actual.expected_return == pytest.approx(campaign.expected_profit, abs=0.02)
    for point in curve.points:
        assert point.expected_return == pytest.approx(profits.nlargest(point.size).sum(), abs=0.5)
    assert curve.best.size == pytest.approx((profits > 0).sum(), abs=30)


def test_a_list_that_cannot_pay_has_a_falling_curve(warehouse):
    curve = budget_curve(warehouse.select(warehouse.load(JANUARY), **PROFIT | {"contact_cost": 1_000})[0])
    assert curve.actual.size == curve.best.size == 0 and curve.points[-1].expected_return < 0
