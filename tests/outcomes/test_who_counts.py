"""Silence as the outcome, the gap, and reasons for leaving."""

import pandas as pd
import pytest

from c45core.outcomes.files import read_outcome_file, record_outcomes
from c45core.outcomes.months import is_known, outcomes_by_month
from c45core.outcomes.settings import OutcomeSettings
from c45core.warehouse.snapshots import get_snapshot, list_snapshots
from tests.logs import monthly_topups, purchases
from tests.outcomes.test_outcomes import gone, marks, people

# For each month from January, whether the subscriber was active.
LIVES = {"a": "1111111", "b": "1000100", "c": "1001000", "d": "1100000", "e": "0010000"}


def load_lives(store, through="2026-07-31"):
    rows = [
        f"{id},2026-0{place + 1}-{2 + 26 * (id != 'a')}"
        for id, life in LIVES.items()
        for place, mark in enumerate(life)
        if mark == "1"
    ]
    store.load_events("buys", "\n".join(["id,time", *rows]), through)


def test_silence_is_no_event_in_the_whole_horizon_and_a_return_starts_anew(store):
    store.outcome_settings = OutcomeSettings(silent_months=3)
    load_lives(store)
    assert [snapshot.rows for snapshot in list_snapshots(store.db)] == [4, 4, 5, 4, 4, 3, 2]
    assert [marks(store, f"2026-0{month}", LIVES) for month in (1, 2, 4, 5)] == [
        "0100?",
        "0001?",
        "0?111",
        "?????",
    ]


def test_a_month_that_is_not_covered_to_its_end_is_no_snapshot_and_makes_nobody_silent(store):
    store.outcome_settings = OutcomeSettings(silent_months=3)
    load_lives(store, through="2026-07-09")
    assert list_snapshots(store.db)[-1].name == "2026-06"
    assert (is_known(store.db, "2026-03"), store.outcomes("2026-04")) == (True, {})


def test_a_condition_on_the_extracts_is_activity_and_the_silent_count_neither_way(store):
    store.outcome_settings = OutcomeSettings(silent_months=2, active="spend > 0")
    for place in range(5):
        store.load(
            f"2026-0{place + 1}",
            pd.DataFrame({"id": [*LIVES], "spend": [int(life[place]) for life in LIVES.values()]}),
        )
    assert [marks(store, f"2026-0{month}", LIVES) for month in (1, 2, 3, 4)] == [
        "01100",
        "0101?",
        "0??11",
        "?????",
    ]
    assert (gone(store, "2026-03"), gone(store, "2026-05")) == ("bc", "de")


def test_only_the_named_logs_are_activity_and_an_extract_replaces_the_snapshots_from_logs(store):
    store.outcome_settings = OutcomeSettings(silent_months=3, activity=["buys"])
    load_lives(store)
    store.load_events("complaints", "id,time\nb,2026-01-02\nb,2026-03-02", "2026-07-31")
    assert marks(store, "2026-01", "b") == "1"
    store.load("2026-01", people("ab"))
    assert ([snapshot.name for snapshot in list_snapshots(store.db)], store.outcomes("2026-01")) == (
        ["2026-01"],
        {"a": False, "b": True},
    )


def test_outcomes_that_a_gap_in_the_log_may_have_caused_await_confirmation(store):
    store.outcome_settings, events = OutcomeSettings(silent_months=1), purchases(months=5)
    store.load_events("buys", events[~events.time.between("2026-03-08", "2026-03-16")])
    outcomes = outcomes_by_month(store.db)
    assert "seems to lack events from 2026-03-08 to 2026-03-15" in str(
        outcomes["2026-02"].awaiting_confirmation
    )
    assert (outcomes["2026-01"].awaiting_confirmation, outcomes["2026-03"].awaiting_confirmation) == (
        None,
        None,
    )
    store.load_events("buys", events, may_replace=True)
    assert is_known(store.db, "2026-02")


def test_a_month_whose_gap_has_no_outcomes_yet_counts_its_own_subscribers(store):
    store.outcome_settings = OutcomeSettings(source="leavers", gap=1)
    store.load("2026-01", people("abcdef"))
    store.load("2026-02", people("abcdefgh"))
    assert [month.subscribers for month in outcomes_by_month(store.db).values()] == [6, 8]


@pytest.mark.slow
def test_one_missing_day_makes_no_false_leavers(store):
    store.outcome_settings, events = OutcomeSettings(silent_months=1), monthly_topups()
    store.load_events("topups", events.query("time < '2026-03-01'"))
    store.load_events("topups", events.query("time >= '2026-03-02'"))
    assert "seems to lack events on 2026-03-01" in str(
        outcomes_by_month(store.db)["2026-02"].awaiting_confirmation
    )
    assert not store.outcomes("2026-02")
    store.load_events("topups", events.query("'2026-03-01' <= time < '2026-03-02'"))
    active = events.groupby(events.time.dt.month).size()
    assert sum(store.outcomes("2026-02").values()) == active[2] - active[3]


@pytest.mark.slow
def test_a_missing_day_that_hides_nobody_is_only_named(store):
    store.outcome_settings, days = OutcomeSettings(silent_months=1), pd.date_range("2026-01-01", "2026-02-28")
    events = pd.DataFrame({"id": range(40)}).merge(pd.DataFrame({"time": days}), how="cross")
    store.load_events("calls", events[events.time != "2026-02-10"].query("id >= 4 or time < '2026-02-01'"))
    assert sum(store.outcomes("2026-01").values()) == 4
    assert "2026-02-10" in str(outcomes_by_month(store.db)["2026-01"].notes[0])


@pytest.mark.parametrize("source", ["absence", "leavers", "label", "silence"])
def test_with_a_gap_those_who_leave_within_it_count_neither_way(store, source):
    silence = {"silent_months": 1, "active": "calls > 0"} if source == "silence" else {}
    store.outcome_settings = OutcomeSettings(source=source, gap=1, **silence)
    for month, (ids, left) in enumerate((("abcdef", "100000"), ("bcdef", "10000"), ("cdef", "0000")), 1):
        if source == "absence":
            store.load(f"2026-0{month}", people(ids))
        elif source == "silence":
            store.load(f"2026-0{month}", people("abcdef").assign(calls=[int(id in ids) for id in "abcdef"]))
        elif month < 3:
            store.load(f"2026-0{month}", people("abcdef", left.rjust(6, "0") if source == "label" else None))
            assert month == 2 or not is_known(store.db, "2026-01")
            if source == "leavers":
                store.list_leavers(f"2026-0{month}", ids[0])
    assert (marks(store, "2026-01", "abcdef"), store.outcomes("2026-02")) == ("?10000", {})
    assert "1 subscriber of 2026-01 left within the gap" in str(
        outcomes_by_month(store.db)["2026-01"].notes[-1]
    )
    assert list(store.rows("from set_aside").subscriber_id) == ["a"]


def test_an_excluded_reason_counts_neither_way_and_is_never_called(store, tmp_path):
    store.outcome_settings = OutcomeSettings(exclude=["bad debt"])
    store.load("2026-01", people("abcdef"))
    (tmp_path / "left.csv").write_text("id,Why\na, Bad debt\nb,moved\nc,")
    snapshot = get_snapshot(store.db, "2026-01")
    with read_outcome_file(store.db, tmp_path / "left.csv", snapshot, store.contract, reason="why") as ids:
        outcome = record_outcomes(store.db, "2026-01", ids, store.outcome_settings)
    assert marks(store, "2026-01", "abcdef") == "?11000"
    assert "1 more subscriber of 2026-01 left for an excluded reason (bad debt)" in str(outcome.notes[0])
    store.load("2026-02", people("adef"))
    assert gone(store, "2026-02") == "a"
