"""Reasons on whole lists, where the causes of leaving are planted."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from c45core.attributes.derived import Derived
from c45core.attributes.inputs import Inputs
from c45core.attributes.reason_texts import ReasonTexts
from c45core.attributes.topics import Topics
from c45core.attributes.vocabulary import Vocabulary
from c45core.models.settings import CompanionSettings
from c45core.outcomes.settings import OutcomeSettings
from c45core.warehouse.contract import Contract
from tests.models.test_derived import listed

DERIVED = [
    Derived("ratio", None, "fee", 3),
    Derived("change", None, "fee", 3),
    Derived("days_since_last", "topups"),
    Derived("usual_gap", "topups"),
    Derived("rate", "topups", window=1),
]
INPUTS = Inputs.all_of(
    Contract(columns={"fee": "number", "start": "date", "days_to_renewal": "number"}), DERIVED
)
CASES = [
    ("fee", (1.0, None), "fee = 1", "fee = 1"),
    ("fee", (1.001, 1.0), "fee = 1", "fee = 1"),
    ("fee_ratio_3m", (0.4, 1.0, 8.0), "fee fell 60% against the last three months", "fee较前三个月下降 60%"),
    (
        "fee_ratio_3m",
        (69.45, 1.0, 34.73),
        "fee rose to 34.73, from an average of 0.5",
        "fee从平均 0.5 升至 34.73",
    ),
    ("fee_ratio_3m", (0.0, 1.0, 0.0), "fee fell to 0", "fee降至 0"),
    ("fee_change_3m", (19.0, 0.0, 19.0), "fee rose to 19, from an average of 0", "fee从平均 0 升至 19"),
    ("start", (330.0, 90.0), "start was 2025-05-05, 11 months ago", None),
    ("start", (-12.0, None), "start is 2026-04-12, in 12 days", "start 为 2026-04-12（12 天后）"),
    ("start", (-1e7, None), "start is 9999-12-31, in 27378.5 years", None),
    ("topups_days_since_last", (25.0, 5.0, 25.0, 8.2), "no topups for 25 days (usually every 8)", None),
    ("topups_days_since_last", (25.0, 5.0, 25.0, 60.0), "no topups for 25 days", "已 25 天没有topups"),
    ("topups_usual_gap", (None, None, 25.0, None), "topups on only one day so far", None),
    ("topups_rate_1m_vs_6m", (6.0, 1.0), "topups in the last month: 6.0 times as much as usual", None),
    (
        "days_to_renewal",
        (9.0, 180.0, 366.0),
        "yearly plan renews on 2026-04-09, in 9 days",
        "年度套餐将于 2026-04-09 续约（9 天后）",
    ),
    ("days_to_renewal", (1.0, 180.0, 730.0), "24-month plan renews on 2026-04-01, in 1 day", None),
    ("days_to_renewal", (9.0, 180.0), "anniversary on 2026-04-09, in 9 days", None),
]


@pytest.mark.parametrize(("name", "values", "english", "chinese"), CASES)
def test_a_value_reads_as_an_agent_would_say_it(name, values, english, chinese):
    topics = Topics(DERIVED, INPUTS.names, is_from_subscriptions=True)
    en, zh = (
        ReasonTexts(Vocabulary(INPUTS, language), topics, "2026-03").writer(name)(*values)
        for language in ("en", "zh")
    )
    assert en == english
    assert zh == chinese if chinese else re.search("[一-龥]", zh)


def reasons_by_id(store, month, **settings):
    _, rows = listed(store, store.train(**settings), month)
    return rows.set_index("subscriber_id").filter(like="reason_").fillna("").agg(" | ".join, axis=1)


@pytest.mark.slow
def test_pairs_are_named_together_and_no_fact_is_usual_or_given_twice(store):
    random, count = np.random.default_rng(0), 12_000
    days, minutes = random.integers(1, 700, count), random.integers(1, 1000, count)
    frame = pd.DataFrame(
        {
            "id": [f"s{number}" for number in range(count)],
            "plan": random.choice(["monthly", "yearly"], count),
            "start": pd.Timestamp("2026-01-31") - pd.to_timedelta(days, "D"),
            "minutes": minutes,
            "charge": (0.17 * minutes).round(2),
            "quantity": random.choice([1, 2, 5], count, p=[0.8, 0.1, 0.1]),
            "region": random.choice(["North", "South", "West"], count),
        }
    )
    renews = (frame.plan == "yearly") & (days > 320) & (days <= 365)
    odds = -3.5 + 4 * renews + 2 * (minutes > 930) + 0.7 * (frame.quantity == 1) + (frame.region == "West")
    store.outcome_settings = OutcomeSettings(source="label", linger=0)
    store.load("2026-01", frame.assign(left=random.random(count) < expit(odds)))
    store.load("2026-02", frame.assign(id="n" + frame.id, start=frame.start + pd.Timedelta(days=28)))
    reasons = reasons_by_id(store, "2026-02", companions=CompanionSettings())

    renewing = reasons[reasons.index.isin("n" + frame.id[renews])]
    assert len(renewing) > 300
    assert (
        renewing.str.contains(r"plan = yearly and start was 2025-0[234]-\d\d, 1[12] months ago").mean() > 0.9
    )
    heavy = reasons[reasons.index.isin("n" + frame.id[(minutes > 940) & ~renews])]
    assert len(heavy) > 100 and (heavy.str.count("minutes =|charge =") == 1).all()
    # The region and the minutes each raise the risk alone.
    assert heavy.str.contains("region = West").any() and heavy.str.contains(" and ").mean() < 0.02
    assert not reasons.str.contains("quantity = 1").any()


def load_newcomers(store, months):
    """Each month has 300 newcomers, of whom half leave. Nothing but the lack of history tells them."""
    random, ids = np.random.default_rng(0), np.arange(1500)
    store.contract = Contract(id="id", trends=True)
    store.outcome_settings = OutcomeSettings(source="label", linger=0)
    for month in months:
        is_new = ids >= ids.max() - 299
        frame = pd.DataFrame({"id": [f"s{id}" for id in ids], "spend": random.integers(10, 99, len(ids))})
        left = random.random(len(ids)) < np.where(is_new, 0.5, 0.02)
        store.load(month, frame.assign(left=left) if month == "2026-02" else frame)
        ids = np.append(ids, ids.max() + 1 + np.arange(300))
    return frame


@pytest.mark.slow
def test_joined_this_month_is_said_only_of_those_who_did(store):
    march = load_newcomers(store, ["2026-01", "2026-02", "2026-03"])
    model = store.train()
    _, rows = listed(store, model, "2026-03")
    assert set(rows.subscriber_id) <= set(march.id[-300:])
    assert {*zip(rows.reason_1, rows.attribute_1, strict=True)} == {
        ("joined this month", "joined_this_month")
    }
    assert store.subscriber(rows.subscriber_id[0]).reasons == ["joined this month"]
    assert set(listed(store, model, "2026-03", "zh")[1].reason_1) == {"本月新加入"}

    # After a month that is not stored, anybody unseen may have joined during that month.
    store.load("2026-05", march.assign(id=march.id.where(march.index >= 300, "x" + march.id)))
    assert "joined this month" not in set(listed(store, model, "2026-05")[1].reason_1)
