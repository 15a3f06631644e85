"""Event batches that are cut in the middle of a day, and the fingerprints that recognise a repeated one."""

import pandas as pd
import pytest

from c45core.errors import InputError
from c45core.models.versions import list_versions
from c45core.outcomes.derive import update_inputs
from c45core.outcomes.settings import OutcomeSettings
from c45core.scores.scorings import list_scorings
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contract import Contract, LogSettings
from c45core.warehouse.logs import list_logs
from tests import queries
from tests.logs import purchases
from tests.released import unpack
from tests.stored_months import Store, subscribers

pytestmark = pytest.mark.slow


def hourly(first, days, zone="+08:00"):
    times = pd.date_range(first, periods=24 * days, freq="h", tz=zone)
    return pd.DataFrame({"id": "a", "time": times, "amount": 10})


MARCH, APRIL = hourly("2026-03-01", 31), hourly("2026-04-01", 30)
BOTH = pd.concat([MARCH, APRIL])


def stored(store, name="buys"):
    """How many events there are, on which the events, the days and the summaries must agree."""
    log = list_logs(store.db)[name]
    tables = store.rows(f"select \"table\" from log_summaries where log = '{name}'").table
    count = len(store.rows(f"from {log.table}"))
    assert count == sum(one.events for one in log.days)
    assert count == sum(store.rows(f"from {table}").events.sum() for table in tables)
    return count


@pytest.mark.parametrize(
    ("written", "zone", "suffix"),
    [("+08:00", "UTC", "csv"), ("UTC", "Asia/Shanghai", "parquet"), ("UTC", "America/New_York", "csv")],
)
def test_months_that_were_cut_in_another_zone_join_and_may_come_again(store, written, zone, suffix):
    march, april = hourly("2026-03-01", 31, written), hourly("2026-04-01", 30, written)

    def load(events, **consent):
        batch = store.load_events("buys", events, suffix=suffix, zone=zone, **consent)
        return batch.added, batch.replaced_days

    assert [load(march), load(april), stored(store)] == [(744, 0), (720, 0), 1464]
    days = list_logs(store.db)["buys"].days
    assert [load(march), load(pd.concat([march, april])), load(april, may_replace=True)] == [(0, 0)] * 3
    assert stored(store) == 1464 and list_logs(store.db)["buys"].days == days


def test_exports_that_overlap_from_noon_to_noon_count_each_event_once_in_any_order(store):
    events = purchases(months=2)
    for first, last in [
        ("01-20 12:00", "02-10 12:00"),
        ("01-01 00:00", "01-25 09:30"),
        ("02-03 18:00", "04-01"),
    ]:
        store.load_events("buys", events[events.time.between(f"2026-{first}", f"2026-{last}")])
    store.load_events("whole", events)
    logs = list_logs(store.db)
    assert stored(store) == len(events) and logs["buys"].days == logs["whole"].days


@pytest.mark.parametrize("earlier", [[MARCH, APRIL], [BOTH]], ids=["apart", "together"])
def test_a_corrected_month_replaces_its_own_part_of_a_day_only(store, earlier):
    for events in earlier:
        store.load_events("buys", events)
    with pytest.raises(InputError, match="differs on 31 of those days"):
        store.load_events("buys", APRIL.assign(amount=11))
    batch = store.load_events("buys", APRIL.assign(amount=11), may_replace=True)
    assert "16 stored events from the rest of that day are kept" in str(batch.notes[0])
    amounts = store.rows(f"from {list_logs(store.db)['buys'].table}").iloc[:, -1]
    assert amounts.value_counts().to_dict() == {10: 744, 11: 720} and stored(store) == 1464


def test_a_corrected_month_may_lack_its_first_and_last_events(store):
    store.load_events("buys", MARCH)
    store.load_events("buys", APRIL)
    store.load_events("buys", MARCH[2:-3], may_replace=True)
    assert stored(store) == 1464 - 5


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%Y-%m-%d 00:00:00"])
def test_the_parts_of_a_day_cannot_be_told_apart_without_times(store, form):
    events = BOTH.assign(time=BOTH.time.dt.strftime(form))
    store.load_events("buys", events[:100])
    for rest in (events[100:], hourly("2026-03-05 06:00", 3, None)):
        with pytest.raises(InputError, match="give all the files with events of those days in one command"):
            store.load_events("buys", rest)


def test_what_is_stored_and_recognised_does_not_depend_on_duckdbs_own_hash(store):
    events, extract = purchases(months=1), subscribers(50).assign(id=[f"{one:05d}" for one in range(50)])
    store.load("2026-01", extract)
    store.load_events("buys", events)
    snapshots = store.rows("from snapshots")
    forms = [f"({', '.join('abcd'[:count])}) as 7::ubigint" for count in range(1, 5)]
    queries.run(store.db, f"create macro hash{', '.join(forms)}")
    store.load_events("again", events)
    logs = list_logs(store.db)
    assert logs["again"].days == logs["buys"].days
    assert store.load("2026-01", extract) == [] and store.rows("from snapshots").equals(snapshots)


def test_a_log_of_format_2_recognises_a_repeated_batch_and_nothing_becomes_stale(tmp_path):
    with open_warehouse(unpack(2, tmp_path) / "warehouse.duckdb") as db:
        store, before = Store(db, tmp_path), list_logs(db)["topups"]
        store.update = lambda: update_inputs(db, OutcomeSettings(), store.contract)
        store.contract = Contract(id="id", logs={"topups": LogSettings(id="id", time="time")})
        events = store.rows(f"select * exclude (time) from {before.table}")
        events.columns = ["id", "time", *(one.name for one in before.stored_columns)]
        events["time"] += pd.Timedelta(hours=9)

        def staleness():
            return [one.is_stale for one in (*list_scorings(db), *list_versions(db).values())]

        was_stale = staleness()
        store.update()
        assert store.attributes("2026-03").topups_amount_mean_3m.notna().any()
        assert store.load_events("topups", events).added == 0
        assert list_logs(db)["topups"].days == before.days and staleness() == was_stale
        assert not all(was_stale)
        with pytest.raises(InputError, match="differs on 1 of those days"):
            store.load_events("topups", events.assign(amount=events.amount + (events.index == 500)))
