"""Realised performance: the metrics of issued scores, once their month's outcomes have arrived."""

import json
from dataclasses import asdict, dataclass

from c45core.engine.database import Database, Record
from c45core.engine.queries import render
from c45core.evaluation.metrics import evaluate
from c45core.models.statistics import Evaluation
from c45core.models.training_set import label_rows
from c45core.models.versions import list_versions
from c45core.outcomes.months import MonthOutcome, list_outcomes
from c45core.records import digest, parsed
from c45core.scores.scorings import Scoring, list_scorings
from c45core.warehouse.contacts import contacts_fingerprint
from c45core.warehouse.snapshots import list_snapshots

# A forecast is checked only if outcomes are known for this share of the subscribers that it was about.
MIN_KNOWN_SHARE = 0.8


@dataclass(frozen=True)
class Realised:
    month: str
    version: str  # of the model that gave the scores
    evaluation: Evaluation
    is_stale: bool  # The month has been replaced since it was scored, or its outcomes no longer apply.
    scoring_id: int
    churn_rate: float | None  # unweighted, among the eligible subscribers
    leavers: int | None

    def actual_leavers(self, scoring: Scoring) -> int | None:
        """Return the number to compare the forecast with, or None if too few outcomes are known."""
        known = self.leavers / self.churn_rate if self.leavers and self.churn_rate else 0
        return self.leavers if known >= MIN_KNOWN_SHARE * scoring.at_risk else None


def update_realised(db: Database) -> list[Realised]:
    """Evaluate the scorings whose outcomes or contacts are new or corrected, and return only those."""
    outcomes = _outcomes_by_scoring(db)
    # In a replaced file without a month or ids, the same id need not be the same subscriber and time.
    kept = {snapshot.name: snapshot for snapshot in list_snapshots(db)}
    can_match = {snapshot.name for snapshot in kept.values() if snapshot.month and snapshot.has_ids}
    fingerprints = {row["scoring_id"]: row["basis"] for row in db.local.records("realised")}
    updated = set()
    for scoring in list_scorings(db):
        is_matched = scoring.month in (can_match if scoring.is_stale else kept)
        if scoring.is_retrospective or scoring.scoring_id not in outcomes or not is_matched:
            continue
        basis = digest(outcomes[scoring.scoring_id].fingerprint, contacts_fingerprint(db, [scoring.month]))
        if fingerprints.get(scoring.scoring_id) == basis:
            continue
        out_of_sample = render("scores/scorings.out_of_sample", scoring=scoring)
        with label_rows(db, out_of_sample, [scoring.month]) as cases:
            evaluation = evaluate(db, cases)
        counts = db.row("scores/scorings.eligible_outcomes", scoring=scoring) if scoring.condition else {}
        rows = (
            [{"basis": basis, "evaluation": json.dumps(asdict(evaluation)), **counts}] if evaluation else []
        )
        db.local.store_records("realised", {"scoring_id": scoring.scoring_id}, rows)
        updated.add(scoring.scoring_id)
    return [result for result in list_realised(db) if result.scoring_id in updated]


def list_realised(db: Database) -> list[Realised]:
    """Return the results by month. Those of one month are in the order in which they were issued."""
    outcomes = _outcomes_by_scoring(db)
    stored = {row["scoring_id"]: row for row in db.local.records("realised")}
    return [
        _from_record(stored[scoring.scoring_id], scoring, outcomes.get(scoring.scoring_id))
        for scoring in sorted(list_scorings(db), key=lambda scoring: scoring.month)
        if scoring.scoring_id in stored
    ]


def _from_record(row: Record, scoring: Scoring, outcome: MonthOutcome | None) -> Realised:
    leavers, known = 0, 0
    if outcome:  # The record has counts of its own only where there is an eligibility condition.
        leavers, known = (row["leavers"], row["known"]) if row["known"] else (outcome.churned, outcome.known)
    return Realised(
        scoring.month,
        scoring.version,
        parsed(Evaluation, json.loads(row["evaluation"])),
        is_stale=scoring.is_stale or outcome is None,
        scoring_id=scoring.scoring_id,
        churn_rate=leavers / known if known else None,
        leavers=leavers if known else None,
    )


def _outcomes_by_scoring(db: Database) -> dict[int, MonthOutcome]:
    """Return the outcomes of each scoring's month, if they are known and have its model's horizon."""
    known = {outcome.month: outcome for outcome in list_outcomes(db) if outcome.is_known}
    horizons = {version: stored.horizon for version, stored in list_versions(db).items()}
    return {
        scoring.scoring_id: known[scoring.month]
        for scoring in list_scorings(db)
        if scoring.month in known and horizons.get(scoring.version) in (None, known[scoring.month].horizon)
    }
