"""Decimal ids, and infinite amounts."""

from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from c45core.reading.cells import cell_text
from c45core.warehouse.contract import source_of
from tests.reading.lakes import parquet, read_log

INFINITIES = ["inf", "-inf", "+Inf", "INF", "Infinity", "-Infinity", "+infinity", "∞", "-∞", "1.#INF", "~"]


def test_decimal_ids_are_whole_numbers(loader):
    ids = ["0", "5000", "89860012345678901234"]
    decimals = pa.array(map(Decimal, ids), pa.decimal128(38, 10))
    fees = pa.array(map(Decimal, ["0", "1.5", "100"]), pa.decimal128(38, 10))
    table = loader.read(parquet({"id": decimals, "fee": fees}), "2026-03.parquet")
    assert (table["id"], table["fee"]) == (ids, [0, 1.5, 100])
    assert [*map(cell_text, decimals.to_pylist())] == ids  # as a database's driver gives them


def test_every_spelling_of_infinity_is_a_missing_number(loader):
    assert loader.column(["10", *INFINITIES]) == [10] + [None] * len(INFINITIES)
    counts = {key: notice.values["count"] for key, notice in loader.notices().items()}
    assert counts == {("infinite_values", "x"): len(INFINITIES)}


def test_a_code_that_reads_inf_stays(loader):
    assert loader.column(["ADT", "INF"]) == ["ADT", "INF"]
    assert loader.last.warnings == []


def test_infinity_in_parquet(loader):
    assert loader.read(parquet({"id": [1, 2], "x": [10, float("-inf")]}), "2026-03.parquet")["x"] == [
        10,
        None,
    ]
    assert list(loader.notices()) == [("infinite_value", "x")]


@pytest.mark.parametrize("name", ["log.csv", "log.parquet"])
def test_one_infinite_amount_in_a_log(loader, monkeypatch, name):
    monkeypatch.setattr("c45core.ingest.event_files.SAMPLE_ROWS", 10)
    columns = {"id": ["a"] * 31, "at": [datetime(2026, 3, 1)] * 31, "amount": [10.0] * 30 + [float("inf")]}
    loader.write(pa.table(columns).to_pandas().to_csv(index=False), "log.csv")
    loader.write(parquet(columns), "log.parquet")
    events, rows = read_log(loader, name)
    assert (len(rows), rows[source_of("amount")].sum()) == (31, 300)
    assert [(notice.key, notice.values["column"]) for notice in events.notices] == [
        ("load_infinite_value", "amount")
    ]
