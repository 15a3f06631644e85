"""The settings of outcomes that a run writes to churn.yml, once its input is accepted."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from c45core.workspace.layers import Layer
from flows.workspace.folder import Workspace

_pending: ContextVar[Layer | None] = ContextVar("pending_outcome_flags", default=None)


@contextmanager
def remembering_outcome_flags(ws: Workspace) -> Iterator[None]:
    """Apply this run's flags to the flows within the block, and remember them if the block succeeds."""
    flags = ws.flags.get("outcomes", {})
    token = _pending.set(flags)
    try:
        yield
    finally:
        _pending.reset(token)
    for name in flags:
        ws.remember_flag("outcomes", name)


def with_pending_flags(flags: Layer) -> Layer:
    """Add the flags of the calling flow, which are not in churn.yml yet."""
    pending = _pending.get()
    return flags if pending is None else flags | {"outcomes": pending}
