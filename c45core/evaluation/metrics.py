"""Metrics of scores against outcomes, computed in SQL. Rows have weights, and ties are pro-rated."""

import sys
from contextlib import ExitStack
from dataclasses import replace
from itertools import pairwise
from typing import get_args

from c45core.engine.database import Database, Record, Relation, TempTable
from c45core.evaluation.settings import Metric
from c45core.models.statistics import Evaluation

METRICS: tuple[str, ...] = get_args(Metric)
LOSSES = ("log_loss", "brier")  # lower is better

_Z_95 = 1.959964
_EPSILON = sys.float_info.epsilon  # A certain but wrong prediction gets a large loss, not an infinite one.
_UPPER_BOUNDS = {"auc": 1.0, "pr_auc": 1.0, "top_decile_lift": 10.0, "brier": 1.0}


def evaluate(db: Database, table: Relation, score: str = "churn_probability") -> Evaluation | None:
    """Return the metrics of the column `score` with 95% intervals, or None without leavers or stayers.

    The table also has `churned` as 1 or 0, and `weight`.
    """
    with ExitStack() as tables:
        if (measured := _measure(db, tables, table, score)) is None:
            return None
        evaluation, influences = measured
        errors = db.row("evaluation/sums.errors", influences=influences, metrics=METRICS)
    intervals = {}
    for metric in METRICS:
        value, half_width = evaluation.metrics[metric], _Z_95 * errors[metric]
        high = min(value + half_width, _UPPER_BOUNDS.get(metric, float("inf")))
        intervals[metric] = (max(value - half_width, 0.0), high)
    return replace(evaluation, intervals=intervals)


def paired_differences(
    db: Database, scores: Relation, baseline: Relation
) -> dict[str, tuple[float, float, float]]:
    """For each metric, return `scores` minus `baseline` on the same ids, and the ends of its 95% interval."""
    view = db.create_temp_view("evaluation/sums.paired_scores", compared=scores, baseline=baseline)
    with view as pairs, ExitStack() as tables:
        compared, base = (_measure(db, tables, pairs, column) for column in ("score", "baseline_score"))
        if compared is None or base is None:
            return {}
        influences = {"compared": compared[1], "baseline": base[1]}
        errors = db.row("evaluation/sums.paired_errors", pairs=pairs, metrics=METRICS, **influences)
    differences = {metric: compared[0].metrics[metric] - base[0].metrics[metric] for metric in METRICS}
    return {
        metric: (difference, difference - _Z_95 * errors[metric], difference + _Z_95 * errors[metric])
        for metric, difference in differences.items()
    }


def _measure(
    db: Database, tables: ExitStack, table: Relation, score: str
) -> tuple[Evaluation, TempTable] | None:
    """Return the metrics without intervals, and a view of the influence values that give their errors."""
    ranked = tables.enter_context(db.create_temp_table("evaluation/ranked_scores", table=table, score=score))
    sums = db.row("evaluation/sums.metrics", ranked=ranked, epsilon=_EPSILON)
    if not 0 < sums["count_churners"] < sums["count_rows"]:
        return None
    curve = db.fetch("evaluation/gains_curve", ranked=ranked, total=sums["leavers"] + sums["stayers"])
    evaluation = _metrics(sums, [0.0, *curve["leavers"].to_pylist()], [0.0, *curve["expected"].to_pylist()])
    # Where the top decile ends is itself uncertain. How much that matters depends on the churn rate there.
    slope_at_cut = (evaluation.gains[13][1] - evaluation.gains[7][1]) / 0.06
    influences = db.create_temp_view(
        "evaluation/influences",
        ranked=ranked,
        sums=sums,
        metrics=evaluation.metrics,
        rate_at_cut=slope_at_cut * evaluation.churn_rate,
        epsilon=_EPSILON,
    )
    return evaluation, tables.enter_context(influences)


def _metrics(sums: Record, observed: list[float], expected: list[float]) -> Evaluation:
    """`observed` and `expected` are the leavers among the top 0%, 1%, ... 100% of the scores."""
    leavers, total = sums["leavers"], sums["leavers"] + sums["stayers"]
    tenth = total / 10
    calibration = tuple(
        ((expected[end] - expected[start]) / tenth, (observed[end] - observed[start]) / tenth, tenth)
        for end, start in pairwise(range(100, -1, -10))
    )
    metrics = {
        "auc": sums["ordered_pairs"] / (leavers * sums["stayers"]),
        "pr_auc": sums["precisions"] / leavers,
        "top_decile_lift": 10 * observed[10] / leavers,
        "log_loss": sums["log_losses"] / total,
        "brier": sums["squared_errors"] / total,
        "calibration_error": sum(abs(mean_score - rate) for mean_score, rate, _ in calibration) / 10,
    }
    gains = tuple((percent / 100, caught / leavers) for percent, caught in enumerate(observed))
    return Evaluation(
        sums["count_rows"], sums["count_churners"], leavers / total, metrics, {}, gains, calibration
    )
