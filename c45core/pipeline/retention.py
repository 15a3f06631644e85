"""`data.keep_months`: each monthly run drops the subscribers' rows and files of older months."""

from dataclasses import dataclass
from pathlib import Path

from c45core.attributes.derived import CHANGE_MONTHS, WINDOWS
from c45core.engine.database import Database
from c45core.errors import SettingsError
from c45core.ingest.log_coverage import today_in
from c45core.lifetime.history import MIN_MONTHS_FOLLOWED, NotEnoughDataError
from c45core.models.training_set import labelled_snapshots
from c45core.outcomes.settings import Period
from c45core.outcomes.stopped import HISTORY_MONTHS
from c45core.pipeline.context import RunContext
from c45core.privacy.aggregates import Aggregates
from c45core.privacy.old_files import delete_old_inputs, delete_old_outputs
from c45core.privacy.old_rows import drop_old_rows, has_old_rows
from c45core.privacy.partitions import drop_old_partitions
from c45core.reading.months import add_months
from c45core.warehouse.erased import erased_ids_met, note_erased_values
from c45core.warehouse.retention import first_kept_month, is_dropped
from c45core.warehouse.snapshots import list_snapshots, snapshot_named
from c45core.wording import Message, tr
from c45core.workspace.folder import Workspace
from c45core.workspace.settings import Settings


@dataclass(frozen=True)
class Dropped:
    first_month: str  # the oldest month that is kept
    rows: int
    files: int


def require_enough_months(settings: Settings) -> None:
    if (keep := settings.data.keep_months) is None:
        return
    window, wait, lookback = settings.training.window, settings.outcomes.months_to_wait, _lookback(settings)
    values = {"window": window, "wait": wait, "lookback": lookback}
    training = Message("retention_for_history" if lookback else "retention_for_training", values)
    needs = [
        (window + wait + lookback, training),
        (settings.campaign.cooling_off_months + 1, Message("retention_for_cooling_off")),
        (MIN_MONTHS_FOLLOWED + wait if settings.wants_lifetimes else 0, Message("retention_for_forecast")),
    ]
    needed, reason = max(needs, key=lambda need: need[0])
    if keep < needed:
        raise SettingsError("retention_too_short", keep=keep, needed=needed, reason=reason)


def drop_old_months(context: RunContext, month: str | None) -> Dropped | None:
    """Return what was dropped, if anything. A run that is killed here is completed by the next."""
    workspace, settings = context.workspace, context.settings
    if settings.data.keep_months is None:
        return None
    require_enough_months(settings)
    with workspace.open() as db:
        rows, first = (
            0,
            max(_first_month(db, settings, settings.data.keep_months, month), first_kept_month(db)),
        )
        if first and has_old_rows(db, first):
            context.progress(tr("progress_retention", month=first))
            # What a wrong setting keeps from being read now could never be read again.
            period = Period.of(settings.outcomes)
            aggregates = Aggregates(settings.data, settings.campaign, period, NotEnoughDataError)
            rows = drop_old_rows(db, first, aggregates)
        old = [each.name for each in list_snapshots(db, with_dropped=True) if is_dropped(db, each.month)]
        is_compacted = all(record["is_compacted"] for record in db.records("retention"))
    if context.is_on_cluster:
        with context.open() as cluster:
            rows += drop_old_partitions(cluster)
    if not is_compacted:
        _compact(workspace)
    inputs = (workspace.inbox / "done", workspace.inbox / "rejected", workspace.demo_extracts)
    files = delete_old_outputs(map(workspace.out, old))
    files += sum(delete_old_inputs(folder, first) for folder in inputs)
    return Dropped(first, rows, files) if rows or files else None


def _lookback(settings: Settings) -> int:
    """Return the months before its own that a month's attributes and outcomes read."""
    silence = settings.outcomes.silent_months
    return max(
        CHANGE_MONTHS if settings.data.trends else 0,
        WINDOWS[-1] if settings.data.logs else 0,
        silence + HISTORY_MONTHS if silence else 0,
    )


def _first_month(db: Database, settings: Settings, keep: int, scored: str | None) -> str:
    """Return the oldest month to keep. A month that is mistyped, or comes after a gap, must not cost a model.

    So no month is dropped that training or this run's scoring reads.
    """
    if not (months := [snapshot.month for snapshot in list_snapshots(db) if snapshot.month]):
        return ""
    newest = min(months[-1], f"{today_in(settings.schedule.timezone):%Y-%m}")
    labelled = [snapshot.month for snapshot in labelled_snapshots(db) if snapshot.month]
    needed = [*labelled[-settings.training.window :], snapshot_named(db, scored).month or newest]
    return min(add_months(newest, 1 - keep), add_months(min(needed), -_lookback(settings)))


def _compact(workspace: Workspace) -> None:
    """DuckDB neither gives back nor overwrites the blocks of deleted rows, so the file is written anew."""
    with workspace.open() as db:
        met = erased_ids_met(db)
    with workspace.replacing_warehouse() as new:
        (file,) = new.rows("engine/catalog.writable_file")
        new.execute(
            "privacy/retention.copy_all", path=str(workspace.warehouse), database=Path(file["path"]).stem
        )
    with workspace.open() as db:
        note_erased_values(db, met, {})  # The inbox has yet to remove them from its files.
