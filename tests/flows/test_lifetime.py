"""`churn cohorts`, `churn revenue` and `churn forecast`, on synthetic data and the long public files."""

import shlex

import numpy as np
import pandas as pd
import pytest
from lifelines import KaplanMeierFitter
from sklearn.metrics import roc_auc_score

from c45core import open_workspace
from tests.flows.test_subscriptions import INVOICES, POLICIES
from tests.lifetime.panels import extracts, people
from tests.needs import public_file

pytestmark = pytest.mark.slow

COLUMNS = ["p_stay_3", "p_stay_6", "p_stay_12", "expected_months", "lifetime_value"]


def test_a_forecast_is_made_logged_and_later_checked(churn):
    everybody = people(6000, 11)
    for name, months in (("first", range(4)), ("second", range(4, 8)), ("third", range(8, 11))):
        extracts(everybody, months).to_csv(churn.folder / f"{name}.csv", index=False)
    churn("ingest", "first.csv", "--id", "id")
    assert "at least 7 months in a row, and the workspace has 4" in churn("forecast", status=2).stderr
    churn.edit("churn.yml", "  value:", "  value: fee #")
    churn.edit("churn.yml", "  currency:", "  currency: EUR #")
    scoring = churn("run", "second.csv", "--json").json["scoring"]
    assert not [*churn.workspace.glob("out/*/lifetimes.*")]

    forecast = churn.with_prefect()("forecast", "--out", "stay.csv", "--json").json["forecast"]
    file, today = (
        pd.read_csv(churn.folder / "stay.csv", index_col="id"),
        everybody.query("joined <= 7 < gone"),
    )
    assert [*file] == COLUMNS and set(file.index) == set(today.id)
    months = pd.DataFrame(forecast["months"])
    assert months.subscribers[0] == pytest.approx(len(today) - scoring["expected_leavers"], abs=0.02)
    assert [*months.subscribers[[2, 5, 11]]] == pytest.approx([*file[COLUMNS[:3]].sum()], abs=0.5)
    fees = today.set_index("id").fee[file.index]
    assert months.revenue[11] == pytest.approx(fees @ file.p_stay_12, rel=1e-4)
    assert (file.lifetime_value / (fees * file.expected_months)).between(1.1**-3, 1).all()
    assert [*months.is_extrapolated] == [False] * 7 + [True] * 5
    churn("forecast")

    churn.edit("churn.yml", "\nlifetime:", "\nlifetime: {months: 24, discount_rate: 0} #")
    churn.edit("churn.yml", "  lifetime_value:", "  lifetime_value: true #")
    profit = {"CHURN_CAMPAIGN__VALUE_COLUMN": "fee", "CHURN_CAMPAIGN__ACCEPTANCE_RATE": "0.5"}
    result = churn("run", "third.csv", "--json", **profit).json
    (past,) = result["past_forecasts"]
    stayers = [(today.gone > month).sum() for month in (8, 9, 10)]
    assert [month["actual_subscribers"] for month in past["months"]] == stayers
    stayed = today.set_index("id").gone[file.index] > 10
    assert past["metrics"][0]["auc"] == pytest.approx(roc_auc_score(stayed, file.p_stay_3), abs=0.002)

    runs = churn.mlflow.search_runs(["1"], "tags.model = 'lifetime'", order_by=["start_time"])
    assert [run.info.run_name for run in runs] == ["lifetime 2024-08", "lifetime 2024-11"]
    assert {"test_auc_3m", "test_brier_6m", "realised_auc_3m"} <= set(runs[0].data.metrics)

    ws = open_workspace(churn.workspace)
    lifetimes = ws.lifetimes().set_index("id")
    fees = everybody.set_index("id").fee[lifetimes.index]
    assert [*lifetimes.lifetime_value] == pytest.approx([*(fees * lifetimes.expected_months)], abs=0.2)
    # The value at stake is the lifetime value of someone who stays next month, so the risk counts once.
    targets = ws.targets().set_index("id")
    risk, own = targets.churn_probability, lifetimes.lifetime_value[targets.index]
    assert [*targets.expected_profit] == pytest.approx([*(0.5 * risk * own / (1 - risk))], rel=0.01)
    assert targets.expected_profit.is_monotonic_decreasing
    page = (churn.workspace / "out/2024-11/report.html").read_text(encoding="utf-8")
    assert all(
        text in page for text in ("Retention by month of joining", "monthly revenue (EUR)", "There were")
    )
    assert [*ws.forecast("2024-08").actual_subscribers.dropna()] == stayers
    assert ws.revenue().end.iloc[-1] == churn("revenue", "--json").json[-1]["end"] == fees.sum()
    assert ws.cohorts("yearly").cohort.unique().tolist() == ["everybody", "0", "1"]


def test_the_staff_panel_from_december_2016(churn):
    panel = pd.read_csv(public_file("staff-panel.csv.gz"), dtype=str)
    panel["month"] = pd.to_datetime(panel["MMM-YY"], format="%m-%d-%Y").dt.strftime("%Y-%m")
    panel[panel.month < "2017"].drop(columns="month").to_csv(churn.folder / "staff.csv", index=False)
    churn("run", "staff.csv", "--id", "Emp_ID", "--month-column", "MMM-YY", "--date-format", "%m-%d-%Y")
    churn("forecast", "--out", "stay.csv")
    file = pd.read_csv(churn.folder / "stay.csv", index_col=0, converters={0: str})
    present = pd.crosstab(panel.Emp_ID, panel.month).loc[file.index, "2017-01":].cumprod(axis=1)
    stayed = present.iloc[:, [2, 5, 11]].to_numpy()
    assert (len(file), stayed[:, -1].sum()) == (795, 320)
    assert roc_auc_score(stayed[:, -1], file.p_stay_12) > 0.78
    assert file.p_stay_12.sum() == pytest.approx(320, rel=0.12)
    # The file has three of the twelve months, and the others lie on straight lines between them.
    curves = [np.interp(range(1, 13), [0, 3, 6, 12], [1, *row]) for row in file[COLUMNS[:3]].to_numpy()]
    assert np.mean((curves - present.to_numpy()) ** 2) < 0.18
    assert file.lifetime_value.isna().all()

    cohorts = churn("cohorts", "--json").json
    assert cohorts["cohorts"][0]["subscribers"] < 100 < panel.month.value_counts()["2016-01"]


def test_the_revenue_of_the_public_invoices(churn):
    churn(
        "subscriptions", public_file("invoices.csv"), *shlex.split(INVOICES), CHURN_SUBSCRIPTIONS__MONTHS="2"
    )
    months = pd.DataFrame(churn("revenue", "--json").json).set_index("month")
    assert months.end[["2014-12", "2015-12"]].round().tolist() == [148_711, 209_330]
    assert months.loc["2015-12", ["gross_retention", "net_retention"]].round(3).tolist() == [0.836, 0.965]
    rest = months.eval("start + new + reactivation + expansion - contraction - churn - end")
    assert rest.abs().max() < 1e-6 and months.start.iloc[0] == 0
    assert "median lifetime" in churn("cohorts").stdout


def test_the_cohorts_and_forecast_of_the_public_policies(churn):
    file = public_file("policies.csv.gz")
    churn(
        "subscriptions", file, *POLICIES.split(), "--through", "2007-12-31", CHURN_SUBSCRIPTIONS__MONTHS="8"
    )
    days = pd.read_csv(file, parse_dates=["issue.date", "termination.date"])
    start, end = (
        12 * days[name].dt.year + days[name].dt.month for name in ("issue.date", "termination.date")
    )
    fit = KaplanMeierFitter().fit(end.clip(upper=12 * 2008) - start, end <= 12 * 2008)
    found = churn("cohorts", "--json").json
    ours = pd.DataFrame(found["retention"]).set_index("months").retention
    assert ours.to_numpy() == pytest.approx(fit.predict(ours.index).to_numpy())
    assert found["subscribers"] == sum(cohort["subscribers"] for cohort in found["cohorts"])
    assert "`--fee`" in churn("revenue", status=2).stderr
    churn("run", "--models", "c45")
    forecast = churn("forecast", "--json").json["forecast"]
    assert forecast["subscribers"] == 13_880
    # The last seven months had none of the earlier bursts, and their rate was still falling.
    recent = end.between(12 * 2008 - 6, 12 * 2008).sum()
    assert recent / 2 < 13_880 - forecast["months"][6]["subscribers"] < 1.5 * recent
