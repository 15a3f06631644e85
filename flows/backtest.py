"""The backtest flow: the months are replayed, each with only what was known at the time."""

from c45core.attributes.screening import Finding
from c45core.evaluation.backtest import BacktestMonth, replay_months
from c45core.tree.model import Mode
from c45core.workspace.folder import Workspace
from flows.display.console import progress
from flows.display.describe import METRIC_HEADERS, figures_of, metric_cells, month_span, weighting
from flows.display.summary import Summary, Table
from flows.outcomes import derive_outcomes
from flows.runtime.decorators import churn_flow, step
from flows.runtime.run_names import name_run
from flows.tracking.runs import Tracking
from flows.workspace.checks import checked_turn
from flows.workspace.settings import Models


@churn_flow("backtest")
def backtest(mode: Mode | None = None, models: Models | None = None, workspace: str | None = None) -> Summary:
    """Replay the stored months. No version is registered, and the champion stays.

    Args:
        mode: The kind of tree. Unset: as in churn.yml.
        models: all for the blend of four, c45 for the tree alone. Unset: as in churn.yml.
        workspace: The workspace's folder.
    """
    with checked_turn("backtest", locals()) as ws:
        summary = derive_outcomes(ws, confirm=False)
        summary.extend(_summarise(replay(ws)))
        return summary


@step
def replay(ws: Workspace) -> list[BacktestMonth]:
    settings, tracking = ws.settings, Tracking(ws.mlflow)
    with ws.open() as db:
        months = replay_months(
            db,
            settings.data,
            settings.training,
            settings.outcomes,
            ws.tracking.promotion,
            settings.wanted_companions,
            on_month=lambda month: progress(f"Replaying {month}"),
        )
    name_run(month_span([one.month for one in months]))
    tracking.log_backtest(months, {**settings.training.model_dump(), "models": settings.models})
    return months


def _summarise(months: list[BacktestMonth]) -> Summary:
    headers = ["month", "trained on", "model", *METRIC_HEADERS]
    rows = [
        [
            one.month,
            month_span(one.trained_on),
            "new" if one.promoted else "kept",
            *metric_cells(one.evaluation),
        ]
        for one in months
    ]
    records = [
        {
            "month": one.month,
            "trained_on": one.trained_on,
            "promoted": one.promoted,
            **figures_of(one.evaluation),
            "left_out": [finding.column for finding in one.findings if finding.left_out],
        }
        for one in months
    ]
    title = "Each month as scored by a model that knew only the months before it"
    title += weighting(one.evaluation for one in months)
    table = Table(title, headers, rows, tuple(headers[:3]))
    return Summary(tables=[table], warnings=_screening_notes(months), data={"months": records})


def _screening_notes(months: list[BacktestMonth]) -> list[str]:
    """One note for each column, as the newest month's model worded it, with the months that it holds for."""
    found: dict[tuple[str, str], dict[str, Finding]] = {}
    for one in months:
        for finding in one.findings:
            found.setdefault((finding.column, finding.kind), {})[one.month] = finding
    notes = []
    for by_month in found.values():
        scope = "" if len(by_month) == len(months) else f"For {len(by_month)} of the {len(months)} months, "
        notes.append(f"{scope}{by_month[max(by_month)]}")
    return notes
