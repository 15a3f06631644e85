"""Loading a delivery of events. Like that of extracts, it needs no Prefect and can be tried first."""

import re
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from c45core.data.databases import DatabaseSource
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.ingest.event_files import read_events
from c45core.ingest.events import EventBatch, load_events
from c45core.ingest.log_coverage import check_through
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.reading.months import month_end, month_of
from c45core.reading.names import find_name
from c45core.reading.options import Reading
from c45core.reading.sources import Source
from c45core.warehouse.contract import LogSettings
from c45core.warehouse.logs import MAX_LOGS, list_logs
from c45core.warehouse.snapshots import list_snapshots
from c45core.workspace.folder import Workspace
from flows.workspace.loading import is_rehearsed

Loader = Callable[..., tuple[EventBatch, LogSettings]]


class LogRequest(BaseModel):
    files: list[str] | None = None
    name: str = ""
    id: str | None = None
    time: str | None = None
    through: str | None = None
    database: DatabaseSource | None = None
    table: str | None = None
    replace: bool = False
    confirm: bool = False
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    date_format: str | None = None

    @property
    def sources(self) -> list[Source]:
        return [*map(Path, self.files or ()), *([self.database] if self.database else [])]

    def last_day(self) -> date | None:
        if self.through is None:
            return None
        try:
            return date.fromisoformat(self.through)
        except ValueError:
            if len(self.through) <= len("2026-03") and (month := month_of(self.through)):
                return month_end(month)
        raise InputError(f"--through is '{self.through}'. Give a day such as 2026-03-31, or a month.")

    def settings(self, ws: Workspace) -> tuple[str, LogSettings]:
        """The log's name as it is remembered, and how it is read."""
        contract = ws.settings.data
        if not re.fullmatch(r"\w[\w -]{0,59}", self.name):
            raise InputError("Name the log with --name, in letters and digits, such as topups.")
        name = find_name(self.name, contract.logs) or self.name
        if name not in contract.logs and len(contract.logs) >= MAX_LOGS:
            raise InputError(
                f"The workspace has {len(contract.logs)} logs, and the limit is {MAX_LOGS}. If the file is a "
                "further delivery of one of them, give that log's --name. Events of several kinds can share "
                "a log, with a column for the kind."
            )
        known: dict[str, Any] = (
            contract.logs[name].model_dump()
            if name in contract.logs
            else {"id": contract.id, "reading": {"encoding": contract.reading.encoding}}
        )
        given = self.model_dump(exclude_none=True)
        reading = known["reading"] | {key: given[key] for key in given.keys() & Reading.model_fields.keys()}
        merged = known | {key: given[key] for key in given.keys() & {"id", "time"}} | {"reading": reading}
        if not (merged.get("id") and merged.get("time")):
            raise InputError(
                f"The log '{name}' is new, so name its columns once: "
                f"`churn events FILE --name {name} --id COLUMN --time COLUMN`."
            )
        try:
            return name, LogSettings(**merged)
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(
                f"--{problem['loc'][-1]}: {problem['msg'].removeprefix('Value error, ')}."
            ) from None


def load_log(ws: Workspace, db: Database, request: LogRequest, loader: Loader | None = None) -> EventBatch:
    """`loader` takes the place of that of files and databases."""
    try:
        with db.local.transaction():
            delivery, settings = _load(ws, db, request, loader)
            contract = ws.saved_settings.data
            # With no extract, the list's first column is named as the log's.
            described = {"logs": contract.logs | {delivery.log: settings}, "id": contract.id or settings.id}
            ws.save_contract(contract.model_copy(update=described))
    finally:
        ws.session.inferrer.forget(request.sources)
    return delivery


def rehearse_log(ws: Workspace, request: LogRequest) -> None:
    request.settings(ws)
    check_through(request.last_day(), ws.settings.schedule.timezone)
    if not (request.sources or request.table):
        raise InputError("Name a file, or a database with --database.")
    if request.table is None and is_rehearsed(request.sources):
        with ws.open_dry_run() as db:
            _load(ws, db, request, None)


def _load(
    ws: Workspace, db: Database, request: LogRequest, loader: Loader | None
) -> tuple[EventBatch, LogSettings]:
    name, settings = request.settings(ws)
    if (stored := list_snapshots(db)) and not any(one.month and one.has_ids for one in stored):
        raise InputError("Events join the extracts by id and month. Load those with --id and --month first.")
    loader = loader or partial(_load_sources, db, request.sources)
    consent = {"may_replace": request.replace, "confirm": request.confirm}
    return loader(
        name, settings, ws.settings.schedule.timezone, ws.session.inferrer, request.last_day(), **consent
    )


def _load_sources(
    db: Database,
    sources: list[Source],
    name: str,
    settings: LogSettings,
    zone: str,
    examiner: SchemaInferrer,
    through: date | None,
    **consent: bool,
) -> tuple[EventBatch, LogSettings]:
    events = read_events(db, sources, settings, list_logs(db).get(name), zone, examiner)
    return load_events(db, name, events, through, **consent), events.settings
