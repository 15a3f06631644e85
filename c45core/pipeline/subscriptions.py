"""`churn subscriptions`: an export of subscriptions or invoices becomes month-end snapshots and outcomes."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from c45core.data.databases import DatabaseSource
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.ingest.periods import KEY_TYPES
from c45core.ingest.subscriptions import ExportLoad, LoadedExport, load_subscriptions
from c45core.pipeline.context import Request, RunContext
from c45core.pipeline.ingest import has_dry_run, list_sources, with_reading_flags
from c45core.pipeline.outcomes import OutcomeUpdate, RealisedResults
from c45core.pipeline.validation import parse_through, refuse_mixing_with_demo
from c45core.reading.sources import Source
from c45core.warehouse.subscriptions import SubscriptionSettings
from c45core.workspace.layers import Layer


@dataclass(frozen=True)
class SubscriptionsRequest(Request):
    needs = "other_sources"

    files: list[str] | None = None
    id: str | None = None
    start: str | None = None
    end: str | None = None
    paid_until: str | None = None
    fee: str | None = None
    amount: str | None = None
    through: str | None = None
    grace: int | None = None
    where: str | None = None
    reason_column: str | None = None
    database: DatabaseSource | None = None
    replace: bool = False
    confirm: bool = False
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    date_format: str | None = None

    def flags(self) -> Layer:
        named = {name: getattr(self, name) for name in (*KEY_TYPES, "grace", "where")}
        return {"data": {"id": self.id}, "subscriptions": named}

    def sources(self, context: RunContext) -> list[Source]:
        """With no file and no database, the source is the database in churn.yml."""
        return list_sources(self.files, self.database or (None if self.files else context.settings.source))

    def validate(self, context: RunContext) -> None:
        refuse_mixing_with_demo(context)
        if not (sources := self.sources(context)):
            raise InputError("run_without_source")
        load = _export_load(context, self)
        if has_dry_run(sources):
            with context.workspace.open_dry_run() as db:
                _load(context, db, sources, load)


class SubscriptionsResult(NamedTuple):
    loaded: LoadedExport
    outcomes: OutcomeUpdate
    realised: RealisedResults


def load_export(context: RunContext, request: SubscriptionsRequest) -> LoadedExport:
    workspace, sources = context.workspace, request.sources(context)
    with context.open() as db:
        try:
            with db.local.transaction():
                loaded = _load(context, db, sources, _export_load(context, request))
                # This comes before the commit, so that no crash leaves data without its description.
                workspace.save_contract(loaded.contract)
                workspace.save_settings("subscriptions", loaded.settings.model_dump(mode="json"))
        finally:
            workspace.session.inferrer.forget(sources)
    return loaded


def _export_load(context: RunContext, request: SubscriptionsRequest) -> ExportLoad:
    settings, contract = _settings(context, request), context.settings.data
    if not (contract.id and settings.start and (settings.end or settings.paid_until)):
        raise InputError("subscriptions_need_columns")
    if settings.fee and settings.amount:
        raise InputError("subscriptions_fee_and_amount")
    if settings.amount and not settings.paid_until:
        raise InputError("subscriptions_amount_needs_term")
    today = datetime.now(ZoneInfo(context.settings.schedule.timezone)).date()
    if (through := parse_through(request.through)) and through > today:
        raise InputError("subscriptions_through_in_future", through=through)
    update = {"reading": with_reading_flags(contract.reading, request), "label": None, "month_column": None}
    contract = contract.model_copy(update=update)
    return ExportLoad(contract, settings, today, through, request.replace, request.confirm)


def _settings(context: RunContext, request: SubscriptionsRequest) -> SubscriptionSettings:
    """A flag replaces the remembered one that it contradicts. An empty flag removes its setting."""
    settings = context.settings.subscriptions
    unset = [name for name in KEY_TYPES if getattr(settings, name) == ""]
    for one, other in (("fee", "amount"), ("end", "paid_until")):
        for given, remembered in ((one, other), (other, one)):
            if getattr(request, given) and not getattr(request, remembered):
                is_same_column = getattr(settings, given) == getattr(settings, remembered)
                unset += [remembered] if one == "fee" or is_same_column else []
    return settings.model_copy(update=dict.fromkeys(unset))


def _load(context: RunContext, db: Database, sources: list[Source], load: ExportLoad) -> LoadedExport:
    # The names of the key columns help to find the header and the sheet.
    names = filter(None, (getattr(load.settings, role) for role in KEY_TYPES))
    hints = load.contract.with_columns(dict.fromkeys(names, "category"))
    inferrer = context.workspace.session.inferrer
    return load_subscriptions(
        db, [part for source in sources for part in inferrer.parts(source, hints)], load
    )
