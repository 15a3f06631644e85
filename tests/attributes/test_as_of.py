"""Derived attributes equal those of plain pandas, and know nothing of the future."""

import numpy as np
import pandas as pd
import pytest

from c45core.attributes import as_of
from c45core.attributes.derived import Derived, derivable
from c45core.attributes.inputs import Inputs, attributes_query
from c45core.attributes.topics import Topics
from c45core.attributes.vocabulary import Vocabulary
from c45core.outcomes.settings import OutcomeSettings
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import get_snapshot
from tests.logs import by_pandas, purchases
from tests.stored_months import Store

MONTHS = [f"2026-{number:02d}" for number in range(1, 10)]


def extract(seed, people=300):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"id": [f"{number:05d}" for number in range(people)]})
    spend = pd.Series(random.integers(0, 4, people) * 2.5).mask(random.random(people) < 0.1)
    return frame.assign(spend=spend, plan=random.choice([*"aaab"], people)).sample(
        frac=0.95, random_state=seed
    )


@pytest.fixture
def store(store):
    store.contract, store.outcome_settings = Contract(id="id", trends=True), OutcomeSettings(source="leavers")
    return store


@pytest.mark.parametrize(("seed", "suffix"), [(0, "csv"), (1, "parquet")])
def test_the_summaries_of_a_log_are_those_of_pandas(store, seed, suffix):
    store.outcome_settings = OutcomeSettings(silent_months=3)
    store.load_events("buys", events := purchases(seed=seed), suffix=suffix)
    for month in ("2026-06", "2026-08"):
        attributes = store.attributes(month)
        expected = by_pandas(events, attributes.index, month)
        pd.testing.assert_frame_equal(attributes, expected, check_like=True, check_dtype=False, atol=2e-6)
        assert (attributes.buys_events_3m > 0).all() and len(attributes) > 150


def test_trends_are_those_of_pandas_and_a_missing_month_is_not_zero(store):
    extracts = {month: extract(seed) for seed, month in enumerate(MONTHS[:6]) if month != "2026-03"}
    for month, frame in extracts.items():
        store.load(month, frame)
    attributes = store.attributes("2026-06")
    spend, plan = (
        pd.DataFrame({month: rows.set_index("id")[name] for month, rows in extracts.items()}).loc[
            attributes.index
        ]
        for name in ("spend", "plan")
    )
    mean = spend[["2026-04", "2026-05"]].mean(axis=1)
    np.testing.assert_allclose(attributes.spend_change_3m, attributes.spend - mean, atol=1e-6)
    np.testing.assert_allclose(attributes.spend_ratio_3m, attributes.spend / mean.where(mean > 0), atol=1e-6)
    differs = {month: plan[month].notna() & (plan[month] != plan["2026-06"]) for month in extracts}
    since = np.select([differs["2026-05"], plan["2026-05"].notna() & differs["2026-04"]], [0, 1], np.nan)
    np.testing.assert_array_equal(attributes.plan_months_since_change, since)
    assert store.attributes("2026-01").spend_change_3m.isna().all()


@pytest.mark.parametrize(
    ("seed", "month", "stored_months"),
    [
        (0, "2026-03", 4),
        pytest.param(1, "2026-04", 7, marks=pytest.mark.slow),
        pytest.param(2, "2026-06", 7, marks=pytest.mark.slow),
    ],
)
def test_no_attribute_sees_the_future(store, tmp_path, seed, month, stored_months):
    """Later extracts and events, even altered ones, leave a month's attributes exactly as they were."""
    random, events = np.random.default_rng(seed), purchases(months=stored_months + 2, seed=seed)
    end = pd.Period(month).end_time
    past, future = events[events.time <= end], events[events.time > end]
    for place, name in enumerate(MONTHS[: MONTHS.index(month) + 1]):
        store.load(name, extract(place))
    store.load_events("buys", past, through=f"{end:%Y-%m-%d}")
    expected = store.attributes(month)

    changed = future.assign(id=random.permutation(future.id), amount=future.amount * 7, channel="new")
    with open_warehouse(":memory:") as db:
        other = Store(db, tmp_path)
        other.contract, other.outcome_settings = Contract(id="id", trends=True), store.outcome_settings
        for place in random.permutation(stored_months):
            other.load(MONTHS[place], extract(place + 100 * (MONTHS[place] > month)))
        other.load_events("buys", pd.concat([past, changed, future]).sample(frac=1, random_state=seed))
        pd.testing.assert_frame_equal(other.attributes(month), expected, check_exact=True)
    assert expected.buys_events_3m.sum() > 0 and expected.spend_change_3m.notna().any()


def test_months_end_at_midnight_and_events_are_not_days(store):
    store.load("2026-02", pd.DataFrame({"id": ["a", "b", "c"], "plan": "x"}))
    store.load_events(
        "buys",
        """id,time,amount
        a,2026-02-01 00:00:00,20
        a,2026-02-28 23:59:59,11
        a,2026-03-01 00:00:00,13
        b,2026-02-03 09:00,200
        b,2026-02-03 17:00,300
        b,2026-02-05 09:00,250
        b,2026-02-05 09:00,-250
        ,2026-02-06 09:00,999""",
    )
    attributes = store.attributes("2026-02")
    assert attributes[["buys_amount_sum_1m", "buys_events_1m", "buys_active_days_1m"]].values.tolist() == [
        [31, 2, 2],
        [500, 4, 2],
        [0, 0, 0],
    ]
    assert attributes.buys_events_3m.isna().all()


@pytest.mark.slow
def test_a_level_has_a_mean_and_a_last_value_that_are_missing_without_a_row(store):
    store.load("2026-03", pd.DataFrame({"id": [*"abcd"], "plan": "x"}))
    rows = """id,time,success
        a,2026-01-01 08:00,10%
        b,2026-01-20 08:00,70%
        a,2026-02-10 08:00,
        a,2026-03-05 17:00,90%
        a,2026-03-05 09:00,100%
        a,2026-03-31 09:00,
        c,2026-03-09 12:00,20%
        c,2026-03-09 12:00,40%"""
    store.load_events("calls", rows)
    names = ["calls_success_mean_1m", "calls_success_mean_3m", "calls_success_last"]
    expected = [[0.95, 2 / 3, 0.9], [np.nan, 0.7, 0.7], [0.3, 0.3, 0.3], [np.nan] * 3]
    np.testing.assert_allclose(store.attributes("2026-03")[names], expected, atol=1e-6)

    inputs = Inputs.all_of(
        store.contract, derivable(store.db, store.contract, get_snapshot(store.db, "2026-03"))
    )
    labels = [
        [Vocabulary(inputs, language).label(f"calls_success_{kind}") for language in ("en", "zh")]
        for kind in ("sum_3m", "mean_3m", "last")
    ]
    assert labels == [
        ["total success of calls in the last 3 months", "近 3 个月calls的success合计"],
        ["mean success of calls in the last 3 months", "近 3 个月calls的success平均值"],
        ["latest success of calls", "最近一次calls的success"],
    ]
    assert (
        Vocabulary(inputs).missing_phrase(inputs.derived[names[0]]) == "no success of calls in the last month"
    )


@pytest.mark.slow
def test_attributes_whose_names_would_clash_are_all_there(store):
    ids = [f"s{number}" for number in range(10)]
    store.load("2026-03", pd.DataFrame({"id": ids, "topups_events_1m": -1, "topups_amount": range(10)}))
    channels = ["Web"] + ["web"] * 2 + ["pay go"] * 3 + ["pay_go"] * 4
    events = pd.DataFrame({"id": np.repeat(ids, 10), "channel": channels * 10, "amount": 2.5})
    events["time"] = np.resize(pd.date_range("2026-03-01", "2026-03-31"), 100)
    store.load_events("topups", events)
    store.load_events("topups_amount", events.assign(amount=0.5).rename(columns={"amount": "x"}))
    store.load_events("top", events.assign(amount=7).rename(columns={"amount": "ups_x"}))
    store.load_events("top_ups", events.assign(amount=8).rename(columns={"amount": "x"}))

    def values(table, pattern):
        assert table.columns.str.lower().is_unique
        return sorted(table.filter(regex=pattern).iloc[0])

    attributes = store.attributes("2026-03")
    assert values(attributes, "^topups_events_1m_channel") == [1, 2, 3, 4]
    assert (
        values(attributes, "^topups_events_1m(_....)?$") == [-1, 10]
        and (attributes.topups_events_1m == -1).all()
    )
    assert values(attributes, "^top_ups_x_last") == [7, 8]
    # The attributes that had the plain name in earlier releases keep it.
    assert attributes[["topups_events_1m_channel_web", "topups_events_1m_channel_pay_go"]].iloc[
        0
    ].tolist() == [
        2,
        4,
    ]

    snapshot = get_snapshot(store.db, "2026-03")
    inputs = Inputs.all_of(store.contract, derivable(store.db, store.contract, snapshot))
    (suffixed,) = attributes.filter(regex="^topups_events_1m_....$")
    assert suffixed in Topics(inputs.derivable, inputs.names).with_plainer(["topups_active_days_1m"])

    # A model that was trained before `web` appeared knows `Web` under the plain name.
    older = [Derived("events", "topups", None, 1, "channel", "Web")]
    with attributes_query(store.db, snapshot, store.contract, older) as select:
        table = store.rows(select)
    assert values(table, "^topups_events_1m_channel") == [1, 2, 3, 4] and (table[older[0].name] == 1).all()


@pytest.mark.slow
def test_batches_of_attributes_give_what_one_query_gives(store, monkeypatch):
    for place, month in enumerate(MONTHS[:2]):
        store.load(month, extract(place))
    for seed, name in enumerate(("buys", "calls")):
        store.load_events(name, purchases(months=2, seed=seed))
    expected = store.attributes("2026-02")
    for name, value in {"ATTRIBUTES_AT_ONCE": 15, "LOGS_AT_ONCE": 1, "TABLES_AT_ONCE": 2}.items():
        monkeypatch.setattr(as_of, name, value)
    pd.testing.assert_frame_equal(store.attributes("2026-02"), expected, check_exact=True)
