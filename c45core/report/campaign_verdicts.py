"""The verdicts on past campaigns: whether they have paid, and which offer to use."""

from c45core.campaign.offer_conclusions import OfferConclusion
from c45core.campaign.returns import Return
from c45core.report.data import ReportData
from c45core.report.formatting import Formatter
from c45core.report.verdict import Tone, Verdict, verdict

FAILED = ("no_effect", "loses_money", "harms")


def has_it_paid(data: ReportData, t: Formatter) -> Verdict:
    """Only a result that is unlikely to be chance gets a number in its headline."""
    if data.returns is None:
        return _unmeasured(data, t)
    pooled, months = data.returns.pooled, t.months(sorted(data.returns.months))
    effect, net = pooled.effect, pooled.net
    kept = _kept(pooled, months, t)
    if net is None:
        lacking = "value" if pooled.revenue is None else "cost" if pooled.cost is None else "months"
        headline = t(f"paid_{effect.verdict}")
        tones: dict[str, Tone] = {"fewer_left": "good", "more_left": "bad"}
        return verdict(headline, kept, t(f"paid_needs_{lacking}"), tone=tones.get(effect.verdict, "care"))
    basis = t("paid_period", span=data.returns.span)
    if pooled.cost and pooled.cost.is_assumed:
        basis = t.join([basis, t("paid_cost_assumed")])
    span = t.money_range(net.low, net.high)
    if not is_proven(pooled):
        estimate = t("paid_estimate", amount=t.money(net.value), range=span)
        return verdict(t("paid_unproven"), kept, estimate, basis, tone="care")
    return verdict(
        t("paid_yes" if net.value > 0 else "paid_no", amount=t.money(abs(net.value))),
        kept,
        t("paid_range", range=span),
        basis,
        tone="good" if net.value > 0 else "bad",
    )


def is_proven(result: Return) -> bool:
    """Whether the net return is clearly a gain or clearly a loss."""
    return bool(result.net and result.net.excludes_zero and result.effect.verdict != "too_small")


def _kept(pooled: Return, months: str, t: Formatter) -> str:
    kept = pooled.kept
    span = t.count_range(*sorted((abs(kept.low), abs(kept.high))))
    return t(f"kept_{pooled.effect.verdict}", months=months, count=round(abs(kept.value)), range=span)


def _unmeasured(data: ReportData, t: Formatter) -> Verdict:
    """Say why no campaign has a result."""
    if not data.stores_campaigns:
        return verdict(t("paid_unmeasured"), t("paid_on_cluster"))
    lists = [(month, month.campaign) for month in data.history if month.campaign and month.campaign.targets]
    if not lists:
        return verdict(t("paid_no_campaign"), t("paid_how"))
    if not (data.snapshot.month and data.snapshot.has_ids):
        return verdict(t("paid_unmeasured"), t("paid_needs_month_and_id"))
    if not (controlled := [(month, campaign) for month, campaign in lists if campaign.control]):
        return verdict(t("paid_unmeasured"), t("paid_needs_control"), tone="care")
    if unrecorded := [month.name for month, campaign in controlled if month.outcome and not campaign.is_used]:
        remedy = t("paid_needs_contacts", month=t.month(unrecorded[-1]), name=unrecorded[-1])
        return verdict(t("paid_unmeasured"), remedy, tone="care")
    if awaited := [month.name for month, _ in controlled if not month.outcome]:
        return verdict(t("paid_too_early"), t("paid_awaits", month=t.month(awaited[0])))
    return verdict(t("paid_unmeasured"), t("paid_needs_outcomes"))


def which_offer(data: ReportData, t: Formatter) -> Verdict:
    if not data.offers:
        return verdict(t("offer_unnamed"), t("offer_how_to_name") if data.stores_campaigns else None)
    if not data.stores_campaigns:
        return verdict(t("offer_unmeasured"), t("offer_on_cluster"))
    if all(each.verdict == "untried" for each in data.offers):
        return verdict(t("offer_untried"), t("offer_as_listed") if data.has_list else None)
    proven = t("comma").join(each.offer for each in data.offers if each.is_proven)
    failed = t("comma").join(each.offer for each in data.offers if each.verdict in FAILED)
    tone: Tone
    if proven:
        key, tone = ("offer_keep_and_change", "care") if failed else ("offer_keep", "good")
    else:
        key, tone = ("offer_change", "bad") if failed else ("offer_keep_testing", "care")
    lines = tuple((each.offer, _conclusion(each, data, t)) for each in data.offers)
    return Verdict(t(key, proven=proven, failed=failed), tone=tone, by_subject=lines)


def _conclusion(conclusion: OfferConclusion, data: ReportData, t: Formatter) -> str:
    finding = conclusion.finding.worded(t.language)
    if conclusion.verdict == "pays" and data.returns:  # Here a sum needs its currency and its months.
        amount = t.money(conclusion.finding.values["net"])
        finding = t("offer_pays", amount=amount, span=data.returns.span)
    return t.join([finding, conclusion.action.worded(t.language)])
