"""Store a workspace of today's format. The archive of a released format is never made again."""

import sys
import tarfile
import tempfile
from pathlib import Path

import pandas as pd

from c45core.ingest.demo import DEMO_ID, DemoWorld
from c45core.warehouse.connection import FORMAT_VERSION
from tests.commands import TypedChurn

LAST_RELEASED_FORMAT = 2

if FORMAT_VERSION <= LAST_RELEASED_FORMAT:
    sys.exit(f"Format {FORMAT_VERSION} is released.")

with tempfile.TemporaryDirectory(prefix="example-") as name:
    folder, world = Path(name), DemoWorld(2_000)
    churn = TypedChurn(folder / "churn-workspace")
    for month in world.months[:3]:
        extract = world.write_extract(folder / "extracts")
        log = world.write_logs(folder / "extracts")["topups"]
        churn("events", log, "--name", "topups", "--id", DEMO_ID, "--time", "time")
        churn("run", extract, "--id", DEMO_ID, "--trends")
        targets, called = churn.workspace / "out" / month / "targets.csv", []
        if targets.exists():
            churn("contacts", targets, "--month", month)
            called = pd.read_csv(targets)[DEMO_ID]
        ids = world.extract()[[DEMO_ID]]
        world.advance(called)
        if month == world.months[0]:
            ids.assign(left=~ids[DEMO_ID].isin(world.extract()[DEMO_ID])).to_csv(
                folder / "left.csv", index=False
            )
            churn("outcomes", folder / "left.csv", "--month", month, "--label", "left")
    with tarfile.open(Path(__file__).with_name(f"format-{FORMAT_VERSION}.tar.xz"), "w:xz") as archive:
        stored = [path for path in churn.workspace.iterdir() if path.name not in ("prefect", ".lock")]
        for path in (*stored, extract, world.write_extract(folder / "extracts")):
            archive.add(path, path.relative_to(folder))
