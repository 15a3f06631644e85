"""A labelled month and the next, from CSV to scores: `churn run` beside a plain script.

python -m benchmarks.monthly [ROWS]
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.measure import CHURN, Result, command_result, compare, in_own_process
from benchmarks.workload import write_parquet
from c45core.engine.duck import connect
from c45core.engine.queries import literal

USUAL_ROWS = 1_000_000
MEMORY_LIMIT = "2GB"
LABELLED, UNLABELLED, TRUTH = "2026-01.csv", "2026-02.csv", "truth.parquet"


def write_extracts(folder: Path, rows: int) -> None:
    """The months share their ids and nothing else, so the AUC is of rows that neither side has seen."""
    write_parquet(folder / "both.parquet", 2 * rows)
    source = f"read_parquet({literal(str(folder / 'both.parquet'))}, file_row_number = true)"
    files = {
        LABELLED: ("* exclude (file_row_number)", "<"),
        UNLABELLED: ("* exclude (file_row_number, churn)", ">="),
        TRUTH: ("churn", ">="),
    }
    with connect() as connection:
        for name, (columns, side) in files.items():
            select = f"select 'S' || file_row_number % {rows} as id, {columns} from {source}"
            connection.execute(
                f"copy ({select} where file_row_number {side} {rows}) to {literal(str(folder / name))}"
            )


def by_script(folder: Path) -> Result:
    script = Path(__file__).with_name("plain_script.py")
    result = command_result([sys.executable, "-P", str(script), LABELLED, UNLABELLED, "scores.csv"], folder)
    result.auc = _auc(folder)
    return result


def by_product(folder: Path) -> Result:
    """In a new workspace."""
    arguments = ["run", LABELLED, UNLABELLED, "--id", "id", "--label", "churn", "--out", "scores.csv"]
    with tempfile.TemporaryDirectory(dir=folder) as workspace:
        variables = {"CHURN_MEMORY_LIMIT": MEMORY_LIMIT, "CHURN_WORKSPACE": workspace}
        result = command_result([CHURN, *arguments], folder, **variables)
    result.auc = _auc(folder)
    return result


def _auc(folder: Path) -> float:
    scores = pd.read_csv(folder / "scores.csv", usecols=["id", "churn_probability"])
    rows = scores.merge(pd.read_parquet(folder / TRUTH), on="id")
    return float(roc_auc_score(rows.churn, rows.churn_probability))


def main() -> None:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else USUAL_ROWS
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        in_own_process(partial(write_extracts, folder, rows))
        contestants = {
            "a plain script": partial(by_script, folder),
            "`churn run`": partial(by_product, folder),
        }
        title = f"Two months of {rows:,} synthetic rows x 30 attributes"
        compare(title, contestants, repeats=3, repeats_long=rows <= USUAL_ROWS)


if __name__ == "__main__":
    main()
