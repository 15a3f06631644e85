"""`churn serve` with both real servers. The tests share them, and bring workspaces of their own."""

import json
import os
import queue
import socket
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from zoneinfo import ZoneInfo

import pandas as pd
import pytest
import yaml

from c45core.workspace.folder import Workspace
from tests.commands import TypedChurn, eventually, have_ended
from tests.extracts import ID_PREFIX, write_extract
from tests.flows.pages.visitor import Visitor
from tests.flows.runtime.serving import Serving, configure

pytestmark = pytest.mark.slow

SAVE_BLOCK = """
import sys
from prefect.blocks.notifications import CustomWebhookNotificationBlock
text = {"text": "{{subject}} {{body}}"}
CustomWebhookNotificationBlock(name="churn", url=sys.argv[1], json_data=text).save("churn")
"""


SCHEDULE = {"cron": "0 6 1 * *", "timezone": "Asia/Shanghai", "settle_seconds": 0, "retry_minutes": 0.01}


@pytest.fixture(scope="module")
def serving(tmp_path_factory):
    churn = TypedChurn(tmp_path_factory.mktemp("served") / "workspace")
    configure(churn, **SCHEDULE)
    # Users of Prefect often have their own package `flows` in the current folder.
    (churn.workspace.parent / "flows").mkdir()
    (churn.workspace.parent / "flows/__init__.py").touch()
    with closing(Serving(churn).start()) as serving:
        yield serving


@pytest.fixture
def served(serving):
    """Started again if a test has ended it."""
    return serving.running()


@pytest.fixture
def churn(trained):
    """A workspace with a champion and no month yet."""
    configure(trained, **SCHEDULE)
    return trained


@pytest.fixture
def inbox(churn):
    return churn.workspace / "inbox"


@pytest.fixture
def notifications(served, churn):
    """The texts that a webhook block delivers to a server of this test."""
    received = queue.Queue()

    class Webhook(BaseHTTPRequestHandler):
        def do_POST(self):
            received.put(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"])
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Webhook) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        environment = served.operators_environment()
        address = f"http://127.0.0.1:{server.server_port}/"
        subprocess.run([sys.executable, "-c", SAVE_BLOCK, address], env=environment, check=True)
        configure(churn, notify="custom-webhook/churn")
        yield received
        server.shutdown()


def archived(inbox, folder):
    return [path.name for path in sorted(inbox.glob(f"{folder}/*/*.csv"))]


def test_both_servers_answer_on_loopback_only(served):
    assert served.ask(f"{served.api}/health") is True
    assert "experiments" in served.ask(f"{served.mlflow}/api/2.0/mlflow/experiments/search?max_results=9")
    sockets = [bound for process in served.family() for bound in process.net_connections()]
    assert {bound.laddr.ip for bound in sockets if bound.status == "LISTEN"} == {"127.0.0.1"}


def test_every_flow_is_a_deployment_with_typed_parameters_and_no_path(served):
    for flow in (
        "scheduled",
        "monthly",
        "ingest",
        "outcomes",
        "contacts",
        "train",
        "score",
        "backtest",
        "forecast",
        "events",
        "join",
        "subscriptions",
        "trial",
        "deliver",
    ):
        assert str(served.churn.workspace) not in json.dumps(served.deployment(flow))
        assert "Use it" in served.deployment(flow)["description"]
    parameters = served.deployment("monthly")["parameter_openapi_schema"]["properties"]
    assert parameters["replace"]["type"] == "boolean"
    assert parameters["mode"]["anyOf"][0]["enum"]


def test_the_schedule_keeps_to_the_first_of_the_month_in_the_operators_zone(served):
    runs = eventually(lambda: served.runs(flow_runs={"tags": {"all_": ["auto-scheduled"]}}))
    starts = [datetime.fromisoformat(run["expected_start_time"]) for run in runs]
    assert {f"{start.astimezone(ZoneInfo('Asia/Shanghai')):%d %H:%M}" for start in starts} == {"01 06:00"}
    assert all(run["parameters"]["wait"] for run in runs)


def test_a_run_triggered_by_prefects_command_finishes_and_shows_in_mlflow(served):
    # A relative path starts where `churn serve` was typed.
    files = json.dumps([write_extract(served.churn.workspace.parent / "2025-01.csv").name])
    labels = ["--flow-run-name", "typed", "--tag", "by-hand"]
    served.prefect("deployment", "run", "monthly/churn", "-p", f"files={files}", *labels)
    [run] = served.runs(flow_runs={"tags": {"all_": ["by-hand"]}, "parent_task_run_id": {"is_null_": True}})
    assert served.ending(run)["type"] == "COMPLETED"
    assert served.ask(f"{served.api}/flow_runs/{run['id']}")["name"] == "monthly 2025-01"
    assert "1,500 subscribers" in served.summary(run)
    champion = served.ask(f"{served.mlflow}/api/2.0/mlflow/registered-models/alias?name=churn&alias=champion")
    run_id = champion["model_version"]["run_id"]
    assert served.ask(f"{served.mlflow}/get-artifact?run_id={run_id}&path=tree.json")


def test_other_commands_work_meanwhile_and_use_its_server(served, tmp_path):
    served.churn("ingest", write_extract(tmp_path / "2025-02.csv", seed=2))
    typed = {"flows": {"name": {"any_": ["ingest"]}}, "flow_runs": {"parent_task_run_id": {"is_null_": True}}}
    assert [run["state_type"] for run in served.runs(**typed)] == ["COMPLETED"]
    assert not (served.churn.workspace / "prefect" / "temporary.log").exists()
    assert "already running" in served.churn("serve", status=2).stderr


def test_the_pages_show_the_next_run_and_are_linked_to_without_the_password(served):
    address = served.pages
    visitor = Visitor(address, served.credential)
    assert "-01 06:00 (Asia/Shanghai)" in eventually(
        lambda: "next scheduled run" in (text := visitor.text("/")) and text
    )
    folder = served.churn.workspace.parent
    files = [
        str(write_extract(folder / "2024-12.csv", seed=9)),
        str(write_extract(folder / "2025-03.csv", seed=10, labelled=False)),
    ]
    run = served.trigger("monthly", files=files)
    assert served.ending(run)["type"] == "COMPLETED"
    link = f"{address}/list?month=2025-03"
    assert f"]({link})" in served.summary(run)
    assert link in (served.churn.workspace / "out/2025-03/report.html").read_text()
    assert ID_PREFIX in eventually(
        lambda: "to contact" in (text := visitor.text(link.removeprefix(address))) and text
    )


def test_a_run_waits_for_a_late_file_and_gives_it_the_month_before_in_its_zone(served, churn, inbox):
    run = served.trigger("scheduled", churn, at="2025-03-31T22:00:00Z", wait=True)
    eventually(lambda: "2025-03 has not arrived" in (served.state(run)["message"] or ""), every=0.1)
    write_extract(inbox / ".extract.csv", seed=3, labelled=False).rename(inbox / "extract.csv")
    assert served.ending(run)["type"] == "COMPLETED"
    assert (churn.workspace / "out" / "2025-03" / "scores.csv").exists()
    assert archived(inbox, "done") == ["extract.csv"]


def test_a_file_that_never_comes_fails_the_run_and_notifies(served, churn, notifications):
    configure(churn, retries=1)
    run = served.trigger("scheduled", churn, at="2025-05-01T00:00:00Z", wait=True)
    ending = served.ending(run)
    assert ending["type"] == "FAILED"
    assert "look 2" in ending["message"]
    text = notifications.get(timeout=60)
    assert "2025-04 has not arrived" in text
    assert run["id"] in text
    assert notifications.empty()


def test_missed_runs_each_take_the_nameless_file_that_was_written_for_them(served, churn, inbox):
    # The first run to start waits for this lock, so that both are due before either reads the inbox.
    with Workspace(churn.workspace).lock():
        for name, rows, written in (
            ("b.csv", 1400, "2025-05-01T12:00Z"),
            ("a.csv", 1300, "2025-06-01T12:00Z"),
        ):
            write_extract(inbox / name, rows=rows, labelled=False)
            os.utime(inbox / name, (datetime.fromisoformat(written).timestamp(),) * 2)
        runs = [served.trigger("scheduled", churn, at=f"2025-{month}-02T00:00:00Z") for month in ("05", "06")]
    assert [served.ending(run)["type"] for run in runs] == ["COMPLETED", "COMPLETED"]
    assert "2025-04: 1,400 subscribers" in served.summary(runs[0])
    assert "2025-05: 1,300 subscribers" in served.summary(runs[1])


def test_a_nameless_file_that_is_months_old_is_not_taken_for_a_new_one(served, churn, inbox):
    write_extract(inbox / "forgotten.csv", labelled=False)
    run = served.trigger("scheduled", churn, at=(datetime.now(UTC) + timedelta(days=70)).isoformat())
    now = {"type": "SCHEDULED", "state_details": {"scheduled_time": datetime.now(UTC).isoformat()}}
    served.ask(f"{served.api}/flow_runs/{run['id']}/set_state", {"state": now, "force": True})
    assert "too early to be the extract" in served.ending(run)["message"]
    assert archived(inbox, "rejected") == ["forgotten.csv"]


def test_a_scheduled_run_reads_the_database_in_the_settings(served, churn, tmp_path):
    with closing(sqlite3.connect(tmp_path / "crm.db")) as crm:
        pd.read_csv(write_extract(tmp_path / "rows.csv", seed=8, labelled=False)).to_sql(
            "base", crm, index=False
        )
    settings = churn.workspace / "churn.yml"
    source = {"url": f"sqlite:///{tmp_path}/crm.db", "table": "base"}
    settings.write_text(yaml.safe_dump(yaml.safe_load(settings.read_text()) | {"source": source}))
    run = served.trigger("scheduled", churn, at="2025-07-02T00:00:00Z", wait=True)
    assert served.ending(run)["type"] == "COMPLETED"
    assert "2025-06: 1,500 subscribers" in served.summary(run)


def test_a_scheduled_run_that_was_interrupted_resumes_and_a_kill_leaves_no_child(served, churn, inbox):
    write_extract(inbox / "2025-07.csv", seed=6, labelled=False)
    # Prefect links a subflow to its parent only seconds later, when a short run may be over.
    logged = len(served.log.read_text())
    run = served.trigger("scheduled", churn, at="2025-08-02T00:00:00Z")
    eventually(lambda: "Loading the extract" in served.log.read_text()[logged:], every=0.05)
    children = served.children()
    served.process.kill()
    eventually(lambda: have_ended(children))
    assert (inbox / "2025-07.csv").exists()

    served.start()
    assert served.ending(run)["type"] == "COMPLETED"
    assert served.ask(f"{served.api}/flow_runs/{run['id']}")["run_count"] == 2
    assert (churn.workspace / "out" / "2025-07" / "report.html").exists()


def test_a_run_that_the_schedule_set_catches_up_after_downtime(churn, inbox):
    configure(churn, cron="* * * * *")
    with closing(Serving(TypedChurn(churn.workspace)).start()) as served:
        coming = {
            "tags": {"all_": ["auto-scheduled"]},
            "expected_start_time": {
                "after_": (datetime.now(UTC) + timedelta(seconds=5)).isoformat(),
                "before_": (datetime.now(UTC) + timedelta(minutes=3)).isoformat(),
            },
        }
        due = min(
            datetime.fromisoformat(run["expected_start_time"])
            for run in eventually(lambda: served.runs(flow_runs=coming))
        )
        children = served.children()
        served.process.terminate()
        assert served.process.wait(60) == 0
        assert have_ended(children)

        write_extract(inbox / "2025-08.csv", seed=7, labelled=False)
        eventually(lambda: datetime.now(UTC) > due)
        served.start()
        # An earlier run may have been missed too. The first takes the file, and the others wait for one.
        missed = {
            "tags": coming["tags"],
            "expected_start_time": {"before_": due.isoformat()},
            "state": {"type": {"any_": ["COMPLETED"]}},
        }
        eventually(lambda: served.runs(flow_runs=missed))
        assert "2025-08.csv" in archived(inbox, "done")


def test_it_fails_as_a_whole_when_a_server_dies(served):
    children = served.children()
    # The server's own process, and not its supervisor.
    servers = [child for child in children if "flows.runtime.guard:mlflow_app" in child.cmdline()]
    next(server for server in servers if not server.children()).kill()
    assert served.process.wait(60) == 1
    assert have_ended(children)
    assert "The MLflow server stopped" in served.log.read_text()
    assert ID_PREFIX not in served.log.read_text()


def test_a_taken_port_and_a_bad_cron_line_are_refused(tmp_path):
    churn = TypedChurn(tmp_path / "workspace")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refusal = churn("serve", "--prefect-port", taken.getsockname()[1], status=2)
    assert "--prefect-port" in refusal.stderr
    for line in ("monthly", "0 6 2 * * *"):
        configure(churn, cron=line)
        assert "schedule.cron" in churn("serve", status=2).stderr
