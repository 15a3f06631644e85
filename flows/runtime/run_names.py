"""Runs are named by their flow and what they are about, such as `monthly 2026-08`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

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
    logged: set[str] = field(default_factory=set)


_open: ContextVar[tuple[OpenRun, ...]] = ContextVar("open_runs", default=())


def open_runs() -> tuple[OpenRun, ...]:
    """The runs of our own flows that the caller is within, the outermost first."""
    return _open.get()


@contextmanager
def opened_run() -> Iterator[OpenRun]:
    token = _open.set((*open_runs(), run := _starting_run()))
    try:
        yield run
    finally:
        _open.reset(token)


def first_name() -> str:
    """Prefect asks for it before the flow begins. A name that somebody chose stays."""
    run = _starting_run()
    return _name(run) if _is_made_up(run.record.name) else run.record.name


def name_run(subject: str) -> None:
    """Say what the current run has turned out to be about."""
    if not open_runs():
        return
    run = open_runs()[-1]
    before, run.subject = _name(run), subject
    if run.record.name == before != _name(run):
        run.record.name = _name(run)
        with get_client(sync_client=True) as client:
            client.set_flow_run_name(run.record.id, run.record.name)


def _starting_run() -> OpenRun:
    context = FlowRunContext.get()
    assert context is not None and context.flow is not None and context.flow_run is not None
    parameters = context.parameters or {}
    subject = parameters.get("name") or parameters.get("month") or parameters.get("default_month")
    if subject and not parameters.get("name"):
        with suppress(InputError):  # It may name an undated extract.
            subject = parse_month(str(subject))
    inherited = open_runs()[-1].subject if open_runs() else None
    return OpenRun(context.flow.name, context.flow_run, subject or inherited)


def _name(run: OpenRun) -> str:
    return f"{run.flow} {run.subject}" if run.subject else run.flow


def _is_made_up(name: str) -> bool:
    """Prefect does not record who named a run, but its own names end in one of coolname's animals."""
    return "-" in name and " " not in name and name.rpartition("-")[2] in _animals()


@cache
def _animals() -> frozenset[str]:
    lists = [file for file in files("coolname.data").iterdir() if file.name.startswith("animal")]
    return frozenset(word for file in lists for word in file.read_text(encoding="utf-8").split())
