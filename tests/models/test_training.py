import hashlib
import json
from contextvars import copy_context

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from c45core.errors import InputError
from c45core.ingest.extracts import ingest
from c45core.models.document import ChurnModel, load_model, save_model
from c45core.models.settings import CompanionSettings
from c45core.models.versions import list_versions
from c45core.outcomes.derive import update_outcomes
from c45core.progress import follow
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contacts import store_contacts
from c45core.warehouse.contract import Contract
from tests.needs import public_file
from tests.stored_months import Store, subscribers, unlabelled


@pytest.fixture(scope="module")
def blended(tmp_path_factory):
    """Subscribers with recognisable ids and phone numbers, and the blend that was trained on them."""
    frame = subscribers().assign(id=lambda rows: "KEY" + rows.id, phone=lambda rows: "TEL" + rows.id)
    with open_warehouse(":memory:") as db:
        store = Store(db, tmp_path_factory.mktemp("blended"))
        store.scorecard_rows = 10_000
        store.load("extract", frame)
        return frame, store.train(CompanionSettings())


def planned_months(store, **settings):
    return tuple(snapshot.name for snapshot in store.plan(**settings).snapshots)


def is_test_subscriber(ids):
    return np.array([hashlib.md5(id.encode()).hexdigest() >= "d999" for id in ids])


def test_metrics_come_from_the_test_subscribers_alone(blended):
    frame, model = blended
    test = frame[is_test_subscriber(frame.id)]
    assert model.training.fold_rows["test"] == model.evaluation.rows == len(test)
    auc = roc_auc_score(test.left, model.predict(test).churn_probability)
    assert model.evaluation.metrics["auc"] == pytest.approx(auc)
    assert auc > 0.75
    assert sum(rule.churners for rule in model.rules()) == test.left.sum()
    assert model.training.gains[0].attribute == "calls"


def test_nothing_about_the_test_subscribers_shapes_the_model(store, blended):
    frame, model = blended
    store.scorecard_rows = 10_000
    is_test = is_test_subscriber(frame.id)
    store.load("extract", frame.assign(left=frame.left ^ is_test, debt=frame.debt + 50 * is_test))
    again = store.train(CompanionSettings())
    assert (again.tree, again.ensemble) == (model.tree, model.ensemble)
    assert again.scorecard == model.scorecard and model.scorecard.rules
    assert again.training.gains == model.training.gains
    assert again.evaluation.metrics["auc"] < 0.3


@pytest.mark.slow
def test_the_name_of_an_undated_file_does_not_shape_the_model(store):
    store.load("extract", subscribers())
    model = store.train(CompanionSettings())
    store.load("history", subscribers())
    again = store.train(CompanionSettings())
    assert [source.name for source in again.training.sources] == ["history"]
    assert (again.tree, again.ensemble) == (model.tree, model.ensemble)


def test_the_model_is_json_without_ids_and_predicts_the_same_when_loaded(blended):
    frame, model = blended
    text = model.to_json()
    assert "KEY" not in text
    assert [finding.column for finding in model.training.findings] == ["phone"]
    assert set(model.held_out) == {"c45", "cart", "forest", "gbm", "blend", "scorecard"}
    loaded = ChurnModel.from_json(text)
    assert loaded == model
    shuffled = frame.sample(frac=1, random_state=0)
    pd.testing.assert_frame_equal(loaded.predict(shuffled.astype(str)).sort_index(), model.predict(frame))
    assert loaded.predict(frame[:0]).empty

    with pytest.raises(InputError, match="Upgrade"):
        ChurnModel.from_json(json.dumps(json.loads(text) | {"format_version": 99}))


def test_sixteen_subscribers_are_all_trained_on_and_give_no_metrics(store):
    contract = Contract(id="用户", label="月底是否离网")
    store.contract = ingest(store.db, [public_file("hu-16-subscribers.csv")], contract).contract
    update_outcomes(store.db, store.outcome_settings)
    model = store.train(CompanionSettings(), mode="paper")
    assert (model.evaluation, model.ensemble, model.training.fold_rows) == (None, None, {"train": 16})
    assert "trained on all 16" in str(model.training.notes[0])
    assert [(rule.churners, rule.cases) for rule in model.rules()] == [(2, 2), (2, 4), (1, 3), (0, 6), (0, 1)]
    assert ChurnModel.from_json(model.to_json()) == model


def test_textbook_c45_alone_grows_on_all_but_the_test_subscribers(store):
    store.load("extract", subscribers(500))
    model = store.train(mode="c45", min_cases=50)
    assert model.tree.nodes[0].weight == 500 - model.evaluation.rows


def test_the_window_takes_the_newest_labelled_months(store):
    for month in (3, 1, 2):
        store.load(f"2026-0{month}", subscribers(300, seed=month))
    store.load("2026-04", unlabelled(subscribers(300)))
    assert planned_months(store, window=2) == ("2026-02", "2026-03")
    store.load("sample", subscribers(300))
    assert planned_months(store) == ("sample",)


def test_the_fingerprint_follows_only_what_shapes_the_model(store):
    frame = subscribers(500)
    store.load("2026-01", frame)
    first = store.plan().fingerprint
    store.load("2026-01", frame.sample(frac=1, random_state=0))
    store.load("2026-02", unlabelled(frame).assign(newcomer=1.5))
    assert store.plan(window=3).fingerprint == first

    others = [store.plan(mode="c45").fingerprint, store.plan(CompanionSettings()).fingerprint]
    store_contacts(store.db, "2026-01", store.ids(frame.id[:10]))
    others.append(store.plan().fingerprint)
    store.load("2026-01", frame.assign(left=frame.left ^ (frame.index == 20)), replace=True)
    assert len({first, *others, store.plan().fingerprint}) == 5


def test_contacted_subscribers_are_left_out_of_training(store):
    frame = subscribers()
    store.load("2026-01", frame)
    store_contacts(store.db, "2026-01", store.ids(frame.id[:100]))
    assert store.train(min_cases=200).training.rows == 1900


def test_a_new_attribute_is_used_and_a_vanished_one_is_not(store):
    store.load("2026-01", subscribers(seed=1, driver=None).drop(columns="debt"))
    store.load("2026-02", subscribers(seed=2, driver="debt").drop(columns="region"))
    model = store.train(min_cases=200)
    assert [attribute.name for attribute in model.tree.attributes] == ["calls", "debt"]
    assert "debt" in model.needed_columns
    assert [*map(str, model.training.notes)] == [
        "'debt' is not in the data of 2026-01, so training treated its values there as missing."
    ]


def test_training_needs_outcomes_and_an_attribute(store):
    frame = subscribers(300)
    store.load("2026-01", unlabelled(frame))
    with pytest.raises(InputError, match="nothing to train on"):
        store.plan()
    store.load("constant", frame.assign(region="North", calls=1, debt=frame.left))
    with pytest.raises(InputError, match=r"No attribute is left.*gives the outcome away.*`data.keep`"):
        store.train()
    assert store.rows("select * from duckdb_tables() where temporary").empty


def test_a_stored_model_goes_stale_when_its_month_is_corrected(store):
    frame = subscribers(500)
    store.load("2026-01", frame)
    model = store.train(min_cases=50)
    save_model(store.db, "1", model)
    save_model(store.db, "1", model)
    assert load_model(store.db, "1") == model
    assert len(store.rows("from gain_tables")) == 3
    store.load("2026-02", subscribers(500, seed=1))
    assert [stored.is_stale for stored in list_versions(store.db).values()] == [False]
    store.load("2026-01", frame.assign(debt=0), replace=True)
    assert [stored.is_stale for stored in list_versions(store.db).values()] == [True]


def test_cases_that_outgrow_memory_are_compressed_and_give_the_same_model(store, monkeypatch):
    frame = subscribers().assign(
        town=lambda rows: np.where(rows.index < 30, rows.index % 9, -1).astype(str) + "t"
    )
    store.load("extract", frame)
    model, attached = store.train(min_cases=200), set()
    assert "town" in str(model.training.notes[0])  # Pooling its rare values rewrites the table.
    monkeypatch.setattr("c45core.engine.duck.BYTES_PER_CELL", 10**9)
    databases = "select database_name from duckdb_databases()"

    def train():
        follow(lambda share: share < 0.5 and attached.update(store.db.stream(databases)))
        return store.train(min_cases=200)

    assert copy_context().run(train) == model
    ((detached,),) = attached - set(store.db.stream(databases))
    assert detached.startswith("c45_compressed_")
