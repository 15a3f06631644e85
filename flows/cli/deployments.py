"""Every flow as a deployment. Run as a module, this is the process that executes their runs."""

import asyncio
import os
from typing import Any, cast
from uuid import UUID

from prefect import Flow
from prefect.client.orchestration import get_client
from prefect.deployments.runner import RunnerDeployment
from prefect.runner import Runner
from prefect.schedules import Cron
from prefect.types.entrypoint import EntrypointType

from c45core.workspace.folder import Workspace
from flows.backtest import backtest
from flows.contacts import contacts
from flows.deliver import deliver
from flows.events import events
from flows.forecast import forecast
from flows.ingest import ingest
from flows.join import join
from flows.monthly import monthly
from flows.outcomes import outcomes
from flows.runtime.failed_runs import close_killed_run, unfinished_runs
from flows.runtime.processes import ANNOUNCEMENT
from flows.scheduled import scheduled
from flows.score import score
from flows.subscriptions import subscriptions
from flows.train import train
from flows.trial import trial

DESCRIPTIONS: dict[Flow[..., Any], str] = {
    scheduled: "Use it to run every month that is in the inbox now, without waiting for the schedule.",
    monthly: "Use it to run one month in full from files or a database that you name.",
    ingest: "Use it to load extracts with no training or scoring, such as past months.",
    subscriptions: "Use it to load an export of subscriptions or invoices, before the month is run.",
    events: "Use it to load a log of top-ups, calls or complaints, before the month is run.",
    join: "Use it to add the columns of another table, such as customers or monthly usage, by id.",
    outcomes: "Use it once you know who left, to measure the month's scores and its campaign.",
    contacts: "Use it after the calls, to record who was really contacted and with which offer.",
    trial: "Use it to learn from a past randomised campaign whom each offer keeps.",
    train: "Use it to try another kind of model. A monthly run trains by itself when outcomes are new.",
    score: "Use it to write a stored month's scores, list and report again, as after a rollback.",
    deliver: "Use it to send a month's targets or scores to the CRM's table, or to repeat a failed delivery.",
    forecast: "Use it to forecast each subscriber's lifetime and value, and the coming months' revenue.",
    backtest: "Use it to see how the model would have done in past months. The champion stays.",
}


def describe_schedule(ws: Workspace, is_scheduled: bool) -> str:
    settings = ws.settings.schedule
    setting = (
        "It is set under **schedule** in the workspace's churn.yml, and read when **churn serve** starts."
    )
    if not is_scheduled:
        return (
            f"It runs only when started. The schedule is on **scheduled/{ws.tracking.model_name}**. {setting}"
        )
    if not settings.cron:
        return f"The schedule is off. {setting}"
    return f"The schedule is on this deployment. {setting}"


def run_deployments(ws: Workspace, announcement: str) -> None:
    """Register the deployments, print `announcement`, and execute runs one at a time, oldest first."""
    settings = ws.settings.schedule
    cron = (
        [Cron(settings.cron, timezone=settings.timezone, parameters={"wait": True})] if settings.cron else []
    )
    # Pausing on shutdown would delete the runs that have to catch up after downtime.
    runner = Runner(name="churn", limit=1, pause_on_shutdown=False, prefetch_seconds=0)
    ids = {}
    for flow, description in DESCRIPTIONS.items():
        deployment = flow.to_deployment(
            ws.tracking.model_name,
            description=f"{description}\n\n{describe_schedule(ws, flow is scheduled)}",
            schedules=cron if flow is scheduled else [],
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        # Prefect's annotations do not say that these two return their results when called synchronously.
        ids[flow.name] = cast(UUID, runner.add_deployment(cast(RunnerDeployment, deployment)))
    with get_client(sync_client=True) as client:
        for run in unfinished_runs(client, "deployment_id", list(ids.values())):
            resume = run.deployment_id == ids[scheduled.name] and run.run_count <= settings.retries + 1
            close_killed_run(client, run, "`churn serve` stopped during this run.", resume)
    print(announcement, flush=True)
    asyncio.run(runner.start())


if __name__ == "__main__":
    run_deployments(Workspace.locate(), announcement=os.environ.pop(ANNOUNCEMENT))
