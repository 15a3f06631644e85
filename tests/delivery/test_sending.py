"""A month's rows are replaced whole or not at all, on SQLite, PostgreSQL and MariaDB."""

from dataclasses import dataclass, replace
from itertools import chain
from uuid import uuid4

import pytest
import sqlalchemy as sa

from c45core.data.databases import CRM_PASSWORD_VARIABLE, PASSWORD_VARIABLE, DatabaseSource
from c45core.delivery.batches import TARGET_COLUMNS, ExportBatch
from c45core.delivery.destination import Destination
from c45core.delivery.read_back import CHUNK_ROWS
from c45core.delivery.sending import send
from c45core.delivery.tables import new_table
from c45core.errors import DatabaseOutage, InputError
from c45core.reading.databases import read_database
from tests.crm import execute

ID = 'Kunden "Nr" (%s): 号'
USUAL = ("month", "rank", "churn_probability", "model_version")
DEFINITIONS = "month text, rank integer, churn_probability float, model_version text"
IDS = ["007", "7", "12345678901234567890123", "1e3", "=1+1", "a'; drop table x --", "\\N", "甲\t乙", "a", "A"]


@dataclass
class Crm:
    url: str
    own_url: str  # with the password
    table: str

    def send(self, month, ids, *, id_name=ID, included=(), probability=0.5, **more):
        columns = {id_name: "key", **TARGET_COLUMNS, **dict.fromkeys(included, "text")}
        batch = ExportBatch(month, 0, "", (id_name, *USUAL, *more), columns, ("region", "plan"))
        rows = ((id, month, rank, probability, "1", *more.values()) for rank, id in enumerate(ids, 1))
        return send(Destination(url=self.url, table=self.table), batch, rows)

    def create(self, columns):
        """Without a key, as earlier releases made it."""
        statement = f"create table {self.table} ({columns})"
        if self.url.startswith("mysql"):
            execute(self.own_url, "set global innodb_force_primary_key = off")
            execute(self.own_url, f"{statement} engine = InnoDB")
            execute(self.own_url, "set global innodb_force_primary_key = on")
        else:
            execute(self.own_url, statement)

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


@pytest.fixture
def on_mariadb(mariadb, mariadb_url):
    return Crm(mariadb, mariadb_url, f"calls_{uuid4().hex}")


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.fixture(params=["on_sqlite", slow("on_postgres"), slow("on_mariadb")])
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
        (f"id text, offer text, agent_notes text, {DEFINITIONS}", "would be lost: 'agent_notes'"),
        (f"id text, {DEFINITIONS}", "needs: 'offer'"),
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
        crm.send("2026-01", [*map(str, range(CHUNK_ROWS + 1)), "QZXJ"], id_name="id")
    assert "QZXJ" not in str(failure.value) and not isinstance(failure.value, DatabaseOutage)
    assert crm.column("id") == ["old"]


@pytest.mark.parametrize("crm", ["on_sqlite", slow("on_postgres")], indirect=True)
def test_an_interrupted_first_delivery_leaves_no_table(crm):
    def interrupted():
        yield "a"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        crm.send("2026-01", interrupted())
    with pytest.raises(sa.exc.DBAPIError, match=r"no such table|does not exist"):
        crm.column(ID)


def test_a_new_table_has_a_key_on_month_and_id_and_takes_any_text(crm):
    crm.send("2026-01", ["a"], reason_1="近三个月话费下降 ≥ 30% 📉")
    assert crm.column("reason_1") == ["近三个月话费下降 ≥ 30% 📉"]
    schema, _, name = crm.table.rpartition(".")
    inspector = sa.inspect(sa.create_engine(crm.own_url, poolclass=sa.NullPool))
    assert inspector.get_pk_constraint(name, schema or None)["constrained_columns"] == ["month", ID]


@pytest.mark.slow
def test_a_database_that_publishes_all_its_tables_takes_deliveries(on_postgres):
    execute(on_postgres.own_url, "create publication everything for all tables")
    try:
        on_postgres.send("2026-01", ["a"])
        assert on_postgres.send("2026-01", ["b"]).replaced == 1
    finally:
        execute(on_postgres.own_url, "drop publication everything")


def test_oracle_gets_a_key_and_text_that_it_can_compare():
    batch = ExportBatch("2026-01", 0, "", ("id",), {"id": "key", **TARGET_COLUMNS, "region": "text"})
    oracle = sa.make_url("oracle+oracledb://").get_dialect()()
    ddl = str(sa.schema.CreateTable(new_table(None, "calls", batch)).compile(dialect=oracle))
    assert "CLOB" not in ddl and "offer NVARCHAR2(2000)" in ddl and "PRIMARY KEY (month, id)" in ddl


def test_a_table_is_found_whatever_its_letter_case(crm):
    crm.send("2026-01", ["old"])
    shouted = replace(crm, table=crm.table.upper())
    assert shouted.send("2026-01", ["new"]).replaced == 1
    assert crm.column(ID) == ["new"]
    with read_database(DatabaseSource(url=crm.url, table=shouted.table)) as sheet:
        assert sheet.header[0] == ID and len(list(sheet.batches)) == 1


@pytest.mark.slow
def test_of_two_tables_that_differ_only_in_case_the_exact_name_decides(on_postgres):
    for name in ("twins", '"Twins"'):
        replace(on_postgres, table=name).create(f"id text, {DEFINITIONS}")
    replace(on_postgres, table="Twins").send("2026-01", ["a"], id_name="id")
    assert replace(on_postgres, table='"Twins"').column("id") == ["a"]
    with pytest.raises(InputError, match="could mean any of 'Twins', 'twins'"):
        replace(on_postgres, table="TWINS").send("2026-01", ["a"], id_name="id")


@pytest.mark.parametrize(
    ("crm", "column", "definition", "value"),
    [
        ("on_sqlite", "region", "integer", "007"),
        slow("on_postgres", "expected_effect", "numeric(3, 2)", 0.123),
        slow("on_postgres", "value", "real", 1234567.89),
        slow("on_postgres", "value", "money", 0.123),
        slow("on_postgres", "region", "integer", "007"),
        slow("on_postgres", "region", "date", "2026-01-31 10:30:00"),
        slow("on_mariadb", "expected_effect", "numeric", 0.123),
        slow("on_mariadb", "expected_effect", "integer", 0.123),
        slow("on_mariadb", "expected_effect", "float", 0.123456789),
        slow("on_mariadb", "expected_effect", "varchar(3)", 0.123),
        slow("on_mariadb", "expected_profit", "decimal(9, 2) unsigned", -3.5),
        slow("on_mariadb", "votes", "tinyint", 300),
        slow("on_mariadb", "value", "double not null", None),
        slow("on_mariadb", "reason_1", "varchar(5)", "calls fell by half"),
        slow("on_mariadb", "reason_1", "text", "话费下降"),
        slow("on_mariadb", "offer", "enum('data', 'discount')", "upgrade"),
    ],
    indirect=["crm"],
)
def test_a_column_that_would_change_a_value_is_refused_and_the_old_rows_stay(crm, column, definition, value):
    crm.create(f"id text, {DEFINITIONS}, {column} {definition}")
    execute(crm.own_url, f"insert into {crm.table} (id, month) values ('old', '2026-01')")
    with pytest.raises(InputError, match=f"change the values of '{column}' "):
        crm.send("2026-01", ["a", "b"], id_name="id", included=["region"], **{column: value})
    assert crm.column("id") == ["old"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("columns", "fault"),
    [("id varchar(3), month text", "values of 'id'"), ("id text, month varchar(4)", "kept 0 of the 2 rows")],
)
def test_an_id_or_month_that_would_be_cut_is_refused(on_mariadb, columns, fault):
    on_mariadb.create(f"{columns}, rank integer, churn_probability double, model_version text")
    with pytest.raises(InputError, match=fault):
        on_mariadb.send("2026-01", ["0001", "0002"], id_name="id")
    assert on_mariadb.column("id") == []


@pytest.mark.parametrize("flag_type", ["boolean", "char(1)"])
def test_columns_of_other_types_that_keep_the_values_are_accepted(crm, flag_type):
    crm.create(
        "id char(12), month char(7), rank varchar(9), churn_probability decimal(9, 6), model_version integer,"
        f" value real, expected_profit numeric(9, 2), consensus {flag_type}, region numeric(6, 2), plan text"
    )
    values = {"value": 29.9, "expected_profit": -0.0, "consensus": True, "region": "120.0", "plan": None}
    crm.send("2026-01", ["007"], id_name="id", included=["region", "plan"], probability=0.1234, **values)
    assert float(crm.column("churn_probability")[0]) == 0.1234


def test_a_new_table_keeps_every_digit(crm):
    if crm.url.startswith("postgresql"):
        crm.url += "?options=-c%20extra_float_digits%3D0"
    numbers = {"value": 1e15 / 3, "expected_profit": -(0.1 + 0.2), "expected_effect": 1e-300 / 7}
    crm.send("2026-01", map(str, range(3)), probability=1 / 3, **numbers)
    assert set(crm.column("churn_probability")) == {1 / 3}


@pytest.mark.slow
def test_a_table_that_cannot_undo_a_write_is_refused(on_mariadb):
    execute(on_mariadb.own_url, f"create table {on_mariadb.table} (id text, {DEFINITIONS})")
    with pytest.raises(InputError, match="storage engine MyISAM"):
        on_mariadb.send("2026-01", ["a"], id_name="id")


@pytest.mark.slow
def test_a_view_takes_deliveries(on_mariadb):
    on_mariadb.send("2026-01", ["old"], id_name="id")
    execute(on_mariadb.own_url, f"create view {on_mariadb.table}_view as select * from {on_mariadb.table}")
    replace(on_mariadb, table=f"{on_mariadb.table}_view").send("2026-01", ["new"], id_name="id")
    assert on_mariadb.column("id") == ["new"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("crm", "option"),
    [("on_postgres", "client_encoding=latin1"), ("on_mariadb", "charset=latin1")],
    indirect=["crm"],
)
def test_a_connection_that_cannot_carry_the_text_is_refused(crm, option):
    crm.send("2026-01", ["old"], id_name="id")
    with pytest.raises(InputError, match="character set"):
        replace(crm, url=f"{crm.url}?{option}").send("2026-01", ["a"], id_name="id", reason_1="话费下降")
    assert crm.column("id") == ["old"]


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
    monkeypatch.setenv(CRM_PASSWORD_VARIABLE, sa.make_url(on_postgres.own_url).password)
    on_postgres.send("2026-01", ["a"])
    assert on_postgres.column(ID) == ["a"]
