from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pytest
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score

from c45core.engine.duck import DuckDatabase, connect
from c45core.models.blend import fit_blend
from c45core.models.features import Feature, by_name, encode, fit_features
from c45core.models.leaf_tables import MAX_CATEGORIES
from c45core.models.members import MEMBERS
from c45core.models.settings import CompanionSettings
from tests.documents import through_json
from tests.planted import CASES, COLUMNS, PLAN, ensemble_of, subscribers
from tests.queries import sql

FRESH = subscribers(8_000, seed=1)


@pytest.fixture
def db():
    return DuckDatabase(connect())


@pytest.fixture(scope="module")
def ensemble():
    return ensemble_of(DuckDatabase(connect()), subscribers(6_000))


def predict(ensemble, rows=FRESH):
    return ensemble.predict(by_name(rows, COLUMNS), rows["p_c45"].to_numpy())


def test_the_blend_ranks_nearly_as_well_as_the_true_risk_and_is_calibrated(ensemble):
    scores = predict(ensemble)
    best = roc_auc_score(FRESH["label"], FRESH["risk"])
    assert roc_auc_score(FRESH["label"], scores["churn_probability"]) > best - 0.015
    for model in ("cart", "forest", "gbm"):
        assert roc_auc_score(FRESH["label"], scores[f"p_{model}"]) > best - 0.04
    assert np.abs(scores["churn_probability"] - FRESH["risk"].to_numpy()).mean() < 0.04


def test_row_order_does_not_change_the_models(db, ensemble):
    shuffled = subscribers(6_000).take(np.random.default_rng(0).permutation(6_000))
    assert ensemble_of(db, shuffled) == ensemble


def test_json_restores_the_same_predictions_and_lightgbm_sees_no_names(ensemble):
    restored = through_json(ensemble)
    assert restored == ensemble
    np.testing.assert_equal(predict(restored), predict(ensemble))
    assert not any(column.name in text for column in COLUMNS for text in restored.texts.values())
    assert restored.parameters("cart")["trees"] == 1
    assert restored.parameters("forest")["trees"] == 100
    assert restored.parameters("blend")["weight_gbm"] == ensemble.blend.weights["gbm"]


def test_a_bounded_sample_of_rare_churn_keeps_the_true_level_of_risk(db):
    rows = subscribers(60_000, base=-6)
    ensemble = ensemble_of(db, rows, sample_rows=5_000)
    assert 4_000 < ensemble.sample_rows <= 5_000
    assert ensemble.total_rows == 60_000
    scores = predict(ensemble, subscribers(8_000, seed=1, base=-6))
    for name in ("churn_probability", "p_forest", "p_gbm"):
        assert scores[name].mean() == pytest.approx(np.mean(rows["label"].to_numpy()), rel=0.2)


def test_weights_count_and_a_case_without_weight_or_label_is_left_out(db):
    rows = subscribers(6_000)
    labels = rows["label"].to_numpy()
    weights = np.where(labels == 1, 3.0, 1.0)
    weights[:500] = 0
    rows = rows.append_column("w", pa.array(weights)).append_column(
        "known", pa.array(labels, mask=np.arange(6_000) >= 5_800)
    )
    ensemble = ensemble_of(db, rows, replace(CASES, label="known", weight="w"))
    assert ensemble.total_rows == 5_300
    tripled = expit(logit(FRESH["risk"].to_numpy()) + np.log(3))
    assert predict(ensemble)["churn_probability"].mean() == pytest.approx(tripled.mean(), abs=0.03)


def test_too_little_data_leaves_the_tree_alone(db):
    assert ensemble_of(db, subscribers(100)) is None
    assert ensemble_of(db, subscribers(2_000), replace(CASES, held_out=None)) is None


@pytest.mark.parametrize("value", ["same", None])
def test_an_attribute_without_signal_gives_the_base_rate(db, value):
    rows = subscribers(3_000).set_column(2, "a", pa.array([value] * 3_000, pa.string()))
    ensemble = ensemble_of(db, rows, replace(CASES, columns=COLUMNS[:1]))
    scores = ensemble.predict(by_name(rows, COLUMNS), np.full(3_000, 0.15))
    assert scores["churn_probability"] == pytest.approx(np.mean(rows["label"].to_numpy()), abs=0.04)


def test_missing_rare_and_unseen_categories():
    values = [f"v{n}" for n in range(300) for _ in range(5)] + ["common"] * 9 + ["rare", None]
    (feature,) = fit_features(pa.table({PLAN: values}), COLUMNS[:1])
    assert len(feature.categories) == MAX_CATEGORIES
    assert feature.categories[0] == "common"
    assert "rare" not in feature.categories
    rows = pa.table({"x": ["b", None, "new", "a"], "n": [1, None, 3, 4], "empty": pa.nulls(4)})
    matrix = encode([Feature("x", ("a", "b")), Feature("n"), Feature("empty", ("a",))], rows)
    np.testing.assert_equal(matrix.T, [[2, 0, 3, 1], [1, np.nan, 3, 4], [0, 0, 0, 0]])


@pytest.mark.parametrize("count", [0, 1, 2_500])
def test_scoring_in_batches_equals_scoring_at_once(db, ensemble, count):
    month = db.register(FRESH[:count])
    table = db.map_batches(f"from {month}", partial(ensemble.score_batch, COLUMNS, ["id"]), 1_000)
    scored = sql(db, f"select * from {table} order by id")
    assert list(scored) == ["id", "p_c45", "p_cart", "p_forest", "p_gbm", "churn_probability"]
    for name, expected in predict(ensemble).items():
        np.testing.assert_allclose(scored[name].to_numpy(), expected[:count], rtol=1e-12)
    assert list(sql(db, "select table_name from duckdb_tables()").table_name) == [table.name]


def test_the_blend_finds_the_good_member_and_corrects_its_overconfidence():
    random = np.random.default_rng(0)
    odds = random.normal(-2, 1, 40_000)
    labels = (random.random(40_000) < expit(odds)).astype(int)
    probabilities = {model: expit(random.normal(-2, 1, 40_000)) for model in ("cart", "forest", "gbm")}
    probabilities["c45"] = expit(2 * odds)
    priors = {name: member.prior_weight for name, member in MEMBERS.items()}
    blend = fit_blend(probabilities, priors, labels, np.ones(40_000))
    assert blend.weights["c45"] > 0.85
    assert min(blend.weights.values()) >= 0
    assert sum(blend.weights.values()) == pytest.approx(1, abs=1e-5)
    assert np.abs(blend.predict(probabilities) - expit(odds)).mean() < 0.01


def test_the_sample_grows_with_very_large_data_unless_its_size_is_set():
    sizes = [CompanionSettings().sample_size(rows) for rows in (7_000, 6_400_000, 100_000_000)]
    assert sizes == [300_000, 400_000, 500_000]
    assert CompanionSettings(sample_rows=5_000).sample_size(100_000_000) == 5_000
