"""The backtest flow: the months are replayed, each with only what was known at the time."""

from c45core.pipeline.backtest import BacktestRequest, BacktestResult, replay
from c45core.pipeline.outcomes import (
    derive_outcomes,
)
from c45core.tree.model import Mode
from c45core.workspace.settings import Models
from flows.display.describe import month_span
from flows.runtime.decorators import churn_flow, open_run, step
from flows.runtime.run_names import name_run


@churn_flow("backtest")
def backtest(
    mode: Mode | None = None, models: Models | None = None, workspace: str | None = None
) -> BacktestResult:
    """Replay the stored months. No version is registered, and the champion stays.

    Args:
        mode: ranking grows the tree for good target lists, c45 is textbook C4.5, and paper uses one attribute
            for each level. If it is empty, churn.yml decides.
        models: all blends the tree with the other models, c45 uses the tree alone, and a name under
            custom_models in churn.yml uses that model alone. If it is empty, churn.yml decides.
        workspace: The workspace's folder. Leave it empty for the one that is served.
    """
    with open_run(BacktestRequest(mode, models), workspace) as context:
        outcomes = step(derive_outcomes)(context)
        replayed = step(replay)(context)
        name_run(str(month_span([result.month for result in replayed.months])))
        return BacktestResult(outcomes, replayed)
