"""Every data file of a folder is read with what its folders say of it, or the load is refused."""

import bz2
import gzip
import lzma
from datetime import datetime

import pyarrow as pa
import pytest

from c45core.errors import InputError
from c45core.reading.partitions import month_in_path
from c45core.warehouse.contract import source_of
from tests.reading.lakes import parquet, read_log, stored
from tests.reading.test_sources import zipped

NORTH, SOUTH = b"id,fee\n1,10\n2,20\n", b"id,fee\n3,30\n"
PACKED = {
    "south.csv.bz2": bz2.compress(SOUTH),
    "south.csv.xz": lzma.compress(SOUTH),
    "south.csv.zst": pa.compress(SOUTH, "zstd", asbytes=True),
    "south.csv.lz4": pa.compress(SOUTH, "lz4", asbytes=True),
    "000001_0": gzip.compress(SOUTH),
}
SOUTH_PARQUET = parquet({"id": [3], "fee": [30]})
PLAIN = {
    "part-00001": SOUTH,
    "south.dat": SOUTH,
    "south.xlsx.csv": SOUTH,
    "000000_0": SOUTH_PARQUET,
    "part-0.c000": SOUTH_PARQUET,
    "south.parquet.gzip": SOUTH_PARQUET,
}


@pytest.mark.parametrize("name", PACKED | PLAIN)
def test_a_part_is_read_whatever_its_packing_and_suffix(loader, name):
    loader.write(NORTH, "2026-03/north.csv")
    loader.write((PACKED | PLAIN)[name], f"2026-03/{name}")
    assert stored(loader, "2026-03") == {"2026-03": 3}
    assert (sorted(loader.table()["fee"]), loader.last.warnings) == ([10, 20, 30], [])


@pytest.mark.parametrize("name", PACKED)
def test_a_packed_part_that_is_cut_short_is_refused(loader, name):
    loader.refuses("damaged", PACKED[name][:-6], name)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("south.xls", b"\xd0\xcf\x11\xe0", "south.xls: this kind of file cannot be read"),
        ("south.json.gz", gzip.compress(b"{}"), "south.json.gz: this kind of file cannot be read"),
        ("000000_0", b"ORC\x11\x00", "000000_0: this kind of file cannot be read"),
        ("south.csv.part", SOUTH, "south.csv.part may be a part"),
        ("north.csv.bak", NORTH, "north.csv.bak may be a part"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_part_that_cannot_be_read_stops_the_load(loader, name, content, message):
    loader.write(NORTH, "2026-03/north.csv")
    loader.refuses(message, loader.write(content, f"2026-03/{name}").parent)
    loader.refuses(message, zipped({"north.csv": NORTH, name: content}), "2026-03.zip")


def test_documents_are_skipped_and_reported(loader):
    for name in ("_SUCCESS", ".north.csv.crc", "_temporary/0/a.csv", "_old.csv", "manifest", "notes.pdf"):
        loader.write("x", f"2026-03/{name}")
    loader.write(NORTH, "2026-03/north.csv")
    assert stored(loader, "2026-03") == {"2026-03": 2}
    assert "_old.csv, _temporary/0/a.csv, manifest, notes.pdf." in str(loader.notices()["other_files", None])


def test_links_are_followed_and_a_broken_one_is_refused(loader):
    folder = loader.write(NORTH, "2026-03/north.csv").parent
    south = loader.write(SOUTH, "elsewhere/south.csv")
    (folder / "south").symlink_to(south.parent)
    assert stored(loader, "2026-03") == {"2026-03": 3}
    (folder / "west.csv").symlink_to(loader.folder / "nothing.csv")
    loader.refuses("west.csv cannot be opened", folder)


@pytest.mark.parametrize(
    ("path", "month"),
    [
        ("month=2026-03/20260402_101530_00012_abcde.parquet", "2026-03"),
        ("2026-03/20260402_101530_00012_abcde", "2026-03"),
        ("out/20260402_101530_00012_abcde", None),
        ("2026-03/export_2026-04-02.csv", "2026-03"),
        ("base_2026-03/export_20260430_101530.csv", "2026-03"),
        ("month=2026-03/load_date=2026-04-02/a.csv", "2026-03"),
        ("month=202603/export_2026-04.csv", "2026-03"),
        ("dt=2026-03-31/export_20260402.csv", "2026-03"),
        ("dt=2026-04-02/base_2026-03.csv", "2026-03"),
        ("year=2026/month=3/day=31/a.csv", "2026-03"),
        ("base/2026/03/a.csv", "2026-03"),
        ("backup_2026-04/base_2026-03-01.csv", "2026-03"),
        ("since_2026-01/base_2026-03-31.csv", "2026-03"),
        ("2026-01_to_2026-06/base_2026-03-01.csv", "2026-03"),
        ("base_31MAR2026.csv", "2026-03"),
    ],
)
def test_the_month_of_the_data_goes_before_the_day_of_export(path, month):
    assert month_in_path(path.split("/")[::-1]) == month


def test_a_partition_that_contradicts_its_folder_is_refused():
    with pytest.raises(InputError, match="signup=2020-01 says 2020-01"):
        month_in_path(["a.csv", "signup=2020-01", "base_2026-03"])


REGIONS = {"North": "North", "S%C3%A3o Paulo%2FEast": "São Paulo/East", "__HIVE_DEFAULT_PARTITION__": None}
PARTITIONED = {
    f"year=2026/month={month}/region={region}/part-0.parquet": parquet({"id": [place], "fee": [int(month)]})
    for month in ("02", "03")
    for place, region in enumerate(REGIONS)
}


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.slow
def test_partition_folders_give_months_and_columns(loader, is_zipped):
    for name, content in {"lake.zip": zipped(PARTITIONED)}.items() if is_zipped else PARTITIONED.items():
        loader.write(content, f"lake/{name}")
    assert stored(loader, "lake") == {"2026-02": 3, "2026-03": 3}
    assert loader.contract.columns == {"fee": "number", "region": "category"}
    assert loader.table()["region"] == [*REGIONS.values()] * 2


@pytest.mark.parametrize("month_column", [None, "month", "year,month"])
@pytest.mark.parametrize("pattern", ["", "*", "*/*.parquet"])
def test_partitions_above_the_given_path_count_too(loader, month_column, pattern):
    for name, content in PARTITIONED.items():
        loader.write(content, name)
    march = loader.folder / "year=2026/month=03"
    sources = sorted(march.glob(pattern)) if pattern else [march]
    assert stored(loader.set(month_column=month_column), *sources) == {"2026-03": 3}
    assert loader.contract.columns == {"fee": "number", "region": "category"}


def test_a_fault_in_a_partition_is_placed_in_its_own_file(loader):
    loader.write("id,fee\n1,5\n2,6\n", "2026-03/region=North/a.csv")
    folder = loader.write("id,fee\n3,5\n4,6\n1,7\n", "2026-03/region=South/a.csv").parents[1]
    loader.refuses("region=North/a.csv, line 2 and 2026-03/region=South/a.csv, line 4\\.", folder)


def test_a_files_own_column_wins_and_the_month_flag_overrides_a_day(loader):
    loader.write("id,Region\n1,West\n", "dt=2026-04-02/region=W/a.csv")
    assert stored(loader, "dt=2026-04-02", month="2026-03") == {"2026-03": 1}
    assert loader.table() == {"id": ["1"], "label": [None], "Region": ["West"]}


def events(day, **columns):
    return {"id": ["a", "b"], "at": [datetime(2026, 3, day, 9)] * 2, "amount": [1, 2], **columns}


@pytest.mark.slow
def test_a_log_in_partition_folders(loader):
    for day in (1, 2):
        loader.write(parquet(events(day)), f"days/year=2026/month=03/day={day}/000000_0")
        loader.write(parquet(events(day)), f"channels/dt=2026-03-0{day}/channel=c{day}/a.parquet")
        loader.write("id,amount\na,1\nb,2\n", f"untimed/dt=2026-03-0{day}/a.csv")
    for folder, time, columns in [
        ("days", "at", ["amount"]),
        ("channels", "at", ["amount", "channel"]),
        ("untimed", "dt", ["amount"]),
    ]:
        described, rows = read_log(loader, folder, time=time)
        assert [column.name for column in described.columns] == columns
        assert rows.groupby(rows.day.dt.day)[source_of("amount")].sum().to_dict() == {1: 3, 2: 3}


def test_a_logs_packed_part_is_not_dropped_beside_parquet(loader):
    loader.write(parquet(events(1)), "log/a.parquet")
    loader.write(bz2.compress(b"id,at,amount\nc,2026-03-02,4\n"), "log/b.csv.bz2")
    assert read_log(loader, "log")[1][source_of("amount")].sum() == 7


@pytest.mark.parametrize(
    ("kind", "marker"),
    [
        ("Delta", "_delta_log/00000000000000000000.json"),
        ("Iceberg", "metadata/v1.metadata.json"),
        ("Hudi", ".hoodie/hoodie.properties"),
    ],
)
def test_a_table_format_is_refused_by_name_however_it_is_given(loader, kind, marker):
    files = {
        marker: "{}",
        "data/dt=1/old.parquet": parquet(events(1)),
        "data/dt=1/new.parquet": parquet(events(1)),
    }
    for name, content in files.items():
        loader.write(content, f"lake/table/{name}")
    loader.write(zipped(files), "table.zip")
    for source in (
        "lake",
        "lake/table",
        "lake/table/data/dt=1",
        "lake/table/data/dt=1/old.parquet",
        "table.zip",
    ):
        loader.refuses(kind, loader.folder / source)
        with pytest.raises(InputError, match=kind):
            read_log(loader, source)
