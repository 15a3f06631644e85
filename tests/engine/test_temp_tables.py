import duckdb
import pyarrow as pa
import pytest

from c45core.engine.database import ROWS
from c45core.engine.duck import open_duckdb
from tests.queries import SELECTED, rows, run

CATALOG = """
    select table_name from duckdb_tables() union all select view_name from duckdb_views() where not internal
    union all select database_name from duckdb_databases() where path is not null
"""
CREATORS = {
    "table": lambda db: db.create_temp_table(SELECTED, select="select 1 as n"),
    "view": lambda db: db.create_temp_view(SELECTED, select="select 1 as n"),
    "local": lambda db: db.broadcast(db.create_local_table(SELECTED, select="select 1 as n")),
    "compressed": lambda db: db.create_large_table(10**15, SELECTED, select="select 1 as n"),
    "registered": lambda db: db.register(pa.table({"n": [1]})),
    "mapped": lambda db: db.map_batches("select 1 as n", lambda batch: batch, 10),
}


@pytest.fixture
def db(tmp_path):
    with open_duckdb(spill_folder=tmp_path / "spill") as db:
        yield db


@pytest.fixture(params=CREATORS)
def create(request):
    return CREATORS[request.param]


def test_a_table_is_dropped_on_exit(db, create, tmp_path):
    with create(db) as table:
        assert rows(db, f"from {table}") == [(1,)]
        assert (table.name,) in rows(db, CATALOG)
    table.drop()  # A second drop is harmless.
    assert rows(db, CATALOG) == list(tmp_path.iterdir()) == []


def test_a_table_is_dropped_on_error(db, create):
    with pytest.raises(KeyboardInterrupt), create(db):
        raise KeyboardInterrupt
    assert rows(db, CATALOG) == []


def test_two_tables_of_one_query_do_not_clash(db, create):
    with create(db) as first:
        with create(db) as second:
            assert first.name != second.name
        assert rows(db, f"from {first}") == [(1,)]


def test_dropping_in_a_failed_transaction_does_not_hide_the_cause(db):
    with pytest.raises(duckdb.ConversionException), db.transaction(), CREATORS["table"](db):
        run(db, "select cast('text' as integer)")
    assert rows(db, CATALOG) == []


def test_a_view_drops_the_inputs_that_it_owns_and_no_others(db):
    run(db, "create table stored as select 1 as n")
    owned, borrowed = CREATORS["table"](db), CREATORS["table"](db)
    select = f"from {owned} union all from {borrowed} union all from stored"
    with db.create_temp_view(SELECTED, select=select).owning(owned, "stored", None) as view:
        assert db.count_rows(view) == 3
    assert set(rows(db, CATALOG)) == {(borrowed.name,), ("stored",)}


@pytest.mark.parametrize("kind", ["table", "compressed"])
def test_a_table_is_replaced_by_a_query_that_reads_it(db, kind):
    with CREATORS[kind](db) as table:
        table.replace(SELECTED, select=f"select n + 1 as n from {table}")
        assert rows(db, f"from {table}") == [(2,)]


def test_a_failed_query_leaves_no_compressed_file(db, tmp_path):
    with pytest.raises(duckdb.CatalogException):
        db.create_large_table(10**15, ROWS, table="no_such_table")
    assert rows(db, CATALOG) == list(tmp_path.iterdir()) == []
