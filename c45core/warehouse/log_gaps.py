"""Detecting gaps in a log, by comparing empty days with the events expected from the days around them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from itertools import groupby
from statistics import fmean

DAYS_AROUND = 45
# Days that should hold seven events are empty by chance about once in a thousand times.
MIN_EXPECTED_EVENTS, MAX_P_VALUE = 7, 0.001
# Gaps between batches are few, and likelier to be faults, so less evidence is needed there.
MAX_P_VALUE_BETWEEN_BATCHES = 0.1
# Up to this many other gaps nearby may be holidays or faults. With more, gaps are normal for the log.
MAX_UNUSUAL_GAPS = 3
# Two days that lack 24 hours between them hold about half of their events.
MAX_SHARE_OF_PARTIAL_DAYS = 0.75


def days_from(first: date, last: date) -> list[date]:
    return [first + timedelta(days=step) for step in range((last - first).days + 1)]


def consecutive_runs(days: Iterable[date]) -> list[list[date]]:
    """Group days into runs of consecutive ones."""
    runs = groupby(enumerate(sorted(days)), lambda pair: pair[1].toordinal() - pair[0])
    return [[day for _, day in run] for _, run in runs]


def missing_on_empty_days(events: Mapping[date, int], first: date, last: date) -> dict[date, float]:
    """Estimate the events that each empty day lacks, in the gaps that are unlikely to be chance.

    `events` has the count of each day that a batch covers. Any other day from `first` to `last` is empty too.
    """
    missing = {}
    for gap in consecutive_runs(day for day in days_from(first, last) if not events.get(day)):
        around = _days_around(events, gap)
        usual = _mean_by_weekday(around)
        expected = {day: usual[day.weekday()] for day in gap}
        # Events may come in bursts, as the lines of an order do. Then empty days are likelier.
        pauses = consecutive_runs(day for day, count in around.items() if not count and usual[day.weekday()])
        empty_share = sum(map(len, pauses)) / len(around) if len(pauses) > MAX_UNUSUAL_GAPS else 0
        threshold = MAX_P_VALUE if all(day in events for day in gap) else MAX_P_VALUE_BETWEEN_BATCHES
        is_normal = empty_share ** sum(map(bool, expected.values())) > threshold
        if sum(expected.values()) >= MIN_EXPECTED_EVENTS and not is_normal:
            missing.update(expected)
    return missing


def missing_on_partial_days(events: Mapping[date, int], days: Sequence[date]) -> dict[date, float]:
    """Estimate the events that two days lack, where batches cover only a part of each."""
    usual = _mean_by_weekday(_days_around(events, days))
    expected, observed = sum(usual[day.weekday()] for day in days), sum(events.get(day, 0) for day in days)
    is_short = expected - observed >= MIN_EXPECTED_EVENTS and observed <= MAX_SHARE_OF_PARTIAL_DAYS * expected
    return dict.fromkeys(days, (expected - observed) / len(days)) if is_short else {}


def _days_around(events: Mapping[date, int], gap: Sequence[date]) -> dict[date, int]:
    steps = [timedelta(days=step) for step in range(1, DAYS_AROUND + 1)]
    near = [*(gap[0] - step for step in steps), *(gap[-1] + step for step in steps)]
    return {day: events[day] for day in near if day in events}


def _mean_by_weekday(events: Mapping[date, int]) -> list[float]:
    """Return each weekday's mean count. The busiest quarter is capped, so a billing run cannot inflate it."""
    counts = defaultdict(list)
    for day, count in events.items():
        counts[day.weekday()].append(count)
    usual = [0.0] * 7
    for weekday, daily in counts.items():
        cap = sorted(daily)[len(daily) * 3 // 4]
        usual[weekday] = fmean(min(count, cap) for count in daily)
    return usual
