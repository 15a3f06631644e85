"""The exported query and the registered model work on the user's own table."""

import sqlite3

import duckdb
import numpy as np
import pytest

from c45core.models.export import export_query
from c45core.warehouse.contract import Contract
from tests.stored_months import subscribers

HEADERS = {"calls": "dropped\ncalls", "debt": "debt "}


@pytest.fixture
def case(store):
    frame = subscribers(2000)
    frame["left"] |= (frame.debt > 7) & (np.arange(2000) % 2 == 0)
    frame["calls"] = (
        (frame.calls * 3).astype(str).mask(frame.index % 9 == 0, "NA").mask(frame.index % 50 == 1, "999")
    )
    store.contract = Contract(id="id", ranges={"dropped calls": (0, 100)})
    store.load("2026-01", frame := frame.rename(columns=HEADERS))
    model = store.train(min_cases=50)
    assert {"dropped calls", "debt"} <= {*model.inputs.names}
    return model, frame, pytest.approx(list(model.predict(frame).churn_probability), abs=1e-9)


def test_sqlite_may_hold_numbers_as_text_under_untidy_headers(case):
    model, frame, expected = case
    frame.astype(str).to_sql("base", connection := sqlite3.connect(":memory:"), index=False)
    assert [row[-1] for row in connection.execute(export_query(model, "sqlite", "base", None))] == expected


@pytest.mark.slow
def test_duckdb_reads_the_file_itself(case, tmp_path):
    model, _, expected = case
    table = f"read_csv('{tmp_path}/2026-01.csv', nullstr='NA')"
    assert list(duckdb.sql(export_query(model, "duckdb", table, None)).df().p_c45) == expected
