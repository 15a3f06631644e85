"""One subscriber's score, and the values that it rests on."""

from dataclasses import dataclass
from typing import Any

from c45core.engine.database import ROWS, Database
from c45core.errors import InputError, QuotingError
from c45core.models.document import load_model
from c45core.scores.ranked_month import ranked_month
from c45core.scores.reasons import background_bound, keep_reasons
from c45core.scores.scorings import Scoring, list_scorings, newest_of
from c45core.warehouse.contract import Contract
from c45core.wording import Language

NEEDED, LOOKED_UP, REASONS = "needed_ids", "looked_up", "looked_up_reasons"


@dataclass(frozen=True)
class SubscriberRecord:
    scoring: Scoring
    values: dict[str, Any]  # by attribute, as the model saw them
    churn_probability: float
    rank: int
    reasons: list[str]  # as on the list
    is_eligible: bool


def subscriber_record(
    db: Database,
    subscriber: str,
    month: str | None = None,
    contract: Contract | None = None,
    language: Language = "en",
) -> SubscriberRecord:
    """A subscriber's score and values in a month, by default the newest that scored them."""
    scorings = [one for one in list_scorings(db) if month in (None, one.month) and not one.is_stale]
    if not scorings:
        what = "Nothing has" if month is None else f"{month}, as it is stored now, has not"
        raise InputError(f"{what} been scored yet. Run `churn score{f' --month {month}' if month else ''}`.")
    found = {row["scoring_id"] for row in db.local.records("scores", subscriber_id=subscriber)}
    scoring = newest_of(db, [one for one in scorings if one.scoring_id in found])
    if scoring is None:
        raise QuotingError(
            f"No subscriber of {month or 'any scored month'} has that id. Give it exactly as in the extract, "
            "with any leading zeros.",
            f"The id given: {subscriber}",
        )
    return record_in(db, scoring, subscriber, contract, language)


def record_in(
    db: Database, scoring: Scoring, subscriber: str, contract: Contract | None, language: Language
) -> SubscriberRecord:
    """The scoring must hold the subscriber, and not be stale."""
    model, key = load_model(db, scoring.version), {"subscriber_id": subscriber}
    with db.temporary(NEEDED, LOOKED_UP, REASONS):
        # Deriving the attributes of the whole month would take most of the time.
        bound = background_bound(scoring.counted)
        db.keep(
            NEEDED, "scores/reasons.needed_ids", scoring_id=scoring.scoring_id, id=subscriber, bound=bound
        )
        with ranked_month(db, scoring, contract or model.contract, language, NEEDED) as ranked:
            db.keep(LOOKED_UP, ROWS, table=ranked.table, key=key)
            keep_reasons(db, ranked, LOOKED_UP, REASONS)
            row, worded = db.row(ROWS, table=LOOKED_UP), db.row(ROWS, table=REASONS)
    values = {column.name: row[column.source] for column in model.inputs.attributes}
    reasons = [text for name, text in worded.items() if name.startswith("reason_") and text]
    return SubscriberRecord(
        scoring, values, row["churn_probability"], row["rank"], reasons, row["is_eligible"]
    )
