"""Who left after each snapshot.

Outcomes are derived, never edited. Each month remembers the basis that it was derived from, and is derived
again when that changes. So a replaced month corrects all that depended on it.
"""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from c45core.engine.database import Database, Record
from c45core.outcomes.activity import find_activity, update_active_snapshots
from c45core.outcomes.guard import find_jump
from c45core.outcomes.label_meaning import resolve_label_meaning
from c45core.outcomes.label_spec import DERIVED, LabelSpec
from c45core.outcomes.months import MonthOutcome, outcomes_by_month, record_outcome
from c45core.outcomes.remarks import remarks
from c45core.outcomes.settings import OutcomeSettings
from c45core.outcomes.sources import Evidence, OutcomeSource
from c45core.records import digest
from c45core.warehouse.contract import Contract
from c45core.warehouse.log_summaries import update_summaries
from c45core.warehouse.snapshots import list_snapshots
from c45core.wording import Message


def update_outcomes(
    db: Database,
    settings: OutcomeSettings,
    confirm: bool | Collection[str] = False,
    contract: Contract | None = None,
) -> list[MonthOutcome]:
    """Bring the outcomes in line with the snapshots and logs. Returns the months that are held, or have news.

    `confirm` accepts a jump in every month, or in those named. Silence and logs need the `contract`.
    """
    with db.local.transaction(), db.temporary(DERIVED):
        db.local.execute("outcomes/files.adopt_horizon", horizon=settings.horizon)
        update_inputs(db, settings, contract)
        snapshots, stored, changes = list_snapshots(db), outcomes_by_month(db), []
        months = {one.month: one for one in snapshots if one.month and one.has_ids}
        files, activity = outcome_files(db), find_activity(db, settings, contract or Contract())
        settings, meaning = resolve_label_meaning(db, snapshots, settings)
        for snapshot in snapshots:
            question = LabelSpec.of(Evidence(snapshot, months, files, settings, activity))
            is_confirmed = confirm if isinstance(confirm, bool) else snapshot.name in confirm
            notes = remarks(question.evidence, snapshots)
            if meaning and snapshot is snapshots[-1]:
                notes.append(meaning)
            if _update(db, question, notes, stored, is_confirmed):
                changes.append(snapshot.name)
    return [stored[name] for name in changes]


def _update(
    db: Database,
    question: LabelSpec,
    notes: list[Message],
    stored: dict[str, MonthOutcome],
    is_confirmed: bool,
) -> bool:
    """Put the month's outcomes on record and into `stored`, and return whether they are news."""
    evidence, source, snapshot = question.evidence, question.source, question.evidence.snapshot
    before = stored.get(snapshot.name)
    earlier = sorted((one for one in stored.values() if one.month < snapshot.name), key=lambda one: one.month)
    # Leavers linger from month to month, so a change in the last reaches this one.
    last = [(one.basis, one.is_accepted) for one in earlier if one.month in evidence.months][-1:]
    basis = digest(question.basis, last, [*map(str, notes)])
    if before and before.basis == basis and not (before.held and is_confirmed):
        return bool(before.held)
    outcome = question.answer(db, basis, notes)
    if outcome.known and (note := source.why_void(outcome, earlier)):
        outcome = replace(question, source=OutcomeSource(evidence, note=note), gap=None).answer(
            db, basis, notes
        )
    was_accepted = before and before.is_accepted and before.fingerprint == outcome.fingerprint
    if outcome.known and not (was_accepted or is_confirmed):
        jump = partial(find_jump, db, DERIVED, snapshot, outcome, evidence.settings.max_jump)
        outcome = replace(outcome, held=source.why_held(outcome, jump))
    _store(db, outcome)
    stored[snapshot.name] = outcome
    has_new_note = any(not before or note not in before.notes for note in outcome.notes)
    return bool(outcome.source and not was_accepted) or has_new_note


def update_inputs(db: Database, settings: OutcomeSettings, contract: Contract | None) -> None:
    """The summaries of the logs, and the snapshots that are made from them."""
    with db.local.transaction():
        if contract is not None:
            update_summaries(db, contract)
        update_active_snapshots(db, settings)


def outcome_files(db: Database) -> dict[str, Record]:
    return {row["month"]: row for row in db.rows("outcomes/files.described")}


def _store(db: Database, outcome: MonthOutcome) -> None:
    key = {"month": outcome.month}
    db.store("outcomes", key, "outcomes/derived.outcomes", derived=DERIVED, is_held=bool(outcome.held), **key)
    db.store("known_leavers", key, "outcomes/derived.known_leavers", derived=DERIVED, **key)
    db.store(
        "set_aside", key, "outcomes/derived.set_aside", derived=DERIVED, is_held=bool(outcome.held), **key
    )
    record_outcome(db, outcome)
