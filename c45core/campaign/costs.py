"""What the contacts with a month's targets cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from c45core.campaign.record import Prices
from c45core.engine.database import Record


@dataclass(frozen=True)
class Cost:
    amount: float
    is_assumed: bool  # in part, since it is not on record who was reached, or who accepted


def acceptance_rates(contacted: Sequence[Record]) -> dict[str, float]:
    """By the offer that was made, as far as it is on record."""
    answered = {row["made"] for row in contacted if row["answered"]}
    return {
        offer: sum(row["accepted"] for row in rows) / sum(row["answered"] for row in rows)
        for offer in answered
        for rows in [[row for row in contacted if row["made"] == offer]]
    }


def cost_of(
    contacted: Sequence[Record], prices: Mapping[str, Prices], rates: Mapping[str, float]
) -> Cost | None:
    """A contact's own cost counts where its file gave one. None if nothing tells of any cost."""
    if not any(row["priced"] or prices[row["month"]].are_set for row in contacted):
        return None
    amount, is_assumed = 0.0, False
    for row in contacted:
        its = prices[row["month"]]
        offer = its.offers.get(row["made"], its.offers.get(row["offer"], 0))
        rate = rates.get(row["made"], its.acceptance_rate or 1)
        accepted = row["unpriced_accepted"] + rate * row["unpriced_unanswered"]
        amount += row["cost"] + its.contact * row["unpriced"] + offer * accepted
        is_assumed |= bool(row["is_assumed"] or (offer and row["unpriced_unanswered"]))
    return Cost(amount, is_assumed)
