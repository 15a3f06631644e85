"""Notifying the operator of a failed run, and closing killed runs, which Prefect would show as running."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import UUID

from filelock import FileLock, Timeout
from prefect import Flow
from prefect.blocks.core import Block
from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas import FlowRun, State
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.states import AwaitingRetry, Crashed
from prefect.utilities.urls import url_for

from c45core.warehouse.connection import is_writable
from c45core.wording import tr
from c45core.workspace.folder import Workspace
from flows.display.console import tell
from flows.runtime.prefect_internals import is_interrupted

UNFINISHED = {"type": {"any_": ["PENDING", "RUNNING"]}}


def on_failure(flow: Flow[..., Any], flow_run: FlowRun, state: State) -> None:
    """Send the failure's message from the run history through the block that `schedule.notify` names."""
    # A parent reports its subflow's failure. The exception is training, after which the parent goes on.
    if flow_run.parent_task_run_id is not None and not (flow.name == "train" and state.is_failed()):
        return
    if is_interrupted(state):
        return  # The user who pressed Ctrl-C needs no notification.
    ws = Workspace.locate(flow_run.parameters.get("workspace"))
    subject = f"churn: the {flow.name} run {flow_run.name} {(state.name or 'failed').lower()}"
    if flow_run.deployment_id is not None:
        tell(f"{subject}. {state.message}")
    block_name = ws.settings.schedule.notify
    if block_name is None:
        return
    lines = [state.message, f"Workspace: {ws.root}", url_for(flow_run)]
    try:
        block: Any = Block.load(block_name)
        with block.raise_on_failure():  # Otherwise Slack's and Teams' blocks ignore a failure.
            block.notify("\n".join(filter(None, lines)), subject=subject)
    except Exception as error:
        # Only the error's type is shown, because its text can hold a webhook's secret address.
        tell(tr("notification_failed", block=block_name, error=type(error).__name__))


@contextmanager
def watched_run(run: FlowRun, ws: Workspace) -> Iterator[None]:
    """Keep a locked marker file while the run lasts, and close the runs whose markers are not locked."""
    # A subflow is closed with its parent, and `churn serve` closes the runs of deployments.
    is_closed_elsewhere = run.parent_task_run_id or run.deployment_id
    # A first run that is refused must leave no folder behind.
    if is_closed_elsewhere or not (ws.churn_yml.exists() and is_writable(ws.session.lock_file)):
        yield
        return
    folder = ws.prefect / "running"
    folder.mkdir(parents=True, exist_ok=True)
    for other in folder.glob("*.id"):
        _close_if_killed(other)
    marker = folder / f"{run.id}.id"
    with FileLock(marker.with_suffix(".lock")):
        marker.touch()
        try:
            yield
        finally:
            _remove(marker)


def unfinished_runs(client: SyncPrefectClient, field: str, ids: list[UUID]) -> list[FlowRun]:
    condition = FlowRunFilter.model_validate({field: {"any_": ids}, "state": UNFINISHED})
    return client.read_flow_runs(flow_run_filter=condition)


def close_killed_run(client: SyncPrefectClient, run: FlowRun, message: str, resume: bool = False) -> None:
    """Mark a run's subflows and tasks as crashed, and the run itself too, unless it is to resume."""
    for subflow in unfinished_runs(client, "parent_flow_run_id", [run.id]):
        close_killed_run(client, subflow, message)
    steps = TaskRunFilter.model_validate({"flow_run_id": {"any_": [run.id]}, "state": UNFINISHED})
    for step in client.read_task_runs(task_run_filter=steps):
        client.set_task_run_state(step.id, Crashed(message=message), force=True)
    retry: State = AwaitingRetry(scheduled_time=run.expected_start_time or datetime.now(UTC), message=message)
    client.set_flow_run_state(run.id, retry if resume else Crashed(message=message), force=True)


def _close_if_killed(marker: Path) -> None:
    with suppress(Timeout), FileLock(marker.with_suffix(".lock"), timeout=0):
        with get_client(sync_client=True) as client:
            for run in unfinished_runs(client, "id", [UUID(marker.stem)]):
                close_killed_run(client, run, "Its process was killed.")
        _remove(marker)


def _remove(marker: Path) -> None:
    marker.unlink(missing_ok=True)
    marker.with_suffix(".lock").unlink(missing_ok=True)
