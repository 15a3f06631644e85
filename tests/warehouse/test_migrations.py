"""An older warehouse becomes today's, whole or not at all."""

import json
import signal
import subprocess
import sys

import pytest

from c45core.engine.duck import connect
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.settings import OutcomeSettings
from c45core.warehouse.connection import FORMAT_VERSION, open_warehouse
from c45core.warehouse.snapshots import list_snapshots
from tests.queries import rows
from tests.released import unpack

SCHEMA = """
    select table_name, column_name, data_type, is_nullable from duckdb_columns()
    where not internal and not regexp_matches(table_name, '^(snapshot_|log_[0-9a-f]{16})')
    order by table_name, column_index
"""
KILLED_AT_THE_LAST_STEP = """
import os, signal, sys
from c45core.warehouse import connection as warehouse

warehouse._set_format = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
with warehouse.open_warehouse(sys.argv[1], read_only=True):
    pass
"""


@pytest.fixture
def format_1(tmp_path):
    """With a list of leavers for the last month, and a month that awaits confirmation."""
    path = unpack(1, tmp_path) / "warehouse.duckdb"
    with connect(path) as connection:
        connection.execute(
            "insert into leaver_lists select '2026-03', id from snapshot_3 order by id limit 60;"
            "update outcome_months set held = 'Confirm it.' where month = '2026-01'"
        )
    return path


def tables(path):
    with connect(path, read_only=True) as connection:
        names = [name for (name,) in connection.sql("show tables").fetchall()]
        return {name: connection.table(name).fetchall() for name in names}


def as_data(row):
    """Parse JSON cells, whose spacing may change, and give stored warnings as their text."""
    return [*map(_as_data, row)]


def _as_data(cell):
    if isinstance(cell, list):
        return as_data(cell)
    if isinstance(cell, str) and cell.startswith('{"'):
        cell = json.loads(cell)
    if not isinstance(cell, dict):
        return cell
    if text := cell.get("text") or cell.get("values", {}).get("text"):
        return text
    return cell | {"notes": as_data(cell.get("notes", []))}  # Format 1 had no notes.


def assert_rows_are_kept(before, after):
    """New columns come last, so each old row must be the start of its migrated row."""
    for name in before.keys() - {"leaver_lists", "warehouse_format", "outcome_months", "scores"}:
        for new, old in zip(after[name], before[name], strict=True):
            assert as_data(new[: len(old)]) == as_data(old)
    assert before["scores"]
    for new, old in zip(after["scores"], before["scores"], strict=True):
        assert new[:7] == old[:7]
        assert new[7] == (old[11] if old[11:] else None)
        assert new[8] == [probability for probability in old[7:11] if probability is not None]


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_warehouse_gets_the_tables_of_a_new_one_even_from_a_reader(db, tmp_path, version):
    path = unpack(version, tmp_path) / "warehouse.duckdb"
    for _ in range(2):
        with open_warehouse(path, read_only=True) as opened:
            assert rows(opened, SCHEMA) == rows(db, SCHEMA)
            assert len(list_snapshots(opened)) == 3
    assert tables(path)["warehouse_format"] == [(FORMAT_VERSION,)]


def test_format_1_keeps_its_rows_and_its_lists_of_leavers(format_1):
    before = tables(format_1)
    with open_warehouse(format_1):
        pass
    after = tables(format_1)
    assert_rows_are_kept(before, after)
    with open_warehouse(format_1) as db:
        changes = update_outcomes(db, OutcomeSettings(), confirm=["2026-03"])
        leavers = db.records("outcomes", month="2026-03", churned=True)
    assert [(each.month, each.source, each.awaiting_confirmation) for each in changes] == [
        ("2026-01", "absence", None),
        ("2026-03", "leavers", None),
    ]
    assert {(each["month"], each["subscriber_id"]) for each in leavers} == set(before["leaver_lists"])


def test_a_kill_leaves_the_old_format_whole(format_1):
    before = tables(format_1)
    killed = subprocess.run([sys.executable, "-c", KILLED_AT_THE_LAST_STEP, format_1])
    assert killed.returncode == -signal.SIGKILL
    assert tables(format_1) == before
    with open_warehouse(format_1, read_only=True) as db:
        assert len(db.records("given_outcomes")) == 60


def test_format_2_survives_a_kill_and_then_keeps_its_rows(tmp_path):
    before = tables(path := unpack(2, tmp_path) / "warehouse.duckdb")
    assert subprocess.run([sys.executable, "-c", KILLED_AT_THE_LAST_STEP, path]).returncode == -signal.SIGKILL
    assert tables(path) == before
    with open_warehouse(path):
        pass
    after = tables(path)
    assert_rows_are_kept(before, after)
