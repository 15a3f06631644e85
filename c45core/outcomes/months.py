"""The stored record of each month's outcomes."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from c45core.engine.database import Database, Record
from c45core.records import parsed
from c45core.wording import Message

RECURRING_NOTES = ("note_lingering", "note_left_early", "note_returned", "note_log_hole", "note_stopped")


@dataclass(frozen=True)
class MonthOutcome:
    month: str  # the snapshot's name
    source: str | None  # the `name` of its OutcomeSource; None while nothing says who left
    is_own_label: bool  # The outcomes are the labels of the month's own rows.
    subscribers: int  # without those who had left already
    known: int
    churned: int
    notes: tuple[Message, ...]
    fingerprint: str  # of the outcomes
    basis: str  # a fingerprint of the data and settings that they were derived from
    horizon: int | None  # None until the outcomes of an older release have been derived again
    # Why the outcomes are suspicious. Until the user confirms them, they count as unknown.
    awaiting_confirmation: Message | None = None

    @property
    def is_accepted(self) -> bool:
        return self.known > 0 and not self.awaiting_confirmation

    @property
    def is_known(self) -> bool:
        """Whether most subscribers' outcomes are accepted. A few early labels are not enough."""
        return self.is_accepted and 2 * self.known > self.subscribers


def outcomes_by_month(db: Database) -> dict[str, MonthOutcome]:
    """Return the record of every snapshot, including those whose outcomes are still unknown."""
    return {row["month"]: _from_row(row) for row in db.local.records("outcome_months", order="month")}


def _from_row(row: Record) -> MonthOutcome:
    suspicion = row["awaiting_confirmation"] and Message.from_json(row["awaiting_confirmation"])
    notes = [*map(Message.from_json, row["notes"])]
    return parsed(MonthOutcome, row | {"notes": notes, "awaiting_confirmation": suspicion})


def record_outcome(db: Database, outcome: MonthOutcome) -> None:
    record = asdict(outcome) | {"notes": [note.to_json() for note in outcome.notes]}
    record["awaiting_confirmation"] = (
        outcome.awaiting_confirmation and outcome.awaiting_confirmation.to_json()
    )
    db.local.store_records("outcome_months", {"month": outcome.month}, [record])


def list_outcomes(db: Database) -> list[MonthOutcome]:
    """Return the months that have a source of outcomes, including those that await confirmation."""
    return [outcome for outcome in outcomes_by_month(db).values() if outcome.source]


def is_known(db: Database, month: str) -> bool:
    return any(outcome.month == month and outcome.is_known for outcome in list_outcomes(db))


def newest_notes(notes: Iterable[Message]) -> list[Message]:
    """Return the notes, keeping only the newest of each kind that recurs every month."""
    notes = list(notes)
    last = {note.key: note for note in notes}
    return [note for note in notes if note.key not in RECURRING_NOTES or note is last[note.key]]
