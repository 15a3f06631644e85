"""`churn outcomes`: who left, and so how good the scores and the campaigns were."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from c45core.campaign.effect import monthly_effects
from c45core.campaign.returns import Returns, campaign_returns
from c45core.data.databases import CrmSource, DatabaseSource, check_url
from c45core.delivery.destination import Destination
from c45core.engine.database import Database, TempTable
from c45core.errors import InputError
from c45core.outcomes.activity import main_logs
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.files import read_outcome_file, record_outcomes
from c45core.outcomes.join_screening import screen_joins
from c45core.outcomes.months import MonthOutcome
from c45core.outcomes.settings import Period
from c45core.outcomes.sources import LabelledFile, LeaverList
from c45core.pipeline.compare import compare_versions
from c45core.pipeline.context import Request, RunContext
from c45core.pipeline.engines import publish_campaigns
from c45core.reading.sources import Source
from c45core.scores.realised import Realised, list_realised, update_realised
from c45core.warehouse.snapshots import snapshot_named
from c45core.wording import Message, tr


@dataclass(frozen=True)
class OutcomesRequest(Request):
    file: str | None = None
    month: str | None = None
    replace: bool = False
    confirm: bool = False
    label: str | None = None
    positive: str | None = None
    reason_column: str | None = None
    database: DatabaseSource | None = None

    def validate(self, context: RunContext) -> None:
        source = list_source(context, self.file, self.database)
        if source is None and (self.label or self.positive or self.reason_column):
            raise InputError("outcomes_flags_need_file")
        if source is not None and self.month is None:
            raise InputError("outcomes_need_month")
        context.workspace.require_data()
        with context.open() as db:
            if self.file is not None:
                _read_outcomes(context, db, self).drop()
            elif self.database is not None:  # A database is read only once, by the run itself.
                snapshot_named(db, self.month)


@dataclass(frozen=True)
class OutcomeUpdate:
    changes: Sequence[MonthOutcome]
    period: Period
    just_loaded: Sequence[str] = ()  # months whose own labels were reported with their load
    notes: Sequence[Message] = ()  # on the joined columns that the outcomes show to be unusable


@dataclass(frozen=True)
class RecordedOutcomes:
    outcome: MonthOutcome
    period: Period
    warnings: list[Message]


@dataclass(frozen=True)
class RealisedResults:
    """The months whose outcomes have just arrived: how good their scores were, and what campaigns earned."""

    scores: list[Realised]
    returns: Returns | None
    warnings: list[Message]


class OutcomesResult(NamedTuple):
    outcomes: OutcomeUpdate | RecordedOutcomes
    realised: RealisedResults


def load_outcomes(context: RunContext, request: OutcomesRequest) -> RecordedOutcomes:
    context.progress(tr("progress_leavers"))
    settings = context.settings
    with context.open() as db, _read_outcomes(context, db, request) as rows:
        outcome = record_outcomes(
            db,
            snapshot_named(db, request.month).name,
            rows,
            settings.outcomes,
            LeaverList if request.label is None else LabelledFile,
            replace=request.replace,
            confirm=request.confirm,
            contract=settings.data,
        )
    is_reason_unused = request.reason_column and not any(
        note.key == "note_excluded" for note in outcome.notes
    )
    warnings = [Message("no_reason_excluded")] if is_reason_unused else []
    return RecordedOutcomes(outcome, Period.of(settings.outcomes), warnings)


def derive_outcomes(
    context: RunContext, confirm: bool = False, just_loaded: Sequence[str] = ()
) -> OutcomeUpdate:
    """Bring the outcomes, and all else that is derived, in line with the stored data and the settings."""
    settings = context.settings
    with context.open() as db, db.local.transaction():
        changes = update_outcomes(db, settings.outcomes, confirm, settings.data)
        contract, notes = screen_joins(db, context.workspace.saved_settings.data)
        if notes:
            context.workspace.save_contract(contract)
            # Those columns may have made some outcomes look suspicious.
            again = update_outcomes(db, settings.outcomes, confirm, contract)
            changes = [*{outcome.month: outcome for outcome in (*changes, *again)}.values()]
    return OutcomeUpdate(changes, Period.of(settings.outcomes), just_loaded, notes)


def measure_results(context: RunContext) -> RealisedResults:
    """Evaluate the scores, the campaign and the recent versions on each month whose outcomes are in."""
    with context.open() as db:
        arrived, all_results = update_realised(db), list_realised(db)
        unused_lists = monthly_effects(db, is_used=False) if arrived else {}
        returns = campaign_returns(db, context.settings.campaign, context.settings.data) if arrived else None
    publish_campaigns(context)
    if all_results:
        # All are logged, because an earlier run may have been killed between storing and logging.
        context.tracker.connect().log_realised(all_results)
    months = {result.month for result in arrived}
    unrecorded = [month for month in unused_lists if month in months]
    warnings = [Message("no_contacts", {"month": month}) for month in unrecorded]
    return RealisedResults(arrived, returns, warnings + compare_versions(context))


def save_activity_logs(context: RunContext) -> None:
    """Write to churn.yml which logs count as activity, so that a later log never changes who left."""
    settings = context.settings.outcomes
    if settings.silent_months is not None and settings.activity is None:
        with context.open() as db:
            names = main_logs(db)
        if names or settings.active:
            context.workspace.save_settings("outcomes", {"activity": names})


def list_source(context: RunContext, file: str | None, database: DatabaseSource | None) -> Source | None:
    """Return where a list of leavers or contacts is read from.

    A database is taken to be the CRM, with its own password, unless churn.yml names that account only as
    the source of the extracts.
    """
    if file is not None and database is not None:
        raise InputError("file_and_database")
    if database is None:
        return None if file is None else Path(file)
    account = _account(database)
    if account == _account(context.settings.source) and account != _account(context.settings.deliver):
        return database
    return CrmSource(**database.model_dump())


def _account(database: DatabaseSource | Destination | None) -> tuple[object, ...] | None:
    if database is None:
        return None
    url = check_url(database.url)
    return url.get_backend_name(), url.username, url.host, url.port, url.query.get("odbc_connect")


def _read_outcomes(context: RunContext, db: Database, request: OutcomesRequest) -> TempTable:
    source = list_source(context, request.file, request.database)
    assert source is not None
    return read_outcome_file(
        db,
        source,
        snapshot_named(db, request.month),
        context.settings.data,
        request.label,
        request.positive,
        request.reason_column,
        context.settings.schedule.timezone,
    )
