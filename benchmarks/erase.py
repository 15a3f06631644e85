"""Erasing 1,000 ids from twelve months, within `memory_limit: 2GB`: python -m benchmarks.erase [SUBSCRIBERS]

Each month has its extract as CSV in inbox/done/, outcomes, scores, a list of 10% with its contacts, and their
files. Only the first extract is really loaded, and no model is trained: SQL makes the rest.
"""

import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import duckdb

from benchmarks.measure import CHURN, command_result, in_own_process
from benchmarks.workload import subscribers
from c45core.ingest.extracts import ingest
from c45core.outcomes.derive import update_outcomes
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import record_snapshot
from c45core.workspace.folder import Workspace

MONTHS = [f"2025-{number:02d}" for number in range(1, 13)]
ERASED, FIRST_ID = 1_000, 13_800_000_000
# Each month 2% leave, and as many join under a new id.
NEXT_MONTH = (
    "select * replace (if(hash(id, {load}) % 50 = 0, (id::bigint + {size})::text, id) as id) from {table}"
)
RESULTS = """
insert into scores
select {load}, id, hash(id) % 1000 / 1000, row_number() over (), 1, false, false, null, [0.1, 0.2, 0.3, 0.4]
from snapshot_{load};
insert into selections by name
select '{month}' as month, subscriber_id, rank as position, rank // 10 as block, rank % 10 = 0 as is_control,
    churn_probability, 4 as votes, true as is_consensus, 'bill = ' || rank % 5000 as reason_1
from scores where scoring_id = {load} and rank <= {size} / 10;
insert into contacts by name
select month, subscriber_id from selections where month = '{month}' and not is_control;
copy (select subscriber_id as id, * exclude (subscriber_id) from scores where scoring_id = {load})
    to '{out}/scores.csv';
copy (select subscriber_id as id, * exclude (subscriber_id) from selections where month = '{month}')
    to '{out}/targets.csv';
copy snapshot_{load} to '{done}/{month}.csv';
"""


def build(folder: Path, size: int) -> None:
    table = subscribers(size, 0).drop(columns="churn")
    table.assign(id=(table.index + FIRST_ID).astype(str)).to_parquet(extract := folder / "2025-01.parquet")
    (folder / "ids.csv").write_text("\n".join(map(str, range(FIRST_ID, FIRST_ID + size, size // ERASED))))
    workspace = Workspace(folder / "churn-workspace")
    workspace.create()
    with workspace.open() as db:
        loaded = ingest(db, [extract], Contract(id="id", value="bill"))
        snapshot = loaded.current
        for load, month in enumerate(MONTHS[1:], 2):
            select = NEXT_MONTH.format(load=load, size=size, table=snapshot.table)
            names = {"name": month, "month": month, "fingerprint": month, "table": f"snapshot_{load}"}
            snapshot = replace(snapshot, load=load, **names)
            db.execute("ingest/extracts.store_part", table=snapshot.table, select=select, is_first=True)
            record_snapshot(db, snapshot, "loaded")
        update_outcomes(db, workspace.settings.outcomes, confirm=True)
        workspace.save_contract(loaded.contract)
    (done := workspace.inbox / "done").mkdir()
    with duckdb.connect(workspace.warehouse) as connection:
        for load, month in enumerate(MONTHS, 1):
            (out := workspace.out(month)).mkdir(parents=True)
            connection.execute(RESULTS.format(load=load, month=month, size=size, out=out, done=done))


def main() -> None:
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    with tempfile.TemporaryDirectory() as name:
        in_own_process(partial(build, folder := Path(name), size))
        megabytes = sum(path.stat().st_size for path in (folder / "churn-workspace").rglob("*")) / 2**20
        result = command_result([CHURN, "erase", "--file", "ids.csv"], folder, CHURN_MEMORY_LIMIT="2GB")
        print(next(line for line in (folder / "command.log").read_text().splitlines() if "Erased" in line))
    print("| subscribers | workspace MB | seconds | peak MB |\n| --: | --: | --: | --: |")
    print(f"| {size:,} | {megabytes:,.0f} | {result.seconds:.1f} | {result.megabytes:,.0f} |")


if __name__ == "__main__":
    main()
