"""What is on record about each month's outcomes."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from c45core.engine.database import Database
from c45core.records import parsed
from c45core.wording import Message

# Begins the fingerprint of outcomes that lie on a cluster. The warehouse cannot tell whether they changed.
ELSEWHERE = "spark:"
RECURRING = ("note_lingering", "note_left_early", "note_returned", "note_log_hole", "note_stopped")


@dataclass(frozen=True)
class MonthOutcome:
    month: str  # the snapshot's name
    source: str | None  # the `name` of its source; None while nothing tells who left
    is_own_label: bool  # the outcomes are the labels of the month's own rows
    subscribers: int  # without those who had left already
    known: int
    churned: int
    held: str | None  # why these outcomes await confirmation; until then they count as unknown
    notes: tuple[Message, ...]
    fingerprint: str
    basis: str
    horizon: int | None  # None until those of an older release have been derived again

    @property
    def is_accepted(self) -> bool:
        return self.known > 0 and not self.held

    @property
    def is_known(self) -> bool:
        """A few early labels do not settle a month."""
        return self.is_accepted and 2 * self.known > self.subscribers


def outcomes_by_month(db: Database) -> dict[str, MonthOutcome]:
    """Every snapshot whose outcomes have been looked for."""
    return {
        row["month"]: parsed(MonthOutcome, row | {"notes": [*map(json.loads, row["notes"])]})
        for row in db.local.records("outcome_months", order="month")
    }


def record_outcome(db: Database, outcome: MonthOutcome) -> None:
    record = asdict(outcome) | {"notes": [json.dumps(asdict(note)) for note in outcome.notes]}
    db.local.store_records("outcome_months", {"month": outcome.month}, [record])


def list_outcomes(db: Database) -> list[MonthOutcome]:
    """The months of which something tells who left, held ones included."""
    return [outcome for outcome in outcomes_by_month(db).values() if outcome.source]


def is_known(db: Database, month: str) -> bool:
    return any(outcome.month == month and outcome.is_known for outcome in list_outcomes(db))


def newest_notes(notes: Iterable[Message]) -> list[Message]:
    """Some things are counted month after month, and only the last count of them matters."""
    found = list(notes)
    last = {note.key: note for note in found}
    return [note for note in found if note.key not in RECURRING or note is last[note.key]]
