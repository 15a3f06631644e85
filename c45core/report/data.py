"""What the report says, gathered from the warehouse. All of it is aggregates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from c45core.campaign.ranking import month_uplift
from c45core.campaign.returns import Returns, campaign_returns
from c45core.campaign.settings import CampaignSettings
from c45core.engine.database import Database
from c45core.evaluation.drift_record import Drift, stored_drift
from c45core.evaluation.why.explain import explain_if_possible
from c45core.evaluation.why.result import Why
from c45core.evaluation.why.showable import learnt_inputs
from c45core.models.document import ChurnModel, load_model
from c45core.models.statistics import Evaluation
from c45core.models.versions import list_versions, staleness
from c45core.outcomes.months import MonthOutcome, outcomes_by_month
from c45core.outcomes.period import Period
from c45core.report.history import Month, month_history
from c45core.scores.forecast import RiskForecast, forecast_risk
from c45core.scores.scorings import Scoring, latest_scoring
from c45core.trials.document import UpliftModel
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot, get_snapshot


@dataclass(frozen=True)
class ReportData:
    snapshot: Snapshot
    scoring: Scoring | None
    history: list[Month]  # oldest first, up to the month reported
    this: Month
    last: Month | None  # the newest earlier month with outcomes
    promised: Evaluation | None  # the held-out figures of the model that scored `last`
    returns: Returns | None
    uplift: UpliftModel | None  # that was tested for this month's list
    model: ChurnModel | None
    forecast: RiskForecast | None
    why: Why | None  # of `last`
    change: "ModelChange | None"
    drift: list[Drift]  # warnings first and derived attributes last, each by size
    held_months: list[MonthOutcome]  # whose outcomes wait to be confirmed
    is_outdated: bool  # the model no longer fits the stored months
    period: Period  # of the outcomes

    outlook = property(lambda self: self.forecast)  # OLD -> forecast

    @property
    def ranges_held(self) -> tuple[int, int]:
        """How many of the earlier months' ranges held, and how many have been checked."""
        checked = [month.was_in_range for month in self.history[:-1] if month.was_in_range is not None]
        return sum(checked), len(checked)

    @property
    def has_learnt_last(self) -> bool:
        """Whether the model in use is newer than the outcomes of `last`."""
        return bool(self.model and self.last and self.last.name in self.model.training.months)


def load_report_data(
    db: Database,
    month: str,
    contract: Contract | None = None,
    campaign: CampaignSettings | None = None,
    gap: int = 0,
) -> ReportData:
    snapshot, months = get_snapshot(db, month), month_history(db)
    # An undated file has no place among the months, nor they beside it.
    peers = [other for other in months if other.is_dated == (snapshot.month is not None)]
    history = peers[: [other.name for other in peers].index(month) + 1]
    scoring = latest_scoring(db, month)
    last = next((other for other in history[-2::-1] if other.outcome and snapshot.month), None)
    model = load_model(db, scoring.version) if scoring else None
    drift = stored_drift(db, month, scoring.version) if scoring else []
    contract, campaign = contract or (model.contract if model else Contract()), campaign or CampaignSettings()
    returns = campaign_returns(db, campaign, contract, month) if snapshot.month else None
    listed = history[-1].campaign
    forecast, why = None, None
    if scoring and model:
        forecast = forecast_risk(db, scoring, model, contract, campaign.worth(contract))
        why = explain_if_possible(db, learnt_inputs(model, contract), last.name) if last else None
    outcomes = outcomes_by_month(db)
    derived = {one.name for one in model.derived} if model else set()
    return ReportData(
        snapshot=snapshot,
        scoring=scoring,
        history=history,
        this=history[-1],
        last=last,
        promised=load_model(db, last.realised.version).evaluation if last and last.realised else None,
        returns=returns,
        uplift=month_uplift(db, month) if listed and listed.ranking else None,
        model=model,
        forecast=forecast,
        why=why,
        change=model_change(db, history),
        drift=sorted(drift, key=lambda entry: (not entry.warning, entry.column in derived, -entry.psi)),
        held_months=[
            other.outcome_record for other in history if other.outcome_record and other.outcome_record.held
        ],
        is_outdated=bool(model and staleness(db)(model.training.sources)),
        period=Period(gap=gap).with_horizon(outcomes[month].horizon if month in outcomes else None),
    )


@dataclass(frozen=True)
class ModelChange:
    kind: Literal["replaced", "rejected", "chosen"]
    month: str  # the newest that `version` learnt from
    version: str
    before: str


def model_change(db: Database, history: Sequence[Month]) -> ModelChange | None:
    now = history[-1].scoring
    earlier = next((month.scoring for month in history[-2::-1] if month.scoring), None)
    if now is None or earlier is None:
        return None
    versions = list_versions(db)
    judged = [
        one
        for one in versions.values()
        if one.decision and earlier.issued_at <= one.trained_at <= now.issued_at
    ]
    if now.version != earlier.version:
        version = versions[now.version]
        has_won = version in judged and version.decision and version.decision.promote
        return ModelChange(
            "replaced" if has_won else "chosen", version.months[-1], now.version, earlier.version
        )
    losers = [one for one in judged if one.decision and not one.decision.promote]
    return ModelChange("rejected", losers[-1].months[-1], losers[-1].version, now.version) if losers else None
