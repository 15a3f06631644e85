"""The real `churn` command, in processes of its own."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

PROGRAMS = Path(sys.executable).parent
PATIENCE_SECONDS = 300


def clean_environment(**variables):
    """This environment, without the servers and settings that a developer or another test has set."""
    ours = ("PREFECT_", "MLFLOW_", "CHURN_")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)} | variables


class TypedChurn:
    """`churn`, typed in the folder above one workspace."""

    def __init__(self, workspace, **variables):
        self.workspace = workspace
        self.variables = variables
        workspace.parent.mkdir(parents=True, exist_ok=True)

    def start(self, *arguments, prefix=(), **options):
        return subprocess.Popen(
            [*prefix, PROGRAMS / "churn", *map(str, arguments)],
            cwd=self.workspace.parent,
            env=clean_environment(CHURN_WORKSPACE=str(self.workspace), **self.variables),
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        )

    def __call__(self, *arguments, status=0, **options):
        return finish(self.start(*arguments, **options), status)


def finish(process, status=0):
    try:
        stdout, stderr = process.communicate(timeout=PATIENCE_SECONDS)
    finally:
        process.kill()
    assert process.returncode == status, stderr
    assert "Traceback" not in stderr, stderr
    return subprocess.CompletedProcess(process.args, status, stdout, stderr)


def eventually(look, every=0.2):
    """Return the first true value of `look()`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(every)
    return found


def contents(folder):
    """Every file below `folder`, with when it was written and what it holds."""
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != ".lock"]
    return {path.relative_to(folder): (path.stat().st_mtime_ns, path.read_bytes()) for path in files}


def have_ended(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True
