import numpy as np
import pytest

from c45core.evaluation.drift import measure_drift, stored_drift
from c45core.evaluation.settings import DriftSettings
from c45core.scores.score_snapshot import score_snapshot
from tests.models.test_training import is_test_subscriber
from tests.stored_months import file_store, subscribers, unlabelled


def with_towns(frame, seed):
    towns = np.random.default_rng(seed).zipf(1.5, len(frame))
    return frame.assign(town=[f"town {number}" for number in towns])


JANUARY = with_towns(subscribers(seed=1), 1)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    with file_store(tmp_path_factory.mktemp("drift")) as store:
        store.load("2026-01", JANUARY)
        return store, store.train()


@pytest.fixture
def one_month(prepared, tmp_path):
    """A store with JANUARY, and its model."""
    with file_store(tmp_path, copy_of=prepared[0]) as store:
        yield store, prepared[1]


def drift_of(store, model, now, prefix="new"):
    """Without a prefix to the ids, January's leavers linger in February."""
    store.load("2026-02", unlabelled(now).assign(id=prefix + now.id))
    scoring = score_snapshot(store.db, model, "1", "2026-02")
    drifts = measure_drift(store.db, model, "1", "2026-02", scoring.scoring_id, DriftSettings())
    assert stored_drift(store.db, "2026-02") == drifts
    assert len(drifts) == len(model.tree.attributes) + 1
    return {drift.column: drift for drift in drifts}


@pytest.mark.parametrize("rows", [40, 2000])
def test_another_sample_of_the_same_people_gives_no_warning(one_month, rows):
    drifts = drift_of(*one_month, with_towns(subscribers(rows, seed=2), 2))
    assert [drift.message for drift in drifts.values() if drift.message] == []
    assert drifts["town"].new_categories == 0  # They cannot be distinguished from the rare ones of training.


def test_psi_is_the_textbook_sum(one_month):
    now = with_towns(subscribers(seed=2), 2)
    now.loc[:999, "region"] = "North"
    training_rows = JANUARY[~is_test_subscriber(JANUARY.id)]
    old, new = (frame.region.value_counts(normalize=True) for frame in (training_rows, now))
    drift = drift_of(*one_month, now)["region"]
    assert drift.psi == pytest.approx(((new - old) * np.log(new / old)).sum(), rel=0.01)
    assert str(drift.message).startswith(
        "'region' has drifted since the model was trained: 63% of subscribers now have the value 'North', "
        f"compared with 24% in training; the size of the shift (PSI) is {drift.psi:.2f}, where 0 means"
    )
    assert "现在 63% 的用户取值为“North”，训练时为 24%；" in drift.message.worded("zh")


def test_shifted_numbers_blanks_and_new_categories_are_each_named(one_month):
    now = with_towns(subscribers(seed=2), 2)
    now = now.assign(
        calls=now.calls + 4,
        debt=now.debt.mask(now.index < 600),
        region=now.region.mask(now.index < 20, "Isles"),
    )
    drifts = drift_of(*one_month, now)
    assert "PSI" in str(drifts["calls"].message)
    assert str(drifts["churn_probability"].message).startswith("The scores have drifted")
    assert "missing for 30% of subscribers, compared with 0%" in str(drifts["debt"].message)
    new_value = "trained: 1.0% of subscribers have a new value ('Isles') that was not in the training data."
    assert new_value in str(drifts["region"].message)


def test_subscribers_who_have_left_already_are_no_drift_and_a_repeat_replaces_the_record(one_month):
    now = JANUARY.assign(region=JANUARY.region.mask(JANUARY.left == 1, "Closed"))
    drifts = drift_of(*one_month, now, prefix="")
    assert drifts["region"].new_categories == 0
    assert drift_of(*one_month, now, prefix="") == drifts


def test_an_attribute_that_the_tree_does_not_need_may_vanish(store):
    before = subscribers(seed=1).assign(left=lambda rows: (rows.calls >= 8) & (rows.debt >= 5))
    store.load("2026-01", before)
    drifts = drift_of(store, store.train(), subscribers(seed=2).drop(columns="region"))
    assert drifts["region"].missing_now == 1


def test_a_sample_of_a_large_month_shows_its_drift_in_any_row_order(one_month, monkeypatch):
    monkeypatch.setattr("c45core.evaluation.drift.SAMPLE_ROWS", 2_000)
    now = with_towns(subscribers(8_000, seed=2), 2)
    now.loc[now.index % 4 == 0, "town"] = None
    drifts = drift_of(*one_month, now)
    assert [name for name, drift in drifts.items() if drift.message] == ["town"]
    assert drifts["town"].missing_now == pytest.approx(0.25, abs=0.03)
    assert drifts["town"].missing_now != 0.25
    assert drift_of(*one_month, now[::-1]) == drifts
