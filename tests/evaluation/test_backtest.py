import pytest

from c45core.errors import InputError
from c45core.evaluation.backtest import replay_months
from c45core.evaluation.settings import PromotionSettings
from c45core.models.settings import TrainingSettings
from c45core.outcomes.settings import OutcomeSettings
from tests.stored_months import numbers_only, subscribers


def replay(store, horizon=1):
    settings = TrainingSettings(window=1), OutcomeSettings(horizon=horizon), PromotionSettings()
    return replay_months(store.db, store.contract, *settings, companions=None, on_month=print)


@pytest.mark.slow
def test_each_month_is_scored_with_only_what_was_known_by_then(store):
    for month, driver in enumerate(["calls", "calls", "debt", "debt"], start=1):
        store.load(f"2026-0{month}", subscribers(1500, seed=month, driver=driver))
    months = replay(store)
    assert [(result.month, result.evaluation.rows) for result in months] == [
        (f"2026-0{n}", 1500) for n in (2, 3, 4)
    ]
    assert [result.evaluation.metrics["auc"] > 0.7 for result in months] == [True, False, True]
    assert (months[-1].trained_on, months[-1].promoted) == (("2026-03",), True)

    # Two months pass before March's outcomes can be trained on.
    months = replay(store, horizon=2)
    assert [(result.month, result.evaluation.metrics["auc"] > 0.7) for result in months] == [
        ("2026-03", False),
        ("2026-04", False),
    ]
    assert store.rows("from models").empty


def test_a_useless_challenger_leaves_the_champion_in_place(store):
    for month in (1, 2, 3):
        frame = numbers_only(subscribers(600, seed=month))
        store.load(f"2026-0{month}", frame.assign(calls=0) if month == 2 else frame)
    last = replay(store)[-1]
    assert (last.trained_on, last.promoted) == (("2026-01",), False)


def test_one_month_is_not_enough(store):
    store.load("2026-01", subscribers(300))
    with pytest.raises(InputError, match="needs two months"):
        replay(store)
