"""`churn subscriptions`, and the months that follow it."""

import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from tests.needs import public_file
from tests.subscription_tables import AS_OF_EXPORT, as_exported_on, billing_table

INVOICES = "--id name --start ValidFrom --paid-until ValidTo --amount AUD --where 'validInvoice = 1'"
POLICIES = "--id policy.ID --start issue.date --end termination.date"


def subscribers(churn):
    return {month["month"]: month for month in churn("status", "--json").json["months"]}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--id id --start start", "--end"),
        ("--id id --start start --end end --amount fee", "needs `--paid-until`"),
        ("--id id --start start --end end --through 2999-01-01", "in the future"),
        ("--id id --start begin --end end", "no column 'begin'"),
    ],
)
def test_a_refused_first_export_leaves_no_workspace(churn, flags, message):
    billing_table(50).to_csv(churn.folder / "billing.csv", index=False)
    assert message in churn("subscriptions", "billing.csv", *flags.split(), status=2).stderr
    assert not churn.workspace.exists()


def test_a_run_on_such_a_table_names_the_command(churn):
    billing_table(200).to_csv(churn.folder / "billing.csv", index=False)
    refusal = churn("run", "billing.csv", "--id", "id", status=2).stderr
    assert "`churn subscriptions billing.csv --id id --start start --end end`" in refusal


@pytest.mark.slow
def test_two_exports_give_a_list_and_then_its_result(churn):
    import lightgbm

    table = billing_table(30_000)
    as_exported_on(table, "2025-11-30").to_csv(churn.folder / "november.csv", index=False)
    flags = ["--id", "id", "--start", "start", "--end", "end", "--fee", "fee"]
    loaded = churn.with_prefect()(
        "subscriptions", "november.csv", *flags, "--json", CHURN_SUBSCRIPTIONS__MONTHS="8"
    )
    assert set(loaded.json["subscriptions"]["left_out"]) == AS_OF_EXPORT
    scoring = churn("run", "--json").json["scoring"]

    def by_hand(month):
        day, next_day = ((pd.Period(month) + step).end_time.floor("D") for step in (0, 1))
        rows = table[(table.start <= day) & ~(table.end <= day)].set_index("id")
        age = (day - rows.start).dt.days
        known = {"age": age, "in_year": age % 365.25, "yearly": rows.plan == "yearly"}
        return rows[["fee", "calls_at_signup"]].assign(**known), rows.end <= next_day

    attributes, labels = map(pd.concat, zip(*(by_hand(f"2025-{m:02}") for m in range(5, 11)), strict=True))
    peer = lightgbm.train(
        {"objective": "binary", "num_leaves": 8, "verbose": -1}, lightgbm.Dataset(attributes, labels)
    )
    attributes, left = by_hand("2025-11")
    ours = pd.read_csv(churn.workspace / "out/2025-11/scores.csv", index_col="id").churn_probability
    assert set(ours.index) == set(left.index)
    assert roc_auc_score(left, ours[left.index]) > roc_auc_score(left, peer.predict(attributes)) - 0.01
    assert abs(scoring["expected_leavers"] - left.sum()) < 3.5 * np.sqrt(left.sum())

    churn("contacts", churn.workspace / "out/2025-11/targets.csv", "--month", "2025-11")
    (folder := churn.workspace / "inbox/subscriptions").mkdir()
    table.to_csv(folder / "export.csv", index=False)
    result = churn("run", "--json", CHURN_SCHEDULE__SETTLE_SECONDS="0").json
    assert result["subscriptions"]["months"] == [result["scoring"]["month"]] == ["2025-12"]
    assert [(each["month"], each["churned"]) for each in result["outcomes"]] == [("2025-11", left.sum())]
    assert result["effects"] and result["realised"]

    assert "No further month" in churn("run", next(churn.workspace.glob("inbox/done/*/*/export.csv"))).stdout
    assert "2025" in churn("why").stdout
    assert len(churn("backtest", "--models", "c45", "--json").json) >= 6


@pytest.mark.slow
def test_the_public_invoices(churn):
    file = public_file("invoices.csv")
    assert "--start ValidFrom --paid-until ValidTo" in churn("run", file, "--id", "name", status=2).stderr
    printed = churn("subscriptions", file, *shlex.split(INVOICES)).stdout
    assert "'Renewed'" in printed and "--grace 83" in printed and "'InvoiceLineID'" in printed
    for month, customers, revenue in (("2014-12", 319, 148_711), ("2015-12", 412, 209_330)):
        churn("attributes", "--month", month, "--out", "month.csv")
        snapshot = pd.read_csv(churn.folder / "month.csv")
        assert (len(snapshot), round(snapshot.monthly_revenue.sum())) == (customers, revenue)
    printed = churn("run").stdout
    assert (
        "accuracy is unknown" in printed and "training.window: 35" in printed and "unusually" not in printed
    )
    assert {"targets.csv", "report.html"} <= {path.name for path in churn.workspace.glob("out/2016-05/*")}


@pytest.mark.slow
@pytest.mark.parametrize("through", ["--through 2007-12-31", ""])
def test_the_public_policies(churn, through):
    file = public_file("policies.csv.gz")
    loaded = churn("subscriptions", file, *f"{POLICIES} {through} --json".split()).json
    leaks = [name for name in pd.read_csv(file, nrows=0) if "relvar" in name or name == "lapse.reason"]
    assert sorted(loaded["subscriptions"]["left_out"]) == sorted(leaks) and len(leaks) == 21
    months = subscribers(churn)
    assert (months["2006-12"]["subscribers"], months["2007-12"]["subscribers"]) == (15_216, 13_880)
    assert [*months][-1] == "2007-12" and months["2007-12"]["churn_rate"] is None
    assert (
        sum(each["churned"] for each in loaded["outcomes"] if each["month"] >= "2006-12") == 15_216 - 13_880
    )
