"""The budget curve as the report shows it."""

from dataclasses import replace

import pytest

from c45core.campaign.record import CurvePoint
from c45core.campaign.returns import Estimate
from c45core.report.budget import describe_budget
from c45core.report.formatting import Formatter
from c45core.report.page import render_report
from tests.report.test_page import sections_in
from tests.report.test_verdicts import with_campaigns

ENGLISH = Formatter("en")


def test_the_table_and_the_marks_agree_with_the_list(months):
    data = months["2026-04"]
    view, campaign = describe_budget(data, ENGLISH), data.current.campaign
    assert [view.rows[name].size for name in ("half", "actual", "double")] == [250, 500, 1000]
    reach, net = view.charts["reach"].marker, view.charts["return"].marker
    assert (reach.x, reach.y) == (500, pytest.approx(campaign.expected_leavers, abs=0.01))
    assert (net.x, net.y) == (500, pytest.approx(data.returns.expected.value))
    by_list, at_random = view.charts["reach"].lines
    assert at_random.points[-1] == pytest.approx(by_list.points[-1])
    more = view.rows["double"].leavers - campaign.expected_leavers
    assert f"Twice as many calls would reach about {more:.0f} more leavers" in view.conclusion


def test_a_return_whose_range_includes_zero_is_not_given_as_a_sum(months):
    data = months["2026-04"]
    returns = replace(data.returns, expected=Estimate(20_546, -42_165, 83_257))
    text = sections_in(render_report(replace(data, returns=returns, currency="€"), "en"))["budget"]
    assert "not proven yet −€42,165 to €83,257" in text and "20,546" not in text
    assert "That it pays is not proven yet" in text and "revenue over 12 months" in text


def test_there_is_no_return_before_any_result_and_no_curve_for_the_past(months):
    assert list(describe_budget(months["2026-02"], ENGLISH).charts) == ["reach"]
    assert describe_budget(months["2026-01"], ENGLISH) is None
    assert describe_budget(with_campaigns(months["2026-02"], curve=()), ENGLISH) is None


@pytest.mark.parametrize(
    ("targets", "rows"), [(0, ["everybody"]), (1, ["actual", "everybody"]), (3, ["actual"])]
)
def test_a_tiny_or_empty_list_that_cannot_pay(months, targets, rows):
    curve = tuple(CurvePoint(size, size / 4, expected_return=-size) for size in sorted({0, targets, 3}))
    view = describe_budget(with_campaigns(months["2026-02"], targets=targets, curve=curve), ENGLISH)
    assert list(view.rows) == rows
    assert view.conclusion == "No list size is expected to cover its cost."
