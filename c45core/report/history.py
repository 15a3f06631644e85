"""The history of the months, which `churn status` and the report both show."""

from collections.abc import Sequence
from dataclasses import dataclass

from c45core.campaign.effect import Effect, monthly_effects
from c45core.campaign.record import Campaign, read_campaign
from c45core.engine.database import Database
from c45core.evaluation.drift import Drift, stored_drift
from c45core.outcomes.months import MonthOutcome, newest_notes, outcomes_by_month
from c45core.scores.realised import Realised, list_realised
from c45core.scores.scorings import Scoring, scorings_by_month
from c45core.warehouse.snapshots import list_snapshots
from c45core.wording import Message

NOTED_MONTHS = 6
# These notes are not faults of the data, so the report shows them beside the month's outcome.
OUTCOME_NOTES = ("note_excluded", "note_left_early")


@dataclass(frozen=True)
class Month:
    name: str
    is_dated: bool
    subscribers: int
    outcome_record: MonthOutcome | None  # even if it awaits confirmation or covers only a few subscribers
    last_scoring: Scoring | None  # retrospective only if the month has no other
    realised: Realised | None
    campaign: Campaign | None
    effect: Effect | None
    drift: list[Drift]
    notes: tuple[Message, ...]

    @property
    def outcome(self) -> MonthOutcome | None:
        """The month's outcomes, once it is known who left."""
        return self.outcome_record if self.outcome_record and self.outcome_record.is_known else None

    @property
    def outcome_notes(self) -> list[Message]:
        return [note for note in self.notes if note.key in OUTCOME_NOTES]

    @property
    def churn_rate(self) -> float | None:
        return self.outcome.churned / self.outcome.known if self.outcome else None

    @property
    def scoring(self) -> Scoring | None:
        """The last scoring that was issued before the outcomes were known."""
        return self.last_scoring if self.last_scoring and not self.last_scoring.is_retrospective else None

    @property
    def forecast(self) -> float | None:
        return self.scoring.expected_leavers / max(self.scoring.at_risk, 1) if self.scoring else None

    @property
    def actual_churn_rate(self) -> float | None:
        """The churn rate of those whom the forecast was about."""
        if self.scoring and self.scoring.condition:
            return self.realised.churn_rate if self.realised else None
        return self.churn_rate

    @property
    def was_in_range(self) -> bool | None:
        scoring = self.scoring
        actual = self.realised.actual_leavers(scoring) if self.realised and scoring else None
        if actual is None or scoring is None or scoring.expected_low is None or scoring.expected_high is None:
            return None
        return scoring.expected_low <= actual <= scoring.expected_high

    @property
    def is_stale(self) -> bool:
        return any(record is not None and record.is_stale for record in (self.last_scoring, self.realised))


def month_history(db: Database) -> list[Month]:
    """Return the undated snapshots in the order of loading, and then the months in calendar order."""
    outcomes = outcomes_by_month(db)
    scorings = scorings_by_month(db)
    realised = {result.scoring_id: result for result in list_realised(db)}
    effects = monthly_effects(db)
    return [
        Month(
            name=snapshot.name,
            is_dated=snapshot.month is not None,
            subscribers=snapshot.rows,
            outcome_record=outcome if outcome and outcome.source else None,
            notes=outcome.notes if outcome else (),
            last_scoring=(scoring := scorings.get(snapshot.name)),
            realised=realised.get(scoring.scoring_id) if scoring else None,
            campaign=read_campaign(db, snapshot.name),
            effect=effects.get(snapshot.name),
            drift=stored_drift(db, snapshot.name),
        )
        for snapshot in list_snapshots(db, with_dropped=True)
        for outcome in [outcomes.get(snapshot.name)]
    ]


def recent_notes(months: Sequence[Month]) -> list[Message]:
    return newest_notes(note for month in months[-NOTED_MONTHS:] for note in month.notes)
