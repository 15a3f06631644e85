"""Whom the uplift model's cases cover."""

from types import SimpleNamespace

import pandas as pd

from c45core.attributes.inputs import Inputs
from c45core.campaign.advice import find_support
from c45core.warehouse.snapshots import list_snapshots


def test_a_tenure_that_has_grown_is_still_covered_and_a_new_range_of_fees_is_not(store):
    first = pd.DataFrame({"id": range(200), "tenure": 7, "fee": [10, 20] * 100})
    store.load("2026-01", first)
    store.load("2026-02", first.assign(tenure=8, fee=[10, 90] * 100))
    inputs = Inputs.all_of(store.contract)
    earlier, now = (inputs.create_view(store.db, [snapshot]) for snapshot in list_snapshots(store.db))
    table = store.db.create_temp_view(
        "engine/tables.selected", select=f"select *, true as is_eligible from {now}"
    )
    month = SimpleNamespace(month="2026-02", table=table, columns=inputs.attributes)
    support = find_support(store.db, SimpleNamespace(table=earlier, inputs=inputs), month)
    assert [(column.name, values) for column, values in support] == [("fee", [10, 20])]
