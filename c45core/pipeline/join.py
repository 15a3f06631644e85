"""`churn join`: a further table gives the subscribers more columns."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from c45core.data.databases import DatabaseSource
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.ingest.joins import JoinLoad, LoadedJoin, load_join, remove_join
from c45core.pipeline.context import Request, RunContext
from c45core.pipeline.ingest import has_dry_run, list_sources, with_reading_flags
from c45core.pipeline.outcomes import OutcomeUpdate
from c45core.reading.months import parse_month
from c45core.reading.names import find_name
from c45core.reading.options import Reading
from c45core.warehouse.contract import Contract, JoinSettings
from c45core.warehouse.joins import list_joins
from c45core.warehouse.logs import list_logs
from c45core.warehouse.snapshots import list_snapshots
from c45core.wording import Message, tr


@dataclass(frozen=True)
class JoinRequest(Request):
    needs = "other_sources"

    files: list[str] | None = None
    name: str = ""
    id: str | None = None
    month: str | None = None
    month_column: str | None = None
    database: DatabaseSource | None = None
    replace: bool = False
    remove: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    date_format: str | None = None

    def validate(self, context: RunContext) -> None:
        sources = list_sources(self.files, self.database)
        if self.remove is not None:
            if self != JoinRequest(self.files, remove=self.remove) or sources:
                raise InputError("join_remove_alone")
            context.workspace.require_data()
            with context.workspace.open_dry_run() as db:
                remove_join(db, self.remove, context.settings.data)
            return
        if not sources:
            raise InputError("join_needs_source")
        with context.workspace.open_dry_run() as db:
            if has_dry_run(sources):
                _load(context, db, self)
            else:
                _describe_load(context, db, self)


@dataclass(frozen=True)
class RemovedJoin:
    name: str


class JoinResult(NamedTuple):
    join: LoadedJoin | RemovedJoin
    outcomes: OutcomeUpdate
    advice: Message


def store_join(context: RunContext, request: JoinRequest) -> LoadedJoin:
    context.progress(tr("progress_join", join=request.name))
    with context.open() as db:
        try:
            with db.local.transaction():
                loaded, contract = _load(context, db, request)
                # This comes before the commit, so that no crash leaves data without its description.
                context.workspace.save_contract(contract)
        finally:
            context.workspace.session.inferrer.forget(list_sources(request.files, request.database))
    return loaded


def forget_join(context: RunContext, name: str) -> RemovedJoin:
    with context.open() as db, db.local.transaction():
        name, contract = remove_join(db, name, context.workspace.saved_settings.data)
        context.workspace.save_contract(contract)
    return RemovedJoin(name)


def next_step(context: RunContext) -> Message:
    with context.open() as db:
        has_subscribers = list_snapshots(db) or list_logs(db)
    return Message("next_run" if has_subscribers else "join_next_extract", severity="advice")


def _load(context: RunContext, db: Database, request: JoinRequest) -> tuple[LoadedJoin, Contract]:
    sources, workspace = list_sources(request.files, request.database), context.workspace
    load = _describe_load(context, db, request)
    return load_join(db, sources, load, workspace.saved_settings.data, workspace.session.inferrer)


def _describe_load(context: RunContext, db: Database, request: JoinRequest) -> JoinLoad:
    """Combine the request with the join's saved settings. A new join starts from those of the extracts."""
    if not re.fullmatch(r"\w[\w -]{0,59}", request.name):
        raise InputError("join_bad_name")
    if request.month and request.month_column:
        raise InputError("join_month_twice")
    contract = context.settings.data
    name = find_name(request.name, [*list_joins(db), *contract.joins]) or request.name
    saved = contract.joins.get(name)
    if (id_column := request.id or (saved.id if saved else contract.id)) is None:
        raise InputError("join_needs_id", join=name)
    inherited = Reading(encoding=contract.reading.encoding, missing=contract.reading.missing)
    settings = JoinSettings(
        id=id_column,
        month_column=request.month_column or (saved.month_column if saved else None),
        reading=with_reading_flags(saved.reading if saved else inherited, request),
    )
    month, zone = request.month and parse_month(request.month), context.settings.schedule.timezone
    return JoinLoad(name, settings, month or None, request.replace, zone, bool(request.month_column))
