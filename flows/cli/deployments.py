"""Every flow as a deployment. Run as a module, this is the process that carries out their runs."""

import asyncio
import os
from typing import cast
from uuid import UUID

from prefect.client.orchestration import get_client
from prefect.deployments.runner import RunnerDeployment
from prefect.runner import Runner
from prefect.schedules import Cron
from prefect.types.entrypoint import EntrypointType

from flows.backtest import backtest
from flows.contacts import contacts
from flows.events import events
from flows.ingest import ingest
from flows.monthly import monthly
from flows.outcomes import outcomes
from flows.runtime.killed_runs import settle_killed, unfinished_runs
from flows.runtime.processes import ANNOUNCEMENT
from flows.scheduled import scheduled
from flows.score import score
from flows.train import train
from flows.trial import trial
from flows.workspace.folder import Workspace

FLOWS = (scheduled, monthly, ingest, events, outcomes, contacts, trial, train, score, backtest)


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
        for run in unfinished_runs(client, "deployment_id", list(ids.values())):
            resume = run.deployment_id == ids[scheduled.name] and run.run_count <= settings.retries + 1
            settle_killed(client, run, "`churn serve` stopped during this run.", resume)
    print(announcement, flush=True)
    asyncio.run(runner.start())


if __name__ == "__main__":
    run_deployments(Workspace.locate(), announcement=os.environ.pop(ANNOUNCEMENT))
