"""Logging to MLflow's runs. A version's training run also gets its promotion, drift and realised metrics."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import mlflow
from mlflow.entities import Metric

from c45core.campaign.uplift_model import UpliftModel
from c45core.evaluation.backtest import BacktestMonth
from c45core.evaluation.drift import Drift
from c45core.lifetime.record import Forecast
from c45core.models.document import ChurnModel
from c45core.models.versions import Decision
from c45core.scores.realised import Realised
from flows.display.describe import month_span
from flows.tracking import forecast_run, run_contents
from flows.tracking.mlflow_internals import SQLITE
from flows.tracking.model_package import log_model
from flows.tracking.realised_series import RealisedSeries, realised_metrics
from flows.tracking.registry import DECISION_TAG, FINGERPRINT_TAG, ignoring_error
from flows.tracking.store import MlflowStore

# MLflow's Compare page shows a metric's last value without its step, so these also get a name with the month.
NAMED_BY_MONTH = ("realised_auc", "realised_top_decile_lift")
MAX_DESCRIPTION_LENGTH = 5000  # MLflow's limit


class MlflowRunLogger:
    """The pipeline's `RunLogger`, on one connection to MLflow."""

    def __init__(self, store: MlflowStore) -> None:
        self._client = store.connect()
        self._store = store
        self._name = store.model_name

    def log_training(self, model: ChurnModel) -> str:
        """Log a run, with a nested run for each member and for the scorecard. Return the new version."""
        experiment, training = self._experiment(), model.training
        self._close_killed_runs(experiment, training.fingerprint)
        tags = {
            "months": str(month_span(training.months)),
            "mode": model.tree.mode,
            FINGERPRINT_TAG: training.fingerprint,
        }

        def start_run(name: str, nested: bool) -> mlflow.ActiveRun:
            title = f"{name} {training.months[-1]}"
            return mlflow.start_run(
                experiment_id=experiment, run_name=title, tags={**tags, "model": name}, nested=nested
            )

        name, parts = (
            model.name,
            [part for part in dict.fromkeys(("c45", *model.members)) if part != model.name],
        )
        if model.scorecard is not None:
            parts.append("scorecard")
        with start_run(name, nested=False) as run:
            run_contents.log_member(model, name, run.info.run_id)
            run_contents.log_tree(model)
            for part in parts:
                with start_run(part, nested=True) as child:
                    run_contents.log_member(model, part, child.info.run_id)
            version = self._register(model, {**tags, "model": name})
            self._client.update_run(run.info.run_id, name=f"v{version} {run.info.run_name}")
        return version

    def log_decision(self, version: str, decision: Decision) -> None:
        if run_id := self._run_of(version):
            self._client.log_dict(run_id, asdict(decision), "promotion.json")
            metrics = {"promotion_challenger": decision.challenger, "promotion_champion": decision.champion}
            self._log_new_metrics(run_id, metrics, step=0)
            self._client.set_tag(run_id, "version", version)
            # The process that registered the version may have been killed before it could end the run.
            self._client.set_terminated(run_id)
        self._add_to_description(version, f"{'Won' if decision.promote else 'Lost'}: {decision.reason}")
        self._tag(version, run_id, "promotion_reason", decision.reason)
        # This tag comes last, because it marks the version as decided.
        self._tag(version, run_id, DECISION_TAG, "promoted" if decision.promote else "rejected")

    def log_manual_promotion(self, version: str, previous: str | None) -> None:
        details = f"{time.strftime('%Y-%m-%d %H:%M %Z')}, in place of version {previous or 'none'}"
        self._add_to_description(version, f"Made the champion by hand on {details}.")
        self._tag(version, self._run_of(version), "promoted_by_hand", details)

    def log_realised(self, results: Sequence[Realised]) -> None:
        # If a version scored a month several times, the last scoring counts.
        current = {(result.version, result.month): result for result in results if not result.is_stale}
        newest_month = {result.version: result.month for result in current.values()}
        series = RealisedSeries(self._client, self._experiment(), self._name)
        for result in current.values():
            if not series.has(result) and (run_id := self._run_of(result.version)):
                metrics, step = realised_metrics(result), _step(result.month)
                if step:
                    metrics |= {f"{name}/{result.month}": metrics[name] for name in NAMED_BY_MONTH}
                self._log_new_metrics(run_id, metrics, step)
                self._client.set_tag(run_id, "realised_month", newest_month[result.version])
        series.update(results)

    def log_month(
        self, version: str, month: str, drift: Sequence[Drift], report: Path, out: Path, psi_warning: float
    ) -> None:
        if (run_id := self._run_of(version)) is None:
            return
        folder = f"months/{report.parent.relative_to(out).as_posix()}"
        if drift:
            self._log_new_metrics(run_id, run_contents.drift_metrics(drift, psi_warning), _step(month))
            self._client.log_text(run_id, run_contents.drift_csv(drift), f"{folder}/drift.csv")
        page = run_contents.with_working_links(report.read_text(encoding="utf-8"))
        self._client.log_text(run_id, page, f"{folder}/{report.name}")

    def log_backtest(self, months: Sequence[BacktestMonth], parameters: Mapping[str, object]) -> None:
        span = str(month_span([entry.month for entry in months]))
        tags = {"model": "backtest", "months": span}
        with mlflow.start_run(experiment_id=self._experiment(), run_name=f"backtest {span}", tags=tags):
            mlflow.log_params(dict(parameters))
            for entry in months:
                if entry.evaluation is not None:
                    metrics = {f"realised_{name}": value for name, value in entry.evaluation.metrics.items()}
                    mlflow.log_metrics(metrics, step=_step(entry.month))
                    mlflow.set_tag("realised_month", entry.month)

    def log_forecast(self, forecast: Forecast) -> None:
        forecast_run.log_forecast(self._client, self._experiment(), self._name, forecast)

    def log_uplift(self, model: UpliftModel) -> str:
        experiment = self._experiment()
        self._close_killed_runs(experiment, model.fingerprint)
        if finished := self._find_runs(experiment, model.fingerprint, "FINISHED"):
            return finished[0]
        tags = {"model": "uplift", FINGERPRINT_TAG: model.fingerprint}
        with mlflow.start_run(experiment_id=experiment, run_name=f"uplift {model.source}", tags=tags) as run:
            run_contents.log_uplift_model(model)
        return str(run.info.run_id)

    def _register(self, model: ChurnModel, tags: dict[str, str]) -> str:
        """Log the model's files to the active run, and only then add a version that refers to them."""
        with self._store.temporary_folder() as folder:
            logged = log_model(model, Path(folder))
        with ignoring_error("RESOURCE_ALREADY_EXISTS"):
            description = "Each subscriber's chance of leaving."
            self._client.create_registered_model(self._name, description=description)
        entry = self._client.create_model_version(
            self._name,
            logged.model_uri,
            run_id=logged.run_id,
            tags=tags,
            model_id=logged.model_id,
            description=run_contents.describe_version(model),
        )
        return str(entry.version)

    def _experiment(self) -> str:
        """Return the id of the workspace's experiment, which is created or restored if necessary."""
        name = self._store.experiment
        if (experiment := self._client.get_experiment_by_name(name)) is not None:
            if experiment.lifecycle_stage == "deleted":
                self._client.restore_experiment(experiment.experiment_id)
            return str(experiment.experiment_id)
        uri, location = self._store.tracking_uri, None
        if uri.startswith(SQLITE):
            # By default, MLflow would put the artifacts in the current folder and not beside the store.
            location = (Path(uri.removeprefix(SQLITE)).parent / "artifacts" / name).as_uri()
        # Without this tag, MLflow's UI opens on its pages for language models.
        kind = {"mlflow.experimentKind": "custom_model_development"}
        return str(self._client.create_experiment(name, artifact_location=location, tags=kind))

    def _find_runs(self, experiment: str, fingerprint: str, status: str) -> list[str]:
        condition = f"tags.{FINGERPRINT_TAG} = '{fingerprint}' and attributes.status = '{status}'"
        return [run.info.run_id for run in self._client.search_runs([experiment], condition)]

    def _close_killed_runs(self, experiment: str, fingerprint: str) -> None:
        for run_id in self._find_runs(experiment, fingerprint, "RUNNING"):
            self._client.set_terminated(run_id, "KILLED")

    def _run_of(self, version: str) -> str | None:
        """Return the id of a version's training run, or None if the version or the run was deleted."""
        with ignoring_error("RESOURCE_DOES_NOT_EXIST"):
            run_id = self._client.get_model_version(self._name, version).run_id
            if run_id and self._client.get_run(run_id).info.lifecycle_stage == "active":
                return run_id
        return None

    def _add_to_description(self, version: str, paragraph: str) -> None:
        """Append to a version's description and keep the rest, because users may have edited it."""
        before = self._client.get_model_version(self._name, version).description or ""
        after = f"{before}\n\n{paragraph}".strip()
        if not before.endswith(paragraph) and len(after) <= MAX_DESCRIPTION_LENGTH:
            self._client.update_model_version(self._name, version, after)

    def _tag(self, version: str, run_id: str | None, key: str, value: str) -> None:
        if run_id:
            self._client.set_tag(run_id, key, value)
        self._client.set_model_version_tag(self._name, version, key, value)

    def _log_new_metrics(self, run_id: str, values: Mapping[str, float | None], step: int) -> None:
        """Log the values that differ from what was last logged at this step."""
        now = int(time.time() * 1000)
        metrics = [Metric(name, value, now, step) for name, value in values.items() if value is not None]
        if new := [metric for metric in metrics if not self._is_logged(run_id, metric)]:
            self._client.log_batch(run_id, new)

    def _is_logged(self, run_id: str, metric: Metric) -> bool:
        history = sorted(self._client.get_metric_history(run_id, metric.key), key=lambda old: old.timestamp)
        values = [old.value for old in history if old.step == metric.step]
        return values[-1:] == [metric.value]


def _step(month: str) -> int:
    """Return a month's step: 202603 for 2026-03, and 0 for an undated snapshot."""
    digits = month.replace("-", "")
    return int(digits) if len(digits) == 6 and digits.isdecimal() else 0
