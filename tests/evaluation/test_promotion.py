from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from c45core.errors import InputError
from c45core.evaluation.comparison import compare_models
from c45core.evaluation.promotion import decide_promotion
from c45core.evaluation.settings import PromotionSettings
from c45core.models.training_set import SplitGroups
from tests.models.test_folding import dormant, is_test_id
from tests.stored_months import file_store, subscribers, unlabelled


def decide(store, challenger, champion, **settings):
    return decide_promotion(store.db, challenger, champion, PromotionSettings(**settings))


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    with file_store(tmp_path_factory.mktemp("promotion")) as store:
        store.load("2026-01", subscribers(seed=1))
        old = store.train()
        store.load("2026-02", subscribers(seed=2, driver="debt"))
        return store, old, store.train(window=1), store.train(window=1, min_cases=2000)


@pytest.fixture
def models(prepared, tmp_path):
    """A store, and models of January (when calls mattered), of February (debt), and of a single leaf."""
    with file_store(tmp_path, copy_of=prepared[0]) as store:
        yield store, *prepared[1:]


def test_the_first_model_wins_even_below_the_floor_but_with_a_warning(models):
    store, _, model, _ = models
    assert decide(store, model, None).warning is None
    decision = decide(store, model, None, floor=0.99)
    assert decision.promote
    assert "below the required 0.99" in decision.warning


def test_the_floor_and_the_margin_guard_the_champion(models):
    store, old, new, blind = models
    won = decide(store, new, old)
    assert (won.promote, won.month, won.rows) == (True, "2026-02", new.evaluation.rows)
    assert won.challenger == pytest.approx(new.evaluation.metrics["auc"])
    assert decide(store, new, new, margin=0).promote
    assert not decide(store, new, old, floor=0.99).promote

    assert "worse by more than the margin" in decide(store, blind, new, floor=None).reason
    assert decide(store, blind, new, floor=None, margin=0.5).promote


@pytest.mark.slow
def test_earlier_months_join_a_newest_month_that_is_too_small_to_compare_on(store):
    store.load("2026-01", subscribers())
    champion = store.train()
    store.load("2026-02", subscribers(3).assign(left=[0, 1, 0]))
    challenger = store.train()
    decision = decide(store, challenger, champion)
    assert "on the test set of 2026-01 to 2026-02" in decision.reason
    assert decision.champion == pytest.approx(champion.evaluation.metrics["auc"], abs=0.01)
    assert not decide(store, challenger, champion, floor=0.99).promote


def test_a_loss_is_better_when_lower(models):
    store, old, new, blind = models
    assert decide(store, new, old, metric="log_loss", floor=0.6).promote
    assert not decide(store, new, old, metric="log_loss", floor=0.1).promote
    assert not decide(store, blind, new, metric="log_loss", floor=0.6).promote


def test_whichever_cannot_score_the_current_columns_loses(models):
    store, _, champion, _ = models
    store.load("2026-03", unlabelled(subscribers()).drop(columns="debt"))
    columns = store.contract.columns | {"debt": "ignore"}
    store.contract = store.contract.model_copy(update={"columns": columns})
    weak = store.train(window=1)
    decision = decide(store, weak, champion, floor=0.9)
    assert (decision.promote, "floor" in decision.warning) == (True, True)
    assert not decide(store, champion, weak).promote


@pytest.mark.slow
@pytest.mark.parametrize(
    "correction",
    [
        {"columns": {"region": "category", "debt": "number", "calls": "number", "hint": "ignore"}},
        {"keep": []},
    ],
)
def test_a_champion_that_uses_a_leak_loses_once_that_is_left_out(store, correction):
    store.contract = store.contract.model_copy(update={"keep": ["hint"]})
    store.load("2026-01", subscribers().assign(hint=lambda frame: frame["left"]))
    champion = store.train()
    store.contract = store.contract.model_copy(update=correction)
    decision = decide(store, store.train(), champion)
    assert decision.champion > decision.challenger + 0.1
    assert decision.promote
    assert "'hint'" in decision.reason


@pytest.mark.slow
def test_a_model_from_before_the_ids_were_named_is_not_evaluated_on_rows_that_it_saw(store):
    store.contract = store.contract.model_copy(update={"id": None})
    store.load("history", subscribers())
    champion = store.train()
    store.contract = store.contract.model_copy(update={"id": "id"})
    store.load("history", subscribers())
    decision = decide(store, store.train(), champion)
    assert (decision.promote, decision.champion) == (True, None)
    assert "without `--id`" in str(compare_models(store.db, {"1": champion}).entries[0].message)


@pytest.mark.slow
@pytest.mark.parametrize(("first_id", "second_id"), [(None, None), ("id", "account")])
def test_a_model_is_not_evaluated_on_its_own_rows_under_other_ids(store, first_id, second_id):
    rows = subscribers().assign(account=lambda rows: "A" + rows["id"].astype(str))
    rows = rows if first_id else rows.drop(columns=["id", "account"])
    store.contract = store.contract.model_copy(update={"id": first_id})
    store.load("history", rows)
    champion = store.train()
    assert decide(store, store.train(mode="c45"), champion).champion is not None
    store.contract = store.contract.model_copy(update={"id": second_id})
    store.load("history", rows[::-1])
    decision = decide(store, store.train(), champion)
    assert decision.challenger is not None and decision.champion is None
    assert "divided the subscribers differently" in str(
        compare_models(store.db, {"1": champion}).entries[0].message
    )


@pytest.mark.slow
def test_an_untested_model_replaces_only_another_untested_one(store):
    store.load("big", subscribers())
    tested = store.train()
    store.load("tiny", subscribers(40))
    tiny = store.train()
    assert not decide(store, tiny, tested).promote
    decision = decide(store, store.train(mode="c45"), tiny)
    assert (decision.promote, decision.challenger, decision.champion) == (True, None, None)
    notes = [str(entry.message) for entry in compare_models(store.db, {"2": tiny}).entries]
    assert [note.partition(",")[0] for note in notes] == ["It was trained on all rows of tiny"]


def test_versions_are_compared_on_the_same_rows_with_paired_intervals(models):
    store, old, new, _ = models
    comparison = compare_models(store.db, {"1": old, "2": new, "copy": old})
    first, second, copy = comparison.entries
    assert {entry.evaluation.rows for entry in comparison.entries} == {comparison.rows}
    difference, low, high = second.difference["auc"]
    assert difference == pytest.approx(second.evaluation.metrics["auc"] - first.evaluation.metrics["auc"])
    assert 0 < low < difference < high
    assert copy.difference["auc"] == pytest.approx((0, 0, 0))
    assert first.message is None and "trained on other subscribers of 2026-02" in str(second.message)
    assert compare_models(store.db, {"1": old, "2": new}, "2026-01").entries[1].difference["auc"][2] < 0

    store.load("2026-03", unlabelled(subscribers()))
    with pytest.raises(InputError, match="on 2026-03, because its outcomes are not known"):
        compare_models(store.db, {"1": old}, "2026-03")


def two_drivers(seed, count=6000):
    """A tree needs several leaves to rank these well."""
    frame, random = subscribers(count, seed), np.random.default_rng(seed)
    frame["fee"] = random.normal(size=count).round(4)
    risk = 1 / (1 + np.exp(5 - 0.35 * frame.calls - 0.35 * frame.debt - frame.fee))
    return frame.assign(left=(random.random(count) < risk).astype(int))


@pytest.mark.slow
@pytest.mark.parametrize(
    "second",
    [lambda: dormant(2), lambda: pd.concat([frame := two_drivers(2), frame.assign(id=frame.id + "b")])],
    ids=["look-alikes", "duplicates"],
)
def test_a_stump_is_compared_and_loses_whatever_the_new_month_repeats(store, second):
    february = second()
    store.load("2026-01", february.drop_duplicates([*february.columns[1:]]))
    champion = store.train()
    store.load("2026-02", february)
    store.update(confirm=True)
    decision = decide(store, store.train(max_leaves=2), champion)
    assert not decision.promote and "worse by more than the margin" in decision.reason
    assert decision.rows > 0.1 * len(february)


@pytest.mark.slow
def test_after_a_change_of_household_both_are_tested_on_those_whom_neither_saw(store):
    frame = two_drivers(1).assign(home=lambda rows: "H" + rows.id)
    store.load("2026-01", frame)
    champion = store.train()
    store.contract = store.contract.model_copy(update={"household": "home"})
    decision = decide(store, store.train(max_leaves=2), champion)
    assert decision.rows == (is_test_id(frame.id) & is_test_id(frame.home)).sum()
    assert not decision.promote and decision.champion > decision.challenger


@pytest.mark.slow
def test_without_ids_only_new_rows_are_compared_on_and_without_any_the_champion_stays(store):
    store.contract = store.contract.model_copy(update={"id": None})
    old, new = (two_drivers(seed, 3000).drop(columns="id") for seed in (1, 2))
    store.load("first", old)
    champion = store.train()

    store.load("shuffled", old[::-1])
    decision = decide(store, store.train(max_leaves=2), champion)
    assert (decision.promote, decision.champion) == (False, None)
    assert "cannot be compared" in decision.reason

    store.load("longer", pd.concat([old, new]))
    decision = decide(store, store.train(), champion, margin=0.1)
    assert decision.promote and decision.rows == is_test_id(pd.Series(range(3001, 6001))).sum()


@pytest.mark.slow
def test_a_champion_with_a_biased_split_is_replaced(store):
    store.load("2026-01", subscribers())
    model = store.train()
    blocks = SplitGroups(("region", "calls", "debt"), is_person=False)
    decision = decide(store, model, replace(model, training=replace(model.training, split_groups=blocks)))
    assert decision.promote and "biased split" in decision.reason
