import time
from threading import Event

import pyarrow as pa

from c45core.engine.threads import map_in_threads, repeating


def test_batches_keep_their_order_whichever_is_done_first():
    def slow_at_first(batch):
        time.sleep(0.05 * (batch["n"][0].as_py() == 0))
        return batch

    rows = pa.table({"n": range(100)})
    assert pa.concat_tables(map_in_threads(slow_at_first, rows.to_reader(7))) == rows


def test_an_action_repeats_only_while_the_block_runs():
    has_run = Event()
    with repeating(has_run.set, 0.001):
        assert has_run.wait(60)
    has_run.clear()
    assert not has_run.wait(0.02)
