"""`churn demo` must tell the story that it promises."""

import pandas as pd
import pytest

from c45core.campaign.returns import campaign_returns
from c45core.campaign.settings import CampaignSettings
from c45core.ingest.demo import CHANGE_MONTH, DEMO_ID, DemoWorld
from c45core.report.history import month_history
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contract import Contract
from flows.cli.demo import RUNS
from tests.extracts import DESCRIPTION, write_extract
from tests.flows.test_months import run_of

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def months(demo):
    with open_warehouse(demo[0].workspace / "warehouse.duckdb", read_only=True) as db:
        return {month.name: month for month in month_history(db)}


def test_outcomes_come_a_month_late_and_none_is_taken_for_mass_churn(months):
    *known, last = months.values()
    assert [month.name for month in months.values() if month.outcome] == [
        month for month in DemoWorld.months if month < RUNS[-1]
    ]
    assert all(0.02 < month.churn_rate < 0.06 for month in known)
    assert last.outcome_record is None
    assert last.campaign.targets > 800


def test_drift_is_warned_of_when_behaviour_changes_and_not_before(months):
    warned = {
        name: {drift.column for drift in month.drift if drift.message} for name, month in months.items()
    }
    assert not any(columns for month, columns in warned.items() if month < CHANGE_MONTH)
    assert warned[CHANGE_MONTH] >= {"overage_fee", "dropped_calls", "plan"}


def test_realised_lift_falls_and_a_promotion_recovers_it(months):
    results = {name: month.realised for name, month in months.items() if month.realised}
    lifts = pd.Series(
        {month: result.evaluation.metrics["top_decile_lift"] for month, result in results.items()}
    )
    before, after = lifts[lifts.index < CHANGE_MONTH], lifts[lifts.index > CHANGE_MONTH]
    # The top tenth is measured on its small control group, so the size of the fall varies with the draw.
    assert lifts.idxmin() == CHANGE_MONTH
    assert lifts[CHANGE_MONTH] < 0.8 * before.mean()
    assert after.min() > 0.9 * before.mean()
    assert results[after.index[0]].version != results[CHANGE_MONTH].version


def test_the_campaign_works_and_its_targets_risk_is_not_unlearnt(demo, months):
    workspace, world = demo[0].workspace, DemoWorld()
    with open_warehouse(workspace / "warehouse.duckdb", read_only=True) as db:
        assert campaign_returns(db, CampaignSettings(), Contract()).pooled.effect.verdict == "fewer_left"
        for month in [*months][:-1]:
            called = {row["subscriber_id"]: row["offer"] for row in db.records("contacts", month=month)}
            world.advance(called, [one for one in called if called[one] == "data"])
    scores = pd.read_csv(workspace / "out" / world.month / "scores.csv", index_col=DEMO_ID)
    predicted, risk = scores.churn_probability, world.risk()[scores.index]
    is_top = predicted >= predicted.quantile(0.9)
    assert predicted[is_top].mean() == pytest.approx(risk[is_top].mean(), rel=0.2)


def test_the_demo_ends_by_pointing_at_the_list_and_the_report(demo):
    churn, printed = demo
    assert "synthetic" in printed.stdout
    assert "The net return is " in printed.stdout
    targets, report = (churn.folder / line.split()[-1] for line in printed.stdout.splitlines()[-4:-2])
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
