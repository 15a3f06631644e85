"""The size of a workspace over 36 months: python -m benchmarks.retention [SUBSCRIBERS] [KEEP_MONTHS]

Every month comes through the inbox and retrains a tree, and every list is called. With 0, nothing is dropped.
"""

import os
import sys
import tempfile
from pathlib import Path

import pandas as pd

from c45core.ingest.demo import DEMO_ID, DemoWorld
from c45core.pipeline.context import Request
from c45core.workspace.folder import Workspace
from flows.runtime.connecting import import_flow, prepare_flows

MONTHS, FIRST_MONTH = 36, "2023-01"


def megabytes(path: Path) -> float:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file()) / 2**20


def main() -> None:
    subscribers, keep = (int(word) for word in [*sys.argv[1:], *["20000", "12"][len(sys.argv) - 1 :]])
    os.environ |= {"CHURN_DATA__ID": DEMO_ID, "CHURN_MODELS": "c45", "CHURN_SCHEDULE__SETTLE_SECONDS": "0"}
    os.environ |= {"CHURN_DATA__KEEP_MONTHS": str(keep)} if keep else {}
    world = DemoWorld(subscribers)
    world.month = FIRST_MONTH
    print("| month | warehouse MB | out/ | inbox/ | mlflow/ |\n| --: | --: | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as name, prepare_flows(ws := Workspace(Path(name)), Request()):
        scheduled, contacts = import_flow("scheduled"), import_flow("contacts")
        for number in range(1, MONTHS + 1):
            world.write_extract(ws.inbox)
            scheduled(month=world.month, workspace=name)
            called = []
            if (targets := ws.out(world.month) / "targets.csv").exists():
                contacts(str(targets), world.month, workspace=name)
                called = pd.read_csv(targets, dtype=str)[DEMO_ID].tolist()
            if number % 6 == 0:
                places = (ws.warehouse, ws.out(""), ws.inbox, ws.root / "mlflow")
                print(
                    f"| {number} | " + " | ".join(f"{megabytes(each):.1f}" for each in places) + " |",
                    flush=True,
                )
            world.advance(called)


if __name__ == "__main__":
    main()
