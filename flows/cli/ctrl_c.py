"""Making Ctrl-C reliable. Python drops an exception that is raised in a finaliser, even KeyboardInterrupt."""

import sys
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer

SECONDS_TO_LEAVE_FINALISER = 0.02


@contextmanager
def repeating_dropped_interrupts() -> Iterator[None]:
    report = sys.unraisablehook

    def on_dropped(dropped: "sys.UnraisableHookArgs") -> None:
        if issubclass(dropped.exc_type, KeyboardInterrupt):
            Timer(SECONDS_TO_LEAVE_FINALISER, interrupt_main).start()
        else:
            report(dropped)

    sys.unraisablehook = on_dropped
    try:
        yield
    finally:
        sys.unraisablehook = report
