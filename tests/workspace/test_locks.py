import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from c45core.workspace.folder import Workspace
from c45core.workspace.locks import WRITER_PENDING, BusyError, read_session

ENDLESS = "select max(hash(range)) from range(100000000000)"


def test_a_run_ends_a_pages_query_and_can_write(awkward):
    has_begun = threading.Event()

    def page():
        with read_session(awkward, interruptible=True) as db:
            has_begun.set()
            db.fetch("engine/tables.selected", select=ENDLESS)

    with ThreadPoolExecutor() as pool:
        looking = pool.submit(page)
        assert has_begun.wait(60)
        start = time.monotonic()
        with Workspace(awkward).open() as db:
            db.local.store_records("draws", {"month": "2026-03"}, [])
        assert time.monotonic() - start < 10
        assert isinstance(looking.exception(), BusyError)
    assert not (awkward / WRITER_PENDING).exists()


def test_readers_stay_away_from_a_waiting_run_but_not_from_one_that_was_killed(awkward):
    (awkward / WRITER_PENDING).touch()
    with pytest.raises(BusyError), read_session(awkward):
        pass
    os.utime(awkward / WRITER_PENDING, (time.time() - 5,) * 2)
    with read_session(awkward) as db:
        assert len(db.records("snapshots")) == 3
