"""Who may be contacted in a month, and for whom each model votes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from c45core.campaign.budgets import group_sizes
from c45core.campaign.settings import CampaignSettings, budget_of
from c45core.engine.database import Database
from c45core.ingest.do_not_contact import read_do_not_contact
from c45core.outcomes.months import is_known, outcomes_by_month
from c45core.reading.months import add_months
from c45core.scores.ledger import list_scorings
from c45core.scores.ranked_month import RankedMonth
from c45core.warehouse.contacts import delivered_only
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.named_columns import as_text, stored_name
from c45core.warehouse.snapshots import Snapshot, get_snapshot, snapshot_view

CANDIDATES = "campaign_candidates"
BANDS = "campaign_bands"
LAST_PLACES = "campaign_last_places"
VOTES = "campaign_votes"
MEMBERS = "campaign_members"
DO_NOT_CONTACT = "campaign_do_not_contact"


@dataclass(frozen=True)
class CandidateCounts:
    """The month's subscribers by their standing, and the size of the selection."""

    subscribers: int
    listable: int  # not excluded, and under profit ranking worth a contact
    lacking_value: int
    leavers: int
    stayers: int  # known to have stayed
    do_not_contact: int
    cooling_off: int
    awaiting_outcome: int  # a target or control of an earlier list whose outcome is not due yet
    ineligible: int
    open_subscribers: int  # the eligible of whom it is not known yet whether they leave
    open_leavers: float  # expected among them
    second_lines: int  # of a household whose first may be listed
    budgets: dict[str, int]  # by group; without groups there is one, with no name
    places: int  # the budgets and the controls that they are expected to add, as far as they can be filled

    @property
    def budget(self) -> int:
        return sum(self.budgets.values())


@contextmanager
def month_votes(
    db: Database, ranked: RankedMonth, settings: CampaignSettings, contract: Contract, horizon: int = 1
) -> Iterator[str | None]:
    """Yield the table of those with a vote, as the month's list counts them. A lone tree has none.

    Votes are not stored, since they depend on the campaign's size and on who may be contacted.
    """
    if ranked.companions is None:
        yield None
        return
    with vote(db, ranked, settings, contract, horizon):
        db.drop(CANDIDATES)
        yield VOTES


@contextmanager
def vote(
    db: Database, ranked: RankedMonth, settings: CampaignSettings, contract: Contract, horizon: int
) -> Iterator[CandidateCounts]:
    """Keep the tables CANDIDATES and VOTES for the length of the block."""
    snapshot = get_snapshot(db, ranked.month)
    value = settings.ranking_worth and settings.ranking_worth.column(snapshot, contract)
    cooling_months = previous_months(snapshot, settings.cooling_off_months)
    is_late = is_too_late(db, ranked.month)
    household, group = (
        name and stored_name(name, snapshot, setting)
        for name, setting in (
            (contract.household, "data.household"),
            (settings.budget_by, "campaign.budget_by"),
        )
    )
    with db.temporary(CANDIDATES, BANDS, LAST_PLACES, VOTES, DO_NOT_CONTACT, MEMBERS):
        if named := [*dict.fromkeys(filter(None, (household, group)))]:
            snapshot_view(db, MEMBERS, [snapshot], as_text(contract, named), named)
        if settings.do_not_contact is not None:
            read_do_not_contact(db, DO_NOT_CONTACT, settings.do_not_contact, snapshot, contract)
        db.keep(
            CANDIDATES,
            "campaign/candidates",
            table=ranked.table if value else ranked.scores,
            month=ranked.month,
            models=ranked.models,
            settings=settings,
            is_too_late=is_late,
            is_local=db.can.campaign_history,
            value=value,
            members=MEMBERS,
            household=household and source_of(household),
            group=group and source_of(group),
            do_not_contact=DO_NOT_CONTACT if settings.do_not_contact else None,
            cooling_months=cooling_months,
            delivered_months=[one for one in delivered_only(db) if one in cooling_months],
            open_months=previous_months(snapshot, horizon - 1),
        )
        rows = db.rows("campaign/totals.candidates", candidates=CANDIDATES, by_profit=value)
        groups = {row.pop("budget_group"): row for row in rows}
        is_remainder = is_known(db, ranked.month) and not is_late
        budgets, places = {}, {}
        for name, size in group_sizes(settings, list(groups), snapshot).items():
            row = groups[name]
            among = row["open_subscribers"] if is_remainder else row["subscribers"] - row["ineligible"]
            budgets[name] = budget_of(size, among) if among or not group else 0
            places[name] = min(budgets[name] + settings.controls_for(budgets[name]), row["listable"])
        voters = {"candidates": CANDIDATES, "models": ranked.models}
        db.keep(BANDS, "campaign/votes.bands", places=places, **voters)
        db.keep(LAST_PLACES, "campaign/votes.last_places", bands=BANDS, **voters)
        db.keep(VOTES, "campaign/votes.votes", last_places=LAST_PLACES, **voters)
        counts = {name: sum(row[name] for row in rows) for name in rows[0]}
        yield CandidateCounts(**counts, budgets=budgets, places=sum(places.values()))


def is_too_late(db: Database, month: str) -> bool:
    """Whether a month can get no list. Of a labelled file, those with a blank label still can."""
    outcome = outcomes_by_month(db).get(month)
    if outcome is None or not outcome.is_known:
        return False
    had_its_turn = any(
        one.month == month and not (one.is_retrospective or one.is_stale) for one in list_scorings(db)
    )
    return outcome.known == outcome.subscribers or had_its_turn


def previous_months(snapshot: Snapshot, count: int) -> list[str]:
    """Return the latest first; none if people cannot be matched with those of other months."""
    if snapshot.month is None or not snapshot.has_ids:
        return []
    return [add_months(snapshot.month, -back) for back in range(1, count + 1)]
