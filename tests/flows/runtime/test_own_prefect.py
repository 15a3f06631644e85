"""Beside a user who has a Prefect set-up of their own."""

import signal
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from flows.runtime.processes import free_port
from tests.commands import TypedChurn, finish
from tests.flows.runtime.serving import ask, configure

pytestmark = pytest.mark.slow


def runs_in(churn):
    runs = ask(f"{churn.prefect_url}/flow_runs/filter", {"sort": "START_TIME_DESC", "limit": 30})
    return [run for run in runs if run["parameters"].get("workspace") == str(churn.workspace)]


def with_profile(churn, url):
    (churn.folder / ".prefect").mkdir()
    profiles = f'active = "mine"\n[profiles.mine]\nPREFECT_API_URL = "{url}"\n'
    (churn.folder / ".prefect/profiles.toml").write_text(profiles)
    return TypedChurn(churn.workspace, HOME=str(churn.folder))


def test_the_server_of_the_active_profile_gets_the_run(trained):
    with_profile(trained, trained.prefect_url)("score")
    assert len(runs_in(trained)) == 1
    assert not (trained.workspace / "prefect/prefect.db").exists()


def test_neither_a_dead_profile_nor_a_dotenv_takes_the_workspaces_store_away(trained):
    other = trained.folder / "other.db"
    (trained.folder / ".env").write_text(f"PREFECT_API_DATABASE_CONNECTION_URL=sqlite+aiosqlite:///{other}\n")
    assert "does not answer" in with_profile(trained, f"http://127.0.0.1:{free_port()}/api")("score").stderr
    assert (trained.workspace / "prefect/prefect.db").exists() and not other.exists()


def test_ctrl_c_notifies_nobody_and_a_killed_run_is_closed_by_the_next(trained):
    from prefect.blocks.notifications import CustomWebhookNotificationBlock

    class Listening(BaseHTTPRequestHandler):
        def do_POST(self):
            notifications.append(self.path)
            self.send_response(204)
            self.end_headers()

    notifications, churn = [], trained.as_process()
    configure(trained, notify="custom-webhook/quiet")
    with HTTPServer(("127.0.0.1", 0), Listening) as server, trained.as_program():
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        CustomWebhookNotificationBlock(name="quiet", url=url, json_data={"text": "{{body}}"}).save("quiet")
        for how, status in ((signal.SIGINT, 1), (signal.SIGKILL, -signal.SIGKILL)):
            process = churn.start(
                "run", "--mode", "paper", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
            )
            assert "Training\n" in process.stderr
            process.send_signal(how)
            finish(process, status)
        assert "RUNNING" in {run["state_type"] for run in runs_in(trained)}
        trained.with_prefect()("score")
        server.shutdown()
    assert {run["state_type"] for run in runs_in(trained)} == {"CRASHED", "COMPLETED"}
    assert notifications == []
