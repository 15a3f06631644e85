"""From an extract to a tracked model and a scored list."""

import json
import re

import pandas as pd
import pytest

from tests.commands import TypedChurn
from tests.extracts import DESCRIPTION, ID_PREFIX, write_extract
from tests.needs import public_file

METRICS = {"auc", "pr_auc", "top_decile_lift", "log_loss", "brier"}


def runs_by_model(churn):
    client = churn.mlflow
    runs = client.search_runs([client.get_experiment_by_name("churn").experiment_id])
    assert len(runs) == len({run.data.tags["model"] for run in runs})
    return {run.data.tags["model"]: run for run in runs}


def versions(churn):
    return sorted(int(entry.version) for entry in churn.mlflow.search_model_versions("name = 'churn'"))


@pytest.mark.slow
def test_telco_runs_with_no_server_started_by_hand(tmp_path):
    telco = public_file("telco.csv")
    churn = TypedChurn(tmp_path / "workspace")
    printed = churn("run", telco, "--id", "customerID", "--label", "Churn", "--out", "scores.csv")
    assert "7,043 subscribers, 26.5% left" in printed.stdout
    assert len(printed.stdout.splitlines()) < 25
    assert not any(noise in printed.stderr for noise in ("INFO", "WARNING", "Warning", "mlflow"))
    assert {path.name for path in tmp_path.iterdir()} == {"workspace", "scores.csv"}
    assert len(pd.read_csv(tmp_path / "scores.csv")) == 7043
    assert "TotalCharges: number" in (churn.workspace / "churn.yml").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "id_column", "label", "rows", "left_out"),
    [
        ("mlc.csv", "Phone", "Churn?", 3333, []),
        ("telco-with-leaks.xlsx", "CustomerID", "Churn Label", 7043, ["Churn Value", "Churn Reason"]),
        ("databel-decimal-comma.csv", "Customer ID", "Churn Label", 6687, ["Churn Category", "Churn Reason"]),
        ("cell2cell.csv.zip", "CustomerID", "Churn", 51047, []),
    ],
)
def test_a_public_file_needs_only_its_id_and_label(churn, name, id_column, label, rows, left_out):
    printed = churn("run", public_file(name), "--id", id_column, "--label", label, "--out", "scores.csv")
    assert len(pd.read_csv(churn.folder / "scores.csv")) == rows
    for column in left_out:
        assert f"'{column}' is left out" in printed.stdout


def test_the_summary_says_what_happened_and_where_the_files_are(first_run):
    _, printed = first_run
    for expected in ("3,000 subscribers", "AUC 0.", "now the champion", "retrospective"):
        assert expected in printed.stdout
    assert "scores.csv" in printed.stdout
    assert "churn-workspace/out/history/report.html" in printed.stdout
    assert "Training" in printed.stderr
    assert "Training" not in printed.stdout


def test_the_scores_file_holds_everyone_riskiest_first(first_run):
    scores = pd.read_csv(first_run[0].folder / "scores.csv")
    assert scores.columns[0] == "subscriber"
    expected = {"month", "churn_probability", "rank", "rule", "model_version", "votes", "p_c45", "p_gbm"}
    assert expected <= set(scores)
    assert scores["subscriber"].is_unique
    assert list(scores["rank"]) == list(range(1, 3001))
    assert scores["churn_probability"].is_monotonic_decreasing
    assert not list(first_run[0].workspace.glob("out/*/targets.*"))


def test_each_model_and_the_blend_is_a_run_with_the_same_metrics(first_run):
    churn, _ = first_run
    runs = runs_by_model(churn)
    assert set(runs) == {"blend", "c45", "cart", "forest", "gbm", "scorecard"}
    for run in runs.values():
        assert set(run.data.metrics) >= METRICS
        assert run.data.params["data_fingerprint"]
        assert run.info.status == "FINISHED"
    blend = runs["blend"]
    assert blend.info.run_name == "v1 blend history"
    assert (blend.data.tags["version"], blend.data.tags["promotion"]) == ("1", "promoted")
    logged = {artifact.path for artifact in churn.mlflow.list_artifacts(blend.info.run_id)}
    assert {"gains.csv", "tree.txt", "tree.json", "rules.csv", "promotion.json", "months"} <= logged
    assert churn.mlflow.get_model_version_by_alias("churn", "champion").run_id == blend.info.run_id


def test_mlflow_holds_no_pickle_and_no_subscriber(first_run):
    files = [path for path in (first_run[0].workspace / "mlflow").rglob("*") if path.is_file()]
    assert any(path.name == "report.html" for path in files)
    assert not [path for path in files if path.suffix in (".pkl", ".pickle", ".joblib")]
    assert not [path for path in files if ID_PREFIX.encode() in path.read_bytes()]


def test_an_unlabelled_extract_is_scored_by_the_champion_and_gets_a_list(trained):
    result = trained("run", "current.csv", "--out", "current.parquet", "--json").json
    scores = pd.read_parquet(trained.folder / "current.parquet")
    assert (len(scores), set(scores["model_version"].astype(int))) == (2000, {1})
    targets = pd.read_csv(trained.workspace / "out/current/targets.csv")
    assert len(targets) == result["campaign"]["targets"] == 200
    assert targets["month"].isna().all()
    assert scores["month"].isna().all()
    assert versions(trained) == [1]


def test_the_same_file_twice_changes_nothing(trained):
    before = (trained.folder / "scores.csv").read_bytes()
    assert "already loaded" in trained("run", "history.csv", "--out", "scores.csv").stdout
    printed = trained("train").stdout
    assert "Nothing is new" in printed and "Riskiest rules" in printed
    assert re.search(r"AUC alone +c45 0.\d+, cart 0.\d+, forest 0.\d+, gbm 0.\d+", printed)
    assert (trained.folder / "scores.csv").read_bytes() == before
    assert versions(trained) == [1]
    assert len(runs_by_model(trained)) == 6


def test_a_corrected_file_at_the_same_path_is_loaded_again(trained):
    trained("ingest", "current.csv")
    write_extract(trained.folder / "current.csv", rows=1900, seed=2, labelled=False)
    (load,) = trained("ingest", "current.csv", "--json").json["loads"]
    assert (load["action"], load["rows"]) == ("replaced", 1900)


@pytest.mark.slow
def test_a_mode_given_once_does_not_make_the_next_run_train_again(churn):
    write_extract(churn.folder / "history.csv")
    write_extract(churn.folder / "current.csv", seed=1, labelled=False).write_text(
        pd.read_csv(churn.folder / "current.csv").assign(new_column=1).to_csv(index=False)
    )
    churn("run", "history.csv", *DESCRIPTION, "--mode", "c45", "--models", "c45")
    assert "new_column" in churn("run", "current.csv", "--out", "scores.csv").stdout
    assert versions(churn) == [1]
    assert set(runs_by_model(churn)) == {"c45", "scorecard"}
    assert "p_gbm" not in pd.read_csv(churn.folder / "scores.csv")


@pytest.mark.slow
def test_a_failed_training_does_not_block_the_champion(trained, monkeypatch):
    def fail(*_, **__):
        raise ValueError(f"cannot convert {ID_PREFIX}000007")

    monkeypatch.setattr("c45core.evaluation.new_model.train_model", fail)
    write_extract(trained.folder / "2026-01.csv", seed=5)
    printed = trained("run", "2026-01.csv", "--out", "scores.csv")
    assert "Training failed" in printed.stdout
    assert len(pd.read_csv(trained.folder / "scores.csv")) == 1500
    assert ID_PREFIX in trained("train", status=1).stderr
    assert versions(trained) == [1]


@pytest.mark.slow
def test_the_paper_on_its_sixteen_subscribers(churn):
    file, described = public_file("hu-16-subscribers.csv"), ("--id", "用户", "--label", "月底是否离网")
    gains = churn("gains", file, *described, "--json").json
    assert [round(row["gain_ratio"], 6) for row in gains] == [0.283978, 0.237314, 0.124256, 0.001903]
    assert not churn.workspace.exists()
    assert "all" in churn("run", file, *described, "--mode", "paper").stdout
    rules = churn("rules", "--json").json
    assert len(rules) == 5
    assert [rule["probability"] for rule in rules if rule["is_impure"]] == pytest.approx([1 / 2, 1 / 3])
    assert churn("tree").stdout.count("impure") == churn("rules").stdout.count("impure") == 2


def test_the_main_job_runs_through_prefect_which_records_no_subscriber(first_run, churn):
    import httpx
    from prefect.logging.handlers import APILogWorker

    from c45core.errors import InputError
    from flows.display.errors import full_text
    from flows.ingest import ingest

    trained = churn.with_prefect()
    trained("run", first_run[0].folder / "history.csv", *DESCRIPTION, "--out", "scores.csv")
    assert versions(trained) == [1]
    assert (trained.folder / "scores.csv").read_bytes() == (first_run[0].folder / "scores.csv").read_bytes()

    twice = pd.read_csv(first_run[0].folder / "current.csv").iloc[[0, 1, 1]]
    twice.to_csv(trained.folder / "twice.csv", index=False)
    # As a deployment would call it: the command line refuses the file before Prefect sees it.
    with trained.as_program(), pytest.raises(InputError) as refusal:
        ingest([str(trained.folder / "twice.csv")], workspace=str(trained.workspace))
    assert ID_PREFIX in full_text(refusal.value)
    APILogWorker.drain_all()

    def recorded(kind, **query):
        return httpx.post(f"{trained.prefect_url}/{kind}/filter", json=query).raise_for_status().json()

    assert {"monthly", "ingest", "train", "score"} <= {flow["name"] for flow in recorded("flows")}
    assert any("Riskiest rules" in str(artifact["data"]) for artifact in recorded("artifacts"))
    history = [
        recorded("flow_runs", sort="START_TIME_DESC"),
        recorded("task_runs", sort="END_TIME_DESC"),
        recorded("logs", sort="TIMESTAMP_DESC"),
    ]
    assert "twice.csv" in history[0][0]["state"]["message"]
    assert "twice.csv" in json.dumps(history[2])
    assert ID_PREFIX not in json.dumps([history, recorded("artifacts")])


@pytest.mark.slow
def test_a_real_panel_from_which_nobody_vanishes_with_a_file_of_outcomes(churn):
    usage, left = public_file("prepaid-usage.csv"), public_file("prepaid-churn.csv")
    first = churn("run", usage, "--id", "user_account_id").stdout
    assert "2013-08: 5,061 subscribers" in first
    assert "Every subscriber of 2013-06 is still" in first and "Every subscriber of 2013-07 is still" in first
    assert "--label 'churn'" in churn("outcomes", left, "--month", "2013-08", status=2).stderr
    second = churn("outcomes", left, "--month", "2013-08", "--label", "churn").stdout
    assert "1,040 of 5,061 left (20.5%)" in second

    result = churn("run", "--json").json
    assert result["held_out"]["auc"] == pytest.approx(0.92, abs=0.015)
    months = churn("status", "--json").json["months"]
    assert [month["churn_rate"] for month in months] == [None, None, 1040 / 5061]
    report = (churn.workspace / "out/2013-08/report.html").read_text(encoding="utf-8")
    assert "--confirm" not in first + second + json.dumps([result, months]) + report


def test_the_scorecard_is_printed_and_exported(first_run):
    churn, _ = first_run
    card = churn("scorecard", "--json").json
    assert 0 < len(card["rules"]) <= 12 and all(len(rule["conditions"]) <= 3 for rule in card["rules"])
    assert card["held_out"]["auc"] == runs_by_model(churn)["scorecard"].data.metrics["auc"]
    assert card["rules"][0]["text"] in churn("scorecard").stdout
    assert "as p_scorecard" in churn("export", "sql", "--model", "scorecard").stdout
