"""Making Ctrl-C stop a query. Python's handler runs only once DuckDB returns, which may take minutes."""

import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from c45core.engine.database import Database

STOPPING = {signal.SIGINT, signal.SIGTERM}


@contextmanager
def interruptible(db: Database) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield  # Signals go to the main thread.
        return
    listener, sender = socket.socketpair()
    sender.setblocking(False)
    arrived: set[int] = set()

    def watch() -> None:
        with listener:
            while numbers := listener.recv(64):
                arrived.update(numbers)
                if STOPPING.intersection(numbers):
                    db.local.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    # Python writes a signal's number there as it arrives, whatever the main thread is doing.
    before = signal.set_wakeup_fd(sender.fileno())
    try:
        yield
    finally:
        signal.set_wakeup_fd(before)
        sender.close()
        watcher.join()
        # A library may have swallowed Python's own exception, or turned it into a failure to score past.
        if signal.SIGINT in arrived:
            raise KeyboardInterrupt
