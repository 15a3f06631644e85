"""The months' charts, and the way from a forecast to its result."""

import shutil

import pytest

from c45core.campaign.returns import Estimate
from c45core.report.charts import label_axis
from c45core.report.formatting import Formatter
from flows.pages.charts import estimates_chart
from tests.flows.pages.changes import changing
from tests.flows.pages.visitor import issued
from tests.workspace.awkward import ID, extract


@pytest.mark.slow
def test_reports_link_to_each_other_and_to_what_then_happened(visitor, root):
    shutil.copy(root / "out/2026-03/report.html", root / "out/2026-02")
    february, march = (visitor.get("/report", month=name).data.decode() for name in ("2026-02", "2026-03"))
    assert 'rel="next" href="/report?month=2026-03"' in february and 'rel="prev"' not in february
    assert 'rel="prev" href="/report?month=2026-02"' in march and 'rel="next"' not in march
    assert 'href="/month?month=2026-02">What then happened' in february and "What then" not in march


@pytest.mark.slow
def test_a_months_page_gains_its_result_when_the_outcomes_arrive(visitor, root):
    before = visitor.text("/month", month="2026-03")
    assert "It is not known yet who left" in before and "Expected to leave" in before
    frame = extract(3)
    with changing(root) as store:
        gone = store.rows("select subscriber_id from known_leavers where month = '2026-03'").subscriber_id
        leavers = frame[ID][(frame.left == 1) & ~frame[ID].isin(gone)]
        store.list_leavers("2026-03", leavers, confirm=True)
    after = visitor.text("/month", month="2026-03")
    assert f"Left {len(leavers)} " in after and "No contacts are recorded" in after
    assert "Target, with" not in visitor.text("/subscriber", id=issued(root, "targets")[ID][0])

    targets, february = issued(root, "targets", "2026-02")[ID], extract(2)[2:]
    share = targets.isin(february[ID][february.left == 1]).mean()
    assert f"Targets who left {share:.1%}" in visitor.text("/month", month="2026-02")
    assert all(title in visitor.text("/") for title in ("Churn and its forecast", "Campaign return"))
    assert visitor.get("/month", month="2031-01").status == 404


def test_a_loss_is_charted_below_zero():
    estimates = {0.5: Estimate(-2_000, -9_000, 5_000), 1.5: Estimate(10_000, 1_000, 14_000)}
    chart = estimates_chart(label_axis(["a", "b"]), estimates, "net", Formatter("en"))
    assert [label for _, label in chart.y.ticks] == ["−10k", "−5k", "0", "5k", "10k", "15k"]
    assert chart.bottom > chart.y_pixel(-9_000) > chart.y_pixel(0) > chart.y_pixel(14_000) > chart.top
