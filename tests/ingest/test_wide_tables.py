"""A query over many columns has two forms, which must give the same result."""

import numpy as np
import pandas as pd

from c45core.attributes.inputs import Inputs
from c45core.ingest.extracts import ingest
from c45core.tree.cases import Cases
from c45core.tree.growing.gain_table import gain_table
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contract import Contract

USERS_OF_FEW_ROWS = ("reading.cell_counts", "ingest.validation", "tree.growing.gain_table")


def read(folder):
    with open_warehouse(":memory:") as db:
        loaded = ingest(db, sorted(folder.glob("*.csv")), Contract(label="left"))
        inputs = Inputs.all_of(loaded.contract)
        with inputs.create_view(db, [loaded.current]) as extract:
            gains = gain_table(db, Cases(extract, inputs.attributes, (0, 1), "label"))
        return loaded.contract, loaded.warnings, gains


def test_one_scan_for_all_columns_gives_the_same_result_as_a_scan_for_each(tmp_path, monkeypatch):
    random, rows = np.random.default_rng(0), 1_200
    for month, plans in (("2026-01", ["Gold", "basic", ""]), ("2026-02", ["gold", "basic", ""])):
        columns = {
            "plan": random.choice(plans, rows),
            "fee": [*random.choice(["9.5", "20.25", "NA"], rows - 1), "unknown"],
            "euros": random.choice(["1,5", "1.200,75", "30"], rows),
            "since": random.choice(["31/01/2025", "02/03/2024"], rows),
            "calls": random.poisson(3, rows),
            "left": random.integers(0, 2, rows),
        }
        pd.DataFrame(columns).to_csv(tmp_path / f"{month}.csv", index=False)
    contract, warnings, gains = at_once = read(tmp_path)
    assert [*contract.columns.values()] == ["category", "number", "number", "date", "number"]
    assert {"load_similar_values_across", "load_unparsed_cell"} <= {warning.key for warning in warnings}
    assert len(gains) == 5
    for module in USERS_OF_FEW_ROWS:
        monkeypatch.setattr(f"c45core.{module}.FEW_ROWS", 0)
    assert read(tmp_path) == at_once
