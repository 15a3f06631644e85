"""Whether the campaigns paid: subscribers and revenue kept against their cost, by month and by offer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from c45core.campaign.effect import Arms, Effect, arms_by_month, compare_arms, critical_value, read_arms
from c45core.campaign.record import Prices, read_campaign
from c45core.campaign.settings import CampaignSettings
from c45core.engine.database import Database, Record
from c45core.lifetime.record import list_forecasts
from c45core.reading.names import find_name
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.published import rows_as_published
from c45core.warehouse.retention import first_kept_month, is_dropped
from c45core.warehouse.snapshots import list_snapshots, snapshots_select
from c45core.wording import Message


@dataclass(frozen=True)
class Estimate:
    """A number with its 95% interval, which stays valid when it is checked every month."""

    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def times(self, factor: float, less: float = 0) -> "Estimate":
        return Estimate(*(factor * number - less for number in (self.value, self.low, self.high)))


@dataclass(frozen=True)
class Cost:
    amount: float
    is_assumed: bool  # in part, since it is not recorded who was reached, or who accepted


@dataclass(frozen=True)
class Return:
    effect: Effect
    kept: Estimate  # subscribers
    revenue: Estimate | None  # None unless every month's extract has the value column
    cost: Cost | None
    net: Estimate | None  # None until the user has set `value_months`
    accepted: float | None  # the share of the targets whose answer is recorded


@dataclass(frozen=True)
class Returns:
    months: dict[str, Return]
    pooled: Return
    offers: dict[str, Return]  # over all months; empty unless an offer has a name
    last_offers: dict[str, Return]  # the same for the newest month alone
    expected: Estimate | None  # the net return of the list that has no outcomes yet, by the pooled effect
    value_months: float | None  # for how many months the revenue is counted, if the user has set it
    span: Message | None  # the same in words, or that it is each subscriber's own lifetime


def campaign_returns(
    db: Database, settings: CampaignSettings, contract: Contract, up_to: str | None = None
) -> Returns | None:
    """Return the results up to a month, or None until a used list has targets, controls and outcomes."""
    results = _Results(db, settings, contract, up_to)
    if (pooled := results.return_of()) is None:
        return None
    by_month = {month: result for month in results.months if (result := results.return_of(month))}
    expected = results.expected_return(pooled, up_to) if up_to else None
    last_offers = results.by_offer(max(by_month))
    return Returns(
        by_month, pooled, results.by_offer(), last_offers, expected, settings.value_months, results.span
    )


def value_span(db: Database, settings: CampaignSettings) -> Message | None:
    """Say for how long a kept subscriber's value counts. None means once, since the user has not said."""
    if settings.lifetime_value and list_forecasts(db):
        return Message("span_lifetime")
    return Message("span_months", {"months": settings.value_months}) if settings.value_months else None


def read_contacted(db: Database) -> list[Record]:
    return rows_as_published(db, "contacted", db.rows("campaign/results.contacted"))


def acceptance_rates(contacted: Sequence[Record]) -> dict[str, float]:
    """Return the share who accepted each offer that was made, among the recorded answers."""
    rates = {}
    for offer in {row["offer_made"] for row in contacted if row["answered"]}:
        rows = [row for row in contacted if row["offer_made"] == offer]
        rates[offer] = sum(row["accepted"] for row in rows) / sum(row["answered"] for row in rows)
    return rates


def saved_per_target(months: Sequence[Arms], comparisons: int = 1) -> Estimate:
    """Return the value lost per control minus the value lost per target, pooled as the effect is."""
    saved = variance = 0.0
    weights = [arms.weight for arms in months]
    for arms in months:
        share = arms.weight / sum(weights)
        saved += share * (arms.control_loss / arms.control - arms.target_loss / arms.targets)
        of_targets = _variance(arms.target_loss, arms.target_squares, arms.targets)
        # A few controls, of whom hardly any left, would otherwise look like a precise measurement.
        of_control = max(_variance(arms.control_loss, arms.control_squares, arms.control), of_targets)
        variance += share**2 * (of_targets / arms.targets + of_control / arms.control)
    margin = critical_value(weights, comparisons) * math.sqrt(variance)
    return Estimate(saved, saved - margin, saved + margin)


class _Results:
    """The results of all used lists, from which the return of any month or offer is computed."""

    def __init__(
        self, db: Database, settings: CampaignSettings, contract: Contract, up_to: str | None
    ) -> None:
        self.db, self.span = db, value_span(db, settings)
        listed = {row["month"] for row in db.local.records("campaigns") if not up_to or row["month"] <= up_to}
        self.valued, self.value_query = _value_query(db, listed, settings, contract)
        rows = read_arms(db, **self.value_query)
        if self.value_query and first_kept_month(db):
            # A month that was dropped before the value column was set has only its counts.
            counted = {row["month"] for row in rows}
            lacking = [row for row in read_arms(db) if row["month"] not in counted]
            rows = sorted([*rows, *lacking], key=lambda row: row["month"])
            self.valued -= {row["month"] for row in lacking}
        self.arms = [row for row in rows if row["month"] in listed and row["is_used"]]
        self.months = list(arms_by_month(self.arms))
        self.offers = sorted({row["offer"] for row in self.arms})
        self.contacted = read_contacted(db) if self.months else []
        self.prices = {month: _prices(db, month, settings) for month in self.months}

    def by_offer(self, month: str | None = None) -> dict[str, Return]:
        offers = self.offers if any(self.offers) else []
        return {offer: result for offer in offers if (result := self.return_of(month, offer))}

    def return_of(self, month: str | None = None, offer: str | None = None) -> Return | None:
        """Return the result of one month or offer. By default, all are pooled."""

        def matches(row: Record) -> bool:
            return month in (None, row["month"]) and offer in (None, row["offer"])

        if not (arms := arms_by_month([*filter(matches, self.arms)])):
            return None
        # The more offers there are, the likelier it is that one of them is lucky.
        comparisons = 1 if offer is None else len(self.offers)
        effect = compare_arms(list(arms.values()), month, comparisons)
        contacted = [row for row in self.contacted if matches(row) and row["month"] in arms]
        cost = self._cost(contacted)
        revenue = None
        if arms.keys() <= self.valued:
            saved = saved_per_target(list(arms.values()), comparisons)
            revenue = saved.times(effect.targets)
        answered = sum(row["answered"] for row in contacted)
        return Return(
            effect,
            Estimate(effect.reduction, effect.low, effect.high).times(effect.targets),
            revenue,
            cost,
            revenue.times(1, less=cost.amount) if revenue and cost and self.span else None,
            sum(row["accepted"] for row in contacted) / answered if answered else None,
        )

    def expected_return(self, pooled: Return, month: str) -> Estimate | None:
        """Forecast the net return of a list that has no outcomes yet.

        It assumes that the share of would-be leavers who are kept, and the cost per target, stay the same.
        """
        effect = pooled.effect
        is_open = month in self.valued - {row["month"] for row in self.arms}
        campaign = read_campaign(self.db, month) if is_open else None
        if not (campaign and self.span) or effect.verdict == "too_small":
            return None
        at_risk = self.db.row("campaign/results.at_risk", month=month, **self.value_query)["at_risk"]
        share_kept = pooled.kept.times(1 / (effect.targets * max(effect.control_churn, 1e-9)))
        cost = pooled.cost.amount / effect.targets * campaign.targets if pooled.cost else 0
        return share_kept.times(at_risk, less=cost)

    def _cost(self, contacted: Sequence[Record]) -> Cost | None:
        """Add up the recorded costs, and price the other contacts. Return None if nothing has a cost."""
        if not any(row["priced"] or self.prices[row["month"]].are_set for row in contacted):
            return None
        rates = acceptance_rates(self.contacted)
        amount, is_assumed = 0.0, False
        for row in contacted:
            price = self.prices[row["month"]]
            offer_cost = price.offers.get(row["offer_made"], price.offers.get(row["offer"], 0))
            rate = rates.get(row["offer_made"], price.acceptance_rate or 1)
            accepted = row["unpriced_accepted"] + rate * row["unpriced_unanswered"]
            amount += row["cost"] + price.contact * row["unpriced"] + offer_cost * accepted
            is_assumed |= bool(row["is_assumed"] or (offer_cost and row["unpriced_unanswered"]))
        return Cost(amount, is_assumed)


def _value_query(
    db: Database, months: set[str], settings: CampaignSettings, contract: Contract
) -> tuple[set[str], dict[str, object]]:
    """Return the months that have the value column, and the parameters with which the queries read it."""
    value = settings.revenue_value(contract)
    snapshots = [
        snapshot
        for snapshot in list_snapshots(db, with_dropped=True)
        if value and snapshot.name in months and find_name(value.name, snapshot.columns)
    ]
    kept = [snapshot for snapshot in snapshots if not is_dropped(db, snapshot.month)]
    if not (value and snapshots):
        return set(), {}
    select = snapshots_select(
        db, kept or list_snapshots(db)[-1:], contract.with_columns({value.name: "number"}), [value.name]
    )
    return {snapshot.name for snapshot in snapshots}, {
        "values": select,
        "source": source_of(value.name),
        "settings": settings,
    }


def _prices(db: Database, month: str, settings: CampaignSettings) -> Prices:
    """Return the prices with which the month's list was made, or today's if none was set then."""
    campaign, today = read_campaign(db, month), Prices.of(settings)
    return campaign.prices if campaign and campaign.prices and campaign.prices.are_set else today


def _variance(total: float, squares: float, count: int) -> float:
    return max(squares - total**2 / count, 0) / max(count - 1, 1)
