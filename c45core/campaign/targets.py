"""The month's target list and its control group: selected, stored and written."""

from dataclasses import replace
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

from c45core.campaign.record import Campaign, forget_other_file, read_campaign, record_campaign
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.votes import CANDIDATES, VOTES, Ballot, is_too_late, previous_months, vote
from c45core.data.contract import MIN_SHARING, Contract
from c45core.data.snapshots import Snapshot, get_snapshot
from c45core.engine.database import Database, Record
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.scores.ranked_month import RankedMonth
from c45core.scores.reasons import keep_reasons
from c45core.scores.writers import write_table

SELECTION = "campaign_selection"
REASONS = "campaign_reasons"
# With twice the expected controls, this many more rows hold a full list beyond all chance.
LUCK = 200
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
    if (stored := read_campaign(db, ranked.month)) and stored.contacted:
        kept = (
            f"Contacts are recorded for {ranked.month}, so its list and control group are kept as they were."
        )
        return replace(stored, notes=(*stored.notes, kept))
    min_votes = settings.votes_needed(len(ranked.models))
    by_profit = settings.value_column is not None

    key = {"month": ranked.month}
    forget_other_file(db, snapshot)
    settled = db.row("campaign/totals.settled", **key)["control"]
    with db.temporary(SELECTION, REASONS):
        with vote(db, ranked, settings, contract, horizon) as ballot:
            db.keep(
                SELECTION,
                "campaign/selection",
                candidates=CANDIDATES,
                votes=VOTES,
                voters=len(ranked.models),
                min_votes=min_votes,
                by_profit=by_profit,
                month=ranked.month,
                budget=ballot.budget,
                reach=ballot.budget + 2 * ballot.control + settled + LUCK,
                bound=f"{int(settings.control_share * 16**12):012x}",
                salt=f"control|{settings.seed}|{ranked.month}|",
            )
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
            ranked_by="profit" if by_profit else "probability",
            voters=len(ranked.models),
            min_votes=min_votes,
            subscribers=ballot.subscribers,
            excluded_leavers=ballot.leavers,
            excluded_do_not_contact=ballot.do_not_contact,
            excluded_cooling_off=ballot.cooling_off + ballot.open_control,
            budget=ballot.budget,
            targets=totals["targets"],
            control=totals["control"],
            consensus=totals["consensus"],
            expected_leavers=totals["expected_leavers"],
            expected_profit=totals["expected_profit"] if by_profit else None,
            top_reasons={name: rows[0]["in_all"] for name, rows in top_reasons.items()},
            reason_ways={name: way for name, rows in top_reasons.items() if (way := _usual_way(rows))},
            excluded_ineligible=ballot.ineligible,
            notes=(),
            excluded_stayers=ballot.stayers,
            open_subscribers=ballot.open_subscribers,
            open_leavers=ballot.open_leavers,
        )
        notes = (*_size_notes(campaign, ballot), *_exclusion_notes(db, snapshot, settings, ballot))
        campaign = replace(campaign, notes=notes)
        with db.local.transaction():
            tables = {"selection": SELECTION, "reasons": REASONS, "table": ranked.table}
            db.store("selections", key, "campaign/selection_rows", **key, **tables)
            if db is db.local:  # A cluster keeps no record. There the hash alone decides.
                db.append("draws", "campaign/totals.new_controls", selection=SELECTION, **key)
            record_campaign(db, campaign, snapshot)
    if stored and stored.model_version != campaign.model_version:
        replaced = (
            f"This list replaces the one that version {stored.model_version} gave for {ranked.month}. "
            "Nobody of its control group has become a target."
        )
        return replace(campaign, notes=(*notes, replaced))
    return campaign


def write_targets(db: Database, month: str, folder: Path, format: str = "csv") -> list[Path]:
    """Write the stored list as targets.<format>, and those who must be left alone as control.<format>."""
    campaign = read_campaign(db, month)
    if campaign is None:
        raise InputError(f"There is no target list for {month}. Make one with `churn score`.")
    written, dated = [], get_snapshot(db, month).month
    for name in ("targets", "control") if campaign.control else ("targets",):
        select = render("campaign/targets_file", campaign=campaign, month=dated, is_control=name == "control")
        written.append(folder / f"{name}.{format}")
        write_table(db, written[-1], select, campaign.id_name)
    # An earlier run's file beside these would name other people.
    for name in ("targets.csv", "targets.xlsx", "control.csv", "control.xlsx"):
        if folder / name not in written:
            (folder / name).unlink(missing_ok=True)
    return written


def _usual_way(rows: list[Record]) -> str | None:
    """`high`, `low`, `missing` or `=value`, if most of an attribute's mentions agree on one."""
    way, targets = rows[0]["way"], rows[0]["targets"]
    is_shown = way != "typical" and (targets >= MIN_SHARING or not way.startswith("="))
    return str(way) if is_shown and targets >= 0.6 * rows[0]["in_all"] else None


def _size_notes(campaign: Campaign, ballot: Ballot) -> list[str]:
    if campaign.targets >= campaign.budget:
        return []
    selected = campaign.targets + campaign.control
    if selected < ballot.places:
        cause = f"only {selected:,} subscribers have {campaign.min_votes} votes or more"
    elif campaign.ranked_by == "profit":
        cause = f"a contact is expected to pay for only {selected:,} subscribers"
    else:
        cause = f"only {selected:,} subscribers may be contacted"
    control = f", of whom {campaign.control:,} form the control group" if campaign.control else ""
    return [f"The list fills {campaign.targets:,} of {campaign.budget:,} places: {cause}{control}."]


def _exclusion_notes(
    db: Database, snapshot: Snapshot, settings: CampaignSettings, ballot: Ballot
) -> list[str]:
    notes = []
    if ballot.ineligible:
        notes.append(f"{ballot.ineligible:,} subscribers are not eligible, and are not listed.")
    if ballot.stayers:
        notes.append(
            f"The list is drawn from the {ballot.open_subscribers:,} whose outcome is not known yet."
        )
    if ballot.lacking_value:
        notes.append(
            f"{ballot.lacking_value:,} subscribers have no {settings.value_column}, "
            "so no profit is expected of them and they are not listed."
        )
    if settings.do_not_contact is not None and not ballot.do_not_contact:
        notes.append(
            f"{settings.do_not_contact.name} ruled nobody out. Check that its ids are the extract's."
        )
    for month in previous_months(snapshot, min(settings.cooling_off_months, 1)):
        if (earlier := read_campaign(db, month)) and earlier.targets and not earlier.contacted:
            notes.append(
                f"No contacts are recorded for {month}, so its targets may be listed again. "
                f"If that list was used, record them with `churn contacts FILE --month {month}`."
            )
    return notes
