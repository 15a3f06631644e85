"""What the label means and which period it covers, as they are typed."""

import pandas as pd
import pytest
import yaml

from tests.extracts import DESCRIPTION, write_extract
from tests.flows.runtime.serving import configure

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
    monkeypatch.setattr("flows.workspace.loading.REHEARSED_BYTES", 0)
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
