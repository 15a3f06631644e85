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
SETTLED_MONTHS = 12  # of a log, after which a summary of all its events hardly moves with its length
SUFFIX_LENGTH = 4
PAST = "past"  # stands beside the logs for the earlier snapshots

Summary = Literal[
    "change", "ratio", "months_since_change",
    "events", "active_days", "sum", "rate", "days_since_first", "days_since_last", "usual_gap", "overdue",
    "frequency", "mean", "last",
]  # fmt: skip


@dataclass(frozen=True)
class Derived:
    """A summary of a log or, with no log, a trend of an extract's column."""

    summary: Summary
    log: str | None = None
    column: str | None = None
    window: int | None = None  # in months
    by: str | None = None  # only the events that have `value` in this column
    value: str | None = None
    suffix: str | None = None  # tells it from a column or another attribute of the same name

    @property
    def name(self) -> str:
        window = f"{self.window}m" + f"_vs_{WINDOWS[-1]}m" * (self.summary == "rate") if self.window else None
        value = self.value and re.sub(r"\s+", "_", self.value)
        return "_".join(
            filter(None, (self.log, self.column, self.summary, window, self.by, value, self.suffix))
        )

    @property
    def unsuffixed(self) -> "Derived":
        """The same for all that are computed alike, whatever their names."""
        return replace(self, suffix=None)

    @property
    def is_basic(self) -> bool:
        """Every log gives the same few of these, so they need no choosing."""
        return self.log is not None and self.column is None and self.by is None

    @property
    def is_of_the_month(self) -> bool:
        """It reads its own month alone, so it means the same however much history is stored."""
        return self.log is not None and self.window == 1 and self.summary != "rate"


def has_full_history(db: Database, derived: Iterable[Derived], month: str) -> set[str]:
    """Name those that mean the same from this month on. The others still move as history builds up."""
    if not (derived := list(derived)):
        return set()
    logs, stored = list_logs(db), {one.month for one in list_snapshots(db)}

    def is_full(one: Derived) -> bool:
        if one.log is None:
            return all(
                add_months(month, -back) in stored for back in range(1, (one.window or CHANGE_MONTHS) + 1)
            )
        reach = WINDOWS[-1] if one.summary == "rate" else one.window or SETTLED_MONTHS
        is_covered = one.log in logs and logs[one.log].covers(
            *(add_months(month, -back) for back in range(reach))
        )
        return is_covered and one.summary != "days_since_first"

    return {one.name for one in derived if is_full(one)}


def derivable(db: Database, contract: Contract, snapshot: Snapshot) -> tuple[Derived, ...]:
    """All that the settings ask for, and that the data up to the snapshot's month can give."""
    if snapshot.month is None or not snapshot.has_ids or not db.can.derived_attributes:
        return ()
    found = [*_trends(contract, snapshot)] if contract.trends else []
    for log in list_logs(db).values():
        if log.name in contract.logs and min(log.months) <= snapshot.month:
            found += _summaries(db, log, contract, snapshot.month)
    return distinctly_named(found, [*contract.columns, *snapshot.columns, contract.id or ""])


def distinctly_named(derived: Sequence[Derived], taken: Iterable[str]) -> tuple[Derived, ...]:
    """Give a suffix to those whose name is `taken`, or is a later one's, whatever the letter case.

    The suffix depends on what is summed up, so it does not move when further names clash.
    """
    used, named = set(map(name_key, taken)), []
    for one in reversed(derived):
        code, length = digest(one.log, one.column, one.by, one.value), SUFFIX_LENGTH
        while name_key(one.name) in used:
            one, length = replace(one, suffix=code[:length].ljust(length, "0")), length + 1
        used.add(name_key(one.name))
        named.append(one)
    return tuple(reversed(named))


def with_derived(contract: Contract, derived: Iterable[Derived]) -> Contract:
    """A model reads them as it does any number of a table."""
    return contract.with_columns(contract.columns | {one.name: "number" for one in derived})


def sources_of(derived: Iterable[Derived]) -> set[str]:
    return {f"log {one.log}" if one.log else PAST for one in derived}


def read_fingerprints(
    db: Database, month: str | None, sources: Iterable[str], logs: dict[str, Log] | None = None
) -> dict[str, str]:
    """What a month's derived attributes rest on, beside its own snapshot."""
    found = {}
    for source in sorted(sources) if month else ():
        assert month is not None
        if source == PAST:
            recent = [
                one
                for one in list_snapshots(db)
                if one.month and add_months(month, -CHANGE_MONTHS) <= one.month < month
            ]
            found[source] = digest([(one.month, one.fingerprint) for one in recent])
        else:
            logs = list_logs(db) if logs is None else logs
            log = logs.get(source.removeprefix("log "))
            found[source] = log.fingerprint(month) if log else ""
    return found


def _trends(contract: Contract, snapshot: Snapshot) -> Iterator[Derived]:
    for name, kind in contract.columns.items():
        if kind == "number" and find_name(name, snapshot.columns):
            yield from (Derived(summary, None, name, TREND_MONTHS) for summary in ("ratio", "change"))
        elif kind == "category" and find_name(name, snapshot.columns):
            yield Derived("months_since_change", None, name)


def _summaries(db: Database, log: Log, contract: Contract, month: str) -> Iterator[Derived]:
    name, settings = log.name, contract.logs[log.name]
    yield from (
        Derived(one, name)
        for one in ("days_since_last", "days_since_first", "usual_gap", "overdue", "frequency")
    )
    yield from (Derived("events", name, window=window) for window in WINDOWS)
    yield from (Derived("active_days", name, window=window) for window in WINDOWS if not log.is_monthly)
    yield from (Derived("rate", name, window=window) for window in WINDOWS[:-1])
    recent = [
        one
        for one in list_summaries(db, name).values()
        if add_months(month, -WINDOWS[-1]) < one.month <= month
    ]
    used = [column for column in column_types(log, settings) if settings.columns.get(column) != "ignore"]
    sums = [column for column in used if any(column in one.sums for one in recent)]
    for column in sums:
        yield from (Derived("sum", name, column, window) for window in WINDOWS)
        yield Derived("rate", name, column, WINDOWS[0])
        # Nothing tells an amount from a level, such as a percentage or a balance, whose sum means nothing.
        if any(one.has_means for one in recent):
            yield from (Derived("mean", name, column, window) for window in WINDOWS)
            yield Derived("last", name, column)
    split_sums = [column for column in sums if any(column in one.sums[:MAX_SUMS_BY_KIND] for one in recent)]
    kinds = {
        (kind.column, kind.value) for one in recent for kind in one.kinds if kind.subscribers >= MIN_SHARING
    }
    for by, value in sorted(kind for kind in kinds if kind[0] in used):
        for window in WINDOWS:
            yield Derived("events", name, None, window, by, value)
            yield from (Derived("sum", name, column, window, by, value) for column in split_sums)
