"""Selecting and storing a month's target list and its control group."""

from dataclasses import replace
from itertools import groupby, islice
from operator import itemgetter

from c45core.campaign.candidates import Candidates, find_candidates, is_too_late
from c45core.campaign.list_columns import included_names
from c45core.campaign.notes import list_notes
from c45core.campaign.ranking import Ranking, choose_ranking
from c45core.campaign.record import (
    Campaign,
    GroupCounts,
    Prices,
    forget_replaced_file,
    read_campaign,
    record_campaign,
)
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.strategies import create_selection
from c45core.engine.database import Database, Record, Relation
from c45core.errors import InputError
from c45core.ingest.id_lists import read_do_not_contact_list
from c45core.progress import stage
from c45core.scores.ranked_month import RankedMonth
from c45core.scores.reasons import create_reasons
from c45core.warehouse.contract import MIN_SHARING, Contract
from c45core.warehouse.snapshots import Snapshot, get_snapshot
from c45core.wording import Message

TOP_REASONS = 8
# A reason's direction, such as "high", is reported if at least this share of its mentions agree on it.
USUAL_DIRECTION_SHARE = 0.6


def select_targets(
    db: Database, ranked: RankedMonth, settings: CampaignSettings, contract: Contract, horizon: int = 1
) -> Campaign:
    """Select and store the month's list. A list that was delivered or contacted is frozen, and stays."""
    if is_too_late(db, ranked.month):
        raise InputError(
            f"The outcomes of {ranked.month} are known, so it is too late for a target list. "
            "Run the current extract."
        )
    snapshot = get_snapshot(db, ranked.month)
    forget_replaced_file(db, snapshot)
    if (stored := read_campaign(db, ranked.month)) and stored.is_used:
        return _update_frozen_list(db, stored, snapshot, settings, contract)
    # These two refuse bad settings, so they come before any work.
    settings.votes_needed(len(ranked.members))
    include = included_names(settings, snapshot, contract)

    with (
        stage(0.35),
        choose_ranking(db, ranked, settings, contract) as ranking,
        find_candidates(db, ranked, settings, contract, horizon) as candidates,
    ):
        selection = create_selection(db, ranked, candidates, ranking.policy, settings, contract)
    with selection:
        with stage(0.5, units=candidates.places):
            reasons = create_reasons(db, ranked, selection)
        with reasons:
            campaign = _summarise(db, ranked, settings, ranking, candidates, selection, reasons)
            notes = (*list_notes(db, campaign, snapshot, settings, candidates, horizon), *ranking.notes)
            campaign = replace(campaign, include=include, notes=notes)
            with db.local.transaction():
                _store_selection(db, ranked, selection, reasons, settings.control_share)
                record_campaign(db, campaign, snapshot)
    if stored and stored.model_version != campaign.model_version:
        replaced = Message("list_replaced", {"version": stored.model_version, "month": ranked.month})
        return replace(campaign, notes=(*notes, replaced))
    return campaign


def _update_frozen_list(
    db: Database, stored: Campaign, snapshot: Snapshot, settings: CampaignSettings, contract: Contract
) -> Campaign:
    """Withdraw the targets who have since joined the do-not-contact list, and note why the rest stays.

    A withdrawn target still counts in the results, since the call may be why they asked to be left alone.
    """
    key = "list_frozen_contacted" if stored.contacted else "list_frozen_delivered"
    notes = [Message(key, {"month": stored.month})]
    withdrawn = 0
    if settings.do_not_contact is not None:
        with read_do_not_contact_list(db, settings.do_not_contact, snapshot, contract) as ids:
            withdrawn = db.local.execute("campaign/record.withdraw", month=stored.month, ids=ids)
    if withdrawn:
        notes.append(Message("list_withdrawn", {"count": withdrawn}))
    return replace(stored, withdrawn=stored.withdrawn + withdrawn, notes=(*stored.notes, *notes))


def _store_selection(
    db: Database, ranked: RankedMonth, selection: Relation, reasons: Relation, control_share: float
) -> None:
    db.store(
        "selections",
        {"month": ranked.month},
        "campaign/selection_rows",
        month=ranked.month,
        selection=selection,
        reasons=reasons,
        table=ranked.scores,
        control_chance=control_share,
    )
    if db.can.campaign_history:  # Without a history, the seeded hash alone assigns the control group.
        db.local.execute("campaign/record.fix_controls", month=ranked.month, selection=selection)


def _summarise(
    db: Database,
    ranked: RankedMonth,
    settings: CampaignSettings,
    ranking: Ranking,
    candidates: Candidates,
    selection: Relation,
    reasons: Relation,
) -> Campaign:
    counts, by_profit = candidates.counts, settings.ranks_by_profit
    totals = db.row("campaign/counts.selection", selection=selection)
    mentions = db.rows("campaign/counts.reasons", selection=selection, reasons=reasons)
    by_attribute = groupby(mentions, itemgetter("attribute"))
    top_reasons = {name: list(rows) for name, rows in islice(by_attribute, TOP_REASONS)}
    is_capped = totals["targets"] < totals.pop("uncapped_targets")
    expected_profit = totals.pop("expected_profit")
    return Campaign(
        month=ranked.month,
        model_version=ranked.model_version,
        id_name=ranked.id_name,
        ranked_by="uplift" if ranking.policy.advice else "profit" if by_profit else "probability",
        ranking=ranking.reason,
        voters=len(ranked.members),
        min_votes=settings.votes_needed(len(ranked.members)),
        subscribers=counts.subscribers,
        open_subscribers=counts.open_subscribers,
        open_leavers=round(counts.open_leavers, 2),
        excluded_leavers=counts.leavers,
        excluded_stayers=counts.stayers,
        excluded_do_not_contact=counts.do_not_contact,
        excluded_cooling_off=counts.cooling_off + counts.awaiting_outcome,
        excluded_ineligible=counts.ineligible,
        excluded_second_lines=counts.second_lines,
        budget=sum(candidates.budgets.values()),
        is_capped=is_capped or bool(settings.max_cost and not totals["targets"]),
        expected_profit=expected_profit or (0.0 if by_profit else None),
        top_reasons={name: rows[0]["total"] for name, rows in top_reasons.items()},
        reason_ways={name: way for name, rows in top_reasons.items() if (way := _usual_direction(rows))},
        offers=_counts_by(db, selection, "offer") if settings.offers else {},
        groups=_budget_groups(db, selection, candidates.budgets) if settings.budget_by else {},
        prices=Prices.of(settings),
        notes=(),
        **totals,
    )


def _usual_direction(mentions: list[Record]) -> str | None:
    """Return `high`, `low`, `missing` or `=value`, if most of an attribute's mentions agree on it."""
    commonest = mentions[0]
    way, targets = commonest["way"], commonest["targets"]
    # A value that only a few targets share could point to a person.
    is_shown = way != "typical" and (targets >= MIN_SHARING or not way.startswith("="))
    return str(way) if is_shown and targets >= USUAL_DIRECTION_SHARE * commonest["total"] else None


def _counts_by(db: Database, selection: Relation, column: str) -> dict[str, GroupCounts]:
    rows = db.rows("campaign/counts.by_column", selection=selection, column=column)
    return {row["name"]: GroupCounts(row["targets"], row["control"]) for row in rows}


def _budget_groups(db: Database, selection: Relation, budgets: dict[str, int]) -> dict[str, GroupCounts]:
    counts, empty = _counts_by(db, selection, "budget_group"), GroupCounts(0, 0)
    return {name: replace(counts.get(name, empty), budget=budget) for name, budget in budgets.items()}
