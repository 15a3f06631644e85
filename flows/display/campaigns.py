"""A list and what campaigns earned, as the summaries give them."""

from dataclasses import asdict, replace

from c45core.campaign.record import Campaign
from c45core.campaign.returns import Estimate, Return, Returns
from c45core.outcomes.settings import Period
from c45core.warehouse.contract import MIN_SHARING
from c45core.wording import say
from flows.display.describe import counted, figure
from flows.display.summary import Summary, Table


def campaign_summary(campaign: Campaign, expected: Estimate | None, period: Period) -> Summary:
    """`expected` is the list's return by the measured effect. It is shown in place of an assumed profit."""
    text = f"{campaign.targets:,} to contact, of whom about {campaign.expected_leavers:,.0f} would leave"
    text += f" {period}"
    if campaign.expected_profit is not None and expected is None:
        text += f"; expected profit {campaign.expected_profit:,.0f}"
    if campaign.voters > 1 and campaign.ranked_by != "uplift":
        models = say("en", f"number_{campaign.voters}")
        text += f"; all {models} models agree on {campaign.consensus:,}"
    if campaign.control:
        text += f"; {campaign.control:,} more held back as a control"
    facts = [("List", text)]
    if campaign.offers:
        facts.append(
            ("Offers", ", ".join(f"{name} {part.targets:,}" for name, part in campaign.offers.items()))
        )
    if campaign.ranking:
        facts.append(("Ranking", str(campaign.ranking)))
    # A group of a few may be named after a person.
    groups = {name: part for name, part in campaign.groups.items() if part.targets >= MIN_SHARING}
    notes = [*map(str, campaign.notes)]
    data = {"campaign": asdict(replace(campaign, groups=groups)) | {"notes": notes}}
    if expected:
        facts.append(("Expected", f"a net return of {_span(expected)}, by the effect measured so far"))
        data["expected_return"] = asdict(expected)
    return Summary(facts, warnings=notes, data=data)


def returns_summary(returns: Returns, months: list[str]) -> Summary:
    """Describe the campaigns of these months, and of all months pooled."""
    shown = {month: returns.months[month] for month in months}
    if returns.pooled.effect.months > 1:
        shown[f"{counted(returns.pooled.effect.months, 'month')} pooled"] = returns.pooled
    summary = Summary([("Campaign", one.effect.message.worded()) for one in shown.values()])
    summary.facts += [
        ("Return", f"{name}: {_money(one, returns.value_months)}")
        for name, one in shown.items()
        if one.revenue or one.cost
    ]
    if returns.pooled.revenue and returns.value_months is None:
        summary.advice.append(say("en", "value_unstated"))
    if returns.offers:
        summary.tables.append(offers_table(returns))
    summary.data = {
        "effects": [asdict(one.effect) for one in shown.values()],
        "returns": [asdict(one) for one in shown.values()],
        "offer_returns": [{"offer": offer or None} | asdict(one) for offer, one in returns.offers.items()],
        "value_months": returns.value_months,
    }
    return summary


def offers_table(returns: Returns) -> Table:
    headers = ["offer", "targets", "accepted", "kept (95%)", "cost", "net return (95%)", "verdict"]
    rows = [
        [
            offer or "(no name)",
            f"{one.effect.targets:,}",
            figure(one.accepted, ".0%"),
            _span(one.kept),
            figure(one.cost.amount if one.cost else None, ",.0f"),
            _span(one.net) if one.net else "-",
            one.effect.verdict_message.worded(),
        ]
        for offer, one in returns.offers.items()
    ]
    return Table("Each offer against its own controls, over all months", headers, rows, ("offer", "verdict"))


def _money(one: Return, value_months: float | None) -> str:
    months = value_months or 1
    period = "one month" if months == 1 else f"{months:g} months"
    parts = [f"{_span(one.kept)} kept"]
    parts += [f"worth {_span(one.revenue)} over {period}"] if one.revenue else []
    parts += [f"cost {'about ' if one.cost.is_assumed else ''}{one.cost.amount:,.0f}"] if one.cost else []
    return "; ".join(parts + ([f"net {_span(one.net)}"] if one.net else []))


def _span(span: Estimate) -> str:
    return f"{span.value:z,.0f} ({span.low:z,.0f} to {span.high:z,.0f})"
