"""What the analyst should know about a list."""

from c45core.campaign.record import Campaign, read_campaign
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.votes import CandidateCounts, previous_months
from c45core.engine.database import Database
from c45core.warehouse.snapshots import Snapshot


def list_notes(
    db: Database,
    campaign: Campaign,
    snapshot: Snapshot,
    settings: CampaignSettings,
    ballot: CandidateCounts,
    horizon: int,
) -> tuple[str, ...]:
    return (
        *_size_notes(campaign, ballot),
        *_group_notes(campaign, settings),
        *_exclusion_notes(settings, ballot),
        *_unrecorded_notes(db, snapshot, settings, horizon),
        *_method_notes(campaign, settings),
    )


def _method_notes(campaign: Campaign, settings: CampaignSettings) -> list[str]:
    notes = []
    if campaign.retested:
        notes.append(
            f"An offer seems to drive subscribers away. It is withheld except in a random test of "
            f"{campaign.retested:,} targets, which will show whether the harm is real and lasts. To stop "
            "making an offer altogether, remove it from `campaign.offers` in churn.yml."
        )
    if campaign.expected_profit is not None and settings.value_months is None:
        notes.append(
            f"The expected profit counts each subscriber's {settings.value_column} once. If that is a "
            "monthly amount, set `campaign.value_months` in churn.yml to the months that it should count for."
        )
    return notes


def _group_notes(campaign: Campaign, settings: CampaignSettings) -> list[str]:
    """Groups are counted and not named, since a note goes to Prefect and a group may be one person's."""
    notes, groups = [], campaign.groups
    if isinstance(settings.size, dict) and (unnamed := len(groups) - len(settings.size)):
        notes.append(
            f"`campaign.size` has no budget for {unnamed:,} value(s) of {settings.budget_by}, so nobody of "
            "those is listed."
        )
    if settings.control_share and (
        bare := sum(bool(one.targets and not one.control) for one in groups.values())
    ):
        notes.append(f"{bare:,} group(s) of {settings.budget_by} are so small that they drew no control.")
    return notes


def _size_notes(campaign: Campaign, ballot: CandidateCounts) -> list[str]:
    if campaign.targets >= campaign.budget:
        return []
    selected = campaign.targets + campaign.control
    if campaign.is_capped:
        cause = f"`max_cost` allows only {selected:,} subscribers"
    elif campaign.ranked_by == "uplift":
        cause = f"an offer is expected to help, or is being tested on, only {selected:,} subscribers"
    elif campaign.min_votes and selected < ballot.places:
        cause = f"only {selected:,} subscribers have {campaign.min_votes} votes or more"
    elif campaign.ranked_by == "profit":
        cause = f"a contact is expected to pay for only {selected:,} subscribers"
    else:
        cause = f"only {selected:,} subscribers may be contacted"
    control = f", of whom {campaign.control:,} form the control group" if campaign.control else ""
    return [f"The list fills {campaign.targets:,} of {campaign.budget:,} places: {cause}{control}."]


def _exclusion_notes(settings: CampaignSettings, ballot: CandidateCounts) -> list[str]:
    notes = []
    if ballot.ineligible:
        notes.append(f"{ballot.ineligible:,} subscribers are not eligible, and are not listed.")
    if ballot.second_lines:
        notes.append(
            f"A household is listed once, so {ballot.second_lines:,} further lines were passed over."
        )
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
    return notes


def _unrecorded_notes(
    db: Database, snapshot: Snapshot, settings: CampaignSettings, horizon: int
) -> list[str]:
    fate = (
        "The targets and controls of that list are still left out until their outcome is due."
        if horizon > 1
        else "The targets of that list may therefore be listed again."
    )
    return [
        f"No contacts are recorded for {month}. {fate} "
        f"If the list was used, record its contacts with `churn contacts FILE --month {month}`."
        for month in previous_months(snapshot, 1 if settings.cooling_off_months or horizon > 1 else 0)
        if (earlier := read_campaign(db, month)) and earlier.targets and not earlier.is_used
    ]
