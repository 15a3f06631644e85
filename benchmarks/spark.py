"""What training costs on Spark as the rows grow: python -m benchmarks.spark [ROWS...]

Two executor processes on loopback train a ranking tree whose smallest leaf holds 2% of the rows. The first
size is trained again while an executor is killed.
"""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

import psutil

from benchmarks.cluster import local_cluster
from benchmarks.measure import in_own_process, timed
from benchmarks.workload import write_parquet
from c45core.engine.duck import connect
from c45core.tree.table_cases import table_cases
from c45core.tree.train import TreeOptions, train_tree

KILL_AT_DEPTH = 3


def kill_an_executor() -> None:
    children = psutil.Process().children(recursive=True)
    next(child for child in children if "CoarseGrainedExecutorBackend" in " ".join(child.cmdline())).kill()


def train_on_spark(path: Path, rows: int, kill: bool) -> str:
    options, levels = TreeOptions(mode="ranking", min_cases=rows / 50), []

    def before_level(share: float) -> None:
        """The grower reports its progress once before each level."""
        if kill and len(levels) == KILL_AT_DEPTH:
            kill_an_executor()
        levels.append(share)

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        logging = {"enabled": "true", "dir": folder.as_uri(), "compress": "false", "rolling.enabled": "false"}
        with local_cluster(
            folder, {f"spark.eventLog.{key}": value for key, value in logging.items()}
        ) as session:
            with (
                timed() as result,
                patch("c45core.tree.growing.grow.reach", before_level),
                table_cases(session.read.parquet(str(path)), "churn", None, None) as opened,
            ):
                tree = train_tree(*opened, options)
            [driver] = psutil.Process().children()
            driver_megabytes = driver.memory_info().rss / 2**20
        events = [json.loads(line) for line in next(folder.glob("app-*")).read_text().splitlines()]
    with (
        connect() as connection,
        table_cases(connection.read_parquet(str(path)), "churn", None, None) as opened,
    ):
        is_same = train_tree(*opened, options) == tree
    kinds = [event["Event"] for event in events]
    tasks = [event["Task Metrics"] for event in events if "Task Metrics" in event]
    cells = [
        f"{rows:,}" + ", an executor killed" * kill,
        f"{result.seconds:.0f}",
        f"{sum(task['Executor Run Time'] for task in tasks) / 1000:.0f}",
        len(levels),
        kinds.count("SparkListenerJobStart"),
        f"{sum(task['Shuffle Write Metrics']['Shuffle Bytes Written'] for task in tasks) / 1e6:.1f}",
        f"{driver_megabytes:,.0f} + {result.megabytes:,.0f}",
        kinds.count("SparkListenerExecutorAdded"),
        "yes" if is_same else "NO",
    ]
    return "| " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    sizes = [int(rows) for rows in sys.argv[1:]] or [1_000_000, 10_000_000]
    print(
        "| rows | seconds | task seconds | levels | jobs | shuffled MB | driver MB, Java + Python "
        "| executors started | DuckDB's tree |\n| --- |" + " --: |" * 8
    )
    with tempfile.TemporaryDirectory() as folder:
        for rows in sizes:
            in_own_process(partial(write_parquet, Path(folder, f"{rows}.parquet"), rows))
        for rows, kill in [*((rows, False) for rows in sizes), (sizes[0], True)]:
            print(
                in_own_process(partial(train_on_spark, Path(folder, f"{rows}.parquet"), rows, kill)),
                flush=True,
            )


if __name__ == "__main__":
    main()
