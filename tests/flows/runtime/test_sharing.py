"""A workspace among other commands, servers that are down, other paths and other releases."""

import json
import signal
import socket
import subprocess
import sys
from contextlib import closing

import duckdb
import pytest

from tests.commands import clean_environment, contents, finish

pytestmark = pytest.mark.slow

WAITING = "Waiting for another churn command"
LOAD_CHAMPION = "import mlflow; mlflow.pyfunc.load_model('models:/churn@champion')"


@pytest.fixture
def churn(after_january):
    return after_january.as_process()


def test_a_second_run_and_a_reader_wait_for_the_lock_and_say_so(churn):
    first = churn.start("run", "2026-02.csv")
    assert "Training\n" in first.stderr
    # The first run is paused, so that the others find it running however slowly they start.
    first.send_signal(signal.SIGSTOP)
    try:
        second, reader = churn.start("run", "2026-03.csv", "--json"), churn.start("status")
        assert WAITING in second.stderr.readline()
        assert WAITING in reader.stderr.readline()
    finally:
        first.send_signal(signal.SIGCONT)
    finish(first)
    assert "2026-02" in finish(reader).stdout
    scoring = json.loads(finish(second).stdout)["scoring"]
    assert (scoring["month"], scoring["version"]) == ("2026-03", "2")


@pytest.mark.parametrize("command", [("run", "2026-02.csv"), ("serve",)])
@pytest.mark.parametrize(
    ("variable", "name"), [("PREFECT_API_URL", "Prefect"), ("MLFLOW_TRACKING_URI", "MLflow")]
)
def test_an_unreachable_server_is_named_before_anything_is_written(churn, command, variable, name):
    before = contents(churn.workspace)
    # Bound but not listening: the port is this test's own, and it refuses connections.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = churn.variables[variable] = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert f"Cannot reach the {name} server at {address}" in churn(*command, status=1).stderr
    assert contents(churn.workspace) == before


def test_a_copied_workspace_works_there_and_never_writes_to_the_old_path(january, after_january):
    churn = after_january
    before = contents(january.workspace.parent)
    churn("run", "2026-02.csv", "2026-03.csv")
    churn("promote", "1")
    churn("score")
    assert contents(january.workspace.parent) == before

    store = f"sqlite:///{churn.workspace}/mlflow/mlflow.db"
    hidden = january.workspace.rename(january.workspace.with_name("hidden"))
    try:
        environment = clean_environment(MLFLOW_TRACKING_URI=store, MLFLOW_DISABLE_TELEMETRY="true")
        subprocess.run(
            [sys.executable, "-c", LOAD_CHAMPION], env=environment, cwd=churn.workspace.parent, check=True
        )
        assert not january.workspace.exists()
    finally:
        hidden.rename(january.workspace)


@pytest.mark.parametrize(
    "command", [("run", "2026-02.csv"), ("status",), ("tree",), ("promote", "1"), ("serve",)]
)
def test_a_workspace_of_a_newer_format_is_refused_untouched(churn, command):
    with closing(duckdb.connect(churn.workspace / "warehouse.duckdb")) as warehouse:
        warehouse.execute("update warehouse_format set version = 99")
    before = contents(churn.workspace)
    assert "format 99" in churn(*command, status=2).stderr
    assert contents(churn.workspace) == before
