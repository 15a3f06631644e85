"""`run_month`, in a real Jupyter kernel and in a script."""

from inspect import signature
from textwrap import dedent

import pandas as pd
import psutil
import pytest
from jupyter_client.manager import start_new_kernel

from flows import run_month
from tests.commands import PATIENCE_SECONDS, clean_environment, contents, eventually, have_ended
from tests.extracts import ID_PREFIX, write_extract
from tests.in_process import environment


@pytest.fixture
def kernel(tmp_path):
    """Yields the kernel's manager, and a function that runs a cell. Its temporary files go to tmp/."""
    (tmp_path / "tmp").mkdir()
    variables = clean_environment(TMPDIR=str(tmp_path / "tmp"), IPYTHONDIR=str(tmp_path / "ipython"))
    manager, client = start_new_kernel(cwd=tmp_path, env=variables)

    def run(cell, on_output=lambda text: None):
        def hook(message):
            on_output(message["content"].get("text", ""))

        reply = client.execute_interactive(dedent(cell), timeout=PATIENCE_SECONDS, output_hook=hook)
        return reply["content"]

    yield manager, run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def succeeded(reply):
    assert reply["status"] == "ok", "\n".join(reply["traceback"])


@pytest.mark.slow
def test_a_notebook_runs_two_workspaces_and_keeps_nothing_running(kernel, after_january, tmp_path):
    manager, run = kernel
    process, shown = psutil.Process(manager.provisioner.pid), []
    first = """
        import asyncio, os, sys
        import pandas as pd
        from flows import run_month

        assert asyncio.get_running_loop().is_running()
        variables = dict(os.environ)
        frame = pd.read_csv("2026-03.csv", index_col="subscriber").astype({"contract": "category"})
        result = run_month(frame, month="2026-03", workspace="churn-workspace")
        assert result.month == "2026-03" and "version 1" in repr(result)
        for name in ("targets", "scores"):
            returned, written = getattr(result, name), pd.read_csv(f"churn-workspace/out/2026-03/{name}.csv")
            assert [*returned] == [*written] and [*returned.subscriber] == [*written.subscriber] != []
    """
    succeeded(run(first, shown.append))
    assert "Scoring 2026-03" in "".join(shown) and not process.children()
    assert b"monthly 2026-03" in b"".join(
        file.read_bytes() for file in tmp_path.glob("*/prefect/prefect.db*")
    )
    for folder in ("tmp", "churn-workspace/prefect", "churn-workspace/mlflow"):
        assert not any(ID_PREFIX.encode() in content for _, content in contents(tmp_path / folder).values())
    assert not (after_january.workspace / ".scratch").exists()

    second = """
        history = pd.read_csv("2026-01.csv").assign(subscriber=range(1500))
        history["left"] = history["left"] == "Yes"
        flags = {"id": "subscriber", "label": "left", "positive": True, "models": "c45"}
        other = run_month(history, workspace="other", **flags)
        assert other.targets.empty and len(history.merge(other.scores, on="subscriber")) == 1500
        assert other.summary["champion"] == "1" and dict(os.environ) == variables
        assert not {"prefect", "mlflow"} & {*sys.modules}
    """
    succeeded(run(second))


@pytest.mark.slow
def test_interrupting_the_cell_stops_the_run_and_removes_its_copy_of_the_rows(kernel, tmp_path):
    manager, run = kernel
    process, running = psutil.Process(manager.provisioner.pid), []
    write_extract(tmp_path / "history.csv")

    def interrupt_once_started(text):
        if text and not running:
            running.extend(process.children(recursive=True))
            manager.interrupt_kernel()

    cell = 'from flows import run_month; run_month("history.csv", id="subscriber", label="left")'
    reply = run(cell, interrupt_once_started)
    assert reply["ename"] == "KeyboardInterrupt" and running
    eventually(lambda: have_ended(running))
    assert not any((tmp_path / "tmp").glob("churn-*"))


@pytest.mark.slow
def test_bad_input_is_a_value_error_that_names_the_place_and_leaves_no_workspace(tmp_path):
    frame = pd.read_csv(write_extract(tmp_path / "history.csv", rows=100))
    with environment(), pytest.raises(ValueError, match=r"DataFrame.*'subscribr'") as refusal:
        run_month(frame, workspace=tmp_path / "ws", id="subscribr", label="left")
    assert "contract, complaints" in refusal.value.__notes__[0] and not (tmp_path / "ws").exists()


@pytest.mark.parametrize("data", [[], {"id": [1]}, [pd.DataFrame()], pd.Series([1])])
def test_other_kinds_of_data_are_refused(data):
    with pytest.raises(TypeError, match="takes a pandas DataFrame"):
        run_month(data)


def test_it_takes_every_flag_of_churn_run():
    from flows.cli.running import run

    flags = {*signature(run).parameters} - {"files", "url", "as_json", "verbose"}
    assert {*signature(run_month).parameters} == flags | {"data", "database"}
