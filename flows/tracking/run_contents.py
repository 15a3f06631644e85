"""The runs' parameters, metrics and artifacts. The `log_` functions write to the active run."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import mlflow
import pandas as pd
from mlflow.entities import Dataset, DatasetInput

from c45core.campaign.uplift_model import UpliftModel
from c45core.evaluation.drift import Drift
from c45core.models.document import ChurnModel
from c45core.models.members import describe_members
from c45core.report.charts import qini_chart
from c45core.scorecard.model import export_text as scorecard_text
from c45core.tree.using.printing import export_json, export_text
from c45core.uplift.printing import export_text as uplift_text
from flows.display.describe import drift_record, evaluation_message, month_span

# MLflow's viewer shows the report in a sandboxed frame, where even a link within the page may not navigate.
LINK_SCRIPT = """
addEventListener("click", event => {
  const link = event.target.closest('a[href^="#"]');
  if (!link) return;
  event.preventDefault();
  const target = document.getElementById(link.getAttribute("href").slice(1));
  for (let part = target; part; part = part.parentElement) if (part.matches("details")) part.open = true;
  target?.scrollIntoView();
});
"""
CONTENT_POLICY = "default-src 'none';"


def log_member(model: ChurnModel, name: str, run_id: str) -> None:
    """Log the settings, test metrics and training data of a member, of the "blend" or of the "scorecard"."""
    training = model.training
    parameters: dict[str, Any] = {"data_fingerprint": training.fingerprint, "rows": training.rows}
    if name in ("c45", "blend"):
        parameters |= {**training.settings, "leaves": len(model.tree.leaves), "depth": model.tree.depth}
    if name == "scorecard" and model.scorecard:
        parameters["rules"] = len(model.scorecard.rules)
        mlflow.log_text(scorecard_text(model.scorecard), "scorecard.txt")
    elif name != "c45" and model.ensemble is not None:
        parameters |= model.ensemble.parameters(name)
    mlflow.log_params(parameters)

    if (evaluation := model.held_out.get(name)) is not None:
        mlflow.log_metrics({**evaluation.metrics, "test_rows": evaluation.rows})
        mlflow.set_tag("weighted_for_campaigns", str(evaluation.is_weighted).lower())
        gains = pd.DataFrame(evaluation.gains, columns=["share_called", "share_caught"])
        calibration = pd.DataFrame(evaluation.calibration, columns=["score", "churn_rate", "weight"])
        _log_csv(gains, "gains_curve.csv")
        _log_csv(calibration, "calibration.csv")

    source = json.dumps({"months": training.months})
    dataset = Dataset(str(month_span(training.months)), training.fingerprint[:32], "warehouse", source)
    mlflow.MlflowClient().log_inputs(run_id, [DatasetInput(dataset)])


def log_tree(model: ChurnModel) -> None:
    _log_csv(pd.DataFrame(map(asdict, model.training.gains)), "gains.csv")
    mlflow.log_text(export_text(model.tree), "tree.txt")
    mlflow.log_dict(export_json(model.tree), "tree.json")
    _log_csv(pd.DataFrame(map(asdict, model.rules("en"))).drop(columns="conditions"), "rules.csv")


def log_uplift_model(model: UpliftModel) -> None:
    study, shape = model.study, model.study.tree.shape
    mlflow.log_params(
        {
            "source": model.source,
            "offers": ", ".join(study.tree.offers),
            "rows": int(shape.nodes[0].weight),
            "leaves": len(shape.leaves),
            "depth": shape.depth,
        }
    )
    mlflow.log_metrics(
        {
            "qini_area": study.by_uplift.area,
            "qini_area_by_risk": study.by_risk.area,
            "kept_above_risk": study.comparison.difference,
            "kept_above_risk_error": study.comparison.error,
        }
    )
    mlflow.set_tag("beats_risk", str(study.comparison.is_better).lower())
    curves = pd.DataFrame(study.by_uplift.curve, columns=["share_listed", "kept_per_1000"])
    curves["kept_per_1000_by_risk"] = [kept for _, kept in study.by_risk.curve]
    _log_csv(curves, "qini_curve.csv")
    mlflow.log_text(qini_chart(study), "qini_curve.svg")
    mlflow.log_text(uplift_text(model.worded_tree()), "rules.txt")
    mlflow.log_text(model.to_json(), "uplift.json")


def describe_version(model: ChurnModel) -> str:
    """Return the description with which a version is registered."""
    training = model.training
    text = f"A {model.tree.mode} tree"
    if model.is_custom_alone:
        text = f"The custom model {model.name} ({model.custom_models[0].import_path})"
    elif model.ensemble:
        text += f" blended with {describe_members(model.members)}"
    text += (
        f", trained on {month_span(training.months)}: {training.rows:,} rows, "
        f"of which {training.churn_rate:.1%} left."
    )
    if model.evaluation:
        text += f" On its test set at the time: {evaluation_message(model.evaluation, training.months)}"
    return text


def drift_metrics(drift: Sequence[Drift], psi_warning: float) -> dict[str, float | None]:
    # A large PSI without a warning was put down to chance or to a short history, so it does not count.
    attributes = [e for e in drift if not e.is_score and (e.message or e.psi <= psi_warning)]
    return {
        "drift_warnings": sum(entry.message is not None for entry in drift),
        "drift_score_psi": next((entry.psi for entry in drift if entry.is_score), None),
        "drift_max_psi": max((entry.psi for entry in attributes), default=0.0),
    }


def drift_csv(drift: Sequence[Drift]) -> str:
    return str(pd.DataFrame(map(drift_record, drift)).drop(columns="shift").to_csv(index=False))


def with_working_links(report: str) -> str:
    """Add LINK_SCRIPT to a report, and let its content security policy run that script and no other."""
    checksum = b64encode(hashlib.sha256(LINK_SCRIPT.encode()).digest()).decode()
    report = report.replace(CONTENT_POLICY, f"{CONTENT_POLICY} script-src 'sha256-{checksum}';", 1)
    return report.replace("</head>", f"<script>{LINK_SCRIPT}</script>\n</head>", 1)


def _log_csv(frame: pd.DataFrame, name: str) -> None:
    mlflow.log_text(frame.to_csv(index=False), name)
