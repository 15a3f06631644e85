"""`churn join`, from the command line and from the inbox."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from tests.extracts import DESCRIPTION, ID_PREFIX, write_extract
from tests.in_process import Churn
from tests.needs import public_file


def split_extract(folder, month, **options):
    """Write a month's extract, and its complaints and fees as another table."""
    frame = pd.read_csv(write_extract(folder / f"{month}.csv", **options))
    frame.drop(columns=["complaints", "fee"]).to_csv(folder / f"{month}.csv", index=False)
    frame[["subscriber", "complaints", "fee"]].to_csv(folder / f"care-{month}.csv", index=False)
    return frame


@pytest.mark.slow
def test_a_table_is_read_from_a_database_shown_in_the_status_and_removed(churn):
    frame = split_extract(churn.folder, "2026-01", rows=200)
    with closing(sqlite3.connect(churn.folder / "care.db")) as connection:
        frame[["subscriber", "fee"]][:150].to_sql("fees", connection, index=False)
    database = "--name", "fees", "--database", "sqlite:///care.db", "--table", "fees"
    assert "--id COLUMN" in churn("join", *database, status=2).stderr
    assert not churn.workspace.exists()

    churn("ingest", "2026-01.csv", *DESCRIPTION)
    assert "75.0% of the subscribers of 2026-01 have a row" in churn("join", *database).stdout
    assert "fees：150 行、1 列" in churn("status", CHURN_LANGUAGE="zh").stdout
    assert "already loaded" in churn("ingest", "2026-01.csv").stdout
    assert "one of these: fees" in churn("join", "--remove", "fee", status=2).stderr
    churn("join", "--remove", "fees")
    assert churn("status", "--json").json["joins"] == []


@pytest.mark.slow
def test_a_status_from_the_day_of_export_is_ignored_and_holds_up_no_outcomes(churn):
    lives = np.random.default_rng(0).geometric(0.1, 1500)
    customers = pd.DataFrame({"id": range(len(lives)), "status": np.where(lives < 5, "closed", "open")})
    customers.to_csv(churn.folder / "customers.csv", index=False)
    months = [customers[lives > n][["id"]].assign(month=f"2026-0{n + 1}", fee=n) for n in range(5)]
    pd.concat(months).to_csv(churn.folder / "months.csv", index=False)
    churn("join", "customers.csv", "--name", "customers", "--id", "id")
    result = churn("ingest", "months.csv", "--id", "id", "--json").json
    assert [month["held"] for month in result["outcomes"]] == [None] * 4
    (warning,) = result["warnings"]
    assert "'status' of the table 'customers' seems to describe the day of its export" in warning
    assert "status: ignore" in (churn.workspace / "churn.yml").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_month_is_not_scored_until_a_table_that_the_model_needs_has_arrived(churn):
    split_extract(churn.folder, "2026-01", seed=1)
    split_extract(churn.folder, "2026-02", seed=2, labelled=False)
    churn("ingest", "2026-01.csv", *DESCRIPTION)
    churn("join", "care-2026-01.csv", "--name", "care")
    assert (
        "2026-02 is loaded but not scored" in churn("run", "2026-02.csv", "--models", "c45", status=2).stderr
    )
    assert not (churn.workspace / "out/2026-02").exists()
    churn("join", "care-2026-02.csv", "--name", "care")
    assert "targets.csv" in churn("run").stdout


@pytest.mark.slow
def test_joined_columns_work_like_the_extracts_own(churn):
    inbox = churn.workspace / "inbox"
    split_extract(churn.folder, "2026-01", seed=1)
    split_extract(churn.folder, "2026-02", seed=2)
    march = split_extract(churn.folder, "2026-03", seed=3, labelled=False)
    churn("ingest", "2026-01.csv", "2026-02.csv", *DESCRIPTION)
    churn("join", "care-2026-01.csv", "care-2026-02.csv", "--name", "care")
    churn.edit("churn.yml", "\n  value:", "\n  value: fee #")
    churn.edit("churn.yml", "include: []", "include: [complaints]")
    churn.edit("churn.yml", "settle_seconds:", "settle_seconds: 0 #")
    (inbox / "join/care").mkdir(parents=True)
    (churn.folder / "care-2026-03.csv").rename(inbox / "join/care/2026-03.csv")
    (churn.folder / "2026-03.csv").rename(inbox / "2026-03.csv")

    result = churn("run", "--month", "2026-03", "--trends", "--eligible", "fee > 20", "--json").json
    assert result["scoring"]["eligible"] == (march.fee > 20).sum()
    assert result["revenue_at_risk"] > 0
    assert "complaints" in {entry["column"] for entry in result["drift"]}
    assert not [warning for warning in result["warnings"] if "care" in warning]
    targets = pd.read_csv(churn.workspace / "out/2026-03/targets.csv").set_index("subscriber")
    assert (targets.complaints == march.set_index("subscriber").complaints[targets.index]).all()
    churn("attributes", "--out", "attributes.csv")
    assert {"fee", "fee_change_3m"} <= set(pd.read_csv(churn.folder / "attributes.csv"))
    assert "complaints" in churn("rules").stdout
    churn("why")
    assert churn("backtest", "--models", "c45", "--json").json
    assert "joined tables" in churn("train", "--engine", "spark", "--table", "t", status=2).stderr

    def stale():
        status = churn("status", "--json").json
        return status["versions"][-1]["is_stale"], status["months"][-1]["is_stale"]

    assert stale() == (False, False)
    for month, expected in (("2026-03", (False, True)), ("2026-01", (True, True))):
        (churn.folder / "few.csv").write_text(f"subscriber,complaints,fee\n{ID_PREFIX}000001,1,30\n")
        churn("join", "few.csv", "--name", "care", "--month", month, "--replace")
        assert stale() == expected


@pytest.mark.slow
def test_the_prepaid_panel_in_three_tables_gives_the_scores_of_the_whole(tmp_path, shared_prefect):
    """Every third column is used, to save time."""
    usage = pd.read_csv(public_file("prepaid-usage.csv"), dtype=str, keep_default_na=False)
    keys, columns, scores = [*usage.columns[:3]], [*usage.columns[3::3]], []
    for name, tables in {"whole": [columns], "split": [columns[:7], columns[7:14], columns[14:]]}.items():
        (tmp_path / name).mkdir()
        churn = Churn(tmp_path / name, shared_prefect)
        for number, table in enumerate(tables):
            rows = usage[keys + table].sample(frac=1, random_state=number)
            rows.to_csv(churn.folder / f"{number}.csv", index=False)
            command = ("join", "--name", f"table{number}") if number else ("ingest",)
            churn(*command, f"{number}.csv", "--id", "user_account_id")
        churn("outcomes", public_file("prepaid-churn.csv"), "--month", "2013-08", "--label", "churn")
        churn("run", "--out", "scores.csv")
        scores.append(pd.read_csv(churn.folder / "scores.csv"))
    assert scores[0].churn_probability.nunique() > 100
    pd.testing.assert_frame_equal(*scores)
