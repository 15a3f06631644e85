"""`churn events`: a log of top-ups, calls or complaints goes into the warehouse."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from c45core.data.databases import DatabaseSource
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.ingest.event_files import LogLoad
from c45core.ingest.events import EventBatch, load_events
from c45core.ingest.log_coverage import check_through
from c45core.pipeline.context import Request, RunContext
from c45core.pipeline.engines import require_spark
from c45core.pipeline.ingest import has_dry_run, list_sources, with_reading_flags
from c45core.pipeline.outcomes import OutcomeUpdate, RealisedResults
from c45core.pipeline.validation import parse_through
from c45core.reading.names import find_name
from c45core.reading.options import Reading
from c45core.warehouse.contract import Contract, LogSettings
from c45core.warehouse.logs import MAX_LOGS
from c45core.warehouse.snapshots import list_snapshots
from c45core.wording import Message
from c45core.workspace.settings import Engine


@dataclass(frozen=True)
class EventsRequest(Request):
    needs = "other_sources"

    files: list[str] | None = None
    name: str = ""
    id: str | None = None
    time: str | None = None
    through: str | None = None
    database: DatabaseSource | None = None
    replace: bool = False
    confirm: bool = False
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    date_format: str | None = None
    engine: Engine = "duckdb"
    table: str | None = None

    def validate(self, context: RunContext) -> None:
        sources = list_sources(self.files, self.database)
        if (self.engine == "spark") != (self.table is not None) or (self.table and sources):
            raise InputError("events_need_one_source")
        if self.table is not None:
            require_spark(self.table)
        _log_settings(context.settings.data, self)
        check_through(parse_through(self.through), context.settings.schedule.timezone)
        if not (sources or self.table):
            raise InputError("events_need_one_source")
        if sources and has_dry_run(sources):
            with context.workspace.open_dry_run() as db:
                _load(context, db, self)


class EventsResult(NamedTuple):
    batch: EventBatch
    outcomes: OutcomeUpdate
    realised: RealisedResults
    advice: Message | None


def load_log(context: RunContext, request: EventsRequest) -> EventBatch:
    workspace = context.workspace
    with context.open() as db:
        try:
            with db.local.transaction():
                batch, log = _load(context, db, request)
                contract = workspace.saved_settings.data
                # With no extract, the target list's first column is named like the log's id column.
                update = {"logs": contract.logs | {batch.log: log}, "id": contract.id or log.id}
                workspace.save_contract(contract.model_copy(update=update))
        finally:
            workspace.session.inferrer.forget(list_sources(request.files, request.database))
    return batch


def next_step(context: RunContext) -> Message | None:
    """Return advice for a workspace that has logs, but nothing yet that tells who left."""
    settings = context.settings
    if settings.outcomes.silent_months is None and not settings.data.columns:
        return Message("logs_need_outcomes", severity="advice")
    return None


def _load(context: RunContext, db: Database, request: EventsRequest) -> tuple[EventBatch, LogSettings]:
    name, log = _log_settings(context.settings.data, request)
    if (snapshots := list_snapshots(db)) and not any(each.month and each.has_ids for each in snapshots):
        raise InputError("events_need_dated_extracts")
    zone, inferrer = context.settings.schedule.timezone, context.workspace.session.inferrer
    load = LogLoad(name, log, zone, parse_through(request.through), request.replace, request.confirm)
    if request.table is not None:
        from c45core.engine.spark.database import SparkDatabase  # PySpark is an optional extra.
        from c45core.ingest.cluster_table import load_cluster_events

        assert isinstance(db, SparkDatabase)
        return load_cluster_events(db, request.table, load, inferrer)
    return load_events(db, list_sources(request.files, request.database), load, inferrer)


def _log_settings(contract: Contract, request: EventsRequest) -> tuple[str, LogSettings]:
    """Return the log's name as churn.yml spells it, and its saved settings with the request's flags."""
    if not re.fullmatch(r"\w[\w -]{0,59}", request.name):
        raise InputError("events_bad_name")
    name = find_name(request.name, contract.logs) or request.name
    saved = contract.logs.get(name)
    if saved is None and len(contract.logs) >= MAX_LOGS:
        raise InputError("events_too_many_logs", count=len(contract.logs), limit=MAX_LOGS)
    id_column = request.id or (saved.id if saved else contract.id)
    time_column = request.time or (saved.time if saved else None)
    if not (id_column and time_column):
        raise InputError("events_need_columns", log=name)
    reading = with_reading_flags(
        saved.reading if saved else Reading(encoding=contract.reading.encoding), request
    )
    update = {"id": id_column, "time": time_column, "reading": reading}
    return name, LogSettings.model_validate((saved.model_dump() if saved else {}) | update)
