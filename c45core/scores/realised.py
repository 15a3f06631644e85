"""How good the issued scores turned out to be, once their month's outcomes arrived."""

import json
from dataclasses import asdict, dataclass

from c45core.engine.database import Database, Record
from c45core.evaluation.metrics import evaluate
from c45core.models.statistics import Evaluation
from c45core.models.versions import list_versions
from c45core.outcomes.months import MonthOutcome, list_outcomes
from c45core.records import digest, parsed
from c45core.scores.scorings import Scoring, list_scorings
from c45core.warehouse.contacts import contacts_fingerprint, view_contact_weights
from c45core.warehouse.snapshots import list_snapshots

CASES, WEIGHTS = "realised_cases", "realised_weights"
NEARLY_ALL = 0.8


@dataclass(frozen=True)
class Realised:
    month: str
    version: str  # the one that gave the scores
    evaluation: Evaluation
    is_stale: bool  # the month has been replaced since it was scored, or its outcomes no longer answer it
    scoring_id: int
    churn_rate: float | None  # of the whole month or its eligible, as counted
    leavers: int | None

    def leavers_of(self, scoring: Scoring) -> int | None:
        """What the forecast came as, where the outcomes cover nearly all whom it was about."""
        known = self.leavers / self.churn_rate if self.leavers and self.churn_rate else 0
        return self.leavers if known >= NEARLY_ALL * scoring.at_risk else None


def update_realised(db: Database) -> list[Realised]:
    """Judge the scorings whose outcomes or contacts are new or corrected, and return only those."""
    outcomes = _answers(db)
    # In a replaced file without a month or ids, the same id need not be the same subscriber and time.
    can_match = {snapshot.name for snapshot in list_snapshots(db) if snapshot.month and snapshot.has_ids}
    bases = {row["scoring_id"]: row["basis"] for row in db.local.records("realised")}
    judged = set()
    for scoring in list_scorings(db):
        is_matched = not scoring.is_stale or scoring.month in can_match
        if scoring.is_retrospective or scoring.scoring_id not in outcomes or not is_matched:
            continue
        basis = digest(outcomes[scoring.scoring_id].fingerprint, contacts_fingerprint(db, [scoring.month]))
        if bases.get(scoring.scoring_id) == basis:
            continue
        with db.temporary(CASES, WEIGHTS):
            view_contact_weights(db, WEIGHTS)
            db.view(CASES, "scores/realised_cases", scoring=scoring, weights=WEIGHTS)
            evaluation = evaluate(db, CASES, weight="weight")
        counts = db.row("scores/scorings.fates", scoring=scoring) if scoring.condition else {}
        rows = (
            [{"basis": basis, "evaluation": json.dumps(asdict(evaluation)), **counts}] if evaluation else []
        )
        db.local.store_records("realised", {"scoring_id": scoring.scoring_id}, rows)
        judged.add(scoring.scoring_id)
    return [result for result in list_realised(db) if result.scoring_id in judged]


def list_realised(db: Database) -> list[Realised]:
    """By month. Of several scorings of one month, the one that was issued last comes last."""
    outcomes, stored = _answers(db), {row["scoring_id"]: row for row in db.local.records("realised")}
    return [
        Realised(
            scoring.month,
            scoring.version,
            parsed(Evaluation, json.loads(stored[scoring.scoring_id]["evaluation"])),
            is_stale=scoring.is_stale or outcome is None,
            scoring_id=scoring.scoring_id,
            churn_rate=leavers / known if known else None,
            leavers=leavers if known else None,
        )
        for scoring in sorted(list_scorings(db), key=lambda scoring: scoring.month)
        if scoring.scoring_id in stored
        for outcome in [outcomes.get(scoring.scoring_id)]
        for leavers, known in [_counts(stored[scoring.scoring_id], outcome)]
    ]


def _counts(row: Record, outcome: MonthOutcome | None) -> tuple[int, int]:
    if outcome is None:
        return 0, 0
    return (row["leavers"], row["known"]) if row["known"] else (outcome.churned, outcome.known)


def _answers(db: Database) -> dict[int, MonthOutcome]:
    """By scoring, its month's outcomes, if they are known and of the horizon that it answered for."""
    known = {outcome.month: outcome for outcome in list_outcomes(db) if outcome.is_known}
    horizons = {version: stored.horizon for version, stored in list_versions(db).items()}
    return {
        one.scoring_id: known[one.month]
        for one in list_scorings(db)
        if one.month in known and horizons.get(one.version) in (None, known[one.month].horizon)
    }
