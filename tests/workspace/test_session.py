"""What one run shares among its flows, and how runs wait for the write lock."""

import threading
from collections import Counter
from contextlib import chdir
from pathlib import Path

import duckdb
import pytest

from c45core.engine import duck
from c45core.errors import InputError
from c45core.ingest import schema_inference
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import list_snapshots
from c45core.workspace import session
from c45core.workspace.folder import Workspace
from tests.in_process import environment
from tests.queries import run


@pytest.fixture
def calls(monkeypatch):
    """Counts calls of the real functions, by the name of the file that each is given."""
    counts = Counter()

    def count(module, name, describe):
        function = getattr(module, name)

        def counted(*arguments, **options):
            counts[describe(*arguments)] += 1
            return function(*arguments, **options)

        monkeypatch.setattr(module, name, counted)

    count(session, "read_settings", lambda path, keys: path.name)
    count(schema_inference, "copy_part", lambda origin, *_: origin.title)
    count(schema_inference, "find_key_columns", lambda *_: "examined")
    count(duck, "connect", lambda path: Path(path).name)
    return counts


@pytest.mark.parametrize("from_inbox", [False, True])
@pytest.mark.slow
def test_a_run_reads_each_file_once_and_keeps_the_warehouse_open(trained, calls, from_inbox):
    extract = (trained.folder / "current.csv").rename(
        trained.workspace / ("inbox" if from_inbox else "") / "2026-01.csv"
    )
    trained("run", *([] if from_inbox else [extract]), CHURN_SCHEDULE__SETTLE_SECONDS="0")
    assert (trained.workspace / "out/2026-01/targets.csv").exists()
    del calls[":memory:"]
    # One look at the warehouse's format, which must not write, and one connection to work on.
    assert calls == {"churn.yml": 1, "mlflow.yml": 1, "2026-01.csv": 1, "examined": 1, "warehouse.duckdb": 2}


def test_a_flow_refuses_what_its_command_refuses(trained):
    from flows.monthly import monthly

    before = (trained.folder / "current.csv").read_bytes()
    with chdir(trained.folder), environment(), pytest.raises(InputError, match="would overwrite the extract"):
        monthly.fn(["current.csv"], out="current.csv")
    assert (trained.folder / "current.csv").read_bytes() == before
    assert len(trained("status", "--json").json["months"]) == 1


def test_threads_take_turns_and_the_later_one_sees_what_the_earlier_learnt(tmp_path):
    first, second = Workspace(tmp_path), Workspace(tmp_path)
    assert second.settings.data.id is None
    seen = []

    def follow():
        with second.lock():
            seen.append(second.settings.data.id)

    with first.lock():
        (thread := threading.Thread(target=follow)).start()
        thread.join(0.5)
        assert thread.is_alive()
        first.create()
        first.save_contract(Contract(id="msisdn"))
    thread.join()
    assert seen == ["msisdn"]


def test_a_failed_step_leaves_the_next_one_a_working_warehouse(tmp_path):
    ws = Workspace(tmp_path)
    with ws.lock():
        with pytest.raises(duckdb.Error), ws.open() as db:
            run(db, "begin; select error('as if the disk were full')")
        with ws.open() as db:
            assert list_snapshots(db) == []
    assert {path.name for path in tmp_path.iterdir()} - {".lock"} == {"warehouse.duckdb"}
