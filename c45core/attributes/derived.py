"""Attributes that are computed from a subscriber's earlier months or events, as of a month's end."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from c45core.engine.database import Database
from c45core.reading.months import add_months
from c45core.reading.names import find_name, name_key
from c45core.records import digest
from c45core.warehouse.contract import MIN_SHARING, Contract
from c45core.warehouse.log_summaries import MAX_SUMS_BY_KIND, column_types, list_summaries
from c45core.warehouse.logs import Log, list_logs
from c45core.warehouse.snapshots import Snapshot, list_snapshots

WINDOWS = (1, 3, 6)
TREND_MONTHS, CHANGE_MONTHS = 3, 6
SETTLED_MONTHS = 12  # Once a log is this long, a summary of all its events hardly depends on its length.
SUFFIX_LENGTH = 4
EARLIER_SNAPSHOTS = "past"  # the source of trends, as stored beside the names of logs

Summary = Literal[
    "change", "ratio", "months_since_change",
    "events", "active_days", "sum", "rate", "days_since_first", "days_since_last", "usual_gap", "overdue",
    "frequency", "mean", "last",
]  # fmt: skip


@dataclass(frozen=True)
class Derived:
    """A derived attribute: a summary of a log's events or, without a log, a trend of an extract's column."""

    summary: Summary
    log: str | None = None
    column: str | None = None
    window: int | None = None  # in months
    by: str | None = None  # only the events that have `value` in this column
    value: str | None = None
    suffix: str | None = None  # distinguishes it from a column or another attribute of the same name

    @property
    def name(self) -> str:
        window = f"{self.window}m" if self.window else None
        if window and self.summary == "rate":
            window += f"_vs_{WINDOWS[-1]}m"
        value = self.value and re.sub(r"\s+", "_", self.value)
        parts = (self.log, self.column, self.summary, window, self.by, value, self.suffix)
        return "_".join(filter(None, parts))

    @property
    def unsuffixed(self) -> "Derived":
        """A key that is equal for attributes that are computed alike, whatever their names."""
        return replace(self, suffix=None)

    @property
    def is_basic(self) -> bool:
        """Whether it is one of the few summaries that every log has, which skip feature selection."""
        return self.log is not None and self.column is None and self.by is None

    @property
    def is_of_the_month(self) -> bool:
        """Whether it reads only its own month, and so means the same however much history is stored."""
        return self.log is not None and self.window == 1 and self.summary != "rate"


def lacking_history(db: Database, derived: Sequence[Derived], month: str) -> set[str]:
    """Return the names of the attributes whose meaning still changes after `month`, as history builds up."""
    if not derived:
        return set()
    logs, stored = list_logs(db), {snapshot.month for snapshot in list_snapshots(db)}

    def has_history(attribute: Derived) -> bool:
        if attribute.log is None:
            lookback = attribute.window or CHANGE_MONTHS
            return all(add_months(month, -back) in stored for back in range(1, lookback + 1))
        if attribute.log not in logs or attribute.summary == "days_since_first":
            return False
        lookback = WINDOWS[-1] if attribute.summary == "rate" else attribute.window or SETTLED_MONTHS
        return logs[attribute.log].covers(*(add_months(month, -back) for back in range(lookback)))

    return {attribute.name for attribute in derived if not has_history(attribute)}


def derivable(db: Database, contract: Contract, snapshot: Snapshot) -> tuple[Derived, ...]:
    """Return the attributes that the settings ask for and that the data up to the snapshot can give."""
    if snapshot.month is None or not snapshot.has_ids or not db.can.use("derived_attributes"):
        return ()
    attributes = [*_trends(contract, snapshot)] if contract.trends else []
    for log in list_logs(db).values():
        if log.name in contract.logs and min(log.months) <= snapshot.month:
            attributes += _summaries(db, log, contract, snapshot.month)
    taken = [*contract.columns, *contract.formulas, *snapshot.columns, contract.id or ""]
    return distinctly_named(attributes, taken)


def distinctly_named(derived: Sequence[Derived], taken: Iterable[str]) -> tuple[Derived, ...]:
    """Add a suffix to each attribute whose name is `taken` or is a later attribute's, in any letter case.

    The suffix depends on what the attribute summarises, so it stays the same when further names clash.
    """
    used, named = set(map(name_key, taken)), []
    for attribute in reversed(derived):
        code, length = digest(attribute.log, attribute.column, attribute.by, attribute.value), SUFFIX_LENGTH
        while name_key(attribute.name) in used:
            attribute, length = replace(attribute, suffix=code[:length].ljust(length, "0")), length + 1
        used.add(name_key(attribute.name))
        named.append(attribute)
    return tuple(reversed(named))


def sources_of(derived: Iterable[Derived]) -> set[str]:
    """Return the names of the data that the attributes are computed from, for `read_fingerprints`."""
    return {f"log {attribute.log}" if attribute.log else EARLIER_SNAPSHOTS for attribute in derived}


def read_fingerprints(
    db: Database, month: str | None, sources: Iterable[str], logs: dict[str, Log] | None = None
) -> dict[str, str]:
    """Return a fingerprint of each source that a month's derived attributes read, beside its snapshot."""
    if not month:
        return {}
    fingerprints, first = {}, add_months(month, -CHANGE_MONTHS)
    for source in sorted(sources):
        if source == EARLIER_SNAPSHOTS:
            recent = [
                s for s in list_snapshots(db, with_dropped=True) if s.month and first <= s.month < month
            ]
            fingerprints[source] = digest([(snapshot.month, snapshot.fingerprint) for snapshot in recent])
        else:
            logs = list_logs(db) if logs is None else logs
            log = logs.get(source.removeprefix("log "))
            fingerprints[source] = log.fingerprint(month) if log else ""
    return fingerprints


def _trends(contract: Contract, snapshot: Snapshot) -> Iterator[Derived]:
    for name, kind in contract.columns.items():
        if kind == "number" and find_name(name, snapshot.columns):
            yield from (Derived(summary, None, name, TREND_MONTHS) for summary in ("ratio", "change"))
        elif kind == "category" and find_name(name, snapshot.columns):
            yield Derived("months_since_change", None, name)


def _summaries(db: Database, log: Log, contract: Contract, month: str) -> Iterator[Derived]:
    name, settings = log.name, contract.logs[log.name]
    for summary in ("days_since_last", "days_since_first", "usual_gap", "overdue", "frequency"):
        yield Derived(summary, name)
    yield from (Derived("events", name, window=window) for window in WINDOWS)
    yield from (Derived("active_days", name, window=window) for window in WINDOWS if not log.is_monthly)
    yield from (Derived("rate", name, window=window) for window in WINDOWS[:-1])
    before_window = add_months(month, -WINDOWS[-1])
    recent = [stored for stored in list_summaries(db, name).values() if before_window < stored.month <= month]
    used = [column for column in column_types(log, settings) if settings.columns.get(column) != "ignore"]
    sums = [column for column in used if any(column in stored.sums for stored in recent)]
    for column in sums:
        yield from (Derived("sum", name, column, window) for window in WINDOWS)
        yield Derived("rate", name, column, WINDOWS[0])
        # The column may be a level, such as a percentage or a balance, whose sum means nothing.
        if any(stored.has_means for stored in recent):
            yield from (Derived("mean", name, column, window) for window in WINDOWS)
            yield Derived("last", name, column)
    split_sums = [column for column in sums if any(column in s.sums[:MAX_SUMS_BY_KIND] for s in recent)]
    kinds = {(kind.column, kind.value) for s in recent for kind in s.kinds if kind.subscribers >= MIN_SHARING}
    for by, value in sorted(kind for kind in kinds if kind[0] in used):
        for window in WINDOWS:
            yield Derived("events", name, None, window, by, value)
            yield from (Derived("sum", name, column, window, by, value) for column in split_sums)
