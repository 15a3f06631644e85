"""Filling the budgets. Each selection strategy in turn fills a share of what the earlier ones left."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from c45core.campaign.candidates import Candidates, ListRequest
from c45core.campaign.settings import CampaignSettings
from c45core.engine.database import Database, TempTable

# A shortlist has room for the budget, twice the expected control group, and this many more. The chance that
# the control group leaves too few of its rows to fill the budget is negligible.
SPARE_ROWS = 200


class Strategy(StrEnum):
    """Each has its query in sql/campaign/strategies/. The value is stored, in `selections.lane`."""

    EXPLORE = "explored"  # at random from everybody, to learn whom offers keep
    RETEST = "retested"  # a random test of every offer, after one seemed to do harm
    BY_UPLIFT = "advised"
    BY_RISK = "ranked"  # or by expected profit


@dataclass(frozen=True)
class OfferPolicy:
    """How targets get their offers: at random, or on the uplift model's advice.

    `advice` has a row for each eligible subscriber: see `best_offers` in sql/campaign/advice.sql.
    """

    random_offers: tuple[str, ...]  # all offers, except those that do harm overall
    advice: TempTable | None = None
    has_seen_harm: bool = False  # so some offer is withheld from some subscribers


def create_selection(
    db: Database, request: ListRequest, candidates: Candidates, policy: OfferPolicy
) -> TempTable:
    """Select the targets and the control group. See fill_budget.sql and selection.sql for the columns."""
    settings, context = request.settings, selection_context(request, candidates, policy)
    fixed_controls = db.row("campaign/record.fixed_controls", month=request.ranked.month)["control"]

    def context_for(share: float, selected: TempTable | None) -> dict[str, Any]:
        budgets = {group: round(share * left) for group, left in _unfilled(db, candidates, selected).items()}
        limits = {
            group: budget + 2 * settings.controls_for(budget) + fixed_controls + SPARE_ROWS
            for group, budget in budgets.items()
        }
        return context | {"budgets": budgets, "limits": limits, "selected": selected}

    (first, share), *others = _budget_shares(policy, settings).items()
    with db.create_temp_table("campaign/fill_budget", strategy=first, **context_for(share, None)) as selected:
        for strategy, share in others:
            selected.append("campaign/fill_budget", strategy=strategy, **context_for(share, selected))
        costs = {offer: settings.contact_cost + cost for offer, cost in settings.offer_costs.items()}
        return db.create_temp_table(
            "campaign/selection", selected=selected, costs=costs, max_cost=settings.max_cost
        )


def selection_context(request: ListRequest, candidates: Candidates, policy: OfferPolicy) -> dict[str, Any]:
    """Return the parameters of the queries that choose among the available subscribers."""
    ranked, settings = request.ranked, request.settings
    return {
        "candidates": candidates,
        "policy": policy,
        "settings": settings,
        "month": ranked.month,
        "salt": f"|{settings.seed}|{ranked.month}|",
        "count_members": len(ranked.members),
        "min_votes": settings.votes_needed(len(ranked.members)),
        "has_households": request.contract.household is not None,
    }


def _budget_shares(policy: OfferPolicy, settings: CampaignSettings) -> dict[Strategy, float]:
    """Return the strategies in the order in which they run, each with its share of the unfilled budget."""
    shares = {Strategy.EXPLORE: settings.explore if policy.random_offers else 0}
    if policy.has_seen_harm:
        # The harm may have been bad luck, or may pass. Only a random test of every offer can show that.
        shares |= {Strategy.RETEST: settings.random_share, Strategy.BY_UPLIFT: 1}
    elif policy.advice:
        shares[Strategy.BY_UPLIFT] = 1 - settings.random_share
    shares[Strategy.BY_RISK] = 1 if policy.random_offers else 0
    return {strategy: share for strategy, share in shares.items() if share}


def _unfilled(db: Database, candidates: Candidates, selected: TempTable | None) -> dict[str, int]:
    """Return how much of each group's budget is left."""
    rows = db.rows("campaign/counts.by_column", selection=selected, column="budget_group") if selected else []
    filled = {row["name"]: row["targets"] for row in rows}
    return {group: budget - filled.get(group, 0) for group, budget in candidates.budgets.items()}
