import lightgbm as lgb
import numpy as np
import pytest

from c45core.models.leaf_tables import LeafTables
from c45core.uplift.boosters import COMMON_OPTIONS

FOREST = {"objective": "l2", "boosting": "rf", "bagging_fraction": 0.6, "bagging_freq": 1}


@pytest.mark.parametrize("leaves", [2, 8, 9, 33, 64, 65])
@pytest.mark.parametrize(
    "options", [{"objective": "binary"}, FOREST, {"objective": "l2", "min_data_in_leaf": 9999}]
)
def test_the_tables_predict_as_lightgbm_does(leaves, options):
    random = np.random.default_rng(leaves)
    matrix = np.column_stack([random.normal(size=(3000, 3)).round(1), random.integers(0, 30, (3000, 2))])
    matrix[random.random(3000) < 0.2, 0] = np.nan
    labels = random.random(3000) < 0.2 + 0.3 * np.isnan(matrix[:, 0]) + 0.3 * (matrix[:, 3] % 3 == 0) * (
        matrix[:, 1] > 0
    )
    data = lgb.Dataset(matrix, labels, categorical_feature=[3], params=COMMON_OPTIONS)
    booster = lgb.train(COMMON_OPTIONS | {"num_leaves": leaves, "min_data_in_leaf": 5} | options, data, 5)

    # What training never saw: missing numbers, infinities and new categories.
    matrix[:300, 1], matrix[300:400, 2], matrix[400:500, 2], matrix[::7, 3] = np.nan, np.inf, -np.inf, 251
    tables = LeafTables(booster)
    assert np.array_equal(tables.leaves(matrix).ravel(), booster.predict(matrix, pred_leaf=True).ravel())
    expected = booster.predict(matrix, raw_score=options["objective"] == "binary")
    np.testing.assert_allclose(tables.raw_scores(matrix), expected, atol=1e-12)
    assert np.array_equal(tables.raw_scores(matrix[:7]), tables.raw_scores(matrix)[:7])
