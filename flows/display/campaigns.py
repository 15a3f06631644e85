"""A list and what campaigns earned, as the summaries give them."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from c45core.campaign.offer_conclusions import OfferConclusion
from c45core.campaign.record import Campaign
from c45core.campaign.returns import Estimate, Return, Returns
from c45core.outcomes.settings import Period
from c45core.warehouse.contract import MIN_SHARING
from c45core.wording import Message, tr
from flows.display.describe import figure
from flows.display.summary import Summary, Table, headers, paragraph


def campaign_summary(
    campaign: Campaign, expected: Estimate | None, period: Period, conclusions: Sequence[OfferConclusion] = ()
) -> Summary:
    """`expected` is the list's return by the measured effect. It is shown in place of an assumed profit."""
    profit = None if expected else campaign.expected_profit
    text = paragraph(
        tr("summary_list", count=campaign.targets, leavers=campaign.expected_leavers, period=period.message),
        profit is not None and tr("summary_profit", profit=profit),
        campaign.control and tr("summary_control", count=campaign.control),
    )
    # A group of a few may be named after a person.
    groups = {name: part for name, part in campaign.groups.items() if part.targets >= MIN_SHARING}
    record = asdict(replace(campaign, groups=groups)) | {"notes": [*map(str, campaign.notes)]}
    del record["curve"]  # The report draws it.
    summary = Summary([("list", text)], notes=[*campaign.notes], data={"campaign": record})
    if campaign.offers:
        offers = [
            tr("summary_offer", offer=name, count=part.targets) for name, part in campaign.offers.items()
        ]
        summary.facts.append(("offers", tr("comma").join(offers)))
    if campaign.random_offers_message:
        summary.facts.append(("offers", campaign.random_offers_message.worded()))
    if conclusions:
        summary.facts += [("offers", one.message.worded()) for one in conclusions if one.verdict != "untried"]
        summary.data["offer_conclusions"] = [
            {"offer": one.offer, "verdict": one.verdict} for one in conclusions
        ]
    if campaign.ranking:
        summary.facts.append(("ranking", campaign.ranking.worded()))
    if expected:
        proven = tr("summary_expected_return", amount=_interval(expected))
        unproven = tr("summary_expected_unproven", low=expected.low, high=expected.high)
        summary.facts.append(("expected", proven if expected.excludes_zero else unproven))
        summary.data["expected_return"] = asdict(expected)
    return summary


def returns_summary(returns: Returns, months: list[str]) -> Summary:
    """Describe the campaigns of these months, and of all months pooled."""
    shown = {month: returns.months[month] for month in months}
    if returns.pooled.effect.months > 1:
        shown[tr("summary_pooled", count=returns.pooled.effect.months)] = returns.pooled
    summary = Summary([("campaign", one.effect.message.worded()) for one in shown.values()])
    # The pooled return is the one to act on, since a single month's is mostly noise.
    for name, one in [*shown.items()][-1:]:
        if one.revenue or one.cost:
            summary.facts.append(
                ("return", _describe_return(name, one, returns.span or Message("span_months", {"months": 1})))
            )
    if returns.pooled.revenue and returns.span is None:
        summary.next_steps.append(Message("value_unstated"))
    if returns.offers:
        summary.tables.append(_offers_table(returns))
    summary.data = {
        "effects": [asdict(one.effect) for one in shown.values()],
        "returns": [asdict(one) for one in shown.values()],
        "offer_returns": [{"offer": offer or None} | asdict(one) for offer, one in returns.offers.items()],
        "value_months": returns.value_months,
    }
    return summary


def _offers_table(returns: Returns) -> Table:
    rows = [
        [
            offer or tr("summary_unnamed_offer"),
            f"{one.effect.targets:,}",
            figure(one.accepted, ".0%"),
            _interval(one.kept),
            figure(one.cost.amount if one.cost else None, ",.0f"),
            _net_cell(one.net) if one.net else "-",
        ]
        for offer, one in returns.offers.items()
    ]
    columns = headers("offer", "targets", "accepted", "kept", "cost", "net")
    return Table(tr("summary_offers_title"), columns, rows, (0,))


def _describe_return(name: str, one: Return, span: Message) -> str:
    return paragraph(
        tr("summary_kept", name=name, kept=_interval(one.kept)),
        one.revenue and tr("summary_revenue", revenue=_interval(one.revenue), span=span),
        one.cost
        and tr("summary_cost_assumed" if one.cost.is_assumed else "summary_cost", cost=one.cost.amount),
        one.net and _net_sentence(one.net),
    )


def _net_sentence(net: Estimate) -> str:
    if net.excludes_zero:
        return tr("summary_net", net=_interval(net))
    return tr("summary_net_unproven", low=net.low, high=net.high)


def _net_cell(net: Estimate) -> str:
    return (
        _interval(net) if net.excludes_zero else tr("summary_net_unproven_cell", low=net.low, high=net.high)
    )


def _interval(estimate: Estimate) -> str:
    return tr("summary_interval", value=estimate.value, low=estimate.low, high=estimate.high)
