import csv
import zipfile

import duckdb
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook

from c45core.engine.queries import literal
from c45core.errors import InputError
from c45core.ingest.id_lists import id_column, list_parts
from c45core.scores.writers import write_table
from tests.queries import sql

FORMULAS = ["=1+1", "+cmd|' /c calc'!A0", "-2+3", "@SUM(A1)", "\t=1", " =1"]
TEXTS = [
    "+8613800000000",
    "007",
    "12345678901234567890",
    "12E3",
    '离网, "是"\n否',
    "https://example.org",
    "{=1}",
]
SELECT = f"""
    select unnest([{", ".join(map(literal, FORMULAS + TEXTS))}]) as id,
        -0.25::double as p, null::varchar as note
    -- a last line that is a comment"""
HEADERS = ["=用户, 号", "p", "note"]


def test_csv_keeps_formulas_as_text_and_ids_exact(db, tmp_path):
    path = tmp_path / "new folder" / "it's.csv"
    assert write_table(db, path, SELECT, HEADERS[0]) == 13
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["'=用户, 号", "p", "note"]
    assert rows == [[text, "-0.25", ""] for text in [*(f"'{formula}" for formula in FORMULAS), *TEXTS]]


@pytest.mark.parametrize("rows", [8, 10])
def test_a_csv_in_parts_equals_one_written_at_once(db, tmp_path, monkeypatch, rows):
    select = f"select '=' || rank as id, rank from range({rows}, 0, -1) as ranks (rank) order by rank"
    write_table(db, tmp_path / "whole.csv", select)
    monkeypatch.setattr("c45core.scores.writers.CSV_ROWS_AT_ONCE", 4)
    assert write_table(db, tmp_path / "parts.csv", select, ranks=rows) == rows
    assert (tmp_path / "parts.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert sorted(path.name for path in tmp_path.glob("*csv*")) == ["parts.csv", "whole.csv"]


def test_xlsx_holds_text_and_no_formula(db, tmp_path):
    write_table(db, tmp_path / "a.XLSX", SELECT, HEADERS[0])
    header, *rows = CalamineWorkbook.from_path(tmp_path / "a.XLSX").get_sheet_by_index(0).to_python()
    assert (header, rows) == (HEADERS, [[text, -0.25, ""] for text in FORMULAS + TEXTS])
    with zipfile.ZipFile(tmp_path / "a.XLSX") as archive:
        assert b"<f" not in archive.read("xl/worksheets/sheet1.xml")


def test_parquet_is_left_as_it_is(db, tmp_path):
    write_table(db, tmp_path / "a.parquet", SELECT, HEADERS[0])
    assert pq.read_table(tmp_path / "a.parquet")[HEADERS[0]].to_pylist() == FORMULAS + TEXTS


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_the_order_is_kept(db, tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    write_table(db, path, "select range as n from range(400000) order by n desc")
    assert sql(db, f"from {literal(str(path))}")["n"].tolist() == list(range(400_000))[::-1]


def test_no_rows_give_a_header(db, tmp_path):
    assert write_table(db, tmp_path / "a.csv", "select 1 as n where false") == 0
    assert (tmp_path / "a.csv").read_text(encoding="utf-8-sig") == "n\n"


@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
def test_a_failure_leaves_the_old_file(db, tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    path.write_text("old")
    with pytest.raises(duckdb.Error, match="broken"):
        write_table(db, path, "select if(range < 9000, 'x', error('broken')) from range(10000)")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "old")]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.xlsx", "1,048,575 rows"),
        ("a.json", "ends in .csv"),
        ("file/a.csv", "folders in that path is a file"),
    ],
)
def test_what_cannot_be_written_is_refused(db, tmp_path, name, message):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=message):
        write_table(db, tmp_path / name, "from range(1048576)")


@pytest.mark.parametrize("name", ["rank", "Month"])
def test_an_id_named_like_another_column_is_renamed_and_reads_back(loader, name):
    select = "select 'a7' as subscriber_id, '2026-03' as month, 1 as rank"
    for suffix in ("csv", "xlsx", "parquet"):
        write_table(loader.db, path := loader.folder / f"targets.{suffix}", select, name)
        with list_parts(loader.db, path, loader.set(id=name).contract) as (part,):
            assert list(part.fields) == [f"extract_{name}", "month", "rank"]
            assert id_column(part, loader.contract) == f"extract_{name}"
