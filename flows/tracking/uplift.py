"""What the run of an uplift tree holds."""

import mlflow
import pandas as pd

from c45core.report.qini_chart import qini_chart
from c45core.trials.document import UpliftModel
from c45core.uplift.printing import export_text


def log_uplift_model(model: UpliftModel) -> None:
    """Log to the active run."""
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
    mlflow.log_text(curves.to_csv(index=False), "qini_curve.csv")
    mlflow.log_text(qini_chart(study), "qini_curve.svg")
    mlflow.log_text(export_text(model.spoken()), "rules.txt")
    mlflow.log_text(model.to_json(), "uplift.json")
