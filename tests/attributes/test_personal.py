"""No value that identifies a person is stored in a model, whatever column it came in."""

import json
import re

import duckdb
import numpy as np
import pandas as pd
import pytest

from c45core.evaluation.drift import measure_drift
from c45core.evaluation.promotion import decide_promotion
from c45core.evaluation.settings import DriftSettings, PromotionSettings
from c45core.models.document import ChurnModel
from c45core.models.export import export_query
from c45core.models.settings import CompanionSettings
from c45core.scores.score_snapshot import score_snapshot
from c45core.tree.model import OTHER
from c45core.warehouse.contract import Contract
from tests.stored_months import subscribers

ROWS = 3000


def people(first=1):
    random = np.random.default_rng(1)
    ids = np.arange(first, first + ROWS)
    some = random.random(ROWS) < 0.4
    personal = {
        "holder": [f"Name{number // 3}" for number in range(ROWS)],
        "email": np.where(some, [f"mail{number}@x.org" for number in ids], "none"),
        "referrer": pd.Series(random.choice(ids, ROWS), dtype="Int64").where(some),
        "phone": np.where(some, random.integers(13_000_000_000, 18_999_999_999, ROWS), 0),
        "account": random.permutation(ROWS) // 3,
        "household": 500_000 + random.integers(0, 1500, ROWS),
    }
    amounts = {
        "tenure_days": random.integers(1, 2400, ROWS),
        "income": random.lognormal(11, 0.5, ROWS).astype(int),
        "bytes": random.lognormal(19, 1.5, ROWS).astype(int),
        "salary": random.integers(1000, 9999, ROWS) * 1000,
        "fee": random.uniform(10, 90, ROWS).round(2),
    }
    return subscribers(ROWS).assign(id=ids, **personal, **amounts), set(personal)


def towns(seed=0):
    """Thirty large towns, and villages in which many leave."""
    frame, random = subscribers(ROWS, seed), np.random.default_rng(seed)
    is_village = random.random(ROWS) < 0.15
    names = (
        [f"Village{number}" for number in random.integers(0, 300, ROWS)],
        [f"T{number % 30}" for number in range(ROWS)],
    )
    left = frame.left | (is_village & (random.random(ROWS) < 0.6))
    return frame.assign(town=np.where(is_village, *names), left=left)


@pytest.mark.parametrize("first", [1, 40_001])
def test_names_addresses_and_ids_are_left_out_and_amounts_are_not(store, first):
    frame, personal = people(first)
    store.load("2026-01", frame)
    model = store.train()
    assert {finding.column for finding in model.training.findings if finding.left_out} == personal
    assert not re.search(r"Name\d|@x\.org", model.to_json())


def test_keep_does_not_bring_personal_values_back(store):
    frame, _ = people()
    frame["left"] |= frame.phone > 17_000_000_000
    store.contract = Contract(id="id", keep=["email", "phone"])
    store.load("2026-01", frame)
    document = (model := store.train(CompanionSettings())).to_json()
    assert "phone" in model.rules()[0].text
    assert "@x.org" not in document
    assert not set(re.findall(r"\d{11}", document)) & set(frame.phone.astype(str))


@pytest.mark.slow
def test_rare_values_count_as_one_in_training_scoring_export_and_drift(store):
    store.load("2026-01", towns())
    model = store.train(CompanionSettings())
    assert "Village" not in model.to_json()
    assert any(OTHER in rule.text and rule.probability > 0.5 for rule in model.rules())
    assert "'town', values that fewer than 10" in str(model.training.notes[0])

    later = towns(seed=1).drop(columns="left").replace({"Village1": "Unheard of"})
    answers = model.predict(later)
    assert answers.p_c45[~later.town.str.startswith("T")].mean() > 0.5
    exported = duckdb.sql(export_query(model, "duckdb", "later", None)).df()
    assert list(exported.p_c45) == pytest.approx(list(answers.p_c45), abs=1e-9)

    def drift_of(frame):
        store.load("2026-02", frame, replace=True)
        scoring = score_snapshot(store.db, model, "1", "2026-02")
        drifts = measure_drift(store.db, model, "1", "2026-02", scoring.scoring_id, DriftSettings())
        return next(drift for drift in drifts if drift.column == "town")

    drift = drift_of(later)
    assert (drift.message, drift.new_categories) == (None, 0)
    assert "a new value" in str(drift_of(later.replace({"T3": "Renamed"})).message)


def test_an_old_champion_that_holds_rare_values_is_replaced(store):
    store.load("2026-01", towns())
    new = store.train()
    assert not new.has_rare_values
    document = json.loads(new.to_json()) | {"format_version": 1}
    document["training"] |= {"notes": [], "findings": []}
    assert not ChurnModel.from_json(json.dumps(document)).has_rare_values
    next(profile for profile in document["profiles"] if profile["column"] == "town")["weights"][0] = 3
    old = ChurnModel.from_json(json.dumps(document))
    decision = decide_promotion(store.db, new, old, PromotionSettings(floor=0.99))
    assert decision.promote and "fewer than 10 subscribers" in decision.reason
