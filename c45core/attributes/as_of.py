"""Computing derived attributes. The same query serves training, scoring and backtests alike."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

from c45core.attributes.derived import CHANGE_MONTHS, TREND_MONTHS, WINDOWS, Derived
from c45core.engine.database import Database
from c45core.reading.months import add_months, month_end
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.log_summaries import Summary, field_name, list_summaries
from c45core.warehouse.logs import Log, list_logs
from c45core.warehouse.snapshots import Snapshot, list_snapshots, snapshots_select

# The time to plan a query grows much faster than its columns and joins. Each log takes seven joins.
ATTRIBUTES_AT_ONCE, LOGS_AT_ONCE, TABLES_AT_ONCE = 200, 3, 8


def keep_with_derived(
    db: Database,
    table: str,
    snapshots: Sequence[Snapshot],
    contract: Contract,
    plain: Sequence[str],
    derived: Sequence[Derived],
    among: str | None = None,
) -> None:
    """Keep the snapshots' rows with the `plain` columns and the derived ones. `among` is a table of ids."""
    keep_batch = partial(_keep_batch, db, list_logs(db), snapshots, contract, among)
    _keep_joined(db, table, plain, _batches(derived), keep_batch)


def _batches(derived: Sequence[Derived]) -> list[list[Derived]]:
    batches: list[list[Derived]] = [[]]
    for one in derived:
        last = batches[-1]
        if (
            len(last) == ATTRIBUTES_AT_ONCE
            or len({its.log for its in (*last, one) if its.log}) > LOGS_AT_ONCE
        ):
            batches.append([])
        batches[-1].append(one)
    return batches


def _keep_joined(
    db: Database,
    table: str,
    plain: Sequence[str],
    batches: Sequence[Sequence[Derived]],
    keep_batch: Callable[[str, Sequence[str], Sequence[Derived]], None],
) -> None:
    """Compute the batches apart, and join a few tables at a time."""
    if len(batches) == 1:
        keep_batch(table, plain, batches[0])
        return
    size = math.ceil(len(batches) / TABLES_AT_ONCE)
    parts = {f"{table}_{start}": batches[start : start + size] for start in range(0, len(batches), size)}
    with db.temporary(*parts):
        for place, (part, its_batches) in enumerate(parts.items()):
            _keep_joined(db, part, () if place else plain, its_batches, keep_batch)
        db.keep(table, "attributes/side_by_side", tables=[*parts])


def _keep_batch(
    db: Database,
    logs: Mapping[str, Log],
    snapshots: Sequence[Snapshot],
    contract: Contract,
    among: str | None,
    table: str,
    plain: Sequence[str],
    derived: Sequence[Derived],
) -> None:
    trends = [one for one in derived if one.log is None]
    followed = [*dict.fromkeys(one.column for one in trends if one.column)]
    stored = {one.month: one for one in list_snapshots(db) if one.month and one.has_ids}
    for place, snapshot in enumerate(snapshots):
        month = snapshot.month if snapshot.has_ids else None
        reach = CHANGE_MONTHS if any(one.summary == "months_since_change" for one in trends) else TREND_MONTHS
        before = [add_months(month, -back) for back in range(1, reach + 1)] if month and trends else []
        earlier = [stored[one] for one in before if one in stored]
        events = [
            _log_context(db, logs[name], month, [one for one in derived if one.log == name])
            for name in dict.fromkeys(one.log for one in derived if one.log)
            if month and name in logs and logs[name].has_ended(month)
        ]
        given = {one["source"] for log in events for one in log["attributes"]}
        (db.append if place else db.keep)(
            table,
            "attributes/as_of",
            rows=snapshots_select(db, [snapshot], contract, [*dict.fromkeys([*plain, *followed])]),
            plain=[*map(source_of, plain)],
            among=among,
            past=earlier and snapshots_select(db, earlier, contract, followed),
            before=before,
            trends=[
                (source_of(one.name), one.summary, source_of(one.column or ""), one.window) for one in trends
            ],
            logs=events,
            unknown=[source_of(one.name) for one in derived if one.log and source_of(one.name) not in given],
            order=[source_of(one.name) for one in derived],
        )


def _log_context(db: Database, log: Log, month: str, derived: Sequence[Derived]) -> dict[str, Any]:
    """No event in a covered period is zero. An attribute whose period is not covered is left out here."""
    summaries = [one for one in list_summaries(db, log.name).values() if one.month <= month]
    # An event may hide in a month that is not covered, so a last event before such a month is not known to
    # be last.
    since = month
    while log.covers(since) and add_months(since, -1) in log.months:
        since = add_months(since, -1)
    recent = [add_months(month, -back) for back in range(WINDOWS[-1])]
    attributes, joined, lasts = [], {}, {}
    for one in derived:
        months = recent if one.summary == "rate" else recent[: one.window or 0]
        read = [its for its in summaries if its.month in months and log.months[its.month].events]
        if one.summary == "mean":  # A month without a value does not change it.
            read = [its for its in read if one.column in its.sums]
        fields = {its.month: _field(its, one) for its in read}
        if log.covers(*months) and all(fields.values()):
            joined.update(dict.fromkeys(its.table for its in read))
            attributes.append({"source": source_of(one.name), "of": one, "fields": fields, "months": months})
        if one.summary == "last":
            lasts[source_of(one.name)] = _last_fields([its for its in summaries if its.month >= since], one)
    return {
        "summaries": summaries,
        "attributes": attributes,
        "joined": [*joined],
        "lasts": lasts,
        "end": month_end(month),
        "since": since,
    }


def _field(summary: Summary, derived: Derived) -> str | None:
    """The SQL for what a month adds to an attribute; None where the month cannot tell."""
    if derived.summary == "active_days":
        return f"{summary.table}.active_days"
    if derived.summary == "mean" and not summary.has_means:
        return None
    field = summary.field(derived.column, derived.by, derived.value)
    return field if field in (None, "0") else f"{summary.table}.{field}"


def _last_fields(summaries: Sequence[Summary], derived: Derived) -> dict[str, str]:
    """By month, the field with the column's last value, as far back as the summaries can tell."""
    known = takewhile(lambda one: one.has_means, reversed(summaries))
    return {one.month: f"{field_name(derived.column)}_last" for one in known if derived.column in one.sums}
