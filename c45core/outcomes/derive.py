"""Who left after each snapshot: by labels, by a list of leavers, or by absence from a later snapshot.

Outcomes are derived, never edited. Each month remembers the basis that it was derived from, and is derived
again when that changes. So a replaced month corrects all that depended on it.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from c45core.data.snapshots import Snapshot, get_snapshot, list_snapshots
from c45core.data.warehouse import transaction
from c45core.engine.duck import Database
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.models.settings import OutcomeSettings
from c45core.outcomes.guard import category_jump, overall_jump
from c45core.reading.months import add_months

Source = Literal["label", "leavers", "absence"]

DERIVED = "derived_outcomes"


@dataclass(frozen=True)
class MonthOutcome:
    month: str  # the snapshot's name
    source: Source | None
    is_own_label: bool  # the outcomes are the labels of the month's own rows
    subscribers: int  # without those who had left already
    known: int
    churned: int
    held: str | None  # why these outcomes await confirmation; until then they count as unknown
    notes: tuple[str, ...]
    fingerprint: str
    basis: str

    @property
    def is_accepted(self) -> bool:
        return self.known > 0 and not self.held

    @property
    def is_known(self) -> bool:
        """A few early labels do not settle a month."""
        return self.is_accepted and 2 * self.known > self.subscribers


@dataclass(frozen=True)
class _Evidence:
    source: Source | None = None
    later: tuple[Snapshot, ...] = ()  # the snapshots that tell, unless it is the month's own
    note: str | None = None


def list_outcomes(db: Database) -> list[MonthOutcome]:
    """The months of which something tells who left, held ones included."""
    return [outcome for outcome in _stored(db).values() if outcome.source]


def is_known(db: Database, month: str) -> bool:
    return any(outcome.month == month and outcome.is_known for outcome in list_outcomes(db))


def update_outcomes(db: Database, settings: OutcomeSettings, confirm: bool = False) -> list[MonthOutcome]:
    """Bring the outcomes in line with the snapshots. Returns the months that changed or are held."""
    with transaction(db):
        return _update(db, settings, [one.name for one in list_snapshots(db)] if confirm else [])


def record_leavers(
    db: Database,
    month: str,
    ids_table: str,
    settings: OutcomeSettings,
    replace: bool = False,
    confirm: bool = False,
) -> MonthOutcome:
    """Record who left within the horizon after the snapshot of `month`. Everybody else in it stayed."""
    snapshot = get_snapshot(db, month)
    if not snapshot.has_ids:
        raise InputError(f"Leavers cannot be matched to {month}, which has no id column. Load it with --id.")
    if settings.source not in ("auto", "leavers"):
        raise InputError(
            f"churn.yml takes outcomes from {settings.source}, so a list of leavers would not count. "
            "Set `source` under `outcomes` to auto or leavers."
        )
    with transaction(db):
        _update(db, settings, [])
        list_before, before = _leaver_lists(db).get(month), _stored(db)[month]
        db.connection.execute(render("data/store_leaver_list", month=month, ids=ids_table))
        listed = _leaver_lists(db).get(month)
        if listed is None:
            raise InputError(f"The list of leavers for {month} holds no ids.")
        is_settled = list_before is not None or (before.source == "label" and before.is_known)
        if is_settled and listed != list_before and not replace:
            origin = "another list" if list_before else "its labels"
            raise InputError(f"Who left after {month} is known from {origin}. To correct it, add --replace.")
        unmatched = _unmatched(db, snapshot)
        if unmatched == listed["listed"] or (2 * unmatched > listed["listed"] and not confirm):
            raise InputError(
                f"{unmatched:,} of the {listed['listed']:,} leavers are not in the extract of {month}. Check "
                "--month, which is the month before they left, and that the ids kept their leading zeros."
                + " If both are right, add --confirm."
                * (unmatched < listed["listed"])
            )
        _update(db, settings, [month] if confirm else [])
        outcome = _stored(db)[month]
        if outcome.held:
            raise InputError(outcome.held)
    return outcome


def _update(db: Database, settings: OutcomeSettings, confirmed: Sequence[str]) -> list[MonthOutcome]:
    snapshots = list_snapshots(db)
    months = {one.month: one for one in snapshots if one.month and one.has_ids}
    lists, stored = _leaver_lists(db), _stored(db)
    changes = []
    for snapshot in snapshots:
        evidence = _find_evidence(snapshot, months, snapshot.name in lists, settings)
        past = _past_months(snapshot, months, stored, settings)
        basis = digest(
            [(one.fingerprint, one.label_fingerprint) for one in (snapshot, *evidence.later)],
            [(month, stored[month].fingerprint, stored[month].is_accepted) for month in past if month],
            [evidence.source, evidence.note, lists.get(snapshot.name), settings.model_dump()],
        )
        before, is_confirmed = stored.get(snapshot.name), snapshot.name in confirmed
        if before and before.basis == basis and not (before.held and is_confirmed):
            changes += [before] * bool(before.held)
            continue
        outcome = _derive(db, snapshot, evidence, past, settings, basis)
        was_accepted = before is not None and before.is_accepted and before.fingerprint == outcome.fingerprint
        needs_check = outcome.known and outcome.source != "label" and not (is_confirmed or was_accepted)
        if needs_check and (jump := _jump(db, snapshot, outcome, settings)):
            outcome = replace(outcome, held=_held_message(outcome, evidence, jump))
        db.connection.execute(render("outcomes/store", outcome=outcome, derived=DERIVED))
        stored[snapshot.name] = outcome
        changes += [outcome] * bool((outcome.source and not was_accepted) or evidence.note)
    db.drop(DERIVED)
    return changes


def _find_evidence(
    snapshot: Snapshot, months: Mapping[str, Snapshot], has_list: bool, settings: OutcomeSettings
) -> _Evidence:
    allowed = ("label", "leavers", "absence") if settings.source == "auto" else (settings.source,)
    if has_list and "leavers" in allowed:
        return _Evidence("leavers")
    can_match = snapshot.name in months
    steps = range(1, settings.horizon + 1)
    later = [months.get(add_months(snapshot.name, step)) if can_match else None for step in steps]

    if "label" in allowed and settings.label_means == "left_this_month":
        # Such extracts keep the month's leavers, so absence would come a month late.
        labelled = tuple(one for one in later if one and one.labelled)
        if len(labelled) == settings.horizon:
            return _Evidence("label", labelled)
        if snapshot.labelled and not can_match:
            return _Evidence(
                note=f"The labels of {snapshot.name} are not used: they say who left during a month, and "
                "pairing them with the month before needs --month and --id."
            )
        return _Evidence()

    has_labels = "label" in allowed and snapshot.labelled > 0
    if later[-1] and "absence" in allowed and not (has_labels and 2 * snapshot.labelled > snapshot.rows):
        return _Evidence("absence", (later[-1],))
    return _Evidence("label" if has_labels else None)


def _past_months(
    snapshot: Snapshot,
    months: Mapping[str, Snapshot],
    stored: Mapping[str, MonthOutcome],
    settings: OutcomeSettings,
) -> tuple[str | None, str | None]:
    """The month before this one, and the last whose leavers had all gone by the end of this one."""
    if snapshot.name not in months:
        return None, None
    previous = max((month for month in months if month < snapshot.name), default=None)
    last_due = add_months(snapshot.name, -settings.horizon)
    reported = max((month for month in months if month <= last_due), default=None)
    # Whoever was absent and is here again has come back.
    return previous, None if reported is None or stored[reported].source == "absence" else reported


def _derive(
    db: Database,
    snapshot: Snapshot,
    evidence: _Evidence,
    past: tuple[str | None, str | None],
    settings: OutcomeSettings,
    basis: str,
) -> MonthOutcome:
    db.keep(
        DERIVED,
        "outcomes/derive",
        snapshot=snapshot,
        evidence=evidence,
        previous_month=past[0],
        reported_month=past[1],
        labels_tell_the_past=settings.label_means == "left_this_month",
    )
    (totals,) = db.fetch("outcomes/totals", derived=DERIVED).to_pylist()
    notes = [evidence.note] if evidence.note else []
    if evidence.source == "leavers" and (unmatched := _unmatched(db, snapshot)):
        notes.append(f"The extract of {snapshot.name} lacks {unmatched:,} of the listed leavers.")
    is_own_label = evidence.source == "label" and not evidence.later
    return MonthOutcome(
        snapshot.name, evidence.source, is_own_label, **totals, held=None, notes=tuple(notes), basis=basis
    )


def _jump(db: Database, snapshot: Snapshot, outcome: MonthOutcome, settings: OutcomeSettings) -> str | None:
    dated = {one.name: one for one in list_snapshots(db) if one.month and one.month < (snapshot.month or "")}
    earlier = [one for one in list_outcomes(db) if one.month in dated and one.is_known]
    last = dated[earlier[-1].month] if earlier else None
    within = category_jump(db, DERIVED, outcome, snapshot, last, settings.max_jump)
    return within or overall_jump(outcome, earlier, settings.max_jump)


def _held_message(outcome: MonthOutcome, evidence: _Evidence, jump: str) -> str:
    if evidence.source == "leavers":
        return (
            f"The list of leavers for {outcome.month} does not count yet: by it, {jump}. "
            "If this is right, give it to `churn outcomes` with --confirm."
        )
    later = evidence.later[0].name
    remedy = f"If {later} is incomplete or the wrong file, load it again with --replace."
    if not outcome.churned:
        remedy = f"If the extracts keep their leavers, run `churn outcomes FILE --month {outcome.month}`."
    return (
        f"The outcomes of {outcome.month} are on hold: by absence from {later}, {jump}. {remedy} "
        "If this is right, run `churn outcomes --confirm`."
    )


def _stored(db: Database) -> dict[str, MonthOutcome]:
    rows = db.fetch("data/outcome_months").to_pylist()
    return {row["month"]: MonthOutcome(**row | {"notes": tuple(row["notes"])}) for row in rows}


def _leaver_lists(db: Database) -> dict[str, dict[str, Any]]:
    return {row["month"]: row for row in db.fetch("data/leaver_lists").to_pylist()}


def _unmatched(db: Database, snapshot: Snapshot) -> int:
    return db.fetch("data/unmatched_leavers", snapshot=snapshot)["unmatched"][0].as_py()


def digest(*parts: object) -> str:
    """A short fingerprint of plain JSON data."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
