"""Custom models through the commands: the blend, scoring alone, failures, MLflow and rollback."""

import os
import pickle
import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest

from tests.extracts import ID_PREFIX, write_extract
from tests.flows.runtime.test_allowed_databases import run_deployed
from tests.models import estimators

pytestmark = pytest.mark.slow

MODELS = """custom_models:
  logistic: {estimator: "my_models:logistic", params: {C: 0.5}}
  light: {estimator: "lightgbm:LGBMClassifier", params: {num_leaves: 4, n_estimators: 40, n_jobs: 1}}
"""


def configure(churn, models=MODELS):
    shutil.copy(estimators.__file__, churn.workspace / "my_models.py")
    churn.edit("churn.yml", "custom_models: {}\n", models)


def one_column(fault):
    params = f"{{column: complaints, fault: {fault}}}"
    return f"custom_models:\n  mine: {{estimator: 'my_models:OneColumn', params: {params}}}\n"


def month_file(churn, name):
    return pd.read_csv(churn.workspace / "out" / "2026-03" / name, encoding="utf-8-sig")


def pickles(churn):
    return sorted((churn.workspace / "mlflow").rglob("*.pkl"))


class Trap:
    """Loading this pickle makes a folder."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_custom_models_join_the_blend_and_the_registered_model(after_january):
    import mlflow

    churn = after_january
    assert pickles(churn) == []
    configure(churn)
    result = churn("run", "2026-03.csv", "--eligible", "fee > 12", "--json").json
    assert (result["champion"], [*result["member_auc"]][-2:]) == ("2", ["logistic", "light"])
    scores = month_file(churn, "scores.csv")
    assert [*scores.columns[-4:]] == ["p_gbm", "eligible", "p_logistic", "p_light"]
    assert scores["votes"].max() == 6
    assert "logistic" in (churn.workspace / "out/2026-03/report.html").read_text(encoding="utf-8")

    found = churn.mlflow.search_runs([churn.mlflow.get_experiment_by_name("churn").experiment_id])
    runs = {run.data.tags.get("model"): run.data for run in reversed(found)}
    assert runs["logistic"].metrics.keys() == runs["gbm"].metrics.keys()
    assert runs["logistic"].metrics["test_rows"] == runs["gbm"].metrics["test_rows"]
    assert (runs["logistic"].params["C"], runs["light"].params["input"]) == ("0.5", "frame")
    assert not any(ID_PREFIX.encode() in path.read_bytes() for path in pickles(churn))

    (churn.workspace / "my_models.py").unlink()
    mlflow.set_tracking_uri(churn.mlflow.tracking_uri)
    extract = pd.read_csv(churn.folder / "2026-03.csv", dtype=str).set_index("subscriber")
    served = mlflow.pyfunc.load_model("models:/churn@champion").predict(extract).loc[scores["subscriber"]]
    np.testing.assert_allclose(served, scores[served.columns], atol=1e-6)
    assert mlflow.sklearn.load_model(str(pickles(churn)[-1].parent))[-1].C == 0.5


def test_a_model_scores_alone_and_is_never_loaded_once_its_file_has_changed(after_january):
    import mlflow

    churn = after_january
    configure(churn)
    churn.edit("mlflow.yml", "margin: 0.01", "margin: 0.2")
    assert "custom model 'logistic'" in churn("run", "2026-03.csv", "--models", "logistic").stdout
    scores, targets = month_file(churn, "scores.csv"), month_file(churn, "targets.csv")
    np.testing.assert_allclose(scores["churn_probability"], scores["p_logistic"])
    assert "p_gbm" not in scores
    january = pd.read_csv(churn.folder / "2026-01.csv").query("left == 'No'")
    riskiest = scores[scores["subscriber"].isin(january["subscriber"])]["subscriber"]
    assert {*targets["subscriber"]} <= {*riskiest[: len(targets) + len(month_file(churn, "control.csv"))]}
    assert targets["reason_1"].str.contains("contract|complaints").all()
    assert "cannot be written as SQL" in churn("export", "sql", status=2).stderr
    on_spark = ("--engine", "spark", "--table", "subscribers")
    assert "not support custom models" in churn("train", *on_spark, status=2).stderr
    assert "not support custom models" in churn("score", *on_spark, status=2).stderr

    (stored,) = pickles(churn)
    original, sprung = stored.read_bytes(), churn.folder / "sprung"
    stored.write_bytes(pickle.dumps(Trap(sprung)))
    assert "logistic" in churn("explain", targets["subscriber"][0]).stdout
    april = write_extract(churn.folder / "2026-04.csv", seed=4, labelled=False)
    churn("ingest", april)
    assert "checksum" in churn("score", status=2).stderr
    mlflow.set_tracking_uri(churn.mlflow.tracking_uri)
    with pytest.raises(Exception, match="checksum"):
        mlflow.pyfunc.load_model("models:/churn@champion")
    assert "can no longer score" in churn("run", april).stdout
    assert (churn.workspace / "out/2026-04/targets.csv").exists()
    assert "checksum" in churn("promote", "2", status=2).stderr
    stored.unlink()
    assert "is missing" in churn("promote", "2", status=2).stderr
    assert not sprung.exists()

    stored.write_bytes(original)
    churn("promote", "2")
    churn("score")
    with duckdb.connect(churn.workspace / "warehouse.duckdb") as connection:
        connection.execute("delete from estimator_checksums")
    assert "no record of its checksum" in churn("promote", "2", status=2).stderr


def test_a_champion_that_cannot_be_loaded_is_trained_again_though_nothing_is_new(after_january):
    import mlflow

    churn, sprung = after_january, after_january.folder / "sprung"
    configure(churn)
    churn.edit("mlflow.yml", "margin: 0.01", "margin: 0.2")
    churn.edit("churn.yml", "models: all", "models: logistic")
    churn("train")
    for version, command in ((2, ["run", "2026-03.csv"]), (3, ["train"])):
        for stored in pickles(churn):
            stored.write_bytes(pickle.dumps(Trap(sprung)))
        printed = churn(*command)
        assert f"Version {version} has a custom model that cannot be loaded" in printed.stderr
        assert f"Version {version + 1} is now the champion" in printed.stdout
    assert set(month_file(churn, "targets.csv")["model_version"]) == {3}
    assert "Nothing is new" in churn("train").stdout
    assert not sprung.exists()

    assert (
        "reasons_r2" in churn.mlflow.get_run(churn.mlflow.get_model_version("churn", "4").run_id).data.params
    )
    mlflow.set_tracking_uri(churn.mlflow.tracking_uri)
    # This model scores an unknown category as the commonest one, which is monthly.
    rows = pd.DataFrame({"contract": ["yearly", "YEARLY", "unheard of"], "complaints": "1", "fee": "50"})
    known, other_case, unknown = mlflow.pyfunc.load_model("models:/churn@champion").predict(rows)[
        "p_logistic"
    ]
    assert known != other_case == unknown


def test_the_champion_stays_when_a_custom_model_fails_or_is_worse(after_january):
    churn = after_january
    configure(churn, one_column("fit"))
    printed = churn("run", "2026-03.csv")
    assert "'mine' raised ValueError" in printed.stdout
    assert "secret" not in printed.stdout + printed.stderr
    assert set(month_file(churn, "scores.csv")["model_version"]) == {1}
    stopped = churn("train", status=2).stderr
    assert "secret" in stopped and "of my_models.py" in stopped and "standard error" in stopped

    churn.edit("churn.yml", "fault: fit", "fault: backwards")
    assert churn("train", "--models", "mine", "--json").json["champion"] == "1"

    # This one passes its test set, and fails only on the month that it would have to score.
    churn.edit("churn.yml", "fault: backwards", "fault: outlier")
    april = write_extract(churn.folder / "2026-04.csv", seed=4, labelled=False)
    pd.read_csv(april).replace({"complaints": {4: 5000}}).to_csv(april, index=False)
    result = churn("run", april, "--json").json
    assert "'mine' raised KeyError" in str(result["warnings"])
    assert "Version 1" in churn("promote", "1").stdout

    assert "`all`, `c45`, `mine`" in churn("train", "--models", "os:getcwd", status=2).stderr


def test_a_backtest_replays_a_custom_model(after_january):
    churn = after_january
    churn("ingest", "2026-02.csv")
    configure(churn)
    (month,) = churn("backtest", "--models", "light", "--json").json
    assert month["auc"] > 0.7


def test_a_deployment_runs_the_code_of_the_served_workspace_only(after_january, tmp_path_factory):
    churn = after_january.with_prefect()
    configure(churn, one_column("fit"))
    parameters, served = {"workspace": str(churn.workspace)}, tmp_path_factory.mktemp("served")
    refused = run_deployed(churn, "train", parameters, CHURN_WORKSPACE=str(served))
    assert "only the served workspace's code" in refused.message
    failed = run_deployed(churn, "train", parameters, CHURN_WORKSPACE=str(churn.workspace))
    assert "'mine' raised ValueError" in failed.message
    assert "secret" not in failed.message
