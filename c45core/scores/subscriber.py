"""One subscriber's score, and the values that it rests on."""

from dataclasses import dataclass
from typing import Any

from c45core.engine.database import ROWS, Database
from c45core.errors import InputError
from c45core.models.document import load_model
from c45core.scores.ranked_month import ranked_month
from c45core.scores.reasons import background_share, create_reasons
from c45core.scores.scorings import Scoring, list_scorings, newest_of
from c45core.warehouse.contract import Contract
from c45core.wording import Language, Message


@dataclass(frozen=True)
class SubscriberRecord:
    scoring: Scoring
    values: dict[str, Any]  # by attribute, as the model saw them
    churn_probability: float
    rank: int
    reasons: list[str]  # as on the list
    is_eligible: bool


def subscriber_record(
    db: Database, subscriber: str, month: str | None, contract: Contract, language: Language
) -> SubscriberRecord:
    """Return a subscriber's score and values in a month, by default the newest that has the subscriber."""
    scorings = [each for each in list_scorings(db) if month in (None, each.month) and not each.is_stale]
    if not scorings:
        raise InputError(
            "no_current_scores" if month is None else "month_without_current_scores", month=month
        )
    scored_in = {row["scoring_id"] for row in db.local.records("scores", subscriber_id=subscriber)}
    scoring = newest_of(db, [each for each in scorings if each.scoring_id in scored_in])
    if scoring is None:
        raise InputError(
            "subscriber_never_scored" if month is None else "subscriber_not_in_month",
            month=month,
            quotation=Message("subscriber_id_given", {"id": subscriber}),
        )
    return record_in_scoring(db, scoring, subscriber, contract, language)


def record_in_scoring(
    db: Database, scoring: Scoring, subscriber: str, contract: Contract, language: Language
) -> SubscriberRecord:
    """Return a subscriber's record in a scoring, which must include the subscriber and not be stale."""
    model, share = load_model(db, scoring.version), background_share(scoring.eligible_rows)
    with (
        # Deriving the attributes of the whole month would take most of the time.
        db.create_temp_table("scores/reasons.needed_ids", scoring=scoring, id=subscriber, share=share) as ids,
        ranked_month(db, scoring, contract, language, among=ids) as ranked,
        db.create_temp_table(ROWS, table=ranked.table, key={"subscriber_id": subscriber}) as scores,
        create_reasons(db, ranked, scores) as explained,
    ):
        row, texts = db.row(ROWS, table=scores), db.row(ROWS, table=explained)
    values = {column.name: row[column.source] for column in model.inputs.attributes}
    reasons = [text for name, text in texts.items() if name.startswith("reason_") and text]
    return SubscriberRecord(
        scoring, values, row["churn_probability"], row["rank"], reasons, row["is_eligible"]
    )
