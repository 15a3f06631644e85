"""One subscriber's score, and the values that it rests on."""

from dataclasses import dataclass
from typing import Any

from c45core.data.snapshots import get_snapshot
from c45core.engine.database import ROWS, Database
from c45core.errors import InputError, QuotingError
from c45core.models.copies import load_model
from c45core.scores.ledger import Scoring, list_scorings, newest_of

SUBSCRIBERS = "looked_up_subscribers"


@dataclass(frozen=True)
class SubscriberRecord:
    scoring: Scoring
    values: dict[str, Any]  # by attribute, as the model saw them
    churn_probability: float
    rank: int


def subscriber_record(db: Database, subscriber: str, month: str | None = None) -> SubscriberRecord:
    """A subscriber's score and values in a month, by default the newest that scored them."""
    scorings = [one for one in list_scorings(db) if month in (None, one.month) and not one.is_stale]
    if not scorings:
        what = "Nothing has" if month is None else f"{month}, as it is stored now, has not"
        raise InputError(f"{what} been scored yet. Run `churn score{f' --month {month}' if month else ''}`.")
    found = {row["scoring_id"]: row for row in db.local.records("scores", subscriber_id=subscriber)}
    scoring = newest_of(db, [one for one in scorings if one.scoring_id in found])
    if scoring is None:
        raise QuotingError(
            f"No subscriber of {month or 'any scored month'} has that id. Give it exactly as in the extract, "
            "with any leading zeros.",
            f"The id given: {subscriber}",
        )
    inputs = load_model(db, scoring.version).inputs
    with db.temporary(SUBSCRIBERS):
        inputs.view(db, SUBSCRIBERS, [get_snapshot(db, scoring.month)])
        row = db.row(ROWS, table=SUBSCRIBERS, key={"id": subscriber})
    score = found[scoring.scoring_id]
    values = {column.name: row[column.source] for column in inputs.attributes}
    return SubscriberRecord(scoring, values, score["churn_probability"], score["rank"])
