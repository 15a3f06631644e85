"""`churn` is called in this process, against one real Prefect server: a start costs ten seconds."""

import json
import os
import shutil
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import pytest

from flows.cli import main
from flows.runtime.processes import free_port, start_prefect
from tests.extracts import DESCRIPTION, write_extract


@dataclass
class Printed:
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


@dataclass
class Churn:
    """`churn`, typed in `folder`, which has the default workspace."""

    folder: Path
    prefect_url: str

    @property
    def workspace(self):
        return self.folder / "churn-workspace"

    @property
    def mlflow(self):
        from mlflow import MlflowClient

        uri = f"sqlite:///{self.workspace}/mlflow/mlflow.db"
        return MlflowClient(uri, uri)

    def __call__(self, *arguments, status=0, **variables):
        from prefect.settings import PREFECT_API_URL, temporary_settings

        stdout, stderr = StringIO(), StringIO()
        with (
            chdir(self.folder),
            environment(**{"PREFECT_API_URL": self.prefect_url, **variables}),
            temporary_settings({PREFECT_API_URL: self.prefect_url}),
            redirect_stdout(stdout),
            redirect_stderr(stderr),
            pytest.raises(SystemExit) as ending,
        ):
            main([str(argument) for argument in arguments])
        assert ending.value.code == status, stderr.getvalue()
        return Printed(stdout.getvalue(), stderr.getvalue())

    def edit(self, file, old, new):
        text = (self.workspace / file).read_text(encoding="utf-8")
        assert old in text
        (self.workspace / file).write_text(text.replace(old, new, 1), encoding="utf-8")

    def copy_to(self, folder):
        shutil.copytree(self.folder, folder, dirs_exist_ok=True)
        return Churn(folder, self.prefect_url)


@contextmanager
def environment(**variables):
    """Hide the developer's own servers and workspace, and undo whatever a command sets."""
    saved = dict(os.environ)
    for name in saved:
        if name.startswith(
            ("CHURN_", "PREFECT_API_", "MLFLOW_TRACKING_", "MLFLOW_REGISTRY_", "MLFLOW_EXPERIMENT_")
        ):
            del os.environ[name]
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(saved)


@pytest.fixture(scope="package")
def prefect_url(tmp_path_factory):
    home = tmp_path_factory.mktemp("prefect")
    with environment(PREFECT_HOME=str(home), PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL="CRITICAL"):
        server = start_prefect(home, free_port(), temporary=True)
        from prefect.events.worker import EventsWorker
        from prefect.logging.handlers import APILogWorker
    yield f"{server.url}/api"
    APILogWorker.drain_all()
    EventsWorker.drain_all()
    server.process.stop()


@pytest.fixture
def churn(tmp_path, prefect_url):
    """An empty folder."""
    return Churn(tmp_path, prefect_url)


@pytest.fixture(scope="package")
def first_run(tmp_path_factory, prefect_url):
    """A folder in which history.csv was run, and what that printed. Tests only read it."""
    churn = Churn(tmp_path_factory.mktemp("first-run"), prefect_url)
    write_extract(churn.folder / "history.csv", rows=3000)
    write_extract(churn.folder / "current.csv", rows=2000, seed=1, labelled=False)
    return churn, churn("run", "history.csv", *DESCRIPTION, "--out", "scores.csv")


@pytest.fixture
def trained(first_run, tmp_path):
    """A copy of that folder."""
    return first_run[0].copy_to(tmp_path)
