"""Who gets into the servers of `churn serve`, and into the temporary server of a typed command."""

import json
import os
import shutil
import stat
import subprocess
import threading
from base64 import b64encode
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest
import urllib3
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from tests.chromium import open_tab
from tests.commands import PROGRAMS, TypedChurn, clean_environment, contents, eventually, finish
from tests.extracts import DESCRIPTION, ID_PREFIX, write_extract
from tests.flows.runtime.serving import Serving
from tests.needs import require

pytestmark = pytest.mark.slow

CHAMPION = "/api/2.0/mlflow/registered-models/alias?name=churn&alias=champion"
MLFLOW_CLIENT = """
import mlflow
mlflow.pyfunc.load_model("models:/churn@champion")
print("champion", mlflow.MlflowClient().get_model_version_by_alias("churn", "champion").version)
"""


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """Default settings, in a workspace that `churn serve` made and in which a month was run meanwhile."""
    churn = TypedChurn(tmp_path_factory.mktemp("guarded") / "the analyst's workspace")
    folder = churn.workspace.parent
    with closing(Serving(churn).start()) as served:
        write_extract(folder / "2026-01.csv", rows=600)
        write_extract(folder / "2026-02.csv", rows=600, seed=1, labelled=False)
        churn("run", "2026-01.csv", "2026-02.csv", *DESCRIPTION, "--models", "c45")
        yield served


def status(url, credential=None, body=None, **headers):
    headers |= urllib3.make_headers(basic_auth=credential)
    method = "GET" if body is None else "POST"
    return urllib3.request(method, url, json=body, headers=headers, retries=0, redirect=False).status


def requests_to(served):
    """Addresses of all three servers, each with the body of a POST or None."""
    run = served.ask(served.mlflow + CHAMPION)["model_version"]["run_id"]
    return [
        (f"{served.api}/flow_runs/filter", {}),
        (f"{served.api}/admin/settings", None),
        (f"{served.mlflow}/", None),
        (served.mlflow + CHAMPION, None),
        (served.mlflow + CHAMPION.partition("?")[0], {"name": "churn", "alias": "champion", "version": "1"}),
        (f"{served.mlflow}/ajax-api/2.0/mlflow/experiments/search", {"max_results": 1}),
        (f"{served.mlflow}/get-artifact?run_id={run}&path=tree.json", None),
        (f"{served.pages}/download?month=2026-02&file=targets.csv", None),
    ]


def in_a_shell(served, *commands):
    """Paste the printed `export` lines into a shell, and then type the commands."""
    exports = [line for line in served.printed.splitlines() if line.startswith("  export ")]
    folder = served.churn.workspace.parent
    environment = clean_environment(
        **served.churn.variables, PREFECT_HOME=str(folder / "operator"), DO_NOT_TRACK="true"
    )
    environment["PATH"] = f"{PROGRAMS}:{environment['PATH']}"
    script = "\n".join([*exports, *commands])
    return subprocess.check_output(["sh", "-e"], input=script, text=True, env=environment, cwd=folder)


def assert_is_nowhere(served, password):
    """Check that no file, log or command line holds the password, except the credential's own file."""
    stored = contents(served.churn.workspace).items()
    texts = [data for path, (_, data) in stored if path.name != "churn.credential"]
    texts += [served.printed.encode(), served.log.read_bytes()]
    texts += [" ".join(process.cmdline()).encode() for process in served.family()]
    for secret in (password.encode(), b64encode(served.credential.encode())):
        assert not any(secret in text for text in texts)


def test_the_workspace_and_the_credential_are_for_their_owner_alone(guarded):
    root = guarded.churn.workspace
    assert [stat.S_IMODE(path.stat().st_mode) for path in (root, root / "churn.credential")] == [0o700, 0o600]
    assert not (root / "prefect/temporary.log").exists()  # The typed run logged in by itself.


def test_all_three_require_the_credential(guarded):
    for url, body in requests_to(guarded):
        answers = [status(url, login, body) for login in (None, guarded.credential[:-1], guarded.credential)]
        assert answers == [401, 401, 200], url


def test_all_three_refuse_another_origin_or_host_even_with_the_credential(guarded):
    for url, body in requests_to(guarded):
        own = "/".join(url.split("/")[:3])
        assert status(url, guarded.credential, body, Origin=own) == 200
        for origin in {"https://churn.example", "null", guarded.prefect_ui, guarded.pages} - {own}:
            assert status(url, guarded.credential, body, Origin=origin) == 403, (url, origin)
        assert status(url, guarded.credential, body, Host="churn.example") == 400, url


def test_prefects_websockets_are_closed_likewise(guarded):
    def answer(token, origin=None):
        url = f"ws{guarded.api.removeprefix('http')}/events/in"
        try:
            with connect(url, subprotocols=["prefect"], origin=origin, proxy=None) as socket:
                socket.send(json.dumps({"type": "auth", "token": token}))
                return json.loads(socket.recv())["type"]
        except WebSocketException:
            return "closed"

    assert answer(guarded.credential, guarded.prefect_ui) == "auth_success"
    assert answer("wrong") in ("auth_failure", "closed")
    assert answer(guarded.credential, guarded.pages) == "closed"


def test_the_printed_lines_log_both_clients_in_and_the_password_is_written_nowhere(guarded):
    printed = in_a_shell(
        guarded,
        "prefect deployment run score/churn --watch --watch-interval 1",
        f"python -c '{MLFLOW_CLIENT}'",
    )
    assert "champion 1" in printed
    [trigger] = [line for line in guarded.printed.splitlines() if line.startswith("Trigger")]
    in_a_shell(guarded, "unset PREFECT_API_URL PREFECT_API_AUTH_STRING", f"{trigger[10:]} --start-in 99d")
    assert_is_nowhere(guarded, guarded.credential.partition(":")[2])


def test_a_command_that_is_given_the_served_addresses_needs_no_password(guarded):
    addresses = {"PREFECT_API_URL": guarded.api, "MLFLOW_TRACKING_URI": guarded.mlflow}
    assert "version 1" in TypedChurn(guarded.churn.workspace, **addresses)("score").stdout


def test_a_group_member_who_cannot_read_the_credential_still_runs_in_the_same_history(guarded):
    # Root may read anything, unless it gives that up.
    dropped = "-dac_override,-dac_read_search"
    prefix = ["setpriv", f"--bounding-set={dropped}", f"--inh-caps={dropped}"] if os.geteuid() == 0 else []
    require(not prefix or shutil.which("setpriv"), "needs setpriv when run as root")
    scoring = {"flows": {"name": {"any_": ["score"]}}}
    before, file = len(guarded.runs(**scoring)), guarded.churn.workspace / "churn.credential"
    file.chmod(0o000)
    try:
        guarded.churn("score", prefix=prefix)
    finally:
        file.chmod(0o600)
    assert len(guarded.runs(**scoring)) == before + 1
    (guarded.churn.workspace / "prefect/temporary.log").unlink()


@contextmanager
def neighbour(page):
    """Another server of 127.0.0.1, which shows `page`. Yields its address and the headers that it got."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            received.append(self.headers)
            self.send_response(401 if self.path == "/login" else 200)
            self.send_header("WWW-Authenticate", 'Basic realm="c45churn"')
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(page.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", received
        server.shutdown()


def test_a_browser_logs_in_to_all_three_and_a_neighbouring_server_gains_nothing(guarded, tmp_path):
    def shows(text, picture):
        eventually(lambda: text in tab.value("document.body?.innerText ?? ''"), every=0.02)
        tab.screenshot(tmp_path / f"{picture}.png")

    run = guarded.ask(guarded.mlflow + CHAMPION)["model_version"]["run_id"]
    [tree] = [file.read_text() for file in guarded.churn.workspace.glob(f"mlflow/**/{run}/**/tree.txt")]
    with open_tab(tmp_path / "profile") as tab:
        tab.resize(1280)
        for origin in (guarded.pages, guarded.mlflow):
            tab.log_in(origin, guarded.credential)
        tab.open(f"{guarded.pages}/list?month=2026-02")
        shows(ID_PREFIX, "pages")
        tab.open(f"{guarded.mlflow}/#/experiments/1/runs/{run}/artifacts/tree.txt")
        shows(tree.split()[0], "mlflow")
        tab.open(guarded.prefect_ui)
        eventually(lambda: tab.value("!!document.querySelector('[type=password]')"), every=0.02)
        tab.screenshot(tmp_path / "prefect-login.png")
        tab.value("document.querySelector('[type=password]').focus()")
        tab.call("Input.insertText", text=guarded.credential)
        tab.value("document.querySelector('[type=submit]').click()")
        eventually(lambda: "Deployments" in tab.value("document.body.innerText"), every=0.02)
        tab.value("document.querySelector('a[href*=\"/runs\"]').click()")
        shows("monthly 2026-02", "prefect")
        assert tab.prompts == [guarded.pages, guarded.mlflow]

        page = f"""<a href="{guarded.pages}/list?month=2026-02">list</a>
            <img src="{guarded.mlflow}/static-files/favicon.ico?not-cached">"""
        with neighbour(page) as (address, received):
            for path in ("/login", "/"):
                tab.open(address + path)
            assert received and not any(headers["Authorization"] or headers["Cookie"] for headers in received)
            assert tab.value("localStorage.length + document.images[0].naturalWidth") == 0
            tab.value(f"""fetch("{guarded.mlflow + CHAMPION}", {{credentials: "include"}})
                .then(() => "read", () => "refused").then(result => document.title = result)""")
            assert eventually(lambda: tab.value("document.title"), every=0.02) == "refused"
            tab.follow("document.links[0].click()")
            assert ID_PREFIX in tab.value("document.body.innerText")


@pytest.mark.parametrize(
    ("chosen", "login"), [("operator:it's a:secret", "operator:it's a:secret"), ("no-user", "churn:no-user")]
)
def test_a_chosen_password_opens_all_three_and_is_not_stored(tmp_path, chosen, login):
    churn = TypedChurn(tmp_path / "workspace", PREFECT_SERVER_API_AUTH_STRING=chosen)
    extract = write_extract(tmp_path / "2026-01.csv", rows=100)
    with closing(Serving(churn).start()) as served:
        experiments = f"{served.mlflow}/api/2.0/mlflow/experiments/search?max_results=1"
        for url, right in (
            (f"{served.api}/admin/version", chosen),
            (experiments, login),
            (served.pages, login),
        ):
            assert (status(url), status(url, right)) == (401, 200)
        variables = '"$PREFECT_API_AUTH_STRING" "$MLFLOW_TRACKING_USERNAME:$MLFLOW_TRACKING_PASSWORD"'
        assert in_a_shell(served, f"printf '%s\\n' {variables}").splitlines() == [chosen, login]
        churn("ingest", extract, *DESCRIPTION)
        refusal = TypedChurn(churn.workspace)("ingest", extract, "--replace", status=2)
        assert "Set PREFECT_SERVER_API_AUTH_STRING" in refusal.stderr
        assert not (churn.workspace / "churn.credential").exists()
        assert_is_nowhere(served, chosen)


def test_the_temporary_server_of_a_typed_command_admits_nobody_else(tmp_path):
    def port():
        sockets = [bound for child in command.children(recursive=True) for bound in child.net_connections()]
        return next((bound.laddr.port for bound in sockets if bound.status == "LISTEN"), None)

    churn = TypedChurn(tmp_path / "workspace")
    process = churn.start("ingest", write_extract(tmp_path / "2026-01.csv", rows=100), *DESCRIPTION)
    command = psutil.Process(process.pid)
    eventually(lambda: command.children(), every=0.02)
    command.suspend()  # The server goes on starting, and the command cannot end it.
    try:
        url = f"http://127.0.0.1:{eventually(port)}/api"
        assert status(f"{url}/flow_runs/filter", body={}) == 401
        assert status(f"{url}/health", Origin="https://churn.example") == 403
    finally:
        command.resume()
    finish(process)
    assert stat.S_IMODE(churn.workspace.stat().st_mode) == 0o700
