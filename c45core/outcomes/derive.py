"""Who left after each snapshot.

Outcomes are derived, never edited. Each month remembers the basis that it was derived from, and is derived
again when that changes. So a replaced month corrects all that depended on it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from c45core.data.snapshots import list_snapshots
from c45core.engine.database import Database, Record
from c45core.outcomes.guard import find_jump
from c45core.outcomes.months import MonthOutcome, outcomes_by_month, record_outcome
from c45core.outcomes.remarks import remarks
from c45core.outcomes.settings import OutcomeSettings
from c45core.outcomes.sources import Evidence, OutcomeSource, find_source, source_of_outcome
from c45core.reading.months import add_months
from c45core.records import digest
from c45core.wording import Note

DERIVED = "derived_outcomes"


@dataclass(frozen=True)
class Past:
    """Where to look for those who had left before a snapshot."""

    previous: str | None
    reported: dict[str, str]  # the months whose leavers have gone since then, and by which month


def update_outcomes(
    db: Database, settings: OutcomeSettings, confirm: bool | Collection[str] = False
) -> list[MonthOutcome]:
    """Bring the outcomes in line with the snapshots. Returns the months that are held, or have news.

    `confirm` accepts a jump in every month, or in those named.
    """
    snapshots = list_snapshots(db)
    months = {one.month: one for one in snapshots if one.month and one.has_ids}
    stored, changes = outcomes_by_month(db), []
    with db.local.transaction(), db.temporary(DERIVED):
        db.local.execute("outcomes/files.adopt_horizon", horizon=settings.horizon)
        files = outcome_files(db)
        for snapshot in snapshots:
            evidence = Evidence(snapshot, months, files, settings)
            source, past, before = find_source(evidence), _past(evidence, stored), stored.get(snapshot.name)
            earlier = [one for one in stored.values() if one.month < snapshot.name]
            notes = remarks(evidence, snapshots)
            basis = _basis(source, past, earlier, notes)
            is_confirmed = confirm if isinstance(confirm, bool) else snapshot.name in confirm
            if before and before.basis == basis and not (before.held and is_confirmed):
                changes += [before] * bool(before.held)
                continue
            outcome = _derive(db, source, past, basis, notes)
            if outcome.known and (note := source.why_void(outcome, earlier)):
                outcome = _derive(db, OutcomeSource(evidence, note=note), past, basis, notes)
            was_accepted = before and before.is_accepted and before.fingerprint == outcome.fingerprint
            if outcome.known and not (was_accepted or is_confirmed):
                jump = partial(find_jump, db, DERIVED, snapshot, outcome, settings.max_jump)
                outcome = replace(outcome, held=source.why_held(outcome, jump))
            _store(db, outcome)
            stored[snapshot.name] = outcome
            has_new_note = any(not before or note not in before.notes for note in outcome.notes)
            changes += [outcome] * bool((outcome.source and not was_accepted) or has_new_note)
    return changes


def outcome_files(db: Database) -> dict[str, Record]:
    return {row["month"]: row for row in db.rows("outcomes/files.described")}


def _past(evidence: Evidence, stored: Mapping[str, MonthOutcome]) -> Past:
    name, months = evidence.snapshot.name, evidence.months
    previous = max((month for month in months if month < name), default=None)
    if name not in months or previous is None:
        return Past(None, {})
    reported = {
        month: due
        for month in months
        if previous < (due := add_months(month, evidence.settings.horizon)) <= name
        # Whoever was absent and is here again has come back.
        and not source_of_outcome(stored[month]).leavers_may_return
    }
    return Past(previous, reported)


def _basis(source: OutcomeSource, past: Past, earlier: Sequence[MonthOutcome], notes: list[Note]) -> str:
    evidence, read = source.evidence, {past.previous, *past.reported}
    return digest(
        [(one.name, one.fingerprint, one.label_fingerprint) for one in (evidence.snapshot, *source.later)],
        [(one.month, one.fingerprint, one.basis, one.is_accepted) for one in earlier if one.month in read],
        [source.name, str(source.note), evidence.spanning_files, evidence.settings.model_dump()],
        [str(note) for note in notes],
    )


def _derive(db: Database, source: OutcomeSource, past: Past, basis: str, notes: list[Note]) -> MonthOutcome:
    snapshot, settings = source.evidence.snapshot, source.evidence.settings
    db.keep(
        DERIVED,
        "outcomes/derive",
        snapshot=snapshot,
        answers=source.answers,
        is_own_label=source.is_own_label,
        past=past,
        lingering_since=settings.lingering_since(snapshot.month) if snapshot.month else "",
        labels_tell_the_past=source.evidence.labels_tell_the_past,
    )
    totals, notes = db.row("outcomes/derived.totals", derived=DERIVED), [*source.notes(db), *notes]
    if lingering := totals.pop("lingering"):
        notes.append(
            Note("note_lingering", {"month": snapshot.name, "count": lingering, "of": snapshot.rows})
        )
    return MonthOutcome(
        snapshot.name,
        source.name,
        source.is_own_label,
        **totals,
        held=None,
        notes=tuple(notes),
        basis=basis,
        horizon=settings.horizon,
    )


def _store(db: Database, outcome: MonthOutcome) -> None:
    key = {"month": outcome.month}
    db.store("outcomes", key, "outcomes/derived.outcomes", derived=DERIVED, is_held=bool(outcome.held), **key)
    db.store("known_leavers", key, "outcomes/derived.known_leavers", derived=DERIVED, **key)
    record_outcome(db, outcome)
