"""The guard against false mass churn, as when a region or a part of a month is missing from an extract."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from c45core.engine.database import Database, Record, Relation
from c45core.outcomes.months import MonthOutcome, list_outcomes
from c45core.tree.using.phrasing import word_value
from c45core.warehouse.contract import source_of
from c45core.warehouse.joins import list_joins
from c45core.warehouse.snapshots import Snapshot, list_snapshots
from c45core.wording import Message

# The usual churn rate is pooled over several months, so that one odd month does not set it.
USUAL_MONTHS = 6
# With no earlier month to compare, only rates above these are implausible: overall, and within a category.
FIRST_MAX_RATE = 0.4
FIRST_MAX_CATEGORY_RATE = 0.9
FIRST_MAX_SILENT_RATE = 0.95
# A missing part of an extract lifts a category's churn by far more than this. Tiny categories are noise.
MIN_CATEGORY_RISE = 0.25
MIN_CATEGORY = 10
# A category is a stage on the way out if this many others move into it for each of its leavers.
MIN_ENTRANTS = 0.25
# A log likelihood ratio: chance reaches it less than once in a million, so that small groups pass.
MIN_LOG_RATIO = 15


@dataclass(frozen=True)
class JumpGuard:
    """Looks for an implausible jump in a snapshot's churn, within a category or overall."""

    db: Database
    derived: Relation  # each subscriber's outcome, not stored yet
    snapshot: Snapshot
    outcome: MonthOutcome
    max_jump: float

    def find_jump(self, later: Snapshot | None = None) -> Message | None:
        """Describe the jump. With outcomes by absence, `later` is the snapshot that lacks the leavers."""
        month, snapshots = self.snapshot.month or "", list_snapshots(self.db)
        before = {other.name: other for other in snapshots if other.month and other.month < month}
        earlier = [other for other in list_outcomes(self.db) if other.month in before and other.is_known]
        previous = before[earlier[-1].month] if earlier else None
        following = next((other for other in snapshots if month and (other.month or "") > month), None)
        jump = self._category_jump(previous, later or following)
        if jump is None and later is not None:
            jump = self._vanished_code(later)
        return jump or self._overall_jump(earlier[-USUAL_MONTHS:])

    def _overall_jump(self, recent: Sequence[MonthOutcome]) -> Message | None:
        """Describe how the month's churn rate differs from the `recent` months', if it differs much."""
        outcome, rate = self.outcome, self.outcome.churned / self.outcome.known
        counts = {"leavers": outcome.churned, "known": outcome.known, "rate": rate}
        if not recent:
            # Silence has no usual level: most of a shop's customers may buy only once.
            limit = FIRST_MAX_SILENT_RATE if outcome.source == "silence" else FIRST_MAX_RATE
            return Message("jump_first_month", counts) if rate > limit or not outcome.churned else None
        usual = _rate(recent)
        # A new level that was confirmed last month does not need confirming again.
        for expected in (usual, _rate(recent[-1:])):
            if expected / self.max_jump <= rate <= expected * self.max_jump or not _differs(counts, expected):
                return None
        return Message("jump_overall", counts | {"usual": usual})

    def _category_jump(self, earlier: Snapshot | None, later: Snapshot | None) -> Message | None:
        """Describe the largest category whose churn is far above both the overall rate and its past rate."""
        names = self._columns(self.snapshot, "category")
        if not names:
            return None
        overall = _rate([self.outcome])
        shared = (
            [source for source in self._columns(earlier, "category") if source in names] if earlier else []
        )
        categories = self.db.rows(
            "outcomes/guard.category_churn",
            derived=self.derived,
            snapshot=self.snapshot,
            sources=list(names),
            earlier=earlier,
            earlier_sources=shared,
            min_subscribers=MIN_CATEGORY,
            min_rate=min(overall + MIN_CATEGORY_RISE, FIRST_MAX_CATEGORY_RATE),
        )
        for row in categories:
            rate = row["leavers"] / row["known"]
            usual = max(overall, (row["leavers_before"] + overall) / (row["known_before"] + 1))
            has_risen = rate - usual >= MIN_CATEGORY_RISE
            has_multiplied = row["known_before"] >= MIN_CATEGORY and rate > usual * self.max_jump
            is_far = has_risen and (has_multiplied or rate >= FIRST_MAX_CATEGORY_RATE)
            if is_far and _differs(row, usual) and not self._is_transient(row, later):
                return _describe_category(row, names)
        return None

    def _is_transient(self, row: Record, later: Snapshot | None) -> bool:
        """Return whether the category is a status, such as "notice given", that subscribers pass through.

        Other subscribers then move into it. Nobody moves into a region that is missing from an extract.
        """
        if later is None or not later.has_ids or row["source"] not in self._columns(later, "category"):
            return False
        counts = self.db.row("outcomes/guard.entrants", snapshot=self.snapshot, later=later, row=row)
        return bool(counts["entrants"] >= MIN_ENTRANTS * row["leavers"])

    def _vanished_code(self, later: Snapshot) -> Message | None:
        """Describe a numeric value, such as a region's code, that is gone from the later extract altogether.

        A value that is merely a reason to leave would still occur there.
        """
        names, later_names = self._columns(self.snapshot, "number"), self._columns(later, "number")
        if not (shared := [source for source in names if source in later_names]):
            return None
        context = {"derived": self.derived, "snapshot": self.snapshot, "later": later, "sources": shared}
        bounds = {"min_subscribers": MIN_CATEGORY, "min_rate": FIRST_MAX_CATEGORY_RATE}
        for row in self.db.rows("outcomes/guard.vanished_codes", **context, **bounds):
            if _differs(row, _rate([self.outcome])):
                return _describe_category(row, names)
        return None

    def _columns(self, snapshot: Snapshot, wanted: str) -> dict[str, str]:
        """Return the names of the columns that are stored as this type, by their name in SQL.

        A joined column that describes the day of export, such as a status, would always single out leavers.
        """
        late = {
            join.attributes[name] for join in list_joins(self.db).values() for name in join.export_day_columns
        }
        return {
            source_of(name): name
            for name, kind in snapshot.columns.items()
            if kind == wanted and name not in late
        }


def _describe_category(row: Record, names: dict[str, str]) -> Message:
    values = {"leavers": row["leavers"], "known": row["known"], "column": names[row["source"]]}
    if row["category"] is None:
        return Message("jump_blank", values)
    return Message("jump_category", values | {"value": word_value(row["category"])})


def _rate(months: Sequence[MonthOutcome]) -> float:
    """Return a smoothed churn rate. Against exactly 0 or 1, any other rate would be infinitely unlikely."""
    return (sum(month.churned for month in months) + 0.5) / (sum(month.known for month in months) + 1)


def _differs(counts: Record, usual_rate: float) -> bool:
    """Return whether the `leavers` among the `known` differ significantly from the usual rate."""
    leavers, known = counts["leavers"], counts["known"]
    parts = ((leavers, known * usual_rate), (known - leavers, known * (1 - usual_rate)))
    return sum(actual * math.log(actual / expected) for actual, expected in parts if actual) > MIN_LOG_RATIO
