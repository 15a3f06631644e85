"""The twelfth month of a large business, with and without the forecast of lifetimes.

python -m benchmarks.lifetime [ROWS]
"""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import CHURN, Result, command_result, compare, in_own_process
from benchmarks.workload import subscribers

MONTHS = [f"2025-{month:02}" for month in range(1, 13)]
SETTINGS = {"CHURN_MEMORY_LIMIT": "2GB", "CHURN_DATA__VALUE": "bill"}
# Of those whom the workload labels as leavers, this share goes in each month. Others leave far less.
RISKY_RATE, OTHER_RATE = 0.15, 0.01


def write_extracts(folder: Path, rows: int) -> None:
    """Newcomers replace the leavers. Tenure grows, and the other attributes stay."""
    random, table = np.random.default_rng(0), subscribers(rows, 0).assign(id=np.arange(rows))
    for number, month in enumerate(MONTHS, 1):
        extract = table.drop(columns="churn").assign(id="S" + table.id.astype(str))
        extract.to_parquet(folder / f"{month}.parquet", index=False)
        leaves = random.random(rows) < np.where(table.churn, RISKY_RATE, OTHER_RATE)
        new = subscribers(leaves.sum(), number).assign(
            id=number * rows + np.arange(leaves.sum()), tenure_months=0
        )
        table = pd.concat([table[~leaves].assign(tenure_months=lambda old: old.tenure_months + 1), new])


def churn(folder: Path, workspace: str, *arguments: str, **variables: str) -> Result:
    return command_result([CHURN, *arguments, "--workspace", workspace], folder, **SETTINGS, **variables)


def run_last_month(folder: Path, **variables: str) -> Result:
    shutil.rmtree(folder / "copy", ignore_errors=True)
    shutil.copytree(folder / "eleven-months", folder / "copy")
    return churn(folder, "copy", "run", f"{MONTHS[-1]}.parquet", **variables)


def main() -> None:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        in_own_process(partial(write_extracts, folder, rows))
        churn(folder, "eleven-months", "run", *(f"{month}.parquet" for month in MONTHS[:-1]), "--id", "id")
        contestants = {
            "`churn run`": partial(run_last_month, folder),
            "with `lifetime`": partial(run_last_month, folder, CHURN_LIFETIME__MONTHS="36"),
            "`churn cohorts`": partial(churn, folder, "copy", "cohorts"),
            "`churn revenue`": partial(churn, folder, "copy", "revenue"),
        }
        compare(f"The twelfth month of {rows:,} synthetic subscribers", contestants, repeats=1)


if __name__ == "__main__":
    main()
