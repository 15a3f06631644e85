"""The share of a long step that is done. Unless somebody follows it, telling it does nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class _Stage:
    tell: Callable[[float], None]
    at: float  # these three are shares of the whole step
    start: float
    size: float
    units: float | None

    def move_to(self, share: float) -> None:
        self.at = max(self.at, min(share, self.start + self.size))
        self.tell(self.at)


_current: ContextVar[_Stage | None] = ContextVar("stage", default=None)


def follow(tell: Callable[[float], None]) -> None:
    """Begin a step, whose shares `tell` hears as they grow."""
    told = 0.0

    def tell_once(share: float) -> None:
        nonlocal told
        if share > told:
            tell(told := share)

    _current.set(_Stage(tell_once, 0, 0, 1, None))


@contextmanager
def stage(share: float, units: float | None = None) -> Iterator[None]:
    """The block is the next `share` of the stage around it. Within it, `reach` counts up to `units`."""
    if (outer := _current.get()) is None:
        yield
        return
    size = min(share * outer.size, outer.start + outer.size - outer.at)
    token = _current.set(_Stage(outer.tell, outer.at, outer.at, size, units))
    try:
        yield
    finally:
        _current.reset(token)
    outer.move_to(outer.at + size)


def reach(done: float) -> None:
    if (current := _current.get()) and current.units:
        current.move_to(current.start + current.size * done / current.units)
