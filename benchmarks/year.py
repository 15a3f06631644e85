"""Whether a month takes longer as a workspace ages: python -m benchmarks.year [SUBSCRIBERS]

Every month retrains, and every list is called. Prefect's start is not counted.
"""

import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from c45core.ingest.demo import DEMO_ID, DemoWorld
from c45core.pipeline.context import Request
from c45core.workspace.folder import Workspace
from flows.runtime.connecting import import_flow, prepare_flows
from flows.settings import ReadingFlags


def month_seconds(folder: Path, subscribers: int) -> list[float]:
    world, seconds = DemoWorld(subscribers), []
    with prepare_flows(ws := Workspace(folder / "workspace"), Request()):
        monthly, contacts = import_flow("monthly"), import_flow("contacts")
        for _ in range(12):
            extract, start = world.write_extract(folder), time.perf_counter()
            monthly([str(extract)], reading=ReadingFlags(id=DEMO_ID), confirm=True, workspace=str(ws.root))
            seconds.append(time.perf_counter() - start)
            called = []
            if (targets := ws.out(world.month) / "targets.csv").exists():
                contacts(str(targets), world.month, workspace=str(ws.root))
                called = pd.read_csv(targets, dtype=str)[DEMO_ID].tolist()
            world.advance(called)
    return seconds


def main() -> None:
    subscribers = int(sys.argv[1]) if len(sys.argv) > 1 else 50_000
    with tempfile.TemporaryDirectory() as folder:
        seconds = month_seconds(Path(folder), subscribers)
    print("| month | " + " | ".join(map(str, range(1, 13))) + " |\n| --- |" + " --: |" * 12)
    print(
        f"| seconds, {subscribers:,} subscribers | " + " | ".join(f"{value:.1f}" for value in seconds) + " |"
    )


if __name__ == "__main__":
    main()
