"""Background threads that work while the main thread runs a query."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from threading import Event, Thread

import pyarrow as pa

from c45core.engine.database import Transform

MAX_THREADS = 4  # each holds a batch in memory


def map_in_threads(transform: Transform, batches: pa.RecordBatchReader) -> Iterator[pa.Table]:
    """Yield the transformed batches in their original order. Only a few are in memory at a time."""
    threads = min(os.cpu_count() or 1, MAX_THREADS)
    pending: deque[Future[pa.Table]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for batch in batches:
            pending.append(pool.submit(transform, pa.Table.from_batches([batch])))
            if len(pending) > threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


@contextmanager
def repeating(action: Callable[[], None], seconds: float) -> Iterator[None]:
    """Call `action` at this interval, in another thread, while the block runs."""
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
