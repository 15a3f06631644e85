"""Closing the runs whose process was killed, which Prefect would show as running for ever."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from uuid import UUID

from filelock import FileLock, Timeout
from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas import FlowRun, State
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.runtime import deployment, flow_run
from prefect.states import AwaitingRetry, Crashed

from c45core.warehouse.connection import is_writable
from flows.workspace.folder import Workspace

UNFINISHED = {"type": {"any_": ["PENDING", "RUNNING"]}}


@contextmanager
def watched_run() -> Iterator[None]:
    """Hold a lock under the run's id. One that lies there unheld is that of a run which was killed."""
    ws = Workspace.locate(flow_run.parameters.get("workspace"))
    # `churn serve` settles the runs of deployments itself, and a refused first run must leave no folder.
    if (
        flow_run.parent_flow_run_id
        or deployment.id
        or not (ws.churn_yml.exists() and is_writable(ws.visit.lock))
    ):
        yield
        return
    folder = ws.prefect / "running"
    folder.mkdir(parents=True, exist_ok=True)
    for other in folder.glob("*.id"):
        _close_if_killed(other)
    own = folder / f"{flow_run.id}.id"
    with FileLock(own.with_suffix(".lock")):
        own.touch()
        try:
            yield
        finally:
            _remove(own)


def unfinished_runs(client: SyncPrefectClient, field: str, ids: list[UUID]) -> list[FlowRun]:
    wanted = FlowRunFilter.model_validate({field: {"any_": ids}, "state": UNFINISHED})
    return client.read_flow_runs(flow_run_filter=wanted)


def settle_killed(client: SyncPrefectClient, run: FlowRun, message: str, resume: bool = False) -> None:
    for subflow in unfinished_runs(client, "parent_flow_run_id", [run.id]):
        settle_killed(client, subflow, message)
    steps = TaskRunFilter.model_validate({"flow_run_id": {"any_": [run.id]}, "state": UNFINISHED})
    for step in client.read_task_runs(task_run_filter=steps):
        client.set_task_run_state(step.id, Crashed(message=message), force=True)
    again: State = AwaitingRetry(scheduled_time=run.expected_start_time or datetime.now(UTC), message=message)
    client.set_flow_run_state(run.id, again if resume else Crashed(message=message), force=True)


def _close_if_killed(mark: Path) -> None:
    with suppress(Timeout), FileLock(mark.with_suffix(".lock"), timeout=0):
        with get_client(sync_client=True) as client:
            for run in unfinished_runs(client, "id", [UUID(mark.stem)]):
                settle_killed(client, run, "Its process was killed.")
        _remove(mark)


def _remove(mark: Path) -> None:
    mark.unlink(missing_ok=True)
    mark.with_suffix(".lock").unlink(missing_ok=True)
