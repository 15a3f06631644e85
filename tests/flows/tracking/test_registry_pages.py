"""What a user of MLflow's pages finds there, and does there."""

import re
from base64 import b64encode
from datetime import UTC, datetime
from hashlib import sha256
from math import nan
from pathlib import Path

import pandas as pd
import pytest

from tests.extracts import write_extract

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def two_versions(january, tmp_path_factory):
    """Version 1 scored March and version 2 April, and the outcomes of both are in. Tests only read it."""
    churn = january.copy_to(tmp_path_factory.mktemp("two_versions"))
    for month in (3, 4):
        frame = pd.read_csv(write_extract(churn.folder / f"2026-0{month}.csv", seed=month))
        frame.drop(columns="left").to_csv(churn.folder / f"2026-0{month}.csv", index=False)
        frame.subscriber[frame.left == "Yes"].to_csv(churn.folder / f"left-{month}.csv", index=False)
    churn("run", "2026-03.csv")
    churn("outcomes", "left-3.csv", "--month", "2026-03")
    churn("ingest", "2026-04.csv")
    churn("train", "--models", "c45", CHURN_PROMOTION__MARGIN="0.2")
    churn("score")
    churn("outcomes", "left-4.csv", "--month", "2026-04")
    return churn


def series(churn):
    client = churn.mlflow
    experiment = client.get_experiment_by_name("churn").experiment_id
    (run,) = client.search_runs([experiment], "tags.model = 'realised'")
    points = sorted(client.get_metric_history(run.info.run_id, "realised_auc"), key=lambda point: point.step)
    return [
        (point.step, f"{datetime.fromtimestamp(point.timestamp / 1000, UTC):%Y-%m}", point.value)
        for point in points
    ]


def realised(churn):
    months = [month for month in churn("status", "--json").json["months"] if month["realised_auc"]]
    return [(step, row["month"], pytest.approx(row["realised_auc"])) for step, row in enumerate(months, 1)]


def test_one_run_has_each_month_once_even_after_a_correction(two_versions, tmp_path):
    assert series(two_versions) == realised(two_versions) and len(series(two_versions)) == 2
    churn = two_versions.copy_to(tmp_path)
    pd.read_csv(tmp_path / "left-3.csv")[40:].to_csv(tmp_path / "left-3.csv", index=False)
    churn("outcomes", "left-3.csv", "--month", "2026-03", "--replace")
    assert series(churn) == realised(churn) != series(two_versions)


def test_a_version_says_what_it_was_trained_on_why_it_won_and_which_month_it_scored(two_versions):
    version = two_versions.mlflow.get_model_version("churn", "2")
    assert "trained on 2026-01 and 2026-03" in version.description
    assert version.description.endswith(
        f"Challenged version 1 on AUC. Won: {version.tags['promotion_reason']}"
    )
    assert (version.tags["promotion_rival"], version.tags["promotion_metric"]) == ("1", "auc")
    data = two_versions.mlflow.get_run(version.run_id).data
    assert data.tags["realised_month"] == "2026-04"
    assert data.metrics["realised_auc/2026-04"] == data.metrics["realised_auc"]


def test_moving_the_alias_rolls_back(two_versions, tmp_path):
    churn = two_versions.copy_to(tmp_path)
    write_extract(tmp_path / "2026-05.csv", seed=5, labelled=False)
    churn("ingest", "2026-05.csv")
    assert churn("score", "--json").json["scoring"]["version"] == "2"
    churn.mlflow.set_registered_model_alias("churn", "champion", "1")
    churn("score")
    for name in ("scores", "targets"):
        issued = pd.read_csv(churn.workspace / f"out/2026-05/{name}.csv")
        assert set(issued.model_version) == {1}
    assert "p_gbm" in pd.read_csv(churn.workspace / "out/2026-05/scores.csv")  # Version 2 is a lone tree.

    churn("score")
    new, old = (churn.mlflow.get_model_version("churn", version) for version in "12")
    assert re.fullmatch(r"\d{4}-\d\d-\d\d .*version 2, by moving the alias", new.tags["promoted_by_hand"])
    assert new.description.count("by moving the alias") == 1 and "with version 1" in old.description
    churn("promote", "2")
    churn("score")
    assert "alias" not in churn.mlflow.get_model_version("churn", "2").tags["promoted_by_hand"]


def logged(churn, version, name):
    run = churn.mlflow.get_model_version("churn", version).run_id
    return churn.mlflow.get_run(run).data.metrics.get(name), len(churn.mlflow.get_metric_history(run, name))


def test_versions_have_the_metrics_of_churn_compare_under_the_month_and_only_once(two_versions, tmp_path):
    churn = two_versions.copy_to(tmp_path)
    before = {version: logged(churn, version, "auc/2026-04") for version in "12"}
    churn("outcomes", "left-4.csv", "--month", "2026-04")
    for entry in churn("compare", "--json").json:
        version = entry["version"]
        assert logged(churn, version, "auc/2026-04") == before[version] == (pytest.approx(entry["auc"]), 1)
        assert logged(churn, version, "test_rows/2026-04") == (entry["rows"], 1)
        tags = churn.mlflow.get_model_version("churn", version).tags
        assert tags["latest_comparison"] == f"2026-04: AUC {entry['auc']:.3f}"
    assert logged(churn, "1", "auc/2026-01") == (None, 0)
    old = churn("compare", "1", "--month", "2026-01", "--json").json[0]
    assert logged(churn, "1", "auc/2026-01") == (pytest.approx(old["auc"]), 1)
    assert churn.mlflow.get_model_version("churn", "1").tags["latest_comparison"].startswith("2026-04")


@pytest.mark.parametrize("months_renewed", [3, 1])
def test_a_correction_renews_or_withdraws_a_months_metrics(
    two_versions, tmp_path, monkeypatch, months_renewed
):
    monkeypatch.setattr("c45core.pipeline.compare.MONTHS_RENEWED", months_renewed)
    churn = two_versions.copy_to(tmp_path)
    before = logged(churn, "1", "auc/2026-03")[0]
    pd.read_csv(tmp_path / "left-3.csv")[40:].to_csv(tmp_path / "left-3.csv", index=False)
    churn("outcomes", "left-3.csv", "--month", "2026-03", "--replace")
    after = {version: logged(churn, version, "auc/2026-03")[0] for version in "12"}
    printed = churn("compare", "--month", "2026-03", "--json").json
    expected = {entry["version"]: entry["auc"] for entry in printed}
    assert expected["1"] != before and "outcomes of 2026-03 that have since changed" in printed[0]["note"]
    assert after == pytest.approx(expected if months_renewed == 3 else dict.fromkeys("12", nan), nan_ok=True)
    assert logged(churn, "1", "auc/2026-03")[0] == pytest.approx(expected["1"])


def test_the_model_has_a_guide_beside_the_users_text_and_a_trial_says_so(two_versions, tmp_path, monkeypatch):
    monkeypatch.setattr("c45core.pipeline.compare.NEWEST_COMPARED", 1)
    churn = two_versions.copy_to(tmp_path)
    client = churn.mlflow
    client.update_registered_model(
        "churn", f"Ours.\n\n{client.get_registered_model('churn').description}\nAsk Li."
    )
    churn("train", "--models", "c45", "--mode", "c45", "--no-promote", CHURN_PROMOTION__FLOOR="0.99")
    trial = client.get_model_version("churn", "3")
    assert (trial.tags["promotion"], trial.tags["trial"]) == ("trial", "would have been rejected")
    assert "A trial (--no-promote), which would have been rejected: The new model's AUC" in trial.description

    text = client.get_registered_model("churn").description
    (realised_run,) = client.search_runs(["1"], "tags.model = 'realised'")
    assert text.startswith("Ours.") and text.endswith("Ask Li.") and text.count("churn promote") == 1
    assert realised_run.info.run_id in text and trial.run_id in text
    assert f"Version 3: AUC {logged(churn, '3', 'auc/2026-04')[0]:.3f}," in text

    write_extract(tmp_path / "2026-05.csv", seed=5)
    churn("ingest", "2026-05.csv")
    assert [logged(churn, version, "auc/2026-05")[1] for version in "123"] == [0, 1, 1]


def test_the_logged_report_has_one_script_which_its_policy_allows(two_versions, tmp_path):
    run = two_versions.mlflow.get_model_version("churn", "2").run_id
    copy = Path(two_versions.mlflow.download_artifacts(run, "months/2026-04/report.html", str(tmp_path)))
    (script,) = re.findall(r"<script>(.*?)</script>", page := copy.read_text(encoding="utf-8"), re.DOTALL)
    allowed = b64encode(sha256(script.encode()).digest()).decode()
    assert f"script-src 'sha256-{allowed}';" in page and "scrollIntoView" in script
