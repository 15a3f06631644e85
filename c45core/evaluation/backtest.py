"""Backtesting: each stored month is scored by the champion that would have been in use at the time."""

from collections.abc import Callable
from dataclasses import dataclass

from c45core.attributes.screening import Finding
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.evaluation.holdout import EvaluationRows, evaluate_model
from c45core.evaluation.new_model import train_model
from c45core.evaluation.promotion import decide_promotion
from c45core.evaluation.settings import PromotionSettings
from c45core.models.custom.errors import CustomModelError
from c45core.models.document import ChurnModel
from c45core.models.plan import plan_training
from c45core.models.settings import CompanionSettings, CustomModels, TrainingSettings
from c45core.models.statistics import Evaluation
from c45core.models.training_set import labelled_snapshots
from c45core.outcomes.advice import find_obstacle
from c45core.outcomes.settings import OutcomeSettings
from c45core.reading.months import add_months
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import list_snapshots
from c45core.wording import Message


@dataclass(frozen=True)
class BacktestMonth:
    month: str
    trained_on: tuple[str, ...]  # the training months of the model that scored this month
    promoted: bool  # That model became the champion in this month.
    evaluation: Evaluation | None  # None if the month lacks a column, leavers or stayers
    findings: tuple[Finding, ...]  # what screening found when that model was trained


def replay_months(
    db: Database,
    contract: Contract,
    training: TrainingSettings,
    outcomes: OutcomeSettings,
    promotion: PromotionSettings,
    companions: CompanionSettings | None,
    on_month: Callable[[str], None],
    custom: CustomModels | None = None,
) -> list[BacktestMonth]:
    """For each month, train and promote a model with only the outcomes that were known by then."""
    months = [snapshot for snapshot in labelled_snapshots(db) if snapshot.month]
    names = [snapshot.name for snapshot in months]
    champion: ChurnModel | None = None
    last_window: list[str] = []
    failure, results = None, []
    for snapshot in months:
        known = [name for name in names if add_months(name, outcomes.months_to_wait) <= snapshot.name]
        window, promoted = known[-training.window :], False
        if window:
            on_month(snapshot.name)
        if window != last_window:
            last_window = window
            try:
                plan = plan_training(db, contract, training, companions, months=window, custom=custom)
                challenger = train_model(db, plan)
            except CustomModelError:
                raise  # The results would hide that the user's code failed in this month.
            except InputError as error:
                failure = error  # As in a real run, the champion stays in use.
            else:
                promoted = decide_promotion(db, challenger, champion, promotion, snapshot).promote
                champion = challenger if promoted else champion
        if champion is not None:
            rows, record = EvaluationRows([snapshot], only_set=None), champion.training
            evaluation = evaluate_model(db, champion, rows) if champion.inputs.are_in(snapshot) else None
            results.append(BacktestMonth(snapshot.name, record.months, promoted, evaluation, record.findings))
    if failure and not results:
        raise failure
    if not results:
        stored = list_snapshots(db)
        if not any(snapshot.month for snapshot in stored):
            raise InputError("backtest_undated")
        raise InputError(
            "backtest_needs_months" if names else "backtest_without_outcomes",
            apart=outcomes.months_to_wait,
            months=", ".join(names),
            remedy=find_obstacle(db, stored) or Message("backtest_load_more"),
        )
    return results
