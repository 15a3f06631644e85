"""The test set depends on the id or the household alone, and no repeat of its rows is trained on."""

import hashlib

import numpy as np
import pandas as pd
import pytest

from c45core.scores.score_snapshot import score_snapshot
from c45core.warehouse.contract import Contract
from tests.stored_months import subscribers

pytestmark = pytest.mark.slow


def is_test_id(ids):
    return ids.map(lambda id: hashlib.md5(str(id).encode()).hexdigest() >= "d999")


def repeated(copies, people=1000):
    """Labels that nothing predicts, of people whose attributes identify them."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(people, 4)).round(3), columns=[*"abcd"])
    frame = frame.assign(customerid=range(people), left=random.integers(0, 2, people))
    return pd.concat([frame] * copies).sample(frac=1, random_state=0).reset_index(drop=True)


def numbered(frame):
    return frame.rename_axis("id").reset_index()


def households(sizes, together=1.0):
    """Households with a random five-digit code. Only the household predicts who leaves."""
    random = np.random.default_rng(0)
    rows = sum(sizes)
    code = np.repeat(random.choice(np.arange(10_000, 100_000), len(sizes), replace=False), sizes)
    shared, own = np.repeat(random.random(len(sizes)), sizes), random.random(rows)
    left = np.where(random.random(rows) < together, shared, own) < 0.3
    amounts = {"fee": random.normal(size=rows).round(2), "days": random.integers(1, 2000, rows)}
    return numbered(pd.DataFrame({"code": code, **amounts, "left": left.astype(int)}))


def memorising(store):
    return store.train(min_cases=2, max_leaves=None)


WITHOUT_IDS = {
    "numbered": lambda: repeated(3),
    "named, in twelve differing rows": lambda: repeated(12).assign(
        customerid=lambda rows: "C" + rows.customerid.astype(str), d=range(12_000)
    ),
}


@pytest.mark.parametrize("make", WITHOUT_IDS.values(), ids=WITHOUT_IDS)
def test_without_ids_all_rows_of_a_person_are_in_one_set(store, make):
    store.contract = Contract()
    store.load("file", frame := make())
    model = memorising(store)

    assert model.training.split_groups.columns == ("customerid",)
    assert "'customerid' seems to identify a person" in str(model.training.notes[0])
    assert "customerid" not in model.inputs.names
    assert model.evaluation.metrics["auc"] == pytest.approx(0.5, abs=0.1)
    score_snapshot(store.db, model, "1", "file")
    seen = store.rows("select seen_in_training from scores order by subscriber_id::int").seen_in_training
    assert list(~seen) == list(is_test_id(frame.customerid))
    assert (~seen).sum() == model.evaluation.rows


@pytest.mark.parametrize("id", [None, "id"])
@pytest.mark.parametrize("copies", [2, 3])
def test_duplicates_do_not_inflate_the_auc(store, id, copies):
    frame = repeated(copies).drop(columns="customerid")
    store.contract = Contract(id=id)
    store.load("file", numbered(frame) if id else frame)
    model = memorising(store)

    is_tested = is_test_id(frame.index.to_series() + (0 if id else 1))
    repeats_one = is_tested.groupby([frame.a, frame.b]).transform("any") & ~is_tested
    assert (model.training.split_groups, model.evaluation.rows) == (None, is_tested.sum())
    assert model.training.rows == len(frame) - repeats_one.sum()
    assert f"{len(frame):,} rows have a duplicate" in str(model.training.notes[0])
    assert model.evaluation.metrics["auc"] == pytest.approx(0.5, abs=0.1)


HOUSEHOLDS = {
    "of four": lambda: households([4] * 750),
    "of one to five, who mostly leave together": lambda: households([1, 2, 3, 4, 5] * 200, together=0.9),
    "one person under the ids of rows": lambda: numbered(repeated(3).assign(d=np.arange(3000) / 7)).rename(
        columns={"customerid": "code"}
    ),
}


@pytest.mark.parametrize("make", HOUSEHOLDS.values(), ids=HOUSEHOLDS)
def test_the_code_of_households_who_leave_together_is_named_and_does_not_inflate_the_auc(store, make):
    store.load("file", frame := make())
    model = memorising(store)
    assert "same 'code' mostly leave together" in str(model.training.notes[0])
    assert "code" not in model.training_inputs.names
    assert model.evaluation.rows == is_test_id(frame.id).sum()
    assert model.evaluation.metrics["auc"] == pytest.approx(0.5, abs=0.1)

    store.contract = store.contract.model_copy(update={"household": "code"})
    named = memorising(store)
    assert (named.training.repeats, named.training.rows) == ((), len(frame))


def test_large_groups_who_leave_together_are_split_as_households(store):
    store.load("file", frame := households([20] * 400))
    model = memorising(store)
    assert "'code' seems to identify a person or a household" in str(model.training.notes[0])
    assert (model.training.rows, model.evaluation.rows) == (len(frame), is_test_id(frame.code).sum())
    assert model.evaluation.metrics["auc"] == pytest.approx(0.5, abs=0.1)


def dormant(seed):
    """An eighth of the accounts show no use at all, and most of those leave."""
    frame, random = subscribers(5000, seed), np.random.default_rng(seed)
    is_dormant = random.random(5000) < 0.125
    for name in ("spend", "minutes", "data"):
        frame[name] = np.where(is_dormant, 0, random.lognormal(3, 1, 5000).round(2))
    frame.loc[is_dormant, ["calls", "debt"]] = 0
    frame["days"] = np.where(random.random(5000) < 0.5, 15_947, random.integers(1, 400, 5000))
    return frame.assign(left=np.where(is_dormant, random.random(5000) < 0.92, frame.left).astype(int))


def skewed():
    """Few values of unequal frequency, which determine the outcome."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.geometric(0.4, size=(4000, 4)), columns=[*"abcd"])
    return numbered(frame.assign(left=(frame.sum(axis=1) % 3 == 0).astype(int)))


STRANGERS = {
    "by chance": lambda: subscribers(3000),
    "of one outcome": lambda: subscribers(3000).assign(left=lambda rows: 1 * (rows.calls + rows.debt > 14)),
    "of skewed values": skewed,
    "dormant": lambda: dormant(0),
    "whose tenure decides": lambda: households([4] * 750).assign(
        left=lambda rows: 1 * (rows.days % 365 > 300)
    ),
}


@pytest.mark.parametrize("make", STRANGERS.values(), ids=STRANGERS)
def test_strangers_who_look_alike_are_no_duplicates(store, make):
    store.load("file", frame := make())
    model = store.train()
    assert (model.training.split_groups, model.training.repeats) == (None, ())
    assert model.training.rows == len(frame)
    assert model.evaluation.churn_rate == pytest.approx(frame.left[is_test_id(frame.id)].mean())
