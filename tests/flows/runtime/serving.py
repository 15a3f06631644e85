"""A running `churn serve`, seen as an operator's tools see it."""

import subprocess
from itertools import takewhile

import psutil
import urllib3
import yaml

from flows.runtime.processes import free_port
from tests.commands import PATIENCE_SECONDS, PROGRAMS, clean_environment, eventually

FINAL = ("COMPLETED", "FAILED", "CRASHED", "CANCELLED")
# Prefect answers 503 when two writes meet in its SQLite store. Its own client asks again, too.
AGAIN_WHILE_BUSY = urllib3.Retry(
    total=12, connect=0, read=0, status_forcelist=[503], allowed_methods=None, backoff_factor=0.02
)


def ask(url, body=None, credential=None):
    # The server drops a connection after a 503, so none is kept for the next request.
    headers = {"Connection": "close", **urllib3.make_headers(basic_auth=credential)}
    options = {"headers": headers, "retries": AGAIN_WHILE_BUSY, "timeout": 60}
    response = urllib3.request("POST" if body else "GET", url, json=body, **options)
    assert response.status < 300, response.data
    return response.json()


def configure(churn, **schedule):
    """Change the schedule settings, in a workspace that is given a description of the test extracts."""
    path = churn.workspace / "churn.yml"
    new = {"data": {"id": "subscriber", "label": "left"}, "models": "c45"}
    settings = yaml.safe_load(path.read_text()) if path.exists() else new
    settings["schedule"] = {**(settings.get("schedule") or {}), **schedule}
    path.parent.mkdir(exist_ok=True)
    path.write_text(yaml.safe_dump(settings))


class Serving:
    def __init__(self, churn):
        self.churn, self.process = churn, None
        self.log = churn.workspace.parent / "serve.log"
        churn.variables["PREFECT_RUNNER_POLL_FREQUENCY"] = "1"

    def start(self):
        ports = ("--prefect-port", free_port(), "--mlflow-port", free_port())
        with self.log.open("a") as log:
            self.process = self.churn.start("serve", *ports, stderr=log)
        self.printed = "".join(takewhile(lambda line: "Ctrl-C" not in line, self.process.stdout))
        words = self.printed.split()[:6]
        assert words[::2] == ["Prefect", "MLflow", "Pages"], self.log.read_text()
        self.prefect_ui, self.mlflow, self.pages = words[1::2]
        chosen = self.churn.variables.get("PREFECT_SERVER_API_AUTH_STRING")
        self.credential = chosen or (self.churn.workspace / "churn.credential").read_text().strip()
        self.api = f"{self.prefect_ui}/api"
        return self

    def running(self):
        return self if self.process and self.process.poll() is None else self.start()

    def close(self):
        self.process.terminate()
        self.process.wait(PATIENCE_SECONDS)

    def ask(self, url, body=None):
        return ask(url, body, self.credential)

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def family(self):
        return [psutil.Process(self.process.pid), *self.children()]

    def prefect(self, *arguments):
        """Type Prefect's own command."""
        subprocess.run([PROGRAMS / "prefect", *arguments], env=self.operators_environment(), check=True)

    def operators_environment(self):
        home = str(self.churn.workspace.parent / "operator")
        return clean_environment(
            PREFECT_API_URL=self.api,
            PREFECT_API_AUTH_STRING=self.credential,
            PREFECT_HOME=home,
            DO_NOT_TRACK="true",
        )

    def deployment(self, flow):
        return self.ask(f"{self.api}/deployments/name/{flow}/churn")

    def trigger(self, flow, churn=None, at=None, **parameters):
        """With `churn`, the run works in that workspace and not in the served one."""
        parameters |= {"workspace": str(churn.workspace)} if churn else {}
        state = {"type": "SCHEDULED", "state_details": {"scheduled_time": at}}
        url = f"{self.api}/deployments/{self.deployment(flow)['id']}/create_flow_run"
        return self.ask(url, {"parameters": parameters, "state": state})

    def runs(self, **conditions):
        return self.ask(f"{self.api}/flow_runs/filter", {"sort": "EXPECTED_START_TIME_ASC", **conditions})

    def state(self, run):
        return self.ask(f"{self.api}/flow_runs/{run['id']}")["state"]

    def ending(self, run):
        eventually(lambda: self.state(run)["type"] in FINAL, every=0.5)
        return self.state(run)

    def summary(self, run):
        [artifact] = self.ask(
            f"{self.api}/artifacts/filter", {"artifacts": {"flow_run_id": {"any_": [run["id"]]}}}
        )
        return artifact["data"]
