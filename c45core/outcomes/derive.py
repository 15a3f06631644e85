"""Who left after each snapshot.

Outcomes are derived, never edited. Each month remembers the basis that it was derived from, and is derived
again when that changes. So a replaced month corrects all that depended on it.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial

from c45core.data.snapshots import list_snapshots
from c45core.engine.database import Database, Record
from c45core.engine.queries import render
from c45core.outcomes.guard import find_jump
from c45core.outcomes.months import MonthOutcome, outcomes_by_month, record_outcome
from c45core.outcomes.settings import OutcomeSettings
from c45core.outcomes.sources import Evidence, OutcomeSource, find_source, source_of_outcome
from c45core.reading.months import add_months
from c45core.records import digest

DERIVED = "derived_outcomes"

# The month before a snapshot, and the last whose leavers had all gone by its end.
Past = tuple[str | None, str | None]


def update_outcomes(
    db: Database, settings: OutcomeSettings, confirm: bool | Collection[str] = False
) -> list[MonthOutcome]:
    """Bring the outcomes in line with the snapshots. Returns the months that changed or are held.

    `confirm` accepts a jump in every month, or in those named.
    """
    snapshots = list_snapshots(db)
    months = {one.month: one for one in snapshots if one.month and one.has_ids}
    files, stored, changes = outcome_files(db), outcomes_by_month(db), []
    with db.local.transaction(), db.temporary(DERIVED):
        for snapshot in snapshots:
            source = find_source(Evidence(snapshot, months, files.get(snapshot.name), settings))
            past = _past(source.evidence, stored)
            basis, before = _basis(source, past, stored), stored.get(snapshot.name)
            is_confirmed = confirm if isinstance(confirm, bool) else snapshot.name in confirm
            if before and before.basis == basis and not (before.held and is_confirmed):
                changes += [before] * bool(before.held)
                continue
            outcome = _derive(db, source, past, basis)
            was_accepted = before and before.is_accepted and before.fingerprint == outcome.fingerprint
            if outcome.known and not was_accepted:
                earlier = [one for one in stored.values() if one.month < snapshot.name]
                if note := source.why_void(outcome, earlier):
                    source = OutcomeSource(source.evidence, note=note)
                    outcome = _derive(db, source, past, basis)
                elif not is_confirmed:
                    jump = partial(find_jump, db, DERIVED, snapshot, outcome, settings.max_jump)
                    outcome = replace(outcome, held=source.why_held(outcome, jump))
            _store(db, outcome)
            stored[snapshot.name] = outcome
            changes += [outcome] * bool((outcome.source and not was_accepted) or source.note)
    return changes


def outcome_files(db: Database) -> dict[str, Record]:
    return {row["month"]: row for row in db.rows("outcomes/files.described")}


def _past(evidence: Evidence, stored: Mapping[str, MonthOutcome]) -> Past:
    name, months = evidence.snapshot.name, evidence.months
    if name not in months:
        return None, None
    previous = max((month for month in months if month < name), default=None)
    reported = last_month_due(months, name, evidence.settings.horizon)
    # Whoever was absent and is here again has come back.
    has_gone = reported and not source_of_outcome(stored[reported]).leavers_may_return
    return previous, reported if has_gone else None


def last_month_due(months: Iterable[str], month: str, horizon: int) -> str | None:
    """The last of `months` whose leavers had all gone by the end of `month`."""
    return max((one for one in months if one <= add_months(month, -horizon)), default=None)


def _basis(source: OutcomeSource, past: Past, stored: Mapping[str, MonthOutcome]) -> str:
    evidence = source.evidence
    return digest(
        [(one.fingerprint, one.label_fingerprint) for one in (evidence.snapshot, *source.later)],
        [(month, stored[month].fingerprint, stored[month].is_accepted) for month in past if month],
        [source.name, source.note, evidence.file, evidence.settings.model_dump()],
    )


def _derive(db: Database, source: OutcomeSource, past: Past, basis: str) -> MonthOutcome:
    snapshot = source.evidence.snapshot
    db.keep(
        DERIVED,
        "outcomes/derive",
        snapshot=snapshot,
        answers=render(source.query, snapshot=snapshot, later=source.later),
        is_own_label=source.is_own_label,
        previous_month=past[0],
        reported_month=past[1],
        labels_tell_the_past=source.evidence.labels_tell_the_past,
    )
    totals, notes = db.row("outcomes/derived.totals", derived=DERIVED), tuple(source.notes(db))
    return MonthOutcome(
        snapshot.name, source.name, source.is_own_label, **totals, held=None, notes=notes, basis=basis
    )


def _store(db: Database, outcome: MonthOutcome) -> None:
    key = {"month": outcome.month}
    db.store("outcomes", key, "outcomes/derived.outcomes", derived=DERIVED, is_held=bool(outcome.held), **key)
    db.store("known_leavers", key, "outcomes/derived.known_leavers", derived=DERIVED, **key)
    record_outcome(db, outcome)
