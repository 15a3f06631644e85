"""`churn ingest`: extracts go into the warehouse, and may tell who left in earlier months."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from c45core.data.databases import DatabaseSource
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.ingest import extracts
from c45core.ingest.subscription_hints import suggest_subscriptions
from c45core.ingest.validation import find_anomalies
from c45core.outcomes.activity import require_activity
from c45core.outcomes.label_meaning import resolve_label_meaning
from c45core.outcomes.settings import OutcomeSettings
from c45core.pipeline.context import DataFlags, Request, RunContext, data_flags
from c45core.pipeline.engines import refuse_on_spark, remember_place, validate_engine
from c45core.pipeline.outcomes import OutcomeUpdate, RealisedResults
from c45core.pipeline.registry import read_model
from c45core.pipeline.validation import refuse_mixing_with_demo, require_scorable
from c45core.reading.frames import Frame, provided_frame
from c45core.reading.months import add_months
from c45core.reading.names import find_name
from c45core.reading.options import Reading
from c45core.reading.sources import Source
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import list_snapshots
from c45core.wording import Message, tr
from c45core.workspace.folder import Workspace
from c45core.workspace.layers import Layer, without_unset
from c45core.workspace.settings_errors import remedy_for

# A larger load has no dry run, because converting it twice would take longer than starting Prefect.
MAX_DRY_RUN_BYTES = 50_000_000
# How a table of subscriptions fails when it is taken for an extract.
REFUSALS_OF_SUBSCRIPTIONS = (
    "load_repeated_ids",
    "label_means_ever_left",
    "no_champion_yet",
    "read_label_many_values",
    "read_label_needs_positive",
)


@dataclass(frozen=True)
class IngestRequest(Request):
    files: list[str] | None = None
    month: str | None = None
    reading: DataFlags | None = None
    database: DatabaseSource | None = None
    default_month: str | None = None
    replace: bool = False
    confirm: bool = False
    for_scoring: bool = False

    def flags(self) -> Layer:
        return {"data": data_flags(self.reading)}

    def sources(self, context: RunContext) -> list[Source]:
        """With no file and no database, the source is the database in churn.yml."""
        database = self.database or (None if self.files else context.settings.source)
        return list_sources(self.files, database)

    def validate(self, context: RunContext, *, needs_model_now: bool = False) -> None:
        """Load in a dry run, which raises what the load would raise. The load reuses what this has read."""
        refuse_mixing_with_demo(context)
        if context.is_on_cluster:
            refuse_on_spark("other_sources", self.sources(context))
            validate_engine(context, "spark", None)
        elif has_dry_run(self.sources(context)):
            with context.workspace.open_dry_run() as db:
                _load(context, db, self, needs_model_now)

    def read_ahead(self, context: RunContext) -> None:
        if not has_dry_run(files := list_sources(self.files, None)):
            context.progress(tr("progress_reading"))
            workspace = context.workspace
            with context.open() as db:
                extracts.infer_extract_schema(
                    db, files, current_contract(workspace), workspace.session.inferrer
                )


class ScoredMonths(IngestRequest):
    """The load that `churn score` makes from a cluster's table."""


@dataclass(frozen=True)
class LoadedExtracts:
    month: str  # the name of the snapshot to score
    loads: list[extracts.Load]
    warnings: list[Message]
    outcome_settings: OutcomeSettings  # with what the label turned out to mean

    @property
    def has_changed_size(self) -> bool:
        return any(warning.key == "load_row_change" for warning in self.warnings)

    @property
    def labelled_months(self) -> list[str]:
        return [load.snapshot.name for load in self.loads if load.snapshot.labelled]


class IngestResult(NamedTuple):
    loaded: LoadedExtracts
    outcomes: OutcomeUpdate
    realised: RealisedResults


def load_extracts(context: RunContext, request: IngestRequest) -> LoadedExtracts:
    context.progress(tr("progress_loading"))
    with context.open() as db:
        try:
            with db.local.transaction():
                stored = _load(context, db, request, needs_model_now=False)
                # This comes before the commit, so that no crash leaves data without its description.
                context.workspace.save_contract(stored.contract)
                if (table := context.settings.spark.table) and db.keeps_records:
                    remember_place(context, "table", table)
        finally:
            context.workspace.session.inferrer.forget(request.sources(context))
        outcome_settings, _ = resolve_label_meaning(db, list_snapshots(db), context.settings.outcomes)
    return LoadedExtracts(stored.current.name, stored.loads, stored.warnings, outcome_settings)


def list_sources(files: list[str] | None, database: DatabaseSource | None) -> list[Source]:
    return [*(provided_frame(name) or Path(name) for name in files or ()), *([database] if database else [])]


def has_dry_run(sources: Sequence[Source]) -> bool:
    """Small files are tried first, and so is a missing one. A database is read only once, by the load."""
    paths = [source for source in sources if isinstance(source, Path)]
    if not all(path.exists() for path in paths):
        return True
    size = sum(part.stat().st_size for path in paths for part in (path, *path.rglob("*")) if part.is_file())
    size += sum(source.cells.nbytes for source in sources if isinstance(source, Frame))
    return size <= MAX_DRY_RUN_BYTES and not any(isinstance(source, DatabaseSource) for source in sources)


def current_contract(workspace: Workspace) -> Contract:
    """Return the contract under this run's flags. The saved `positive` belongs to the saved label column."""
    contract, saved = workspace.settings.data, workspace.saved_settings.data
    is_positive_given = workspace.flags.get("data", {}).get("positive") is not None
    if saved.label not in (None, contract.label) and not is_positive_given:
        return contract.model_copy(update={"positive": None})
    return contract


def with_reading_flags(reading: Reading, request: Request) -> Reading:
    """Apply the request's --encoding, --sheet, --decimal and --date-format."""
    flags = {name: value for name, value in vars(request).items() if name in Reading.model_fields}
    try:
        return Reading(**reading.model_dump() | without_unset(flags))
    except ValidationError as error:
        flag = str(error.errors()[0]["loc"][0]).replace("_", "-")
        raise InputError("flag_invalid", flag=flag, problem=remedy_for(error.errors()[0])) from None


def changed_column_flags(workspace: Workspace) -> list[str]:
    """Return the settings that name a column, and that this run's flags change."""
    given, saved = workspace.settings.data, workspace.saved_settings.data
    return [key for key in ("label", "month_column") if getattr(given, key) != getattr(saved, key)]


def _load(
    context: RunContext, db: Database, request: IngestRequest, needs_model_now: bool
) -> extracts.IngestResult:
    is_first_load = not list_snapshots(db)
    try:
        return _store(context, db, request, needs_model_now)
    except InputError as error:
        file = next(iter(request.sources(context)), None)
        if is_first_load and error.message.key in REFUSALS_OF_SUBSCRIPTIONS and isinstance(file, Path):
            raise _with_suggestion(context, file, error) from None
        raise


def _with_suggestion(context: RunContext, file: Path, error: InputError) -> InputError:
    contract = current_contract(context.workspace)
    part = context.workspace.session.inferrer.parts(file, contract)[0]
    with suppress(InputError):
        if flags := suggest_subscriptions(
            part, contract.id and find_name(contract.id, part.fields), contract
        ):
            # The command replaces the error's own list of possible remedies.
            cause = replace(error.message, values=error.message.values | {"remedy": ""})
            values = {"error": cause.worded().strip(), "file": shlex.quote(str(file)), "flags": flags}
            return InputError(Message("subscriptions_suggested", values, "error"), error.quotation)
    return error


def _store(
    context: RunContext, db: Database, request: IngestRequest, needs_model_now: bool
) -> extracts.IngestResult:
    workspace, settings = context.workspace, context.settings
    if table := settings.spark.table:
        stored = _store_table(context, db, request, table)
    elif sources := request.sources(context):
        stored = extracts.ingest(
            db,
            sources,
            current_contract(workspace),
            month=request.month,
            default_month=request.default_month,
            replace=request.replace,
            confirm=request.confirm,
            inferrer=workspace.session.inferrer,
            zone=settings.schedule.timezone,
            new_flags=changed_column_flags(workspace),
        )
    else:
        raise InputError("run_without_source")
    if request.for_scoring:
        require_activity(db, settings.outcomes, stored.contract)
        _require_model(context, db, stored, needs_model_now)
        require_scorable(db, settings, stored.current, stored.contract)
    return stored


def _store_table(
    context: RunContext, db: Database, request: IngestRequest, table: str
) -> extracts.IngestResult:
    """A command that keeps no record converts only the months that it reads, and cannot be confirmed."""
    from c45core.ingest.cluster_table import SourceTable  # PySpark is an optional extra.
    from c45core.pipeline.unrecorded_cluster import lend_campaigns

    workspace, settings = context.workspace, context.settings
    context.progress(tr("progress_table", table=table))
    source = SourceTable(db, table, current_contract(workspace), changed_column_flags(workspace))
    months = source.months(request.month, request.default_month)
    if db.keeps_records:
        return source.store(months, may_replace=request.replace, confirm=request.confirm)
    wait, labelled = settings.outcomes.months_to_wait, [month for month in months if month.labelled]
    training = labelled[-settings.training.window - settings.outcomes.gap :] or months[-1:]
    months = months[-1 - wait :] if isinstance(request, ScoredMonths) else training
    stored = source.store(months, may_replace=False, confirm=True)
    for snapshot in () if isinstance(request, ScoredMonths) else months:
        if snapshot.is_mostly_labelled and (anomalies := [*find_anomalies(snapshot, None, stored.contract)]):
            raise InputError(anomalies[0])
    first = months[0].month
    lend_campaigns(
        context, db, add_months(first, -settings.campaign.cooling_off_months) if first else months[0].name
    )
    return stored


def _require_model(context: RunContext, db: Database, stored: extracts.IngestResult, now: bool) -> None:
    """Refuse an unlabelled extract that no model can score, now or once later months have arrived."""
    if any(load.snapshot.labelled for load in stored.loads):
        return
    registry, snapshot = context.tracker.registry, stored.current
    if (version := registry.champion()) is not None:
        inputs = read_model(registry, db, version).inputs.before_formulas
        if inputs.contract.joins.keys() - stored.contract.joins.keys():
            return  # A joined table was removed, so the run will replace this model.
        # Once a column is set to ignore, the next model does without it and without its trends.
        ignored = {name for name, kind in stored.contract.columns.items() if kind == "ignore"}
        ignored |= {
            name for name, trend in inputs.derived.items() if trend.column in ignored and not trend.log
        }
        inputs.only(name for name in inputs.names if name not in ignored).require(snapshot)
        return
    snapshots = list_snapshots(db)
    with_ids = [other.name for other in snapshots if other.month is not None and other.has_ids]
    # Absence from one month gives the outcomes of the month before, so a first month is worth keeping.
    can_wait = not now and snapshot.name in with_ids
    if not (any(other.labelled for other in snapshots) or len(with_ids) > 1 or can_wait):
        raise InputError("no_champion_yet")
