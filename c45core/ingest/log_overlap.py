"""Comparing a batch of events with the days that its log already has.

A day is normally compared whole. But an export may be cut in the middle of a day, as an export that follows
another time zone always is. On a batch's first and last day, the events' times tell the two parts apart.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time

from c45core.engine.database import Database, Relation
from c45core.errors import InputError
from c45core.ingest.event_files import LogLoad
from c45core.warehouse.contract import source_of
from c45core.warehouse.logs import Log, LogDay, TimeSpan
from c45core.wording import Message


@dataclass(frozen=True)
class Overlap:
    """How a batch relates to each stored day that it covers."""

    same: set[date] = field(default_factory=set)  # The batch brings nothing new.
    extended: dict[date, int] = field(default_factory=dict)  # new events in another part of the day
    differing: dict[date, int] = field(default_factory=dict)  # stored events that the batch contradicts
    kept: dict[date, int] = field(default_factory=dict)  # stored events outside `scope`
    scope: TimeSpan | None = None  # the period for which the batch holds all events


def find_overlap(
    db: Database, log: Log, batch: Relation, days: Sequence[LogDay], span: TimeSpan | None, may_replace: bool
) -> Overlap:
    """Compare the events in `batch`, which covers `days` and `span`, with those stored in `log`."""
    stored = {entry.day: entry for entry in log.days}
    shared = {entry.day: entry for entry in days if entry.day in stored}
    if not shared:
        return Overlap()
    changed = {day for day, entry in shared.items() if entry != stored[day]}
    if log.table is None:
        return Overlap(shared.keys() - changed, differing={day: stored[day].events for day in changed})

    spans = (span, *log.spans) if span else ()
    boundaries = {end.date() for each in spans for end in (each.first, each.last)} & shared.keys()
    # The stored events are fingerprinted again, since format 2 computed its fingerprints in another way.
    whole, timed = count_days(db, log, log.table, changed | boundaries)
    changed = {day for day in changed if whole[day] != shared[day]}
    partial = {day for day in boundaries & timed if any(earlier.touches(day) for earlier in log.spans)}
    scope = span and (_widen_to_replaced(span, log.spans) if may_replace else span)
    if scope and not days[-1].events:
        scope = TimeSpan(scope.first, datetime.combine(days[-1].day, time.max))
    covered = [earlier for earlier in log.spans if any(map(earlier.touches, partial))]
    in_scope, _ = count_days(db, log, log.table, partial, [scope] if scope else [])
    repeated, _ = count_days(db, log, batch, partial, covered)

    overlap = Overlap(scope=scope)
    for day, entry in shared.items():
        agrees = day in partial and in_scope[day] == repeated[day]
        if agrees and entry.events > repeated[day].events:
            overlap.extended[day] = entry.events - repeated[day].events
        elif agrees or day not in changed:
            overlap.same.add(day)
        else:
            overlap.differing[day] = in_scope.get(day, stored[day]).events
        if day in partial and (agrees or day in changed) and whole[day].events > in_scope[day].events:
            overlap.kept[day] = whole[day].events - in_scope[day].events
    return overlap


def check_overlap(load: LogLoad, title: str, days: Sequence[LogDay], overlap: Overlap) -> None:
    """Changing stored days needs --replace, and losing most of their events needs --confirm too."""
    differing = [entry for entry in days if entry.day in overlap.differing]
    if not differing:
        return
    old, new = sum(overlap.differing.values()), sum(entry.events for entry in differing)
    values = {"log": load.name, "source": title, "days": len(differing), "new": new, "old": old}
    period = {"first": str(differing[0].day), "last": str(differing[-1].day)}
    difference = Message("log_days_differ", values | period)
    if not load.may_replace:
        raise InputError("log_needs_replace", difference=difference)
    if new < old / 2 and not load.confirm:
        raise InputError("log_replace_loses_most", difference=difference)


def count_days(
    db: Database, log: Log, events: Relation, days: Collection[date], within: Sequence[TimeSpan] | None = None
) -> tuple[dict[date, LogDay], set[date]]:
    """Count each day's events, or those `within` some spans. Also return the days whose events have times."""
    sources = [source_of(column.name) for column in log.stored_columns]
    context = {"events": events, "sources": sources, "days": sorted(days), "within": within}
    daily = db.rows("ingest/events.daily_counts", is_stored=True, **context) if days else []
    rows = [row for row in daily if row["events"]]
    counts = {day: LogDay(day, 0, "") for day in days}
    counts |= {row["day"]: LogDay(row["day"], row["events"], row["fingerprint"]) for row in rows}
    return counts, {row["day"] for row in rows if row["timed"] == row["events"]}


def _widen_to_replaced(span: TimeSpan, stored: Sequence[TimeSpan]) -> TimeSpan:
    """Widen the span, since a corrected batch may lack the first or last events of the batch it replaces."""
    overlapping = [each for each in (span, *stored) if each.first <= span.last and span.first <= each.last]
    return TimeSpan(
        min(other.first for other in overlapping if other.first.date() == span.first.date()),
        max(other.last for other in overlapping if other.last.date() == span.last.date()),
    )
