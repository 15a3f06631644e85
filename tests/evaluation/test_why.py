import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from c45core.attributes.inputs import Inputs
from c45core.errors import InputError
from c45core.evaluation.why import explain
from c45core.evaluation.why.cases import choose_months, column_inputs, screened_inputs
from c45core.evaluation.why.explain import explain_change, explain_if_possible
from c45core.evaluation.why.grids import find_grids
from c45core.evaluation.why.search import SegmentSearch
from c45core.outcomes.settings import OutcomeSettings
from c45core.report.history import month_history
from c45core.report.why import WhyFormatter
from c45core.tree.cases import Column
from c45core.tree.using.phrasing import word_conditions
from c45core.warehouse.contacts import store_contacts

SOUTH, MONTHLY = "region = South", "contract = Monthly"
COLUMNS = [Column(name, name, name in ("calls", "fee")) for name in ("region", "contract", "calls", "fee")]


def subscribers(seed, count=6000, monthly=0.3, regions=("North", "East", "South", "West"), change=None):
    """Subscribers on a monthly contract leave five times as often. `change` alters the usual risks."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "id": [f"s{seed}x{number}" for number in range(count)],
            "region": random.choice(regions, count),
            "contract": np.where(random.random(count) < monthly, "Monthly", "Annual"),
            "calls": random.integers(0, 10, count),
            "fee": np.where(random.random(count) < 0.05, np.nan, random.uniform(10, 110, count).round(2)),
        }
    )
    risk = np.where(frame.contract == "Monthly", 0.15, 0.03)
    return frame.assign(left=(random.random(count) < (change(frame, risk) if change else risk)).astype(int))


def in_the_south(frame, risk):
    return risk + 0.1 * (frame.region == "South")


def search(db, before, now):
    """Return the segments as text. The frames are not loaded, since that would take most of the time."""
    periods = [before.assign(snapshot="before", is_now=False), now.assign(snapshot="now", is_now=True)]
    with db.register(pa.Table.from_pandas(pd.concat(periods).rename(columns={"left": "churned"}))) as cases:
        grids = find_grids(db, cases, COLUMNS, 100)
        segments = SegmentSearch(db, cases, grids, 1).run()
    return [word_conditions(segment, [grid.attribute for grid in grids]) for segment in segments]


def conditions(part):
    return word_conditions(part.conditions, part.attributes)


def load(store, *frames):
    for number, frame in enumerate(frames, start=1):
        store.load(f"2026-0{number}", frame)
    return Inputs.all_of(store.contract)


def assert_adds_up(why):
    assert sum(part.more_leavers for part in why.parts) == pytest.approx(why.more_leavers)
    assert sum(part.now.subscribers for part in why.parts) == why.now.subscribers
    assert sum(part.before.leavers for part in why.parts) == why.before.leavers


def test_noise_gives_no_segment(db):
    assert not any(search(db, subscribers(seed, 1500), subscribers(seed + 100, 1500)) for seed in range(20))


@pytest.mark.parametrize(
    "change",
    [
        lambda _, risk: risk + 0.04,
        lambda _, risk: 2 * risk,
        lambda _, risk: 2 * risk / (1 + risk),
        lambda _, risk: risk / 2,
    ],
    ids=["points", "proportion", "odds", "fall"],
)
def test_an_even_change_gives_no_segment(db, change):
    assert search(db, subscribers(1, 20_000), subscribers(2, 20_000, change=change)) == []


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ({"monthly": 0.5}, [{MONTHLY}]),
        ({"change": lambda f, risk: risk + 0.2 * (f.fee > 90)}, [{"fee > 90"}]),
        ({"change": lambda f, risk: risk + 0.3 * f.fee.isna()}, [{"fee is missing"}]),
        (
            {"change": lambda f, risk: risk + 0.4 * (f.region == "South") * (f.calls > 6)},
            [{SOUTH, "calls > 6"}],
        ),
        (
            {"change": lambda f, risk: risk + 0.2 * (f.region == "South") + 0.25 * (f.calls == 0)},
            [{SOUTH}, {"calls = 0"}],
        ),
        ({"regions": ("North", "North", "North", "East", "Islands")}, []),
    ],
    ids=["mix", "range", "missing", "pair", "two causes", "harmless shift"],
)
def test_only_the_planted_segments_are_found(db, now, expected):
    assert [set(segment) for segment in search(db, subscribers(1), subscribers(2, **now))] == expected


def test_a_change_of_rate(store, monkeypatch):
    inputs = load(store, subscribers(1, 3000), subscribers(2, 3000), subscribers(3, change=in_the_south))
    why = explain_change(store.db, inputs)
    (south,) = why.segments
    assert (why.earlier, conditions(south), south.kind) == (("2026-01", "2026-02"), (SOUTH,), "rate")
    assert why.now.rate == month_history(store.db)[-1].churn_rate
    assert not why.rest_has_moved
    assert "mostly through one segment (region = South: " in WhyFormatter("en").headline(why)
    assert_adds_up(why)
    for column in ("region", "fee"):
        assert_adds_up(explain_change(store.db, inputs, by=column))

    def among(condition):
        return Inputs.all_of(inputs.contract.model_copy(update={"eligible": condition}))

    elsewhere = explain_change(store.db, among("region <> 'South'"))
    assert (elsewhere.now, elsewhere.segments) == (why.parts[-1].now, [])
    assert explain_if_possible(store.db, among("fee < -1")) is None

    # A sample finds the segment, and all rows are counted.
    monkeypatch.setattr(explain, "MAX_SAMPLE_ROWS", 4000)
    assert explain_change(store.db, inputs) == why

    now = subscribers(3, change=in_the_south).sample(frac=1, random_state=0)
    store.load("2026-03", now.head(5999), replace=True)
    store.load("2026-03", now, replace=True)
    assert explain_change(store.db, inputs) == why

    store_contacts(store.db, "2026-03", store.ids(now.id[:50]))
    contacted = explain_change(store.db, inputs)
    assert (contacted.contacts_only, contacted.parts) == ("now", why.parts)


def test_the_headline_says_whom_a_later_segment_leaves_out(store):
    before = subscribers(1, monthly=0.53)
    now = subscribers(2, monthly=0.2, change=lambda frame, risk: risk + 0.35 * (frame.calls == 0))
    why = explain_change(store.db, load(store, before, now))

    shares = [(frame.contract == "Monthly").mean() for frame in (before, now)]
    rates = [frame.left[(frame.calls == 0) & (frame.contract != "Monthly")].mean() for frame in (before, now)]
    headline = WhyFormatter("en").headline(why)
    assert "(contract = Monthly: shrank from {:.1%} to {:.1%} of subscribers".format(*shares) in headline
    assert "(calls = 0, excluding those with contract = Monthly: {:.1%} to {:.1%}".format(*rates) in headline
    assert "calls = 0，不含 contract = Monthly 的用户" in WhyFormatter("zh").headline(why)


def test_segments_that_share_nobody_exclude_nobody(store):
    def change(frame, risk):
        return risk + 0.25 * (frame.region == "South") + 0.15 * (frame.region == "East")

    regions = ("North", "East", "South", "West", "Centre", "Islands")
    why = explain_change(
        store.db, load(store, subscribers(1, regions=regions), subscribers(2, regions=regions, change=change))
    )
    assert [part.excluded for part in why.segments] == [(), ()]


def test_the_headline_states_its_period_and_who_is_counted(store):
    store.outcome_settings = OutcomeSettings(horizon=3)
    frames = subscribers(1, 500), subscribers(2, 500)
    contract = load(store, *frames).contract.model_copy(update={"eligible": "calls > 4"})
    headline = WhyFormatter("en").headline(explain_change(store.db, Inputs.all_of(contract)))
    before, now = (frame.left[frame.calls > 4].mean() for frame in frames)
    assert headline.startswith("Churn within 3 months among eligible subscribers was ")
    assert f"{now:.1%} in February 2026, compared with {before:.1%}" in headline


def test_a_segment_that_had_a_few_subscribers_is_not_called_new(store):
    before = subscribers(1, regions=("North", "East"))
    before.loc[:5, "region"] = "South"
    why = explain_change(store.db, load(store, before, subscribers(2, change=in_the_south)))
    assert "region = South: grew from 0.1% to " in WhyFormatter("en").headline(why)


def test_a_new_segment_is_a_change_of_mix(store):
    before = subscribers(1, regions=("North", "East"))
    why = explain_change(store.db, load(store, before, subscribers(2, change=in_the_south)))
    (south,) = why.segments
    assert (conditions(south), south.kind, south.of_rate) == ((SOUTH,), "new", 0)
    assert_adds_up(why)


def test_an_even_change_is_said_to_be_so_although_a_column_is_new(store):
    now = subscribers(2, change=lambda _, risk: risk + 0.04)
    why = explain_change(store.db, load(store, subscribers(1).drop(columns="calls"), now))
    assert "evenly spread" in WhyFormatter("en").headline(why)
    with pytest.raises(InputError, match="not in the extract of 2026-01"):
        column_inputs(store.db, store.contract, choose_months(store.db, None), "calls")


def test_outcomes_by_absence_are_those_of_the_status(store):
    first = subscribers(1, 1000)[["id", "calls", "fee"]]
    inputs = load(store, first, first[50:], first[120:])
    why = explain_change(store.db, inputs)
    assert [why.before.rate, why.now.rate, None] == [month.churn_rate for month in month_history(store.db)]
    for month, remedy in (
        ("2026-01", "No month before"),
        ("2026-03", "not known yet"),
        ("2025-01", "Stored"),
    ):
        with pytest.raises(InputError, match=remedy):
            explain_change(store.db, inputs, month)
    assert explain_if_possible(store.db, inputs, "2026-01") is None


def test_an_undated_file_has_nothing_before_it(store):
    store.load("history", subscribers(1, 200))
    with pytest.raises(InputError, match="--month"):
        explain_change(store.db, Inputs.all_of(store.contract), "history")


def test_rare_personal_and_leaking_values_stay_hidden(store):
    frames = [subscribers(seed, 600) for seed in (1, 2, 3)]
    for frame in frames:
        frame.loc[:5, "region"] = "Hamlet"  # eighteen rows, but six in any month
        frame["name"] = frame.id + " Smith"
        frame["reason"] = np.where(frame.left, "price", None)
    load(store, *frames)
    db, contract, months = store.db, store.contract, choose_months(store.db, None)
    assert screened_inputs(db, contract, months).names == ("region", "contract", "calls", "fee")
    for name, message in (("name", "not shown"), ("reason", "not shown"), ("regoin", "Did you mean")):
        with pytest.raises(InputError, match=message):
            column_inputs(db, contract, months, name)

    ignoring = contract.with_columns(contract.columns | {"region": "ignore"})
    why = explain_change(db, column_inputs(db, ignoring, months, "REGION"), by="REGION")
    assert "Hamlet" not in repr(why)
    assert (conditions(why.parts[-1]), why.parts[-1].rates[1]) == (("region = (other)",), None)
    assert_adds_up(why)
