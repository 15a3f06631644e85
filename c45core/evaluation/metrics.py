"""How well scores rank and fit outcomes. SQL does the work; weights count, and ties are pro-rated."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from typing import Any, get_args

from c45core.engine.database import Database
from c45core.evaluation.settings import Metric
from c45core.models.figures import Evaluation

METRICS: tuple[str, ...] = get_args(Metric)
LOSSES = ("log_loss", "brier")  # lower is better
METRIC_NAMES = {
    "auc": "AUC",
    "pr_auc": "PR-AUC",
    "top_decile_lift": "top-decile lift",
    "log_loss": "log loss",
    "brier": "Brier score",
    "calibration_error": "calibration error",
}

_Z_95 = 1.959964
_EPSILON = sys.float_info.epsilon  # a certain, wrong answer has a large loss, not an infinite one
_UPPER_BOUNDS = {"auc": 1.0, "pr_auc": 1.0, "top_decile_lift": 10.0, "brier": 1.0}


def evaluate(
    db: Database,
    table: str,
    score: str = "churn_probability",
    label: str = "churned",
    weight: str | None = None,
) -> Evaluation | None:
    """Judge the column `score` of a table. Without both leavers and stayers there is nothing to judge."""
    with _influences(db, "metric_influences", table, score, label, weight) as evaluation:
        if evaluation is None:
            return None
        errors = db.row("evaluation/sums.errors", influences="metric_influences", metrics=METRICS)
    intervals = {}
    for metric in METRICS:
        value, half_width = evaluation.metrics[metric], _Z_95 * errors[metric]
        high = min(value + half_width, _UPPER_BOUNDS.get(metric, float("inf")))
        intervals[metric] = (max(value - half_width, 0.0), high)
    return replace(evaluation, intervals=intervals)


def paired_differences(
    db: Database, table: str, score: str, baseline: str, label: str = "churned", weight: str | None = None
) -> dict[str, tuple[float, float, float]]:
    """For each metric, `score` minus `baseline` on the same rows, and the ends of its 95% interval."""
    with (
        _influences(db, "compared_influences", table, score, label, weight) as compared,
        _influences(db, "baseline_influences", table, baseline, label, weight) as base,
    ):
        if compared is None or base is None:
            return {}
        sides = {"compared": (score, "compared_influences"), "baseline": (baseline, "baseline_influences")}
        errors = db.row(
            "evaluation/sums.paired_errors",
            table=table,
            label=label,
            weight=weight,
            sides=sides,
            metrics=METRICS,
        )
    differences = {metric: compared.metrics[metric] - base.metrics[metric] for metric in METRICS}
    return {
        metric: (difference, difference - _Z_95 * errors[metric], difference + _Z_95 * errors[metric])
        for metric, difference in differences.items()
    }


@contextmanager
def _influences(
    db: Database, view: str, table: str, score: str, label: str, weight: str | None
) -> Iterator[Evaluation | None]:
    """Yield the figures without intervals, while `view` holds what their errors are summed from."""
    ranked = f"{view}_ranked"
    with db.temporary(view, ranked):
        db.keep(ranked, "evaluation/ranked_scores", table=table, score=score, label=label, weight=weight)
        sums = db.row("evaluation/sums.metrics", ranked=ranked, epsilon=_EPSILON)
        if not 0 < sums["count_churners"] < sums["count_rows"]:
            yield None
            return
        curve = db.fetch("evaluation/gains_curve", ranked=ranked, total=sums["leavers"] + sums["stayers"])
        evaluation = _figures(
            sums, [0.0, *curve["leavers"].to_pylist()], [0.0, *curve["expected"].to_pylist()]
        )
        # Where the top decile ends is itself uncertain; what that costs depends on the churn rate there.
        slope_at_cut = (evaluation.gains[13][1] - evaluation.gains[7][1]) / 0.06
        db.view(
            view,
            "evaluation/influences",
            ranked=ranked,
            leavers=sums["leavers"],
            stayers=sums["stayers"],
            metrics=evaluation.metrics,
            rate_at_cut=slope_at_cut * evaluation.churn_rate,
            epsilon=_EPSILON,
        )
        yield evaluation


def _figures(sums: dict[str, Any], found: list[float], expected: list[float]) -> Evaluation:
    """`found` and `expected` are the leavers within each percent from the top, from 0 to 100."""
    leavers, total = sums["leavers"], sums["leavers"] + sums["stayers"]
    tenth = total / 10
    calibration = tuple(
        ((expected[end] - expected[start]) / tenth, (found[end] - found[start]) / tenth, tenth)
        for end, start in pairwise(range(100, -1, -10))
    )
    metrics = {
        "auc": sums["ordered_pairs"] / (leavers * sums["stayers"]),
        "pr_auc": sums["precisions"] / leavers,
        "top_decile_lift": 10 * found[10] / leavers,
        "log_loss": sums["log_losses"] / total,
        "brier": sums["squared_errors"] / total,
        "calibration_error": sum(abs(mean_score - rate) for mean_score, rate, _ in calibration) / 10,
    }
    gains = tuple((percent / 100, caught / leavers) for percent, caught in enumerate(found))
    return Evaluation(
        sums["count_rows"], sums["count_churners"], leavers / total, metrics, {}, gains, calibration
    )
