"""The flow that takes the inbox, month by month, and waits for an extract that is late."""

from datetime import UTC, datetime, timedelta
from typing import NoReturn

import duckdb
from prefect import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.exceptions import Abort
from prefect.runtime import deployment, flow_run
from prefect.states import AwaitingRetry
from pydantic import BaseModel, ConfigDict

from c45core.errors import InputError, SettingsError
from c45core.outcomes.settings import LabelMeaning
from c45core.pipeline.contacts import ContactsRequest
from c45core.pipeline.context import RunContext
from c45core.pipeline.events import EventsRequest
from c45core.pipeline.join import JoinRequest
from c45core.pipeline.monthly import MonthlyRequest
from c45core.pipeline.scheduled import (
    BatchRequest,
    BatchResult,
    ScheduledRequest,
    ScheduledResult,
    archive_batch,
    batch_request,
    can_reject_files,
    final_request,
    newest_month,
    reject_batch,
    scan_inbox,
)
from c45core.pipeline.subscriptions import SubscriptionsRequest
from c45core.reading.months import parse_month
from c45core.tree.model import Mode
from c45core.wording import Message, tr
from c45core.workspace.settings import Engine, Models, ScheduleSettings
from flows.contacts import contacts
from flows.display.console import tell
from flows.display.errors import RejectedFilesError, full_text, is_system_error, original, safe_message
from flows.events import events
from flows.join import join
from flows.monthly import monthly
from flows.outcomes import outcomes
from flows.runtime.decorators import churn_flow, open_run, subflow
from flows.runtime.run_names import name_run
from flows.settings import ReadingFlags
from flows.subscriptions import subscriptions


class RunOptions(BaseModel):
    """The parameters of the monthly flow. The form of its own deployment explains each of them."""

    model_config = ConfigDict(extra="forbid")

    reading: ReadingFlags | None = None
    mode: Mode | None = None
    models: Models | None = None
    out: str | None = None
    min_votes: int | str | None = None
    replace: bool = False
    confirm: bool = False
    silent_months: int | None = None
    trends: bool | None = None
    eligible: str | None = None
    horizon: int | None = None
    label_means: LabelMeaning | None = None
    engine: Engine = "duckdb"
    table: str | None = None


@churn_flow("scheduled")
def scheduled(
    month: str | None = None,
    options: RunOptions | None = None,
    wait: bool = False,
    workspace: str | None = None,
) -> ScheduledResult:
    """Take what is in the inbox, oldest month first, and then the database or Spark table in churn.yml.

    Args:
        month: The month that is expected, such as 2026-03, though a file's own month wins. If it is empty,
            the month before this run's scheduled time is expected.
        options: The parameters of the monthly flow, for each month that is found.
        wait: If the expected month has not arrived, look again later, as `schedule` in churn.yml says.
        workspace: The workspace's folder. Leave it empty for the one that is served.
    """
    request = ScheduledRequest(month, MonthlyRequest(**dict(options or RunOptions())), wait)
    with open_run(request, workspace) as context:
        schedule = context.settings.schedule
        expected = parse_month(month) if month else schedule.expected_month(flow_run.scheduled_start_time)
        name_run(expected)
        scan = scan_inbox(context, request, expected, lambda: _is_later_run_due(schedule, expected))
        runs, rejections = [], []
        for key in scan.ready:
            files = scan.batches[key]
            try:
                run = _run_batch(context, batch_request(request, key, files))
                archive_batch(context, files)
                runs.append(run)
            except Exception as error:
                if not (_is_fault_of_files(error) and can_reject_files(context)):
                    raise
                folder = reject_batch(context, files, full_text(error))
                names = ", ".join(file.path.name for file in files)
                values = {"files": names, "folder": folder, "error": safe_message(error)}
                rejections.append(Message("inbox_rejected", values))
        if final := final_request(context, request, scan, runs, any_rejected=bool(rejections)):
            runs.append(subflow(monthly, context, final))
        newest = newest_month(context)

    result = ScheduledResult(scan, runs, scan.messages(newest))
    name_run(result.month)
    if rejections:
        raise RejectedFilesError(result if runs else None, [*rejections, *result.errors])
    if wait and deployment.id is not None and not result.errors and (missing := scan.what_is_missing(newest)):
        _retry_later(context, missing)
    return result


def _run_batch(context: RunContext, request: BatchRequest) -> BatchResult:
    match request:
        case MonthlyRequest():
            return subflow(monthly, context, request)
        case EventsRequest():
            return subflow(events, context.without_flags(), request)
        case SubscriptionsRequest():
            return subflow(subscriptions, context.without_flags(), request)
        case JoinRequest():
            return subflow(join, context.without_flags(), request)
        case ContactsRequest():
            return subflow(contacts, context.without_flags(), request)
    # A list of leavers is recorded for this run's horizon, which must then be remembered.
    result = subflow(outcomes, context, request)
    context.workspace.save_flags("outcomes", "silent_months", "horizon", "label_means")
    return result


def _is_fault_of_files(error: Exception) -> bool:
    """After a fault of the settings, the disk or a server, the files stay in the inbox."""
    error = original(error)
    is_elsewhere = isinstance(error, SettingsError) or is_system_error(error)
    return isinstance(error, ValueError | duckdb.Error) and not is_elsewhere


def _is_later_run_due(schedule: ScheduleSettings, expected: str) -> bool:
    """Return whether this deployment has an overdue run for a later month."""
    if deployment.id is None:
        return False
    due = {
        "deployment_id": {"any_": [deployment.id]},
        "state": {"type": {"any_": ["SCHEDULED"]}},
        "expected_start_time": {"before_": datetime.now(UTC)},
    }
    with get_client(sync_client=True) as client:
        runs = client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(due))
    times = [run.expected_start_time for run in runs if run.expected_start_time]
    return any(schedule.expected_month(time) > expected for time in times)


def _retry_later(context: RunContext, missing: Message) -> NoReturn:
    """Hand this run back to the schedule. Unlike sleeping, that lets other runs by and outlasts a restart."""
    schedule = context.settings.schedule
    if flow_run.run_count > schedule.retries:
        raise InputError(
            "inbox_gave_up", number=flow_run.run_count, inbox=context.workspace.inbox, missing=missing
        )
    message = tr("inbox_waiting", missing=missing, number=flow_run.run_count, count=schedule.retries + 1)
    tell(tr("inbox_looking_again", minutes=schedule.retry_minutes, state=message))
    then = datetime.now(UTC) + timedelta(minutes=schedule.retry_minutes)
    with get_client(sync_client=True) as client:
        client.set_flow_run_state(
            flow_run.id, AwaitingRetry(scheduled_time=then, message=message), force=True
        )
    raise Abort(message)
