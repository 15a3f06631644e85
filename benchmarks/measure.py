"""Each contestant runs in a process of its own, so that its peak memory is its own."""

import os
import resource
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import psutil

CHURN = str(Path(sys.executable).with_name("churn"))
# A run longer than this is not repeated, unless that is asked for.
LONG_SECONDS = 15


@dataclass
class Result:
    seconds: float = 0.0
    megabytes: float | None = None
    auc: float | None = None
    leaves: int | None = None
    phases: Counter[str] = field(default_factory=Counter)


@contextmanager
def timed() -> Iterator[Result]:
    """Time the block, and note the process's peak memory at its end."""
    result, start = Result(), time.perf_counter()
    yield result
    result.seconds = time.perf_counter() - start
    result.megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def command_result(command: list[str], folder: Path, **variables: str) -> Result:
    """The memory is the command's own, without a server that it starts."""
    ours = ("PREFECT_", "MLFLOW_", "CHURN_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    start, peak = time.perf_counter(), 0
    with (log := folder / "command.log").open("w") as output:
        process = psutil.Popen(command, cwd=folder, env=environment | variables, stdout=output, stderr=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    if process.returncode:
        sys.exit(log.read_text())
    return Result(time.perf_counter() - start, peak / 2**20)


def in_own_process(work: Callable[[], Any]) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work).result()


def compare(
    title: str, contestants: dict[str, Callable[[], Result]], repeats: int, *, repeats_long: bool = False
) -> None:
    """Run the contestants in turn and print each one's median run. Ratios are to the first."""
    runs: dict[str, list[Result]] = {name: [] for name in contestants}
    for _ in range(repeats):
        for name, work in contestants.items():
            if repeats_long or not runs[name] or runs[name][0].seconds < LONG_SECONDS:
                runs[name].append(in_own_process(work))
    print(f"\n### {title}\n\n| | runs | seconds | ratio | peak MB | AUC | leaves |\n| --- |" + " --: |" * 6)
    medians = {}
    for name, results in runs.items():
        middle = statistics.median_high(result.seconds for result in results)
        median = medians[name] = next(result for result in results if result.seconds == middle)
        ratio = median.seconds / next(iter(medians.values())).seconds
        figures = [(median.megabytes, ",.0f"), (median.auc, ".4f"), (median.leaves, ",")]
        cells = " | ".join("" if figure is None else format(figure, form) for figure, form in figures)
        print(f"| {name} | {len(results)} | {median.seconds:.2f} | {ratio:.2f} | {cells} |")
    for name, median in medians.items():
        if median.phases:
            phases = [*median.phases.items(), ("Python", median.seconds - median.phases.total())]
            print(
                f"\n{name}, seconds by phase: " + ", ".join(f"{phase} {spent:.2f}" for phase, spent in phases)
            )
    print(flush=True)
