"""A table of subscriptions to 36 month-end snapshots and their outcomes, beside the same work in pandas.

python -m benchmarks.subscriptions [--customers N]
"""

import argparse
import tempfile
import time
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.events import DUCKDB_MEMORY
from benchmarks.measure import Result, compare, timed
from c45core.attributes.inputs import attributes_query
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.ingest.subscriptions import ExportLoad, load_subscriptions
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.months import outcomes_by_month
from c45core.outcomes.settings import OutcomeSettings
from c45core.reading.parts import scratch_folder
from c45core.scores.writers import write_table
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import get_snapshot
from c45core.warehouse.subscriptions import SubscriptionSettings

MONTHS = pd.period_range("2023-01", "2025-12", freq="M")
SETTINGS = SubscriptionSettings(start="start", paid_until="until", fee="fee", end_day_counts=False)
CHECKED_MONTH = "2025-11"


def write_periods(file: Path, customers: int) -> int:
    """Synthetic yearly terms, two for each customer on average. A few renewals come late."""
    random, tables = np.random.default_rng(0), []
    ids = np.arange(customers)
    start = np.datetime64("2022-01-01") + random.integers(0, 1461, customers)
    while len(ids):
        columns = {"fee": [9, 19, 49], "plan": ["Basic", "Plus", "Max"], "region": [*"NESW"]}
        others = {name: random.choice(values, len(ids)) for name, values in columns.items()}
        tables.append(pd.DataFrame({"id": ids + 10**9, "start": start, "until": start + 365, **others}))
        start = start + 365 + random.choice([0, 40], len(ids), p=[0.97, 0.03])
        renews = (random.random(len(ids)) < 0.78) & (start <= np.datetime64("2025-12-31"))
        ids, start = ids[renews], start[renews]
    pd.concat(tables).sort_values("start").to_csv(file, index=False)
    return sum(map(len, tables))


def by_duckdb(file: Path, folder: Path, is_added: bool) -> Result:
    """With `is_added`, the export of the month before is loaded first, and only the next one is timed."""
    warehouse = folder / "warehouse.duckdb"
    warehouse.unlink(missing_ok=True)
    if is_added:
        _load(warehouse, file, date(2025, 11, 30))
    with timed() as result:
        result.phases.update(_load(warehouse, file, date(2025, 12, 31)))
    return result


def _load(warehouse: Path, file: Path, through: date) -> dict[str, float]:
    started, contract = time.perf_counter(), Contract(id="id")
    with open_warehouse(warehouse, memory_limit=DUCKDB_MEMORY) as db:
        with scratch_folder(db) as scratch:
            parts = SchemaInferrer(scratch).parts(file, contract)
            load_subscriptions(db, parts, ExportLoad(contract, SETTINGS, through, through))
        loaded = time.perf_counter()
        update_outcomes(db, OutcomeSettings())
    return {"snapshots": loaded - started, "outcomes": time.perf_counter() - loaded}


def by_pandas(file: Path, folder: Path) -> Result:
    """The script checks nothing, and relies on this table's periods never overlapping."""
    with timed() as result:
        periods = pd.read_csv(file, dtype={"id": str}, parse_dates=["start", "until"])
        periods = periods.sort_values(["id", "start"], ignore_index=True)
        begins = (periods.id != periods.id.shift()) | (periods.start > periods.until.shift())
        spell = begins.cumsum()
        by_spell = periods.groupby(spell)
        change = periods.fee.diff().mask(lambda change: change == 0).mask(begins, 0)
        periods = periods.assign(
            since=by_spell.start.transform("first"),
            gone=by_spell.until.transform("last"),
            renewals=by_spell.cumcount(),
            earlier_cancellations=spell - spell.groupby(periods.id).transform("first"),
            revenue_change=change.ffill(),
            term_days=(periods.until - periods.start).dt.days,
        )
        for month in MONTHS:
            day, next_day = month.end_time.floor("D"), (month + 1).end_time.floor("D")
            running = periods[(periods.start <= day) & (periods.until > day)]
            by_customer = running.groupby("id", sort=False)
            snapshot = by_customer.last().assign(
                open_periods=by_customer.size(), monthly_revenue=by_customer.fee.sum()
            )
            since = snapshot.since.dt
            snapshot.assign(
                tenure_months=12 * (day.year - since.year) + day.month - since.month + (since.day == 1),
                days_to_renewal=(snapshot.until - day).dt.days,
                left=snapshot.gone <= next_day,
            ).drop(columns=["start", "until", "since", "gone", "fee"]).to_parquet(folder / f"{month}.parquet")
    return result


def check_agreement(folder: Path) -> None:
    theirs = pd.read_parquet(folder / f"{CHECKED_MONTH}.parquet")
    numbers = [name for name in theirs if name not in ("plan", "region", "left")]
    contract = Contract(id="id", columns=dict.fromkeys(numbers, "number"))
    with open_warehouse(folder / "warehouse.duckdb") as db:
        with attributes_query(db, get_snapshot(db, CHECKED_MONTH), contract) as select:
            write_table(db, folder / "ours.parquet", select)
        assert outcomes_by_month(db)[CHECKED_MONTH].churned == theirs.left.sum()
    ours = pd.read_parquet(folder / "ours.parquet").set_index("id")
    np.testing.assert_allclose(ours.loc[theirs.index, numbers], theirs[numbers].astype(float))
    print(f"Both give the same attributes and leavers for the {len(ours):,} customers of {CHECKED_MONTH}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--customers", type=int, default=1_000_000)
    customers = parser.parse_args().customers
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        periods = write_periods(file := folder / "export.csv", customers)
        contestants = {
            "pandas": partial(by_pandas, file, folder),
            "the first export": partial(by_duckdb, file, folder, False),
            "the next month's export": partial(by_duckdb, file, folder, True),
        }
        compare(f"{periods:,} periods of {customers:,} customers", contestants, repeats=1)
        check_agreement(folder)


if __name__ == "__main__":
    main()
