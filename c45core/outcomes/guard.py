"""The guard against false mass churn, as when a region or a part of a month is missing from an extract."""

import math
from collections.abc import Sequence

from c45core.engine.database import Database, Record, Relation
from c45core.outcomes.months import MonthOutcome, list_outcomes
from c45core.tree.using.phrasing import word_value
from c45core.warehouse.contract import source_of
from c45core.warehouse.snapshots import Snapshot, list_snapshots
from c45core.wording import Message

USUAL_MONTHS = 6
# With no earlier month to compare, only rates above these are implausible: overall, and within a category.
FIRST_MAX_RATE = 0.4
FIRST_MAX_CATEGORY_RATE = 0.9
FIRST_MAX_SILENT_RATE = 0.95
MIN_CATEGORY_RISE = 0.25
MIN_CATEGORY = 10
# A category is a stage on the way out if this many others move into it for each of its leavers.
MIN_ENTRANTS = 0.25
# A log likelihood ratio: chance reaches it less than once in a million, so that small groups pass.
MIN_LOG_RATIO = 15


def find_jump(
    db: Database,
    derived: Relation,
    snapshot: Snapshot,
    outcome: MonthOutcome,
    max_jump: float,
    later: Snapshot | None,
) -> Message | None:
    """Describe how the outcomes in the table `derived` are implausible, within a category or overall.

    `later` is the snapshot from which the leavers are absent, if the outcomes come from absence.
    """
    month, snapshots = snapshot.month or "", list_snapshots(db)
    before = {other.name: other for other in snapshots if other.month and other.month < month}
    earlier = [other for other in list_outcomes(db) if other.month in before and other.is_known]
    previous = before[earlier[-1].month] if earlier else None
    following = later or next((other for other in snapshots if month and (other.month or "") > month), None)
    jump = _category_jump(db, derived, outcome, snapshot, previous, following, max_jump)
    if jump is None and later is not None:
        jump = _vanished_code(db, derived, outcome, snapshot, later)
    return jump or _overall_jump(outcome, earlier, max_jump)


def _overall_jump(outcome: MonthOutcome, earlier: Sequence[MonthOutcome], max_jump: float) -> Message | None:
    """Describe how the month's churn rate differs from that of the `earlier` months, if it differs much."""
    rate = outcome.churned / outcome.known
    counts = {"leavers": outcome.churned, "known": outcome.known, "rate": rate}
    recent = earlier[-USUAL_MONTHS:]
    if not recent:
        # Silence has no usual level: most of a shop's customers may buy only once.
        limit = FIRST_MAX_SILENT_RATE if outcome.source == "silence" else FIRST_MAX_RATE
        return Message("jump_first_month", counts) if rate > limit or not outcome.churned else None
    usual = _rate(recent)
    # A new level that was confirmed last month does not need confirming again.
    for expected in (usual, _rate(recent[-1:])):
        is_near = expected / max_jump <= rate <= expected * max_jump
        if is_near or _log_likelihood_ratio(outcome.churned, outcome.known, expected) <= MIN_LOG_RATIO:
            return None
    return Message("jump_overall", counts | {"usual": usual})


def _category_jump(
    db: Database,
    derived: Relation,
    outcome: MonthOutcome,
    snapshot: Snapshot,
    earlier: Snapshot | None,
    later: Snapshot | None,
    max_jump: float,
) -> Message | None:
    """Describe the largest category whose churn is far above the overall rate and its own earlier rate."""
    names = _columns(snapshot, "category")
    if not names:
        return None
    overall = _rate([outcome])
    shared = [source for source in _columns(earlier, "category") if source in names] if earlier else []
    categories = db.rows(
        "outcomes/guard.category_churn",
        derived=derived,
        snapshot=snapshot,
        sources=list(names),
        earlier=earlier if shared else None,
        earlier_sources=shared,
        min_subscribers=MIN_CATEGORY,
        min_rate=min(overall + MIN_CATEGORY_RISE, FIRST_MAX_CATEGORY_RATE),
    )
    for row in categories:
        rate = row["leavers"] / row["known"]
        usual = max(overall, (row["leavers_before"] + overall) / (row["known_before"] + 1))
        has_risen = rate - usual >= MIN_CATEGORY_RISE
        has_multiplied = row["known_before"] >= MIN_CATEGORY and rate > usual * max_jump
        is_far = has_risen and (has_multiplied or rate >= FIRST_MAX_CATEGORY_RATE)
        is_jump = is_far and _log_likelihood_ratio(row["leavers"], row["known"], usual) > MIN_LOG_RATIO
        if is_jump and not _is_transient(db, snapshot, later, list(names)[row["position"]], row):
            return _describe_category(row, list(names.values()))
    return None


def _is_transient(db: Database, snapshot: Snapshot, later: Snapshot | None, source: str, row: Record) -> bool:
    """Return whether the category is a status, such as "notice given", that subscribers pass through.

    Other subscribers then move into it. Nobody moves into a region that is missing from an extract.
    """
    if later is None or not later.has_ids or source not in _columns(later, "category"):
        return False
    counts = db.row(
        "outcomes/guard.entrants", snapshot=snapshot, later=later, source=source, category=row["category"]
    )
    return bool(counts["entrants"] >= MIN_ENTRANTS * row["leavers"])


def _vanished_code(
    db: Database, derived: Relation, outcome: MonthOutcome, snapshot: Snapshot, later: Snapshot
) -> Message | None:
    """Describe a numeric value, such as a region's code, that is gone from the later extract altogether.

    A value that is merely a reason to leave would still occur there.
    """
    shared = _columns(later, "number")
    names = {source: name for source, name in _columns(snapshot, "number").items() if source in shared}
    if not names:
        return None
    context = {"derived": derived, "snapshot": snapshot, "later": later, "sources": list(names)}
    bounds = {"min_subscribers": MIN_CATEGORY, "min_rate": FIRST_MAX_CATEGORY_RATE}
    for row in db.rows("outcomes/guard.vanished_codes", **context, **bounds):
        if _log_likelihood_ratio(row["leavers"], row["known"], _rate([outcome])) > MIN_LOG_RATIO:
            return _describe_category(row, list(names.values()))
    return None


def _describe_category(row: Record, names: Sequence[str]) -> Message:
    values = {"leavers": row["leavers"], "known": row["known"], "column": names[row["position"]]}
    if row["category"] is None:
        return Message("jump_blank", values)
    return Message("jump_category", values | {"value": word_value(row["category"])})


def _columns(snapshot: Snapshot, wanted: str) -> dict[str, str]:
    """Return the names of the columns that are stored as this type, by their name in SQL."""
    return {source_of(name): name for name, kind in snapshot.columns.items() if kind == wanted}


def _rate(months: Sequence[MonthOutcome]) -> float:
    """Return a smoothed churn rate. Against exactly 0 or 1, any other rate would be infinitely unlikely."""
    return (sum(month.churned for month in months) + 0.5) / (sum(month.known for month in months) + 1)


def _log_likelihood_ratio(leavers: int, known: int, usual_rate: float) -> float:
    parts = ((leavers, known * usual_rate), (known - leavers, known * (1 - usual_rate)))
    return sum(observed * math.log(observed / expected) for observed, expected in parts if observed)
