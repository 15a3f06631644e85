"""The inbox as a plain cron line takes it: `churn run`, with no file and no server of its own."""

import json
import threading

import pandas as pd
import pytest

from tests.extracts import ID_PREFIX, write_extract
from tests.flows.runtime.serving import configure
from tests.in_process import Churn


@pytest.fixture
def churn(after_january):
    return after_january


@pytest.fixture
def inbox(churn):
    configure(churn, settle_seconds=0)
    return churn.workspace / "inbox"


def names(inbox, pattern):
    return [path.name for path in sorted(inbox.glob(pattern))]


@pytest.mark.slow
def test_months_and_lists_dropped_at_once_are_taken_in_the_order_of_events(churn, inbox):
    write_extract(inbox / "April 2026.csv", seed=4, labelled=False)
    march = pd.read_csv(write_extract(inbox / "March 2026.csv", seed=3))
    march.drop(columns="left").to_csv(inbox / "March 2026.csv", index=False)
    for folder in ("outcomes", "2026-02"):
        (inbox / folder).mkdir()
    march.loc[march["left"] == "Yes", ["subscriber"]].to_csv(inbox / "outcomes" / "2026-03.csv", index=False)
    february = pd.read_csv(churn.workspace.parent / "2026-02.csv")
    february[:700].to_csv(inbox / "2026-02" / "north.csv", index=False)
    february[700:].to_csv(inbox / "2026-02" / "south.csv", index=False)

    result = json.loads(churn("run", "--models", "c45", "--json").stdout)
    loads = [(load["month"], load["rows"]) for load in result["loads"]]
    assert loads == [("2026-02", 1500), ("2026-03", 1500), ("2026-04", 1500)]
    assert [realised["month"] for realised in result["realised"]] == ["2026-03"]
    assert names(inbox, "done/*/*") == ["2026-02", "March 2026.csv", "outcomes", "April 2026.csv"]
    assert names(churn.workspace, "out/*/targets.csv") == ["targets.csv"] * 2


@pytest.mark.slow
def test_a_bad_file_is_set_aside_with_its_reason_and_later_months_go_on(churn, inbox):
    february = pd.read_csv(churn.workspace.parent / "2026-02.csv")
    pd.concat([february, february[:1]]).to_csv(inbox / "2026-02.csv", index=False)
    write_extract(inbox / "2026-03.csv", seed=3, labelled=False)
    printed = churn("run", status=2)
    assert "Rejected 2026-02.csv" in printed.stderr and "2026-03/targets.csv" in printed.stdout
    [why] = inbox.glob("rejected/*/why.txt")
    assert f"{ID_PREFIX}000000" in why.read_text()
    assert names(why.parent, "*.csv") == ["2026-02.csv"]
    assert names(inbox, "*.csv") == []
    assert (churn.workspace / "out" / "2026-03" / "targets.csv").exists()


@pytest.mark.slow
def test_a_file_that_is_still_being_copied_stays_and_holds_back_later_months(churn, inbox):
    configure(churn, settle_seconds=2)
    for month in (2, 3, 4):
        write_extract(inbox / f"2026-0{month}.csv", seed=month, labelled=False)
    done = threading.Event()

    def copy_slowly():
        with (inbox / "2026-03.csv").open("ab", buffering=0) as file:
            while not done.wait(0.1):
                file.write(b"x")

    threading.Thread(target=copy_slowly).start()
    try:
        printed = churn("run").stdout
    finally:
        done.set()
    assert "2026-03.csv is still being copied" in printed
    assert names(inbox, "*.csv") == ["2026-03.csv", "2026-04.csv"]
    assert names(inbox, "done/*/*") == ["2026-02.csv"]


def test_a_mistyped_first_command_leaves_the_files_where_they_are(tmp_path, prefect_url):
    churn = Churn(tmp_path, prefect_url)
    extract = write_extract(churn.workspace / "inbox" / "2026-01.csv")
    assert (
        "subscriber"
        in churn(
            "run", "--id", "subscribr", "--label", "left", status=2, CHURN_SCHEDULE__SETTLE_SECONDS="0"
        ).stderr
    )
    assert extract.exists()


def test_a_mistyped_setting_leaves_a_good_file_in_the_inbox(churn, inbox):
    write_extract(inbox / "2026-02.csv", seed=2, labelled=False)
    profit = {"CHURN_CAMPAIGN__VALUE_COLUMN": "feee", "CHURN_CAMPAIGN__ACCEPTANCE_RATE": "0.3"}
    assert "`campaign.value_column` in churn.yml is 'feee'" in churn("run", status=2, **profit).stderr
    assert names(inbox, "*") == ["2026-02.csv"]
    assert len(churn("status", "--json").json["months"]) == 1
