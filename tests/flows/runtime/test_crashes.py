"""Whatever stops a run, the next one gives the results of a run that nothing disturbed."""

import queue
import resource
import shutil
import signal
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import pairwise
from types import SimpleNamespace

import psutil
import pytest

from tests.commands import PATIENCE_SECONDS, TypedChurn, eventually, finish, have_ended
from tests.extracts import DESCRIPTION, write_extract

pytestmark = pytest.mark.slow

# It loads two months, trains, promotes, scores, cuts a list and writes a report.
RUN = ("run", "2026-02.csv", "2026-03.csv", "--out", "scores.csv")
STEPS = (
    "Loading the extract",
    "Training",
    "Registering the model",
    "Scoring 2026-03",
    "Writing the scores",
    "Choosing the targets",
    "Writing the report",
)
OUTPUTS = (
    "scores.csv",
    *(f"churn-workspace/out/2026-03/{name}.csv" for name in ("scores", "targets", "control")),
)


@pytest.fixture(scope="module")
def copy_of_january(january, tmp_path_factory):
    return lambda: january.copy_to(tmp_path_factory.mktemp("copy")).as_process()


@pytest.fixture
def churn(copy_of_january):
    return copy_of_january()


def outputs(churn):
    paths = {name: churn.workspace.parent / name for name in OUTPUTS}
    return {name: path.read_bytes() for name, path in paths.items() if path.exists()}


def registry(churn):
    with closing(sqlite3.connect(churn.workspace / "mlflow" / "mlflow.db")) as store:
        versions = store.execute("select version from model_versions order by version").fetchall()
        return versions, store.execute("select alias, version from registered_model_aliases").fetchall()


@pytest.fixture(scope="module")
def undisturbed(copy_of_january):
    churn = copy_of_january()
    process = churn.start(*RUN)
    began = {line.strip(): time.monotonic() for line in process.stderr}
    finish(process)
    assert set(STEPS) <= set(began)
    assert len(outputs(churn)) == len(OUTPUTS)
    seconds = {step: began[following] - began[step] for step, following in pairwise(STEPS)}
    return SimpleNamespace(outputs=outputs(churn), registry=registry(churn), seconds=seconds)


def signal_during(process, step, seconds, how=signal.SIGKILL):
    """Send a signal `seconds` after the command says that `step` began, or sooner if the next one begins."""
    lines = queue.Queue()

    def listen():
        for line in process.stderr:
            lines.put(line.strip())
        lines.put(None)

    listener = threading.Thread(target=listen)
    listener.start()
    while (line := lines.get(timeout=PATIENCE_SECONDS)) != step:
        assert line is not None, f"it ended before {step}"
    with suppress(queue.Empty):
        lines.get(timeout=seconds)
    process.send_signal(how)
    process.wait(PATIENCE_SECONDS)
    listener.join()
    return "\n".join(filter(None, lines.queue))


def assert_recovers(churn, undisturbed):
    assert outputs(churn).items() <= undisturbed.outputs.items(), "an output was half written"
    assert churn("tree").stdout, "the champion has no model"
    churn(*RUN)
    assert outputs(churn) == undisturbed.outputs
    assert registry(churn) == undisturbed.registry
    assert list(churn.workspace.parent.rglob("*.partial*")) == []


@pytest.fixture(scope="module")
def killed_at(copy_of_january, undisturbed):
    """The outcome of a kill during each step. They run two at a time, since each is mostly start-up."""

    def kill_and_recover(churn, step):
        process = churn.start(*RUN)
        signal_during(process, step, undisturbed.seconds.get(step, 0) / 2)
        assert process.returncode == -signal.SIGKILL
        assert_recovers(churn, undisturbed)

    with ThreadPoolExecutor(2) as pool:
        yield {step: pool.submit(kill_and_recover, copy_of_january(), step) for step in STEPS}


@pytest.mark.parametrize("step", STEPS)
def test_a_kill_during_any_step_loses_nothing(killed_at, step):
    killed_at[step].result()


def test_ctrl_c_says_so_and_loses_nothing(churn, undisturbed):
    process = churn.start(*RUN, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    printed = signal_during(process, "Training", undisturbed.seconds["Training"] / 4, signal.SIGINT)
    assert process.returncode == 1
    assert "Interrupted" in printed
    assert "Traceback" not in printed
    assert_recovers(churn, undisturbed)


@pytest.mark.parametrize("largest_file", [20_000, 400_000])
def test_a_disk_that_takes_no_more_fails_clearly_and_loses_nothing(churn, undisturbed, largest_file):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    assert "Error:" in churn(*RUN, status=1, preexec_fn=limit).stderr
    assert_recovers(churn, undisturbed)


def size(path):
    """SQLite's journals come and go."""
    with suppress(FileNotFoundError):
        return path.stat().st_size
    return 0


def test_a_first_run_killed_while_it_creates_each_store_starts_afresh_and_leaves_no_server(tmp_path, january):
    churn = TypedChurn(
        tmp_path / "workspace", XDG_CACHE_HOME="/dev/null"
    )  # No store can be copied from there.
    first_run = ("run", write_extract(tmp_path / "2026-01.csv", seed=1), *DESCRIPTION)

    # As in a power cut, the server goes down too, halfway through making its tables.
    process = churn.start(*first_run)
    store = churn.workspace / "prefect" / "prefect.db-wal"
    eventually(lambda: size(store) > 500_000, every=0.01)
    for member in [*psutil.Process(process.pid).children(recursive=True)[::-1], process]:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()

    # The two stores are made side by side, and a piece of MLflow's from the first run would end the wait.
    shutil.rmtree(churn.workspace / "mlflow", ignore_errors=True)
    process = churn.start(*first_run)
    eventually(lambda: any(map(size, churn.workspace.glob("mlflow/*.partial/*"))), every=0.01)
    servers = psutil.Process(process.pid).children(recursive=True)
    assert servers
    process.kill()
    process.wait()
    eventually(lambda: have_ended(servers))

    process = churn.start(*first_run)
    assert "Loading the extract\n" in process.stderr
    servers = psutil.Process(process.pid).children(recursive=True)
    finish(process)
    assert have_ended(servers)
    scores = "out/2026-01/scores.csv"
    assert (churn.workspace / scores).read_bytes() == (january.workspace / scores).read_bytes()
