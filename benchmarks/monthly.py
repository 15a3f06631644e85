"""The whole `churn run`, from CSV to scores and targets: python -m benchmarks.monthly [ROWS] [MODELS...]"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from benchmarks.measure import in_own_process
from benchmarks.workload import write_parquet
from c45core.engine.duck import connect
from c45core.engine.queries import literal

MEMORY_LIMIT = "2GB"
LABELLED, UNLABELLED = "2026-01.csv", "2026-02.csv"
CHURN = Path(sys.executable).with_name("churn")


def write_extracts(folder: Path, rows: int) -> None:
    """Write a labelled month, and the next with no labels. There a newcomer takes each leaver's place."""
    write_parquet(folder / "extract.parquet", rows)
    source = f"read_parquet({literal(str(folder / 'extract.parquet'))}, file_row_number = true)"
    months = {
        LABELLED: "'S' || file_row_number as id, * exclude (file_row_number)",
        UNLABELLED: "if(churn = 1, 'N', 'S') || file_row_number as id, * exclude (file_row_number, churn)",
    }
    with connect() as connection:
        for name, columns in months.items():
            connection.execute(f"copy (select {columns} from {source}) to {literal(str(folder / name))}")


def run(folder: Path, extract: str, models: str) -> tuple[float, int, int]:
    """Return the seconds, and the peak bytes of the command and of Prefect's temporary server."""
    arguments = ["run", extract, "--out", "scores.csv"]
    if extract == LABELLED:
        arguments += ["--id", "id", "--label", "churn"]
    environment = os.environ | {
        "CHURN_MEMORY_LIMIT": MEMORY_LIMIT,
        "CHURN_MODELS": models,
        "CHURN_WORKSPACE": f"workspace-{models}",
    }
    start, own, server = time.perf_counter(), 0, 0
    command = psutil.Popen([CHURN, *arguments], cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    while command.poll() is None:
        with suppress(psutil.Error):
            own = max(own, command.memory_info().rss)
            server = max(server, sum(child.memory_info().rss for child in command.children(recursive=True)))
        time.sleep(0.1)
    if command.returncode:
        sys.exit("churn run failed")
    return time.perf_counter() - start, own, server


def main() -> None:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000
    print(f"{rows:,} synthetic rows x 30 attributes, memory_limit {MEMORY_LIMIT}\n")
    print("| models | month | seconds | peak MB | Prefect's server MB |\n| --- | --- | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as scratch:
        in_own_process(partial(write_extracts, Path(scratch), rows))
        for models in sys.argv[2:] or ["c45", "all"]:
            for extract, month in ((LABELLED, "labelled"), (UNLABELLED, "next, unlabelled")):
                seconds, own, server = run(Path(scratch), extract, models)
                figures = f"{seconds:.0f} | {own / 2**20:,.0f} | {server / 2**20:,.0f}"
                print(f"| `{models}` | {month} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
