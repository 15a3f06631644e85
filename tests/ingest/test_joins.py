"""Joined tables: which month gets which values, their names, and what is refused."""

import numpy as np
import pandas as pd
import pytest

from c45core.errors import InputError
from c45core.ingest.joins import JoinLoad, load_join, remove_join
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.outcomes.join_screening import screen_joins
from c45core.outcomes.settings import OutcomeSettings
from c45core.warehouse.contract import JoinSettings
from c45core.warehouse.joins import list_joins, unjoined_warnings
from c45core.warehouse.snapshots import get_snapshot, list_snapshots
from tests.logs import monthly_topups
from tests.queries import create_snapshot_view, rows, sql

FEES = "id,fee\nA,10\nB,20\nC,30\n"


def join(holder, content, file="customers.csv", name="customers", **options):
    """Join a file to a `loader` or a `store`."""
    (path := holder.folder / file).write_text(content)
    load, inferrer = JoinLoad(name, JoinSettings(id="id"), **options), SchemaInferrer(holder.folder)
    loaded, holder.contract = load_join(holder.db, [path], load, holder.contract, inferrer)
    return loaded


def values(holder, month, name):
    with create_snapshot_view(holder.db, [get_snapshot(holder.db, month)], holder.contract, [name]) as view:
        return [row[-1] for row in rows(holder.db, f"from {view} order by id")]


def keys(notes):
    return [note.key for note in notes]


@pytest.mark.parametrize("is_join_first", [True, False])
def test_a_subscriber_without_a_row_has_missing_values_and_a_taken_name_gets_a_prefix(loader, is_join_first):
    steps = [
        lambda: loader.load(FEES).warnings,
        lambda: join(loader, "id,age,Fee\nA,41,1\nB,0,2\nZ,7,3\n").notes,
    ]
    notes = [note for step in (steps[::-1] if is_join_first else steps) for note in step()]
    assert keys(notes) == ["join_column_renamed"]
    assert values(loader, "2026-03", "age") == [41, 0, None]
    assert values(loader, "2026-03", "fee") == [10, 20, 30]
    assert values(loader, "2026-03", "customers_Fee") == [1, 2, None]

    before = loader.state(), [*loader.contract.columns]
    again = loader.load(FEES)
    assert (again.loads[0].action, again.warnings) == ("unchanged", [])
    joined = join(loader, "id,age,Fee\nB,0,2\nA,41,1\nZ,7,3\n")
    assert (joined.actions, joined.match.matched, joined.match.subscribers) == (["unchanged"], 2, 3)
    assert (loader.state(), [*loader.contract.columns]) == before


def test_a_monthly_table_serves_only_its_own_month(loader):
    for month in ("01", "02", "03"):
        loader.load(FEES, f"2026-{month}.csv")
    january = get_snapshot(loader.db, "2026-01")
    assert keys(join(loader, "id,gb\nA,1\nB,2\n", "usage-2026-02.csv", "usage").notes) == [
        "join_lacks_months"
    ]
    assert [values(loader, f"2026-0{month}", "gb") for month in "123"] == [
        [None] * 3,
        [1, 2, None],
        [None] * 3,
    ]
    assert get_snapshot(loader.db, "2026-01") == january
    assert keys(unjoined_warnings(loader.db, "2026-03")) == ["join_month_absent"]

    february = get_snapshot(loader.db, "2026-02")
    join(loader, "id,month,gb\nA,2026-02,1\nB,2026-02,2\nC,2026-03,9\n", "usage.csv", "usage")
    assert (get_snapshot(loader.db, "2026-02"), values(loader, "2026-03", "gb")) == (
        february,
        [None, None, 9],
    )
    with pytest.raises(InputError, match=r"2026-02 of the table 'usage' is stored already.*--replace"):
        join(loader, "id,gb\nA,5\n", "usage-2026-02.csv", "usage")
    join(loader, "id,gb\nA,5\n", "usage-2026-02.csv", "usage", replace=True)
    assert values(loader, "2026-02", "gb") == [5, None, None]
    assert get_snapshot(loader.db, "2026-02").fingerprint != february.fingerprint


def test_a_new_export_leaves_the_joined_months_alone_unless_it_replaces(loader):
    loader.load(FEES, "2026-02.csv")
    join(loader, "id,plan\nA,old\n")
    before = list_snapshots(loader.db)
    assert keys(join(loader, "id,plan\nA,new\n", "customers-2026-03-31.csv").notes) == [
        "join_export_for_later"
    ]
    assert list_snapshots(loader.db) == before
    loader.load(FEES, "2026-03.csv")
    loader.load(FEES, "2026-01.csv")
    loader.load(FEES.replace("10", "11"), "2026-02.csv", replace=True)
    assert [values(loader, f"2026-0{month}", "plan")[0] for month in "123"] == ["old", "old", "new"]
    assert join(loader, "id,plan\nA,new\n", replace=True).actions == ["replaced"]
    assert [values(loader, f"2026-0{month}", "plan")[0] for month in "123"] == ["new"] * 3


def test_a_table_without_months_shows_no_date_after_the_month(loader):
    loader.load(FEES)
    join(loader, "id,moved\nA,2026-03-30\nB,2026-04-01\n")
    assert values(loader, "2026-03", "moved") == [1, None, None]


def test_a_joined_copy_of_the_label_is_ignored(loader):
    loader.set(label="left").load("id,fee,left\nA,1,Yes\nB,2,No\n")
    assert keys(join(loader, "id,age,left\nA,1,Yes\nB,2,No\n").notes) == ["join_label_ignored"]
    assert loader.contract.columns == {"fee": "number", "age": "number", "customers_left": "ignore"}


def test_a_faulty_table_is_refused_with_its_place_and_changes_nothing(loader):
    loader.load(FEES)
    join(loader, "id,age\nA,1\n")
    before = loader.state(), list_joins(loader.db), loader.contract
    for content, problem in {
        "id,age\nA,1\nB,2\nA,3\n": r"line 2 and customers.csv, line 4.*a joined table needs one",
        "id,age\nX,1\nY,2\n": r"No id of customers.csv is a subscriber of 2026-03.*--id",
        "id,age\na,1\nb,2\nC,3\n": "2 ids of customers.csv differ .* letter case",
        "id,month,age\nA,2026-03,1\n": "was loaded without months",
        "id,age\n": "no rows",
    }.items():
        with pytest.raises(InputError, match=problem):
            join(loader, content, replace=True)
        assert (loader.state(), list_joins(loader.db), loader.contract) == before


def test_a_join_that_was_loaded_first_and_matches_nobody_is_reported_with_the_extract(loader):
    assert join(loader, "id,age\nX,1\n").match is None
    assert keys(loader.load(FEES).warnings) == ["join_month_unmatched"]


def test_removing_a_join_leaves_no_trace(loader):
    loader.load(FEES)
    before = loader.state(), loader.contract
    join(loader, "id,age\nA,1\n")
    _, contract = remove_join(loader.db, "Customers", loader.contract)
    assert (loader.state(), contract) == before
    assert rows(loader.db, "from duckdb_views() where not internal") == []


def test_an_extract_with_known_ids_and_other_columns_is_advised_to_be_joined(loader):
    ages = "id,age\nA,1\nB,2\nC,3\n"
    for names in (("fees.csv", "ages.csv"), ("fees-2026-03.csv", "ages-2026-03.csv")):
        with pytest.raises(InputError, match="churn join"):
            loader.ingest(*map(loader.write, (FEES, ages), names))
    loader.load(FEES)
    loader.refuses("churn join", ages, "ages-2026-03.csv")
    assert "load_looks_like_join" in keys(loader.load(ages, "ages.csv").warnings)


def test_months_that_are_made_from_a_log_are_joined(store):
    join(store, "id,age\ns0,41\n")
    store.outcome_settings = OutcomeSettings(silent_months=1)
    store.load_events("topups", monthly_topups(people=20, months=2), through="2026-02-28")
    before = list_snapshots(store.db)
    assert values(store, "2026-01", "age")[:2] == [41, None]
    store.update()
    assert list_snapshots(store.db) == before


def test_columns_of_the_day_of_export_are_ignored_once_outcomes_show_them(store):
    random, people, months = np.random.default_rng(0), 3000, 6
    is_monthly = random.random(people) < 0.5
    lives = random.geometric(np.where(is_monthly, 0.25, 0.04))
    customers = pd.DataFrame(
        {
            "id": range(people),
            "contract": np.where(is_monthly, "monthly", "yearly"),
            "status": np.where(lives < months, "closed", "open"),
            "total_paid": np.minimum(lives, months) * random.uniform(18, 22, people).round(2),
        }
    )
    join(store, customers.to_csv(index=False))
    assert screen_joins(store.db, store.contract)[1] == []
    panel = pd.concat(
        customers[lives > n][["id"]].assign(month=f"2026-0{n + 1}", fee=n) for n in range(months)
    )
    store.load("panel", panel)
    store.update(confirm=True)
    before = get_snapshot(store.db, "2026-01").fingerprint

    contract, notes = screen_joins(store.db, store.contract)
    assert [note.values["column"] for note in notes] == ["status", "total_paid"]
    assert [name for name, kind in contract.columns.items() if kind != "ignore"] == ["contract", "fee"]
    assert get_snapshot(store.db, "2026-01").fingerprint != before  # A model that used them is out of date.
    assert screen_joins(store.db, store.contract) == (store.contract, [])  # The user took them back.
    assert sql(store.db, "select count(*) as n from duckdb_tables() where temporary").n[0] == 0
