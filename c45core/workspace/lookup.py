"""A few rows out of many: a page of a list, a search by id, and one subscriber."""

from dataclasses import dataclass

import pyarrow as pa

from c45core.campaign.list_files import list_select
from c45core.campaign.record import Campaign
from c45core.engine.database import ROWS, Database, Record
from c45core.models.copies import load_model
from c45core.records import parsed
from c45core.scores.ledger import Scoring, standing_scorings
from c45core.scores.subscriber import record_in
from c45core.tree.using.explain import Explanation, follow_path
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import get_snapshot
from c45core.wording import Language

ONE_ID, ONE_ROW = "one_id", "one_subscriber"


@dataclass(frozen=True)
class Entry:
    """A subscriber in a month."""

    subscriber_id: str
    month: str
    churn_probability: float
    rank: int
    is_eligible: bool
    is_control: bool | None  # None for those who were not selected
    offer: str | None
    reasons: list[str]  # of the selected
    was_contacted: bool
    churned: bool | None


def list_page(db: Database, campaign: Campaign, is_control: bool, first: int, last: int) -> list[Record]:
    select = list_select(db, campaign, is_control)
    return db.rows("workspace/lookup.list_page", select=select, first=first, last=last)


def history_of(db: Database, subscriber: str) -> list[Entry]:
    ids = [one.scoring_id for one in standing_scorings(db).values()]
    return parsed(list[Entry], db.rows("workspace/lookup.history", scoring_ids=ids, id=subscriber))


def search_ids(db: Database, scoring: Scoring, text: str, most: int) -> list[Entry]:
    rows = db.rows("workspace/lookup.search", scoring_id=scoring.scoring_id, text=text, most=most)
    return parsed(list[Entry], rows)


def reasons_of(
    db: Database, scoring: Scoring, entry: Entry, contract: Contract, language: Language
) -> list[str]:
    """Those of the selected are on record. Anyone else's are judged against the month, which takes longer."""
    return entry.reasons or record_in(db, scoring, entry.subscriber_id, contract, language).reasons


def path_of(
    db: Database, scoring: Scoring, subscriber: str, contract: Contract, language: Language
) -> Explanation:
    model = load_model(db, scoring.version)
    with db.temporary(ONE_ID, ONE_ROW):
        db.put(ONE_ID, pa.table({"id": [subscriber]}))
        model.inputs.view(db, ONE_ROW, [get_snapshot(db, scoring.month)], among=ONE_ID)
        row = db.row(ROWS, table=ONE_ROW, key={"id": subscriber})
    values = {column.name: row[column.source] for column in model.inputs.attributes}
    return follow_path(model.vocabulary(language, contract.names).tree(model.tree), values, language=language)
