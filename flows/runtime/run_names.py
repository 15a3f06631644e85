"""Every run is named by its flow and its subject, such as `monthly 2026-08`.

Prefect does not record whether a run's first name was typed or generated, so that name is always replaced.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field

from prefect.client.orchestration import get_client
from prefect.client.schemas import FlowRun
from prefect.context import FlowRunContext

from c45core.errors import InputError
from c45core.reading.months import parse_month


@dataclass
class OpenRun:
    flow: str
    record: FlowRun
    subject: str | None  # a month, or the name of a log or a trial
    logged: set[str] = field(default_factory=set)  # the results that are already in the run's log

    @property
    def name(self) -> str:
        return f"{self.flow} {self.subject}" if self.subject else self.flow


_open: ContextVar[tuple[OpenRun, ...]] = ContextVar("open_runs", default=())


def open_runs() -> tuple[OpenRun, ...]:
    """Return the runs of this package's flows that enclose the caller, the outermost first."""
    return _open.get()


@contextmanager
def opened_run() -> Iterator[OpenRun]:
    """Add the current flow run to `open_runs` for the length of the block."""
    token = _open.set((*open_runs(), run := _starting_run()))
    try:
        yield run
    finally:
        _open.reset(token)


def first_name() -> str:
    """Return the name that follows from the flow's parameters. Prefect calls this before the flow begins."""
    return _starting_run().name


def name_run(subject: str) -> None:
    """Rename the current run, once its subject is known."""
    if not open_runs():
        return
    run = open_runs()[-1]
    run.subject = subject
    if run.record.name != run.name:
        run.record.name = run.name
        with get_client(sync_client=True) as client:
            client.set_flow_run_name(run.record.id, run.name)


def _starting_run() -> OpenRun:
    context = FlowRunContext.get()
    assert context is not None and context.flow is not None and context.flow_run is not None
    parameters = context.parameters or {}
    subject = parameters.get("name") or parameters.get("month") or parameters.get("default_month")
    if subject and not parameters.get("name"):
        with suppress(InputError):  # The month may be the name of an undated extract.
            subject = parse_month(str(subject))
    inherited = open_runs()[-1].subject if open_runs() else None
    return OpenRun(context.flow.name, context.flow_run, subject or inherited)
