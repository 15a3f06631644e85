"""A year of events from Parquet to the last month's attributes, compared with the same work in pandas.

python -m benchmarks.events [--events N] [--subscribers N]

It then measures small logs with many columns, and many small logs. With --events 0 it does only that.
"""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Result, compare, timed
from c45core.attributes.inputs import attributes_query
from c45core.engine.duck import connect
from c45core.ingest.event_files import LogLoad
from c45core.ingest.events import load_events
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.outcomes.activity import update_active_snapshots
from c45core.outcomes.settings import OutcomeSettings
from c45core.reading.parts import scratch_folder
from c45core.scores.writers import write_table
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contract import Contract, LogSettings
from c45core.warehouse.logs import MAX_LOGS
from c45core.warehouse.snapshots import list_snapshots

# What `memory_limit: 2GB` leaves to DuckDB.
DUCKDB_MEMORY = "1100MB"
MONTHS = pd.period_range("2025-01", "2025-12", freq="M")


def write_events(folder: Path, events: int, subscribers: int) -> list[Path]:
    """Synthetic top-ups, a file for each month in the order of time. Some subscribers are far busier."""
    files, count = [folder / f"{month}.parquet" for month in MONTHS], events // len(MONTHS)
    with connect() as connection:
        for month, file in zip(MONTHS, files, strict=True):
            connection.execute(f"""
                copy (
                    select
                        13800000000
                            + floor({subscribers} * pow(hash(i, '{month}') / 2 ** 64, 1.5))::bigint as id,
                        timestamp '{month}-01'
                            + to_seconds(i * {month.days_in_month * 86_400} // {count}) as time,
                        (hash(i, '{month} amount') % 5000) / 100 as amount,
                        ['web', 'shop', 'app'][1 + (hash(i, '{month} channel') % 3)::integer] as channel
                    from range({count}) as events (i)
                ) to '{file}'
            """)
    return files


def by_duckdb(files: list[Path], folder: Path, is_added: bool) -> Result:
    """With `is_added`, the earlier months are loaded beforehand, and only the last file is timed."""
    warehouse = folder / "warehouse.duckdb"
    warehouse.unlink(missing_ok=True)
    if is_added:
        _load(warehouse, files[:-1], None)
    with timed() as result:
        result.phases.update(_load(warehouse, files[-1:] if is_added else files, folder / "ours.parquet"))
    return result


def _load(warehouse: Path, files: list[Path], out: Path | None) -> dict[str, float]:
    started = time.perf_counter()
    with open_warehouse(warehouse, memory_limit=DUCKDB_MEMORY) as db:
        with scratch_folder(db) as scratch:
            load = LogLoad("topups", LogSettings(id="id", time="time"))
            _, settings = load_events(db, files, load, SchemaInferrer(scratch))
        loaded = time.perf_counter()
        update_active_snapshots(db, OutcomeSettings(silent_months=3))
        listed = time.perf_counter()
        if out:
            contract = Contract(id="id", logs={"topups": settings})
            with attributes_query(db, list_snapshots(db)[-1], contract) as select:
                write_table(db, out, select)
    return {
        "loading": loaded - started,
        "snapshots": listed - loaded,
        "attributes": time.perf_counter() - listed,
    }


def by_pandas(files: list[Path], folder: Path) -> Result:
    with timed() as result:
        events = pd.read_parquet(files, read_dictionary=["channel"])
        events["day"], end = events.time.dt.floor("D"), MONTHS[-1].end_time.floor("D")
        days, attributes = events[["id", "day"]].drop_duplicates(), {}
        for window in (1, 3, 6):
            recent = events[events.day >= MONTHS[-window].start_time]
            by_channel = recent.groupby(["id", "channel"]).amount.agg(["size", "sum"]).unstack(fill_value=0)
            for statistic, name in (("size", "events"), ("sum", "amount_sum")):
                attributes[f"{name}_{window}m"] = by_channel[statistic].sum(axis=1)
                attributes |= {
                    f"{name}_{window}m_channel_{kind}": values
                    for kind, values in by_channel[statistic].items()
                }
            attributes[f"active_days_{window}m"] = days.id[
                days.day >= MONTHS[-window].start_time
            ].value_counts()
        table = pd.DataFrame(attributes).reindex(attributes["events_3m"].index).fillna(0)
        history = days.groupby("id").day.agg(["min", "max", "size"]).loc[table.index]
        table["days_since_first"], table["days_since_last"] = (
            (end - history["min"]).dt.days,
            (end - history["max"]).dt.days,
        )
        table["usual_gap"] = (history["max"] - history["min"]).dt.days / (history["size"] - 1).replace(
            0, np.nan
        )
        table["overdue"] = table.days_since_last / table.usual_gap
        table["frequency"] = 30 * history["size"] / (table.days_since_first + 30)
        for window in (1, 3):
            table[f"rate_{window}m_vs_6m"] = table[f"events_{window}m"] / window / (table.events_6m / 6)
        for window in (1, 3, 6):
            table[f"amount_mean_{window}m"] = table[f"amount_sum_{window}m"] / table[f"events_{window}m"]
        latest = events[events.time == events.groupby("id").time.transform("max")]
        table["amount_last"] = latest.groupby("id").amount.mean()
        table["amount_rate_1m_vs_6m"] = table.amount_sum_1m / (table.amount_sum_6m / 6)
        table.add_prefix("topups_").to_parquet(folder / "pandas.parquet")
    return result


def small_logs(logs: int, columns: int, rows: int, subscribers: int) -> Result:
    """Load half a year of each log from CSV, and write the last month's attributes."""
    random, contract = np.random.default_rng(0), Contract(id="id")
    with tempfile.TemporaryDirectory() as name, open_warehouse(Path(name, "warehouse.duckdb")) as db:
        file = Path(name, "log.csv")
        events = pd.DataFrame(random.integers(0, 100, (rows, columns)) / 4).add_prefix("amount_")
        times = pd.date_range("2025-01-01", "2025-06-30", periods=rows).floor("s")
        events.assign(id=random.integers(0, subscribers, rows), time=times).to_csv(file, index=False)
        with timed() as result:
            started = time.perf_counter()
            for log in (f"log_{number}" for number in range(logs)):
                with scratch_folder(db) as scratch:
                    load = LogLoad(log, LogSettings(id="id", time="time"))
                    _, settings = load_events(db, [file], load, SchemaInferrer(scratch))
                contract = contract.model_copy(update={"logs": contract.logs | {log: settings}})
            loaded = time.perf_counter()
            update_active_snapshots(db, OutcomeSettings(silent_months=3))
            with attributes_query(db, list_snapshots(db)[-1], contract) as select:
                write_table(db, Path(name, "attributes.parquet"), select)
            result.phases.update({"loading": loaded - started, "attributes": time.perf_counter() - loaded})
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=50_000_000)
    parser.add_argument("--subscribers", type=int, default=1_000_000)
    arguments = parser.parse_args()
    if arguments.events:
        compare_a_year(arguments)
    wide = {f"{count} columns": partial(small_logs, 1, count, 600, 100) for count in (50, 500)}
    compare("One log of 600 rows", wide, repeats=1)
    many = {f"{count} logs": partial(small_logs, count, 1, 120, 19) for count in (MAX_LOGS // 10, MAX_LOGS)}
    compare("Logs of 19 subscribers", many, repeats=1)


def compare_a_year(arguments: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = write_events(folder, arguments.events, arguments.subscribers)
        contestants = {
            "pandas": partial(by_pandas, files, folder),
            "adding the seventh month": partial(by_duckdb, files[:7], folder, True),
            "adding the twelfth month": partial(by_duckdb, files, folder, True),
            "all twelve into a new warehouse": partial(by_duckdb, files, folder, False),
        }
        compare(
            f"{arguments.events:,} events of {arguments.subscribers:,} subscribers", contestants, repeats=1
        )
        ours = pd.read_parquet(folder / "ours.parquet").astype({"id": "int64"}).set_index("id")
        theirs = pd.read_parquet(folder / "pandas.parquet")
        np.testing.assert_allclose(ours.loc[theirs.index, theirs.columns], theirs, atol=1e-5)
        print(f"Both give the same {ours.shape[1]} attributes for {len(ours):,} subscribers.")


if __name__ == "__main__":
    main()
