"""Summarising a new list: its totals, its commonest reasons, and the notes for the analyst."""

from collections.abc import Iterator
from dataclasses import fields, replace
from itertools import groupby, islice
from operator import itemgetter

from c45core.campaign.candidates import Candidates, ListRequest, previous_months
from c45core.campaign.list_columns import included_names
from c45core.campaign.ranking import Ranking
from c45core.campaign.record import Campaign, CurvePoint, GroupCounts, Prices, read_campaign
from c45core.campaign.returns import value_span
from c45core.engine.database import Database, Record, Relation
from c45core.lifetime.record import list_forecasts
from c45core.warehouse.contract import MIN_SHARING
from c45core.wording import Message

TOP_REASONS = 8
# A reason's direction, such as "high", is reported if at least this share of its mentions agree on it.
USUAL_DIRECTION_SHARE = 0.6
# If the calls covered less of a list, many of its random offers, which tend to come last, were not made.
WORKED_SHARE = 0.8


def summarise(
    db: Database,
    request: ListRequest,
    ranking: Ranking,
    candidates: Candidates,
    selection: Relation,
    reasons: Relation,
    curve: tuple[CurvePoint, ...],
) -> Campaign:
    ranked, settings = request.ranked, request.settings
    # The queries name their columns after the fields of Campaign. A few columns are only needed here.
    totals = candidates.counts | db.row("campaign/counts.selection", selection=selection)
    totals["excluded_cooling_off"] += totals["excluded_awaiting_outcome"]
    totals["open_leavers"] = round(totals["open_leavers"], 2)
    if not totals["expected_profit"]:
        totals["expected_profit"] = 0.0 if settings.ranks_by_profit else None
    is_shortened = totals["targets"] < totals["uncapped_targets"]
    mentions = db.rows("campaign/counts.reasons", selection=selection, reasons=reasons)
    by_attribute = groupby(mentions, itemgetter("attribute"))
    top_reasons = {name: list(rows) for name, rows in islice(by_attribute, TOP_REASONS)}
    campaign = Campaign(
        month=ranked.month,
        model_version=ranked.model_version,
        id_name=ranked.id_name,
        ranked_by=ranking.ranked_by,
        ranking=ranking.reason,
        voters=len(ranked.members),
        min_votes=settings.votes_needed(len(ranked.members)),
        budget=sum(candidates.budgets.values()),
        is_capped=is_shortened or bool(settings.max_cost and not totals["targets"]),
        top_reasons={name: rows[0]["total"] for name, rows in top_reasons.items()},
        reason_ways={name: way for name, rows in top_reasons.items() if (way := _usual_direction(rows))},
        offers=_counts_by(db, selection, "offer") if settings.offers else {},
        groups=_budget_groups(db, selection, candidates.budgets) if settings.budget_by else {},
        prices=Prices.of(settings),
        include=included_names(settings, request.snapshot, request.contract),
        notes=(),
        language=ranked.vocabulary.language,
        offer_texts={name: offer.text for name, offer in settings.offers.items() if offer.text},
        curve=curve,
        **{field.name: totals[field.name] for field in fields(Campaign) if field.name in totals},
    )
    return replace(campaign, notes=(*_notes(db, request, campaign, candidates), *ranking.notes))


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


def _notes(
    db: Database, request: ListRequest, campaign: Campaign, candidates: Candidates
) -> Iterator[Message]:
    settings, horizon = request.settings, request.horizon
    if campaign.targets < campaign.budget:
        yield _short_list_note(campaign, candidates.places)
    # Groups are counted and not named, since a note goes to Prefect and a group may be a single person.
    if isinstance(settings.size, dict) and (unnamed := len(campaign.groups) - len(settings.size)):
        yield Message("list_groups_without_budget", {"count": unnamed, "column": settings.budget_by})
    without_control = sum(bool(group.targets and not group.control) for group in campaign.groups.values())
    if settings.control_share and without_control:
        yield Message("list_groups_without_control", {"count": without_control, "column": settings.budget_by})
    if campaign.excluded_ineligible:
        yield Message("list_ineligible", {"count": campaign.excluded_ineligible})
    if campaign.excluded_second_lines:
        yield Message("list_second_lines", {"count": campaign.excluded_second_lines})
    if campaign.excluded_stayers:
        yield Message("list_open_subscribers", {"count": campaign.open_subscribers})
    if lacking_value := candidates.counts["lacking_value"]:
        yield Message("list_lacking_value", {"count": lacking_value, "column": settings.value_column})
    if settings.do_not_contact is not None and not campaign.excluded_do_not_contact:
        yield Message("list_do_not_contact_unmatched", {"file": settings.do_not_contact.name})
    # Last month's list matters only if it would keep anybody off this one.
    for month in previous_months(request.snapshot, 1 if settings.cooling_off_months or horizon > 1 else 0):
        if (earlier := read_campaign(db, month)) and earlier.targets and not earlier.is_used:
            yield Message("list_unrecorded_waiting" if horizon > 1 else "list_unrecorded", {"month": month})
    if campaign.ranked_by == "uplift":
        yield from _partly_called_note(db, request)
    if campaign.retested:
        yield Message("list_retest", {"count": campaign.retested})
    if settings.lifetime_value and not list_forecasts(db):
        yield Message(
            "list_without_lifetimes", {"span": Message("span_months", {"months": settings.value_factor})}
        )
    elif campaign.expected_profit is not None and not value_span(db, settings):
        yield Message("list_value_counted_once", {"column": settings.value_column})


def _partly_called_note(db: Database, request: ListRequest) -> Iterator[Message]:
    for month in previous_months(request.snapshot, 1):
        if (earlier := read_campaign(db, month)) and earlier.contacted and earlier.targets:
            share = db.row("campaign/worked_part.size", month=month)["targets"] / earlier.targets
            if share < WORKED_SHARE:
                yield Message("list_partly_called", {"month": month, "share": share}, "advice")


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
