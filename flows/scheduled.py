"""The flow that takes the inbox, month by month, and waits for an extract that is late."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NoReturn

import duckdb
from prefect import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.exceptions import Abort
from prefect.runtime import deployment, flow_run
from prefect.states import AwaitingRetry
from pydantic import BaseModel, ConfigDict

from c45core.errors import InputError, SettingsError
from c45core.ingest.extracts import months_in
from c45core.outcomes.settings import LabelMeaning
from c45core.reading.months import month_in_name, parse_month
from c45core.reading.partitions import is_partition
from c45core.tree.model import Mode
from c45core.warehouse.snapshots import list_snapshots
from c45core.workspace.folder import Workspace
from c45core.workspace.inbox import FileKind, InboxFile, archive, finish_moves, list_inbox, wait_until_copied
from flows.contacts import contacts
from flows.display.console import progress, tell
from flows.display.errors import for_the_record, for_the_terminal, is_about_surroundings, original
from flows.display.summary import Summary
from flows.events import events
from flows.monthly import monthly
from flows.outcomes import outcomes
from flows.runtime.decorators import churn_flow
from flows.runtime.run_names import name_run
from flows.workspace.checks import checked_turn
from flows.workspace.loading import current_contract
from flows.workspace.remembering import remembering_outcome_flags
from flows.workspace.settings import Models, ReadingFlags


class RunOptions(BaseModel):
    """What `monthly` is given for each month."""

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


@dataclass(frozen=True, order=True)
class Lot:
    """What the files that are taken together have in common. Lots sort in the order of taking."""

    month: str
    kind: FileKind
    is_assumed: bool
    delivery: str = ""  # each file of events is taken by itself, and a log's partition folders together


@churn_flow("scheduled")
def scheduled(
    month: str | None = None,
    options: RunOptions | None = None,
    wait: bool = False,
    workspace: str | None = None,
) -> Summary:
    """Take what is in the inbox, oldest month first, and then the database in churn.yml if there is one.

    Args:
        month: The month that is expected, such as 2026-03. A file's own month wins. Unset: the month
            before this run's scheduled time.
        options: What the monthly flow is given for each month.
        wait: Look again later, as the schedule settings say, if the expected month has not come.
        workspace: Unset: the one that is served.
    """
    options = options or RunOptions()
    with checked_turn("scheduled", locals()) as ws:
        schedule = ws.settings.schedule
        expected = parse_month(month) if month else schedule.expected_month(flow_run.scheduled_start_time)
        name_run(expected)
        progress(f"Looking in {ws.inbox}")
        settled = wait_until_copied(ws.inbox, schedule.settle_seconds)
        newest_before = _newest_month(ws)
        finish_moves(ws.inbox)
        summary = Summary(facts=[("Expected month", expected)])
        rejections = []
        lots = _lots(ws, settled, expected, month_is_given=month is not None)
        unfinished = [arrival for files in lots.values() for arrival in files if arrival not in settled]
        for lot, files in sorted(lots.items()):
            if not settled.issuperset(files):
                break
            try:
                if lot.is_assumed and month is None:
                    _refuse_leftovers(files, expected)
                summary.extend(_take(ws, lot, files, options))
            except Exception as error:
                if not _would_recur(error):
                    raise
                rejections.append(_reject(ws, files, error))
        if ws.settings.source and _newest_month(ws) < expected and not (unfinished or rejections):
            summary.extend(monthly(default_month=expected, workspace=str(ws.root), **dict(options)))
        elif (
            "events" in summary.data
            and "loads" not in summary.data
            and (_newest_month(ws) or options.silent_months)
        ):
            summary.extend(monthly(workspace=str(ws.root), **dict(options)))
        newest = _newest_month(ws)
        name_run(summary.data.get("month", expected))

    if rejections:
        raise InputError("\n".join([*rejections, *summary.failures]))
    summary.warnings += [
        f"{arrival.path.name} is still being copied. It stays in the inbox, with any later month."
        for arrival in unfinished
    ]
    # A file's own month wins over the expected one, but a correction of an old month does not end the wait.
    took_newest = newest > newest_before or Lot(newest, FileKind.extract, False) in lots
    is_late = newest < expected and not took_newest
    if wait and deployment.id is not None and (is_late or unfinished) and not summary.failures:
        lacking = (
            f"{unfinished[0].path.name} is not complete" if unfinished else f"{expected} has not arrived"
        )
        _look_again(ws, lacking)
    if not lots and newest == newest_before:
        summary.advice.append("There is nothing new in the inbox.")
    return summary


def _lots(
    ws: Workspace, settled: set[InboxFile], expected: str, month_is_given: bool
) -> dict[Lot, list[InboxFile]]:
    lots = defaultdict(list)
    for arrival in list_inbox(ws.inbox):
        if arrival.kind is FileKind.events:  # Before any month, so that none is scored without them.
            delivery = arrival.path.parent if is_partition(arrival.path.name) else arrival.path
            lots[Lot("", arrival.kind, False, str(delivery))].append(arrival)
            continue
        own_month = _own_month(ws, arrival, can_be_read=arrival in settled)
        if own_month or month_is_given or not _is_for_a_later_run(ws, arrival, expected):
            lots[Lot(own_month or expected, arrival.kind, own_month is None)].append(arrival)
    return lots


def _own_month(ws: Workspace, arrival: InboxFile, can_be_read: bool) -> str | None:
    """Return the first month that it holds. A fault is passed over here: taking the file meets it again."""
    if can_be_read and arrival.kind is FileKind.extract:
        with suppress(ValueError, duckdb.Error):
            zone = ws.settings.schedule.timezone
            return min(months_in(arrival.path, current_contract(ws), ws.session.inferrer, zone), default=None)
    with suppress(InputError):
        return month_in_name(arrival.path.name)
    return None


def _is_for_a_later_run(ws: Workspace, arrival: InboxFile, expected: str) -> bool:
    """When several missed runs catch up, a file with no month goes to the one that it was written for."""
    schedule = ws.settings.schedule
    written_for = schedule.expected_month(datetime.fromtimestamp(arrival.written, UTC))
    if deployment.id is None or written_for <= expected:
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


def _refuse_leftovers(files: list[InboxFile], expected: str) -> None:
    """A file with no month that missed its own run must not pass for the next month's."""
    arrived = f"{datetime.fromtimestamp(min(arrival.changed for arrival in files), UTC):%Y-%m-%d}"
    if arrived < f"{expected}-15":
        raise InputError(
            f"It names no month, and arrived on {arrived}: too early to be the extract of {expected}. "
            "Put its month in its name."
        )


def _take(ws: Workspace, lot: Lot, files: list[InboxFile], options: RunOptions) -> Summary:
    paths, root = [str(arrival.path) for arrival in files], str(ws.root)
    if lot.kind is FileKind.extract:
        summary = monthly(paths, default_month=lot.month, workspace=root, **dict(options))
    elif lot.kind is FileKind.events:
        log = files[0].path.parent.name
        summary = events(paths, log, replace=options.replace, confirm=options.confirm, workspace=root)
    elif lot.is_assumed or len(paths) > 1:
        kind = lot.kind.name
        raise InputError(
            f"inbox/{kind} takes one file a month, with the month in its name: {kind}-2026-03.csv."
        )
    elif lot.kind is FileKind.contacts:
        summary = contacts(paths[0], lot.month, workspace=root)
    else:
        with remembering_outcome_flags(ws):  # A list of leavers is recorded for this run's horizon.
            summary = outcomes(paths[0], lot.month, options.replace, options.confirm, workspace=root)
    if not set(list_inbox(ws.inbox)).issuperset(files):
        raise InputError(
            "It changed while it was being loaded, so the month may be incomplete. "
            "Load it again with --replace, and raise schedule.settle_seconds."
        )
    archive(ws.inbox, [arrival.path for arrival in files], "done")
    return summary


def _would_recur(error: Exception) -> bool:
    """Tell a fault of the files from one of the settings, disk or a server, after which they stay."""
    error = original(error)
    is_elsewhere = isinstance(error, SettingsError) or is_about_surroundings(error)
    return isinstance(error, ValueError | duckdb.Error) and not is_elsewhere


def _reject(ws: Workspace, files: list[InboxFile], error: Exception) -> str:
    """Set the files aside, so that they neither hold up later months nor pass for one. Return why."""
    data = ws.saved_settings.data
    if not (data.columns or data.id or data.label):
        # Nothing describes the extracts yet, so it is the command that needs mending, not the files.
        raise error
    folder = archive(ws.inbox, [arrival.path for arrival in files], "rejected")
    Path(folder, "why.txt").write_text(for_the_terminal(error) + "\n", encoding="utf-8")
    names = ", ".join(arrival.path.name for arrival in files)
    return f"Rejected {names} and moved it to {folder}. {for_the_record(error)}"


def _newest_month(ws: Workspace) -> str:
    if not ws.warehouse.exists():
        return ""
    with ws.open() as db:
        return max((snapshot.month or "" for snapshot in list_snapshots(db)), default="")


def _look_again(ws: Workspace, lacking: str) -> NoReturn:
    """Hand this run back to the schedule. Unlike sleeping, that lets other runs by and outlasts a restart."""
    schedule = ws.settings.schedule
    if flow_run.run_count > schedule.retries:
        raise InputError(
            f"Gave up after look {flow_run.run_count} in {ws.inbox}: {lacking}. "
            "Once it is there, retry this run or type `churn run`."
        )
    message = f"{lacking} (look {flow_run.run_count} of {schedule.retries + 1})"
    tell(f"Looking again in {schedule.retry_minutes:g} minutes: {message}")
    then = datetime.now(UTC) + timedelta(minutes=schedule.retry_minutes)
    with get_client(sync_client=True) as client:
        client.set_flow_run_state(
            flow_run.id, AwaitingRetry(scheduled_time=then, message=message), force=True
        )
    raise Abort(message)
