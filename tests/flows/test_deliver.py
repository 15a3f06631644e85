"""The list goes to the CRM's table, and its contacts and leavers come back from there."""

import shutil

import pandas as pd
import pytest
import sqlalchemy as sa

from tests.crm import execute
from tests.extracts import ID_PREFIX
from tests.flows.history import artifact_of, logs_of, newest_run

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def listed(january, tmp_path_factory):
    """March has a list. Tests only read it."""
    churn = january.copy_to(tmp_path_factory.mktemp("listed"))
    churn.edit("churn.yml", "include: []", "include: [complaints]")
    churn("run", "2026-03.csv")
    return churn


@pytest.fixture
def churn(listed, tmp_path):
    return listed.copy_to(tmp_path)


@pytest.fixture
def url(tmp_path):
    return f"sqlite:///{tmp_path}/crm.db"


def issued(churn, name):
    return pd.read_csv(churn.workspace / f"out/2026-03/{name}.csv", dtype={"complaints": str})


def delivered(url, table):
    return pd.DataFrame(execute(url, f"select * from {table} order by rank"))


def test_the_tables_say_what_the_files_say_and_keep_the_control_group_apart(churn, url):
    targets, control, scores = (issued(churn, name) for name in ("targets", "control", "scores"))
    assert len(control)
    for _ in range(2):
        printed = churn("deliver", "--database", url, "--table", "calls")
    assert f"in place of {len(targets)} rows" in printed.stdout
    shown = ["subscriber", "month", "rank", "churn_probability", "reason_1", "votes", "complaints"]
    pd.testing.assert_frame_equal(delivered(url, "calls")[shown], targets[shown], check_dtype=False)

    churn("deliver", "--database", url, "--table", "risks", "--what", "scores", "--month", "2026-03")
    risks = delivered(url, "risks")
    assert list(risks.subscriber) == list(scores.subscriber)
    assert set(risks.subscriber[risks.is_control == 1]) == set(control.subscriber)
    assert set(risks.subscriber[risks.is_target == 1]) == set(targets.subscriber)


def test_what_cannot_be_delivered_is_refused_at_once(listed, url):
    for arguments, remedy in [
        ((), "`deliver` in churn.yml"),
        (("--database", url), "--table"),
        (("--database", "sqlite://", "--table", "calls"), "names no file"),
        (("--database", "postgresql://me:secret@127.0.0.1/crm", "--table", "calls"), "CHURN_DB_PASSWORD"),
        (("--database", url, "--table", "calls", "--month", "2026-01"), "no target list for 2026-01"),
    ]:
        told = listed("deliver", *arguments, status=2).stderr
        assert remedy in told and "secret" not in told


@pytest.mark.slow
def test_contacts_and_leavers_come_back_from_the_database(churn, url):
    churn("deliver", "--database", url, "--table", "calls")
    called = "select subscriber, rank % 2 as accepted from calls where rank <= 100"
    contacts = churn("contacts", "--database", url, "--query", called, "--month", "2026-03", "--json").json
    assert (contacts["contacts"]["targets"], contacts["contacts"]["accepted"]) == (100, 50)

    leavers = issued(churn, "targets")[["subscriber"]][50:]
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as connection:
        leavers.to_sql("leavers", connection, index=False)
    source = ("--database", url, "--table", "leavers", "--month", "2026-03")
    assert "not both" in churn("outcomes", "2026-03.csv", *source, status=2).stderr
    assert churn("outcomes", *source, "--confirm", "--json").json["outcomes"][0]["churned"] == len(leavers)


@pytest.mark.slow
def test_a_failed_delivery_fails_the_run_and_loses_nothing(after_january, url):
    after_january = after_january.with_prefect()
    churn = after_january
    churn.edit("churn.yml", "\ndeliver:", f"\ndeliver: {{url: '{url}', table: calls}}")
    churn.edit("churn.yml", "settle_seconds: 30", "settle_seconds: 0")
    execute(url, "create table calls (agent_notes text)")
    shutil.copy(churn.folder / "2026-03.csv", churn.workspace / "inbox")

    printed = churn("run", status=1)
    assert "not delivered" in printed.stderr and "'agent_notes'" in printed.stderr
    assert "targets.csv" in printed.stdout and list(churn.workspace.glob("inbox/done/*/2026-03.csv"))
    run = newest_run(churn, "scheduled")
    assert run["state"]["type"] == "FAILED" and "not delivered" in artifact_of(churn, run)["data"]
    lines = "\n".join(logs_of(churn, newest_run(churn, "deliver")))
    assert "'agent_notes'" in lines and "Traceback" not in lines and "Retry" not in lines

    execute(url, "drop table calls")
    assert churn("run", "--json").json["deliveries"][0]["rows"] == len(issued(churn, "targets"))
    assert list(delivered(url, "calls").subscriber) == list(issued(churn, "targets").subscriber)


@pytest.mark.slow
def test_a_dropped_connection_is_retried_and_no_id_is_logged(churn, postgres, postgres_url):
    churn = churn.with_prefect()
    password = sa.make_url(postgres_url).password
    command = ("deliver", "--database", postgres, "--table", "retried", "--what", "scores")
    churn(*command, CHURN_DB_PASSWORD=password)
    # A sequence is not rolled back, so only the first try is cut off.
    execute(
        postgres_url,
        """create sequence retried_rows;
        create function drop_once() returns trigger language plpgsql as $$ begin
            if nextval('retried_rows') = 700 then perform pg_terminate_backend(pg_backend_pid()); end if;
            return new;
        end $$;
        create trigger drops before insert on retried for each row execute function drop_once()""",
    )
    churn(*command, CHURN_DB_PASSWORD=password)
    assert list(delivered(postgres_url, "retried").subscriber) == list(issued(churn, "scores").subscriber)
    lines = "\n".join(logs_of(churn, newest_run(churn, "deliver")))
    assert "Retry 1/2" in lines and ID_PREFIX not in lines and password not in lines


def test_contacts_and_leavers_are_read_with_the_crms_password(churn, mariadb, mariadb_url):
    password = sa.make_url(mariadb_url).password
    passwords = {"CHURN_DB_PASSWORD": "of-the-extracts", "CHURN_CRM_PASSWORD": password}
    churn("deliver", "--database", mariadb, "--table", "called", **passwords)
    source = ("--database", mariadb, "--query", "select subscriber from called", "--month", "2026-03")
    targets = len(issued(churn, "targets"))
    assert churn("contacts", *source, "--json", **passwords).json["contacts"]["targets"] == targets
    leavers = churn("outcomes", *source, "--confirm", "--json", **passwords).json["outcomes"]
    assert leavers[0]["churned"] == targets

    # The database with the extracts keeps its own password, whatever is read from it.
    churn.edit("churn.yml", "\nsource:", f"\nsource: {{url: '{mariadb}', table: base}}")
    assert "CHURN_DB_PASSWORD" in churn("contacts", *source, status=2, **passwords).stderr
    churn("contacts", *source, CHURN_DB_PASSWORD=password, CHURN_CRM_PASSWORD="of-the-crm")
