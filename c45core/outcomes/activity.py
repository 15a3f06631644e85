"""Who was active in which month: by the logs, or by a condition on the extracts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from functools import partial

from c45core.engine.database import ROWS, Database
from c45core.engine.queries import render
from c45core.errors import SettingsError
from c45core.outcomes.settings import OutcomeSettings
from c45core.reading.months import add_months, month_end
from c45core.records import digest, utc_now
from c45core.warehouse.contract import Contract
from c45core.warehouse.log_summaries import hidden_subscribers, list_summaries
from c45core.warehouse.logs import Log, list_logs
from c45core.warehouse.snapshot_conditions import SnapshotCondition
from c45core.warehouse.snapshots import Snapshot, drop_snapshot, list_snapshots, next_load, record_snapshot

MIN_LOG_SHARE = 0.5


@dataclass(frozen=True)
class Activity:
    logs: tuple[Log, ...]
    tables: Mapping[str, list[str]]  # by month, the summaries of those logs
    extracts: Mapping[str, Snapshot]
    rows: Mapping[str, str] | None  # by month, a query for the rows that meet the condition, if there is one
    count_hidden: Callable[[Log, Sequence[str]], float]

    def covers(self, months: Sequence[str]) -> bool:
        has_rows = self.rows is None or all(month in self.rows for month in months)
        return bool(self.logs or self.rows) and has_rows and all(log.covers(*months) for log in self.logs)

    def select(self, months: Sequence[str]) -> str:
        """A query for the ids that were active in any of the months."""
        selects = [
            render(ROWS, table=table, columns=["id"])
            for month in months
            for table in self.tables.get(month, ())
        ]
        rows = self.rows or {}
        return " union all ".join(
            f"({one})" for one in [*selects, *(rows[month] for month in months if month in rows)]
        )

    def basis(self, months: Sequence[str]) -> list[object]:
        """What `select` reads."""
        logs = [log.months[month].fingerprint for log in self.logs for month in months if month in log.months]
        rows = [
            (self.extracts[month].fingerprint, self.rows[month])
            for month in months
            if self.rows and month in self.rows
        ]
        return [logs, rows]

    def hidden(self, months: Sequence[str]) -> float:
        """About how many subscribers seem silent in these months only because a log lacks events."""
        return sum(self.count_hidden(log, months) for log in self.logs)

    def longest_hole(self, months: Sequence[str]) -> tuple[int, str, date, date] | None:
        """Its days within the months, its log, and its first and last day."""
        first, last = month_end(months[0]).replace(day=1), month_end(months[-1])
        found = [
            ((min(end, last) - max(start, first)).days + 1, log.name, start, end)
            for log in self.logs
            for start, end in log.holes
            if start <= last and end >= first
        ]
        return max(found, default=None)


def months_to(month: str, count: int) -> list[str]:
    return [add_months(month, step) for step in range(1 - count, 1)]


def main_logs(db: Database) -> list[str]:
    """The logs that are activity unless the user names them: those that most subscribers are in most months.

    A log of complaints, or one that began late, holds far fewer subscriber-months than the largest log.
    """
    names = [*list_logs(db)]
    if len(names) < 2:
        return names
    tables = {name: [one.table for one in list_summaries(db, name).values()] for name in names}
    sizes = {name: db.local.row("outcomes/activity.rows", tables=tables[name])["rows"] for name in names}
    return [name for name in names if sizes[name] >= MIN_LOG_SHARE * max(sizes.values())]


def find_activity(db: Database, settings: OutcomeSettings, contract: Contract) -> Activity | None:
    """Return None unless silence tells who left."""
    if settings.silent_months is None:
        return None
    stored = list_logs(db)
    names = main_logs(db) if settings.activity is None else settings.activity
    logs = tuple(stored[name] for name in names if name in stored)
    tables: dict[str, list[str]] = {}
    for log in logs:
        for month, summary in list_summaries(db, log.name).items():
            tables.setdefault(month, []).append(summary.table)
    extracts = {
        one.month: one for one in list_snapshots(db) if one.month and one.has_ids and not one.is_from_logs
    }
    rows = None
    if settings.active and extracts:
        condition = SnapshotCondition(settings.active, contract, [*extracts.values()])
        rows = {month: condition.select(db, one) for month, one in extracts.items() if condition.fits(one)}
    return Activity(logs, tables, extracts, rows, partial(hidden_subscribers, db))


def require_activity(db: Database, settings: OutcomeSettings, contract: Contract) -> None:
    """Refuse silence where nothing could break it."""
    stored = list_logs(db)
    for name in (name for name in settings.activity or () if name not in stored):
        nearest = "".join(f" Did you mean '{one}'?" for one in get_close_matches(name, stored, 1))
        raise SettingsError(
            f"`outcomes.activity` in churn.yml names '{name}', but no such log is stored.{nearest} "
            f"Load it with `churn events FILE --name {name}`."
        )
    if (activity := find_activity(db, settings, contract)) and not (activity.logs or activity.rows):
        raise SettingsError(
            "--silent-months needs something that counts as activity. "
            + (
                "Name a log under `outcomes.activity` in churn.yml"
                if stored
                else "Load a log with `churn events`"
            )
            + ", or set `outcomes.active` in churn.yml to a condition on dated extracts with ids, such as "
            "spend > 0."
        )


def update_active_snapshots(db: Database, settings: OutcomeSettings) -> None:
    """With logs and no extracts, a month's snapshot is everyone with an event in the last `silent_months`."""
    stored = {one.name: one for one in list_snapshots(db)}
    if not all(one.is_from_logs for one in stored.values()):
        return
    activity, count = find_activity(db, settings, Contract()), settings.silent_months or 0
    for month in sorted(activity.tables if activity else ()):
        if not activity or not all(log.has_ended(month) for log in activity.logs if min(log.months) <= month):
            continue
        months, before = months_to(month, count), stored.pop(month, None)
        basis = digest(activity.basis(months))
        if before and before.label_fingerprint == basis:
            continue
        table = f"active_{month.replace('-', '_')}"
        db.local.execute("warehouse/events.active_snapshot", table=table, select=activity.select(months))
        summary = db.row("warehouse/loads.summary", table=table, sources=[])
        summary["label_fingerprint"] = basis
        made = Snapshot(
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
        if made.rows:
            record_snapshot(db, made, "replaced" if before else "loaded")
        else:
            drop_snapshot(db, made)
    for outdated in stored.values():
        drop_snapshot(db, outdated)
