"""What the commands cost beyond their libraries: python -m benchmarks.commands [FOLDER]

FOLDER holds telco.csv. Without it, a synthetic extract of the same size stands in.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import CHURN, command_result
from c45core.ingest.demo import DEMO_ID, DemoWorld

REPEATS = 3
IMPORTS = [sys.executable, "-c", "import pandas, duckdb"]
EMPTY_FLOW = [sys.executable, "-c", "from prefect import flow\n@flow\ndef empty(): pass\nempty()"]


def seconds(command: list[str], folder: Path, **variables: str) -> float:
    return command_result(command, folder, **variables).seconds


def extract_arguments(folder: Path) -> list[str]:
    if len(sys.argv) > 1:
        return [str(Path(sys.argv[1], "telco.csv").resolve()), "--id", "customerID", "--label", "Churn"]
    world = DemoWorld(7_043)
    extract = world.extract()
    world.advance()
    extract["left"] = ~extract[DEMO_ID].isin(world.extract()[DEMO_ID])
    extract.to_csv(folder / "extract.csv", index=False)
    return ["extract.csv", "--id", DEMO_ID, "--label", "left"]


def print_wide_gains(folder: Path) -> None:
    print("\n| `churn gains` on 300 rows | seconds | peak MB |\n| --- | --: | --: |")
    random = np.random.default_rng(0)
    for width in (125, 500, 2_000):
        columns = {
            f"c{place}": random.normal(size=300).round(2) if place % 3 else random.choice([*"abc"], 300)
            for place in range(width - 1)
        }
        pd.DataFrame(columns | {"left": random.integers(0, 2, 300)}).to_csv(folder / "wide.csv", index=False)
        result = command_result(
            [CHURN, "gains", "wide.csv", "--label", "left", "--workspace", "none"], folder
        )
        print(f"| {width:,} columns | {result.seconds:.1f} | {result.megabytes:,.0f} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run = [CHURN, "run", *extract_arguments(folder)]
        prefect = {
            "PREFECT_HOME": str(folder / "prefect"),
            "PREFECT_SERVER_EPHEMERAL_ENABLED": "true",
            "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "300",
            "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
            "DO_NOT_TRACK": "true",
        }
        commands = {
            "an empty Prefect flow, on a store that exists": (EMPTY_FLOW, prefect),
            "`churn run` in a new workspace": (run, {}),
            "`churn score` with nothing new": ([CHURN, "score"], {}),
            "`churn status`": ([CHURN, "status"], {}),
            "`churn --help`": ([CHURN, "--help"], {}),
            "importing pandas and DuckDB": (IMPORTS, {}),
        }
        times: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(1 + REPEATS):
            shutil.rmtree(folder / "churn-workspace", ignore_errors=True)
            for name, (command, variables) in commands.items():
                times[name].append(seconds(command, folder, **variables))
        print("| command | seconds |\n| --- | --: |")
        for name, (_, *values) in times.items():  # The first round makes the stores and fills the cache.
            print(f"| {name} | {statistics.median(values):.2f} |")
        demo = seconds([CHURN, "demo", "--logs", "--workspace", "demo"], folder)
        print(f"| `churn demo --logs`, once | {demo:.2f} |")
    with tempfile.TemporaryDirectory() as scratch:
        print_wide_gains(Path(scratch))


if __name__ == "__main__":
    main()
