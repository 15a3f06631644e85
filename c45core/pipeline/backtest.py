"""`churn backtest`: the months are replayed, each with only what was known at the time."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from c45core.pipeline.context import Request, RunContext
from c45core.pipeline.outcomes import OutcomeUpdate
from c45core.pipeline.train import member_parameters, require_trainable
from c45core.tree.model import Mode
from c45core.wording import tr
from c45core.workspace.layers import Layer
from c45core.workspace.settings import Models

if TYPE_CHECKING:
    from c45core.evaluation.backtest import BacktestMonth


@dataclass(frozen=True)
class BacktestRequest(Request):
    needs = "analyses"

    mode: Mode | None = None
    models: Models | None = None

    def flags(self) -> Layer:
        return {"training": {"mode": self.mode}, "models": self.models}

    def validate(self, context: RunContext) -> None:
        require_trainable(context)


@dataclass(frozen=True)
class Replay:
    months: list["BacktestMonth"]


class BacktestResult(NamedTuple):
    outcomes: OutcomeUpdate
    replay: Replay


def replay(context: RunContext) -> Replay:
    from c45core.evaluation.backtest import replay_months  # Validation should not wait for scikit-learn.

    settings = context.settings
    with context.open() as db:
        months = replay_months(
            db,
            settings.data,
            settings.training,
            settings.outcomes,
            context.workspace.tracking.promotion,
            settings.wanted_companions,
            on_month=lambda month: context.progress(tr("progress_replaying", month=month)),
            custom=settings.wanted_custom_models,
        )
    parameters = {**settings.training.model_dump(), "models": settings.models}
    parameters |= member_parameters(settings)
    context.tracker.connect().log_backtest(months, parameters)
    return Replay(months)
