"""A table with a column for each month gives a model nothing new to read."""

import numpy as np
import pytest

from c45core.errors import InputError
from c45core.scores.checks import refuse_unchanged_columns
from c45core.warehouse.snapshots import get_snapshot
from tests.stored_months import numbers_only, subscribers, unlabelled

BASE = numbers_only(subscribers(200))
AMOUNTS = np.random.default_rng(0).uniform(0, 90, (4, 200)).round(2)
WIDE = ["arpu_6", "arpu_7", "arpu_8", "arpu_9"]


def amounts(names):
    return BASE.assign(**dict(zip(names, AMOUNTS, strict=False)))


def check(store, earlier, later, names=("2026-08", "2026-09")):
    store.load(names[0], earlier)
    store.load(names[1], unlabelled(later)[10:])
    refuse_unchanged_columns(store.db, get_snapshot(store.db, names[1]), store.contract)


@pytest.mark.parametrize(
    "names",
    [
        WIDE,
        ["jun_vbc_3g", "jul_vbc_3g", "aug_vbc_3g", "sep_vbc_3g"],
        ["Spend 2025-11", "Spend 2025-12", "Spend 2026-01", "Spend 2026-02"],
        ["六月消费", "七月消费", "八月消费", "九月消费"],
        ["2026-06", "2026-07", "2026-08", "2026-09"],
    ],
)
def test_a_new_month_in_a_new_column_is_refused_even_if_another_column_has_changed(store, names):
    with pytest.raises(InputError, match=f"the new column '{names[3]}'.*'{names[2]}'"):
        check(store, amounts(names[:3]), amounts(names).assign(calls=BASE.calls + 1))


def test_a_new_month_column_in_another_language_is_refused_between_undated_files(store):
    names = ["umsatz_juni", "umsatz_juli", "umsatz_okt", "umsatz_dez"]
    with pytest.raises(InputError, match="umsatz_dez"):
        check(store, amounts(names[:3]), amounts(names), names=("history", "current"))


def test_a_month_column_that_was_blank_before_is_refused_unless_it_is_ignored(store):
    with pytest.raises(InputError, match="arpu_9"):
        check(store, amounts(WIDE).assign(arpu_9=None), amounts(WIDE))
    contract = store.contract.with_columns(store.contract.columns | {"arpu_9": "ignore"})
    refuse_unchanged_columns(store.db, get_snapshot(store.db, "2026-09"), contract)


FLAGS = BASE.assign(product_1=BASE.calls % 2, product_2=BASE.debt % 2)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        pytest.param(amounts(WIDE[:3]), amounts(WIDE[:3]), id="nothing changes"),
        pytest.param(amounts(WIDE[:3]), amounts(WIDE[:3]).assign(nps=BASE.debt), id="an unrelated column"),
        pytest.param(
            amounts(["lag_3", "lag_2", "lag_1"]),
            amounts(["lag_4", "lag_3", "lag_2", "lag_1"]),
            id="months ago",
        ),
        pytest.param(FLAGS, FLAGS.assign(product_3=BASE.calls % 3 // 2, calls=BASE.debt), id="a new product"),
    ],
)
def test_ordinary_extracts_are_accepted(store, earlier, later):
    check(store, earlier, later)
    refuse_unchanged_columns(store.db, get_snapshot(store.db, "2026-08"), store.contract)
