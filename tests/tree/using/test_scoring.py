"""Python, the exported expression on three databases, and the product's own query give the same answers."""

import sqlite3
from contextlib import closing
from functools import cache

import numpy as np
import pandas as pd
import psycopg
import pyarrow as pa
import pytest
import sqlglot

from c45core import C45Classifier
from c45core.engine.duck import connect
from c45core.engine.queries import identifier, render
from c45core.errors import InputError
from c45core.tree.model import Attribute, Cut, Partition, Presence
from c45core.tree.using.dialects import DIALECTS
from c45core.tree.using.predict import encode_frame, predict_frame, rule_ids
from c45core.tree.using.rules import rule_texts
from c45core.tree.using.scoring_sql import MAX_EXPORTED_LEAVES, scoring_query, to_sql
from tests.documents import through_json
from tests.needs import public_file
from tests.tree.built_trees import build, random_frame, random_tree, staircase, staircase_frame

SQL_TYPES = {"f": "double precision", "i": "bigint", "b": "boolean", "O": "text"}


@cache
def shared_duckdb():
    """Opening a database takes longer than most of these queries. A cursor has its own temporary tables."""
    return connect()


def to_select(tree, dialect, table="subscribers", expressions=None):
    probability = to_sql(tree, dialect, expressions=expressions)
    return render("tree/using/exported_scores", table=table, probability=probability)


def run_exported(connection, tree, dialect, frame):
    """Floats keep their NaN, so that it is tested beside NULL."""
    columns = ", ".join(f"{identifier(name)} {SQL_TYPES[frame[name].dtype.kind]}" for name in frame)
    connection.execute(f"create temporary table subscribers (place integer, {columns})")
    rows = frame.astype(object).where(frame.notna(), None).reset_index(drop=True)
    for name in frame.select_dtypes(float):
        rows.loc[frame[name].isna().to_numpy() & (rows.index % 2 == 0), name] = float("nan")
    markers = ", ".join(["%s" if dialect == "postgres" else "?"] * (frame.shape[1] + 1))
    insert = "insert into subscribers values " + ", ".join([f"({markers})"] * len(rows))
    connection.execute(insert, [cell for row in rows.itertuples(name=None) for cell in row])
    return [row[-1] for row in connection.execute(to_select(tree, dialect) + " order by place").fetchall()]


def run_scoring_query(tree, frame):
    sources = {name: f"a{number}" for number, name in enumerate(frame)}
    table = (
        frame.mask(frame.astype(object).isin([""])).rename(columns=sources).assign(place=range(len(frame)))
    )
    with shared_duckdb().cursor() as connection:
        connection.register("month", pa.Table.from_pandas(table))
        return connection.execute(scoring_query(tree, "month", sources, ["place"])).df().sort_values("place")


POSTGRES = pytest.param("postgres", marks=pytest.mark.slow)


def open_database(request, dialect):
    if dialect == "postgres":
        return closing(psycopg.connect(request.getfixturevalue("postgres_url").replace("+psycopg", "")))
    return closing(shared_duckdb().cursor() if dialect == "duckdb" else sqlite3.connect(":memory:"))


@pytest.fixture(params=["python", "own query", "duckdb", "sqlite", POSTGRES])
def score(request):
    def score(tree, frame):
        frame = pd.DataFrame(frame)
        if request.param == "python":
            return predict_frame(tree, frame)[:, 1].tolist()
        if request.param == "own query":
            return run_scoring_query(tree, frame)["p_c45"].tolist()
        with open_database(request, request.param) as connection:
            return run_exported(connection, tree, request.param, frame)

    return score


@pytest.fixture(scope="module")
def telco():
    """J48's tree, and some of its rows with a tenth of their cells missing."""
    frame = pd.read_csv(public_file("telco.csv"), na_values=" ").drop(columns="customerID")
    estimator = C45Classifier().fit(frame.drop(columns="Churn"), frame["Churn"])
    rows = frame.drop(columns="Churn").head(200)
    return estimator, rows.mask(np.random.default_rng(0).random(rows.shape) < 0.1)


def close_to(expected):
    return pytest.approx(list(expected), abs=1e-9, rel=0)


def naive_prediction(tree, row, index=0):
    node = tree.nodes[index]
    if node.split is None:
        return node.probabilities[1]
    attribute = tree.attributes[node.split.attribute]
    value = row[attribute.name]
    is_missing = pd.isna(value) or value == ""
    if isinstance(node.split, Presence):
        return naive_prediction(tree, row, node.children[int(is_missing)])
    if is_missing:
        return sum(tree.nodes[child].share * naive_prediction(tree, row, child) for child in node.children)
    if isinstance(node.split, Cut):
        is_left = value <= node.split.threshold or value - node.split.threshold < node.split.tolerance
        return naive_prediction(tree, row, node.children[not is_left])
    for group, child in zip(node.split.groups, node.children, strict=True):
        if value in [attribute.values[position] for position in group]:
            return naive_prediction(tree, row, child)
    return node.probabilities[1]


@pytest.mark.parametrize("seed", range(8))
def test_random_trees_predict_as_the_definition_does(score, seed):
    tree = random_tree(seed, splits=[3, 12, 40, 90][seed // 2], classes=(0, 1, 2)[: 2 + seed % 2])
    frame = random_frame(seed, 120)
    assert score(tree, frame) == close_to(naive_prediction(tree, row) for row in frame.to_dict("records"))


@pytest.mark.slow
@pytest.mark.parametrize(("depth", "attributes"), [(40, 40), (1000, 2)])
def test_deep_trees(score, depth, attributes):
    tree, frame = staircase(depth, attributes), staircase_frame(depth, attributes, rows=60)
    assert tree.depth == depth
    assert score(tree, frame) == close_to(predict_frame(tree, frame)[:, 1])


def test_a_deep_and_bushy_tree(score):
    tree, frame = random_tree(1, splits=250, deepen=0.9), random_frame(1, 60)
    assert tree.depth >= 40
    assert score(tree, frame) == close_to(naive_prediction(tree, row) for row in frame.to_dict("records"))


@pytest.mark.slow
def test_the_grown_tree_of_telco(score, telco):
    estimator, frame = telco
    assert estimator.get_depth() > 14
    assert score(estimator._tree, frame) == close_to(estimator.predict_proba(frame)[:, 1])


def test_a_value_unseen_in_the_branch_or_anywhere_gets_the_parents_prediction(score):
    attributes = [Attribute("region", ("North", "South")), Attribute("plan", ("A", "B", "C"))]
    rows = {"region": ["North", "North", "North"], "plan": ["C", "Z", "A"]}
    with_empty_leaf = [Partition(1, ((0,), (1,), (2,))), (10, 0), (2, 8), (0, 0)]
    without_branch = [Partition(1, ((0,), (1,))), (10, 0), (2, 8)]
    for north in (with_empty_leaf, without_branch):
        tree = build(attributes, [Partition(0, ((0,), (1,))), north, (1, 9)])
        assert score(tree, rows) == close_to([0.4, 0.4, 0.0])


def test_commas_and_quotes_survive_and_empty_text_is_missing(score):
    tree = build(
        [Attribute("plan", ("Kid's", "Talk, Text"))], [Partition(0, ((0,), (1,))), (0, 40), (45, 15)]
    )
    assert score(tree, {"plan": ["Kid's", "Talk, Text", "", None]}) == close_to([1, 0.25, 0.55, 0.55])


def test_similar_names_stay_apart(score):
    tree = build(
        [Attribute("fee (eur)"), Attribute("fee-eur")], [Cut(0, 5), [Cut(1, 5), (1, 0), (1, 1)], (0, 1)]
    )
    assert score(tree, {"fee-eur": [9.0, 1.0], "fee (eur)": [1.0, 9.0]}) == close_to([0.5, 1])


def test_a_missing_number_mixes_the_branches(score):
    tree = build([Attribute("x")], [Cut(0, 3), (0, 40), (45, 15)])
    assert score(tree, {"x": [np.nan, np.nan, 1.0]}) == close_to([0.55, 0.55, 1])


@pytest.mark.parametrize("cut", [12, 29.8])
@pytest.mark.parametrize("tolerance", [0, 1e-6])
def test_a_value_on_the_cut_goes_left(score, cut, tolerance):
    tree = build([Attribute("x")], [Cut(0, float(cut), tolerance), (1, 0), (0, 1)])
    assert score(tree, {"x": [cut, cut + 1]}) == [0, 1]
    assert score(tree, {"x": [cut + 5e-7, cut + 2e-6]}) == [0 if tolerance else 1, 1]


def test_one_leaf_is_a_constant(score):
    assert score(build([Attribute("x")], (3, 1)), {"x": [1.0, np.nan]}) == [0.25, 0.25]


def test_a_split_with_very_many_values(score):
    attribute = Attribute("cell", tuple(f"cell {number}" for number in range(2400)))
    groups = (tuple(range(1200)), *((number,) for number in range(1200, 2400)))
    tree = build([attribute], [Partition(0, groups), (9, 1), *((1, number % 4) for number in range(1200))])
    frame = pd.DataFrame({"cell": ["cell 0", "cell 1199", "cell 2399", "new", None]})
    assert score(tree, frame) == close_to(naive_prediction(tree, row) for row in frame.to_dict("records"))


@pytest.mark.parametrize("seed", range(4))
def test_the_scoring_query_names_the_same_rule_as_python(seed):
    tree, frame = random_tree(seed, 120 * (1 + seed), deepen=0.3 * seed), random_frame(seed, 3000)
    scores = run_scoring_query(tree, frame)
    expected = rule_ids(tree, encode_frame(tree.tested_attributes, frame), len(frame)).tolist()
    texts = rule_texts(tree)
    assert list(scores) == ["place", "p_c45", "rule_id"]
    assert scores["rule_id"].tolist() == expected
    assert set(expected) <= texts.keys()


def test_a_saved_and_loaded_tree_predicts_the_same():
    tree, frame = random_tree(3, 60), random_frame(3, 300)
    assert np.array_equal(predict_frame(through_json(tree), frame), predict_frame(tree, frame))


@pytest.mark.parametrize("seed", range(20))
def test_the_expression_has_at_most_leaves_times_depth_cases(seed):
    tree = random_tree(seed, splits=1 + seed**2 // 2, deepen=seed % 4 / 3)
    assert to_sql(tree, "sqlite").count("case ") <= len(tree.leaves) * tree.depth


@pytest.mark.parametrize("dialect", ["oracle", "spark"])
def test_the_other_dialects_parse_and_mean_the_same(dialect):
    tree, frame = random_tree(5, 60, deepen=0.8), random_frame(5, 100)
    numbered = {attribute.name: f"a{number}" for number, attribute in enumerate(tree.attributes)}
    expression = to_sql(tree, dialect, expressions=numbered)
    translated = sqlglot.transpile(expression.replace("$\\{", "${"), dialect, "duckdb")[0]
    rows = frame.mask(frame.astype(object).isin([""])).rename(columns=numbered).assign(binary_double_nan=-9e9)
    with connect() as connection:
        found = connection.from_df(rows).project(f"({translated})::double").fetchnumpy().popitem()[1]
    assert found.tolist() == close_to(predict_frame(tree, frame)[:, 1])


@pytest.mark.parametrize("dialect", ["duckdb", "sqlite", POSTGRES])
def test_a_date_column_becomes_days_before_the_snapshot(request, dialect):
    tree = build([Attribute("joined on")], [Cut(0, 30.0), (0, 1), (3, 0)])
    sql = DIALECTS[dialect]
    days = {"joined on": sql.days.format(column=sql.column("joined on"), day="2026-03-31")}
    table = """(select '2026-03-01' as "joined on" union all select '2026-02-28' union all select null)"""
    with open_database(request, dialect) as connection:
        found = dict(connection.execute(to_select(tree, dialect, table, expressions=days)).fetchall())
    assert found == {"2026-03-01": 1, "2026-02-28": 0, None: 0.25}


def test_sqlite_refuses_a_column_that_the_table_lacks():
    expression = to_sql(staircase(1), "sqlite")
    with closing(sqlite3.connect(":memory:")) as connection, pytest.raises(sqlite3.Error, match="x0"):
        connection.execute(f"select {expression} from (select 1 as other)")


def test_a_category_may_be_a_number_in_the_database():
    tree = build([Attribute("area", ("408", "415"))], [Partition(0, ((0,), (1,))), (1, 0), (0, 1)])
    with connect() as connection:
        assert connection.execute(to_select(tree, "duckdb", "(select 415 as area)")).fetchall() == [(415, 1)]
    assert predict_frame(tree, pd.DataFrame({"area": [415, 408, np.nan]}))[:, 1].tolist() == [1, 0, 0.5]


def test_what_cannot_be_exported_is_refused_with_a_remedy():
    with pytest.raises(InputError, match="Choose one of: duckdb, sqlite, postgres, oracle, spark"):
        to_sql(staircase(1), "mysql")
    with pytest.raises(InputError, match="raise `min_cases`"):
        to_sql(staircase(MAX_EXPORTED_LEAVES), "duckdb")
    with pytest.raises(InputError, match="Rename the column"):
        to_sql(build([Attribute('5" screen')], [Cut(0, 1.0), (1, 0), (0, 1)]), "oracle")


def test_the_export_scores_a_file_as_duckdb_itself_reads_it(tmp_path):
    frame = pd.DataFrame({"plan": ["Yes", "No", "No", None] * 20, "fee": [1.5, 1.5, 9.5, np.nan] * 20})
    model = C45Classifier().fit(frame, [1, 0, 1, 0] * 20)
    path = tmp_path / "extract.csv"
    frame.assign(fee=frame["fee"].astype(object).fillna(" ")).to_csv(path, index=False)
    with connect() as connection:
        extract = connection.read_csv(str(path))
        assert list(map(str, extract.types)) == ["BOOLEAN", "VARCHAR"]
        extract.to_table("loaded")
        for source in (extract, connection.table("loaded")):
            scores = [score for (score,) in source.select(model.to_sql("duckdb")).fetchall()]
            assert scores == pytest.approx(list(model.predict_proba(frame)[:, 1]), abs=1e-9)
    assert "plan" in model.export_text()
    assert "fee" in model.export_text()
