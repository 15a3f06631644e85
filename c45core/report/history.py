"""The months of a workspace at a glance."""

from dataclasses import dataclass

from c45core.data.snapshots import list_snapshots
from c45core.engine.duck import Database
from c45core.evaluation.drift import stored_drift
from c45core.outcomes.derive import list_outcomes
from c45core.scores.ledger import list_scorings
from c45core.scores.realised import list_realised
from flows.display.describe import figure
from flows.display.summary import Table


@dataclass(frozen=True)
class MonthRecord:
    month: str
    subscribers: int
    churn_rate: float | None
    outcomes_held: str | None  # why they wait for --confirm
    scored_by: str | None
    is_retrospective: bool
    is_stale: bool
    drift_warnings: int
    realised_auc: float | None
    realised_lift: float | None


def month_records(db: Database) -> list[MonthRecord]:
    outcomes = {outcome.month: outcome for outcome in list_outcomes(db)}
    # The last of a month's scorings stands for it, but one issued in time goes before hindsight.
    scorings = {one.month: one for one in sorted(list_scorings(db), key=lambda one: not one.is_retrospective)}
    realised = {one.scoring_id: one.evaluation.metrics for one in list_realised(db)}
    records = []
    for snapshot in list_snapshots(db):
        outcome, scoring = outcomes.get(snapshot.name), scorings.get(snapshot.name)
        metrics = realised.get(scoring.scoring_id, {}) if scoring else {}
        records.append(
            MonthRecord(
                month=snapshot.name,
                subscribers=snapshot.rows,
                churn_rate=outcome.churned / outcome.known if outcome and outcome.is_accepted else None,
                outcomes_held=outcome.held if outcome else None,
                scored_by=scoring.version if scoring else None,
                is_retrospective=bool(scoring and scoring.is_retrospective),
                is_stale=bool(scoring and scoring.is_stale),
                drift_warnings=sum(entry.warning is not None for entry in stored_drift(db, snapshot.name)),
                realised_auc=metrics.get("auc"),
                realised_lift=metrics.get("top_decile_lift"),
            )
        )
    return records


def months_table(records: list[MonthRecord]) -> Table:
    headers = ["month", "subscribers", "left", "version", "AUC", "lift", "notes"]
    rows = [
        [
            record.month,
            f"{record.subscribers:,}",
            figure(record.churn_rate, ".1%"),
            record.scored_by or "-",
            figure(record.realised_auc, ".3f"),
            figure(record.realised_lift, ".1f"),
            ", ".join(_notes(record)),
        ]
        for record in records
    ]
    return Table(
        "Months, with the AUC and top-decile lift that their scores went on to reach",
        headers,
        rows,
        ("month", "notes"),
    )


def _notes(record: MonthRecord) -> list[str]:
    notes = {
        "outcomes held back": record.outcomes_held is not None,
        "retrospective": record.is_retrospective,
        "stale": record.is_stale,
        "drift": record.drift_warnings > 0,
    }
    return [note for note, applies in notes.items() if applies]
