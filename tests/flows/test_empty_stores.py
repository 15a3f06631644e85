"""A later workspace starts from the cached copy of an empty store."""

import os
import sqlite3
from contextlib import closing

import pytest

from flows.empty_stores import copy_empty_store
from flows.tracking.mlflow_internals import prepare_store
from tests.commands import TypedChurn
from tests.extracts import DESCRIPTION, write_extract

pytestmark = pytest.mark.slow


def select(store, query):
    with closing(sqlite3.connect(store)) as connection:
        return [value for (value,) in connection.execute(query)]


def test_the_copies_hold_nothing_of_the_first_workspace_and_serve_the_second(tmp_path):
    extract = write_extract(tmp_path / "2026-01.csv", rows=600)
    for name in ("first", "second"):
        churn = TypedChurn(tmp_path / name, XDG_CACHE_HOME=str(tmp_path / "cache"))
        churn("run", extract, *DESCRIPTION, "--models", "c45")
    mlflow, prefect = sorted((tmp_path / "cache/c45churn").iterdir())

    assert not any(str(tmp_path).encode() in copy.read_bytes() for copy in (mlflow, prefect))
    assert select(mlflow, "select count(*) from runs") == [0]
    assert select(prefect, "select count(*) from flow_run union all select count(*) from configuration") == [
        0,
        0,
    ]
    locations = select(tmp_path / "second/mlflow/mlflow.db", "select artifact_location from experiments")
    assert len(locations) == 2 and all(each.startswith((tmp_path / "second").as_uri()) for each in locations)
    runs = [
        select(tmp_path / name / "prefect/prefect.db", "select id from flow_run")
        for name in ("first", "second")
    ]
    assert runs[1] and set(runs[0]).isdisjoint(runs[1])


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    prepare_store(tmp_path / "mlflow")
    assert select(tmp_path / "mlflow/mlflow.db", "select name from experiments") == ["Default"]


def test_a_damaged_copy_is_not_used_and_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    prepare_store(tmp_path / "first")
    (cached,) = (tmp_path / "cache/c45churn").iterdir()
    for size in (cached.stat().st_size // 2, 0):
        os.truncate(cached, size)
        assert not copy_empty_store("mlflow", tmp_path / "copy.db")
        assert not (tmp_path / "copy.db").exists()

    prepare_store(tmp_path / "second")
    assert select(tmp_path / "second/mlflow.db", "select name from experiments") == ["Default"]
    assert copy_empty_store("mlflow", tmp_path / "copy.db")
