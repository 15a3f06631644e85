"""Each use of MLflow's private API still works. A failure here after an upgrade means that MLflow changed."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from c45core.errors import InputError
from c45core.warehouse.connection import open_warehouse
from flows.tracking.mlflow_internals import ADDRESS_COLUMNS, import_store_ahead
from flows.tracking.store import MlflowStore
from flows.tracking.tracker import MlflowTracker
from tests.commands import clean_environment, contents
from tests.stored_months import Store, subscribers

CREATE_SERVER = """
import sys
from mlflow.environment_variables import _MLFLOW_SERVER_BOOT_ID
from starlette.testclient import TestClient
from flows.tracking.mlflow_internals import create_server_app

client = TestClient(create_server_app(sys.argv[1], sys.argv[1], sys.argv[2]), "http://localhost")
assert _MLFLOW_SERVER_BOOT_ID.get()
print(client.get("/api/2.0/mlflow/registered-models/alias?name=churn&alias=champion").text)
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """The tracker of an embedded store in which version 1 is the champion. Tests only read it."""
    root = tmp_path_factory.mktemp("original")
    tracker = MlflowTracker(MlflowStore(root / "mlflow", root / ".scratch", "churn", "churn"))
    with open_warehouse(":memory:") as db:
        months = Store(db, root)
        months.load("2026-01", subscribers(500))
        tracker.registry.set_champion(tracker.connect().log_training(months.train(max_leaves=2)))
    return tracker


@pytest.fixture
def copied(original, tmp_path):
    """The tracker of a copy in another folder, whose store still holds the original's addresses."""
    folder = shutil.copytree(original.store.folder, tmp_path / "mlflow")
    return MlflowTracker(replace(original.store, folder=folder))


def run_sql(tracker, query, *parameters):
    with closing(sqlite3.connect(tracker.store.folder / "mlflow.db")) as store, store:
        return store.execute(query, parameters).fetchall()


def columns_holding(tracker, text):
    columns = run_sql(
        tracker,
        "select t.name, c.name from sqlite_master t, pragma_table_info(t.name) c where t.type = 'table'",
    )
    return {
        (table, column)
        for table, column in columns
        if run_sql(tracker, f'select 1 from "{table}" where instr("{column}", ?)', text)
    }


def test_the_champion_is_read_from_the_table_that_mlflow_writes(copied):
    assert copied.registry.champion() == "1"
    copied.registry.clear_champion()
    assert copied.registry.champion() is None


def test_every_column_with_an_absolute_address_follows_a_move(original, copied):
    old_address = original.store.folder.as_uri()
    assert columns_holding(copied, old_address) == set(ADDRESS_COLUMNS)
    copied.store.prepare()
    assert columns_holding(copied, old_address) == set()


def test_a_copy_does_not_write_to_the_folder_that_mlflow_cached_for_the_same_run(original, copied):
    from mlflow.tracking._tracking_service.utils import _artifact_repos_cache

    client = original.store.connect()
    run_id = client.get_model_version("churn", "1").run_id
    client.log_text(run_id, "text", "first.txt")
    assert _artifact_repos_cache

    copied.store.connect().log_text(run_id, "text", "note.txt")
    assert [len(list(tracker.store.folder.rglob("note.txt"))) for tracker in (original, copied)] == [0, 1]


def test_reading_a_moved_store_changes_nothing_and_uses_its_own_files(original, copied):
    (document,) = copied.store.folder.rglob("model.json")
    document.write_text(document.read_text().replace("2026-01", "2020-01"))
    before = contents(copied.store.folder)
    assert copied.registry.load(copied.registry.champion()).training.months == ("2020-01",)
    copied.registry.require_own("1")
    with pytest.raises(InputError, match="The versions are: 1"):
        copied.registry.load("2")
    assert contents(copied.store.folder) == before


def test_reading_creates_no_store(original, tmp_path):
    registry = MlflowTracker(replace(original.store, folder=tmp_path / "mlflow")).registry
    assert registry.champion() is None
    with pytest.raises(InputError, match="The versions are: none"):
        registry.load("1")
    assert list(tmp_path.iterdir()) == []


def test_the_module_that_is_imported_ahead_is_that_of_the_store(original):
    import_store_ahead()
    store = original.store.connect()._tracking_client.store
    assert type(store).__module__ == "mlflow.store.tracking.sqlalchemy_store"


def test_a_store_of_a_newer_mlflow_is_refused(copied):
    run_sql(copied, "update alembic_version set version_num = 'from the future'")
    with pytest.raises(InputError, match="newer MLflow"):
        copied.store.prepare()


@pytest.mark.slow
def test_the_server_application_serves_the_store(original):
    arguments = [original.store.tracking_uri, (original.store.folder / "artifacts").as_uri()]
    environment = clean_environment(MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false")
    answer = subprocess.check_output([sys.executable, "-c", CREATE_SERVER, *arguments], env=environment)
    assert b'"version": "1"' in answer


@pytest.mark.slow
def test_a_store_of_an_older_mlflow_is_read_untouched_and_migrated_by_a_run_after_a_backup(trained):
    from alembic import command
    from mlflow.store.db.utils import _get_alembic_config

    store = trained.workspace / "mlflow/mlflow.db"
    command.downgrade(_get_alembic_config(f"sqlite:///{store}"), "-1")
    with closing(sqlite3.connect(store)) as old:
        (revision,) = old.execute("select version_num from alembic_version").fetchone()

    before = contents(store.parent)
    assert "The versions are: 1" in trained("rules", "--version", "9", status=2).stderr
    assert contents(store.parent) == before

    printed = trained.as_process()("run", "current.csv")
    assert "by version 1" in printed.stdout and f"mlflow.db.before-{revision}" in printed.stderr
    with closing(sqlite3.connect(f"{store}.before-{revision}")) as backup:
        assert backup.execute("select version_num from alembic_version").fetchone() == (revision,)

    with closing(sqlite3.connect(store)) as newer, newer:
        newer.execute("update alembic_version set version_num = 'from the future'")
    assert "newer MLflow" in trained("score", status=2).stderr


@pytest.mark.slow
def test_commands_that_only_read_leave_the_store_of_a_moved_workspace_untouched(trained):
    before = contents(trained.workspace / "mlflow")
    for command in (
        "status",
        "rules",
        "tree",
        "scorecard",
        "compare",
        "export sql",
        "attributes --out a.csv",
    ):
        trained(*command.split())
    trained("compare", "1", "9", status=2)
    assert contents(trained.workspace / "mlflow") == before

    trained("promote", "1")
    assert trained.mlflow.get_model_version_download_uri("churn", "1").startswith(trained.workspace.as_uri())
