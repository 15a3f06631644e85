"""The month's target list and its control group: selected and stored."""

from dataclasses import replace
from itertools import groupby, islice
from operator import itemgetter

from c45core.campaign.frozen import keep_frozen
from c45core.campaign.list_files import included_names
from c45core.campaign.notes import list_notes
from c45core.campaign.ranking import chosen_ranking
from c45core.campaign.record import Campaign, Part, Prices, forget_other_file, read_campaign, record_campaign
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.strategies import keep_selection
from c45core.campaign.votes import CandidateCounts, is_too_late, vote
from c45core.engine.database import Database, Record
from c45core.errors import InputError
from c45core.progress import stage
from c45core.scores.ranked_month import RankedMonth
from c45core.scores.reasons import keep_reasons
from c45core.warehouse.contract import MIN_SHARING, Contract
from c45core.warehouse.snapshots import get_snapshot

SELECTION = "campaign_selection"
REASONS = "campaign_reasons"
TOP_REASONS = 8


def select_targets(
    db: Database,
    ranked: RankedMonth,
    settings: CampaignSettings,
    contract: Contract,
    horizon: int = 1,
) -> Campaign:
    """Select and store the month's list. One that has been acted on is kept as it is."""
    if is_too_late(db, ranked.month):
        raise InputError(
            f"The outcomes of {ranked.month} are known, so it is too late for a target list. "
            "Run the current extract."
        )
    snapshot = get_snapshot(db, ranked.month)
    forget_other_file(db, snapshot)
    if (stored := read_campaign(db, ranked.month)) and stored.is_used:
        return keep_frozen(db, stored, snapshot, settings, contract)
    min_votes = settings.votes_needed(len(ranked.models))
    include = included_names(settings, snapshot, contract)

    key = {"month": ranked.month}
    with db.temporary(SELECTION, REASONS):
        with (
            stage(0.35),
            chosen_ranking(db, ranked, settings, contract) as ranking,
            vote(db, ranked, settings, contract, horizon) as ballot,
        ):
            deal = ranking.deal
            keep_selection(db, SELECTION, ranked, ballot, deal, settings, contract)
        with stage(0.5, units=ballot.places):
            keep_reasons(db, ranked, SELECTION, REASONS)
        totals = db.row("campaign/totals.selection", selection=SELECTION)
        mentions = groupby(
            db.rows("campaign/totals.reasons", selection=SELECTION, reasons=REASONS), itemgetter("attribute")
        )
        top_reasons = {name: list(rows) for name, rows in islice(mentions, TOP_REASONS)}
        campaign = Campaign(
            month=ranked.month,
            model_version=ranked.model_version,
            id_name=ranked.id_name,
            ranked_by="uplift" if deal.advice else "profit" if settings.ranking_worth else "probability",
            voters=len(ranked.models),
            min_votes=min_votes,
            subscribers=ballot.subscribers,
            excluded_leavers=ballot.leavers,
            excluded_do_not_contact=ballot.do_not_contact,
            excluded_cooling_off=ballot.cooling_off + ballot.awaiting_outcome,
            budget=ballot.budget,
            targets=totals["targets"],
            control=totals["control"],
            consensus=totals["consensus"],
            expected_leavers=totals["expected_leavers"],
            expected_profit=totals["expected_profit"] or (0.0 if settings.ranking_worth else None),
            top_reasons={name: rows[0]["in_all"] for name, rows in top_reasons.items()},
            reason_ways={name: way for name, rows in top_reasons.items() if (way := _usual_way(rows))},
            excluded_ineligible=ballot.ineligible,
            notes=(),
            excluded_stayers=ballot.stayers,
            open_subscribers=ballot.open_subscribers,
            open_leavers=round(ballot.open_leavers, 2),
            excluded_second_lines=ballot.second_lines,
            offers=_parts(db, "offer") if any(deal.offers) else {},
            groups=_groups(db, ballot) if settings.budget_by else {},
            prices=replace(Prices.of(settings), offers=deal.offers),
            include=include,
            is_capped=totals["targets"] < totals["uncapped"]
            or bool(settings.max_cost and not totals["targets"]),
            explored=totals["explored"],
            retested=totals["retested"],
            advised=totals["advised"],
            expected_kept=totals["expected_kept"],
            ranking=ranking.reason,
        )
        notes = (*list_notes(db, campaign, snapshot, settings, ballot, horizon), *ranking.notes)
        campaign = replace(campaign, notes=notes)
        with db.local.transaction():
            tables = {"selection": SELECTION, "reasons": REASONS, "table": ranked.scores}
            db.store(
                "selections",
                key,
                "campaign/selection_rows",
                control_chance=settings.control_share,
                **key,
                **tables,
            )
            if db.can.campaign_history:  # A cluster keeps no record. There the hash alone decides.
                db.append("draws", "campaign/totals.new_controls", selection=SELECTION, **key)
            record_campaign(db, campaign, snapshot)
    if stored and stored.model_version != campaign.model_version:
        replaced = (
            f"This list replaces the one that version {stored.model_version} gave for {ranked.month}. "
            "Nobody of its control group has become a target."
        )
        return replace(campaign, notes=(*notes, replaced))
    return campaign


def _usual_way(rows: list[Record]) -> str | None:
    """`high`, `low`, `missing` or `=value`, if most of an attribute's mentions agree on one."""
    way, targets = rows[0]["way"], rows[0]["targets"]
    is_shown = way != "typical" and (targets >= MIN_SHARING or not way.startswith("="))
    return str(way) if is_shown and targets >= 0.6 * rows[0]["in_all"] else None


def _parts(db: Database, by: str) -> dict[str, Part]:
    rows = db.rows("campaign/totals.parts", selection=SELECTION, by=by)
    return {row["part"]: Part(row["targets"], row["control"]) for row in rows}


def _groups(db: Database, ballot: CandidateCounts) -> dict[str, Part]:
    parts = _parts(db, "budget_group")
    return {name: replace(parts.get(name, Part(0, 0)), budget=size) for name, size in ballot.budgets.items()}
