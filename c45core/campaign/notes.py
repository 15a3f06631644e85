"""The notes that tell the analyst what to know about a list."""

from collections.abc import Iterator

from c45core.campaign.candidates import CandidateCounts, Candidates, previous_months
from c45core.campaign.record import Campaign, read_campaign
from c45core.campaign.settings import CampaignSettings
from c45core.engine.database import Database
from c45core.warehouse.snapshots import Snapshot
from c45core.wording import Message


def list_notes(
    db: Database,
    campaign: Campaign,
    snapshot: Snapshot,
    settings: CampaignSettings,
    candidates: Candidates,
    horizon: int,
) -> Iterator[Message]:
    if campaign.targets < campaign.budget:
        yield _short_list_note(campaign, candidates.places)
    yield from _group_notes(campaign, settings)
    yield from _exclusion_notes(settings, candidates.counts)
    # Last month's list matters only if it would keep anybody off this one.
    for month in previous_months(snapshot, 1 if settings.cooling_off_months or horizon > 1 else 0):
        if (earlier := read_campaign(db, month)) and earlier.targets and not earlier.is_used:
            yield Message("list_unrecorded_waiting" if horizon > 1 else "list_unrecorded", {"month": month})
    if campaign.retested:
        yield Message("list_retest", {"count": campaign.retested})
    if campaign.expected_profit is not None and settings.value_months is None:
        yield Message("list_value_counted_once", {"column": settings.value_column})


def _short_list_note(campaign: Campaign, places: int) -> Message:
    """Say why the list does not fill its budget."""
    selected = campaign.targets + campaign.control
    if campaign.is_capped:
        cause = "cost"
    elif campaign.ranked_by == "uplift":
        cause = "uplift"
    elif campaign.min_votes and selected < places:
        cause = "votes"
    elif campaign.ranked_by == "profit":
        cause = "profit"
    else:
        cause = "exclusions"
    values = {
        "targets": campaign.targets,
        "budget": campaign.budget,
        "cause": Message(f"list_short_{cause}", {"selected": selected, "min_votes": campaign.min_votes}),
        "control": campaign.control,
    }
    return Message("list_short_with_control" if campaign.control else "list_short", values)


def _group_notes(campaign: Campaign, settings: CampaignSettings) -> Iterator[Message]:
    """Groups are counted and not named, since a note goes to Prefect and a group may be a single person."""
    if isinstance(settings.size, dict) and (unnamed := len(campaign.groups) - len(settings.size)):
        yield Message("list_groups_without_budget", {"count": unnamed, "column": settings.budget_by})
    without_control = sum(bool(group.targets and not group.control) for group in campaign.groups.values())
    if settings.control_share and without_control:
        yield Message("list_groups_without_control", {"count": without_control, "column": settings.budget_by})


def _exclusion_notes(settings: CampaignSettings, counts: CandidateCounts) -> Iterator[Message]:
    if counts.ineligible:
        yield Message("list_ineligible", {"count": counts.ineligible})
    if counts.second_lines:
        yield Message("list_second_lines", {"count": counts.second_lines})
    if counts.stayers:
        yield Message("list_open_subscribers", {"count": counts.open_subscribers})
    if counts.lacking_value:
        yield Message("list_lacking_value", {"count": counts.lacking_value, "column": settings.value_column})
    if settings.do_not_contact is not None and not counts.do_not_contact:
        yield Message("list_do_not_contact_unmatched", {"file": settings.do_not_contact.name})
