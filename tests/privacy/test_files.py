"""Each form of file loses the erased subscribers' rows, keeps all others, and can still be read."""

import bz2
import gzip
import io
import lzma
import zipfile
from datetime import date

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from c45core.ingest.schema_inference import SchemaInferrer
from c45core.privacy import text_files
from c45core.privacy.files import FileEraser, encodings_of
from c45core.privacy.ids import ErasedIds
from c45core.warehouse.contract import Contract
from c45core.warehouse.erased import stand_in
from tests.privacy.traces import contents, holds

KEY, GONE = "key", "AB-1002"
STAND_IN = stand_in(KEY, GONE)
BEFORE = "id,payer,fee\nAB-1001,AB-1002,5\nAB-1002,AB-1002,6\nAB-10020,,7\nAB-1002-2,,8\n"
AFTER = f"id,payer,fee\nAB-1001,{STAND_IN},5\nAB-10020,,7\nAB-1002-2,,8\n"


@pytest.fixture
def erase(tmp_path):
    def erase(name, data, ids=(GONE,), **settings):
        contract, path = Contract(**{"id": "id"} | settings), tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        eraser = FileEraser(ErasedIds(frozenset(ids), KEY, encodings_of(contract)), contract, tmp_path)
        eraser.erase(path)
        return path.read_bytes(), eraser.result.not_reached.get(path)

    return erase


def zipped(**members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name.replace("_", "."), data)
    return packed.getvalue()


PACKERS = {
    "a.csv": bytes,
    "000000_0": bytes,
    "a.csv.gz": gzip.compress,
    "misnamed.csv": gzip.compress,
    "a.csv.bz2": bz2.compress,
    "a.csv.xz": lzma.compress,
    "a.csv.zst": lambda data: pa.compress(data, "zstd", asbytes=True),
    "a.csv.lz4": lambda data: pa.compress(data, "lz4", asbytes=True),
    "a.zip": lambda data: zipped(a_csv=data),
    "b.zip": lambda data: zipped(a_csv_gz=gzip.compress(data)),
}


@pytest.mark.parametrize("name", PACKERS)
def test_text_keeps_its_packing_and_the_other_rows(erase, name):
    packed = PACKERS[name](BEFORE.encode())
    after, obstacle = erase(name, packed)
    assert ([*contents(after)][-1], after[:2], obstacle) == (AFTER.encode(), packed[:2], None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "gb18030"])
def test_text_keeps_its_encoding_and_line_ends(erase, encoding):
    rows = ["用户编号;备注\r\n", "用户1;甲\r\n", "用户2;乙\r\n", "共 2 条记录\r\n"]
    after, obstacle = erase("a.csv", "".join(rows).encode(encoding), ["用户1"], id="用户编号")
    assert (after, obstacle) == (f"{rows[0]}{rows[2]}共 1 条记录\r\n".encode(encoding), None)


CASES = {
    "a short id counts only in the column of ids": ("fee,id\n12,7\n7,12\n12,120\n", "fee,id\n12,7\n12,120\n"),
    "titles, padding, quotes": ('Export\n\nfee|ID\n1|" 12 "\n2|13\n3|="12"\n', "Export\n\nfee|ID\n2|13\n"),
    "line breaks in cells": ('id,note\n12,"a\nb"\n13,"c\n12"\n14,d\n', 'id,note\n13,"c\n12"\n14,d\n'),
    "a quote that opens no cell": ('id,note\n12,5" disk\n13,3" disk\n', 'id,note\n13,3" disk\n'),
    "a quote that is not closed": ('id,note\n12,"a\n13,b\n14,c\n', "id,note\n13,b\n14,c\n"),
    "a footer": ("id,fee\n12,1\n13,2\n\n2 rows selected.\n", "id,fee\n13,2\n\n1 rows selected.\n"),
    "a list without a header": ("12\n13", "13"),
    "a list that has nobody left": ("12\n", "id\n"),
    "our own output": ("\ufeffextract_id,id\n12,1\n13,12\n", "\ufeffextract_id,id\n13,12\n"),
}


@pytest.mark.parametrize("case", CASES)
def test_layouts_of_text(erase, case):
    before, after = CASES[case]
    assert erase("a.csv", before, ["12"]) == (after.encode(), None)


def test_a_row_may_span_two_blocks(erase, monkeypatch):
    monkeypatch.setattr(text_files, "BLOCK_CHARACTERS", 50)
    rows = {str(number): f'{number},"first\nsecond\nthird"\n' for number in range(300)}
    gone = [*rows][::7]
    after, _ = erase("a.csv", "id,note\n" + "".join(rows.values()), gone)
    assert after.decode() == "id,note\n" + "".join(row for id, row in rows.items() if id not in gone)


def test_a_log_has_its_own_column_of_ids(erase):
    logs = {"calls": {"id": "caller", "time": "day"}}
    after = erase("events/calls/a.csv", "id,caller\n12,5\n6,12\n", ["12"], logs=logs)
    assert after == (b"id,caller\n12,5\n", None)


def test_without_a_column_of_ids_only_a_distinctive_id_finds_its_row(erase):
    assert erase("a.csv", f"who,fee\n{GONE},1\nx,2\n") == (b"who,fee\nx,2\n", None)
    assert erase("a.csv", "who,fee\n12,1\n", ["12"]) == (b"who,fee\n12,1\n", "unclear")


@pytest.mark.parametrize(
    ("name", "data", "obstacle"),
    [
        ("a.json", f'{{"id": "{GONE}", "fee": 5}}\n'.encode(), "unclear"),
        ("b.json", f'{{"id": "{GONE}"}}\n'.encode(), "unclear"),
        ("a.csv.gz", gzip.compress(BEFORE.encode())[:-12], "unsearchable"),
        ("a.orc", b"ORC\x00\x00\x00\x00\x00\x01", "unsearchable"),
        ("a.xlsx", b"no workbook", "unsearchable"),
        ("a.parquet", b"PAR1", "unsearchable"),
        ("a.zip", zipped(a_orc=b"ORC\x00\x00\x00\x00\x00\x01"), "unclear"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_what_cannot_be_cleaned_is_named_and_left_whole(erase, name, data, obstacle):
    assert erase(name, data) == (data, obstacle)


def test_a_reason_for_rejection_loses_the_line_that_quotes_a_row(erase):
    after, _ = erase("why.txt", f"Line 3 has too many fields.\nIt reads: {GONE},Smith,5\n")
    assert after.startswith(b"Line 3 has") and not holds(after, [GONE, "Smith"])


def test_parquet_keeps_its_types(erase):
    gone, day = 13800000002, date(2026, 1, 31)
    columns = {"id": [gone - 1, gone], "payer": [float(gone)] * 2, "day": [day] * 2}
    table = pa.table(columns | {"note": pa.array([f"see {gone}", None]).dictionary_encode()})
    pq.write_table(table, packed := io.BytesIO())
    after, obstacle = erase("part-0", packed.getvalue(), [str(gone)])
    other, read = stand_in(KEY, str(gone)), pq.read_table(io.BytesIO(after))
    assert read.to_pylist() == [{"id": gone - 1, "payer": float(other), "day": day, "note": f"see {other}"}]
    assert (read.schema, obstacle) == (table.schema, None)


def test_a_workbook_reads_as_before_without_the_row(erase, tmp_path):
    rows = [["Export"], [], ["id", "day", "fee"], ["007", date(2026, 1, 2), 1.5], [GONE, date(2026, 1, 3), 2]]
    with xlsxwriter.Workbook(packed := io.BytesIO(), {"default_date_format": "yyyy-mm-dd"}) as workbook:
        for sheet in (workbook.add_worksheet("now"), hidden := workbook.add_worksheet("old")):
            for line, row in enumerate([*rows, ["2 rows selected."]]):
                sheet.write_row(line, 0, row)
        hidden.hide()
    after, obstacle = erase("a.xlsx", packed.getvalue())
    assert not holds(after, [GONE]) and obstacle is None
    (part,) = SchemaInferrer(tmp_path).parts(tmp_path / "a.xlsx", Contract(id="id"))
    assert pd.read_parquet(part.path).to_numpy().tolist() == [[4, "007", "2026-01-02", "1.5"]]
