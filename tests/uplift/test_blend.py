"""The blend gives each subscriber their own effect, and no spread where effects do not vary."""

import pickle
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

from benchmarks.trials import campaign
from benchmarks.uplift import true_area, wide_areas
from c45core import UpliftBlend, UpliftTree
from c45core.uplift import blend_training
from c45core.uplift.blend import PRIOR_WEIGHTS, TREE_ALONE, fit_weights
from c45core.uplift.cases import prepared_cases
from tests.queries import sql


@pytest.fixture(scope="module")
def slope():
    trial = campaign("a smooth slope", 9_000, seed=0)
    return trial, UpliftBlend().fit(trial.people, trial.left, offer=trial.offer)


def weights_for(signal, seed, copies=1):
    """Every member is noise but the forest, which has this much true signal."""
    random = np.random.default_rng(seed)
    members = {name: np.tile(random.normal(0, 0.1, 4_000), copies) for name in PRIOR_WEIGHTS}
    residuals = signal * members["forest"] + np.tile(random.normal(0, 0.5, 4_000), copies)
    return fit_weights(members, residuals, np.ones(len(residuals)), np.tile(np.arange(4_000), copies), 1)


def test_the_weight_goes_to_the_member_that_predicts_the_held_out_cases():
    weights = weights_for(1, seed=0)
    forest = weights.pop("forest")
    assert (
        forest == pytest.approx(1, abs=0.25)
        and 0 <= min(weights.values()) <= max(weights.values()) < forest / 3
    )


def test_noise_gets_no_weight_even_if_each_unit_is_repeated():
    assert sum(weights_for(0, seed, copies=4) != TREE_ALONE for seed in range(40)) <= 1


@pytest.mark.slow
def test_it_follows_a_slope_more_closely_than_its_tree(slope):
    trial, blend = slope
    fresh, tree = (
        campaign("a smooth slope", 5_000, seed=1),
        UpliftTree().fit(trial.people, trial.left, trial.offer),
    )
    by_blend, by_tree = (model.predict(fresh.people).to_numpy() for model in (blend, tree))
    truth = fresh.effects.to_numpy()
    assert true_area(by_blend, truth) > true_area(by_tree, truth)
    assert np.abs(by_blend - truth).mean() < np.abs(by_tree - truth).mean() < 0.04
    assert blend.export_text() == tree.export_text() and list(blend.weights_.index) == list(PRIOR_WEIGHTS)


@pytest.mark.slow
def test_the_order_of_the_rows_changes_nothing_and_no_extreme_value_is_stored(slope):
    trial, blend = slope
    backward = UpliftBlend().fit(trial.people[::-1], trial.left[::-1], offer=trial.offer[::-1])
    assert backward.predict(trial.people).equals(blend.predict(trial.people))
    assert f"{trial.people.spend.max():.17g}".encode() not in pickle.dumps(blend)


@pytest.mark.slow
def test_sql_and_a_pickled_copy_agree_on_missing_and_unseen_values(slope):
    trial, blend = slope
    rows = trial.people.head(300).astype({"tenure": float})
    rows.loc[:30, "region"], rows.loc[20:50, "plan"], rows.loc[40:70, "tenure"] = "Z", None, np.nan
    expected, select = blend.predict(rows)["data"], f"select {blend.to_sql('sqlite')} as effect from people"
    assert pickle.loads(pickle.dumps(blend)).predict(rows)["data"].equals(expected)
    rows.to_sql("people", connection := sqlite3.connect(":memory:"))
    exported = pd.read_sql(select, connection)
    connection.close()
    assert list(exported.effect) == pytest.approx(list(expected), abs=1e-9) and expected.nunique() > 100


@pytest.mark.slow
def test_no_effect_is_larger_than_the_risk():
    random = np.random.default_rng(0)
    frame, is_called = pd.DataFrame({"debt": random.random(4_000)}), random.random(4_000) < 0.5
    left = (random.random(4_000) < frame.debt**3) & ~is_called
    blend = UpliftBlend(False).fit(frame, left, is_called)
    effect, risk = blend.predict(frame)[True], blend.predict_risk(frame)
    assert effect.between(risk - 1, risk).all() and (effect == risk).any()
    assert np.abs(effect - frame.debt**3).mean() < 0.04


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["no effect", "the same for all"])
def test_an_effect_that_does_not_vary_has_no_spread(shape):
    trial = campaign(shape, 4_000, seed=0)
    effects = UpliftBlend().fit(trial.people, trial.left, offer=trial.offer).predict(trial.people)["data"]
    assert effects.nunique() == 1 and effects[0] == pytest.approx(trial.effects["data"][0], abs=0.03)


@pytest.mark.slow
def test_a_folds_own_outcomes_play_no_part_in_its_predictions(db):
    trial = campaign("some are driven away", 5_000, seed=0)

    def held_out(left):
        with prepared_cases(db, trial.cases(db, churned=left)) as prepared:
            return blend_training.train_blend(db, prepared).held_out.to_pandas()

    folds = sql(
        db, "select md5_number_lower(range::varchar) % 5 as fold from range(5000) order by range"
    ).fold
    before, after = held_out(trial.left), held_out(trial.left ^ (folds == 0).to_numpy())
    own = before.fold == 0
    assert before.uplift[own].nunique() > 100 and (before.churned[own] != after.churned[own]).all()
    assert before.uplift[own].equals(after.uplift[own]) and not before.uplift[~own].equals(after.uplift[~own])


@pytest.mark.slow
def test_with_many_attributes_it_beats_the_tree_and_two_lightgbms():
    tree, two_models, blend, _ = wide_areas("a few attributes change the odds", seed=1, rows=5_000)
    assert blend > max(tree, two_models)


@pytest.mark.slow
def test_a_handful_of_rows_makes_no_claim():
    with pytest.raises(NotFittedError):
        UpliftBlend().predict([[1]])
    blend = UpliftBlend().fit([[1], [2], [3], [4]], [1, 0, 0, None], offer=["none", "none", "call", "call"])
    assert blend.predict([[1], [9]])["call"].tolist() == [0, 0]
    assert duckdb.sql(f"select {blend.to_sql()} from (select 1 as x0)").fetchall() == [(0,)]
