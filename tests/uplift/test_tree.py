"""The uplift tree finds who responds, and claims nothing where nobody does."""

import pickle
import sqlite3
from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

from benchmarks.trials import campaign
from benchmarks.uplift import hillstrom_area, interval_coverage
from c45core import UpliftTree
from c45core.engine.database import ROWS
from c45core.errors import InputError
from c45core.tree.using.dialects import DIALECTS
from c45core.uplift.predict import predict_effects, to_select
from c45core.uplift.train import train_uplift
from tests.needs import public_file
from tests.queries import sql


@pytest.fixture(scope="module")
def segment():
    trial = campaign("one segment", 20_000, seed=0)
    return trial, UpliftTree().fit(trial.people, trial.left, offer=trial.offer)


def test_it_finds_the_segment_and_words_it(segment):
    trial, tree = segment
    assert np.abs(tree.predict(trial.people) - trial.effects).mean().item() < 0.02
    rule, effect = tree.export_text().splitlines()[:2]
    assert "plan = prepaid" in rule and "idle_days > 20" in rule
    assert effect.startswith("  data keeps ") and "in 100, 95% interval" in effect
    assert "data：每 100 人多维系" in tree.export_text("zh")


def test_the_order_of_the_rows_does_not_matter(segment):
    trial, tree = segment
    order = np.random.default_rng(0).permutation(len(trial.left))
    shuffled = UpliftTree().fit(trial.people.iloc[order], trial.left[order], offer=trial.offer[order])
    assert shuffled._tree == tree._tree


def test_sql_and_a_pickle_predict_alike_even_for_missing_and_unseen_values(segment):
    trial, tree = segment
    rows = trial.people.head(300).astype({"idle_days": float})
    rows.loc[:50, "plan"], rows.loc[51:99, "plan"], rows.loc[30:150, "idle_days"] = None, "it's new", np.nan
    expected = tree.predict(rows)["data"]
    assert expected.notna().all() and expected.nunique() > 1
    assert duckdb.sql(f"select {tree.to_sql()} from rows").df().iloc[:, 0].tolist() == expected.tolist()
    rows.to_sql("people", lite := sqlite3.connect(":memory:"))
    assert [x for (x,) in lite.execute(f"select {tree.to_sql('sqlite')} from people")] == pytest.approx(
        expected
    )
    assert all("prepaid" in tree.to_sql(dialect) or "family" in tree.to_sql(dialect) for dialect in DIALECTS)
    assert pickle.loads(pickle.dumps(tree)).predict(rows)["data"].equals(expected)


def test_an_offer_that_drives_people_away_keeps_its_sign():
    trial = campaign("some are driven away", 6_000, seed=1)
    tree = UpliftTree().fit(trial.people, trial.left, offer=trial.offer)
    assert (np.sign(tree.predict(trial.people)) == np.sign(trial.effects)).mean().item() > 0.95
    assert "data drives away" in tree.export_text()


def test_each_gets_the_offer_that_suits_them_and_the_exported_query_agrees(db):
    trial = campaign("an offer for each plan", 8_000, seed=2, control_share=0.1)
    cases = trial.cases(db)
    tree = train_uplift(db, cases)
    predicted = sql(db, f"{to_select(tree, 'duckdb', str(cases.table))} order by unit")
    effects = predicted[["uplift_data", "uplift_discount"]].to_numpy()
    assert (effects == predict_effects(tree, trial.people)).all()
    assert set(predicted.uplift_leaf) == set(tree.shape.leaves)
    assert (effects.argmax(axis=1) == trial.effects.to_numpy().argmax(axis=1)).mean() > 0.95


@pytest.mark.parametrize(
    ("responds", "rule"),
    [
        (lambda spend: np.isnan(spend), "spend is missing"),
        (lambda spend: ~(spend > 2), "(spend <= 2 or spend is missing)"),
        (lambda spend: ~(spend <= 2), "(spend > 2 or spend is missing)"),
    ],
)
def test_those_without_a_value_go_where_they_belong(responds, rule):
    random = np.random.default_rng(3)
    spend, offer = random.choice([1, 2, 3, 4, np.nan], 3_000), random.integers(0, 2, 3_000)
    left = random.random(3_000) < 0.6 - 0.5 * offer * responds(spend)
    frame = pd.DataFrame({"spend": spend, "blank": pd.Series([None] * 3_000, dtype="str")})
    tree = UpliftTree(control=0).fit(frame, left, offer=offer)
    assert tree.export_text().startswith(rule)
    assert ((tree.predict(frame)[1] > 0.25) == responds(spend)).all()
    assert duckdb.sql(f"select {tree.to_sql()} from frame").df().iloc[:, 0].equals(tree.predict(frame)[1])


def test_unequal_chances_are_undone_by_the_weights():
    random = np.random.default_rng(4)
    is_risky = random.random(20_000) < 0.5
    chance = np.where(is_risky, 0.9, 0.3)
    offer = random.random(20_000) < chance
    left, frame = random.random(20_000) < 0.1 + 0.4 * is_risky, pd.DataFrame({"x": random.random(20_000)})
    weights = 1 / np.where(offer, chance, 1 - chance)
    assert UpliftTree(False).fit(frame, left, offer).predict(frame).mean().item() < -0.2
    assert abs(UpliftTree(False).fit(frame, left, offer, weights).predict(frame).mean().item()) < 0.02


def test_copies_of_a_unit_add_no_certainty(db):
    trial = campaign("no effect", 1_500, seed=5)
    alone = train_uplift(db, trial.cases(db)).overall["data"]
    cases = trial.cases(db)
    rows = db.fetch(ROWS, table=cases.table)
    with db.register(rows.take(np.tile(np.arange(len(rows)), 8))) as copies:
        tree = train_uplift(db, replace(cases, table=copies))
    assert len(tree.shape.leaves) == 1
    assert tree.overall["data"].error == pytest.approx(alone.error, rel=0.01)


def test_an_offer_is_measured_only_against_the_controls_of_its_own_draws(db):
    trial = campaign("three useless offers", 9_000, seed=6)
    is_bad_month = (trial.offer == "call") | ((trial.offer == "none") & (np.arange(9_000) % 2 == 0))
    left = trial.left | (is_bad_month & (np.random.default_rng(0).random(9_000) < 0.5))
    tree = train_uplift(db, trial.cases(db, snapshot=is_bad_month, churned=left))
    assert max(abs(effect.fall) for effect in tree.overall.values()) < 0.05


def test_a_handful_of_rows_is_one_leaf_and_no_claim():
    tree = UpliftTree().fit([[1], [2], [3], [4]], [1, 0, 0, None], offer=["none", "none", "call", "call"])
    assert tree.get_n_leaves() == 1 and "no clear difference" in tree.export_text()


@pytest.mark.parametrize(
    ("left", "offer", "message"),
    [
        ([0, 1], ["a", "b"], "no control group.*'a', 'b'"),
        ([0, 1], ["none", "none"], "Nobody got an offer"),
        ([0, 1], ["none", None], "`offer` is missing"),
        ([0, 1], ["none"], "one value for each of the 2 rows"),
        (["No", "Yes"], ["none", "a"], "`y` must be 1 or True"),
        ([None, 1], ["none", "a"], "no campaign has known outcomes"),
    ],
)
def test_bad_input_is_refused(left, offer, message):
    with pytest.raises(InputError, match=message):
        UpliftTree().fit([[1], [2]], left, offer=offer)


def test_it_must_be_fitted_first():
    with pytest.raises(NotFittedError):
        UpliftTree().predict([[1]])


@pytest.mark.slow
def test_with_the_same_effect_for_all_it_stays_one_leaf(db):
    shapes = ("no effect", "three useless offers", "the same for all") * 15
    trials = (campaign(shape, 3_000, seed, control_share=0.15) for seed, shape in enumerate(shapes))
    assert sum(len(train_uplift(db, trial.cases(db)).shape.leaves) > 1 for trial in trials) <= 2


@pytest.mark.slow
def test_a_useless_offer_is_claimed_no_more_often_than_a_95_percent_interval_allows(db):
    trials = (campaign("no effect", 3_000, seed, control_share=0.15) for seed in range(200))
    trees = (train_uplift(db, replace(trial.cases(db), columns=())) for trial in trials)
    assert np.mean([tree.overall["data"].is_clear for tree in trees]) <= 0.1


@pytest.mark.slow
def test_the_leaves_intervals_hold_the_true_effects(db):
    holds = []
    for shape in ("a smooth slope", "an offer for each plan"):
        for seed in range(20):
            holds += interval_coverage(
                db, train_uplift(db, campaign(shape, 6_000, seed, 0.3).cases(db)), shape
            )
    assert len(holds) > 100 and np.mean(holds) >= 0.9


@pytest.mark.slow
def test_on_hillstroms_trial_it_reaches_the_peers_tree():
    assert hillstrom_area(public_file("hillstrom.csv.gz"), "Womens E-Mail") >= 7.0
