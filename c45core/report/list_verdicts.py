"""The verdicts on the coming month: what to expect, and whom to call."""

from c45core.campaign.record import Campaign
from c45core.report.budget import random_risk
from c45core.report.data import ReportData
from c45core.report.formatting import Formatter, count, percent
from c45core.report.verdict import Verdict, verdict


def what_to_expect(data: ReportData, t: Formatter) -> Verdict:
    scoring, outcome = data.scoring, data.current.outcome
    if outcome and data.is_past:
        return verdict(
            t("expect_past", count=outcome.churned, period=data.period.message),
            t("expect_past_share", rate=percent(outcome.churned / outcome.known), known=count(outcome.known)),
        )
    if scoring is None:
        return verdict(t("expect_unscored"), t("now_unscored"))
    subscribers, leavers = data.at_risk
    headline = t("expect_leavers", count=round(leavers), period=data.forecast_period.message)
    share = {"share": percent(leavers / max(subscribers, 1)), "count": count(subscribers)}
    if data.is_partly_labelled:  # The range and the revenue also cover those whose outcome is known.
        return verdict(headline, t("expect_open", **share))
    has_range = scoring.expected_low is not None
    return verdict(
        headline,
        t("expect_eligible" if scoring.condition else "expect_share", **share),
        t("expect_range", low=scoring.expected_low, high=scoring.expected_high) if has_range else None,
        *_revenue_at_risk(data, t),
    )


def _revenue_at_risk(data: ReportData, t: Formatter) -> list[str]:
    """State both periods: the one in which people leave, and the one for which their revenue is counted."""
    if not (data.forecast and data.forecast.value_column):
        return []
    total, name = data.forecast.total, t.label(data.forecast.value_column.name)
    sentence = t(
        "expect_revenue" if data.value_months else "expect_revenue_once",
        amount=t.money(total.at_risk),
        period=data.forecast_period.message,
        months=data.value_months,
        name=name,
    )
    if total.without_value:
        return [sentence, t("expect_without_value", count=round(total.without_value), name=name)]
    return [sentence]


def whom_to_call(data: ReportData, t: Formatter) -> Verdict:
    campaign = data.current.campaign
    if data.is_past:
        return verdict(t("call_past"), t("call_past_remedy"))
    if campaign is None:
        return verdict(t("call_no_list"), t("now_no_list" if data.scoring else "call_needs_scores"))
    if not campaign.targets:
        return verdict(t("call_nobody"), shortfall_cause(campaign, t), tone="care")
    subscribers, leavers = data.at_risk
    reach = None
    if leavers:
        risk = random_risk(curve) if (curve := data.curve) else leavers / subscribers
        reach = t(
            "call_reach",
            leavers=count(campaign.expected_leavers),
            period=data.forecast_period.message,
            share=percent(campaign.expected_leavers / leavers, 0),
            random=count(risk * campaign.targets),
        )
    return verdict(
        t("call_list", targets=count(campaign.targets), subscribers=count(subscribers)),
        reach,
        _commonest_reason(campaign, t),
        t("call_control", count=campaign.control) if campaign.control else None,
    )


def _commonest_reason(campaign: Campaign, t: Formatter) -> str | None:
    if (name := next(iter(campaign.top_reasons), None)) is None:
        return None
    return t("call_reason", reason=t.with_direction(name, campaign.reason_ways.get(name)))


def shortfall_cause(campaign: Campaign, t: Formatter) -> str | None:
    """Say what may have kept a list below its budget."""
    if campaign.targets >= campaign.budget:
        return None
    if campaign.is_capped or campaign.ranked_by == "uplift":
        cause = "cost" if campaign.is_capped else "uplift"
    elif campaign.ranked_by == "profit":
        cause = "profit_and_votes" if campaign.min_votes else "profit"
    else:
        cause = "votes" if campaign.min_votes else "excluded"
    return t(f"short_{cause}", votes=campaign.min_votes)
