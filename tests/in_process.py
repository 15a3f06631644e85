"""`churn`, called in this process: a new one would spend seconds on importing Prefect and MLflow."""

import json
import os
import shutil
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import pytest

from flows.cli import main
from tests.commands import TypedChurn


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
        stdout, stderr = StringIO(), StringIO()
        with (
            self.as_program(**variables),
            redirect_stdout(stdout),
            redirect_stderr(stderr),
            pytest.raises(SystemExit) as ending,
        ):
            main([str(argument) for argument in arguments])
        assert ending.value.code == status, stderr.getvalue()
        return Printed(stdout.getvalue(), stderr.getvalue())

    def as_process(self, **variables):
        return TypedChurn(self.workspace, PREFECT_API_URL=self.prefect_url, **variables)

    @contextmanager
    def as_program(self, **variables):
        """For a test that calls flows as a user's program would."""
        from prefect.settings import PREFECT_API_URL, temporary_settings

        with (
            chdir(self.folder),
            environment(**{"PREFECT_API_URL": self.prefect_url, **variables}),
            temporary_settings({PREFECT_API_URL: self.prefect_url}),
        ):
            yield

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
