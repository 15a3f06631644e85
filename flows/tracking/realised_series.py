"""The single run that holds the realised metrics of all months, whichever version scored them."""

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
MONTHS_DESCRIBED = 60  # MLflow limits the length of a tag.
BATCH_METRICS = 900  # It also limits the size of a batch.
ABOUT = "How good each month's scores turned out to be. For months in a chart, set its X-axis to Time.\n\n"


def realised_metrics(result: Realised) -> dict[str, float]:
    evaluation = result.evaluation
    weighted = evaluation.churn_rate if evaluation.is_weighted else None
    metrics = {**evaluation.metrics, "churn_rate": result.churn_rate, "weighted_churn_rate": weighted}
    return {f"realised_{name}": value for name, value in metrics.items() if value is not None}


class RealisedSeries:
    """The run is updated after the versions' runs, so it also records which results those already have."""

    def __init__(self, client: MlflowClient, experiment: str, model_name: str) -> None:
        self._client, self._experiment, self._model_name = client, experiment, model_name
        runs = client.search_runs([experiment], f"tags.realised_of = '{model_name}'", max_results=1)
        self._run: Run | None = runs[0] if runs else None
        self._logged: list[str] = json.loads(self._run.data.tags.get("logged", "[]")) if self._run else []

    @property
    def run_id(self) -> str | None:
        return self._run.info.run_id if self._run else None

    def has(self, result: Realised) -> bool:
        return _checksum(result) in self._logged

    def update(self, results: Sequence[Realised]) -> None:
        """Log one point for each month: its last result that is not stale, or else its last result."""
        results = sorted(results, key=lambda result: (result.month, not result.is_stale))
        checksums = list(map(_checksum, results))
        if checksums == self._logged:
            return
        points = list({result.month: result for result in results}.values())
        logged_months = {result.month for result in results[: len(self._logged)]}
        new_months = {result.month for result in results[len(self._logged) :]}
        if self._run and (checksums[: len(self._logged)] != self._logged or logged_months & new_months):
            # MLflow cannot delete a point, so a corrected month would show twice. Start a new run.
            self._client.delete_run(self._run.info.run_id)
            self._run, logged_months = None, set()
        run = self._run or self._client.create_run(
            self._experiment, run_name=RUN_NAME, tags={"model": "realised", "realised_of": self._model_name}
        )
        metrics = [
            Metric(name, value, _milliseconds(point.month), step)
            for step, point in enumerate(points, 1)
            if point.month not in logged_months
            for name, value in realised_metrics(point).items()
        ]
        while len(metrics) > BATCH_METRICS:
            self._client.log_batch(run.info.run_id, metrics[:BATCH_METRICS])
            metrics = metrics[BATCH_METRICS:]
        if run.info.status != "FINISHED":
            self._client.set_terminated(run.info.run_id)
        lines = [_describe_point(step, point) for step, point in enumerate(points, 1)]
        tags = {
            "months": str(month_span([point.month for point in points])),
            "realised_month": points[-1].month,
            "mlflow.note.content": ABOUT + "\n".join(lines[-MONTHS_DESCRIBED:]),
            "logged": json.dumps(checksums),
        }
        self._client.log_batch(run.info.run_id, metrics, tags=[RunTag(*tag) for tag in tags.items()])
        self._run, self._logged = run, checksums


def _checksum(result: Realised) -> str:
    return digest(result.month, result.version, result.is_stale, realised_metrics(result))[:8]


def _milliseconds(month: str) -> int:
    """Return the middle of the month, which is in that month in every time zone. Undated means now."""
    moment = datetime.now(UTC)
    with suppress(ValueError):
        moment = datetime.strptime(month, "%Y-%m").replace(day=15, tzinfo=UTC)
    return int(moment.timestamp() * 1000)


def _describe_point(step: int, point: Realised) -> str:
    metrics = point.evaluation.metrics
    line = (
        f"- Step {step} is **{point.month}**, by version {point.version}: AUC {metrics['auc']:.3f}, "
        f"lift {metrics['top_decile_lift']:.1f}, churn rate {figure(point.churn_rate, '.1%')}"
    )
    return f"{line} (its data has changed since)" if point.is_stale else line
