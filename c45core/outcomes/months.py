"""What is on record about each month's outcomes."""

from dataclasses import asdict, dataclass

from c45core.engine.database import Database
from c45core.records import parsed

# Begins the fingerprint of outcomes that lie on a cluster. The warehouse cannot tell whether they changed.
ELSEWHERE = "spark:"


@dataclass(frozen=True)
class MonthOutcome:
    month: str  # the snapshot's name
    source: str | None  # the `name` of its source; None while nothing tells who left
    is_own_label: bool  # the outcomes are the labels of the month's own rows
    subscribers: int  # without those who had left already
    known: int
    churned: int
    held: str | None  # why these outcomes await confirmation; until then they count as unknown
    notes: tuple[str, ...]
    fingerprint: str
    basis: str

    @property
    def is_accepted(self) -> bool:
        return self.known > 0 and not self.held

    @property
    def is_known(self) -> bool:
        """A few early labels do not settle a month."""
        return self.is_accepted and 2 * self.known > self.subscribers


def outcomes_by_month(db: Database) -> dict[str, MonthOutcome]:
    """Every snapshot whose outcomes have been looked for."""
    outcomes = parsed(list[MonthOutcome], db.local.records("outcome_months", order="month"))
    return {outcome.month: outcome for outcome in outcomes}


def record_outcome(db: Database, outcome: MonthOutcome) -> None:
    db.local.store_records("outcome_months", {"month": outcome.month}, [asdict(outcome)])


def list_outcomes(db: Database) -> list[MonthOutcome]:
    """The months of which something tells who left, held ones included."""
    return [outcome for outcome in outcomes_by_month(db).values() if outcome.source]


def is_known(db: Database, month: str) -> bool:
    return any(outcome.month == month and outcome.is_known for outcome in list_outcomes(db))
