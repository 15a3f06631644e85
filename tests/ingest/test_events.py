"""Loading logs: their forms, their overlaps, and what is refused."""

from datetime import date

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from c45core.errors import InputError
from c45core.ingest import event_files
from c45core.ingest.events import load_events
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.reading.parts import scratch_folder
from c45core.warehouse.contract import Contract, LogSettings, source_of
from c45core.warehouse.log_summaries import list_summaries
from c45core.warehouse.logs import list_logs
from tests.logs import purchases

pytestmark = pytest.mark.slow
EVENTS = purchases(months=4)


def days_of(store, name="buys"):
    return {str(one.day): one.events for one in list_logs(store.db)[name].days if one.events}


def refuses(store, match, events, **options):
    before = (
        store.rows("from log_days order by all"),
        store.rows("select table_name from duckdb_tables() order by all"),
    )
    with pytest.raises(InputError, match=match):
        store.load_events("buys", events, **options)
    after = (
        store.rows("from log_days order by all"),
        store.rows("select table_name from duckdb_tables() order by all"),
    )
    assert all(old.equals(new) for old, new in zip(before, after, strict=True))


@pytest.mark.parametrize(
    "time",
    [
        "2026-03-31 23:30:00",
        "2026-03-31T23:30:00.250",
        "31/03/2026 23:30",
        "3/31/2026 11:30 PM",
        "20260331",
        "20260331233000",
        "2026年3月31日 23:30",
        "31-MAR-26",
        "46112.98",
        "2026-03-31T15:30:00Z",
        "2026-04-01 00:30:00+09:00",
        "2026-04-01T00:30+0900",
        "1774971000",
        "1774971000000",
    ],
)
def test_a_time_in_any_ordinary_form_gives_its_day_in_the_workspaces_zone(store, time):
    store.load_events("buys", f"id,time\na,{time}\n", zone="Asia/Shanghai")
    assert days_of(store) == {"2026-03-31": 1}


@pytest.mark.parametrize(("zone", "day"), [("UTC", "2026-03-31"), ("Asia/Shanghai", "2026-04-01")])
def test_typed_times_with_a_zone(store, zone, day):
    events = pd.DataFrame({"id": [7], "time": pd.to_datetime(["2026-03-31 23:30Z"]), "fee": [float("nan")]})
    store.load_events("buys", events, suffix="parquet", zone=zone)
    assert days_of(store) == {day: 1}


@pytest.mark.parametrize(
    ("time", "rows"),
    [
        ("time", "time\na,2026-02\na,202603"),
        ("y,m", "y,m\na,2026,2\na,2026,3"),
        ("time", "time\na,2026-02-01\na,2026-03-01"),
    ],
)
def test_a_log_of_months_covers_them_whole(store, time, rows):
    store.contract = Contract(id="id", logs={"buys": LogSettings(id="id", time=time)})
    store.load_events("buys", f"id,{rows}")
    assert (log := list_logs(store.db)["buys"]).is_monthly and log.covers("2026-02", "2026-03")


def test_an_overlap_counts_nothing_twice_in_whatever_form_it_comes(store):
    store.load_events("buys", EVENTS.query("time < '2026-03-10'"))
    batch = store.load_events("buys", EVENTS.query("time >= '2026-02-01'")[::-1], suffix="parquet")
    assert batch.added == (EVENTS.time >= "2026-03-10").sum() < batch.events
    assert store.load_events("buys", EVENTS).added == 0
    assert len(store.rows(f"from {list_logs(store.db)['buys'].table}")) == len(EVENTS)


def test_days_that_differ_need_replace_and_only_their_months_are_summed_again(store):
    store.load_events("buys", EVENTS)
    before, late = list_summaries(store.db, "buys"), EVENTS.query("'2026-03-05' <= time < '2026-03-06'")[:1]
    refuses(store, "differs on 1 of those days.*--replace", pd.concat([EVENTS, late]))
    few = EVENTS.query("'2026-03-05' <= time < '2026-03-08'")[::20]
    refuses(store, "would lose most", few, may_replace=True)
    assert store.load_events("buys", pd.concat([EVENTS, late]), may_replace=True).replaced_days == 1
    after = list_summaries(store.db, "buys")
    assert [month for month in after if after[month] != before[month]] == ["2026-03"]
    assert sum(days_of(store).values()) == len(EVENTS) + 1


@pytest.mark.parametrize(
    ("last", "through", "counts", "note"),
    [
        ("09", None, False, "does not count yet"),
        ("29", None, True, "for the month to count"),
        ("09", "2026-03-31", True, "events from 2026-03-10 to 2026-03-31"),
    ],
)
def test_a_month_counts_once_it_is_covered_to_its_end(store, last, through, counts, note):
    batch = store.load_events("buys", EVENTS[EVENTS.time <= f"2026-03-{last} 23:59:59"], through)
    assert list_logs(store.db)["buys"].has_ended("2026-03") == counts
    assert note in " ".join(map(str, batch.notes))


def test_rows_without_an_id_and_after_through_are_counted_and_left_out(store):
    events = EVENTS.assign(id=EVENTS.id.mask(EVENTS.index % 4 == 0))
    batch = store.load_events("buys", events, "2026-03-31")
    assert (batch.through, batch.events) == (
        date(2026, 3, 31),
        events.query("time < '2026-04'").id.count(),
    )
    assert f"{events.id.isna().sum():,} rows have no id" in str(batch.notes[0])
    assert "after the day given with `--through`" in str(batch.notes[1])


@pytest.mark.parametrize("empty", [float("nan"), None])
def test_a_parquet_column_that_is_empty_at_first_is_read(store, monkeypatch, empty):
    monkeypatch.setattr(event_files, "SAMPLE_ROWS", 10)
    events = pd.DataFrame({"id": "a", "time": pd.date_range("2026-03-01 20:30", periods=31)})
    table = pa.Table.from_pandas(events).append_column("refund", pa.array([empty] * 15 + [2.0] * 16))
    table = table.append_column("cause", pa.array([""] * 28 + ["lost"] * 3))
    (folder := store.folder / "parts").mkdir()
    pq.write_table(table[:12], folder / "part-0.parquet")
    pq.write_table(table[12:], folder / "part-1.parquet")
    load = event_files.LogLoad("buys", LogSettings(id="id", time="time"))
    with scratch_folder(store.db) as scratch:
        batch, _ = load_events(store.db, [folder], load, SchemaInferrer(scratch))
    assert batch.notes == ()
    rows = store.rows(f"from {list_logs(store.db)['buys'].table}")
    assert (rows[source_of("refund")].sum(), rows[source_of("cause")].count()) == (32, 3)


def test_an_id_like_number_is_not_summed(store):
    batch = store.load_events(
        "buys", EVENTS.assign(called=13_800_000_000 + EVENTS.index * 7919, receipt=EVENTS.index)
    )
    assert {name for name, kind in store.contract.logs["buys"].columns.items() if kind == "ignore"} == {
        "called",
        "receipt",
    }
    assert "'called' looks like an id" in str(batch.notes[0])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("id,time\na,2026-03-01\nb,soon", "line 3, column 'time': this is not a time"),
        ("id,time\na,2026-03-01\nb,", "line 3, column 'time'"),
        ("id,time\na,2026-02-30 10:00", "line 2, column 'time'"),
        ("id,time\na,03/04/2026 10:00", "line 2, column 'time': it is unclear which part"),
        ("id,when\na,2026-03-01", "no column 'time'.*--time"),
        ("id,time\n", "no rows"),
        ("id,time\nz,1900-01-01" + "\na,2026-03-02" * 30, "1 event lies over a year before .* on 1900-01-01"),
        ("id,time\n7,2026-03-02", "No id of buys.csv is in the extracts.*leading zeros"),
    ],
)
def test_bad_input_is_refused_with_its_place_and_nothing_is_kept(store, rows, message):
    store.load("2026-03", pd.DataFrame({"id": ["a", "007"], "plan": "x"}))
    refuses(store, message, rows)
