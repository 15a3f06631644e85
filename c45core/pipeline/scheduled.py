"""The scheduled run: the files in the inbox are loaded in batches, oldest month first."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import duckdb

from c45core.errors import InputError
from c45core.ingest.extracts import months_in
from c45core.pipeline.contacts import ContactsRequest, ContactsResult
from c45core.pipeline.context import Request, RunContext
from c45core.pipeline.erase import erase_from_loaded_files
from c45core.pipeline.events import EventsRequest, EventsResult
from c45core.pipeline.ingest import IngestResult, current_contract
from c45core.pipeline.join import JoinRequest, JoinResult
from c45core.pipeline.monthly import MonthlyRequest, MonthlyResult
from c45core.pipeline.outcomes import OutcomesRequest, OutcomesResult
from c45core.pipeline.subscriptions import SubscriptionsRequest, SubscriptionsResult
from c45core.reading.months import month_in_name
from c45core.reading.partitions import is_partition
from c45core.warehouse.snapshots import list_snapshots
from c45core.wording import Message, tr
from c45core.workspace.inbox import FileKind, InboxFile, archive, finish_moves, list_inbox, wait_until_copied
from c45core.workspace.layers import Layer

BatchRequest = (
    MonthlyRequest | EventsRequest | ContactsRequest | OutcomesRequest | JoinRequest | SubscriptionsRequest
)
BatchResult = (
    MonthlyResult | EventsResult | ContactsResult | OutcomesResult | JoinResult | SubscriptionsResult
)


@dataclass(frozen=True)
class ScheduledRequest(Request):
    month: str | None = None
    options: MonthlyRequest = field(default_factory=MonthlyRequest)  # for each month, without its files
    wait: bool = False

    def flags(self) -> Layer:
        return self.options.flags()

    def validate(self, context: RunContext) -> None:
        self.options.validate_options(context)


@dataclass(frozen=True, order=True)
class BatchKey:
    """What the files that are loaded together have in common. Keys sort in the order of loading."""

    month: str
    kind: FileKind
    is_month_assumed: bool
    path: str = ""  # Each export and each file of events is a batch, but partition folders are one together.
    join: str = ""  # the name of a joined table


@dataclass(frozen=True)
class InboxScan:
    expected_month: str
    newest_month: str  # that was stored before this run
    batches: dict[BatchKey, list[InboxFile]]  # in the order of loading
    still_copying: list[InboxFile]

    @property
    def ready(self) -> list[BatchKey]:
        """A batch with a file that is still being copied holds up all later ones."""
        copying = set(self.still_copying)
        return [*takewhile(lambda key: copying.isdisjoint(self.batches[key]), self.batches)]

    def what_is_missing(self, newest_month: str) -> Message | None:
        """Say what a scheduled run should wait for, given the newest month that is stored now."""
        if self.still_copying:
            return Message("inbox_incomplete", {"file": self.still_copying[0].path.name})
        # A file's own month wins over the expected one, but correcting an old month does not end the wait.
        is_new = (
            newest_month > self.newest_month
            or BatchKey(newest_month, FileKind.extract, False) in self.batches
        )
        has_arrived = is_new or newest_month >= self.expected_month
        return None if has_arrived else Message("inbox_not_arrived", {"month": self.expected_month})

    def messages(self, newest_month: str) -> list[Message]:
        messages = [Message("still_copying", {"file": file.path.name}) for file in self.still_copying]
        if not self.batches and newest_month == self.newest_month:
            messages.append(Message("inbox_empty", severity="advice"))
        return messages


class ScheduledResult(NamedTuple):
    scan: InboxScan
    runs: list[BatchResult]
    messages: list[Message]

    @property
    def errors(self) -> list[Message]:
        return [error for run in self.runs if isinstance(run, MonthlyResult) for error in run.errors]

    @property
    def month(self) -> str:
        """The last month that was loaded, or else the expected one."""
        return next(reversed(_loaded_months(self.runs)), self.scan.expected_month)


def scan_inbox(
    context: RunContext, request: ScheduledRequest, expected: str, is_later_run_due: Callable[[], bool]
) -> InboxScan:
    """Wait for files that are being copied, and group the inbox's files into batches."""
    inbox, schedule = context.workspace.inbox, context.settings.schedule
    context.progress(tr("progress_inbox", inbox=inbox))
    copied = wait_until_copied(inbox, schedule.settle_seconds)
    finish_moves(inbox)
    batches = defaultdict(list)
    for file in list_inbox(inbox):
        # These come before any month, so that none is scored without them.
        if file.kind in (FileKind.events, FileKind.subscriptions):
            path = file.path.parent if is_partition(file.path.name) else file.path
            batches[BatchKey("", file.kind, False, str(path))].append(file)
            continue
        month = _month_of_file(context, file, can_be_read=file in copied)
        if file.kind is FileKind.join:  # These come before their month's extract, or else before all months.
            batches[BatchKey(month or "", file.kind, False, join=file.path.parent.name)].append(file)
            continue
        # When several missed runs catch up, a file with no month goes to the run that it was written for.
        is_newer = schedule.expected_month(datetime.fromtimestamp(file.written, UTC)) > expected
        if month or request.month is not None or not (is_newer and is_later_run_due()):
            batches[BatchKey(month or expected, file.kind, month is None)].append(file)
    still_copying = [file for files in batches.values() for file in files if file not in copied]
    return InboxScan(expected, newest_month(context), dict(sorted(batches.items())), still_copying)


def batch_request(request: ScheduledRequest, key: BatchKey, files: list[InboxFile]) -> BatchRequest:
    """Return the request that loads a batch."""
    options, paths = request.options, [str(file.path) for file in files]
    arrived = f"{datetime.fromtimestamp(min(file.changed for file in files), UTC):%Y-%m-%d}"
    # A file with no month that missed its own run must not be taken for the next month's.
    if key.is_month_assumed and request.month is None and arrived < f"{key.month}-15":
        raise InputError("inbox_too_early", arrived=arrived, month=key.month)
    if key.kind is FileKind.extract:
        return replace(options, files=paths, default_month=key.month)
    if key.kind is FileKind.events:
        return EventsRequest(
            paths, files[0].path.parent.name, replace=options.replace, confirm=options.confirm
        )
    if key.kind is FileKind.subscriptions:
        return SubscriptionsRequest(paths, replace=options.replace, confirm=options.confirm)
    if key.kind is FileKind.join:
        return JoinRequest(paths, key.join, replace=options.replace)
    if key.is_month_assumed or len(paths) > 1:
        raise InputError("inbox_one_file", kind=key.kind.name)
    if key.kind is FileKind.contacts:
        return ContactsRequest(paths[0], key.month)
    return OutcomesRequest(paths[0], key.month, options.replace, options.confirm)


def archive_batch(context: RunContext, files: list[InboxFile]) -> None:
    inbox = context.workspace.inbox
    if not set(list_inbox(inbox)).issuperset(files):
        raise InputError("inbox_changed")
    erase_from_loaded_files(context.workspace, [file.path for file in files])
    archive(inbox, [file.path for file in files], "done")


def can_reject_files(context: RunContext) -> bool:
    """While nothing describes the extracts yet, an error is the command's fault, and not the files'."""
    contract = context.workspace.saved_settings.data
    return bool(contract.columns or contract.id or contract.label)


def reject_batch(context: RunContext, files: list[InboxFile], reason: str) -> Path:
    """Set the files aside, so that they hold up no later month. Return the folder that they are now in."""
    folder = archive(context.workspace.inbox, [file.path for file in files], "rejected")
    Path(folder, "why.txt").write_text(f"{reason}\n", encoding="utf-8")
    return folder


def final_request(
    context: RunContext,
    request: ScheduledRequest,
    scan: InboxScan,
    runs: list[BatchResult],
    any_rejected: bool,
) -> MonthlyRequest | None:
    """Return the monthly run that is still due: from the database in churn.yml, or after new attributes."""
    newest, is_inbox_done = newest_month(context), not (scan.still_copying or any_rejected)
    if (context.settings.source or context.is_on_cluster) and newest < scan.expected_month and is_inbox_done:
        return replace(request.options, default_month=scan.expected_month)
    has_new_attributes = any(isinstance(run, EventsResult | JoinResult | SubscriptionsResult) for run in runs)
    is_due = has_new_attributes and not _loaded_months(runs)
    return request.options if is_due and (newest or request.options.silent_months) else None


def newest_month(context: RunContext) -> str:
    """Return the newest stored month, or an empty text, which sorts before every month."""
    if not context.workspace.warehouse.exists():
        return ""
    with context.workspace.open() as db:
        return max((snapshot.month or "" for snapshot in list_snapshots(db)), default="")


def _loaded_months(runs: list[BatchResult]) -> list[str]:
    loads = [run.data for run in runs if isinstance(run, MonthlyResult)]
    return [load.loaded.month for load in loads if isinstance(load, IngestResult | SubscriptionsResult)]


def _month_of_file(context: RunContext, file: InboxFile, can_be_read: bool) -> str | None:
    """Return the first month that the file holds or names. Errors are left for the load to report."""
    if can_be_read and file.kind is FileKind.extract:
        workspace, zone = context.workspace, context.settings.schedule.timezone
        with suppress(ValueError, duckdb.Error):
            months = months_in(file.path, current_contract(workspace), workspace.session.inferrer, zone)
            return min(months, default=None)
    with suppress(InputError):
        return month_in_name(file.path.name)
    return None
