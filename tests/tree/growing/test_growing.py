"""What holds for every grown tree, and the small inputs that broke similar tools."""

from contextvars import copy_context

import numpy as np
import pandas as pd
import pytest

from c45core import C45Classifier
from c45core.engine.duck import DuckDatabase, connect
from c45core.engine.queries import render
from c45core.progress import follow, stage
from c45core.tree.table_cases import table_cases
from c45core.tree.train import TreeOptions, train_tree
from c45core.tree.using.predict import predict_frame
from tests.documents import through_json
from tests.tree.generated import generated_table

MODES = ["c45", "ranking", "paper"]


def grown(frame, *, threads=1, **options):
    """Train on a frame whose column `label` is the label."""
    with connect() as connection:
        connection.execute(f"set threads = {threads}")
        connection.execute("create table subscribers as from frame")
        with table_cases(connection.table("subscribers"), "label", None, None) as (database, cases):
            return train_tree(database, cases, TreeOptions(**options))


@pytest.mark.slow
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seed", [1, 6, 9])
def test_row_order_does_not_matter_and_weights_add_up(mode, seed):
    frame, labels = generated_table(seed)
    table = frame.assign(label=labels)
    tree = grown(table, mode=mode)
    assert grown(table.sample(frac=1, random_state=seed), mode=mode) == tree
    at_leaves = np.sum([tree.nodes[leaf].counts for leaf in tree.leaves], axis=0)
    np.testing.assert_allclose(at_leaves, labels.value_counts(sort=False), atol=1e-6)
    assert through_json(tree) == tree


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["c45", "ranking"])
def test_thread_count_does_not_matter(mode):
    # DuckDB gives a thread 122,880 rows at a time.
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, 30, (260_000, 3)) / 7, columns=["a", "b", "c"])
    table["label"] = rng.random(len(table)) < table.a * table.b / 10
    table[["a", "b"]] = table[["a", "b"]].mask(rng.random((len(table), 2)) < 0.2)
    tree = grown(table, mode=mode, min_cases=10_000)
    assert len(tree.leaves) > 2
    assert grown(table[::-1], threads=4, mode=mode, min_cases=10_000) == tree


def test_queries_grow_with_depth_and_not_with_nodes(monkeypatch):
    rng = np.random.default_rng(0)
    frame, labels = (
        pd.DataFrame(rng.integers(0, 4, (2000, 6)).astype(str)).add_prefix("a"),
        rng.random(2000) < 0.5,
    )
    queries, fetched = [], []
    fetch = DuckDatabase.fetch
    monkeypatch.setattr(
        DuckDatabase, "fetch", lambda *args, **context: fetched.append(args[1]) or fetch(*args, **context)
    )
    monkeypatch.setattr(
        "c45core.engine.database.render",
        lambda query, **context: queries.append(query) or render(query, **context),
    )
    tree = grown(frame.assign(label=labels), pruning="none")
    levels = queries.count("tree/growing/choose_splits")
    assert tree.depth <= levels <= tree.depth + 1 < len(tree.nodes) / 50
    assert len(fetched) < levels + 10
    assert len(queries) < 4 * levels + 20


def test_an_interrupt_leaves_no_table_and_no_changed_setting():
    def interrupt(share):
        raise KeyboardInterrupt

    def train(database, cases):
        follow(interrupt)
        with stage(1, units=1):  # The first progress is reported after the first level.
            train_tree(database, cases, TreeOptions())

    frame, labels = generated_table(2)
    with connect() as connection:
        state = (
            "select name, value from duckdb_settings() union all select table_name, '' from duckdb_tables()"
        )
        before = sorted(connection.sql(state).fetchall(), key=str)
        relation = connection.from_df(frame.assign(label=labels))
        with (
            pytest.raises(KeyboardInterrupt),
            table_cases(relation, "label", None, None) as (database, cases),
        ):
            copy_context().run(train, database, cases)
        assert sorted(connection.sql(state).fetchall(), key=str) == before


@pytest.mark.slow
def test_a_tree_of_1000_levels_trains_saves_and_predicts():
    # Cutting off the first block always gains most, since the blocks alternate.
    blocks = np.arange(1001)
    table = pd.DataFrame({"x": blocks, "label": blocks % 2, "weight": 1000})
    tree = C45Classifier().fit(table[["x"]], table.label, table.weight)
    assert tree.get_depth() == 1000
    saved = through_json(tree._tree)
    assert predict_frame(saved, table)[:, 1].tolist() == table.label.tolist()


@pytest.mark.parametrize("mode", ["c45", "ranking"])
def test_a_constant_and_an_xor_give_one_leaf(mode):
    frame = pd.DataFrame({"same": "k", "a": [0, 0, 1, 1], "b": ["n", "y", "n", "y"]})
    tree = C45Classifier(mode=mode).fit(frame, [0, 1, 1, 0])
    assert tree.get_n_leaves() == 1
    assert tree.predict_proba(frame)[:, 1].tolist() == [0.5] * 4


@pytest.mark.parametrize("mode", MODES)
def test_awkward_text_and_similar_names_survive_training(mode):
    frame = pd.DataFrame({"fee (eur)": ["Talk, Text"] * 40 + ["Kid's"] * 40 + [""] * 4, "fee-eur": 1.0})
    labels = [1] * 40 + [0] * 40 + [1, 0] * 2
    for tree in (
        C45Classifier(mode=mode).fit(frame, labels),
        C45Classifier(mode=mode).fit(connect().from_df(frame.assign(y=labels)), "y"),
    ):
        assert all(text in tree.export_text() for text in ("fee (eur)", "Talk, Text", "Kid's"))
        assert tree.predict_proba(frame)[[0, 40, 80], 1] == pytest.approx([1, 0, 0.5], abs=0.05)


def test_a_missing_value_mixes_the_branches_by_their_size():
    frame = pd.DataFrame({"plan": ["a"] * 40 + ["b"] * 60})
    tree = C45Classifier().fit(frame, [1] * 55 + [0] * 45)
    assert tree.predict_proba(pd.DataFrame({"plan": [None]}))[0, 1] == pytest.approx(0.55)


@pytest.mark.parametrize("mode", MODES)
def test_a_plan_unseen_in_its_region_gets_the_regions_prediction(mode):
    groups = [
        ("North", "A", 1, 90),
        ("North", "B", 0, 30),
        ("South", "A", 0, 200),
        ("South", "B", 0, 200),
        ("South", "C", 0, 9),
    ]
    table = pd.DataFrame(
        [group[:3] for group in groups for _ in range(group[3])], columns=["region", "plan", "y"]
    )
    tree = C45Classifier(mode=mode).fit(table[["region", "plan"]], table.y)
    answers = tree.predict_proba(pd.DataFrame({"region": "North", "plan": ["C", "never seen"]}))[:, 1]
    assert answers == pytest.approx([0.75, 0.75], abs=0.02)


def test_holdout_pruning_keeps_only_what_the_held_out_cases_confirm():
    frame = pd.DataFrame({"real": ["a"] * 20 + ["b"] * 20, "noise": ["x"] * 14 + ["y"] * 6 + ["x", "y"] * 10})
    labels = [1] * 14 + [0] * 26
    assert C45Classifier(pruning="none").fit(frame, labels).get_n_leaves() == 3
    confirmed = C45Classifier(pruning="holdout").fit(frame, labels, holdout=(frame, labels))
    refuted = C45Classifier(pruning="holdout").fit(frame, labels, holdout=(frame, [1] * 20 + [0] * 20))
    assert confirmed.get_n_leaves() == 3
    assert refuted.export_text().splitlines() == ["real = a: 1 (20.0/6.0)", "real = b: 0 (20.0)"]


def test_holdout_pruning_picks_a_third_of_the_cases_itself():
    frame, labels = generated_table(2)
    tree = C45Classifier(pruning="holdout").fit(frame, labels)
    assert tree._tree.nodes[0].weight == pytest.approx(2 / 3 * labels.count(), rel=0.1)
    assert 1 < tree.get_n_leaves() < C45Classifier(pruning="none").fit(frame, labels).get_n_leaves()
