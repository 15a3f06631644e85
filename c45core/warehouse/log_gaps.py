"""Judging the days on which a log has no events by the events that they should hold."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from itertools import groupby
from statistics import fmean

DAYS_AROUND = 45
# Chance leaves a stretch empty once in a thousand times if it should hold so many events.
MIN_EXPECTED_EVENTS, MAX_CHANCE = 7, 0.001
# Gaps between deliveries are few, and likelier to be faults, so less evidence is needed there.
MAX_CHANCE_BETWEEN_DELIVERIES = 0.1
# So many other empty stretches nearby may be holidays or faults. More of them are the log's habit.
ODD_STRETCHES = 3
# Two days that lack 24 hours between them hold about half of their events.
MAX_SHARE_OF_CUT_DAYS = 0.75


def days_from(first: date, last: date) -> list[date]:
    return [first + timedelta(days=step) for step in range((last - first).days + 1)]


def stretches(days: Iterable[date]) -> list[list[date]]:
    """Group days into runs of consecutive ones."""
    runs = groupby(enumerate(sorted(days)), lambda pair: pair[1].toordinal() - pair[0])
    return [[day for _, day in run] for _, run in runs]


def missing_on_empty_days(events: Mapping[date, int], first: date, last: date) -> dict[date, float]:
    """The events that each day lacks, for the stretches that chance would not leave empty.

    `events` has the days that deliveries cover. Any other day from `first` to `last` is empty too.
    """
    missing = {}
    for stretch in stretches(day for day in days_from(first, last) if not events.get(day)):
        around = _around(events, stretch)
        usual = _usual_by_weekday(around)
        expected = {day: usual[day.weekday()] for day in stretch}
        # Events may come in bunches, as the lines of an order do. Then empty days are likelier.
        pauses = stretches(day for day, count in around.items() if not count and usual[day.weekday()])
        chance = sum(map(len, pauses)) / len(around) if len(pauses) > ODD_STRETCHES else 0
        bound = MAX_CHANCE if all(day in events for day in stretch) else MAX_CHANCE_BETWEEN_DELIVERIES
        is_habit = chance ** sum(map(bool, expected.values())) > bound
        if sum(expected.values()) >= MIN_EXPECTED_EVENTS and not is_habit:
            missing.update(expected)
    return missing


def missing_on_cut_days(events: Mapping[date, int], days: Sequence[date]) -> dict[date, float]:
    """The same for two days of which deliveries cover only the beginning of one and the end of the other."""
    usual = _usual_by_weekday(_around(events, days))
    expected, found = sum(usual[day.weekday()] for day in days), sum(events.get(day, 0) for day in days)
    is_short = expected - found >= MIN_EXPECTED_EVENTS and found <= MAX_SHARE_OF_CUT_DAYS * expected
    return dict.fromkeys(days, (expected - found) / len(days)) if is_short else {}


def _around(events: Mapping[date, int], stretch: Sequence[date]) -> dict[date, int]:
    steps = [timedelta(days=step) for step in range(1, DAYS_AROUND + 1)]
    near = [*(stretch[0] - step for step in steps), *(stretch[-1] + step for step in steps)]
    return {day: events[day] for day in near if day in events}


def _usual_by_weekday(events: Mapping[date, int]) -> list[float]:
    """The busiest quarter of the days is capped, so that a billing run does not speak for ordinary days."""
    counts = defaultdict(list)
    for day, count in events.items():
        counts[day.weekday()].append(count)
    usual = [0.0] * 7
    for weekday, its in counts.items():
        cap = sorted(its)[len(its) * 3 // 4]
        usual[weekday] = fmean(min(count, cap) for count in its)
    return usual
