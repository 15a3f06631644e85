"""Archives, folders, Parquet, workbooks and databases."""

import gzip
import io
import sqlite3
import zipfile
from contextlib import closing
from datetime import date, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import sqlalchemy as sa
import xlsxwriter

from c45core.data.databases import PASSWORD_VARIABLE, DatabaseSource, check_url
from c45core.errors import InputError
from c45core.reading.databases import read_database
from c45core.reading.limits import ALWAYS_UNPACKED_BYTES
from tests import queries

NORTH, SOUTH = "id,fee,churn\n1,1.5,Yes\n", "churn;id;FEE\nNo;2;2,5\n"
BOTH = {"id": ["1", "2"], "label": [1, 0], "fee": [1.5, 2.5]}


@pytest.fixture
def loader(loader):
    return loader.set(label="churn")


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(sheets, first_row=0, first_column=0):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "yyyy-mm-dd", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for position, row in enumerate(rows):
                sheet.write_row(first_row + position, first_column, row)
    return content.getvalue()


def parquet(columns):
    content = io.BytesIO()
    pq.write_table(pa.table(columns), content)
    return content.getvalue()


def names(loader):
    return [load.snapshot.name for load in loader.last.loads]


def test_gzip(loader):
    assert loader.read(gzip.compress(f"{NORTH}2,2.5,No\n".encode()), "extract.TSV.GZ") == BOTH
    assert names(loader) == ["extract"]


def test_a_zip_holds_parts(loader):
    members = {"north.csv": NORTH, "south.csv": SOUTH, "__MACOSX/._north.csv": "\0", "README.txt": "Hello"}
    assert loader.read(zipped(members), "2026-03.zip") == BOTH
    assert names(loader) == ["2026-03"]


def test_a_folder_holds_parts_and_may_name_their_month(loader):
    for name, text in {
        "a.csv": NORTH,
        "b.csv": SOUTH,
        "c.csv": "id,fee,churn\n",
        "~$a.xlsx": "",
        "_SUCCESS": "",
    }.items():
        loader.write(text, f"base [1]/month=2026-03/{name}")
    loader.ingest(loader.folder / "base [1]")
    assert (loader.table(), names(loader)) == (BOTH, ["2026-03"])
    assert list(loader.notices()) == [("empty_part", None)]


def test_rows_without_ids_are_numbered_through_the_parts(loader):
    loader.set(id=None).ingest(loader.write(NORTH, "2026-03 a.csv"), loader.write(SOUTH, "2026-03 b.csv"))
    assert queries.rows(loader.db, "select list(id) from snapshot_1") == [(["1", "2"],)]


def test_undated_files_are_snapshots_of_their_own(loader):
    loader.ingest(loader.write(f"{NORTH}2,2,No\n", "past.csv"), loader.write("id,fee\n1,3\n", "current.csv"))
    assert names(loader) == ["past", "current"]


@pytest.mark.parametrize(
    ("south", "message"),
    [
        ("id,churn\n2,No\n", "lacks these columns: fee"),
        ("id,fee,churn\n1,2,No\n", "a.csv, line 2 and .*b.csv, line 2"),
    ],
)
def test_parts_must_fit_together(loader, south, message):
    loader.refuses(message, zipped({"a.csv": NORTH, "b.csv": south}), "2026-03.zip")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv.gz", gzip.compress(NORTH.encode())[:-12], "damaged"),
        ("a.zip", zipped({"a.csv": NORTH})[:-30], "damaged"),
        ("a.zip", zipped({"a.pdf": "x"}), "holds no CSV"),
        ("a.zip", zipped({"a.csv": "x" * (ALWAYS_UNPACKED_BYTES + 1)}), "times its size"),
        ("a.parquet", b"PAR1 and no more", "not a Parquet file"),
        ("a.xlsx", NORTH.encode(), "not an xlsx workbook"),
        ("a.xlsx", zipped({"a.txt": "x"}), "not an xlsx workbook"),
        ("a.xls", b"\xd0\xcf", "Save the table as"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_files_are_refused(loader, name, content, message):
    loader.refuses(message, content, name)


def test_a_missing_file_and_an_empty_folder(loader):
    loader.refuses("There is no file", loader.folder / "nothing.csv")
    loader.refuses("holds no data file", loader.folder)


TYPED = {
    "id": ["13800000000", "13800000001"],
    "label": [1, 0],
    "fee": [1.234, None],
    "joined": [10, 58],
    "paperless": ["true", "false"],
    "code": ["007", "12"],
}
TYPED_ROWS = [
    ["id", "churn", "fee", "joined", "paperless", "code"],
    [13800000000, True, 1.234, datetime(2026, 3, 21, 9, 30), True, "007"],
    [13800000001, False, None, date(2026, 2, 1), False, "12"],
]


@pytest.mark.parametrize("fee", [pa.float64(), pa.float32(), pa.decimal128(9, 3)])
def test_typed_parquet_is_not_read_by_the_decimal_setting(loader, fee):
    columns = {
        "id": [13800000000.0, 13800000001.0],
        "churn": [True, False],
        "fee": pa.array(["1.234", None]).cast(fee),
        "joined": [datetime(2026, 3, 21, 9, 30), datetime(2026, 2, 1)],
        "paperless": [True, False],
        "code": pa.array(["007", "12"]).dictionary_encode(),
    }
    assert loader.set(reading={"decimal": ","}).read(parquet(columns), "2026-03.parquet") == TYPED


def test_a_workbook_with_a_title_and_an_offset(loader):
    content = workbook({"Data": [["March"], [], *TYPED_ROWS]}, first_row=2, first_column=1)
    assert loader.set(reading={"decimal": ","}).read(content, "2026-03.xlsx") == TYPED
    doubled = workbook({"Data": [*TYPED_ROWS, TYPED_ROWS[1]]}, first_row=2, first_column=1)
    loader.refuses("row 4 and .*row 6\\.", doubled, "2026-04.xlsx")


def test_an_id_that_excel_rounded_is_refused(loader):
    content = workbook({"Data": [["id", "churn"], [1, 1], [8.9860012345678901e19, 0]]})
    loader.refuses("row 3: .*lost digits", content, "a.xlsx")


def test_the_sheet_with_the_extract_is_found(loader):
    content = workbook({"Notes": [["About", "this"]], "Blank": [], "Data": TYPED_ROWS})
    assert loader.read(content, "2026-03.xlsx") == TYPED


def test_equally_likely_sheets_need_the_setting(loader):
    content = workbook({"Feb": [["id", "churn"], [1, 1], [2, 0]], "Mar": TYPED_ROWS})
    loader.refuses("`--sheet` one of: Feb, Mar", content, "2026-03.xlsx")
    loader.set(reading={"sheet": "Apr"}).refuses("no sheet 'Apr'", content, "2026-03.xlsx")
    for sheet in ("mar", 2):
        assert loader.set(reading={"sheet": sheet}).read(content, "2026-03.xlsx") == TYPED


def test_a_stray_cell_far_from_the_table_is_refused_before_it_fills_the_memory(loader):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "id")
        sheet.write(1_000_000, 1_500, "x")
    loader.refuses("stray cell", content.getvalue(), "a.xlsx")


def test_sqlite(loader):
    path = loader.folder / "billing.db"
    loader.refuses("no SQLite file", DatabaseSource(url=f"sqlite:///{path}", table="base"))
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(
            "create table base_202603 (id, fee, churn);"
            "insert into base_202603 values (1, 1.5, 1), ('2', '2.5', 0)"
        )
    loader.ingest(DatabaseSource(url=f"sqlite:///{path}", table="base_202603"))
    assert (loader.table(), names(loader)) == (BOTH, ["2026-03"])
    error = loader.refuses(
        "Could not read", DatabaseSource(url=f"sqlite:///{path}", query="select * from absent")
    )
    assert "no such table" in error.__notes__[0]


@pytest.mark.slow
def test_a_postgres_table(loader, postgres, postgres_url):
    with sa.create_engine(postgres_url, poolclass=sa.NullPool).begin() as connection:
        connection.exec_driver_sql(
            """create schema billing;
            create table billing."Base" (
                id numeric(20), churn boolean, fee numeric(9, 3),
                joined timestamp, paperless boolean, code char(5)
            );
            insert into billing."Base" values
                (13800000000, true, 1.234, '2026-03-21 09:30', true, '007'),
                (13800000001, false, null, '2026-02-01', false, '12')"""
        )
    loader.ingest(DatabaseSource(url=postgres, table="billing.Base"), month="2026-03")
    assert loader.table() == TYPED
    assert sa.make_url(postgres_url).password not in repr((loader.state(), loader.last))


@pytest.mark.slow
def test_a_postgres_query_is_streamed(loader, postgres):
    # Fetched whole, this would fail at once.
    failing_late = "select n as id, 1 / (200000 - n) as x from generate_series(1, 200000) as n"
    with read_database(DatabaseSource(url=postgres, query=failing_late)) as sheet:
        assert next(sheet.batches).lines[0] == 1
    query = "select n::text as id, n % 2 as churn, 'a :b 5%' as note from generate_series(1, 60000) as n;"
    assert loader.ingest(DatabaseSource(url=postgres, query=query)).loads[0].snapshot.churned == 30_000
    assert loader.table()["note"][0] == "a :b 5%"


@pytest.mark.slow
def test_a_wrong_password_is_not_shown(loader, postgres, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, "not-the-password")
    error = loader.refuses(PASSWORD_VARIABLE, DatabaseSource(url=postgres, table="base"))
    assert "not-the-password" not in str(error) + error.__notes__[0]


@pytest.mark.parametrize(
    "url", ["postgresql://me:secret@host/db", "mssql://host/db?odbc_connect=UID%3Dme;PWD%3Dsecret"]
)
def test_a_url_with_a_password_is_refused(url):
    with pytest.raises(InputError, match=PASSWORD_VARIABLE):
        check_url(url)
    with pytest.raises(ValueError, match=PASSWORD_VARIABLE) as refusal:
        DatabaseSource(url=url, table="base")
    assert "secret" not in str(refusal.value)


def test_a_missing_driver_is_named(loader):
    loader.refuses("driver for nosuch", DatabaseSource(url="nosuch://", table="base"))


@pytest.mark.slow
def test_postgres_intervals_infinity_and_binary_ids(loader, postgres):
    query = """
        select * from (values
            ('\\x00ff10'::bytea, interval '36:15:00', date '2026-03-01', timestamptz '2026-03-21 12:00'),
            ('plain'::bytea, interval '7 minutes', date 'infinity', timestamptz '-infinity')
        ) as base (id, talk, ends, seen)
    """
    loader.set(label=None).ingest(DatabaseSource(url=postgres, query=query), month="2026-03")
    table = loader.table()
    assert (table["id"], table["talk"]) == (["00ff10", "plain"], [130_500, 420])
    assert (table["ends"], table["seen"]) == ([30, None], [10, None])
