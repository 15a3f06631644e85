"""Every flow as a deployment. Run as a module, this is the process that carries out their runs."""

import asyncio
import sys
from datetime import UTC, datetime
from typing import cast
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas import FlowRun, State
from prefect.client.schemas.filters import FlowRunFilter
from prefect.deployments.runner import RunnerDeployment
from prefect.runner import Runner
from prefect.schedules import Cron
from prefect.states import AwaitingRetry, Crashed
from prefect.types.entrypoint import EntrypointType

from flows.backtest import backtest
from flows.contacts import contacts
from flows.ingest import ingest
from flows.monthly import monthly
from flows.outcomes import outcomes
from flows.scheduled import scheduled
from flows.score import score
from flows.train import train
from flows.workspace.folder import Workspace

FLOWS = (scheduled, monthly, ingest, outcomes, contacts, train, score, backtest)


def run_deployments(ws: Workspace, announcement: str) -> None:
    """Register the deployments, print `announcement`, and carry out runs one at a time, oldest first."""
    settings = ws.settings.schedule
    cron = (
        [Cron(settings.cron, timezone=settings.timezone, parameters={"wait": True})] if settings.cron else []
    )
    # Pausing on shutdown would delete the runs that have to catch up after downtime.
    runner = Runner(name="churn", limit=1, pause_on_shutdown=False, prefetch_seconds=0)
    ids = {}
    for flow in FLOWS:
        deployment = flow.to_deployment(
            ws.tracking.model_name,
            schedules=cron if flow is scheduled else [],
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        # Prefect's annotations do not say that these two return their results when called synchronously.
        ids[flow.name] = cast(UUID, runner.add_deployment(cast(RunnerDeployment, deployment)))
    with get_client(sync_client=True) as client:
        for run in _unfinished(client, "deployment_id", list(ids.values())):
            resume = run.deployment_id == ids[scheduled.name] and run.run_count <= settings.retries + 1
            _settle_interrupted(client, run, resume)
    print(announcement, flush=True)
    asyncio.run(runner.start())


def _unfinished(client: SyncPrefectClient, field: str, ids: list[UUID]) -> list[FlowRun]:
    wanted = {field: {"any_": ids}, "state": {"type": {"any_": ["PENDING", "RUNNING"]}}}
    return client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(wanted))


def _settle_interrupted(client: SyncPrefectClient, run: FlowRun, resume: bool) -> None:
    """Close or resume a run that the last `churn serve` left, or it would show as running for ever."""
    for subflow in _unfinished(client, "parent_flow_run_id", [run.id]):
        _settle_interrupted(client, subflow, resume=False)
    message = "`churn serve` stopped during this run."
    again: State = AwaitingRetry(scheduled_time=run.expected_start_time or datetime.now(UTC), message=message)
    client.set_flow_run_state(run.id, again if resume else Crashed(message=message), force=True)


if __name__ == "__main__":
    run_deployments(Workspace.locate(), announcement=sys.argv[1])
