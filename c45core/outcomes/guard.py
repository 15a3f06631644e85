"""Telling a month or a region that never arrived from mass churn."""

import math
from collections.abc import Sequence

from c45core.engine.database import Database, Record
from c45core.outcomes.months import MonthOutcome, list_outcomes
from c45core.tree.using.phrasing import word_value
from c45core.warehouse.contract import source_of
from c45core.warehouse.snapshots import Snapshot, list_snapshots

USUAL_MONTHS = 6
# With no earlier month to compare, only these rates are beyond belief: overall, and within a category.
FIRST_MAX_RATE = 0.4
FIRST_MAX_CATEGORY_RATE = 0.9
FIRST_MAX_SILENT_RATE = 0.95
MIN_CATEGORY_RISE = 0.25
MIN_CATEGORY = 10
# For each leaver of a category, so many others move into it if it is a stage on the way out.
MIN_ENTRANTS = 0.25
# A log likelihood ratio: chance reaches it less than once in a million, so that small groups pass.
MIN_SURPRISE = 15


def find_jump(
    db: Database,
    derived: str,
    snapshot: Snapshot,
    outcome: MonthOutcome,
    max_jump: float,
    later: Snapshot | None,
) -> str | None:
    """Say how the outcomes in the table `derived` are out of line, within a category or overall.

    `later` is the snapshot from which the leavers are absent, if that is what tells.
    """
    dated = {one.name: one for one in list_snapshots(db) if one.month and one.month < (snapshot.month or "")}
    earlier = [one for one in list_outcomes(db) if one.month in dated and one.is_known]
    last = dated[earlier[-1].month] if earlier else None
    following = (one for one in list_snapshots(db) if snapshot.month and (one.month or "") > snapshot.month)
    within = _category_jump(db, derived, outcome, snapshot, last, later or next(following, None), max_jump)
    if within is None and later is not None:
        within = _vanished_code(db, derived, outcome, snapshot, later)
    return within or _overall_jump(outcome, earlier, max_jump)


def _overall_jump(outcome: MonthOutcome, earlier: Sequence[MonthOutcome], max_jump: float) -> str | None:
    """Say how the month's churn rate is out of line with the `earlier` ones, if it is."""
    rate = outcome.churned / outcome.known
    found = f"{outcome.churned:,} of {outcome.known:,} subscribers ({rate:.1%}) would count as leavers"
    recent = earlier[-USUAL_MONTHS:]
    if not recent:
        # Silence has no usual level: most of a shop's customers may buy only once.
        limit = FIRST_MAX_SILENT_RATE if outcome.source == "silence" else FIRST_MAX_RATE
        return found if rate > limit or not outcome.churned else None
    usual = _rate(recent)
    # A new level that was confirmed last month is not asked about again.
    for expected in (usual, _rate(recent[-1:])):
        is_near = expected / max_jump <= rate <= expected * max_jump
        if is_near or _surprise(outcome.churned, outcome.known, expected) <= MIN_SURPRISE:
            return None
    return f"{found}, against {usual:.1%} in the months before"


def _category_jump(
    db: Database,
    derived: str,
    outcome: MonthOutcome,
    snapshot: Snapshot,
    earlier: Snapshot | None,
    later: Snapshot | None,
    max_jump: float,
) -> str | None:
    """Name the largest category that vanished out of line with the rest, and with its own past."""
    names = _columns(snapshot, "category")
    if not names:
        return None
    overall = _rate([outcome])
    shared = [source for source in _columns(earlier, "category") if source in names] if earlier else []
    categories = db.fetch(
        "outcomes/category_churn",
        derived=derived,
        snapshot=snapshot,
        sources=list(names),
        earlier=earlier if shared else None,
        earlier_sources=shared,
        min_subscribers=MIN_CATEGORY,
        min_rate=min(overall + MIN_CATEGORY_RISE, FIRST_MAX_CATEGORY_RATE),
    )
    for row in categories.to_pylist():
        rate = row["leavers"] / row["known"]
        usual = max(overall, (row["leavers_before"] + overall) / (row["known_before"] + 1))
        has_risen = rate - usual >= MIN_CATEGORY_RISE
        has_multiplied = row["known_before"] >= MIN_CATEGORY and rate > usual * max_jump
        is_far = has_risen and (has_multiplied or rate >= FIRST_MAX_CATEGORY_RATE)
        is_jump = is_far and _surprise(row["leavers"], row["known"], usual) > MIN_SURPRISE
        if is_jump and not _is_a_stage(db, snapshot, later, list(names)[row["position"]], row):
            return _all_but_gone(row, list(names.values()))
    return None


def _is_a_stage(db: Database, snapshot: Snapshot, later: Snapshot | None, source: str, row: Record) -> bool:
    """Subscribers pass through a status such as "notice given", so others have it in the later snapshot.

    A region that is missing from an extract gets no such successors.
    """
    if later is None or not later.has_ids or source not in _columns(later, "category"):
        return False
    found = db.row(
        "outcomes/entrants", snapshot=snapshot, later=later, source=source, category=row["category"]
    )
    return bool(found["entrants"] >= MIN_ENTRANTS * row["leavers"])


def _vanished_code(
    db: Database, derived: str, outcome: MonthOutcome, snapshot: Snapshot, later: Snapshot
) -> str | None:
    """A number may be a region's code, or a reason to leave. Only a code is gone from the extract too."""
    shared = _columns(later, "number")
    names = {source: name for source, name in _columns(snapshot, "number").items() if source in shared}
    if not names:
        return None
    context = {"derived": derived, "snapshot": snapshot, "later": later, "sources": list(names)}
    bounds = {"min_subscribers": MIN_CATEGORY, "min_rate": FIRST_MAX_CATEGORY_RATE}
    for row in db.rows("outcomes/vanished_codes", **context, **bounds):
        if _surprise(row["leavers"], row["known"], _rate([outcome])) > MIN_SURPRISE:
            return _all_but_gone(row, list(names.values()))
    return None


def _all_but_gone(row: Record, names: Sequence[str]) -> str:
    value = "blank" if row["category"] is None else f"'{word_value(row['category'])}'"
    return (
        f"{row['leavers']:,} of the {row['known']:,} subscribers whose '{names[row['position']]}' is {value} "
        "would count as leavers"
    )


def _columns(snapshot: Snapshot, wanted: str) -> dict[str, str]:
    """The names of the columns that are stored as this type, by their source."""
    return {source_of(name): name for name, kind in snapshot.columns.items() if kind == wanted}


def _rate(months: Sequence[MonthOutcome]) -> float:
    """Never quite 0 or 1, beside which any other rate would be infinitely surprising."""
    return (sum(month.churned for month in months) + 0.5) / (sum(month.known for month in months) + 1)


def _surprise(leavers: int, known: int, usual_rate: float) -> float:
    parts = ((leavers, known * usual_rate), (known - leavers, known * (1 - usual_rate)))
    return sum(found * math.log(found / expected) for found, expected in parts if found)
