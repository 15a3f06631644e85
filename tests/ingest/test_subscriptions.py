"""Snapshots, attributes and outcomes from a table of subscriptions."""

import numpy as np
import pandas as pd
import pytest
from dateutil.relativedelta import relativedelta

from c45core.errors import InputError
from c45core.outcomes.settings import OutcomeSettings
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import list_snapshots
from tests.stored_months import Store, subscribers
from tests.subscription_tables import (
    AS_OF_EXPORT,
    DAY,
    as_exported_on,
    billing_table,
    history,
    load_export,
    tangled_periods,
)

BOTH = {"end": "end", "paid_until": "paid_until", "fee": "fee"}
SMALL = "id,start,end\na,2026-01-10,\nb,2026-01-10,2026-03-15\nc,2026-02-01,\nd,2026-04-02,\n"


def members(store):
    return {one.name: "".join(sorted(store.attributes(one.name).index)) for one in list_snapshots(store.db)}


def leavers(store, month):
    return "".join(sorted(id for id, left in store.outcomes(month).items() if left))


def keys(loaded):
    return [note.key.removeprefix("subscriptions_") for note in loaded.notes]


@pytest.mark.parametrize(
    ("seed", "grace", "end_day_counts", "horizon"),
    [(0, 0, False, 1), pytest.param(1, 7, True, 2, marks=pytest.mark.slow)],
)
def test_snapshots_attributes_and_outcomes_are_those_of_a_loop_over_days(
    store, seed, grace, end_day_counts, horizon
):
    table, through = tangled_periods(seed, customers=25), pd.Timestamp("2025-06-30")
    store.outcome_settings = OutcomeSettings(horizon=horizon)
    loaded = load_export(
        store, table, "2025-06-30", grace=grace, end_day_counts=end_day_counts, months=12, **BOTH
    )
    shift = DAY if end_day_counts else 0 * DAY
    table = table.assign(
        stop=table[["end", "paid_until"]].min(axis=1) + shift, term_end=table.paid_until + shift
    )
    table = table[(table.stop > table.start) & (table.start <= through)]
    states = {id: history(periods, through, grace) for id, periods in table.groupby("id")}
    for month in loaded.months:
        day, last = ((pd.Period(month) + step).end_time.floor("D") for step in (0, horizon))
        expected = {}
        for id in (id for id in states if day in states[id]):
            state, periods = dict(states[id][day]), table[(table.id == id) & (table.start <= day)]
            running = periods[periods.stop > day]
            seen = running if len(running) else periods[periods.stop + grace * DAY > day]
            current, tenure = (
                seen.sort_values(["start", "term_end", "fee", "plan"]).iloc[-1],
                relativedelta(day + DAY, state.pop("since")),
            )
            expected[id] = state | {
                "tenure_months": 12 * tenure.years + tenure.months,
                "days_to_renewal": (
                    (running.term_end.max() if len(running) else current.term_end) - day
                ).days,
                "term_days": (current.term_end - current.start).days,
                "plan": current.plan,
            }
        assert store.attributes(month).to_dict("index") == expected
        left = {id: any(each not in states[id] for each in pd.date_range(day, last)) for id in expected}
        assert store.outcomes(month) == (left if last <= through else {})
    assert len(loaded.months) == 12 and any(leavers(store, month) for month in loaded.months)


@pytest.mark.parametrize("seed", [2, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (3, 4))])
def test_an_earlier_export_gives_the_same_earlier_months(store, tmp_path, seed):
    table, settings = tangled_periods(seed), BOTH | {"grace": 5 * (seed % 2), "end_day_counts": False}
    load_export(store, table, "2025-08-31", months=8, **settings)
    with open_warehouse(":memory:") as db:
        earlier = Store(db, tmp_path)
        months = load_export(
            earlier, as_exported_on(table, "2025-04-17"), "2025-04-17", months=3, **settings
        ).months
        assert months == ["2025-01", "2025-02", "2025-03"]
        stored = {snapshot.name: snapshot.fingerprint for snapshot in list_snapshots(store.db)}
        assert all(snapshot.fingerprint == stored[snapshot.name] for snapshot in list_snapshots(db))
        assert earlier.outcomes("2025-02") == store.outcomes("2025-02") != {}

        assert load_export(earlier, table, "2025-08-31").months == [f"2025-0{month}" for month in range(4, 9)]
        assert {snapshot.name: snapshot.fingerprint for snapshot in list_snapshots(db)} == stored
        assert all(earlier.outcomes(month) == store.outcomes(month) for month in stored)


def test_columns_of_the_day_of_export_are_left_out_and_causes_of_churn_are_not(store):
    loaded = load_export(store, billing_table(5000), "2024-12-31", end="end", fee="fee", months=2)
    assert set(loaded.settings.left_out) == AS_OF_EXPORT
    assert {"plan", "calls_at_signup"} <= set(store.attributes("2024-11").columns)
    assert not AS_OF_EXPORT & {*loaded.contract.columns, *loaded.newest.columns}
    assert loaded.contract.value == "monthly_revenue"


def test_a_month_counts_once_it_is_complete_and_a_later_end_is_open(store):
    loaded = load_export(store, SMALL.replace("a,2026-01-10,", "a,2026-01-10,9999-12-31"), end="end")
    assert (str(loaded.through), members(store)) == (
        "2026-04-02",
        {"2026-01": "ab", "2026-02": "abc", "2026-03": "ac"},
    )
    assert (leavers(store, "2026-01"), leavers(store, "2026-02")) == ("", "b")
    assert store.attributes("2026-03").days_to_renewal.to_dict() == {"a": 285, "c": 307}


@pytest.mark.parametrize(("end", "renewed", "march"), [("03-31", "04-01", "ab"), ("03-31", "03-31", "a")])
def test_the_renewals_show_whether_the_end_day_counts(store, end, renewed, march):
    table = f"id,start,until\na,2026-01-01,2026-{end}\na,2026-{renewed},2026-06-30\nb,2026-01-01,2026-03-31\n"
    loaded = load_export(store, table, "2026-04-30", paid_until="until")
    assert (members(store)["2026-03"], keys(loaded)) == (march, [])
    assert "a" not in "".join(leavers(store, month) for month in loaded.months)


def test_a_late_renewal_is_leaving_and_the_note_gives_the_grace_that_covers_it(store):
    table = "id,start,until\na,2026-01-01,2026-03-10\na,2026-03-19,2026-09-01\nb,2026-01-01,2026-09-01\n"
    loaded = load_export(store, table, "2026-03-31", paid_until="until")
    assert leavers(store, "2026-02") == "a" and "`--grace 9 --replace`" in str(loaded.notes[0])
    with pytest.raises(InputError, match=r"another grace.*--replace"):
        load_export(store, table, "2026-03-31", grace=9)
    assert not load_export(store, table, "2026-03-31", may_replace=True, grace=9).notes
    assert store.outcomes("2026-02") == {"a": False, "b": False}


def test_subscriptions_that_end_on_the_day_of_export_are_running(store):
    rows = "".join(f"r{number},2025-11-05,2026-01-31\n" for number in range(12))
    loaded = load_export(store, f"id,start,end\n{rows}x,2025-11-05,2026-01-20\n", end="end")
    assert (loaded.newest.rows, leavers(store, "2025-12"), keys(loaded)) == (12, "x", ["export_day"])


def test_a_new_export_corrects_outcomes_and_keeps_stored_attributes(store):
    table = (
        "id,start,end,plan\na,2026-01-10,,Basic\nb,2026-01-10,,Basic\nc,2026-01-10,,Max\nd,2026-01-10,,Max\n"
    )
    load_export(store, table, "2026-03-31", end="end")
    later = (
        table.replace("Basic", "Max")
        .replace("b,2026-01-10,", "b,2026-01-10,2026-02-20")
        .replace("\nd,", "\ne,")
    )
    loaded = load_export(store, later, "2026-04-30")
    assert [store.attributes(month).plan["a"] for month in ("2026-03", "2026-04")] == ["Basic", "Max"]
    assert (leavers(store, "2026-01"), store.outcomes("2026-02")) == ("b", {"a": False, "c": False})
    assert keys(loaded) == ["missing_customers"]
    before = list_snapshots(store.db)
    assert (load_export(store, later, "2026-04-30").months, list_snapshots(store.db)) == ([], before)


def test_a_reason_can_exclude_a_leaver_and_a_later_date_is_unknown(store):
    store.outcome_settings = OutcomeSettings(exclude=["died"])
    table = "id,start,end,why,verified\na,2026-01-05,2026-02-10,Died,\nb,2026-01-05,2026-02-10,price,\n"
    table += "c,2026-01-05,,,2026-02-03\n"
    load_export(store, table, "2026-02-28", end="end", reason_column="why")
    assert store.outcomes("2026-01") == {"b": True, "c": False}
    assert [store.attributes(month).verified.notna()["c"] for month in ("2026-01", "2026-02")] == [
        False,
        True,
    ]
    assert "why" not in store.contract.columns


def test_an_export_as_a_european_spreadsheet_saves_it(store):
    table = "Report\nid;start;end;fee\na;13/01/2026;;1.255,25 €\nb;10/01/2026 14:05;15/03/2026;n/a\n"
    loaded = load_export(store, table, "2026-03-31", end="end", fee="fee")
    assert (loaded.revenue, leavers(store, "2026-02")) == (1255.25, "b")
    assert store.attributes("2026-02").monthly_revenue.isna().to_dict() == {"a": False, "b": True}


def test_an_exact_copy_of_a_row_counts_once(store):
    table = "id,start,end,fee\na,2026-01-10,,20\na,2026-01-10,,20\na,2026-01-10,,5\n"
    loaded = load_export(store, table, "2026-01-31", end="end", fee="fee")
    assert (loaded.periods, loaded.revenue, keys(loaded)) == (2, 25, ["copies"])


def test_an_export_of_only_running_subscriptions_is_refused(store):
    table = billing_table(1200)[["id", "start", "end"]]
    with pytest.raises(InputError, match="has ever left"):
        load_export(store, table[table.end.isna()], end="end", months=3)
    load_export(store, table, "2025-12-31", end="end", months=3)
    with pytest.raises(InputError, match="export the cancelled rows too"):
        load_export(store, table[table.end.isna()], "2025-12-31")


BAD_ROWS = {
    "x,2026-02-01,2026-01-01": "an end in 'end' before the start",
    "x,soon,": "no readable date in 'start'",
    "x,2026-02-01,31.31.2026": "an unreadable date in 'end'",
    ",2026-02-01,": "no id in 'id'",
}


def test_a_few_bad_rows_are_counted_and_left_out(store):
    good = "".join(f"c{number},2026-01-10,\n" for number in range(300))
    loaded = load_export(store, f"id,start,end\n{good}" + "\n".join(BAD_ROWS), "2026-02-28", end="end")
    assert (loaded.periods, loaded.newest.rows, len(loaded.notes)) == (300, 300, 4)
    for line, fault in enumerate(BAD_ROWS.values(), 302):
        assert any(fault in str(note) and f"line {line})" in str(note) for note in loaded.notes)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (f"{SMALL}x,2026-02-01,2026-01-01\n", {}, r"1 row has an end .* line 6\).*--where"),
        (
            "id,start,end\nz,2026-01-10,\na,2026-04-02,\n",
            {},
            "lacks 1 of the 2 customers of 2026-03.*--confirm",
        ),
        (SMALL, {"through": "2026-02-28"}, "reaches only 2026-02-28.*--replace"),
        (SMALL, {"where": "start > '2030-01-01'"}, "No row of export.csv meets"),
        (SMALL, {"where": "valid = 1"}, "valid"),
        (SMALL, {"end": "ended"}, "ended.*--end"),
        ("id,start,end\n" + "a,2026-01-10,open\n" * 3, {}, "each need a column of dates"),
        (SMALL, {"end": "start"}, "two purposes"),
    ],
)
def test_a_refused_export_changes_nothing(store, table, options, message):
    load_export(store, SMALL, end="end")
    before = list_snapshots(store.db), store.rows("from subscription_spells order by all")
    with pytest.raises(InputError, match=message):
        load_export(store, table, **options)
    assert list_snapshots(store.db) == before[0]
    assert store.rows("from subscription_spells order by all").equals(before[1])


def test_dates_that_would_make_false_leavers_or_leak_are_refused(store):
    table = billing_table(300).assign(until=lambda rows: rows.end.fillna(pd.Timestamp("2026-02-01")))
    with pytest.raises(InputError, match=r"'until' seems to be updated at each renewal.*--end"):
        load_export(store, table[["id", "start", "until"]], paid_until="until")
    with pytest.raises(InputError, match="No period starts after 2025-12"):
        load_export(store, table[["id", "start", "until"]], "2026-05-31", paid_until="until")


def test_extracts_and_subscriptions_do_not_mix(store, tmp_path):
    load_export(store, SMALL, end="end")
    with pytest.raises(InputError, match="`churn join"):
        store.load("2026-05", subscribers(50))
    with open_warehouse(":memory:") as db, pytest.raises(InputError, match="holds monthly extracts"):
        (other := Store(db, tmp_path)).load("2026-01", subscribers(50))
        other.contract = Contract(id="id")
        load_export(other, SMALL, end="end")


@pytest.mark.slow
def test_a_yearly_plan_is_kept_when_monthly_plans_end_early(store):
    random, count = np.random.default_rng(0), 10_000
    start = pd.Series(pd.Timestamp("2025-12-31") - pd.to_timedelta(random.integers(0, 1095, count), "D"))
    is_yearly, months = random.random(count) < 0.35, np.full(count, 99)
    for month in range(36, 0, -1):
        hazard = np.where(is_yearly, 0.28 if month % 12 == 0 else 0, 0.11 if month < 4 else 0.04)
        months = np.where(random.random(count) < hazard, month, months)
    end = (start + pd.to_timedelta(months * 30.4375, "D")).dt.floor("D")
    lasted = (end.clip(upper=pd.Timestamp("2025-12-31")) - start).dt.days
    columns = {
        "start": start,
        "end": end.where(end < "2026"),
        "yearly": is_yearly,
        "calls": random.poisson(lasted / 300),
    }
    table = pd.DataFrame(columns).reset_index(names="id")
    assert load_export(store, table, end="end", months=2).settings.left_out == ["calls"]
