"""One person, or copies of one row, never sit on both sides of a split."""

import numpy as np
import pandas as pd
import pytest

from c45core.data.contract import Contract
from c45core.evaluation.promotion import decide_promotion
from c45core.evaluation.settings import PromotionSettings
from c45core.scores.issue import issue_scores
from tests.stored_months import subscribers

pytestmark = pytest.mark.slow


def repeated(copies, people=1000):
    """Labels that nothing predicts, of people whom their attributes tell apart."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(people, 4)).round(3), columns=[*"abcd"])
    frame = frame.assign(customerid=range(people), left=random.integers(0, 2, people))
    return pd.concat([frame] * copies).sample(frac=1, random_state=0).reset_index(drop=True)


CASES = {
    "numbered": (None, lambda: repeated(3), ("customerid",)),
    "named, in twelve differing rows": (
        None,
        lambda: repeated(12).assign(
            customerid=lambda rows: "C" + rows.customerid.astype(str), d=range(12_000)
        ),
        ("customerid",),
    ),
    "under the ids of rows": ("id", lambda: repeated(3).rename_axis("id").reset_index(), ("customerid",)),
    "copies": (None, lambda: repeated(3).drop(columns="customerid"), (*"abcd",)),
    "copies with new ids": (
        "id",
        lambda: repeated(3).drop(columns="customerid").rename_axis("id").reset_index(),
        (*"abcd",),
    ),
}


@pytest.mark.parametrize(("id", "make", "columns"), CASES.values(), ids=CASES)
def test_random_labels_stay_unpredictable(store, id, make, columns):
    store.contract = Contract(id=id)
    store.load("file", frame := make())
    model = store.train(min_cases=2, max_leaves=None)

    assert model.training.folding.columns == columns
    assert f"{len(frame) - 1000:,} rows" in model.training.notes[0]
    assert "customerid" not in model.inputs.names
    assert model.evaluation.metrics["auc"] == pytest.approx(0.5, abs=0.1)
    issue_scores(store.db, model, "1", "file")
    seen = store.rows("select seen_in_training from scores order by subscriber_id::int").seen_in_training
    assert seen.groupby([frame.a, frame.b]).nunique().max() == 1
    assert (~seen).sum() == model.evaluation.rows


@pytest.mark.parametrize("id", [None, "id"])
def test_strangers_who_look_alike_are_no_copies(store, id):
    frame = subscribers(3000)
    store.contract = Contract(id=id)
    store.load("chance", frame)
    assert store.train().training.folding is None
    store.load("certain", frame.assign(left=(frame.calls + frame.debt > 14).astype(int)))
    assert store.train().training.folding is None


def test_a_champion_whose_folds_were_drawn_otherwise_is_not_compared(store):
    frame = subscribers(1000).assign(fee=np.random.default_rng(0).normal(size=1000))
    store.load("2026-01", frame)
    champion = store.train()
    store.load("2026-02", pd.concat([frame, frame.assign(id=frame.id + "b")]))
    decision = decide_promotion(store.db, store.train(), champion, PromotionSettings())
    assert (decision.promote, decision.champion) == (True, None)
