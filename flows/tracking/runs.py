"""What is logged to MLflow. A model's run gathers all that is later learnt about that model."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import mlflow
import pandas as pd
from mlflow.entities import Dataset, DatasetInput, Metric
from mlflow.exceptions import MlflowException

from c45core.evaluation.backtest import BacktestMonth
from c45core.evaluation.drift_record import Drift
from c45core.models.document import ChurnModel
from c45core.models.versions import Decision
from c45core.scorecard.printing import export_text as card_text
from c45core.scores.realised import Realised
from c45core.tree.using.printing import export_json, export_text
from c45core.trials.document import UpliftModel
from flows.display.describe import counted, describe_evaluation, month_span
from flows.tracking.mlflow_internals import SQLITE
from flows.tracking.model_package import log_model
from flows.tracking.realised_series import RealisedSeries, realised_figures
from flows.tracking.registry import MlflowRegistry, Registry, ignoring_error
from flows.tracking.store import MlflowStore
from flows.tracking.uplift import log_uplift_model
from flows.tracking.viewer_copy import with_working_links

NAMED_BY_MONTH = ("realised_auc", "realised_top_decile_lift")
DESCRIPTION_LENGTH = 5000  # the most that MLflow stores


class RunLogger:
    """The logging methods of the pipeline's `Tracker`, on one connection to MLflow."""

    def __init__(self, store: MlflowStore) -> None:
        self._client = store.connect()
        self._store = store

    def log_training(self, model: ChurnModel) -> str:
        """Log a run, with one inside it for each member and the scorecard. Return the new version."""
        experiment = self._experiment()
        training = model.training
        self._close_killed_runs(experiment, training.fingerprint)
        months = month_span(training.months)
        name = "c45" if model.companions is None else "blend"
        tags = {"months": months, "mode": model.tree.mode, "fingerprint": training.fingerprint}
        with mlflow.start_run(
            experiment_id=experiment, run_name=f"{name} {training.months[-1]}", tags={**tags, "model": name}
        ) as run:
            self._log_member(model, name)
            _log_tree(model)
            members = [*(model.companions.blend.weights if model.companions else ())]
            for member in members + ["scorecard"] * (model.scorecard is not None):
                with mlflow.start_run(
                    experiment_id=experiment,
                    run_name=f"{member} {training.months[-1]}",
                    tags={**tags, "model": member},
                    nested=True,
                ):
                    self._log_member(model, member)
            version = self._register(model, {**tags, "model": name})
            self._client.update_run(run.info.run_id, name=f"v{version} {run.info.run_name}")
        return version

    def log_decision(self, version: str, decision: Decision) -> None:
        if run_id := self._run_of(version):
            self._client.log_dict(run_id, asdict(decision), "promotion.json")
            figures = {"promotion_challenger": decision.challenger, "promotion_champion": decision.champion}
            self._log_once(run_id, figures, step=0)
            self._client.set_tag(run_id, "version", version)
            # The process that registered the version may have been killed before it could end the run.
            self._client.set_terminated(run_id)
        self._describe(version, f"{'Won' if decision.promote else 'Lost'}: {decision.reason}")
        self._tag(version, run_id, "promotion_reason", decision.reason)
        # Last, because it marks the version as decided.
        self._tag(version, run_id, "promotion", "promoted" if decision.promote else "rejected")

    def log_manual_promotion(self, version: str, before: str | None) -> None:
        choice = f"{time.strftime('%Y-%m-%d %H:%M %Z')}, in place of version {before or 'none'}"
        self._describe(version, f"Made the champion by hand on {choice}.")
        self._tag(version, self._run_of(version), "promoted_by_hand", choice)

    def log_realised(self, results: Sequence[Realised]) -> None:
        """`results` are all that there are, as `list_realised` gives them."""
        # Of a version's several scorings of one month, the last counts.
        current = list({(one.version, one.month): one for one in results if not one.is_stale}.values())
        series = RealisedSeries(self._client, self._experiment(), self._store.model_name)
        newest = {result.version: result.month for result in current}
        for result in current:
            if not series.has(result) and (run_id := self._run_of(result.version)):
                figures, step = realised_figures(result), _step(result.month)
                # Compare shows a metric's last value and no step, and for versions no tags either.
                named = {f"{name}/{result.month}": figures[name] for name in NAMED_BY_MONTH if step}
                self._log_once(run_id, figures | named, step)
                self._client.set_tag(run_id, "realised_month", newest[result.version])
        series.update(results)

    def log_month(
        self, version: str, month: str, drift: Sequence[Drift], report: Path, out: Path, psi_warning: float
    ) -> None:
        """The report's place among the artifacts is its place within the folder `out`."""
        if (run_id := self._run_of(version)) is None:
            return
        folder = f"months/{report.parent.relative_to(out).as_posix()}"
        if drift:
            figures = {
                "drift_warnings": sum(entry.warning is not None for entry in drift),
                "drift_score_psi": next((entry.psi for entry in drift if entry.is_score), None),
                "drift_max_psi": _worst_psi(drift, psi_warning),
            }
            self._log_once(run_id, figures, _step(month))
            self._client.log_text(run_id, _csv(drift, without="shift"), f"{folder}/drift.csv")
        page = with_working_links(report.read_text(encoding="utf-8"))
        self._client.log_text(run_id, page, f"{folder}/{report.name}")

    def log_backtest(self, months: Sequence[BacktestMonth], parameters: Mapping[str, Any]) -> None:
        span = month_span([entry.month for entry in months])
        with mlflow.start_run(
            experiment_id=self._experiment(),
            run_name=f"backtest {span}",
            tags={"model": "backtest", "months": span},
        ):
            mlflow.log_params(dict(parameters))
            for entry in months:
                if entry.evaluation is not None:
                    figures = {f"realised_{name}": value for name, value in entry.evaluation.metrics.items()}
                    mlflow.log_metrics(figures, step=_step(entry.month))
                    mlflow.set_tag("realised_month", entry.month)

    def log_uplift(self, model: UpliftModel) -> str:
        """Return the id of the model's run."""
        experiment = self._experiment()
        self._close_killed_runs(experiment, model.fingerprint)
        finished = f"tags.fingerprint = '{model.fingerprint}' and attributes.status = 'FINISHED'"
        if runs := self._client.search_runs([experiment], finished):
            return str(runs[0].info.run_id)
        tags = {"model": "uplift", "fingerprint": model.fingerprint}
        with mlflow.start_run(experiment_id=experiment, run_name=f"uplift {model.source}", tags=tags) as run:
            log_uplift_model(model)
        return str(run.info.run_id)

    def _register(self, model: ChurnModel, tags: dict[str, str]) -> str:
        """Log the model to the active run and add a version, which exists only once its files do."""
        name = self._store.model_name
        with MlflowRegistry(self._store).temporary_folder() as folder:
            logged = log_model(model, Path(folder))
        with ignoring_error("RESOURCE_ALREADY_EXISTS"):
            self._client.create_registered_model(name, description="Each subscriber's chance of leaving.")
        entry = self._client.create_model_version(
            name,
            logged.model_uri,
            run_id=logged.run_id,
            tags=tags,
            model_id=logged.model_id,
            description=_learnt_from(model),
        )
        return str(entry.version)

    def _log_member(self, model: ChurnModel, name: str) -> None:
        training, companions = model.training, model.companions
        parameters: dict[str, Any] = {"data_fingerprint": training.fingerprint, "rows": training.rows}
        if name in ("c45", "blend"):
            parameters |= {**training.settings, "leaves": len(model.tree.leaves), "depth": model.tree.depth}
        if name == "scorecard" and model.scorecard:
            parameters["rules"] = len(model.scorecard.rules)
            mlflow.log_text(card_text(model.scorecard), "scorecard.txt")
        elif name != "c45" and companions is not None:
            parameters |= companions.parameters(name)
        mlflow.log_params(parameters)
        if (evaluation := model.held_out.get(name)) is not None:
            mlflow.log_metrics({**evaluation.metrics, "test_rows": evaluation.rows})
            mlflow.set_tag("weighted_for_campaigns", str(evaluation.is_weighted).lower())
            curves = {
                "gains_curve": pd.DataFrame(evaluation.gains, columns=["share_called", "share_caught"]),
                "calibration": pd.DataFrame(
                    evaluation.calibration, columns=["score", "churn_rate", "weight"]
                ),
            }
            for curve, points in curves.items():
                mlflow.log_text(points.to_csv(index=False), f"{curve}.csv")
        months = month_span(training.months)
        dataset = Dataset(
            months, training.fingerprint[:32], "warehouse", json.dumps({"months": training.months})
        )
        run = mlflow.active_run()
        assert run is not None
        self._client.log_inputs(run.info.run_id, [DatasetInput(dataset)])

    def _experiment(self) -> str:
        name = self._store.experiment
        if (experiment := self._client.get_experiment_by_name(name)) is not None:
            if experiment.lifecycle_stage == "deleted":
                self._client.restore_experiment(experiment.experiment_id)
            return str(experiment.experiment_id)
        uri, location = self._store.tracking_uri, None
        if uri.startswith(SQLITE):
            # Beside the store. Left to itself, MLflow would put the artifacts in the current folder.
            location = (Path(uri.removeprefix(SQLITE)).parent / "artifacts" / name).as_uri()
        # Without this tag, MLflow's UI opens on its pages for language models.
        kind = {"mlflow.experimentKind": "custom_model_development"}
        return str(self._client.create_experiment(name, artifact_location=location, tags=kind))

    def _close_killed_runs(self, experiment: str, fingerprint: str) -> None:
        unfinished = f"tags.fingerprint = '{fingerprint}' and attributes.status = 'RUNNING'"
        for run in self._client.search_runs([experiment], unfinished):
            self._client.set_terminated(run.info.run_id, "KILLED")

    def _run_of(self, version: str) -> str | None:
        """A version or run that someone has deleted in MLflow takes no more notes, and stops nothing."""
        try:
            run_id = self._client.get_model_version(self._store.model_name, version).run_id
            return (
                run_id if run_id and self._client.get_run(run_id).info.lifecycle_stage == "active" else None
            )
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            return None

    def _describe(self, version: str, paragraph: str) -> None:
        """Add to the description, which users may have edited."""
        before = self._client.get_model_version(self._store.model_name, version).description or ""
        if (
            not before.endswith(paragraph)
            and len(after := f"{before}\n\n{paragraph}".strip()) <= DESCRIPTION_LENGTH
        ):
            self._client.update_model_version(self._store.model_name, version, after)

    def _tag(self, version: str, run_id: str | None, key: str, value: str) -> None:
        if run_id:
            self._client.set_tag(run_id, key, value)
        self._client.set_model_version_tag(self._store.model_name, version, key, value)

    def _log_once(self, run_id: str, figures: Mapping[str, float | None], step: int) -> None:
        now = int(time.time() * 1000)
        metrics = [Metric(name, value, now, step) for name, value in figures.items() if value is not None]
        if new := [metric for metric in metrics if not self._is_logged(run_id, metric)]:
            self._client.log_batch(run_id, new)

    def _is_logged(self, run_id: str, metric: Metric) -> bool:
        history = self._client.get_metric_history(run_id, metric.key)
        at_step = sorted(
            (logged for logged in history if logged.step == metric.step), key=lambda one: one.timestamp
        )
        return bool(at_step) and at_step[-1].value == metric.value


def _worst_psi(drift: Sequence[Drift], psi_warning: float) -> float:
    """A large index that got no warning was excused, as chance or a short history, and does not count."""
    attributes = [entry for entry in drift if not entry.is_score]
    return max((entry.psi for entry in attributes if entry.warning or entry.psi <= psi_warning), default=0.0)


def _learnt_from(model: ChurnModel) -> str:
    training = model.training
    kind = f"A {model.tree.mode} tree" + " blended with CART, a forest and a GBM" * bool(model.companions)
    text = (
        f"{kind}, learnt from {month_span(training.months)}: {counted(training.rows, 'row')}, "
        f"of which {training.churn_rate:.1%} left."
    )
    return (
        f"{text} Held out: {describe_evaluation(model.evaluation, training.months)}."
        if model.evaluation
        else text
    )


def _log_tree(model: ChurnModel) -> None:
    mlflow.log_text(_csv(model.training.gains), "gains.csv")
    mlflow.log_text(export_text(model.tree), "tree.txt")
    mlflow.log_dict(export_json(model.tree), "tree.json")
    mlflow.log_text(_csv(model.rules("en"), without="conditions"), "rules.csv")


def _csv(records: Sequence[Any], without: str | None = None) -> str:
    frame = pd.DataFrame([asdict(record) for record in records])
    return str(frame.drop(columns=[without] if without else []).to_csv(index=False))


def _step(month: str) -> int:
    """2026-03 is step 202603. An undated snapshot is step 0."""
    digits = month.replace("-", "")
    return int(digits) if len(digits) == 6 and digits.isdecimal() else 0


class Tracking(RunLogger):  # OLD -> open_tracker(ws)
    def __init__(self, store: MlflowStore) -> None:
        super().__init__(store)
        self.registry = Registry(store)

    def log_training(self, model: ChurnModel, tags: object = None) -> str:
        return super().log_training(model)
