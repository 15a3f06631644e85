"""Filling the budgets: a share from everybody, then by the uplift tree's advice, and the rest by risk."""

from dataclasses import dataclass
from typing import Literal

from c45core.campaign.settings import CampaignSettings
from c45core.campaign.votes import CANDIDATES, VOTES, CandidateCounts
from c45core.engine.database import Database
from c45core.scores.ranked_month import RankedMonth
from c45core.warehouse.contract import Contract

LANES = "campaign_lanes"
# With twice the expected controls, this many more rows hold a full list beyond all chance.
LUCK = 200

Lane = Literal["explored", "retested", "advised", "ranked"]


@dataclass(frozen=True)
class OfferPolicy:
    """The offers that are dealt at random, and the uplift tree's advice once it has earned its place.

    That table has a row for each `subscriber_id` whom the tree speaks for: the best `offer` with its `effect`
    and `gain`, and `is_at_harm` if one of `offers` clearly drives such subscribers away.
    """

    offers: dict[str, float]  # with their costs
    dealt: tuple[str, ...]
    advice: str | None = None
    has_seen_harm: bool = False  # so some offer is withheld from some subscribers


def keep_selection(
    db: Database,
    into: str,
    ranked: RankedMonth,
    ballot: CandidateCounts,
    deal: OfferPolicy,
    settings: CampaignSettings,
    contract: Contract,
) -> None:
    settled = db.row("campaign/totals.settled", month=ranked.month)["control"]
    lanes: dict[Lane, float] = {"explored": settings.explore if deal.dealt else 0}
    if deal.has_seen_harm:
        # The harm may have been bad luck, or may pass. Only a random test of every offer can show that.
        lanes |= {"retested": settings.random_share, "advised": 1}
    elif deal.advice:
        lanes["advised"] = 1 - settings.random_share
    lanes["ranked"] = 1 if deal.dealt else 0
    left, taken = ballot.budgets, None
    with db.temporary(LANES):
        for lane, share in ((lane, share) for lane, share in lanes.items() if share):
            if taken:
                parts = db.rows("campaign/totals.parts", selection=LANES, by="budget_group")
                left = left | {row["part"]: ballot.budgets[row["part"]] - row["targets"] for row in parts}
            budgets = {group: round(share * budget) for group, budget in left.items()}
            (db.append if taken else db.keep)(
                LANES,
                "campaign/lane",
                lane=lane,
                taken=taken,
                budgets=budgets,
                reaches={
                    group: budget + 2 * settings.controls_for(budget) + settled + LUCK
                    for group, budget in budgets.items()
                },
                candidates=CANDIDATES,
                votes=VOTES,
                advice=deal.advice,
                offers=tuple(deal.offers) if lane == "retested" else deal.dealt,
                month=ranked.month,
                salt=f"|{settings.seed}|{ranked.month}|",
                voters=len(ranked.models),
                min_votes=settings.votes_needed(len(ranked.models)),
                by_profit=settings.ranking_worth is not None,
                has_values=settings.subscriber_worth is not None,
                has_households=contract.household is not None,
                control_share=settings.control_share,
                random_share=settings.random_share,
            )
            taken = LANES
        costs = {offer: settings.contact_cost + cost for offer, cost in deal.offers.items()}
        db.keep(into, "campaign/selection", lanes=LANES, costs=costs, max_cost=settings.max_cost)
