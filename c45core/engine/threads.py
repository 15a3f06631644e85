"""Work beside the thread that runs the queries."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from threading import Event, Thread

import pyarrow as pa

from c45core.engine.database import Transform

MOST_THREADS = 4  # each holds a batch in memory


def side_by_side(transform: Transform, batches: pa.RecordBatchReader) -> Iterator[pa.Table]:
    """In their order. Only a few batches are in memory at a time."""
    threads = min(os.cpu_count() or 1, MOST_THREADS)
    waiting: deque[Future[pa.Table]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for batch in batches:
            waiting.append(pool.submit(transform, pa.Table.from_batches([batch])))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        yield from (one.result() for one in waiting)


@contextmanager
def repeating(action: Callable[[], None], seconds: float) -> Iterator[None]:
    is_over = Event()

    def repeat() -> None:
        while not is_over.wait(seconds):
            action()

    (thread := Thread(target=copy_context().run, args=[repeat], daemon=True)).start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()
