"""What the label means and which period it covers, as they are typed."""

import numpy as np
import pandas as pd
import pytest
import yaml

from tests.extracts import DESCRIPTION, write_extract
from tests.flows.runtime.serving import configure
from tests.needs import public_file
from tests.outcomes.test_stopped import as_log, paying

pytestmark = pytest.mark.slow


def remembered(churn):
    return yaml.safe_load((churn.workspace / "churn.yml").read_text())["outcomes"]


def test_the_horizon_and_the_meaning_apply_at_once_and_are_remembered(churn):
    write_extract(churn.folder / "2026-01.csv")
    flags = ("--horizon", 3, "--label-means", "left_this_month")
    result = churn("run", "2026-01.csv", *DESCRIPTION, *flags, "--json").json
    assert not any(one["known"] for one in result["outcomes"])
    assert (remembered(churn)["horizon"], remembered(churn)["label_means"]) == (3, "left_this_month")


def test_a_refused_run_remembers_nothing_even_if_its_file_was_too_large_to_try(after_january, monkeypatch):
    churn, before = after_january, remembered(after_january)
    assert "--silent-months 2" in churn("run", "--horizon", 2, "--silent-months", 3, status=2).stderr
    assert "horizon" in churn("run", "--horizon", 0, status=2).stderr
    monkeypatch.setattr("c45core.pipeline.ingest.MAX_DRY_RUN_BYTES", 0)
    flags = ("--month", "2026-01", "--horizon", 3, "--label-means", "left_this_month")
    assert "--replace" in churn("run", "2026-02.csv", *flags, status=2).stderr
    assert remembered(churn) == before


def test_a_list_of_leavers_in_the_inbox_is_recorded_for_the_horizon_of_the_run(churn):
    january = pd.read_csv(write_extract(churn.folder / "2026-01.csv"))
    january.drop(columns="left").to_csv(churn.folder / "2026-01.csv", index=False)
    churn("ingest", "2026-01.csv", "--id", "subscriber")
    configure(churn, settle_seconds=0)
    (folder := churn.workspace / "inbox/outcomes").mkdir()
    january.query("left == 'Yes'").subscriber.to_csv(folder / "2026-01.csv", index=False)
    churn("run", "--horizon", 2)
    assert remembered(churn)["horizon"] == 2
    assert churn("train", "--models", "c45", "--json").json["champion"] == "1"


def test_a_label_that_means_ever_left_stops_the_run_and_the_training(churn):
    sold = pd.read_csv(write_extract(churn.folder / "sold.csv"))
    ends = pd.Timestamp("2023-01-01") + pd.to_timedelta(sold.index % 1095, "D")
    sold.assign(ended=ends.where(sold.left == "Yes")).to_csv(churn.folder / "sold.csv", index=False)
    assert '"ever left"' in churn("run", "sold.csv", *DESCRIPTION, status=2).stderr
    assert not churn.workspace.exists()
    churn("ingest", "sold.csv", *DESCRIPTION)
    assert '"ever left"' in churn("train", status=2).stderr


def test_a_month_in_a_new_column_stops_the_run_and_is_not_stored(churn):
    august = pd.read_csv(write_extract(churn.folder / "2026-08.csv")).rename(columns={"fee": "arpu_8"})
    august.to_csv(churn.folder / "2026-08.csv", index=False)
    september = august.drop(columns="left").assign(arpu_9=np.roll(august.arpu_8, 1))
    september.to_csv(churn.folder / "2026-09.csv", index=False)
    churn("ingest", "2026-08.csv", *DESCRIPTION)
    assert "the new column 'arpu_9'" in churn("run", "2026-09.csv", status=2).stderr
    assert len(churn("status", "--json").json["months"]) == 1


def test_the_advice_names_the_months_that_await_confirmation(churn):
    january = pd.read_csv(write_extract(churn.folder / "2026-01.csv", labelled=False))
    january.query("complaints != 3")[50:].to_csv(churn.folder / "2026-02.csv", index=False)
    printed = " ".join(churn("run", "2026-01.csv", "2026-02.csv", "--id", "subscriber").stdout.split())
    assert "the outcomes of 2026-01 await confirmation" in printed and "churn outcomes FILE" not in printed


def test_nobody_of_the_staff_panel_is_listed_who_left_during_the_month(churn):
    flags = ("--id", "Emp_ID", "--month-column", "MMM-YY", "--date-format", "%m-%d-%Y", "--models", "c45")
    printed = churn("run", path := public_file("staff-panel.csv.gz"), "--label", "Target", *flags).stdout
    targets = pd.read_csv(churn.workspace / "out/2017-12/targets.csv")
    left = pd.read_csv(path).query("Target == 'YES'").Emp_ID
    assert len(targets) > 50 and not targets.Emp_ID.isin(left).any()
    assert "left during their row's month" in printed


def test_those_who_stopped_are_not_listed_and_a_later_log_does_not_change_who_left(churn):
    def load(name, pays):
        as_log(pays).to_csv(churn.folder / f"{name}.csv", index=False)
        churn("events", f"{name}.csv", "--name", name, "--id", "id", "--time", "time")
        return [one["churn_rate"] for one in churn("status", "--json").json["months"]]

    load("topups", pays := paying())
    churn("run", "--silent-months", 3, "--models", "c45")
    targets = pd.read_csv(churn.workspace / "out/2026-08/targets.csv")
    assert len(targets) > 100 and pays["2026-08"][targets.id].all()
    rates = list(-pays.sum().pct_change()[1:6])
    assert load("calls", pays | True)[:5] == pytest.approx(rates)
