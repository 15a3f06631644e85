"""The typed command, which starts Spark itself from the settings."""

import pandas as pd
import pytest
import yaml

from tests.commands import TypedChurn
from tests.engine.spark.conftest import QUICK_JAVA
from tests.engine.spark.history import MONTHS, history

pytestmark = pytest.mark.slow

ON_SPARK = ("--engine", "spark", "--table", "history.parquet")


@pytest.fixture
def churn(spark_is_installed, tmp_path):
    churn = TypedChurn(tmp_path / "workspace")
    history(rows=600).to_parquet(tmp_path / "history.parquet")
    settings = {
        "data": {"id": "用户", "label": "离网"},
        "models": "c45",
        "training": {"min_cases": 200},
        "spark": {
            "master": "local[2]",
            "config": {
                "spark.sql.warehouse.dir": str(tmp_path / "shared"),
                "spark.sql.shuffle.partitions": "2",
                **QUICK_JAVA,
            },
        },
    }
    churn.workspace.mkdir()
    (churn.workspace / "churn.yml").write_text(yaml.safe_dump(settings))
    return churn


def test_it_trains_and_scores_and_leaves_no_rows_in_the_folder_of_the_settings(churn, tmp_path):
    churn("train", *ON_SPARK)
    churn("score", *ON_SPARK)

    scores = pd.read_parquet(churn.workspace / "out" / "scores.parquet")
    assert scores.groupby("month", observed=True)["用户"].nunique().to_dict() == {MONTHS[-1]: 600}
    assert list((tmp_path / "shared").iterdir()) == []


def test_a_master_that_spark_does_not_know_is_named(churn):
    churn.variables["CHURN_SPARK__MASTER"] = "lokal"
    assert "Spark did not start on lokal" in churn("train", *ON_SPARK, status=1).stderr
