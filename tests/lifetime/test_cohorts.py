"""Cohorts against lifelines' Kaplan-Meier estimate."""

import numpy as np
import pandas as pd
import pytest
from lifelines import KaplanMeierFitter

from c45core.errors import InputError
from c45core.lifetime.cohorts import find_cohorts
from c45core.outcomes.settings import OutcomeSettings
from tests.lifetime.panels import extracts, history_of, people
from tests.subscription_tables import billing_table, load_export

MONTHS = 5


def assert_equals_lifelines(cohort, durations, has_left, entry):
    """`entry` is the last age at which a subscriber was not at risk. lifelines needs it to be positive."""
    fit = KaplanMeierFitter().fit(durations + 2, has_left, entry=entry + 2, timeline=range(200))
    ages = [point.months + 2 for point in cohort.curve]
    expected = fit.survival_function_.join(fit.confidence_interval_).loc[ages]
    ours = [(point.retention, point.low, point.high) for point in cohort.curve]
    assert np.array(ours) == pytest.approx(expected.to_numpy(), abs=1e-9)
    assert cohort.subscribers == len(durations)
    assert (cohort.median_months or np.inf) == fit.median_survival_time_ - 2


def assert_follows(cohort, everybody):
    last, entry = everybody.gone.clip(upper=MONTHS - 1), (-everybody.joined).where(everybody.joined < 0, -1)
    assert_equals_lifelines(cohort, last - everybody.joined, everybody.gone < MONTHS, entry)


@pytest.fixture(scope="module")
def everybody():
    return people(2500, MONTHS).query("gone > 0")


@pytest.mark.slow
def test_those_who_were_there_before_the_data_enter_late(store, everybody):
    store.load("panel", extracts(everybody, range(MONTHS)))
    found = find_cohorts(store.db, history_of(store), store.contract)
    assert_follows(found.everybody, everybody)
    assert len(found.everybody.curve) > 24
    assert [cohort.name for cohort in found.cohorts] == [f"2024-0{month}" for month in range(1, 6)]
    assert_follows(found.cohorts[0], everybody.query("joined == 0"))
    assert {note.key for note in found.notes} == {"cohorts_tenure_found", "cohorts_late_entry"}

    by_plan = find_cohorts(store.db, history_of(store), store.contract, by="YEARLY")
    for cohort, yearly in zip(by_plan.cohorts, (0, 1), strict=True):
        assert cohort.name == str(yearly)
        assert_follows(cohort, everybody[everybody.yearly == yearly])

    # Outcomes that cover two months give the same departures, one month later.
    store.outcome_settings = OutcomeSettings(horizon=2)
    store.update(confirm=True)
    later = find_cohorts(store.db, history_of(store), store.contract)
    assert later.cohorts[0].curve == found.cohorts[0].curve[:-1]


@pytest.mark.slow
def test_without_a_tenure_only_newcomers_count_and_a_curve_stops_at_a_skipped_month(store, everybody):
    store.load("panel", extracts(everybody, [0, 1, 2, 4]).drop(columns="tenure"))
    found = find_cohorts(store.db, history_of(store), store.contract)
    assert [(cohort.name, len(cohort.curve)) for cohort in found.cohorts] == [("2024-02", 2), ("2024-03", 1)]
    unknown = len(everybody.query("joined <= 0 or (joined >= 3 and gone > 4)"))
    notes = {note.key: note.values for note in found.notes}
    assert notes == {
        "history_skipped": {"count": 1, "months": "2024-04"},
        "cohorts_unknown_start": {"count": unknown},
    }


def month_numbers(days):
    return 12 * days.dt.year + days.dt.month


def test_a_table_of_subscriptions_counts_short_stays_and_the_time_before_its_snapshots(store):
    table = billing_table(900)[["id", "start", "end", "plan"]]
    table.loc[:29, "end"] = table.start[:30] + pd.Timedelta(days=1)
    table.loc[30:33, "plan"] = "a private arrangement"
    load_export(store, table, "2025-12-31", end="end", months=2)
    last = 12 * 2025 + 12
    ages, has_left = (
        month_numbers(table.end).fillna(last).clip(upper=last) - month_numbers(table.start),
        table.end.dt.year < 2026,
    )
    found = find_cohorts(store.db, history_of(store), store.contract, by="plan")
    assert_equals_lifelines(found.everybody, ages, has_left, 0 * ages - 1)
    assert found.everybody.curve[0].left > 20
    assert [cohort.name for cohort in found.cohorts] == ["monthly", "yearly"]
    is_yearly = table.plan == "yearly"
    assert_equals_lifelines(found.cohorts[1], ages[is_yearly], has_left[is_yearly], 0 * ages[is_yearly] - 1)

    by_month = find_cohorts(store.db, history_of(store), store.contract).cohorts
    assert sum(cohort.subscribers for cohort in by_month) == len(table)
    assert min(cohort.subscribers for cohort in by_month) >= 10
    assert len(find_cohorts(store.db, history_of(store), store.contract, at_most=6).cohorts) == 4


@pytest.mark.slow
def test_deleted_leavers_do_not_make_old_cohorts_look_loyal(store):
    table = billing_table(3000)[["id", "start", "end"]]
    load_export(store, table[~(table.end < "2025-01-01")], "2025-12-31", end="end", months=2)
    found = find_cohorts(store.db, history_of(store), store.contract)
    assert (found.notes[0].key, found.cohorts[0].name) == ("cohorts_leavers_deleted", "2025-01")
    old = table[table.start < "2024-01-01"]
    truth = 1 - (month_numbers(old.end) - month_numbers(old.start) <= 24).mean()
    assert found.everybody.after(24).retention == pytest.approx(truth, abs=0.04)


def test_an_undated_file_is_refused_with_the_remedy(store, everybody):
    store.load("customers", everybody[["id", "fee"]])
    with pytest.raises(InputError, match="`--month` or `--month-column`"):
        history_of(store)
