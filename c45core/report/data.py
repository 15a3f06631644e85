"""The data of a month's report, read from the warehouse. All of it is aggregates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from c45core.campaign.budget_curve import BudgetCurve, budget_curve
from c45core.campaign.offer_conclusions import OfferConclusion, offer_conclusions
from c45core.campaign.ranking import month_uplift
from c45core.campaign.returns import Returns, campaign_returns, value_span
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.uplift_model import UpliftModel
from c45core.engine.database import Database
from c45core.evaluation.drift import Drift, stored_drift
from c45core.evaluation.why.cases import model_inputs
from c45core.evaluation.why.explain import explain_if_possible
from c45core.evaluation.why.result import ChurnChange
from c45core.models.document import ChurnModel, load_model
from c45core.models.statistics import Evaluation
from c45core.models.versions import list_versions, staleness
from c45core.outcomes.months import outcomes_by_month
from c45core.outcomes.settings import Period
from c45core.report.history import Month, month_history
from c45core.report.lifetime import LongRun, load_long_run
from c45core.scores.forecast import RiskForecast, forecast_risk
from c45core.scores.scorings import Scoring, latest_scoring
from c45core.warehouse.contract import Contract, DisplayName
from c45core.warehouse.snapshots import Snapshot, get_snapshot
from c45core.wording import Message


@dataclass(frozen=True)
class ModelChange:
    """What happened to the model between the previous scoring and this one."""

    kind: Literal["replaced", "rejected", "chosen"]  # "chosen" means by hand
    month: str  # the newest month that `version` was trained on
    version: str
    before: str


@dataclass(frozen=True)
class ReportData:
    snapshot: Snapshot
    scoring: Scoring | None
    history: list[Month]  # oldest first, up to the reported month
    current: Month
    previous: Month | None  # the newest earlier month with outcomes
    previous_test: Evaluation | None  # the test metrics of the model that scored `previous`
    returns: Returns | None
    uplift: UpliftModel | None  # the one that was tested for this month's list
    offers: list[OfferConclusion]  # one for each named offer, best first
    model: ChurnModel | None
    forecast: RiskForecast | None
    why: ChurnChange | None  # why churn changed in `previous`
    change: ModelChange | None
    long_run: LongRun
    drift: list[Drift]  # warnings first and derived attributes last, each by size
    is_model_outdated: bool  # The model no longer fits the stored months.
    period: Period  # the time that an outcome covers
    names: dict[str, DisplayName]  # the columns' display names
    currency: str | None
    value_months: float | None  # for how many months a subscriber's value counts, if the user has set it
    value_span: Message | None  # for how long a kept subscriber's value counts in a campaign
    stores_campaigns: bool  # Without a record of the lists, no campaign can be measured.

    @property
    def forecast_period(self) -> Period:
        return self.period.with_horizon(self.model.horizon if self.model else None)

    @property
    def is_past(self) -> bool:
        """Whether it is known who left. In a labelled file, those with a blank label still get a list."""
        outcome, campaign = self.current.outcome, self.current.campaign
        if outcome and campaign and campaign.excluded_stayers:
            return (campaign.open_subscribers or 0) > outcome.subscribers - outcome.known
        return outcome is not None

    @property
    def is_partly_labelled(self) -> bool:
        campaign = self.current.campaign
        return bool(campaign and campaign.excluded_stayers and not self.is_past)

    @property
    def at_risk(self) -> tuple[int, float]:
        """The subscribers who may still leave, and how many of them are expected to."""
        if self.is_partly_labelled and (campaign := self.current.campaign):
            return campaign.open_subscribers or 0, campaign.open_leavers or 0
        return (self.scoring.at_risk, self.scoring.expected_leavers) if self.scoring else (0, 0)

    @property
    def curve(self) -> BudgetCurve | None:
        return budget_curve(self.current.campaign, self.returns) if self.current.campaign else None

    @property
    def has_list(self) -> bool:
        """Whether there is somebody to contact."""
        return bool(self.current.campaign and self.current.campaign.targets and not self.is_past)

    @property
    def interval_coverage(self) -> tuple[int, int]:
        """How many earlier prediction intervals covered the actual leavers, and how many could be checked."""
        checked = [month.was_in_range for month in self.history[:-1] if month.was_in_range is not None]
        return sum(checked), len(checked)


def load_report_data(
    db: Database, month: str, contract: Contract, campaign: CampaignSettings, gap: int = 0
) -> ReportData:
    snapshot = get_snapshot(db, month)
    # Undated files and dated months have separate histories.
    peers = [other for other in month_history(db) if other.is_dated == (snapshot.month is not None)]
    history = peers[: [other.name for other in peers].index(month) + 1]
    current, scoring = history[-1], latest_scoring(db, month)
    previous = next((other for other in history[-2::-1] if other.outcome and snapshot.month), None)
    realised = previous.realised if previous else None
    model = load_model(db, scoring.version) if scoring else None
    forecast, why, drift = None, None, []
    if scoring and model:
        forecast = forecast_risk(db, scoring, model, contract, campaign.revenue_value(contract))
        if previous and db.can.use("analyses"):
            why = explain_if_possible(db, model_inputs(model, contract), previous.name)
        derived = {attribute.name for attribute in model.derived}
        drift = stored_drift(db, month, scoring.version)
        drift.sort(key=lambda row: (not row.message, row.column in derived, -row.psi))
    outcome = outcomes_by_month(db).get(month)
    returns = campaign_returns(db, campaign, contract, month) if snapshot.month else None
    uplift = month_uplift(db, month) if current.campaign and current.campaign.ranking else None
    period = Period(gap=gap).with_horizon(outcome.horizon if outcome else None)
    return ReportData(
        snapshot=snapshot,
        scoring=scoring,
        history=history,
        current=current,
        previous=previous,
        previous_test=load_model(db, realised.version).evaluation if realised else None,
        returns=returns,
        uplift=uplift,
        offers=offer_conclusions(campaign.offers, returns, uplift),
        model=model,
        forecast=forecast,
        why=why,
        change=_model_change(db, history),
        long_run=load_long_run(db, month, contract, campaign.revenue_value(contract), period),
        drift=drift,
        is_model_outdated=bool(model and staleness(db)(model.training.sources)),
        period=period,
        names=contract.names,
        currency=contract.currency,
        value_months=campaign.value_months,
        value_span=value_span(db, campaign),
        stores_campaigns=db.keeps_records,
    )


def _model_change(db: Database, history: Sequence[Month]) -> ModelChange | None:
    now = history[-1].scoring
    earlier = next((month.scoring for month in history[-2::-1] if month.scoring), None)
    if now is None or earlier is None:
        return None
    versions = list_versions(db)
    is_promoted = {
        version: stored.decision.promote
        for version, stored in versions.items()
        if stored.decision and earlier.issued_at <= stored.trained_at <= now.issued_at
    }
    if now.version != earlier.version:
        month = versions[now.version].months[-1]
        return ModelChange(
            "replaced" if is_promoted.get(now.version) else "chosen", month, now.version, earlier.version
        )
    rejected = next((version for version in reversed(is_promoted) if not is_promoted[version]), None)
    return ModelChange("rejected", versions[rejected].months[-1], rejected, now.version) if rejected else None
