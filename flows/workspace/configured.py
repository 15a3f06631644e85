"""What a workspace's settings make of the library's steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from c45core.attributes.eligibility import eligibility_reads
from c45core.campaign.budgets import check_groups
from c45core.campaign.list_files import LIST_COLUMNS, included_names
from c45core.campaign.record import read_campaign
from c45core.campaign.votes import month_votes
from c45core.data.databases import DatabaseSource
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.ingest.contact_files import ContactColumns, read_contacts
from c45core.models.document import ChurnModel
from c45core.models.plan import TrainingPlan, plan_training
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.label_meaning import refuse_ever_left
from c45core.outcomes.months import MonthOutcome
from c45core.reading.sources import Source
from c45core.scores.file import scores_select
from c45core.scores.frozen import refuse_frozen_columns
from c45core.scores.ledger import Scoring
from c45core.scores.ranked_month import ranked_month
from c45core.warehouse.contract import Contract
from c45core.warehouse.named_columns import stored_name
from c45core.warehouse.snapshots import Snapshot
from c45core.workspace.folder import Workspace

# Twelve rules gain nothing from more, and would take longer than the tree.
SCORECARD_ROWS = 60_000


def plan(ws: Workspace, db: Database) -> TrainingPlan:
    """What would be trained on now."""
    settings = ws.settings
    rows = min(settings.companions.sample_rows, SCORECARD_ROWS) if db.can.scorecard else None
    return plan_training(
        db, settings.data, settings.training, settings.wanted_companions, scorecard_rows=rows
    )


def refresh(ws: Workspace, db: Database, confirm: bool = False) -> list[MonthOutcome]:
    """Bring all that is derived in line with the stored data and the settings."""
    return update_outcomes(db, ws.settings.outcomes, confirm, ws.settings.data)


def check_month(
    ws: Workspace, db: Database, snapshot: Snapshot, contract: Contract, scorer: ChurnModel | None = None
) -> None:
    """Refuse before any work the settings and the data with which the month cannot be scored.

    `scorer` is the model that will score, where no training can put another in its place.
    """
    contract.check_ranges()
    refuse_ever_left(db, ws.settings.outcomes, ws.settings.training.window)
    refuse_frozen_columns(db, snapshot, contract)
    eligibility_reads(db, contract, [snapshot])
    campaign = ws.settings.campaign
    if contract.household:
        stored_name(contract.household, snapshot, "data.household")
    is_alone = scorer.companions is None if scorer else ws.settings.models == "c45"
    if is_alone and snapshot.labelled == snapshot.rows:
        return  # There will be neither votes nor a list.
    for worth in filter(None, (campaign.subscriber_worth, campaign.worth(contract))):
        worth.column(snapshot, contract)
    check_groups(db, campaign, snapshot, contract)
    included_names(campaign, snapshot, contract)
    if is_alone:
        campaign.votes_needed(1)


@contextmanager
def scores_rows(ws: Workspace, db: Database, scoring: Scoring) -> Iterator[tuple[str, str]]:
    """Yield the query for the scores file, and the name of its first column, the id."""
    settings = ws.settings
    with (
        ranked_month(db, scoring, settings.data, settings.language) as ranked,
        month_votes(db, ranked, settings.campaign, settings.data, settings.outcomes.months_to_wait) as votes,
    ):
        yield scores_select(db, scoring, ranked, votes, settings.language), ranked.id_name


def list_source(file: str | None, database: DatabaseSource | None) -> Source | None:
    if file is not None and database is not None:
        raise InputError("Give a file or --database, not both.")
    return database if file is None else Path(file)


def keep_contacts(
    ws: Workspace, db: Database, table: str, source: Source, month: str, named: dict[str, str | None]
) -> list[str]:
    """An offer is known from the settings, or from the month's list."""
    campaign = read_campaign(db, month)
    offers = [*dict.fromkeys([*(campaign.offers if campaign else ()), *ws.settings.campaign.offers])]
    own = [*LIST_COLUMNS, *(campaign.include if campaign else ())]
    columns = ContactColumns(named, offers, own)
    return read_contacts(db, table, source, ws.settings.data, columns, month, ws.settings.schedule.timezone)
