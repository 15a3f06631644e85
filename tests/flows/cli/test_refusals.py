"""Bad input gets one clear message and status 2, and leaves the workspace as it was."""

import pandas as pd
import pytest

from flows.runtime.processes import free_port
from tests.commands import contents
from tests.extracts import DESCRIPTION, ID_PREFIX, write_extract


def write_faulty_files(folder):
    good = pd.read_csv(write_extract(folder / "good.csv", rows=300))
    good.drop(columns="left").to_csv(folder / "unlabelled.csv", index=False)
    good.drop(columns=["left", "contract"]).to_csv(folder / "narrow.csv", index=False)
    pd.concat([good, good[:1]]).to_csv(folder / "twice.csv", index=False)
    good.assign(left="No").to_csv(folder / "one-class.csv", index=False)
    good.assign(left=["Yes", "No", "Maybe"] * 100).to_csv(folder / "three.csv", index=False)
    good.assign(left=["red", "blue"] * 150).to_csv(folder / "colours.csv", index=False)


def assert_refused(churn, arguments, message, status=2, **variables):
    def state():
        return {path: content for path, (_, content) in contents(churn.folder).items()}

    before = state()
    printed = churn(*arguments, status=status, **variables)
    assert message in printed.stderr
    assert (printed.stdout, printed.stderr.count("Error:")) == ("", 1)
    assert "Traceback" not in printed.stderr
    assert state() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("run", "absent.csv", *DESCRIPTION), "absent.csv"),
        (("run", "good.csv", "--id", "subscribr", "--label", "left"), "subscriber"),
        (("run", "good.csv", "--id", "subscriber", "--label", "lft"), "left"),
        (("run", "twice.csv", *DESCRIPTION), f"{ID_PREFIX}000000"),
        (("run", "one-class.csv", *DESCRIPTION), "left"),
        (("run", "three.csv", *DESCRIPTION), "Maybe"),
        (("run", "colours.csv", *DESCRIPTION), "--positive"),
        (("run", "unlabelled.csv", "--id", "subscriber"), "no champion"),
        (
            ("run", "unlabelled.csv", "--id", "subscriber", "--month", "2026-01", "--out", "s.csv"),
            "no champion",
        ),
        (("run", "good.csv", *DESCRIPTION, "--month", "soon"), "not a month"),
        (("run", "good.csv", *DESCRIPTION, "--out", "scores.txt"), ".csv, .parquet or .xlsx"),
        (("run", "good.csv", *DESCRIPTION, "--out", "good.csv"), "overwrite"),
        (("run", "good.csv", *DESCRIPTION, "--out", "good.csv/scores.csv"), "--out"),
        (("run", "good.csv", *DESCRIPTION, "--min-votes", "9"), "0 to 4"),
        (("run", "good.csv", *DESCRIPTION, "--encoding", "klingon"), "gb18030"),
        (("run", "good.csv", *DESCRIPTION, "--workspace", "good.csv"), "is a file"),
        (
            ("run", "--database", "postgresql://me:secret@127.0.0.1/billing", "--table", "t"),
            "CHURN_DB_PASSWORD",
        ),
        (("run",), "no data"),
        (("ingest",), "Give a file"),
        (("train",), "no data"),
        (("backtest",), "no data"),
        (("score",), "no champion"),
        (("tree",), "no champion"),
        (("rules",), "no champion"),
        (("export", "sql"), "no champion"),
        (("compare",), "no data"),
        (("promote", "1"), "no data"),
        (("explain", "1"), "no data"),
        (("outcomes", "good.csv"), "--month"),
        (("gains", "good.csv"), "--label"),
    ],
)
def test_before_there_is_a_workspace(churn, arguments, message):
    write_faulty_files(churn.folder)
    assert_refused(churn, arguments, message)
    assert not churn.workspace.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("run", "twice.csv"), f"{ID_PREFIX}000000"),
        (("run", "three.csv"), "Maybe"),
        (("run", "one-class.csv"), "left"),
        (("run", "good.csv", "--label", "lft"), "left"),
        (("run", "narrow.csv"), "'contract', which the model needs"),
        (("ingest", "good.csv", "absent.csv"), "absent.csv"),
        (("score", "--month", "2031-01"), "Stored: history"),
        (("contacts", "absent.csv", "--month", "history"), "absent.csv"),
        (("outcomes", "good.csv", "--month", "2031-01"), "2031-01"),
        (("promote", "7"), "The versions are: 1"),
        (("tree", "--version", "7"), "The versions are: 1"),
        (("explain", "nobody"), "nobody"),
        (("export", "sql", "--dialect", "cobol"), "postgres"),
        (("demo",), "folder of its own"),
    ],
)
def test_in_a_workspace_with_a_champion(trained, arguments, message):
    trained("status")  # The first command in a copy points MLflow at the copy.
    write_faulty_files(trained.folder)
    assert_refused(trained, arguments, message)


def test_an_unknown_setting_stops_a_command(trained):
    trained.edit("churn.yml", "window:", "windwo:")
    for command in ("run", "status"):
        assert_refused(trained, [command], "Did you mean `window`?")


@pytest.mark.parametrize(
    ("variable", "name"), [("PREFECT_API_URL", "Prefect"), ("MLFLOW_TRACKING_URI", "MLflow")]
)
def test_an_unreachable_server_is_named_without_its_password(churn, variable, name):
    write_extract(churn.folder / "good.csv")
    address = f"127.0.0.1:{free_port()}"
    message = f"Cannot reach the {name} server at http://{address}"
    assert_refused(
        churn, ["run", "good.csv", *DESCRIPTION], message, 1, **{variable: f"http://me:pw@{address}"}
    )


def test_bad_usage(churn):
    assert "ranking" in churn("train", "--mode", "best", status=2).stderr
