"""The same grower and the same queries give the same tree on Spark as on DuckDB."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from c45core import C45Classifier
from c45core.engine.duck import DuckDatabase, connect
from c45core.tree.using.scoring_sql import scoring_query
from tests.tree.awkward_edges import AWKWARD_EDGES, assert_exact_bins

pytestmark = pytest.mark.slow


def subscribers(rows):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "用量 (GB)": rng.lognormal(1, 1, rows).round(3),
            "套餐": rng.choice(["畅享", "Kid's", "a\\b"], rows),
            "城市": [f"市{city}" for city in rng.integers(0, 30, rows)],
        }
    )
    risk = np.where(table["用量 (GB)"] > 3, np.where(table["套餐"] == "畅享", 0.9, 0.3), 0.1)
    table = table.mask(rng.random(table.shape) < 0.1)
    return pa.Table.from_pandas(table.assign(left=rng.random(rows) < risk))


# Above 20,000 rows, the bin edges come from a sample.
@pytest.mark.parametrize(("mode", "rows"), [("c45", 600), ("paper", 600), ("ranking", 60_000)])
def test_both_engines_give_the_same_tree_and_scores(spark, mode, rows):
    table = subscribers(rows)
    frame = spark.createDataFrame(table).repartition(3)
    before = spark.catalog.listTables()
    tree = C45Classifier(mode=mode, min_cases=rows // 12).fit(frame, "left")
    assert spark.catalog.listTables() == before
    assert (
        tree._tree
        == C45Classifier(mode=mode, min_cases=rows // 12).fit(connect().from_arrow(table), "left")._tree
    )
    assert tree.get_n_leaves() >= 3

    frame.limit(600).createOrReplaceTempView("subscribers")
    names = table.column_names[:-1]
    query = scoring_query(tree._tree, "subscribers", {name: name for name in names}, names, dialect="spark")
    scored = spark.sql(f"select *, {tree.to_sql('spark')} as exported from ({query})").toArrow().to_pandas()
    for column in ("p_c45", "exported"):
        np.testing.assert_allclose(scored[column], tree.predict_proba(scored)[:, 1], rtol=0, atol=1e-9)


def test_values_on_and_beside_awkward_edges_find_their_bins(spark):
    from c45core.engine.spark.database import SparkDatabase

    assert_exact_bins(SparkDatabase(spark, DuckDatabase(connect())), AWKWARD_EDGES)
