"""Times with zones, INT96 and SAS dates, in logs, month columns and attributes."""

from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pytest

from c45core.errors import InputError
from tests.reading.lakes import parquet, read_log, stored

# One instant, which is 04:30:15 on 1 April in Shanghai.
ZONED = [
    "2026-03-31T20:30:15Z",
    "2026-03-31 20:30:15.000000Z",
    "2026-03-31 20:30:15 UTC",
    "2026-03-31 20:30:15+00",
    "2026-04-01T02:00:15+05:30",
    "2026-03-31 20:30:15 +0000 UTC",
    "2026-03-31 16:30:15 -0400 EDT m=+0.001",
    "2026-03-31T20:30:15Z[UTC]",
    "2026-03-31T22:30:15+02:00[Europe/Berlin]",
    "2026-03-31 16:30:15 America/New_York",
    "2026-03-31 17:30:15 America/Argentina/Buenos_Aires",
    "31-MAR-26 08.30.15.000000 PM +00:00",
    "31-MAR-26 04.30.15.000000000 PM AMERICA/NEW_YORK",
    "01-APR-26 12.30.15 AM +04:00",
    "Tue, 31 Mar 2026 20:30:15 GMT",
    "Tue Mar 31 2026 22:30:15 GMT+0200 (Central European Summer Time)",
    "31/Mar/2026:20:30:15 +0000",
    "2026/03/31 21:30:15 UTC+1",
    "20260331T203015Z",
]
LOCAL = [
    "2026-04-01 04:30:15",
    "2026-04-01 04:30:15 CST",
    "2026-04-01 04:30:15 Asia/Shanghai",
    "2026/4/1 上午4:30:15",
    "01APR2026:04:30:15",
    "01APR26:04:30:15.000",
    "20260401043015",
]


def log(times):
    return "id,at\n" + "".join(f'{place},"{time}"\n' for place, time in enumerate(times))


def test_every_form_of_an_instant_falls_on_the_workspaces_day(loader):
    loader.write(log(ZONED + LOCAL), "log.csv")
    rows = read_log(loader, "log.csv", zone="Asia/Shanghai")[1]
    found = {
        (ZONED + LOCAL)[int(row.id)]: row.day + timedelta(microseconds=row.time) for row in rows.itertuples()
    }
    assert found == dict.fromkeys(ZONED + LOCAL, datetime(2026, 4, 1, 4, 30, 15))


@pytest.mark.parametrize(
    ("time", "message"),
    [
        ("2026-03-31 16:30:15 EDT", "line 3, column 'at': the time is in EDT"),
        ("2026-03-31 16:30:15 Mars/Olympus", "line 3, column 'at'"),
        ("03/04/2026 16:30:15 +00:00", "line 3, column 'at'"),
    ],
)
def test_a_time_whose_day_is_in_doubt_is_refused(loader, time, message):
    loader.write(log([ZONED[0], time]), "log.csv")
    with pytest.raises(InputError, match=message):
        read_log(loader, "log.csv", zone="Asia/Shanghai")


@pytest.mark.parametrize("ids", [["a"], [1.0]], ids=["read in place", "read as text"])
@pytest.mark.parametrize(("int96", "day"), [(True, "2026-04-01"), (False, "2026-03-31")])
def test_int96_times_are_in_utc_and_others_without_a_zone_are_local(loader, ids, int96, day):
    loader.write(parquet({"id": ids, "at": [datetime(2026, 3, 31, 20, 30)]}, int96), "log.parquet")
    assert f"{read_log(loader, 'log.parquet', zone='Asia/Shanghai')[1].day[0]:%F}" == day


def test_int96_dates_keep_their_century(loader):
    ends = [datetime(9999, 12, 31), datetime(1600, 1, 1), datetime(2026, 3, 21)]
    table = loader.read(parquet({"id": [1, 2, 3], "ends": ends}, int96=True), "2026-03.parquet")
    assert table["ends"] == [(datetime(2026, 3, 31) - end).days for end in ends]


@pytest.mark.slow
def test_a_month_column_of_timestamps_follows_the_zone(loader):
    times = [datetime(2026, 3, 31, 15, 59, tzinfo=UTC), datetime(2026, 3, 31, 16, tzinfo=UTC)]
    columns = {"id": [1, 2], "snapshot_date": pa.array(times), "fee": [3, 4]}
    loader.write(parquet(columns), "typed.parquet")
    loader.write(parquet(columns, int96=True), "int96.parquet")
    loader.write("id,snapshot_date,fee\n1,2026-03-31T15:59Z,3\n2,2026-03-31 16:00:00 UTC,4\n", "text.csv")
    for name in ("typed.parquet", "int96.parquet", "text.csv"):
        assert stored(loader, name, zone="Asia/Shanghai") == {"2026-03": 1, "2026-04": 1}
        assert loader.table()["fee"] == [3, 4]


@pytest.mark.parametrize(
    ("cell", "zone", "month"),
    [
        ("2026-04-01T03:00:00Z", "America/New_York", "2026-03"),
        ("2026-04-01 00:00:00.000000Z", "America/New_York", "2026-04"),
        ("2026-04-01T01:00:00+08:00", "UTC", "2026-04"),
        ("31MAR2026", "UTC", "2026-03"),
    ],
)
def test_a_date_at_midnight_and_a_time_under_the_default_zone_keep_their_month(loader, cell, zone, month):
    assert stored(loader, loader.write(f"id,month\n1,{cell}\n", "base.csv"), zone=zone) == {month: 1}


def test_sas_dates(loader):
    cells = ["21MAR2026", "1feb26", "21MAR2026:23:59:00", "FEB2026"]
    assert loader.column(cells) == [10, 58, 10, 58]
    assert (loader.contract.columns, loader.last.warnings) == ({"x": "date"}, [])


def test_codes_that_resemble_sas_dates_stay_text(loader):
    codes = ["12ABC2026", "MAR26", "45MAR2026"]
    assert loader.column(codes) == codes
