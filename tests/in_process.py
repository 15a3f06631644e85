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
from flows.runtime.connecting import import_flow
from flows.runtime.processes import free_port, start_prefect
from tests.commands import TypedChurn


@dataclass
class Printed:
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


class SharedPrefect:
    """One real server for the tests that are not about starting it. It starts when it is first needed."""

    def __init__(self, home):
        self.home = home
        self._server = None
        # Prefect reads its home when it is imported, and must not get that of some test's workspace.
        with self._environment():
            import flows.runtime.decorators  # noqa: F401

    @property
    def server(self):
        if self._server is None:
            with self._environment():
                self._server = start_prefect(self.home, free_port(), temporary=True)
        return self._server

    def stop(self):
        from prefect.events.worker import EventsWorker
        from prefect.logging.handlers import APILogWorker

        if self._server is not None:
            APILogWorker.drain_all()
            EventsWorker.drain_all()
            self._server.process.stop()

    def _environment(self):
        return environment(PREFECT_HOME=str(self.home), PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL="CRITICAL")


@dataclass
class Churn:
    """`churn`, typed in `folder`, which has the default workspace.

    Given a URL, commands run through that Prefect server. Given the shared server, they run the same flows
    as plain functions, until a test asks for `with_prefect`.
    """

    folder: Path
    prefect: str | SharedPrefect

    @property
    def prefect_url(self):
        return self.prefect if isinstance(self.prefect, str) else f"{self.prefect.server.url}/api"

    def with_prefect(self):
        return Churn(self.folder, self.prefect_url)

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
            self.as_program(**variables)
            if isinstance(self.prefect, str)
            else self._without_server(variables),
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

    @contextmanager
    def _without_server(self, variables):
        def plain_function(name):
            return import_flow(name).fn

        with chdir(self.folder), environment(**variables), pytest.MonkeyPatch.context() as patch:
            patch.setattr("flows.runtime.connecting._connect", lambda *_: None)
            patch.setattr("flows.cli.running.import_flow", plain_function)
            yield

    def edit(self, file, old, new):
        text = (self.workspace / file).read_text(encoding="utf-8")
        assert old in text
        (self.workspace / file).write_text(text.replace(old, new, 1), encoding="utf-8")

    def copy_to(self, folder):
        shutil.copytree(self.folder, folder, dirs_exist_ok=True)
        return Churn(folder, self.prefect)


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
