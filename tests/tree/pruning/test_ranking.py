"""Mode "ranking": it finds the structure that ranks rare churners, and its probabilities are honest."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.ranking import PUBLIC_FILES, calibration_error, out_of_fold, read_public
from benchmarks.workload import subscribers
from c45core import C45Classifier
from c45core.tree.growing.grow import grow
from c45core.tree.pruning.sizing import READABLE_LEAVES
from tests.needs import public_file


def ranking_tree(frame, labels, **options):
    return C45Classifier(mode="ranking", **options).fit(frame, labels)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "tuned_cart"), [("telco.csv", 0.828), ("mlc.csv", 0.897), ("cell2cell.csv.zip", 0.634)]
)
def test_it_beats_tuned_cart_and_is_calibrated(name, tuned_cart):
    frame, labels = read_public(public_file(name))
    result = out_of_fold(C45Classifier(mode="ranking"), frame, labels, PUBLIC_FILES[name].folds)
    assert result.auc > tuned_cart
    assert result.largest <= (40 if len(frame) < 10_000 else 150)
    assert calibration_error(result.labels, result.probabilities) <= 0.03


@pytest.mark.parametrize("copies", [1, 10])
def test_a_split_that_leaves_the_majority_unchanged_stays(copies):
    frame = pd.DataFrame({"group": (["risky"] * 1000 + ["safe"] * 9000) * copies})
    labels = ([1] * 200 + [0] * 800 + [1] * 90 + [0] * 8910) * copies
    answers = ranking_tree(frame, labels).predict_proba(frame)[[0, 1000], 1]
    assert answers == pytest.approx([0.20, 0.01], abs=0.003)


def test_it_finds_the_structure_at_one_percent_churn():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(40_000, 6)), columns=list("abcdef"))
    risk = 0.004 + 0.03 * (frame.a > 1) + 0.1 * ((frame.b < -1.5) & (frame.c > 0.5))
    labels = rng.random(len(frame)) < risk
    answers = ranking_tree(frame[:20_000], labels[:20_000]).predict_proba(frame[20_000:])[:, 1]
    assert labels.mean() == pytest.approx(0.01, abs=0.002)
    assert roc_auc_score(labels[20_000:], answers) > roc_auc_score(labels[20_000:], risk[20_000:]) - 0.03


def test_noise_gives_nearly_one_prediction():
    rng = np.random.default_rng(1)
    frame = (
        pd.DataFrame(rng.normal(size=(3000, 8)))
        .add_prefix("x")
        .assign(city=rng.integers(0, 200, 3000).astype(str))
    )
    assert ranking_tree(frame, rng.random(3000) < 0.2).predict_proba(frame)[:, 1].std() < 0.015


def test_the_values_of_a_many_valued_attribute_are_grouped():
    rng = np.random.default_rng(2)
    cities = rng.integers(0, 60, 12_000)
    frame = pd.DataFrame({"city": [f"city {city}" for city in cities]})
    tree = ranking_tree(frame, rng.random(len(frame)) < np.where(cities % 3 == 0, 0.4, 0.05))
    assert tree.get_n_leaves() <= 4
    assert ((tree.predict_proba(frame)[:, 1] > 0.2) == (cities % 3 == 0)).all()


def test_that_a_value_is_missing_can_be_the_split():
    rng = np.random.default_rng(3)
    frame = pd.DataFrame({"usage": pd.Series(rng.random(2000)).mask(np.arange(2000) < 400)})
    tree = ranking_tree(frame, rng.random(2000) < np.where(frame.usage.isna(), 0.6, 0.1))
    assert tree.predict_proba(frame)[[0, -1], 1] == pytest.approx([0.6, 0.1], abs=0.05)


def test_the_bounds_on_leaves_and_bins():
    frame = pd.DataFrame({"x": np.arange(4000.0)})
    labels = np.digitize(frame.x, [333, 1111, 2222, 3001]) % 2
    assert ranking_tree(frame, labels, max_leaves=3).get_n_leaves() == 3
    assert ranking_tree(frame, frame.x > 1000, max_bins=2).get_n_leaves() == 2
    exact = ranking_tree(frame, labels, max_bins=None, max_leaves=None)
    assert (exact.predict(frame) == labels).all()


def test_the_callers_held_out_cases_size_the_tree_but_stay_out_of_its_counts():
    frame = pd.DataFrame({"x": np.arange(400) // 10})
    labels = frame.x >= 20
    assert (
        C45Classifier(mode="ranking")
        .fit(frame, labels, holdout=(frame, ~labels))
        .predict_proba(frame)[:, 1]
        .std()
        < 0.05
    )
    tree = C45Classifier(mode="ranking").fit(frame, labels, holdout=(frame, labels))
    assert (tree.get_n_leaves(), tree._tree.nodes[0].weight) == (2, 400)


@pytest.mark.parametrize("has_holdout", [False, True])
def test_a_small_table_gets_a_small_tree_though_many_splits_gain_a_little(has_holdout):
    table = subscribers(4000, seed=1)
    frame, labels = table.drop(columns="churn"), table.churn
    holdout = (frame[3400:], labels[3400:]) if has_holdout else None
    tree = C45Classifier(mode="ranking").fit(frame[:3400], labels[:3400], holdout=holdout)
    assert 10 < tree.get_n_leaves() <= 40


def test_a_small_table_keeps_a_large_tree_where_held_out_cases_clearly_need_it():
    rng = np.random.default_rng(4)
    frame = pd.DataFrame({"x": rng.integers(0, READABLE_LEAVES + 2, 6000)})
    tree = ranking_tree(frame, frame.x % 2)
    assert tree.get_n_leaves() == READABLE_LEAVES + 2


@pytest.mark.parametrize(
    ("sizing", "max_leaves"),
    [("cross-validation", 5), ("cross-validation", 45), ("holdout", 25), ("none", 45)],
)
def test_max_leaves_limits_a_tree_that_needs_more_leaves(sizing, max_leaves):
    """The label needs 64 leaves, and each halving of the range of x gains less than the one before."""
    frame = pd.DataFrame({"x": np.arange(64).repeat(200)})
    labels = np.arange(len(frame)) % 200 < 200 * frame.x / 64
    weights = np.full(len(frame), 100)
    tree = C45Classifier(
        mode="ranking", max_leaves=max_leaves, pruning="none" if sizing == "none" else "error"
    )
    tree.fit(frame, labels, weights, holdout=(frame, labels) if sizing == "holdout" else None)
    assert tree.get_n_leaves() == max_leaves


@pytest.mark.slow
def test_growth_stops_early_without_changing_what_max_leaves_keeps():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(20_000, 6))).add_prefix("x")
    log_odds = frame @ [1.5, 1, 0.7, 0.5, 0.3, 0] + 2 * (frame.x3 > 1) * frame.x4
    labels = random.logistic(size=len(frame)) < log_odds
    grown = {}

    def fit(best_splits):
        def counting(encoding, cases, count_roots, criteria):
            roots = grow(encoding, cases, count_roots, replace(criteria, best_splits=best_splits(criteria)))
            grown[best_splits(criteria)] = len(roots[0].preorder())
            return roots

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("c45core.tree.train.grow", counting)
            tree = C45Classifier(mode="ranking", max_leaves=15, pruning="none").fit(frame, labels)
        return tree.predict_proba(frame)

    np.testing.assert_array_equal(fit(lambda criteria: criteria.best_splits), fit(lambda _: None))
    assert grown[30] < grown[None] / 2
