"""The gain table is stored with each model, so it must be the same to the last bit."""

import numpy as np
import pandas as pd
import pytest

from c45core.engine.duck import connect
from c45core.tree.growing.gain_table import gain_table
from c45core.tree.table_cases import table_cases


def gains(frame, threads=1):
    with connect() as connection:
        connection.execute(f"set threads = {threads}")
        connection.execute("create table subscribers as from frame")
        with table_cases(connection.table("subscribers"), "label", None, None) as (database, cases):
            return {row.attribute: row for row in gain_table(database, cases)}


def subscribers(rows):
    rng = np.random.default_rng(0)
    columns = {f"among_{values}": rng.integers(0, values, rows).astype(str) for values in (4, 30, 300)}
    return pd.DataFrame(columns).assign(label=rng.random(rows) < 0.2)


@pytest.mark.parametrize("rows", [2_000, 20_000], ids=["in one scan", "by column"])
def test_row_order_and_threads_change_nothing(rows):
    frame = subscribers(rows)
    assert gains(frame) == gains(frame.sample(frac=1, random_state=0)) == gains(frame[::-1], threads=4)


def test_a_constant_attribute_gains_exactly_nothing():
    plan = gains(subscribers(2_001).assign(plan="basic"))["plan"]
    assert (plan.gain, plan.split_info, plan.gain_ratio) == (0, 0, 0)
