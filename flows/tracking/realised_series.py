"""The one run that holds the realised figures of all months, whichever version scored them."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from mlflow import MlflowClient
from mlflow.entities import Metric, Run, RunTag

from c45core.records import digest
from c45core.scores.realised import Realised
from flows.display.describe import figure, month_span

RUN_NAME = "realised by month"
# MLflow bounds a tag's length, and the metrics of one call.
MONTHS_DESCRIBED, BATCH_METRICS = 60, 900
ABOUT = "How good each month's scores turned out to be. For months in a chart, set its X-axis to Time.\n\n"


def realised_figures(result: Realised) -> dict[str, float]:
    evaluation = result.evaluation
    weighted = evaluation.churn_rate if evaluation.is_weighted else None
    figures = {**evaluation.metrics, "churn_rate": result.churn_rate, "weighted_churn_rate": weighted}
    return {f"realised_{name}": value for name, value in figures.items() if value is not None}


class RealisedSeries:
    """It is written after the versions' runs, so it also tells which results those have already."""

    def __init__(self, client: MlflowClient, experiment: str, model_name: str) -> None:
        self._client, self._experiment, self._model_name = client, experiment, model_name
        found = client.search_runs([experiment], f"tags.realised_of = '{model_name}'", max_results=1)
        self._run: Run | None = found[0] if found else None
        self._logged: list[str] = json.loads(self._run.data.tags.get("logged", "[]")) if self._run else []

    def has(self, result: Realised) -> bool:
        return _mark(result) in self._logged

    def update(self, results: Sequence[Realised]) -> None:
        """Of a month's several results, the series has the last that still stands, or else the last."""
        results = sorted(results, key=lambda result: (result.month, not result.is_stale))
        marks = list(map(_mark, results))
        if marks == self._logged:
            return
        points = list({result.month: result for result in results}.values())
        kept = {result.month for result in results[: len(self._logged)]}
        added = {result.month for result in results[len(self._logged) :]}
        if self._run and (marks[: len(self._logged)] != self._logged or kept & added):
            # MLflow cannot take a point back, and a corrected month would show twice.
            self._client.delete_run(self._run.info.run_id)
            self._run, kept = None, set()
        run = self._run or self._client.create_run(
            self._experiment, run_name=RUN_NAME, tags={"model": "realised", "realised_of": self._model_name}
        )
        metrics = [
            Metric(name, value, _milliseconds(point.month), step)
            for step, point in enumerate(points, 1)
            if point.month not in kept
            for name, value in realised_figures(point).items()
        ]
        while len(metrics) > BATCH_METRICS:
            self._client.log_batch(run.info.run_id, metrics[:BATCH_METRICS])
            metrics = metrics[BATCH_METRICS:]
        if run.info.status != "FINISHED":
            self._client.set_terminated(run.info.run_id)
        tags = {
            "months": month_span([point.month for point in points]),
            "realised_month": points[-1].month,
            "mlflow.note.content": ABOUT + "\n".join([*map(_line, enumerate(points, 1))][-MONTHS_DESCRIBED:]),
            "logged": json.dumps(marks),
        }
        self._client.log_batch(run.info.run_id, metrics, tags=[RunTag(*tag) for tag in tags.items()])


def _mark(result: Realised) -> str:
    return digest(result.month, result.version, result.is_stale, realised_figures(result))[:8]


def _milliseconds(month: str) -> int:
    """The middle of a month lies within it in every time zone. An undated extract has only the present."""
    moment = datetime.now(UTC)
    with suppress(ValueError):
        moment = datetime.strptime(month, "%Y-%m").replace(day=15, tzinfo=UTC)
    return int(moment.timestamp() * 1000)


def _line(numbered: tuple[int, Realised]) -> str:
    step, point = numbered
    metrics = point.evaluation.metrics
    return (
        f"- Step {step} is **{point.month}**, by version {point.version}: AUC {metrics['auc']:.3f}, "
        f"lift {metrics['top_decile_lift']:.1f}, churn rate {figure(point.churn_rate, '.1%')}"
        + " (its data has changed since)"
        * point.is_stale
    )
