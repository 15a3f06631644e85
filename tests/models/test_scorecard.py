"""The scorecard that each training fits beside the tree."""

import sqlite3

import pytest
from sklearn.metrics import roc_auc_score

from c45core.models.document import ChurnModel
from c45core.models.export import export_query
from c45core.models.scorecard_summary import summarise_scorecard
from c45core.models.settings import CompanionSettings
from c45core.models.training_set import create_training_table
from c45core.scorecard.predict import predict_risks, rules_met
from c45core.warehouse.contract import DisplayName
from tests.queries import run
from tests.stored_months import subscribers

# A tree costs a few queries for each level, and the scorecard does not depend on its size.
STUMP = {"min_cases": 1_000}


def test_it_is_counted_on_the_test_subscribers_worded_and_exported(store):
    store.scorecard_rows, frame = 10_000, subscribers(4000)
    store.load("2026-01", frame)
    model = store.train(**STUMP)
    assert ChurnModel.from_json(model.to_json()) == model
    with create_training_table(store.db, store.plan().snapshots, model.inputs, "test") as test_set:
        tested = frame[frame.id.isin(store.rows(f"from {test_set}").id)]
    risks = predict_risks(model.scorecard, tested)
    assert model.held_out["scorecard"].metrics["auc"] == pytest.approx(roc_auc_score(tested.left, risks))

    summary = summarise_scorecard(
        model, model.vocabulary("en", {"calls": DisplayName(en="complaints", unit="a month")})
    )
    assert summary.rules[0].text in ("complaints > 7 a month", "complaints <= 7 a month")
    met = rules_met(model.scorecard, tested)
    assert [(rule.cases, rule.churners) for rule in sorted(summary.rules, key=lambda rule: rule.number)] == [
        *zip(met.sum(0), tested.left @ met, strict=True)
    ]
    assert sum(band.cases for band in summary.bands) == len(tested)

    tested.to_sql("subscribers", connection := sqlite3.connect(":memory:"))
    rows = connection.execute(export_query(model, "sqlite", "subscribers", None, "scorecard")).fetchall()
    assert [row[-1] for row in rows] == pytest.approx(list(risks))


@pytest.mark.slow
def test_a_sampled_model_is_the_same_in_any_row_order_and_on_any_threads(store):
    store.scorecard_rows, frame, models = 1_000, subscribers(4000), []
    for threads, rows in ((1, frame), (4, frame.sample(frac=1, random_state=0))):
        run(store.db, f"set threads = {threads}")
        store.load("extract", rows)
        models.append(store.train(CompanionSettings(sample_rows=2_000), min_cases=100))
    first, second = ((model.tree, model.scorecard, model.ensemble) for model in models)
    assert first == second and models[0].scorecard.rules
    store.scorecard_rows = 10_000
    assert store.train(**STUMP).scorecard != models[0].scorecard


def test_large_data_is_described_from_a_sample_while_the_tree_counts_every_row(store, monkeypatch):
    store.scorecard_rows = 10_000
    store.load("2026-01", subscribers(4000))
    whole = store.train(**STUMP)
    monkeypatch.setattr("c45core.models.training.SAMPLE_ROWS", 1_700)
    sampled = store.train(**STUMP)
    assert [node.counts for node in sampled.tree.nodes] == [node.counts for node in whole.tree.nodes]
    best, best_of_whole = sampled.training.gains[0], whole.training.gains[0]
    assert best.attribute == best_of_whole.attribute and best.gain != best_of_whole.gain
    assert best.gain == pytest.approx(best_of_whole.gain, rel=0.25)
    assert sampled.scorecard.rules


def test_a_large_test_set_is_sampled_for_every_metric_alike(store, monkeypatch):
    store.scorecard_rows = 10_000
    store.load("2026-01", subscribers(4000))
    monkeypatch.setattr("c45core.evaluation.new_model.MAX_TEST_ROWS", 300)
    model = store.train(**STUMP)
    tested = sum(cases for cases, _ in model.rule_counts.values())
    assert 250 < tested < 350 < model.training.fold_rows["test"]
    assert model.card_counts.in_all[0] == tested
