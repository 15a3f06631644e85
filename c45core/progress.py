"""How far a long step has come. Reporting it does nothing unless a listener follows the step."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class _Stage:
    """A part of a step. Its `position`, `start` and `size` are shares of the whole step."""

    listener: Callable[[float], None]
    position: float
    start: float
    size: float
    units: float | None

    def move_to(self, share: float) -> None:
        self.position = max(self.position, min(share, self.start + self.size))
        self.listener(self.position)


_current: ContextVar[_Stage | None] = ContextVar("stage", default=None)


def follow(listener: Callable[[float], None]) -> None:
    """Begin a step. `listener` is called with the share that is done, whenever that grows."""
    reported = 0.0

    def report_growth(share: float) -> None:
        nonlocal reported
        if share > reported:
            listener(reported := share)

    _current.set(_Stage(report_growth, 0, 0, 1, None))


@contextmanager
def stage(share: float, units: float | None = None) -> Iterator[None]:
    """The block is the next `share` of the stage around it. Within it, `reach` counts up to `units`."""
    if (outer := _current.get()) is None:
        yield
        return
    size = min(share * outer.size, outer.start + outer.size - outer.position)
    token = _current.set(_Stage(outer.listener, outer.position, outer.position, size, units))
    try:
        yield
    finally:
        _current.reset(token)
    outer.move_to(outer.position + size)


def reach(done: float) -> None:
    """Report that so many of the current stage's units are done."""
    if (current := _current.get()) and current.units:
        current.move_to(current.start + current.size * done / current.units)


def notify(text: str) -> None:
    """Print a line for the person at the terminal. It does not reach the run history."""
    print(text, file=sys.stderr, flush=True)
