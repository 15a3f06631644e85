"""`churn trial`, through real Prefect and MLflow."""

from pathlib import Path
from xml.etree import ElementTree

import duckdb
import pytest

from benchmarks.trials import campaign

FLAGS = ["--offer", "offer", "--control", "none", "--label", "left", "--id", "id"]


@pytest.fixture
def rows(churn):
    trial = campaign("some are driven away", 15_000, seed=1)
    ids = [f"S{number:06d}" for number in range(15_000)]
    rows = trial.people.assign(id=ids, offer=trial.offer, left=trial.left, accepted=trial.offer != "none")
    rows.to_csv(churn.folder / "spring.csv", index=False)
    return rows


@pytest.mark.slow
def test_a_trial_is_loaded_shown_replaced_and_removed(churn, rows):
    assert "differ in 'accepted'" in churn("trial", "spring.csv", *FLAGS).stdout
    printed = churn("trial", "spring.csv", *FLAGS, "--ignore", "accepted").stdout
    assert "(replaced)" in printed and "data drives away" in printed and "differ in" not in printed
    again = churn("trial", "spring.csv", *FLAGS, "--ignore", "accepted", "--json").json
    shown = churn("uplift", "--json").json
    assert shown["rules"] == again["rules"] and shown["against_risk"]["is_better"]

    run = churn.mlflow.get_run(again["mlflow_run"])
    # The replaced trial's run is gone, and the new one is nested.
    runs = {
        each.info.run_name: each.info.run_id for each in churn.mlflow.search_runs([run.info.experiment_id])
    }
    assert runs == {
        "uplift trial spring": run.info.run_id,
        "uplift models": run.data.tags["mlflow.parentRunId"],
    }
    assert run.data.metrics["qini_area"] == shown["qini_area"] > 10
    artifacts = Path(churn.mlflow.download_artifacts(run.info.run_id, "", str(churn.folder)))
    assert ElementTree.parse(artifacts / "qini_curve.svg").getroot().tag.endswith("svg")
    assert not any(b"S000" in path.read_bytes() for path in churn.workspace.glob("mlflow/**/*.*"))

    query = churn("export", "sql", "--model", "uplift", "--table", "rows").stdout
    scored = duckdb.sql(query).df()
    assert ((scored.uplift_data < 0) == (rows.tenure > 40)).mean() > 0.9

    assert "no control group" in churn("trial", "spring.csv", *FLAGS, "--control", "x", status=2).stderr
    assert churn("uplift", "--json").json == shown
    assert "Stored: spring" in churn("trial", "--remove", "autumn", status=2).stderr
    churn("trial", "--remove", "spring")
    assert "no uplift tree" in churn("uplift", status=2).stderr


@pytest.mark.slow
def test_a_trial_leaves_the_workspaces_own_months_and_settings_alone(after_january, rows):
    churn = after_january
    before = churn("status", "--json").json, (churn.workspace / "churn.yml").read_bytes()
    churn("trial", "spring.csv", *FLAGS, "--ignore", "accepted")
    assert (churn("status", "--json").json, (churn.workspace / "churn.yml").read_bytes()) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["spring.csv", *FLAGS, "--control", "nobody"], "no control group"),
        (["spring.csv", *FLAGS, "--label", "gone"], "no column 'gone'"),
        (["spring.csv", *FLAGS, "--encoding", "klingon"], "'klingon' is an unknown encoding"),
        (["spring.csv"], "--offer offer --control none"),
        (["--remove", "spring"], "No trial is loaded"),
    ],
)
@pytest.mark.slow
def test_a_refusal_leaves_no_workspace(churn, rows, arguments, message):
    assert message in churn("trial", *arguments, status=2).stderr
    assert not churn.workspace.exists()
