"""A month's rows are replaced whole or not at all, on SQLite and on PostgreSQL."""

from dataclasses import dataclass
from itertools import chain
from uuid import uuid4

import pytest
import sqlalchemy as sa

from c45core.delivery.destination import OWN_PASSWORD_VARIABLE, Destination
from c45core.delivery.sending import BATCH_ROWS, send
from c45core.delivery.shipments import TARGET_COLUMNS, Shipment
from c45core.errors import DatabaseOutage, InputError
from c45core.reading.database_source import PASSWORD_VARIABLE
from tests.crm import execute

ID = 'Kunden "Nr" (%s): 号'
USUAL = ("month", "rank", "churn_probability", "model_version")
DEFINITIONS = "month text, rank integer, churn_probability float, model_version text"
IDS = ["007", "7", "12345678901234567890123", "1e3", "=1+1", "a'; drop table x --", "\\N", "甲\t乙"]


@dataclass
class Crm:
    url: str
    own_url: str  # with the password
    table: str

    def send(self, month, ids, *, id_name=ID, included=(), **more):
        columns = {id_name: "key", **TARGET_COLUMNS, **dict.fromkeys(included, "text")}
        shipment = Shipment(month, 0, "", (id_name, *USUAL, *more), columns, ("region", "plan"))
        rows = ((id, month, rank, 0.5, "1", *more.values()) for rank, id in enumerate(ids, 1))
        return send(Destination(url=self.url, table=self.table), shipment, rows)

    def create(self, columns):
        execute(self.own_url, f"create table {self.table} ({columns})")

    def column(self, name):
        return [
            row[name] for row in execute(self.own_url, f"select * from {self.table} order by month, rank")
        ]


@pytest.fixture
def on_sqlite(tmp_path):
    return Crm(url := f"sqlite:///{tmp_path}/crm.db", url, "calls")


@pytest.fixture
def on_postgres(postgres, postgres_url):
    return Crm(postgres, postgres_url, f"public.calls_{uuid4().hex}")


@pytest.fixture(params=["on_sqlite", pytest.param("on_postgres", marks=pytest.mark.slow)])
def crm(request):
    return request.getfixturevalue(request.param)


def test_only_that_month_is_replaced_and_ids_stay_exact(crm):
    assert crm.send("2026-01", IDS).replaced == 0
    crm.send("2026-02", ["a", "b"])
    assert crm.send("2026-02", ["c"]).replaced == 2
    assert crm.column(ID) == [*IDS, "c"]
    crm.send("2026-02", [])
    assert crm.column(ID) == IDS


def test_a_table_outlasts_changes_in_the_lists_columns(crm):
    long = "套餐" * 15  # beyond PostgreSQL's bound on names
    crm.send("2026-01", ["a"], included=["region", long], region="North", **{long: "x"})
    later = crm.send("2026-02", ["b"], included=["plan", long], offer="data", plan="A", **{long: "y"})
    assert later.left_out == ("plan",)
    assert (crm.column("region"), crm.column("offer")) == (["North", None], [None, "data"])


@pytest.mark.parametrize(
    ("columns", "fault"),
    [
        (f"id text, offer text, agent_notes text, {DEFINITIONS}", "have not: 'agent_notes'"),
        (f"id text, {DEFINITIONS}", "need: 'offer'"),
        (f"id bigint, offer text, {DEFINITIONS}", "'id' is BIGINT"),
    ],
)
def test_a_table_with_other_columns_is_refused_untouched(crm, columns, fault):
    crm.create(columns)
    execute(crm.own_url, f"insert into {crm.table} (month, rank) values ('2026-01', 9)")
    with pytest.raises(InputError, match=fault):
        crm.send("2026-01", ["007"], id_name="id", offer="data")
    assert crm.column("rank") == [9]


def test_a_row_that_is_rejected_leaves_the_old_rows_and_is_not_quoted(crm):
    crm.create(f"id text check (id <> 'QZXJ'), {DEFINITIONS}")
    crm.send("2026-01", ["old"], id_name="id")
    with pytest.raises(InputError, match="Could not write") as failure:
        crm.send("2026-01", [*map(str, range(BATCH_ROWS + 1)), "QZXJ"], id_name="id")
    assert "QZXJ" not in str(failure.value) and not isinstance(failure.value, DatabaseOutage)
    assert crm.column("id") == ["old"]


def test_an_interrupted_first_delivery_leaves_no_table(crm):
    def interrupted():
        yield "a"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        crm.send("2026-01", interrupted())
    with pytest.raises(sa.exc.DBAPIError, match=r"no such table|does not exist"):
        crm.column(ID)


def test_a_locked_file_is_an_outage(on_sqlite):
    on_sqlite.url += "?timeout=0"
    with sa.create_engine(on_sqlite.own_url, poolclass=sa.NullPool).begin() as other:
        other.exec_driver_sql("begin immediate")
        with pytest.raises(DatabaseOutage):
            on_sqlite.send("2026-01", ["a"])


@pytest.mark.slow
def test_a_connection_that_drops_midway_leaves_the_old_rows(on_postgres):
    crm = on_postgres
    crm.send("2026-01", ["old"])

    def dropping():
        assert crm.column(ID) == ["old"]
        copying = "select pg_terminate_backend(pid, 5000) from pg_stat_activity where query like 'copy %'"
        assert len(execute(crm.own_url, copying)) == 1
        yield from map(str, range(20_000, 40_000))

    with pytest.raises(DatabaseOutage):
        crm.send("2026-01", chain(map(str, range(20_000)), dropping()))
    assert crm.column(ID) == ["old"]
    crm.send("2026-01", ["new"])
    assert crm.column(ID) == ["new"]


@pytest.mark.slow
def test_a_wrong_password_is_no_outage_and_the_crm_may_have_its_own(on_postgres, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, "not-the-secret")
    with pytest.raises(InputError, match=PASSWORD_VARIABLE) as failure:
        on_postgres.send("2026-01", ["a"])
    assert not isinstance(failure.value, DatabaseOutage)
    assert "not-the-secret" not in str(failure.value) + failure.value.__notes__[0]
    monkeypatch.setenv(OWN_PASSWORD_VARIABLE, sa.make_url(on_postgres.own_url).password)
    on_postgres.send("2026-01", ["a"])
    assert on_postgres.column(ID) == ["a"]
