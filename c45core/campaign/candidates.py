"""Who may be contacted in a month, each group's budget, and whom each member of the blend votes for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from difflib import get_close_matches

from c45core.campaign.settings import CampaignSettings, Size, budget_of
from c45core.engine.database import Database, Record, TempTable
from c45core.errors import SettingsError
from c45core.ingest.id_lists import read_do_not_contact_list
from c45core.outcomes.months import is_known, outcomes_by_month
from c45core.reading.months import add_months
from c45core.reading.names import find_name
from c45core.scores.ranked_month import RankedMonth
from c45core.scores.scorings import list_scorings
from c45core.warehouse.contacts import delivered_only
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.named_columns import as_text, stored_name
from c45core.warehouse.snapshots import Snapshot, get_snapshot, snapshots_select
from c45core.wording import Message

MAX_GROUPS = 1000


@dataclass(frozen=True)
class ListRequest:
    """The scores and the settings from which a month's list is made."""

    ranked: RankedMonth
    snapshot: Snapshot
    settings: CampaignSettings
    contract: Contract
    horizon: int  # the months until a list's outcomes are due


@dataclass(frozen=True)
class Candidates:
    table: TempTable  # one row for each subscriber: see sql/campaign/candidates.sql
    votes: TempTable  # one row for each subscriber who has a vote
    counts: Record  # the columns of campaign/counts.candidates, summed over the groups
    budgets: dict[str, int]  # by group; without `budget_by` there is one group, named ""
    places: int  # the budgets plus the expected control group, as far as they can be filled


@contextmanager
def find_candidates(db: Database, request: ListRequest) -> Iterator[Candidates]:
    """Apply the exclusions, work out the budgets and count the votes. The tables end with the block."""
    ranked, settings = request.ranked, request.settings
    is_late = is_too_late(db, ranked.month)
    with _create_candidates(db, request, is_late) as table:
        rows = db.rows("campaign/counts.candidates", candidates=table, by_profit=settings.ranks_by_profit)
        groups = {row.pop("budget_group"): row for row in rows}
        # Where a file labels some subscribers, a share is taken of the others only.
        is_partly_labelled = is_known(db, ranked.month) and not is_late
        budgets, places = {}, {}
        for name, size in _group_sizes(settings, list(groups), request.snapshot).items():
            base = groups[name]["open_subscribers" if is_partly_labelled else "eligible"]
            budgets[name] = budget_of(size, base) if base or not settings.budget_by else 0
            places[name] = min(budgets[name] + settings.controls_for(budgets[name]), groups[name]["listable"])
        counts = {name: sum(row[name] for row in rows) for name in rows[0]}
        context = {"candidates": table, "members": ranked.members}
        with (
            db.create_temp_table("campaign/votes.cutoff_bands", places=places, **context) as bands,
            db.create_temp_table("campaign/votes.cutoffs", bands=bands, **context) as cutoffs,
            db.create_temp_table("campaign/votes.votes", cutoffs=cutoffs, **context) as votes,
        ):
            yield Candidates(table, votes, counts, budgets, sum(places.values()))


@contextmanager
def month_votes(
    db: Database, ranked: RankedMonth, settings: CampaignSettings, contract: Contract, horizon: int = 1
) -> Iterator[TempTable | None]:
    """Yield the table of votes as the month's list counts them, or None if the tree is the only member.

    Votes are not stored, since they depend on the campaign's size and on who may be contacted.
    """
    if len(ranked.members) == 1:
        yield None
        return
    request = ListRequest(ranked, get_snapshot(db, ranked.month), settings, contract, horizon)
    with find_candidates(db, request) as candidates:
        candidates.table.drop()  # Writing the scores file needs the memory.
        yield candidates.votes


def check_groups(db: Database, settings: CampaignSettings, snapshot: Snapshot, contract: Contract) -> None:
    """Refuse a `budget_by` column that has too many values, or a budget for a group that does not exist."""
    if settings.budget_by is not None:
        name = stored_name(settings.budget_by, snapshot, "campaign.budget_by")
        select = snapshots_select(db, [snapshot], as_text(contract, [name]), [name])
        rows = db.rows("campaign/counts.groups", select=select, source=source_of(name), limit=MAX_GROUPS + 1)
        _group_sizes(settings, [row["budget_group"] for row in rows], snapshot)


def is_too_late(db: Database, month: str) -> bool:
    """Whether a month can get no list, because its outcomes are known.

    The subscribers with a blank label in a labelled file can still be listed, unless the month was already
    scored before its outcomes arrived.
    """
    outcome = outcomes_by_month(db).get(month)
    if outcome is None or not outcome.is_known:
        return False
    was_scored_in_time = any(
        scoring.month == month and not (scoring.is_retrospective or scoring.is_stale)
        for scoring in list_scorings(db)
    )
    return outcome.known == outcome.subscribers or was_scored_in_time


def previous_months(snapshot: Snapshot, count: int) -> list[str]:
    """Return the `count` months before a snapshot, latest first. One without a month or ids has none."""
    if snapshot.month is None or not snapshot.has_ids:
        return []
    return [add_months(snapshot.month, -back) for back in range(1, count + 1)]


def _create_candidates(db: Database, request: ListRequest, is_late: bool) -> TempTable:
    ranked, snapshot = request.ranked, request.snapshot
    settings, contract = request.settings, request.contract
    list_value = settings.list_value if settings.ranks_by_profit else None
    value = list_value and list_value.column(snapshot, contract)
    household = contract.household and stored_name(contract.household, snapshot, "data.household")
    group = settings.budget_by and stored_name(settings.budget_by, snapshot, "campaign.budget_by")
    names = [*dict.fromkeys(filter(None, (household, group)))]
    cooling_months = previous_months(snapshot, settings.cooling_off_months)
    path = settings.do_not_contact
    with read_do_not_contact_list(db, path, snapshot, contract) if path else nullcontext() as do_not_contact:
        return db.create_temp_table(
            "campaign/candidates",
            table=ranked.table if value else ranked.scores,
            month=ranked.month,
            members=ranked.members,
            settings=settings,
            is_too_late=is_late,
            value=value,
            extract=names and snapshots_select(db, [snapshot], as_text(contract, names), names),
            household=household and source_of(household),
            group=group and source_of(group),
            do_not_contact=do_not_contact,
            cooling_months=cooling_months,
            delivered_months=[month for month in delivered_only(db) if month in cooling_months],
            open_months=previous_months(snapshot, request.horizon - 1),
        )


def _group_sizes(settings: CampaignSettings, groups: Sequence[str], snapshot: Snapshot) -> dict[str, Size]:
    """Return the list's size for each of the month's groups. A group that `size` does not name gets 0."""
    if len(groups) > MAX_GROUPS:
        raise SettingsError(
            "campaign_too_many_groups", column=settings.budget_by, limit=MAX_GROUPS, source=snapshot.source
        )
    if not isinstance(settings.size, dict):
        return dict.fromkeys(groups, settings.size)
    sizes: dict[str, Size] = dict.fromkeys(groups, 0)
    for name, size in settings.size.items():
        if (group := name if name in sizes else find_name(name, groups)) is None:
            nearest = get_close_matches(name, groups, 1)
            raise SettingsError(
                "campaign_unknown_group",
                quotation=Message("campaign_nearest_group", {"group": nearest[0]}) if nearest else None,
                group=name,
                column=settings.budget_by,
                source=snapshot.source,
            )
        sizes[group] = size
    return sizes
