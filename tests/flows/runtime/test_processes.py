"""What only a real process shows: the terminal, Ctrl-C, and a separate MLflow server."""

import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import pandas as pd
import pytest

from flows.runtime.processes import Server, free_port
from tests.commands import clean_environment, finish
from tests.extracts import DESCRIPTION, write_extract

pytestmark = pytest.mark.slow

# Training is one query that would run for hours, during which DuckDB itself ignores Ctrl-C.
ENDLESS_TRAINING = """
import sys
import c45core.models.training as training
from flows.cli import main
from tests.queries import rows

def train_tree(db, *_):
    print("in the query", flush=True)
    rows(db, "select count(distinct hash(range) % 1000) from range(10000000000000)")

training.train_tree = train_tree
main(sys.argv[1:])
"""

# Ctrl-C arrives just as Python frees an object, where it prints an exception and drops it.
INTERRUPTED_FINALISER = """
import signal, time
import flows.cli.status
from flows.cli import main

class Freed:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def status():
    Freed()
    for _ in range(100):
        time.sleep(0.1)

signal.signal(signal.SIGINT, signal.default_int_handler)
flows.cli.status.status = status
main(["status"])
"""


def test_ctrl_c_in_a_finaliser_stops_the_command_without_a_traceback(tmp_path):
    process = subprocess.Popen(
        [sys.executable, "-c", INTERRUPTED_FINALISER],
        cwd=tmp_path,
        env=clean_environment(),
        stderr=subprocess.PIPE,
        text=True,
    )
    assert finish(process, status=1).stderr.startswith("Interrupted.")


def test_ctrl_c_stops_training_and_is_not_taken_for_a_failure_to_score_past(trained):
    process = subprocess.Popen(
        [sys.executable, "-c", ENDLESS_TRAINING, "run", "--models", "c45", "--out", "late.csv"],
        cwd=trained.folder,
        env=clean_environment(PREFECT_API_URL=trained.prefect_url),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # Tests that run in the background inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert process.stdout.readline() == "in the query\n"
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(1)
    process.send_signal(signal.SIGINT)
    assert "Interrupted" in finish(process, status=1).stderr
    assert not (trained.folder / "late.csv").exists()
    left = {path.name for path in trained.workspace.iterdir()} - {"prefect", ".lock"}
    assert left == {"churn.yml", "mlflow.yml", "warehouse.duckdb", "inbox", "out", "mlflow"}


def test_at_a_terminal_progress_stays_off_standard_output(trained):
    screen, terminal = pty.openpty()
    churn = trained.as_process(TERM="xterm")
    process = churn.start("run", "current.csv", "--json", stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as reader:
        while chunk := reader.read(4096):
            shown += chunk
    stdout, _ = process.communicate()
    assert json.loads(stdout)["campaign"]["targets"] == 200
    assert b"Scoring current" in shown
    assert b"Warning" not in shown


def test_an_mlflow_server_takes_the_place_of_the_embedded_store(churn, tmp_path_factory):
    store = tmp_path_factory.mktemp("mlflow-server")
    arguments = ["mlflow", "server", "--workers", "1", "--backend-store-uri", f"sqlite:///{store}/mlflow.db"]
    arguments += ["--artifacts-destination", str(store / "artifacts")]
    variables = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    server = Server("MLflow", arguments, free_port(), store / "log", variables)
    remote = {"MLFLOW_TRACKING_URI": server.url}
    try:
        server.wait_until_up()
        write_extract(churn.folder / "history.csv")
        churn("run", "history.csv", *DESCRIPTION, "--models", "c45", "--out", "scores.csv", **remote)
        assert churn("status", "--json", **remote).json["champion"] == "1"
        assert churn("rules", "--json", **remote).json
        assert not (churn.workspace / "mlflow").exists()
        assert list(store.rglob("report.html"))

        # Another workspace scores with the same champion.
        write_extract(churn.folder / "current.csv", labelled=False)
        churn(
            "run", "current.csv", "--id", "subscriber", "--workspace", "other", "--out", "other.csv", **remote
        )
        first, other = (pd.read_csv(churn.folder / name) for name in ("scores.csv", "other.csv"))
        assert list(first["churn_probability"]) == list(other["churn_probability"])
    finally:
        server.process.stop()
    assert "Cannot reach the MLflow server" in churn("status", **remote).stdout
