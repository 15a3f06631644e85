"""Revenue movements against hand-made cases and plain loops."""

import numpy as np
import pandas as pd
import pytest

from c45core.errors import InputError
from c45core.lifetime.revenue import MOVEMENTS, revenue_movements
from c45core.warehouse.named_columns import ValueColumn
from tests.lifetime.panels import history_of
from tests.subscription_tables import load_export, tangled_periods

ABSENT = "absent"


def movements(store, column):
    return revenue_movements(store.db, history_of(store), store.contract, column and ValueColumn(column))


def test_each_kind_of_movement_and_each_fault_in_extracts(store):
    fees = {
        "steady": [10, 10, 10],
        "grows": [10, 15.5, 15.5],
        "shrinks": [10, 10, 4],
        "returns": [20, ABSENT, 25],
        "trial": [ABSENT, 0, 30],
        "blank": [7, None, 7],
        "refunded": [5, -40, 5],
    }
    months = ["2026-01", "2026-02", "2026-04"]
    rows = [(id, *pair) for id, each in fees.items() for pair in zip(months, each, strict=True)]
    store.load("panel", pd.DataFrame(rows, columns=["id", "month", "fee"]).query("fee != @ABSENT"))
    found = movements(store, "fee")
    amounts = [
        [vars(month)[name] for name in ("month", "start", *MOVEMENTS, "end")] for month in found.months
    ]
    assert amounts == [["2026-02", 62, 0, 0, 5.5, 5, 20, 42.5], ["2026-04", 42.5, 30, 25, 5, 6, 0, 96.5]]
    notes = {note.key: note.values.get("count") for note in found.notes}
    assert notes.items() >= {"history_skipped": 1, "revenue_missing": 1, "revenue_negative": 1}.items()
    with pytest.raises(InputError, match=r"`data\.value`"):
        movements(store, None)
    with pytest.raises(InputError, match="fee"):
        movements(store, "fees")


@pytest.mark.slow
@pytest.mark.parametrize("grace", [0, 15])
def test_a_table_of_subscriptions_gives_what_a_loop_over_month_ends_gives(store, grace):
    table = tangled_periods(seed=3, customers=80)
    columns = {"end": "end", "paid_until": "paid_until", "fee": "fee", "end_day_counts": False}
    load_export(store, table, "2025-06-30", confirm=True, grace=grace, months=2, **columns)
    table["stop"] = table[["end", "paid_until"]].min(axis=1)

    def revenue_on(day):
        """Within the days of grace, the revenue of the last covered day counts."""
        days = (day - pd.Timedelta(days=back) for back in range(grace + 1))
        sums = [table[(table.start <= each) & (table.stop > each)].groupby("id").fee.sum() for each in days]
        return pd.concat(sums, axis=1).bfill(axis=1).iloc[:, 0]

    ends = pd.date_range("2023-12-31", "2025-06-30", freq="ME")
    paid = pd.DataFrame({f"{day:%Y-%m}": revenue_on(day) for day in ends}).fillna(0)
    found = movements(store, "monthly_revenue").months
    assert [month.month for month in found] == [*paid.columns[1:]]
    for position, month in enumerate(found, 1):
        before, now = paid.iloc[:, position - 1], paid.iloc[:, position]
        change, has_paid = now - before, paid.iloc[:, :position].any(axis=1)
        expected = [
            change[~has_paid].sum(),
            change[has_paid & (before == 0)].sum(),
            change[(before > 0) & (change > 0)].sum(),
            -change[(now > 0) & (change < 0)].sum(),
            before[now == 0].sum(),
        ]
        assert [vars(month)[name] for name in MOVEMENTS] == expected
        assert month.start + np.dot(expected, [1, 1, 1, -1, -1]) == month.end == now.sum()
        if position > 12:
            then = paid.iloc[:, position - 12]
            assert month.net_retention == pytest.approx(now[then > 0].sum() / then.sum())
            assert month.gross_retention == pytest.approx(np.minimum(now, then).sum() / then.sum())
        else:
            assert month.net_retention is None
