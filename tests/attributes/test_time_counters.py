import numpy as np
import pandas as pd

from c45core.attributes.time_counters import find_time_counters
from c45core.warehouse.snapshots import get_snapshot


def test_only_columns_that_move_in_step_with_the_calendar_count_time(store):
    random, count = np.random.default_rng(0), 300
    tenure, fee = random.integers(1, 60, count), random.choice([15, 25, 40], count)
    has_contract = random.random(count) < 0.4
    for step in range(2):
        months = tenure + step
        frame = pd.DataFrame(
            {
                "months": months,
                "years": (months / 12).round(2),
                "months_left": np.where(has_contract, 12 - months % 12, 0),
                "fee": fee,
                "total_paid": fee * months,
                "is_late": (random.random(count) < 0.1).astype(int),
                "calls": random.poisson(3, count),
            }
        )
        store.load(f"2026-0{step + 1}", frame.assign(id=[f"s{number}" for number in range(count)]))
    names = [name for name in frame if store.contract.columns[name] == "number"]
    january, february = (
        find_time_counters(store.db, store.contract, get_snapshot(store.db, month), names)
        for month in ("2026-01", "2026-02")
    )
    assert (january, february) == (set(), {"months", "years", "months_left"})
