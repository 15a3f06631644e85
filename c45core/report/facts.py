"""What the report says, gathered from the warehouse. All of it is aggregates."""

from dataclasses import dataclass

from c45core.campaign.effect import Effect, campaign_effects
from c45core.campaign.targets import Campaign, read_campaign
from c45core.data.snapshots import Snapshot, get_snapshot, list_snapshots
from c45core.engine.duck import Database
from c45core.evaluation.drift import Drift, stored_drift
from c45core.evaluation.metrics import Evaluation
from c45core.models.document import ChurnModel
from c45core.models.versions import load_model
from c45core.outcomes.derive import MonthOutcome, list_outcomes
from c45core.scores.ledger import Scoring, latest_scoring, list_scorings
from c45core.scores.realised import Realised, list_realised


@dataclass(frozen=True)
class Month:
    """A line of the history."""

    name: str
    subscribers: int
    scoring: Scoring | None  # the last one issued before the outcomes were known
    outcome: MonthOutcome | None
    realised: Realised | None
    campaign: Campaign | None
    effect: Effect | None

    @property
    def churn_rate(self) -> float | None:
        return self.outcome.churned / self.outcome.known if self.outcome else None

    @property
    def forecast(self) -> float | None:
        return self.scoring.expected_leavers / self.scoring.rows if self.scoring else None

    @property
    def is_stale(self) -> bool:
        return any(record is not None and record.is_stale for record in (self.scoring, self.realised))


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

    @property
    def is_test_weighted(self) -> bool:
        """Whether contacts are recorded for a month that the model learnt from."""
        trained_on = self.model.training.months if self.model else ()
        return any(
            month.campaign and month.campaign.contacted for month in self.history if month.name in trained_on
        )


def gather_facts(db: Database, month: str) -> Facts:
    snapshot = get_snapshot(db, month)
    outcomes, effects = list_outcomes(db), campaign_effects(db)
    known = {outcome.month: outcome for outcome in outcomes if outcome.is_known}
    in_time = {scoring.month: scoring for scoring in list_scorings(db) if not scoring.is_retrospective}
    realised = {entry.month: entry for entry in list_realised(db)}
    compared = {effect.month: effect for effect in effects.months}
    # An undated file has no place among the months, nor they beside it.
    peers = [other for other in list_snapshots(db) if (other.month is None) == (snapshot.month is None)]
    history = [
        Month(
            name=other.name,
            subscribers=other.rows,
            scoring=in_time.get(other.name),
            outcome=known.get(other.name),
            realised=realised.get(other.name),
            campaign=read_campaign(db, other.name),
            effect=compared.get(other.name),
        )
        for other in peers[: peers.index(snapshot) + 1]
    ]
    scoring = latest_scoring(db, month)
    last = next((other for other in history[-2::-1] if other.outcome and snapshot.month), None)
    sizes = db.fetch("report/segment_sizes", scoring_id=scoring.scoring_id).to_pylist() if scoring else []
    return Facts(
        snapshot=snapshot,
        scoring=scoring,
        history=history,
        this=history[-1],
        last=last,
        promised=load_model(db, last.realised.version).evaluation if last and last.realised else None,
        pooled=effects.pooled,
        model=load_model(db, scoring.version) if scoring else None,
        segment_sizes={row["rule_id"]: row["subscribers"] for row in sizes},
        drift=sorted(stored_drift(db, month), key=lambda drift: (not drift.warning, -drift.psi)),
        held_months=[outcome for outcome in outcomes if outcome.held],
    )
