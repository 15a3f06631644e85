"""Whether the campaigns paid: subscribers and revenue kept against their cost, by month and by offer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from c45core.campaign.confidence import critical_value
from c45core.campaign.costs import Cost, acceptance_rates, cost_of
from c45core.campaign.effect import Arms, Effect, arms_by_month, compare_arms
from c45core.campaign.record import Prices, read_campaign
from c45core.campaign.settings import CampaignSettings
from c45core.engine.database import Database, Record
from c45core.reading.names import find_name
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import list_snapshots, snapshot_view

VALUES = "campaign_values"


@dataclass(frozen=True)
class Span:
    """A figure with its 95% interval, which holds at every look."""

    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def times(self, factor: float, less: float = 0) -> "Span":
        return Span(*(factor * one - less for one in (self.value, self.low, self.high)))


@dataclass(frozen=True)
class Return:
    effect: Effect
    kept: Span
    revenue: Span | None  # without a value for each month there is none
    cost: Cost | None
    net: Span | None  # there is none until the user has said for how many months a value counts
    accepted: float | None  # of those whose answer is on record


@dataclass(frozen=True)
class Returns:
    months: dict[str, Return]
    pooled: Return
    offers: dict[str, Return]  # pooled; empty unless one has a name
    last_offers: dict[str, Return]  # the same for the newest month alone
    expected: Span | None  # the net return of the list that is still open, by the pooled effect
    value_months: float | None  # the period of all revenue, if the user has stated one


def campaign_returns(
    db: Database, settings: CampaignSettings, contract: Contract, up_to: str | None = None
) -> Returns | None:
    """None until a used list has targets, controls and outcomes. `up_to` has the open list."""
    if not db.can.campaign_history:
        return None
    worth = settings.worth(contract)
    listed = {
        row["month"] for row in db.local.records("campaigns") if row["month"] <= (up_to or row["month"])
    }
    valued = [
        one
        for one in list_snapshots(db)
        if one.name in listed and worth and find_name(worth.name, one.columns)
    ]
    context = {"values": VALUES if valued else None, "source": worth and source_of(worth.name)}
    with db.temporary(VALUES):
        if worth and valued:
            snapshot_view(db, VALUES, valued, contract.with_columns({worth.name: "number"}), [worth.name])
        rows = [
            row
            for row in db.rows("campaign/results.arms", **context)
            if row["month"] in listed and row["is_used"]
        ]
        is_open = up_to in {one.name for one in valued} - {row["month"] for row in rows}
        at_risk = db.row("campaign/results.at_risk", month=up_to, **context)["at_risk"] if is_open else None
    if not (months := arms_by_month(rows)):
        return None
    offers = sorted({row["offer"] for row in rows})
    books = _Books(
        db.rows("campaign/results.contacted"),
        {month: _prices(db, month, settings) for month in months},
        {one.name for one in valued},
        settings.value_months,
        len(offers),
    )
    pooled, last = books.balance(rows), max(months)
    assert pooled is not None

    def by_offer(month: str | None) -> dict[str, Return]:
        found = {offer: books.balance(rows, month, offer) for offer in offers if any(offers)}
        return {offer: one for offer, one in found.items() if one}

    returns = Returns(
        {month: one for month in months if (one := books.balance(rows, month))},
        pooled,
        by_offer(None),
        by_offer(last),
        None,
        settings.value_months,
    )
    campaign = read_campaign(db, up_to) if up_to else None
    if (
        campaign is None
        or at_risk is None
        or not settings.value_months
        or pooled.effect.verdict == "too_small"
    ):
        return returns
    # The share of would-be leavers that is kept, and the cost of a target, stay as they were.
    effect = pooled.effect
    share = pooled.kept.times(1 / (effect.targets * max(effect.control_churn, 1e-9)))
    cost = pooled.cost.amount / effect.targets * campaign.targets if pooled.cost else 0
    return replace(returns, expected=share.times(at_risk * settings.value_months, less=cost))


def _prices(db: Database, month: str, settings: CampaignSettings) -> Prices:
    """Those of the time, unless none was set yet."""
    campaign, today = read_campaign(db, month), Prices.of(settings)
    return campaign.prices if campaign and campaign.prices and campaign.prices.are_set else today


@dataclass(frozen=True)
class _Books:
    contacted: Sequence[Record]
    prices: dict[str, Prices]
    valued: set[str]  # the months whose extracts have the value
    value_months: float | None
    count_offers: int

    def balance(
        self, rows: Sequence[Record], month: str | None = None, offer: str | None = None
    ) -> Return | None:
        def is_meant(row: Record) -> bool:
            return month in (None, row["month"]) and offer in (None, row["offer"])

        if not (arms := arms_by_month([*filter(is_meant, rows)])):
            return None
        # The more offers there are, the likelier it is that one of them is lucky.
        comparisons = 1 if offer is None else self.count_offers
        effect = compare_arms(list(arms.values()), month, comparisons)
        contacted = [row for row in self.contacted if is_meant(row) and row["month"] in arms]
        cost = cost_of(contacted, self.prices, acceptance_rates(self.contacted))
        revenue = None
        if arms.keys() <= self.valued:
            saved = saved_per_target(list(arms.values()), comparisons)
            revenue = saved.times(effect.targets * (self.value_months or 1))
        answered = sum(row["answered"] for row in contacted)
        return Return(
            effect,
            Span(effect.reduction, effect.low, effect.high).times(effect.targets),
            revenue,
            cost,
            revenue.times(1, less=cost.amount) if revenue and cost and self.value_months else None,
            sum(row["accepted"] for row in contacted) / answered if answered else None,
        )


def saved_per_target(months: Sequence[Arms], comparisons: int = 1) -> Span:
    """The value that a control takes away, less that of a target. Months are weighted as for the effect."""
    saved = variance = 0.0
    for arms in months:
        share = arms.weight / sum(one.weight for one in months)
        saved += share * (arms.control_loss / arms.control - arms.target_loss / arms.targets)
        of_targets = _variance(arms.target_loss, arms.target_squares, arms.targets)
        # A few controls, of whom hardly any left, would pass for a precise figure.
        of_control = max(_variance(arms.control_loss, arms.control_squares, arms.control), of_targets)
        variance += share**2 * (of_targets / arms.targets + of_control / arms.control)
    margin = critical_value([arms.weight for arms in months], comparisons) * math.sqrt(variance)
    return Span(saved, saved - margin, saved + margin)


def _variance(total: float, squares: float, count: int) -> float:
    return max(squares - total**2 / count, 0) / max(count - 1, 1)
