"""What the report says, gathered from the warehouse. All of it is aggregates."""

from dataclasses import dataclass

from c45core.campaign.ranking import month_uplift
from c45core.campaign.returns import Returns, campaign_returns
from c45core.campaign.settings import CampaignSettings
from c45core.engine.database import Database
from c45core.evaluation.drift_record import Drift, stored_drift
from c45core.evaluation.why.explain import explain_if_possible
from c45core.evaluation.why.result import Why
from c45core.evaluation.why.showable import learnt_inputs
from c45core.models.copies import load_model
from c45core.models.document import ChurnModel
from c45core.models.figures import Evaluation
from c45core.models.versions import staleness
from c45core.outcomes.months import MonthOutcome, outcomes_by_month
from c45core.outcomes.period import Period
from c45core.report.history import Month, month_history
from c45core.report.model_change import ModelChange, model_change
from c45core.scores.ledger import Scoring, latest_scoring
from c45core.scores.risk_forecast import RiskForecast, look_ahead
from c45core.trials.document import UpliftModel
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot, get_snapshot


@dataclass(frozen=True)
class Facts:
    snapshot: Snapshot
    scoring: Scoring | None
    history: list[Month]  # oldest first, up to the month reported
    this: Month
    last: Month | None  # the newest earlier month with outcomes
    promised: Evaluation | None  # the held-out figures of the model that scored `last`
    returns: Returns | None
    uplift: UpliftModel | None  # that was tested for this month's list
    model: ChurnModel | None
    outlook: RiskForecast | None
    why: Why | None  # of `last`
    change: ModelChange | None
    drift: list[Drift]  # warnings first and derived attributes last, each by size
    held_months: list[MonthOutcome]  # whose outcomes wait to be confirmed
    is_outdated: bool  # the model no longer fits the stored months
    period: Period  # of the outcomes

    @property
    def ranges_held(self) -> tuple[int, int]:
        """How many of the earlier months' ranges held, and how many have been checked."""
        checked = [month.was_in_range for month in self.history[:-1] if month.was_in_range is not None]
        return sum(checked), len(checked)

    @property
    def has_learnt_last(self) -> bool:
        """Whether the model in use is newer than the outcomes of `last`."""
        return bool(self.model and self.last and self.last.name in self.model.training.months)


def gather_facts(
    db: Database,
    month: str,
    contract: Contract | None = None,
    campaign: CampaignSettings | None = None,
    gap: int = 0,
) -> Facts:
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
    outlook, why = None, None
    if scoring and model:
        outlook = look_ahead(db, scoring, model, contract, campaign.worth(contract))
        why = explain_if_possible(db, learnt_inputs(model, contract), last.name) if last else None
    outcomes = outcomes_by_month(db)
    derived = {one.name for one in model.derived} if model else set()
    return Facts(
        snapshot=snapshot,
        scoring=scoring,
        history=history,
        this=history[-1],
        last=last,
        promised=load_model(db, last.realised.version).evaluation if last and last.realised else None,
        returns=returns,
        uplift=month_uplift(db, month) if listed and listed.ranking else None,
        model=model,
        outlook=outlook,
        why=why,
        change=model_change(db, history),
        drift=sorted(drift, key=lambda entry: (not entry.warning, entry.column in derived, -entry.psi)),
        held_months=[other.found for other in history if other.found and other.found.held],
        is_outdated=bool(model and staleness(db)(model.training.sources)),
        period=Period(gap=gap).with_horizon(outcomes[month].horizon if month in outcomes else None),
    )
