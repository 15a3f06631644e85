"""Deriving and storing who left after each snapshot.

Outcomes are derived, never edited. Each month stores its *basis*, a fingerprint of the data and settings that
it was derived from, and is derived again when that changes. So replacing a month corrects every month that
depended on it.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from c45core.engine.database import Database, Record, TempTable
from c45core.outcomes.activity import find_activity, update_active_snapshots
from c45core.outcomes.guard import JumpGuard
from c45core.outcomes.label_meaning import resolve_label_meaning
from c45core.outcomes.label_spec import LabelSpec
from c45core.outcomes.months import MonthOutcome, outcomes_by_month, record_outcome
from c45core.outcomes.settings import OutcomeSettings
from c45core.outcomes.sources import LabelContext, OutcomeSource
from c45core.outcomes.stopped import HISTORY_MONTHS
from c45core.reading.months import add_months
from c45core.records import digest
from c45core.warehouse.contract import Contract
from c45core.warehouse.erased import erasure_key
from c45core.warehouse.joins import update_joined_snapshots
from c45core.warehouse.log_summaries import update_summaries
from c45core.warehouse.retention import first_kept_month
from c45core.warehouse.snapshots import Snapshot, list_snapshots
from c45core.wording import Message


def update_outcomes(
    db: Database,
    settings: OutcomeSettings,
    confirm: bool | Collection[str] = False,
    contract: Contract | None = None,
) -> list[MonthOutcome]:
    """Bring the outcomes up to date. Return the months that changed or that await confirmation.

    `confirm` accepts a jump in every month, or in the named months. Silence and logs need the `contract`.
    """
    with db.local.transaction():
        # A migration cannot do this, because only the settings know the horizon.
        db.local.execute("outcomes/files.fill_in_horizon", horizon=settings.horizon)
        update_inputs(db, settings, contract)
        snapshots, stored, changed = list_snapshots(db), outcomes_by_month(db), []
        # With the dropped months' records, the bases of the later months stay the same.
        recorded, first_kept = list_snapshots(db, with_dropped=True), first_kept_month(db)
        months = {snapshot.month: snapshot for snapshot in recorded if snapshot.month and snapshot.has_ids}
        files, activity = outcome_files(db), find_activity(db, settings, contract or Contract())
        settings, meaning_note = resolve_label_meaning(db, snapshots, settings)
        for snapshot in snapshots:
            context = LabelContext(snapshot, months, files, settings, activity, first_kept)
            if _needs_dropped_activity(context, stored.get(snapshot.name)):
                continue
            is_confirmed = confirm if isinstance(confirm, bool) else snapshot.name in confirm
            notes = [*_month_notes(context, recorded)]
            if meaning_note and snapshot is snapshots[-1]:
                notes.append(meaning_note)
            if _update_month(db, LabelSpec.of(context), notes, stored, is_confirmed):
                changed.append(snapshot.name)
    return [stored[name] for name in changed]


def update_inputs(db: Database, settings: OutcomeSettings, contract: Contract | None) -> None:
    """Update the monthly summaries of the logs, the snapshots made from them, and the joined columns."""
    with db.local.transaction():
        if contract is not None:
            update_summaries(db, contract)
        update_active_snapshots(db, settings)
        update_joined_snapshots(db)


def outcome_files(db: Database) -> dict[str, Record]:
    return {row["month"]: row for row in db.rows("outcomes/files.described")}


def _needs_dropped_activity(context: LabelContext, before: MonthOutcome | None) -> bool:
    """Outcomes by silence stay as they are once some of the events that they were derived from are gone."""
    horizon, month = context.settings.horizon, context.snapshot.month
    if not (context.first_kept and context.activity and month and before and before.is_accepted):
        return False
    return before.horizon == horizon and month < add_months(context.first_kept, horizon + HISTORY_MONTHS)


def _update_month(
    db: Database, spec: LabelSpec, notes: list[Message], stored: dict[str, MonthOutcome], is_confirmed: bool
) -> bool:
    """Store the month's outcomes, also in `stored`. Return whether the user should be told about them."""
    context, snapshot = spec.context, spec.context.snapshot
    before = stored.get(snapshot.name)
    earlier = [stored[month] for month in sorted(stored) if month < snapshot.name]
    # Leavers linger from month to month, so a change in the previous month affects this one.
    previous = [(month.basis, month.is_accepted) for month in earlier if month.month in context.months][-1:]
    basis = digest(spec.basis, previous, [*map(str, notes)])
    if before and before.basis == basis and not (before.awaiting_confirmation and is_confirmed):
        return before.awaiting_confirmation is not None
    rows, outcome = spec.derive(db, basis, notes)
    if before and before.is_accepted and erasure_key(db):
        outcome = _as_before_erasure(db, before, outcome)
    if outcome.known and (note := spec.source.why_invalid(outcome, earlier)):
        rows.drop()
        rows, outcome = LabelSpec(context, OutcomeSource(context, note=note)).derive(db, basis, notes)
    with rows:
        was_accepted = before and before.is_accepted and before.fingerprint == outcome.fingerprint
        if outcome.known and not (was_accepted or is_confirmed):
            guard = JumpGuard(db, rows, snapshot, outcome, context.settings.max_jump)
            outcome = replace(outcome, awaiting_confirmation=spec.source.why_suspicious(outcome, guard))
        _store(db, rows, outcome)
    stored[snapshot.name] = outcome
    has_new_note = any(not before or note not in before.notes for note in outcome.notes)
    return bool(outcome.source and not was_accepted) or has_new_note


def _as_before_erasure(db: Database, before: MonthOutcome, outcome: MonthOutcome) -> MonthOutcome:
    """Keep the totals and the fingerprint if the outcomes lack only the erased subscribers."""
    if (
        outcome.fingerprint
        != db.row("outcomes/derived.stored_fingerprint", month=before.month)["fingerprint"]
    ):
        return outcome
    totals = {name: getattr(before, name) for name in ("subscribers", "known", "churned", "fingerprint")}
    return replace(outcome, **totals)


def _store(db: Database, rows: TempTable, outcome: MonthOutcome) -> None:
    key, is_suspicious = {"month": outcome.month}, outcome.awaiting_confirmation is not None
    db.store("known_leavers", key, "outcomes/derived.known_leavers", derived=rows, **key)
    for table in ("outcomes", "set_aside"):
        db.store(table, key, f"outcomes/derived.{table}", derived=rows, is_suspicious=is_suspicious, **key)
    record_outcome(db, outcome)


def _month_notes(context: LabelContext, snapshots: Sequence[Snapshot]) -> Iterator[Message]:
    """Yield the notes that do not depend on the source: skipped months, and a file that is not used."""
    name, month, horizon = context.snapshot.name, context.snapshot.month or "", context.settings.horizon
    previous = max((other.month for other in snapshots if other.month and other.month < month), default=None)
    # Quarterly extracts skip nothing if the horizon is a quarter.
    if previous and month not in (add_months(previous, 1), add_months(previous, horizon)):
        first, last = add_months(previous, 1), add_months(month, -1)
        yield Message("note_skipped", {"months": first if first == last else f"{first} – {last}"})
    if name in context.files and not context.spanning_files:
        horizons = {"given": context.files[name]["horizon"], "horizon": horizon}
        yield Message("note_other_horizon", {"month": name, **horizons})
