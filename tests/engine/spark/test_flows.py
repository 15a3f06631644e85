"""`churn train` and `churn score` on Spark, held against the same commands on DuckDB."""

import sys
from contextlib import closing, contextmanager

import pandas as pd
import pytest

from c45core.engine.database import ROWS
from c45core.errors import InputError
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import list_snapshots
from tests.engine.spark.history import MONTHS, history
from tests.in_process import Churn
from tests.queries import create_snapshot_view

pytestmark = pytest.mark.slow

ON_SPARK = ("--engine", "spark", "--table")
SETTINGS = {"CHURN_TRAINING__MIN_CASES": "250", "CHURN_SCORES_FORMAT": "parquet"}
CURRENT = MONTHS[-1]


@pytest.fixture(scope="module")
def on_duckdb(spark, tmp_path_factory, prefect_url):
    """A workspace in which DuckDB has run the history, and what that printed."""
    churn = Churn(tmp_path_factory.mktemp("on-duckdb"), prefect_url)
    history().to_parquet(churn.folder / "history.parquet")
    churn("ingest", "history.parquet", "--id", "用户", "--label", "离网")
    pd.DataFrame({"用户": [f"{number:06d}" for number in range(300)]}).to_csv(
        churn.workspace / "opted-out.csv", index=False
    )
    churn.edit("churn.yml", "do_not_contact:", "do_not_contact: opted-out.csv")
    return churn, churn("run", "--json", **SETTINGS).json


def scores_of(churn):
    return pd.read_parquet(churn.workspace / "out" / CURRENT / "scores.parquet")


def list_of(churn, name):
    path = churn.workspace / "out" / CURRENT / f"{name}.csv"
    return pd.read_csv(path, dtype={"用户": str, "model_version": str})


def assert_same(rows, expected):
    assert len(expected)
    rows = rows.sort_values("rank", ignore_index=True)[expected.columns].astype({"month": str})
    pd.testing.assert_frame_equal(rows, expected, check_dtype=False, rtol=0, atol=1e-9)


def test_a_model_from_duckdb_gives_the_same_scores_and_list_on_spark(spark, on_duckdb, tmp_path):
    churn, expected = on_duckdb[0].copy_to(tmp_path), on_duckdb[1]
    history().to_parquet(tmp_path / "lake", partition_cols=["账期"])
    before = spark.catalog.listTables()
    # So that the ranks are put together from several parts of the sort.
    spark.conf.set("spark.sql.adaptive.coalescePartitions.enabled", "false")
    try:
        printed = churn("score", *ON_SPARK, tmp_path / "lake", "--out", tmp_path / "scores", "--json").json
    finally:
        spark.conf.unset("spark.sql.adaptive.coalescePartitions.enabled")

    assert [path.name for path in (tmp_path / "scores").glob("month=*")] == [f"month={CURRENT}"]
    assert_same(pd.read_parquet(tmp_path / "scores"), scores_of(churn))
    for name in ("targets", "control"):
        assert_same(pd.read_parquet(tmp_path / f"scores_{name}"), list_of(churn, name))
    assert printed["campaign"] == expected["campaign"]
    assert printed["campaign"]["excluded_do_not_contact"] and printed["campaign"]["excluded_leavers"]
    assert printed["drift"] == expected["drift"]
    assert spark.catalog.listTables() == before


def test_a_model_from_spark_is_judged_alike_and_gives_the_same_scores_on_duckdb(spark, on_duckdb, tmp_path):
    churn, expected = on_duckdb[0].copy_to(tmp_path), on_duckdb[1]
    spark.read.parquet(str(tmp_path / "history.parquet")).repartition(3).write.saveAsTable("history")
    before = spark.catalog.listTables()
    printed = churn("train", *ON_SPARK, "history", "--json", **SETTINGS).json

    assert (printed["version"], printed["champion"]) == ("2", "2")
    assert printed["held_out"] == pytest.approx(expected["held_out"], abs=1e-9)
    for model in ("challenger", "champion"):
        assert printed["promotion"][model] == pytest.approx(expected["promotion"]["challenger"], abs=1e-9)
    assert printed["rules"] == expected["rules"]
    assert any("'country' is left out" in warning for warning in printed["warnings"])
    runs = churn.mlflow.search_runs([churn.mlflow.get_experiment_by_name("churn").experiment_id])
    assert sorted(run.data.tags["model"] for run in runs) == sorted(
        ["blend", "c45", "cart", "forest", "gbm"] * 2 + ["scorecard"]
    )
    assert spark.catalog.listTables() == before

    churn("score", **SETTINGS)
    assert_same(scores_of(churn), scores_of(on_duckdb[0]).assign(model_version="2"))


def test_a_list_by_profit_is_the_same_in_a_table_on_spark(spark, on_duckdb, tmp_path):
    churn = on_duckdb[0].copy_to(tmp_path)
    profit = {"CHURN_CAMPAIGN__VALUE_COLUMN": "fee", "CHURN_CAMPAIGN__ACCEPTANCE_RATE": "0.3"}
    expected = churn("score", "--json", **profit).json
    listed = list_of(churn, "targets")
    printed = churn(
        "score", *ON_SPARK, tmp_path / "history.parquet", "--out", "by_profit", "--json", **profit
    )

    assert printed.json["campaign"] == expected["campaign"]
    assert listed.loc[listed["consensus"], "expected_profit"].is_monotonic_decreasing
    assert_same(spark.table("by_profit_targets").toPandas(), listed)


@contextmanager
def source_table(spark, frame, folder):
    from c45core.engine.spark.database import SparkDatabase
    from c45core.ingest.cluster_table import SourceTable

    frame.to_parquet(folder / "base.parquet")
    with open_warehouse(":memory:") as warehouse, closing(SparkDatabase(spark, warehouse, folder)) as db:
        yield db, SourceTable(db, str(folder / "base.parquet"), Contract(id="id"))


@pytest.mark.parametrize(
    ("ids", "message"),
    [(["7", " 7"], "1 id is repeated in 'id'.*--month-column"), (["7", None], "1 id is blank in 'id'")],
)
def test_repeated_and_blank_ids_are_refused(spark, tmp_path, ids, message):
    with (
        source_table(spark, pd.DataFrame({"id": ids, "fee": 1}), tmp_path) as (_, source),
        pytest.raises(InputError, match=message),
    ):
        source.store(source.months(), may_replace=False, confirm=False)


def test_an_older_model_reads_a_column_by_its_own_type(spark, tmp_path):
    frame = pd.DataFrame({"id": range(20), "area": [*map(str, range(19)), "none yet"]})
    with source_table(spark, frame, tmp_path) as (db, source):
        source.store(source.months(), may_replace=False, confirm=False)
        assert source.contract.columns == {"area": "number"}
        retyped = create_snapshot_view(db, list_snapshots(db), Contract(columns={"area": "category"}))
        areas = db.fetch(ROWS, table=retyped)[source_of("area")].to_pylist()
    assert sorted(areas) == sorted(frame["area"])


def test_writing_a_month_to_a_table_replaces_only_that_month(spark):
    from c45core.engine.spark.frames import read_results, write_month

    rows = spark.sql("select 'a' as id, '' as month, 0.5e0 as churn_probability, '1' as model_version")
    assert read_results(spark, "written") is None
    for month, written in (("2026-01", rows), ("2026-02", rows), ("2026-02", rows.limit(0))):
        write_month(written, "written", month)
    assert [row.month for row in read_results(spark, "written").collect()] == ["2026-01"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("history.parquet", "--out", "history.parquet"), "holds other data than scores"),
        (("no_such_table",), "Spark finds no table no_such_table"),
    ],
)
def test_a_wrong_place_is_refused(on_duckdb, tmp_path, arguments, message):
    churn = on_duckdb[0].copy_to(tmp_path)
    arguments = [tmp_path / one if one.endswith(".parquet") else one for one in arguments]
    assert message in churn("score", *ON_SPARK, *arguments, status=2).stderr


@pytest.mark.parametrize("command", ["run", "train", "score"])
def test_without_the_extra_the_message_says_how_to_install_it(tmp_path, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    churn = Churn(tmp_path, prefect="")
    assert "make spark" in churn(command, *ON_SPARK, "history", status=2).stderr
    assert not churn.workspace.exists()
