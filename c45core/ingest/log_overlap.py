"""Holding a delivery against the days that its log has already.

A day is normally compared whole. But an export may be cut in the middle of a day, as one that follows another
time zone always is. On the first and last day of a delivery, the events' times tell the parts apart.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time

from c45core.engine.database import Database
from c45core.warehouse.contract import source_of
from c45core.warehouse.logs import Log, LogDay, TimeSpan


@dataclass(frozen=True)
class Overlap:
    """What a delivery means for each stored day that it covers."""

    same: set[date] = field(default_factory=set)  # it brings nothing new
    extended: dict[date, int] = field(default_factory=dict)  # it adds another part of the day, of so many
    differing: dict[date, int] = field(default_factory=dict)  # it contradicts so many stored events
    kept: dict[date, int] = field(default_factory=dict)  # so many stored events lie outside of `scope`
    scope: TimeSpan | None = None  # the time that it speaks for


def find_overlap(
    db: Database, stored: Log, arrived: str, days: Sequence[LogDay], span: TimeSpan | None, may_replace: bool
) -> Overlap:
    """`stored` has the delivery's columns too. `arrived` names its events, and `span` has their times."""
    before = {one.day: one for one in stored.days}
    shared = {one.day: one for one in days if one.day in before}
    if not shared:
        return Overlap()
    unlike = {day for day, one in shared.items() if one != before[day]}
    if stored.table is None:
        return Overlap(shared.keys() - unlike, differing={day: before[day].events for day in unlike})

    edges = {end.date() for one in (span, *stored.spans) for end in (one.first, one.last)} if span else set()
    edges &= shared.keys()
    # The events decide, since an older release made its fingerprints in another way.
    whole, timed = count_days(db, stored, stored.table, unlike | edges)
    unlike = {day for day in unlike if whole[day] != shared[day]}
    cut = {day for day in edges & timed if any(one.touches(day) for one in stored.spans)}
    scope = span and (_with_corrected(span, stored.spans) if may_replace else span)
    if scope and not days[-1].events:
        scope = TimeSpan(scope.first, datetime.combine(days[-1].day, time.max))
    covered = [one for one in stored.spans if any(one.touches(day) for day in cut)]
    old, _ = count_days(db, stored, stored.table, cut, [scope] if scope else [])
    repeated, _ = count_days(db, stored, arrived, cut, covered)

    found = Overlap(scope=scope)
    for day, one in shared.items():
        agrees = day in cut and old[day] == repeated[day]
        if agrees and one.events > repeated[day].events:
            found.extended[day] = one.events - repeated[day].events
        elif agrees or day not in unlike:
            found.same.add(day)
        else:
            found.differing[day] = old.get(day, before[day]).events
        if day in cut and (agrees or day in unlike) and whole[day].events > old[day].events:
            found.kept[day] = whole[day].events - old[day].events
    return found


def count_days(
    db: Database, log: Log, events: str, days: Collection[date], within: Sequence[TimeSpan] | None = None
) -> tuple[dict[date, LogDay], set[date]]:
    """Count these days' events, or those `within` some spans. Also name the days whose events have times."""
    sources = [source_of(one.name) for one in log.stored_columns]
    rows = (
        db.rows(
            "warehouse/events.some_days", events=events, sources=sources, days=sorted(days), within=within
        )
        if days
        else []
    )
    found = {row["day"]: LogDay(row["day"], row["events"], row["fingerprint"]) for row in rows}
    return (
        {day: found.get(day, LogDay(day, 0, "")) for day in days},
        {row["day"] for row in rows if row["timed"] == row["events"]},
    )


def _with_corrected(span: TimeSpan, stored: Sequence[TimeSpan]) -> TimeSpan:
    """A corrected delivery may lack the first or the last events of the one that it replaces."""
    overlapping = [span, *(one for one in stored if one.first <= span.last and span.first <= one.last)]
    return TimeSpan(
        min(one.first for one in overlapping if one.first.date() == span.first.date()),
        max(one.last for one in overlapping if one.last.date() == span.last.date()),
    )
