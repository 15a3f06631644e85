"""Who was active in which month: by the logs, or by a condition on the extracts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

from c45core.engine.database import ROWS, Database
from c45core.engine.queries import render
from c45core.errors import SettingsError
from c45core.outcomes.settings import OutcomeSettings
from c45core.reading.months import add_months, month_end
from c45core.records import digest, utc_now
from c45core.warehouse.contract import Contract
from c45core.warehouse.log_summaries import estimate_falsely_silent, list_summaries
from c45core.warehouse.logs import Log, list_logs
from c45core.warehouse.named_columns import SnapshotCondition
from c45core.warehouse.retention import is_dropped
from c45core.warehouse.snapshots import (
    Snapshot,
    drop_snapshot,
    list_own_snapshots,
    list_snapshots,
    next_load,
    record_snapshot,
)

# A log under this share of the largest, such as complaints, reaches too few subscribers to show activity.
MIN_LOG_SHARE = 0.5


class LogGap(NamedTuple):
    log: str
    first: str  # the first and the last day without events
    last: str


@dataclass(frozen=True)
class Activity:
    """The logs and extracts that show activity, for outcomes by silence."""

    db: Database
    logs: tuple[Log, ...]
    tables: Mapping[str, list[str]]  # by month, the summary tables of those logs
    extracts: Mapping[str, Snapshot]
    rows: Mapping[str, str] | None  # by month, a query for the rows that meet `outcomes.active`, if it is set

    def covers(self, months: Sequence[str]) -> bool:
        if any(is_dropped(self.db, month) for month in months):
            return False
        has_rows = self.rows is None or all(month in self.rows for month in months)
        return bool(self.logs or self.rows) and has_rows and all(log.covers(*months) for log in self.logs)

    def select(self, months: Sequence[str]) -> str:
        """Return a query for the ids that were active in any of the months."""
        tables = [table for month in months for table in self.tables.get(month, ())]
        selects = [render(ROWS, table=table, columns=["id"]) for table in tables]
        selects += [self.rows[month] for month in months if self.rows and month in self.rows]
        return " union all ".join(f"({select})" for select in selects)

    def basis(self, months: Sequence[str]) -> list[object]:
        """Return fingerprints of everything that `select` reads."""
        logs = [log.months[month].fingerprint for log in self.logs for month in months if month in log.months]
        rows = self.rows or {}
        return [logs, [(self.extracts[month].fingerprint, rows[month]) for month in months if month in rows]]

    def falsely_silent(self, months: Sequence[str]) -> float:
        """Estimate how many subscribers seem silent in these months only because a log lacks events."""
        return sum(estimate_falsely_silent(self.db, log, months) for log in self.logs)

    def longest_gap(self, months: Sequence[str]) -> LogGap | None:
        """Return the gap in a log that has the most days within the months."""
        first, last = month_end(months[0]).replace(day=1), month_end(months[-1])
        gaps = [
            (min(end, last) - max(start, first), LogGap(log.name, str(start), str(end)))
            for log in self.logs
            for start, end in log.gaps
            if start <= last and end >= first
        ]
        return max(gaps)[1] if gaps else None


def months_to(month: str, count: int) -> list[str]:
    """Return the `count` months that end with `month`, oldest first."""
    return [add_months(month, step) for step in range(1 - count, 1)]


def main_logs(db: Database) -> list[str]:
    """Return the logs that count as activity by default: those that have most subscribers in most months.

    A log of complaints, or one that began late, holds far fewer subscriber-months than the largest log.
    """
    names = [*list_logs(db)]
    if len(names) < 2:
        return names
    tables = {name: [month.table for month in list_summaries(db, name).values()] for name in names}
    sizes = {name: sum(map(db.local.count_rows, tables[name])) for name in names}
    return [name for name in names if sizes[name] >= MIN_LOG_SHARE * max(sizes.values())]


def find_activity(db: Database, settings: OutcomeSettings, contract: Contract) -> Activity | None:
    """Return what counts as activity, or None if outcomes do not come from silence."""
    if settings.silent_months is None:
        return None
    stored = list_logs(db)
    names = main_logs(db) if settings.activity is None else settings.activity
    logs = tuple(stored[name] for name in names if name in stored)
    tables: dict[str, list[str]] = {}
    for log in logs:
        for month, summary in list_summaries(db, log.name).items():
            tables.setdefault(month, []).append(summary.table)
    extracts = {s.month: s for s in list_snapshots(db) if s.month and s.has_ids and not s.is_from_logs}
    rows = None
    if settings.active and extracts:
        condition = SnapshotCondition(settings.active, contract, [*extracts.values()])
        rows = {month: condition.select(db, s) for month, s in extracts.items() if condition.fits(s)}
    return Activity(db, logs, tables, extracts, rows)


def require_activity(db: Database, settings: OutcomeSettings, contract: Contract) -> None:
    """Refuse --silent-months if nothing that is stored counts as activity."""
    stored = list_logs(db)
    for name in (name for name in settings.activity or () if name not in stored):
        if nearest := get_close_matches(name, stored, 1):
            raise SettingsError("activity_log_misspelt", log=name, nearest=nearest[0])
        raise SettingsError("activity_log_not_stored", log=name)
    if (activity := find_activity(db, settings, contract)) and not (activity.logs or activity.rows):
        if settings.active:
            raise SettingsError("activity_condition_unusable", condition=settings.active)
        raise SettingsError("activity_not_named" if stored else "activity_not_loaded")


def update_active_snapshots(db: Database, settings: OutcomeSettings) -> None:
    """Without extracts, store as each month's snapshot everyone with an event in its `silent_months`."""
    stored = {snapshot.name: snapshot for snapshot in list_own_snapshots(db)}
    if not all(snapshot.is_from_logs for snapshot in stored.values()):
        return
    activity, count = find_activity(db, settings, Contract()), settings.silent_months or 0
    for month in sorted(activity.tables if activity else ()):
        if not activity or not all(log.has_ended(month) for log in activity.logs if min(log.months) <= month):
            continue
        if is_dropped(db, month):
            continue
        months, before = months_to(month, count), stored.pop(month, None)
        basis = digest(activity.basis(months))
        if before and before.label_fingerprint == basis:
            continue
        table = f"active_{month.replace('-', '_')}"
        db.local.execute("warehouse/events.active_snapshot", table=table, select=activity.select(months))
        summary = db.row("warehouse/loads.summary", table=table, sources=[])
        summary["label_fingerprint"] = basis
        snapshot = Snapshot(
            name=month,
            month=month,
            table=table,
            has_ids=True,
            label_column=None,
            stored_columns=(),
            notices=(),
            source=", ".join(log.name for log in activity.logs),
            loaded_at=utc_now(),
            load=next_load(db),
            is_from_logs=True,
            **summary,
        )
        if snapshot.rows:
            record_snapshot(db, snapshot, "replaced" if before else "loaded")
        else:
            drop_snapshot(db, snapshot)
    for outdated in stored.values():
        drop_snapshot(db, outdated)
