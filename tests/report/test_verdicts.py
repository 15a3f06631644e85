"""Each verdict in each state. The states are made by changing the data of real months."""

from dataclasses import replace

import pytest

from c45core.campaign.offer_conclusions import offer_conclusions
from c45core.campaign.returns import Estimate
from c45core.report.campaign_verdicts import has_it_paid, which_offer
from c45core.report.formatting import Formatter, with_code
from c45core.report.list_verdicts import what_to_expect, whom_to_call
from c45core.report.trust import can_it_be_trusted
from c45core.wording import Message

EUROS = Formatter("en", currency="EUR")


def said(question, data):
    """Return the headline, and all the rest. The Chinese sentences must take the same values."""
    assert question(data, Formatter("zh")).headline
    answer = question(data, EUROS)
    rest = [*answer.details, *(caution.text for caution in answer.cautions)]
    return tuple(text.replace("\N{NO-BREAK SPACE}", " ") for text in (answer.headline, " ".join(rest)))


def with_campaigns(data, **changes):
    history = [
        replace(month, campaign=month.campaign and replace(month.campaign, **changes))
        for month in data.history
    ]
    return replace(data, history=history, current=history[-1])


def with_result(data, verdict="fewer_left", **changes):
    pooled = data.returns.pooled
    pooled = replace(pooled, effect=replace(pooled.effect, verdict=verdict), **changes)
    return replace(data, returns=replace(data.returns, pooled=pooled))


def with_auc(evaluation, low, high):
    return replace(evaluation, intervals=evaluation.intervals | {"auc": (low, high)})


def with_realised(data, low, high, **changes):
    realised = data.previous.realised
    realised = replace(realised, evaluation=with_auc(realised.evaluation, low, high), **changes)
    return replace(data, previous=replace(data.previous, realised=realised))


@pytest.fixture
def calm(months):
    """A month without drift, after one whose scores did as well as the test."""
    data = months["2026-03"]
    return replace(data, drift=[replace(row, message=None) for row in data.drift])


@pytest.mark.parametrize(
    ("currency", "amount", "shown"),
    [
        (None, 1234.4, "1,234"),
        ("EUR", -1234, "−1,234\N{NO-BREAK SPACE}EUR"),
        ("US$", -1234, "−US$1,234"),
        ("€", -0.2, "€0"),
        ("EUR", None, "–"),
    ],
)
def test_money_has_its_currency(currency, amount, shown):
    assert Formatter("en", currency=currency).money(amount) == shown


def test_a_setting_is_shown_as_code_and_markup_stays_text():
    assert with_code("Set `a<b` for <i>.") == "Set <code>a&lt;b</code> for &lt;i&gt;."


def test_revenue_at_risk_states_both_periods(months):
    data = months["2026-02"]
    data = replace(data, period=replace(data.period, gap=1))
    amount = f"{data.forecast.total.at_risk:,.0f} EUR"
    assert (
        f"leave in month 2 after the snapshot would have paid {amount} over 12 months"
        in said(what_to_expect, data)[1]
    )
    assert "counting their fee once" in said(what_to_expect, replace(data, value_months=None))[1]


def test_a_partly_labelled_month_forecasts_only_those_without_a_label(months):
    data = with_campaigns(months["2026-02"], excluded_stayers=900, open_subscribers=1500, open_leavers=300.2)
    headline, rest = said(what_to_expect, data)
    assert headline == "About 300 subscribers will leave within a month"
    assert "20.0% of the 1,500" in rest and "range" not in rest and "Revenue" not in rest
    assert said(whom_to_call, data)[0] == "Contact 500 of the 1,500 subscribers"


@pytest.mark.parametrize(
    ("verdict", "net", "headline"),
    [
        ("fewer_left", (900, 100, 1700), "Yes: the campaigns earned about 900 EUR more than they cost"),
        ("fewer_left", (-900, -1700, -100), "No: the campaigns lost about 900 EUR"),
        ("fewer_left", (20546, -42165, 83257), "Not proven yet"),
        ("too_small", (900, 100, 1700), "Not proven yet"),
    ],
)
def test_only_a_proven_return_is_a_headline(months, verdict, net, headline):
    answer = said(has_it_paid, with_result(months["2026-04"], verdict, net=Estimate(*net)))
    assert answer[0] == headline
    assert "February 2026 to March 2026" in answer[1] and "counts for 12 months" in answer[1]


@pytest.mark.parametrize("verdict", ["fewer_left", "more_left", "no_clear_difference", "too_small"])
@pytest.mark.parametrize(
    ("lacking", "setting"),
    [("revenue", "data.value"), ("cost", "contact_cost"), ("accepted", "value_months")],
)
def test_without_a_net_return_nothing_is_said_to_have_paid(months, verdict, lacking, setting):
    headline, rest = said(has_it_paid, with_result(months["2026-04"], verdict, net=None, **{lacking: None}))
    assert not headline.startswith("Yes") and setting in rest


def test_the_reason_why_no_campaign_has_a_result(months):
    first, second = months["2026-02"], replace(months["2026-03"], returns=None)
    for data, expected in [
        (months["2026-01"], "no campaign to judge"),
        (
            first,
            "too early to tell The first result comes when it is known who left from the list of February",
        ),
        (replace(first, stores_campaigns=False), "churn run --engine spark"),
        (replace(first, snapshot=replace(first.snapshot, month=None)), "`--month` and `--id`"),
        (with_campaigns(second, control=0), "No list has had a control group"),
        (with_campaigns(second, contacted=0), "churn contacts FILE --month 2026-02"),
    ]:
        assert expected in " ".join(said(has_it_paid, data))


def test_each_offer_has_one_conclusion_with_what_to_do(months):
    data = months["2026-04"]
    good, other = data.returns.offers
    result = data.returns.offers[good]
    results = {
        "pays": replace(result, net=Estimate(900, 100, 1700)),
        "loses": replace(result, net=Estimate(-900, -1700, -100)),
        "unclear": replace(result, net=None, effect=replace(result.effect, verdict="too_small")),
    }

    def answer(first, second):
        returns = replace(data.returns, offers={good: results[first], other: results[second]})
        offers = offer_conclusions(returns.offers, returns, None)
        assert which_offer(replace(data, offers=offers), Formatter("zh")).headline
        return which_offer(replace(data, offers=offers), EUROS)

    mixed = answer("pays", "loses")
    assert mixed.headline == f"Keep using: {good}. Change or drop: {other}"
    assert [offer for offer, _ in mixed.by_subject] == [good, other]
    assert "900\N{NO-BREAK SPACE}EUR after costs, counting revenue over 12 months" in mixed.by_subject[0][1]
    assert answer("pays", "unclear").headline == f"Keep using: {good}"
    assert answer("unclear", "loses").headline.startswith("No offer is proven to work")
    assert answer("unclear", "unclear").headline == "No offer is proven yet: keep testing"


def test_offers_without_evidence(months):
    data = months["2026-02"]
    assert said(which_offer, data)[0] == "No offer has results yet"
    assert said(which_offer, replace(data, offers=[]))[0] == "No offers are being compared"
    assert "churn run --engine spark" in said(which_offer, replace(data, stores_campaigns=False))[1]


def test_trust_rests_on_the_test_and_on_last_month(months, calm):
    headline, rest = said(can_it_be_trusted, calm)
    assert headline == "Yes: it passed its test, and the last results bear that out"
    for evaluation in (calm.model.evaluation, calm.previous.realised.evaluation):
        assert f"{evaluation.metrics['top_decile_lift']:.1f} times as often" in rest
        assert "{:.1f} to {:.1f}".format(*evaluation.intervals["top_decile_lift"]) in rest
    headline, rest = said(can_it_be_trusted, months["2026-02"])
    assert headline == "Yes, going by its test" and "No month's scores have been checked" in rest


def test_the_gravest_finding_decides_the_trust(calm):
    def noting(key, **values):
        return replace(calm, snapshot=replace(calm.snapshot, notices=(Message(key, values),)))

    for data, expected in [
        (replace(calm, scoring=replace(calm.scoring, is_stale=True)), "No, not as it stands"),
        (with_realised(calm, 0.45, 0.55), "No, not as it stands"),
        (with_realised(calm, 0.55, 0.6), "Yes, with care"),
        (with_realised(calm, 0.4, 0.99), "Yes, going by its test"),  # too few leavers to show anything
        (with_realised(calm, 0.45, 0.55, is_stale=True), "Yes, going by its test"),
        (replace(calm, drift=[]), "Yes, with care"),
        (replace(calm, is_model_outdated=True), "Yes, with care"),
        (noting("note_skipped", months="2026-01"), "Yes, with care"),
        (noting("note_returned", count=1, month="2026-01", back="2026-03"), "Yes: it passed"),
        (replace(calm, model=None), "There are no scores"),
    ]:
        assert said(can_it_be_trusted, data)[0].startswith(expected)
