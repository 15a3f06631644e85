"""The settings of outcomes that a run writes to churn.yml, once its input is accepted."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from c45core.models.versions import list_versions
from c45core.outcomes.activity import main_logs
from c45core.outcomes.months import list_outcomes
from c45core.outcomes.sources import Silence
from c45core.warehouse.logs import list_logs
from c45core.workspace.folder import Workspace
from c45core.workspace.layers import Layer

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
        ws.save_flags("outcomes", name)


def with_pending_flags(flags: Layer) -> Layer:
    """Add the flags of the calling flow, which are not in churn.yml yet."""
    pending = _pending.get()
    return flags if pending is None else flags | {"outcomes": pending}


def remember_activity(ws: Workspace) -> None:
    """Write down which logs are activity, so that a log that is added later never changes who left."""
    if _is_activity_open(ws):
        with ws.open() as db:
            names = main_logs(db)
        if names or ws.settings.outcomes.active:
            ws.save_settings("outcomes", {"activity": names})


def keep_released_activity(ws: Workspace) -> None:
    """Release 0.1 took every log as activity without writing that down. Its models learnt from them all."""
    if _is_activity_open(ws) and ws.churn_yml.exists():
        with ws.open() as db:
            is_by_silence = any(one.source == Silence.name and one.is_known for one in list_outcomes(db))
            if is_by_silence and list_versions(db):
                ws.save_settings("outcomes", {"activity": [*list_logs(db)]})


def _is_activity_open(ws: Workspace) -> bool:
    return ws.settings.outcomes.silent_months is not None and ws.settings.outcomes.activity is None
