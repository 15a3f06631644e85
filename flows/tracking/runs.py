"""Logging to MLflow's runs. A version's training run also gets its promotion, drift and realised metrics."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import mlflow
from mlflow.entities import Metric

from c45core.campaign.uplift_model import UpliftModel
from c45core.evaluation.backtest import BacktestMonth
from c45core.evaluation.comparison import Comparison, Entry
from c45core.evaluation.drift import Drift
from c45core.lifetime.record import Forecast
from c45core.models.document import ChurnModel
from c45core.models.versions import Decision
from c45core.scores.realised import Realised
from c45core.wording import say
from flows.display.describe import month_span
from flows.tracking import comparisons, forecast_run, run_contents
from flows.tracking.mlflow_internals import SQLITE
from flows.tracking.model_package import log_model
from flows.tracking.realised_series import RealisedSeries, realised_metrics
from flows.tracking.registry import (
    COMPARED_TAG,
    DECISION_TAG,
    FINGERPRINT_TAG,
    TRIAL,
    compared_on,
    ignoring_error,
)
from flows.tracking.store import MlflowStore
from flows.tracking.uplift_runs import log_uplift_run

# MLflow's Compare page shows a metric's last value without its step, so these also get a name with the month.
NAMED_BY_MONTH = ("realised_auc", "realised_top_decile_lift")
MAX_DESCRIPTION_LENGTH = 5000  # MLflow's limit
# These tags of a version are about the newest month that it was compared on.
LATEST_TAG, NOTE_TAG = "latest_comparison", "latest_comparison_note"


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
        paragraph = f"{'Won' if decision.promote else 'Lost'}: {decision.reason}"
        run_id = self._log_challenge(version, decision, paragraph)
        # This tag comes last, because it marks the version as decided.
        self._tag(version, run_id, DECISION_TAG, "promoted" if decision.promote else "rejected")

    def log_trial(self, version: str, decision: Decision) -> None:
        result = f"would have been {'promoted' if decision.promote else 'rejected'}"
        run_id = self._log_challenge(
            version, decision, f"A trial (--no-promote), which {result}: {decision.reason}"
        )
        self._tag(version, run_id, "trial", result)
        self._tag(version, run_id, DECISION_TAG, TRIAL)

    def log_manual_promotion(self, version: str, previous: str | None, *, by_alias: bool = False) -> None:
        moment = time.strftime("%Y-%m-%d %H:%M %Z")
        # MLflow does not record when an alias was moved.
        how = f"by moving the alias, as found by the run of {moment}" if by_alias else f"on {moment}"
        rival = f"in place of version {previous or 'none'}"
        self._add_to_description(version, f"Made the champion by hand {how}, {rival}.")
        details = f"{moment}, {rival}, by moving the alias" if by_alias else f"{moment}, {rival}"
        self._tag(version, self._run_of(version), "promoted_by_hand", details)
        if previous is not None:
            with ignoring_error("RESOURCE_DOES_NOT_EXIST"):  # A user may have deleted that version.
                self._add_to_description(previous, f"Replaced by hand with version {version} {how}.")
                self._tag(
                    previous, self._run_of(previous), "replaced_by_hand", f"{moment}, with version {version}"
                )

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
        self._describe_model()

    def log_comparison(self, comparison: Comparison) -> None:
        for entry in comparison.entries:
            self._log_compared(entry.version, comparison.month, entry, comparison.fingerprint)
        self._describe_model()

    def withdraw_comparison(self, month: str, versions: Sequence[str]) -> None:
        for version in versions:
            self._log_compared(version, month, None, None)
        if versions:
            self._describe_model()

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
        return log_uplift_run(self._client, experiment, self._name, model)

    def _register(self, model: ChurnModel, tags: dict[str, str]) -> str:
        """Log the model's files to the active run, and only then add a version that refers to them."""
        with self._store.temporary_folder() as folder:
            logged = log_model(model, Path(folder))
        with ignoring_error("RESOURCE_ALREADY_EXISTS"):
            description = comparisons.describe_model(comparisons.SUMMARY, self._experiment(), None, [], None)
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

    def _log_challenge(self, version: str, decision: Decision, paragraph: str) -> str | None:
        """Log what a decision and a trial have in common, and return the id of the version's run."""
        if run_id := self._run_of(version):
            self._client.log_dict(run_id, asdict(decision), "promotion.json")
            metrics = {"promotion_challenger": decision.challenger, "promotion_champion": decision.champion}
            self._log_new_metrics(run_id, metrics, step=0)
            self._client.set_tag(run_id, "version", version)
            # The process that registered the version may have been killed before it could end the run.
            self._client.set_terminated(run_id)
        if decision.rival is not None:
            rival = f"Challenged version {decision.rival}"
            if decision.challenger is not None and decision.champion is not None:
                rival += " on " + say("en", f"promotion_metric_{decision.metric}")
            paragraph = f"{rival}. {paragraph}"
            self._tag(version, run_id, "promotion_rival", decision.rival)
            self._tag(version, run_id, "promotion_metric", decision.metric)
        self._add_to_description(version, paragraph)
        self._tag(version, run_id, "promotion_reason", decision.reason)
        return run_id

    def _log_compared(self, version: str, month: str, entry: Entry | None, fingerprint: str | None) -> None:
        """Log a version's metrics of a month. With no entry, withdraw them."""
        with ignoring_error("RESOURCE_DOES_NOT_EXIST"):  # A user may have deleted the version.
            registered, run_id = self._client.get_model_version(self._name, version), self._run_of(version)
            months, evaluation = compared_on(registered), entry.evaluation if entry else None
            if run_id and (evaluation or month in months):
                self._log_latest_metrics(run_id, comparisons.comparison_metrics(entry, month))
            tags = {}
            if month == _newest_month([*(months | {month: ""})]):
                result = f"AUC {evaluation.metrics['auc']:.3f}" if evaluation else "no metrics"
                tags[LATEST_TAG] = f"{month}: {result}"
                tags[NOTE_TAG] = str(entry.message) if entry and entry.message else ""
            for key, value in tags.items():
                if value and registered.tags.get(key) != value:
                    self._client.set_model_version_tag(self._name, version, key, value)
                elif not value and key in registered.tags:
                    self._client.delete_model_version_tag(self._name, version, key)
            # This tag comes last, because it marks the month as logged.
            if months.get(month) != fingerprint:
                value = comparisons.with_month(months, month, fingerprint)
                self._client.set_model_version_tag(self._name, version, COMPARED_TAG, value)

    def _log_latest_metrics(self, run_id: str, values: Mapping[str, float]) -> None:
        """Log the values that differ from the run's latest. Sums may vary in their last digits."""
        logged, now = self._client.get_run(run_id).data.metrics, int(time.time() * 1000)
        new = [
            Metric(name, value, now, 0)
            for name, value in values.items()
            if f"{logged.get(name, math.nan):.10g}" != f"{value:.10g}"
        ]
        if new:
            self._client.log_batch(run_id, new)

    def _describe_model(self) -> None:
        """Renew the guide in the registered model's description: the newest comparison, and the links."""
        with ignoring_error("RESOURCE_DOES_NOT_EXIST"):
            before = self._client.get_registered_model(self._name).description or ""
            experiment = self._experiment()
            realised = RealisedSeries(self._client, experiment, self._name).run_id
            after = comparisons.describe_model(before, experiment, *self._newest_comparison(), realised)
            if after != before and len(after) <= MAX_DESCRIPTION_LENGTH:
                self._client.update_registered_model(self._name, after)

    def _newest_comparison(self) -> tuple[str | None, list[comparisons.ComparedVersion]]:
        """Return the last month on which the newest compared version was measured, and its rivals there."""
        registered = self._client.search_model_versions(f"name = '{self._name}'")
        entries = sorted(filter(compared_on, registered), key=lambda entry: -int(entry.version))
        if not entries:
            return None, []
        month = _newest_month([*compared_on(entries[0])])
        rivals = [entry for entry in entries if month in compared_on(entry)][: comparisons.VERSIONS_LISTED]
        return month, [
            comparisons.ComparedVersion(
                str(entry.version),
                run_id,
                entry.tags.get("months", ""),
                self._client.get_run(run_id).data.metrics,
                entry.tags.get(NOTE_TAG, ""),
            )
            for entry in rivals
            if (run_id := self._run_of(str(entry.version)))
        ]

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


def _newest_month(months: Sequence[str]) -> str:
    """Return the latest month, unless an undated extract comes last. `months` are in the order of logging."""
    return max(months, key=_step) if _step(months[-1]) else months[-1]


def _step(month: str) -> int:
    """Return a month's step: 202603 for 2026-03, and 0 for an undated snapshot."""
    digits = month.replace("-", "")
    return int(digits) if len(digits) == 6 and digits.isdecimal() else 0
