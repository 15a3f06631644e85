"""Computing derived attributes as of a month's end. One query serves training, scoring and backtests."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import chain, takewhile
from typing import Any

from c45core.attributes.derived import CHANGE_MONTHS, TREND_MONTHS, WINDOWS, Derived
from c45core.engine.database import Database, Relation, TempTable
from c45core.reading.months import add_months, month_end
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.log_summaries import LogSummary, field_name, list_summaries
from c45core.warehouse.logs import Log, list_logs
from c45core.warehouse.snapshots import Snapshot, list_snapshots, snapshots_select

# The time to plan a query grows much faster than its columns and joins. Each log takes seven joins.
ATTRIBUTES_AT_ONCE, LOGS_AT_ONCE, TABLES_AT_ONCE = 200, 3, 8


def create_derived_table(
    db: Database,
    snapshots: Sequence[Snapshot],
    contract: Contract,
    columns: Sequence[str],
    derived: Sequence[Derived],
    among: Relation | None = None,
) -> TempTable:
    """Return the snapshots' rows with their own `columns` and the derived attributes.

    With `among`, only the subscribers whose id is in that table are included.
    """
    batches = _batches(derived)
    if len(batches) == 1:
        first, *others = (_month_context(db, snapshot, contract, columns, derived) for snapshot in snapshots)
        table = db.create_temp_table("attributes/as_of", among=among, **first)
        for context in others:
            table.append("attributes/as_of", among=among, **context)
        return table
    size, tables = math.ceil(len(batches) / TABLES_AT_ONCE), []
    with ExitStack() as stack:
        for start in range(0, len(batches), size):
            part = [*chain.from_iterable(batches[start : start + size])]
            table = create_derived_table(db, snapshots, contract, () if start else columns, part, among)
            tables.append(stack.enter_context(table))
        return db.create_temp_table("attributes/tables.side_by_side", tables=tables)


def _batches(derived: Sequence[Derived]) -> list[list[Derived]]:
    batches: list[list[Derived]] = [[]]
    for attribute in derived:
        logs = {other.log for other in (*batches[-1], attribute) if other.log}
        if len(batches[-1]) == ATTRIBUTES_AT_ONCE or len(logs) > LOGS_AT_ONCE:
            batches.append([])
        batches[-1].append(attribute)
    return batches


def _month_context(
    db: Database, snapshot: Snapshot, contract: Contract, columns: Sequence[str], derived: Sequence[Derived]
) -> dict[str, Any]:
    """Return what the query needs to compute one snapshot's attributes."""
    month = snapshot.month if snapshot.has_ids else None
    trends = [attribute for attribute in derived if attribute.log is None]
    trend_columns = [*dict.fromkeys(trend.column for trend in trends if trend.column)]
    lookback = CHANGE_MONTHS if any(t.summary == "months_since_change" for t in trends) else TREND_MONTHS
    before = [add_months(month, -back) for back in range(1, lookback + 1)] if month and trends else []
    earlier = [other for other in reversed(list_snapshots(db)) if other.month in before and other.has_ids]
    logs = list_logs(db)
    log_contexts = [
        _log_context(db, logs[name], month, [attribute for attribute in derived if attribute.log == name])
        for name in dict.fromkeys(attribute.log for attribute in derived if attribute.log)
        if month and name in logs and logs[name].has_ended(month)
    ]
    return {
        "rows": snapshots_select(db, [snapshot], contract, [*dict.fromkeys([*columns, *trend_columns])]),
        "plain": [*map(source_of, columns)],
        "past": earlier and snapshots_select(db, earlier, contract, trend_columns),
        "before": before,
        "trends": [(source_of(t.name), t.summary, source_of(t.column or ""), t.window) for t in trends],
        "logs": log_contexts,
        "sources": [source_of(attribute.name) for attribute in derived],
        "computed": {source_of(trend.name) for trend in trends if earlier}
        | {attribute["source"] for log in log_contexts for attribute in log["attributes"]},
    }


def _log_context(db: Database, log: Log, month: str, derived: Sequence[Derived]) -> dict[str, Any]:
    """Return what the query needs to compute one log's attributes for a month.

    Having no event in a period that the log covers gives zero. An attribute whose period is not covered is
    left out of the result, and so becomes a missing value.
    """
    summaries = [summary for summary in list_summaries(db, log.name).values() if summary.month <= month]
    # A month that is not covered may hide an event, so an event before that month need not be the last one.
    since = month
    while log.covers(since) and add_months(since, -1) in log.months:
        since = add_months(since, -1)
    recent = [add_months(month, -back) for back in range(WINDOWS[-1])]
    attributes, joined, last_fields = [], {}, {}
    for attribute in derived:
        source = source_of(attribute.name)
        months = recent if attribute.summary == "rate" else recent[: attribute.window or 0]
        in_window = [s for s in summaries if s.month in months and log.months[s.month].events]
        if attribute.summary == "mean":  # A month without a value does not change the mean.
            in_window = [summary for summary in in_window if attribute.column in summary.sums]
        fields = {summary.month: _field(summary, attribute) for summary in in_window}
        if log.covers(*months) and all(fields.values()):
            joined.update(dict.fromkeys(summary.table for summary in in_window))
            attributes.append({"source": source, "derived": attribute, "fields": fields, "months": months})
        if attribute.summary == "last":
            last_fields[source] = _last_fields([s for s in summaries if s.month >= since], attribute)
    return {
        "summaries": summaries,
        "attributes": attributes,
        "joined": [*joined],
        "last_fields": last_fields,
        "end": month_end(month),
        "since": since,
    }


def _field(summary: LogSummary, derived: Derived) -> str | None:
    """Return the SQL for what a month adds to an attribute, or None if the month's summary lacks it."""
    if derived.summary == "active_days":
        return f"{summary.table}.active_days"
    if derived.summary == "mean" and not summary.has_means:
        return None
    field = summary.field(derived.column, derived.by, derived.value)
    return field if field in (None, "0") else f"{summary.table}.{field}"


def _last_fields(summaries: Sequence[LogSummary], derived: Derived) -> dict[str, str]:
    """Return, by month, the field with the column's last value, as far back as the summaries store it."""
    usable = takewhile(lambda summary: summary.has_means, reversed(summaries))
    return {s.month: f"{field_name(derived.column)}_last" for s in usable if derived.column in s.sums}
