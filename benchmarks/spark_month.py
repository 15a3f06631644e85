"""Three months of `churn run` on Spark, with a campaign: python -m benchmarks.spark_month [ROWS]

Two executor processes on loopback read a folder that gains a month before each run. Leavers are found by
their absence. The third month is a usual one: it also measures the scores and the campaign of the second.
"""

import os
import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.cluster import local_cluster
from benchmarks.measure import timed
from benchmarks.workload import subscribers
from c45core.pipeline.context import Request
from c45core.workspace.folder import Workspace
from flows.runtime.connecting import import_flow, prepare_flows

MONTHS = ("2026-01", "2026-02", "2026-03")


def write_month(lake: Path, number: int, ids: pd.Series) -> pd.Series:
    """Return the next month's ids, in which a newcomer takes each leaver's place."""
    month = subscribers(len(ids), number)
    has_left = month.pop("churn").astype(bool).to_numpy()
    month.assign(id=ids.astype(str), month=MONTHS[number]).to_parquet(lake / f"{number}.parquet")
    return ids.mask(has_left, ids + len(ids))


def main() -> None:
    ids = pd.Series(range(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000))
    os.environ["CHURN_DATA__ID"] = "id"
    print("| month | seconds | jobs |\n| --- | --: | --: |")
    with tempfile.TemporaryDirectory() as name, local_cluster(folder := Path(name)) as spark:
        ws, lake, scheduler = Workspace(folder / "workspace"), folder / "lake", spark._jsc.sc().dagScheduler()
        lake.mkdir()
        with prepare_flows(ws, Request()):
            monthly, contacts = import_flow("monthly"), import_flow("contacts")
            for number, month in enumerate(MONTHS):
                ids, jobs = write_month(lake, number, ids), scheduler.numTotalJobs()
                with timed() as result:
                    monthly(
                        engine="spark", table=str(lake), out=str(folder / "scores"), workspace=str(ws.root)
                    )
                print(f"| {month} | {result.seconds:.0f} | {scheduler.numTotalJobs() - jobs} |", flush=True)
                if month == MONTHS[1]:
                    targets = pd.read_parquet(folder / "scores_targets" / f"month={month}", columns=["id"])
                    targets.to_csv(folder / "calls.csv", index=False)
                    contacts(str(folder / "calls.csv"), month, workspace=str(ws.root))


if __name__ == "__main__":
    main()
