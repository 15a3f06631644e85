"""Month after month: late outcomes, contacts, promotion, rollback, backtest, and the demo."""

import pandas as pd
import pytest

from tests.extracts import DESCRIPTION, write_extract
from tests.flows.conftest import Churn


@pytest.fixture(scope="module")
def demo(tmp_path_factory, prefect_url):
    churn = Churn(tmp_path_factory.mktemp("demo"), prefect_url)
    return churn, churn("demo")


def run_of(churn, version):
    return churn.mlflow.get_model_version("churn", version).run_id


def test_the_demo_ends_by_pointing_at_the_list_and_the_report(demo):
    churn, printed = demo
    assert "synthetic" in printed.stdout
    targets, report = (churn.folder / line.split()[-1] for line in printed.stdout.splitlines()[-2:])
    assert len(pd.read_csv(targets)) > 100
    assert report.read_text(encoding="utf-8").lower().startswith("<!doctype html>")


def test_the_demo_shows_drift_a_fall_in_lift_and_a_recovery(demo):
    months = [month for month in demo[0]("status", "--json").json["months"] if month["realised_lift"]]
    lifts = [month["realised_lift"] for month in months]
    worst = lifts.index(min(lifts))
    assert months[worst]["drift_warnings"]
    assert lifts[worst] < 0.8 * min(lifts[0], lifts[-1])
    assert months[worst]["scored_by"] != months[-1]["scored_by"]


def test_realised_figures_and_drift_are_logged_once_against_the_version_that_scored(demo):
    churn, _ = demo
    for month in churn("status", "--json").json["months"]:
        if month["realised_auc"]:
            run, step = run_of(churn, month["scored_by"]), int(month["month"].replace("-", ""))
            logged = [
                point.value
                for point in churn.mlflow.get_metric_history(run, "realised_auc")
                if point.step == step
            ]
            assert logged == pytest.approx([month["realised_auc"]])
            assert "drift_score_psi" in churn.mlflow.get_run(run).data.metrics


def test_the_demo_can_be_run_again_but_takes_no_real_data(demo, tmp_path):
    churn = demo[0].copy_to(tmp_path)
    assert churn("demo").stdout == demo[1].stdout
    write_extract(tmp_path / "real.csv")
    assert "synthetic" in churn("run", "real.csv", *DESCRIPTION, status=2).stderr


def test_compare_then_roll_back(demo, tmp_path):
    churn = demo[0].copy_to(tmp_path)
    champion, older, *_ = churn("compare", "--json").json
    assert champion["is_champion"]
    assert champion["rows"] == older["rows"]
    low, high = older["intervals"]["auc"]
    assert low < older["auc"] < high
    assert "champion" in churn("compare").stdout

    churn("promote", older["version"])
    # Nothing is new, so running the month again must not undo the choice.
    assert churn("run", "--json").json["scoring"]["version"] == older["version"]
    assert str(churn.mlflow.get_model_version_by_alias("churn", "champion").version) == older["version"]

    churn.mlflow.set_registered_model_alias("churn", "champion", "1")
    assert churn("status", "--json").json["champion"] == "1"


def test_a_backtest_uses_only_earlier_months_and_registers_nothing(demo, tmp_path):
    churn = demo[0].copy_to(tmp_path)
    before = churn("status", "--json").json
    months = churn("backtest", "--models", "c45", "--json").json
    assert len(months) > 2
    assert all(max(month["trained_on"]) < month["month"] and month["auc"] > 0.5 for month in months)
    assert churn("status", "--json").json == before


def test_a_challenger_below_the_floor_is_registered_but_not_promoted(trained):
    trained.edit("mlflow.yml", "floor: 0.55", "floor: 0.99")
    result = trained("train", "--models", "c45", "--json").json
    assert (result["version"], result["champion"], result["promotion"]["promote"]) == ("2", "1", False)
    run = trained.mlflow.get_run(run_of(trained, "2"))
    assert run.data.tags["promotion"] == "rejected"
    assert run.data.metrics["promotion_challenger"] < 0.99


def test_a_run_deleted_in_mlflow_does_not_stop_its_model_from_scoring(trained):
    trained.mlflow.delete_run(run_of(trained, "1"))
    assert trained("run", "current.csv", "--json").json["scoring"]["version"] == "1"


def test_the_steps_one_by_one_with_a_list_of_leavers(trained):
    frame = pd.read_csv(write_extract(trained.folder / "march.csv", rows=3000, seed=8))
    frame.drop(columns="left").to_csv(trained.folder / "march.csv", index=False)
    frame.loc[frame["left"] == "Yes", "subscriber"].to_csv(trained.folder / "leavers.csv", index=False)
    trained("ingest", "march.csv", "--month", "2026年3月")
    campaign = trained("score", "--min-votes", "all", "--json").json["campaign"]
    assert campaign["targets"] == campaign["consensus"] > 0

    issued = trained.workspace / "out" / "2026-03"
    scores = (issued / "scores.csv").read_bytes()
    contacts = trained("contacts", issued / "targets.csv", "--month", "202603", "--json").json["contacts"]
    assert contacts["contacted"] == campaign["targets"]
    (realised,) = trained("outcomes", "leavers.csv", "--month", "2026-03", "--json").json["realised"]
    assert (realised["month"], realised["version"]) == ("2026-03", "1")
    assert realised["auc"] > 0.7

    assert trained("train", "--json").json["version"] == "2"
    trained("promote", "2")
    assert "retrospective" in trained("score").stdout
    assert (issued / "scores.csv").read_bytes() == scores


def test_accepting_a_smaller_month_does_not_confirm_mass_churn(churn):
    for month, rows in (("01", 3000), ("02", 2900), ("03", 1400)):
        write_extract(churn.folder / f"2026-{month}.csv", rows=rows, labelled=False)
    churn("ingest", "2026-01.csv", "2026-02.csv", "--id", "subscriber")
    assert "--confirm" in churn("ingest", "2026-03.csv", status=2).stderr
    assert "--confirm" in churn("ingest", "2026-03.csv", "--confirm").stdout
    assert churn("status", "--json").json["months"][1]["churn_rate"] is None
    churn("outcomes", "--confirm")
    assert churn("status", "--json").json["months"][1]["churn_rate"] == pytest.approx(1500 / 2900)


def test_a_database_is_read_by_flags_or_by_the_settings(trained):
    url = f"sqlite:///{trained.folder}/billing.db"
    pd.read_csv(trained.folder / "current.csv").to_sql("subscribers", url, index=False)
    loaded = trained("ingest", "--database", url, "--table", "subscribers", "--month", "2026-04", "--json")
    assert loaded.json["loads"][0]["rows"] == 2000
    trained.edit("churn.yml", "\nsource:", f"\nsource: {{url: '{url}', table: subscribers}}")
    assert "already loaded" in trained("run", "--month", "2026-04").stdout
