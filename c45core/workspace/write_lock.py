"""A run's turn in a workspace. While it waits, it knocks, so that a page can give way."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

LOCK, KNOCK = ".lock", ".knock"
POLL_SECONDS = 0.05
QUIET_POLLS = 6
# A knock fades, since whoever knocked may have been killed.
KNOCK_SECONDS = 1


@contextmanager
def write_lock(root: Path, on_long_wait: Callable[[], None]) -> Iterator[None]:
    lock = FileLock(root / LOCK)
    for polls in count():
        with suppress(Timeout):
            held = lock.acquire(timeout=0)
            break
        with suppress(OSError):  # On a full disk the run just waits.
            (root / KNOCK).touch()
        if polls == QUIET_POLLS:
            on_long_wait()
        time.sleep(POLL_SECONDS)
    with held:
        (root / KNOCK).unlink(missing_ok=True)
        yield


def is_run_waiting(root: Path) -> bool:
    try:
        return abs(time.time() - (root / KNOCK).stat().st_mtime) < KNOCK_SECONDS
    except FileNotFoundError:
        return False
