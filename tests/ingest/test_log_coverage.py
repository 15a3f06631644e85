"""Which days a log covers, and which of them lack events."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from c45core.errors import InputError
from c45core.outcomes.settings import OutcomeSettings
from c45core.warehouse.log_summaries import estimate_falsely_silent, list_summaries
from c45core.warehouse.logs import Log, LogDay, list_logs
from c45core.warehouse.snapshots import list_snapshots
from tests.logs import monthly_topups

YEAR = pd.date_range("2025-01-01", "2025-12-31").date
TOPUPS = monthly_topups()


def gaps(counts, uncovered=()):
    days = [LogDay(day, int(count), "") for day, count in zip(YEAR, counts, strict=True)]
    log = Log("buys", None, (), False, tuple(one for one in days if f"{one.day:%m-%d}" not in uncovered))
    return [(f"{first:%m-%d}", f"{last:%m-%d}") for first, last in log.gaps]


def test_a_missing_day_is_a_gap_wherever_it_lies():
    counts = np.random.default_rng(0).poisson(20, 365)
    counts[[*YEAR].index(date(2025, 6, 10))] = 0
    assert gaps(counts, uncovered=["01-01", "04-01", "12-30", "12-31"]) == [
        ("01-01", "01-01"),
        ("04-01", "04-01"),
        ("06-10", "06-10"),
        ("12-30", "12-31"),
    ]


def test_days_that_are_empty_by_chance_or_regularly_are_seldom_gaps():
    random, is_weekday = np.random.default_rng(0), np.array([day.weekday() < 5 for day in YEAR])
    habits = {
        "few events": lambda: random.poisson(0.5, 365),
        "some events": lambda: random.poisson(5, 365),
        "closed at weekends": lambda: np.where(is_weekday, random.poisson(200, 365), 0),
        "orders of twenty lines": lambda: 20 * random.poisson(1.2, 365),
        "a billing run": lambda: random.poisson(1, 365) + [3000 if day.day == 1 else 0 for day in YEAR],
    }
    a_year = {name: np.mean([len(gaps(counts())) for _ in range(10)]) for name, counts in habits.items()}
    assert max(a_year.values()) < 1 and a_year["closed at weekends"] == 0, a_year
    assert gaps(habits["closed at weekends"](), uncovered=["06-02"]) == [("05-31", "06-02")]


@pytest.mark.slow
@pytest.mark.parametrize("zone", ["UTC", "Asia/Shanghai"])
def test_a_day_between_two_batches_is_reported_with_the_subscribers_who_look_silent(store, zone):
    events = TOPUPS.assign(time=TOPUPS.time.dt.tz_localize("UTC"))
    store.load_events("buys", events[TOPUPS.time < "2026-03-10"], zone=zone)
    batch = store.load_events("buys", events[TOPUPS.time >= "2026-03-11"], zone=zone)
    lost, log = events[TOPUPS.time.dt.date == date(2026, 3, 10)], list_logs(store.db)["buys"]
    assert "seems to lack about" in str(batch.notes[0]) and "2026-03-10" in str(batch.notes[0])
    assert estimate_falsely_silent(store.db, log, ["2026-03"]) == pytest.approx(len(lost), rel=0.3)
    assert estimate_falsely_silent(store.db, log, ["2026-02", "2026-03", "2026-04"]) < 0.1 * len(lost)
    assert store.load_events("buys", lost, zone=zone).added == len(lost)
    assert not list_logs(store.db)["buys"].gaps


@pytest.mark.parametrize("through", [str(date.today() + timedelta(days=2)), "9999-12-31"])
def test_a_future_day_is_refused(store, through):
    with pytest.raises(InputError, match=f"`--through` is {through}, which is in the future"):
        store.load_events("buys", "id,time\na,2026-03-02", through, confirm=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("days", "through", "message"),
    [
        ([date.today()] * 30 + [date.today() + timedelta(days=90)], None, "1 event lies in the future"),
        (["2026-03-02", "9999-12-31"], None, "for example on 9999-12-31"),
        (["1900-01-02", "2026-03-02"], None, "usually a placeholder"),
        (["9999-12-31"], None, "the events lie in the future"),
        (["2006-03-02"], "2026-03-31", "over a year after the last event"),
    ],
)
def test_dates_that_would_stretch_the_coverage_are_refused(store, days, through, message):
    with pytest.raises(InputError, match=message):
        store.load_events("buys", pd.DataFrame({"id": "a", "time": days}), through)


@pytest.mark.slow
@pytest.mark.parametrize("through", ["2026-03-31", None])
def test_a_replacement_undoes_a_mistaken_through(store, through):
    store.outcome_settings, events = OutcomeSettings(silent_months=2), TOPUPS.query("time < '2026-04'")
    store.load_events("buys", events, "2026-07-31")
    assert list_snapshots(store.db)[-1].month == "2026-04"
    batch = store.load_events("buys", events, through, may_replace=True)
    assert "no longer covers 2026-04-01 to 2026-07-31" in " ".join(map(str, batch.notes))
    months = ["2026-01", "2026-02", "2026-03"]
    assert [one.month for one in list_snapshots(store.db)] == [*list_summaries(store.db, "buys")] == months
    assert not store.outcomes("2026-02")
    assert store.load_events("buys", TOPUPS.query("time >= '2026-04'")).replaced_days == 0
    assert store.outcomes("2026-02")


@pytest.mark.slow
def test_a_replacement_leaves_ordinary_quiet_days_covered(store):
    rows = "id,time\na,2026-03-02\nb,2026-03-09\na,2026-03-20"
    store.load_events("buys", rows, "2026-03-31")
    store.load_events("buys", rows + "\nb,2026-03-20", may_replace=True)
    store.load_events("buys", "id,time\nc,2026-03-09", "2026-03-10", may_replace=True)
    assert list_logs(store.db)["buys"].covers("2026-03")
