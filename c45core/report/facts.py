"""What the report says, gathered from the warehouse. All of it is aggregates."""

from dataclasses import dataclass

from c45core.campaign.effect import Effect, campaign_effects
from c45core.data.snapshots import Snapshot, get_snapshot
from c45core.engine.database import Database
from c45core.evaluation.drift_record import Drift, stored_drift
from c45core.models.copies import load_model
from c45core.models.document import ChurnModel
from c45core.models.figures import Evaluation
from c45core.models.versions import staleness
from c45core.outcomes.months import MonthOutcome
from c45core.report.history import Month, month_history
from c45core.scores.ledger import Scoring, latest_scoring


@dataclass(frozen=True)
class Facts:
    snapshot: Snapshot
    scoring: Scoring | None
    history: list[Month]  # oldest first, up to the month reported
    this: Month
    last: Month | None  # the newest earlier month with outcomes
    promised: Evaluation | None  # the held-out figures of the model that scored `last`
    pooled: Effect | None
    model: ChurnModel | None
    segment_sizes: dict[int, int]  # this month's subscribers by rule id
    drift: list[Drift]  # warnings first, then the largest
    held_months: list[MonthOutcome]  # whose outcomes wait to be confirmed
    is_outdated: bool  # the model no longer fits the stored months


def gather_facts(db: Database, month: str) -> Facts:
    snapshot, months = get_snapshot(db, month), month_history(db)
    # An undated file has no place among the months, nor they beside it.
    peers = [other for other in months if other.is_dated == (snapshot.month is not None)]
    history = peers[: [other.name for other in peers].index(month) + 1]
    scoring = latest_scoring(db, month)
    last = next((other for other in history[-2::-1] if other.outcome and snapshot.month), None)
    sizes = db.rows("report/segment_sizes", scoring_id=scoring.scoring_id) if scoring else []
    model = load_model(db, scoring.version) if scoring else None
    drift = stored_drift(db, month, scoring.version) if scoring else []
    return Facts(
        snapshot=snapshot,
        scoring=scoring,
        history=history,
        this=history[-1],
        last=last,
        promised=load_model(db, last.realised.version).evaluation if last and last.realised else None,
        pooled=campaign_effects(db, up_to=month).pooled if snapshot.month else None,
        model=model,
        segment_sizes={row["rule_id"]: row["subscribers"] for row in sizes},
        drift=sorted(drift, key=lambda entry: (not entry.warning, -entry.psi)),
        held_months=[other.found for other in history if other.found and other.found.held],
        is_outdated=bool(model and staleness(db)(model.training.sources)),
    )
