"""Training and scoring one tree, beside the peers: python -m benchmarks.training [WORK...] [--repeats N]"""

import argparse
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from benchmarks import contestants as run
from benchmarks.measure import Result, compare, in_own_process
from benchmarks.workload import write_parquet

Contest = tuple[str, dict[str, Callable[[], Result]]]
Tables = Callable[[int], Path]


def ranking(table: Tables) -> Contest:
    path = table(1_000_000)
    return "1M x 30 from a frame, at least 500 cases a leaf", {
        "mode `ranking`": partial(run.ours, path, mode="ranking", min_cases=500, max_leaves=None),
        "scikit-learn": partial(run.scikit_learn, path, 500),
        "LightGBM": partial(run.lightgbm, path, 500),
    }


def usual(table: Tables) -> Contest:
    path = table(1_000_000)
    return "1M x 30 from a frame, at most 150 leaves", {
        "LightGBM": partial(run.lightgbm, path, 500, leaves=150),
        "mode `ranking`, defaults": partial(run.ours, path, mode="ranking"),
    }


def large(table: Tables) -> Contest:
    path = table(10_000_000)
    return "10M x 30, at least 5,000 cases a leaf", {
        "mode `ranking`, from Parquet": partial(
            run.ours_from_parquet, path, mode="ranking", min_cases=5000, max_leaves=None
        ),
        "LightGBM, from a frame": partial(run.lightgbm, path, 5000),
    }


def exact(rows: int, min_cases: int, table: Tables) -> Contest:
    contestants: dict[str, Callable[[], Result]] = {
        "mode `c45`": partial(run.ours, table(rows), min_cases=min_cases)
    }
    if run.WEKA.exists():
        contestants["J48"] = partial(run.j48, table(rows), min_cases)
    return f"Exact C4.5, {rows:,} x 30, min_cases={min_cases}", contestants


def scoring(leaves: int, table: Tables) -> Contest:
    paths = table(300_000), table(10_000_000)
    return f"Scoring 10M rows with {leaves:,} leaves, Parquet to Parquet", {
        "SQL": partial(run.our_scoring, *paths, leaves),
        "pandas with scikit-learn": partial(run.pandas_scoring, *paths, leaves),
    }


def wide(table: Tables) -> Contest:
    return "100,000 rows, ranking defaults", {
        f"{30 * width} attributes": partial(run.ours, table(100_000), width, mode="ranking")
        for width in (1, 10)
    }


def small(table: Tables) -> Contest:
    return "7,000 x 30, ranking defaults", {
        "mode `ranking`": partial(run.ours, table(7000), mode="ranking"),
        "scikit-learn, 3 folds x 6 leaf sizes": partial(run.scikit_learn_search, table(7000)),
    }


WORKS: dict[str, Callable[[Tables], Contest]] = {
    "usual": usual,
    "ranking": ranking,
    "large": large,
    "exact-1m": partial(exact, 1_000_000, 500),
    "exact-100k": partial(exact, 100_000, 2),
    "scoring": partial(scoring, 150),
    "scoring-big-tree": partial(scoring, 1000),
    "wide": wide,
    "small": small,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("works", nargs="*", help=f"any of: {', '.join(WORKS)}")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:

        @cache
        def table(rows: int) -> Path:
            path = Path(folder, f"{rows}.parquet")
            in_own_process(partial(write_parquet, path, rows))
            return path

        for work in arguments.works or WORKS:
            compare(*WORKS[work](table), arguments.repeats, repeats_long=work == "large")


if __name__ == "__main__":
    main()
