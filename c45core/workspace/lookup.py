"""The look-ups behind the analyst's pages: a page of a list, a search by id, and one subscriber."""

from dataclasses import dataclass

import pyarrow as pa

from c45core.campaign.list_columns import list_select
from c45core.campaign.record import Campaign
from c45core.engine.database import ROWS, Database, Record
from c45core.models.document import load_model
from c45core.records import parsed
from c45core.scores.scorings import Scoring, scorings_by_month
from c45core.tree.using.explain import Explanation, follow_path
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import get_snapshot
from c45core.wording import Language


@dataclass(frozen=True)
class SubscriberMonth:
    """A subscriber's score in one month, with their part in that month's campaign."""

    subscriber_id: str
    month: str
    churn_probability: float
    rank: int
    is_eligible: bool
    is_control: bool | None  # None for those who were not selected
    offer: str | None
    reasons: list[str]  # stored only for the selected
    was_contacted: bool
    churned: bool | None


def list_page(db: Database, campaign: Campaign, is_control: bool, first: int, last: int) -> list[Record]:
    select = list_select(db, campaign, is_control)
    return db.rows("workspace/lookup.list_page", select=select, first=first, last=last)


def subscriber_history(db: Database, subscriber: str) -> list[SubscriberMonth]:
    """Return each month in which the subscriber was scored, newest first."""
    ids = [scoring.scoring_id for scoring in scorings_by_month(db).values()]
    return parsed(list[SubscriberMonth], db.rows("workspace/lookup.scores", scoring_ids=ids, id=subscriber))


def search_ids(db: Database, scoring: Scoring, text: str, limit: int) -> list[SubscriberMonth]:
    """Return the riskiest subscribers whose id contains the text, in any letter case."""
    rows = db.rows("workspace/lookup.scores", scoring_ids=[scoring.scoring_id], part_of_id=text, limit=limit)
    return parsed(list[SubscriberMonth], rows)


def tree_path(
    db: Database, scoring: Scoring, subscriber: str, contract: Contract, language: Language
) -> Explanation:
    """Return the subscriber's path through the tree that gave the scoring."""
    model = load_model(db, scoring.version)
    with (
        db.register(pa.table({"id": [subscriber]})) as ids,
        model.inputs.create_view(db, [get_snapshot(db, scoring.month)], among=ids) as subscribers,
    ):
        row = db.row(ROWS, table=subscribers, key={"id": subscriber})
    values = {column.name: row[column.source] for column in model.inputs.attributes}
    return follow_path(model.vocabulary(language, contract.names).tree(model.tree), values, language=language)
