"""Selecting and storing a month's target list and its control group."""

from dataclasses import replace

from c45core.campaign.budget_curve import curve_points
from c45core.campaign.candidates import ListRequest, find_candidates, is_too_late
from c45core.campaign.list_columns import included_names
from c45core.campaign.ranking import choose_ranking
from c45core.campaign.record import Campaign, forget_replaced_file, read_campaign, record_campaign
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.strategies import create_selection
from c45core.campaign.summary import summarise
from c45core.campaign.unlisted import create_unlisted
from c45core.engine.database import ROWS, Database, Relation
from c45core.errors import InputError
from c45core.ingest.id_lists import read_do_not_contact_list
from c45core.progress import stage
from c45core.scores.ranked_month import RankedMonth
from c45core.scores.reasons import create_reasons
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import get_snapshot
from c45core.wording import Message


def select_targets(
    db: Database, ranked: RankedMonth, settings: CampaignSettings, contract: Contract, horizon: int = 1
) -> Campaign:
    """Select and store the month's list. A list that was delivered or contacted is frozen, and stays."""
    if is_too_late(db, ranked.month):
        raise InputError("campaign_too_late", month=ranked.month)
    snapshot = get_snapshot(db, ranked.month)
    request = ListRequest(ranked, snapshot, settings, contract, horizon)
    forget_replaced_file(db, snapshot)
    if (stored := read_campaign(db, ranked.month)) and stored.is_used:
        return _update_frozen_list(db, request, stored)
    # These two refuse bad settings, so they come before any work.
    settings.votes_needed(len(ranked.members))
    included_names(settings, snapshot, contract)

    with stage(0.35), choose_ranking(db, request) as ranking, find_candidates(db, request) as candidates:
        selection = create_selection(db, request, candidates, ranking.policy)
        curve = curve_points(db, request, candidates, ranking.policy, selection)
        unlisted = create_unlisted(db, request, candidates, ranking.policy, selection)
    with selection, unlisted as causes:
        with stage(0.5, units=candidates.places):
            reasons = create_reasons(db, ranked, selection)
        with reasons:
            campaign = summarise(db, request, ranking, candidates, selection, reasons, curve)
            with db.local.transaction():
                _store_selection(db, request, selection, reasons)
                if causes:
                    db.store("unlisted", {"month": ranked.month}, ROWS, table=causes)
                record_campaign(db, campaign, snapshot)
    if stored and stored.model_version != campaign.model_version:
        replaced = Message("list_replaced", {"version": stored.model_version, "month": ranked.month})
        return replace(campaign, notes=(*campaign.notes, replaced))
    return campaign


def _update_frozen_list(db: Database, request: ListRequest, stored: Campaign) -> Campaign:
    """Withdraw the targets who have since joined the do-not-contact list, and note why the rest stays.

    A withdrawn target still counts in the results, since the call may be why they asked to be left alone.
    """
    key = "list_frozen_contacted" if stored.contacted else "list_frozen_delivered"
    notes = [Message(key, {"month": stored.month})]
    withdrawn = 0
    if path := request.settings.do_not_contact:
        key_of_month = {"month": stored.month}
        with (
            read_do_not_contact_list(db, path, request.snapshot, request.contract) as ids,
            db.create_temp_table("campaign/record.withdrawn", ids=ids, **key_of_month) as selections,
        ):
            total = db.count_rows(selections, {"is_withdrawn": True})
            if withdrawn := total - db.row("campaign/record.usage", **key_of_month)["withdrawn"]:
                db.store("selections", key_of_month, ROWS, table=selections)
    if withdrawn:
        notes.append(Message("list_withdrawn", {"count": withdrawn}))
    return replace(stored, withdrawn=stored.withdrawn + withdrawn, notes=(*stored.notes, *notes))


def _store_selection(db: Database, request: ListRequest, selection: Relation, reasons: Relation) -> None:
    month = request.ranked.month
    context = {"request": request, "selection": selection, "reasons": reasons}
    db.store("selections", {"month": month}, "campaign/selection_rows", **context)
    with db.create_temp_table("campaign/record.draws", month=month, selection=selection) as draws:
        db.store("draws", {"month": month}, ROWS, table=draws)
