"""A run that is started through Prefect connects only to database servers that churn.yml names."""

import socket
from importlib import import_module

import pytest
import yaml
from sqlalchemy import make_url

from c45core.data.databases import DatabaseSource
from c45core.errors import InputError
from flows.runtime.allowed_databases import require_allowed_databases
from tests.crm import execute
from tests.flows.runtime.serving import configure

BILLING = "postgresql+psycopg://reader@billing/mart"
CRM = "mssql+pyodbc://writer@crm/sales?driver=ODBC"
LOGS = "oracle+oracledb://reader@logs:1521/?service_name=CDR"


def write_settings(root, **settings):
    root.mkdir(exist_ok=True)
    (root / "churn.yml").write_text(yaml.safe_dump(settings))
    return str(root)


@pytest.fixture(autouse=True)
def served_workspace(tmp_path, monkeypatch):
    named = {"source": {"url": BILLING, "table": "base"}, "deliver": {"url": CRM, "table": "calls"}}
    monkeypatch.setenv(
        "CHURN_WORKSPACE", write_settings(tmp_path / "served", **named, schedule={"databases": [LOGS]})
    )


@pytest.mark.parametrize(
    ("url", "is_allowed"),
    [
        *(
            (url, True)
            for url in (BILLING, CRM, LOGS, "sqlite:///crm.db", "postgresql://other@BILLING/events")
        ),
        ("postgresql+psycopg://reader@billing.example/mart", False),
        ("postgresql+psycopg://reader@billing:5433/mart", False),
        ("postgresql+psycopg:///mart", False),
        ("mysql://reader@billing/mart", False),
        (f"{BILLING}?host=elsewhere", False),
        (f"{BILLING}?hostaddr=192.0.2.1", False),
        (f"{CRM}&odbc_connect=Server%3Delsewhere", False),
        (CRM.replace("sales", "sales;Server=elsewhere"), False),
    ],
)
def test_the_whole_address_of_the_server_must_be_named(url, is_allowed):
    parameters = {"database": DatabaseSource(url=url, table="any")}
    if is_allowed:
        assert require_allowed_databases(parameters) is None
    else:
        with pytest.raises(InputError, match=r"schedule\.databases"):
            require_allowed_databases(parameters)


@pytest.mark.parametrize("key", ["source", "deliver"])
def test_another_workspace_cannot_name_a_server_for_the_served_one(tmp_path, key):
    other = write_settings(tmp_path / "other", **{key: {"url": "postgresql://x@elsewhere/y", "table": "z"}})
    with pytest.raises(InputError, match="elsewhere"):
        require_allowed_databases({"workspace": other})


def test_a_password_in_the_list_is_refused_without_being_quoted(tmp_path):
    write_settings(tmp_path / "served", schedule={"databases": ["postgresql://x:hunter2@billing/y"]})
    with pytest.raises(InputError, match="holds a password") as refusal:
        require_allowed_databases({})
    assert "hunter2" not in str(refusal.value)


def run_deployed(churn, name, parameters, **variables):
    """Carry out a run of a deployment here, as the runner's own process would. Returns its last state."""
    from prefect.client.orchestration import get_client
    from prefect.flow_engine import run_flow

    flow = getattr(import_module(f"flows.{name}"), name)
    with (
        churn.as_program(**{"CHURN_WORKSPACE": str(churn.workspace), **variables}),
        get_client(sync_client=True) as client,
    ):
        deployment = client.create_deployment(client.create_flow(flow), "allowed-databases")
        run = client.create_flow_run_from_deployment(deployment, parameters=parameters)
        return run_flow(flow, flow_run=run, return_type="state")


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    ["deliver", "ingest", "monthly", "events", "join", "subscriptions", "outcomes", "contacts", "scheduled"],
)
def test_no_deployment_connects_to_a_server_that_is_not_named(churn, tmp_path, name):
    with socket.create_server(("127.0.0.1", 0)) as unnamed:
        database = {"url": f"postgresql+psycopg://x@127.0.0.1:{unnamed.getsockname()[1]}/y", "table": "z"}
        parameters = {"database": database}
        if name == "scheduled":
            parameters = {"workspace": write_settings(tmp_path / "other", source=database)}
        state = run_deployed(churn, name, parameters, CHURN_DB_PASSWORD="secret", PGCONNECT_TIMEOUT="2")
        assert state.is_failed() and "was not contacted" in state.message
        unnamed.setblocking(False)
        with pytest.raises(BlockingIOError):
            unnamed.accept()


@pytest.mark.slow
def test_a_named_server_gets_the_password_and_the_rows(after_january, postgres, postgres_url):
    parameters = {"database": {"url": postgres, "table": "deployed_scores"}, "what": "scores"}
    password = {"CHURN_DB_PASSWORD": make_url(postgres_url).password}
    assert run_deployed(after_january, "deliver", parameters, **password).is_failed()
    configure(after_january, databases=[postgres])
    assert run_deployed(after_january, "deliver", parameters, **password).is_completed()
    assert len(execute(postgres_url, "select * from deployed_scores")) == 1500
