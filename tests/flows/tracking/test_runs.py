"""What a month adds to its model's run."""

import pytest

from c45core.evaluation.drift_record import Drift
from flows.workspace.folder import Workspace


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ([(4.9, None), (0.9, "drifted"), (0.1, None)], 0.9),
        ([(4.9, None), (0.1, None)], 0.1),
        ([(4.9, None)], 0),
    ],
)
def test_the_largest_psi_leaves_out_the_drift_that_was_excused(trained, attributes, expected):
    from flows.tracking.runs import Tracking

    drift = [Drift(f"c{psi}", False, psi, 0, 0, 0, 0, warning) for psi, warning in attributes]
    drift.append(Drift("score", True, 7.0, 0, 0, 0, 0, "drifted"))
    (report := trained.folder / "report.html").write_text("<p>March</p>")
    with trained.as_program():
        Tracking(Workspace.locate(None).mlflow).log_month("1", "2026-03", drift, report, trained.folder, 0.2)
    history = trained.mlflow.get_metric_history(
        trained.mlflow.get_model_version("churn", "1").run_id, "drift_max_psi"
    )
    assert [metric.value for metric in history if metric.step == 202603] == [expected]
