"""Loading a clean CSV, against DuckDB's own `read_csv` into a table of a database file.

python -m benchmarks.load [--rows N] [--repeats N]
"""

import argparse
import resource
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path

from c45core.engine.duck import connect
from c45core.engine.queries import literal
from c45core.ingest.extracts import ingest
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contract import Contract

MEMORY_LIMIT = "2GB"


def write_extract(path: Path, rows: int) -> None:
    """Synthetic subscribers with 30 attributes: ten amounts, ten counts and ten categories."""
    plans = "['Yes', 'No', 'No internet service', 'Fiber optic']"
    attributes = ", ".join(
        f"hash(i, 'amount{n}') % 100000 / 100 as amount_{n}, hash(i, 'count{n}') % 72 as count_{n}, "
        f"{plans}[1 + (hash(i, 'plan{n}') % 4)::integer] as plan_{n}"
        for n in range(10)
    )
    select = f"select 'S' || (100000000 + i) as id, {attributes}, if(hash(i) % 7 = 0, 'Yes', 'No') as churn"
    with closing(connect(memory_limit=MEMORY_LIMIT)) as connection:
        connection.execute(f"copy ({select} from range({rows}) as rows (i)) to {literal(str(path))}")


def read_csv(extract: Path, database: Path) -> None:
    with closing(connect(database, memory_limit=MEMORY_LIMIT)) as connection:
        connection.execute(f"create table extract as from read_csv({literal(str(extract))})")


def load(extract: Path, database: Path) -> None:
    with open_warehouse(database, memory_limit=MEMORY_LIMIT) as db:
        ingest(db, [extract], Contract(id="id", label="churn"), month="2026-01")


LOADERS = {"DuckDB `read_csv`": read_csv, "c45churn `ingest`": load}


def measure(loader: str, extract: Path) -> tuple[float, float, float]:
    """Return wall seconds, CPU seconds and the process's peak megabytes."""
    with tempfile.TemporaryDirectory(dir=extract.parent) as folder:
        wall, cpu = time.perf_counter(), time.process_time()
        LOADERS[loader](extract, Path(folder, "warehouse.duckdb"))
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return wall, cpu, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    runs: dict[str, list[tuple[float, float, float]]] = {loader: [] for loader in LOADERS}
    # A process for each run, so that its peak memory is its own.
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        extract = Path(folder, "extract.csv")
        pool.submit(write_extract, extract, arguments.rows).result()
        size = extract.stat().st_size / 1e6
        for loader in [*LOADERS] * arguments.repeats:
            runs[loader].append(pool.submit(measure, loader, extract).result())
    print(
        f"{arguments.rows:,} synthetic rows x 30 attributes ({size:,.0f} MB of CSV), "
        f"memory_limit {MEMORY_LIMIT}, median of {arguments.repeats}\n"
    )
    print("| loader | wall s | CPU s | peak MB | wall ratio | CPU ratio |\n| --- |" + " ---: |" * 5)
    medians = {loader: [*map(statistics.median, zip(*runs[loader], strict=True))] for loader in LOADERS}
    base_wall, base_cpu, _ = next(iter(medians.values()))
    for loader, (wall, cpu, peak) in medians.items():
        ratios = f"{wall / base_wall:.2f} | {cpu / base_cpu:.2f}"
        print(f"| {loader} | {wall:.1f} | {cpu:.1f} | {peak:,.0f} | {ratios} |")


if __name__ == "__main__":
    main()
