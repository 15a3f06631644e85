"""Durations, headers of two rows, declared delimiters, dictionaries, long cells and placeholders."""

from datetime import timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from c45core.errors import InputError
from tests.reading.test_sources import parquet, workbook

TALK = [timedelta(hours=36, minutes=15), timedelta(minutes=7, seconds=5), timedelta(seconds=1.5)]
SECONDS = [130_500, 425, 1.5]


@pytest.mark.parametrize(
    "cells",
    [
        ["36:15:00", "0:07:05", "00:00:01.5"],
        ["2175:00", "7:05", "0:01.500"],
        ["1 day 12:15:00", "00:07:05", "00:00:01.5"],
        [*map(str, TALK)],
        [*map(str, map(pd.Timedelta, TALK))],
    ],
)
def test_a_duration_is_a_number_of_seconds(loader, cells):
    assert loader.column(cells) == SECONDS


def test_durations_that_have_a_type(loader, tmp_path):
    frame = pd.DataFrame({"id": [*"abc"], "x": TALK})
    assert loader.read(parquet(pa.table(frame).to_pydict()), "2026-01.parquet")["x"] == SECONDS
    with pd.ExcelWriter(path := tmp_path / "2026-02.xlsx", engine="xlsxwriter") as writer:
        frame.to_excel(writer, index=False)
        duration = writer.book.add_format({"num_format": "[h]:mm:ss"})
        for row, talk in enumerate(TALK, 1):
            writer.sheets["Sheet1"].write_datetime(row, 1, talk, duration)
    loader.ingest(path)
    assert loader.table()["x"] == SECONDS


@pytest.mark.parametrize(
    "header",
    [
        [["id", "Voice", "", "Data", ""], ["", "minutes", "fee", "GB", "fee"]],
        [["", "Voice", "", "Data", ""], ["id", "minutes", "fee", "GB", "fee"]],
    ],
)
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_header_of_two_rows(loader, header, suffix):
    rows = [*header, ["a", "1", "2", "3", "4"], ["b", "5", "6", "7", "8"]]
    content = "\n".join(map(",".join, rows)) if suffix == "csv" else workbook({"Sheet": rows})
    table = loader.read(content, f"2026-03.{suffix}")
    assert [table[name] for name in ("minutes", "Voice fee", "GB", "Data fee")] == [
        [1, 5],
        [2, 6],
        [3, 7],
        [4, 8],
    ]


def test_a_first_subscriber_is_never_taken_for_a_second_row_of_the_header(loader):
    table = loader.read("id,plan,,fee\na,basic,x,\nb,plus,y,2\nc,plus,y,3")
    assert table["id"] == [*"abc"]


def test_a_first_line_may_declare_the_delimiter(loader):
    assert loader.read("sep=~\r\nid~x\r\na~1,5\r\nb~2,25\r\n")["x"] == [1.5, 2.25]
    loader.refuses("line 4: 3 fields", "sep=~\nid~x\na~1\nb~2~3\nc~1", "2026-04.csv")


def test_a_data_dictionary_is_not_the_data(loader):
    dictionary = [["column", "meaning"], ["id", "who"], ["fee", "a month's"], ["plan", "its name"]]
    data = [["id", "fee", "plan"], ["a", 1, "x"], ["b", 2, "y"]]
    assert loader.read(workbook({"Dictionary": dictionary, "Data": data}), "2026-03.xlsx")["fee"] == [1, 2]


@pytest.mark.parametrize("rows_before", [1, 500])
def test_a_long_cell_is_refused_with_its_place(loader, rows_before):
    columns = {"id": [f"s{row}" for row in range(rows_before + 1)], "note": [*"x" * rows_before, "y" * 2**20]}
    message = r"column 2 \('note'\): a cell has 1,048,576 bytes, and the limit for a cell is 100,000"
    loader.refuses(f"line {rows_before + 2}, {message}", pd.DataFrame(columns).to_csv(index=False))
    loader.refuses(f"row {rows_before + 1}, {message}", parquet(columns), "a.parquet")


def test_a_long_cell_that_parquet_repeats_is_refused_before_it_fills_the_memory(loader):
    notes = pa.DictionaryArray.from_arrays(np.zeros(40_000, dtype="int32"), ["y" * 2**20])
    loader.refuses("row 1, column 2", parquet({"id": np.arange(40_000), "note": notes}), "a.parquet")


def test_a_placeholder_is_pointed_out_and_can_be_declared_missing(loader):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"id": range(1000), "allowance": random.choice([8, 20, 1000], 1000)})
    frame["days"] = np.where(
        frame.id < 170, random.integers(15_880, 15_950, 1000), random.integers(0, 2100, 1000)
    )
    frame["score"] = np.where(frame.id < 30, -999, random.integers(0, 5000, 1000))
    frame["bytes"] = random.lognormal(10, 2, 1000).round()
    loader.load(frame.to_csv(index=False))
    found = {column: notice for (kind, column), notice in loader.notices().items() if "placeholder" in kind}
    assert found.keys() == {"days"} and str(found["days"]).endswith("There are such values in 'score' too.")
    assert "170 values" in str(found["days"]) and "`days: [null, 8000]`" in str(found["days"])

    loader.set(ranges={"Days": [None, 8000], "score": [-500, None]}).load(frame.to_csv(index=False))
    assert [loader.table()[name].count(None) for name in ("days", "score")] == [170, 30]
    assert not loader.notices()
    with pytest.raises(InputError, match="names 'dais'"):
        loader.set(ranges={"dais": [0, 1]}).contract.check_ranges()
