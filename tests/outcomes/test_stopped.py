"""Who has stopped for good before their silence is complete, and which logs count as activity."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from c45core.outcomes.activity import main_logs
from c45core.outcomes.months import list_outcomes, outcomes_by_month
from c45core.outcomes.settings import OutcomeSettings
from c45core.scores.score_snapshot import score_snapshot
from tests.needs import public_file

pytestmark = pytest.mark.slow
MONTHS = [f"2026-0{month}" for month in range(1, 9)]


def paying(people=3000, skipping=0.0):
    """Whether each subscriber tops up in each month. 5% stop for good each month, and some skip one."""
    random = np.random.default_rng(0)
    lives = random.geometric(0.05, people)
    pays = (np.arange(len(MONTHS)) < lives[:, None]) & (random.random((people, len(MONTHS))) >= skipping)
    return pd.DataFrame(pays, index=[f"s{number}" for number in range(people)], columns=MONTHS)


def as_log(pays):
    rows = pays.stack().loc[lambda paid: paid].index.to_frame(index=False, name=["id", "month"])
    share = np.random.default_rng(1).random(len(rows))
    months = pd.to_datetime(rows.month)
    return pd.DataFrame(
        {"id": rows.id, "time": months + pd.to_timedelta((share * months.dt.days_in_month).astype(int), "D")}
    )


def gone(store, month):
    return set(store.rows(f"from known_leavers where month = '{month}'").subscriber_id)


def test_monthly_payers_who_stop_count_once_and_are_not_expected_to_leave_again(store):
    store.outcome_settings, pays = OutcomeSettings(silent_months=3), paying()
    store.load_events("topups", as_log(pays))
    paid = pays.sum()
    assert [(outcome.known, outcome.churned) for outcome in list_outcomes(store.db)] == [
        (paid[month], paid[month] - paid[after]) for month, after in pairwise(MONTHS[:6])
    ]
    assert gone(store, "2026-08") == set(pays.index[pays["2026-06"] & ~pays["2026-08"]])
    note = str(outcomes_by_month(store.db)["2026-08"].notes[0])
    assert "only 0 of" in note and "not a real fall" in note
    scoring = score_snapshot(store.db, store.train(), "1", "2026-08")
    assert scoring.expected_leavers == pytest.approx(0.05 * paid["2026-08"], rel=0.15)


def test_with_a_gap_they_count_once_too(store):
    store.outcome_settings, pays = OutcomeSettings(silent_months=3, gap=1), paying()
    store.load_events("topups", as_log(pays))
    assert [outcome.churned for outcome in list_outcomes(store.db)] == list(-pays.sum().diff()[2:6])


def test_a_silence_from_which_people_return_is_not_final_but_a_longer_one_may_be(store):
    store.outcome_settings, pays = OutcomeSettings(silent_months=3), paying(skipping=0.02)
    store.load_events("topups", as_log(pays))
    assert gone(store, "2026-08") == set(pays.index[pays["2026-06"] & ~pays["2026-07"] & ~pays["2026-08"]])


def test_later_returns_do_not_change_outcomes_that_were_due_before(store):
    store.outcome_settings, pays = OutcomeSettings(silent_months=3), paying()
    pays["2026-08"] = True
    log = as_log(pays)
    store.load_events("topups", log.query("time < '2026-08'"))
    before = [outcome.fingerprint for outcome in list_outcomes(store.db)]
    store.load_events("topups", log)
    assert [outcome.fingerprint for outcome in list_outcomes(store.db)][:4] == before


def test_too_few_silences_show_nothing(store):
    store.outcome_settings = OutcomeSettings(silent_months=3)
    store.load_events("topups", as_log(paying(people=150)), "2026-08-31")
    assert gone(store, "2026-08") == set()


@pytest.mark.parametrize("months", [1, 2, 3])
def test_until_a_silence_is_known_to_be_final_the_rate_is_that_of_the_whole_horizon(store, months):
    """As with absence, a horizon of N months holds the leavers of N months: 5%, 9.75% and 14.3%."""
    store.outcome_settings, pays = OutcomeSettings(silent_months=months), paying(people=200)
    store.load_events("topups", as_log(pays), "2026-08-31")
    snapshot = MONTHS[months - 1]  # The first whose subscribers come from a whole horizon.
    expected = ~pays[pays[MONTHS[0]]][MONTHS[months : 2 * months]].any(axis=1)
    assert store.outcomes(snapshot) == expected.to_dict()
    assert expected.mean() == pytest.approx(1 - 0.95**months, abs=0.04)


def test_a_column_of_the_extracts_shows_it_too_and_a_newcomer_has_time_to_start(store):
    store.outcome_settings, pays = OutcomeSettings(silent_months=3, active="spend > 0"), paying()
    for month in MONTHS[:4]:
        store.load(month, pd.DataFrame({"id": pays.index, "spend": 10 * pays[month]}))
    pays.loc["new"] = False
    store.load("2026-05", pd.DataFrame({"id": pays.index, "spend": 10 * pays["2026-05"]}))
    assert [outcome.churned for outcome in list_outcomes(store.db)] == list(-pays.sum().diff()[1:3])
    assert gone(store, "2026-05") - {"new"} == set(pays.index[~pays["2026-05"]]) - {"new"}


def test_those_who_drop_out_of_the_extracts_say_nothing_of_the_silent_who_are_in_them(store):
    store.outcome_settings, pays = OutcomeSettings(silent_months=3, active="spend > 0"), paying()
    for step, month in enumerate(MONTHS[:5]):
        spend = pd.Series(10, pays.index[pays[month]])
        spend.iloc[3 * step : 3 * step + 3] = 0
        store.load(month, pd.DataFrame({"id": spend.index, "spend": spend}))
    assert gone(store, "2026-05") == set()


def test_cdnow_customers_return_so_the_silent_stay_on_the_list(store):
    store.outcome_settings = OutcomeSettings(silent_months=3)
    purchases = pd.read_csv(public_file("cdnow.csv.gz"), dtype=str, usecols=[0, 1])
    store.load_events("purchases", purchases.set_axis(["id", "time"], axis=1))
    assert (len(list_outcomes(store.db)), len(store.rows("from known_leavers"))) == (15, 0)


@pytest.mark.parametrize("since", ["2026-01", "2026-07"])
def test_a_log_of_complaints_does_not_change_who_left(store, since):
    store.outcome_settings = OutcomeSettings(silent_months=3)
    store.load_events("topups", as_log(paying()))
    before = [outcome.fingerprint for outcome in outcomes_by_month(store.db).values()]
    store.load_events(
        "complaints", as_log(paying(skipping=0.85)[::-1].set_axis(paying().index)).query("time >= @since")
    )
    assert [outcome.fingerprint for outcome in outcomes_by_month(store.db).values()] == before
    store.load_events("calls", as_log(paying(skipping=0.2)))
    assert main_logs(store.db) == ["calls", "topups"]
