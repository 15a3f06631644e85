import logging
import re
import socket
from base64 import b64encode

import pytest

from c45core.warehouse.connection import open_warehouse
from c45core.workspace.folder import Workspace
from flows.pages.server import VIEWS
from tests.commands import contents
from tests.flows.pages.visitor import CREDENTIAL, Visitor, issued, refuse, set_language, visiting
from tests.workspace.awkward import CALLS, ID, LONG_ID, ODD_ID, OFFER, TARGETS

MARCH = {"month": "2026-03"}
PATHS = [*VIEWS, "/no/such/page"]


@pytest.mark.parametrize("path", PATHS)
def test_nothing_is_served_without_the_login_or_to_another_site(visitor, path):
    query = {**MARCH, "file": "targets.csv", "id": "0000"}
    assert (admitted := visitor.get(path, **query)).status in (200, 404)
    assert admitted.headers["Cache-Control"] == "no-store"
    assert admitted.headers["Referrer-Policy"] == "no-referrer"
    assert "Set-Cookie" not in admitted.headers
    for wrong in (None, ":", "churn:", "churn:密码", CREDENTIAL[:-1], f"x{CREDENTIAL}"):
        login = b64encode(wrong.encode()).decode() if wrong else "not base64 é"
        refusal = visitor.get(path, {"authorization": f"Basic {login}"}, **query)
        assert (refusal.status, b"log in" in refusal.data) == (401, True)
    assert Visitor(visitor.address, None).get(path, **query).status == 401
    for host in ("churn.example", "127.0.0.1.example:4300"):
        assert visitor.get(path, {"Host": host}, **query).status == 400
    for origin in ("https://churn.example", "http://127.0.0.1:1", "null"):
        assert visitor.get(path, {"Origin": origin}, **query).status == 403
    assert visitor.get(path, method="POST").status == 405


def test_a_wrong_login_and_an_unknown_address_say_what_to_do(visitor):
    locked = Visitor(visitor.address, "churn:wrong").text("/", token="old")
    assert "churn.credential" in locked and "密码" in locked
    lost = visitor.get("/targets/<b>")
    assert lost.status == 404 and b"no page at this address" in lost.data and b'href="/list"' in lost.data


def test_a_tunnel_may_have_another_port(visitor):
    tunnel = {"Host": "localhost:9999", "Origin": "http://localhost:9999"}
    assert b'href="/list?month=2026-03"' in visitor.get("/report", tunnel, **MARCH).data


def test_the_months_have_their_state_the_next_run_and_what_was_refused(visitor, root):
    refuse(root, "<b>april.csv", "Line 3 has <i>two</i> ids.")
    text = visitor.text("/")
    assert "2026-04-02 06:00 (UTC)" in text
    assert re.search(rf"March 2026 600 {TARGETS} [\d.]+% – list ready Report", text)
    assert text.count("outcomes known") == 2
    assert "<b>april.csv" in text and "Line 3 has <i>two</i> ids." in text


@pytest.mark.slow
def test_the_pages_of_the_list_are_its_file_and_the_control_group_is_apart(visitor, root):
    targets, control = (issued(root, name)[ID].tolist() for name in ("targets", "control"))
    assert [id for page in (1, 2, 3) for id in visitor.ids("/list", **MARCH, page=page)] == targets
    assert visitor.ids("/list", **MARCH, page=99) == targets[100:]
    assert visitor.ids("/list", **MARCH, page="-x") == targets[:50]
    assert visitor.ids("/control", **MARCH) == control
    for text in (visitor.text("/control", **MARCH), visitor.text("/subscriber", id=control[0])):
        assert "Do not contact" in text and OFFER not in text.partition("February")[0]
    file = visitor.get("/download", **MARCH, file="targets.csv")
    assert file.data == (root / "out/2026-03/targets.csv").read_bytes()
    for month, name in (("..", "churn.yml"), ("2026-03", "../../churn.yml"), ("2026-01", "targets.csv")):
        assert visitor.get("/download", month=month, file=name).status == 404


@pytest.mark.slow
def test_a_search_finds_anyone_by_their_id_or_a_part_of_it(visitor):
    found = visitor.get("/search", id=f" {ODD_ID} ").headers["Location"]
    assert ODD_ID in visitor.text(found)
    assert sorted(visitor.ids("/search", id="00059")) == ["000059", *(f"00059{last}" for last in range(10))]
    assert visitor.ids("/search", id="%") == [ODD_ID]
    assert "No id of this month" in visitor.text("/search", id="' or true --")
    assert visitor.get("/subscriber", id="7\0").status == visitor.get("/subscriber", id="7").status == 404


def test_a_subscriber_has_risk_by_month_reasons_offer_and_path(visitor, root):
    target = issued(root, "targets").iloc[0]
    text = visitor.text("/subscriber", id=target[ID])
    assert f"{float(target['churn_probability']):.1%}" in text
    assert target["reason_1"] in text and OFFER in text
    assert CALLS in text.partition("The path through the tree")[2]
    assert "February 2026" in text.partition("Risk by month")[2]
    listed = {*issued(root, "targets")[ID], *issued(root, "control")[ID]}
    other = visitor.text("/subscriber", id=min({f"{number:06d}" for number in range(2, 600)} - listed))
    assert "Not listed" in other and "Reasons" in other


@pytest.mark.slow
def test_it_changes_nothing_and_no_id_reaches_a_log_even_if_a_page_fails(visitor, root, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.ERROR, "urllib3")  # the visitor's own
    caplog.handler.setLevel(logging.DEBUG)
    before = contents(root)
    for path in PATHS:
        visitor.get(path, **MARCH, id=LONG_ID)
    for query in ({"by.region": LONG_ID}, {f"by.{LONG_ID}": "x"}, {"sort": LONG_ID}, {"words": LONG_ID}):
        visitor.get("/list", **query)
    assert contents(root) == before
    with open_warehouse(root / "warehouse.duckdb") as db:
        db.execute("engine/tables.drop", table="contacts")
    assert visitor.get("/subscriber", id=LONG_ID).status == 500
    assert visitor.get("/list", offer=LONG_ID).status == 500
    logged = caplog.text + "".join(capfd.readouterr())
    assert "The page /subscriber failed" in logged
    assert LONG_ID not in logged


def test_while_a_run_has_the_warehouse_it_says_so_and_still_serves_the_files(visitor, root):
    with Workspace(root).open():
        assert visitor.get("/list", **MARCH).status == 503
        text = visitor.text("/")
        assert "A run is using the warehouse" in text and "March 2026 Report targets.csv" in text
        assert visitor.get("/report", **MARCH).status == 200
    assert visitor.get("/list", **MARCH).status == 200


def test_it_follows_the_settings_and_says_what_is_wrong_with_them(visitor, root):
    set_language(root, "zh")
    assert f"共 {TARGETS} 位待联系" in visitor.text("/list", **MARCH)
    (root / "churn.yml").write_text("langauge: zh")
    assert "Did you mean `language`?" in visitor.text("/")


@pytest.mark.slow
def test_a_taken_port_gives_way_to_another_and_an_empty_workspace_says_so(tmp_path, capfd):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        visiting(tmp_path, taken.getsockname()[1]) as visitor,
    ):
        assert "no data yet" in visitor.text("/")
    assert "schedule.pages_port" in capfd.readouterr().err
