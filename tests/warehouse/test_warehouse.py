import duckdb
import pytest

from c45core.errors import InputError
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.snapshots import list_snapshots
from tests import queries
from tests.loading import Loader


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "workspace" / "warehouse.duckdb"
    with open_warehouse(path) as db:
        Loader(db, tmp_path).load("id,fee\n1,2\n")
    return path


def test_a_load_lasts_and_leaves_no_scratch_files(path):
    assert list(path.parent.iterdir()) == [path]
    with open_warehouse(path, read_only=True, memory_limit="300MB") as db:
        assert [snapshot.name for snapshot in list_snapshots(db)] == ["2026-03"]
        with pytest.raises(duckdb.Error, match="read-only"):
            queries.run(db, "delete from snapshots")


def test_what_a_killed_load_left_is_cleared_away(path, tmp_path):
    (path.parent / "warehouse.duckdb.loading").mkdir()
    (path.parent / "warehouse.duckdb.loading" / "7.parquet").touch()
    with open_warehouse(path) as db:
        Loader(db, tmp_path).load("id,fee\n1,2\n")
    assert list(path.parent.iterdir()) == [path]


def test_reading_creates_nothing(tmp_path):
    with (
        pytest.raises(InputError, match="no warehouse"),
        open_warehouse(tmp_path / "a.duckdb", read_only=True),
    ):
        pass
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("read_only", [False, True])
def test_a_newer_format_is_refused_untouched(path, read_only):
    with open_warehouse(path) as db:
        queries.run(db, "update warehouse_format set version = 99; drop table loads")
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"format 99.*Upgrade"), open_warehouse(path, read_only=read_only):
        pass
    assert path.read_bytes() == before


def test_another_kind_of_file_is_refused_untouched(path):
    path.write_text("not a database")
    with pytest.raises(InputError, match="not a warehouse"), open_warehouse(path):
        pass
    assert path.read_text() == "not a database"
