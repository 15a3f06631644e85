"""The time that each page takes on a large workspace: python -m benchmarks.pages [SUBSCRIBERS]

Two small months are scored and listed for real, and then each stored row is copied under new ids. The pages
read tables of the full size, and nothing has to be loaded or scored at that size.
"""

import json
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pyarrow as pa
import urllib3
import yaml

from benchmarks.workload import subscribers
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.targets import select_targets
from c45core.evaluation.new_model import train_model
from c45core.ingest.extracts import ingest
from c45core.models.plan import plan_training
from c45core.models.settings import CompanionSettings, TrainingSettings
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.files import record_outcomes
from c45core.outcomes.settings import OutcomeSettings
from c45core.scores.ranked_month import ranked_month
from c45core.scores.score_snapshot import score_snapshot
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contract import Contract
from flows.pages.server import serving_pages

SMALL_ROWS, REPEATS = 5_000, 3
PAST, CURRENT = "2026-02", "2026-03"
CAMPAIGN = {"offers": {"discount": {"cost": 20}, "data": {"cost": 5}}, "contact_cost": 2, "value_months": 12}
CREDENTIAL = "churn:benchmark"


def build_small(root: Path) -> None:
    """January is for training. February's list was called and has outcomes, and March has a new list."""
    contract, outcomes = Contract(id="id", label="churn", value="bill"), OutcomeSettings(linger=0)
    with open_warehouse(root / "warehouse.duckdb") as db:
        model = None
        for seed, month in enumerate(("2026-01", PAST, CURRENT)):
            frame = subscribers(SMALL_ROWS, seed).assign(id=[f"S{row:05d}" for row in range(SMALL_ROWS)])
            frame.drop(columns=["churn"] if model else []).to_csv(path := root / f"{month}.csv", index=False)
            contract = ingest(db, [path], contract, confirm=True).contract
            update_outcomes(db, outcomes, True, contract)
            if model is None:
                model = train_model(db, plan_training(db, contract, TrainingSettings(), CompanionSettings()))
                continue
            with ranked_month(db, score_snapshot(db, model, "1", month), contract) as ranked:
                select_targets(db, ranked, CampaignSettings.model_validate(CAMPAIGN), contract)
            if month == PAST:
                targets = db.records("selections", month=month, is_control=False)
                calls = [{"subscriber_id": row["subscriber_id"]} for row in targets]
                db.store_records("contacts", {"month": month}, calls)
                leavers = frame.query("churn == 1")[["id"]].assign(label=1, reason="")
                with db.register(pa.Table.from_pandas(leavers)) as ids:
                    record_outcomes(db, month, ids, outcomes, confirm=True)
    settings = {"data": contract.model_dump(mode="json"), "campaign": CAMPAIGN}
    (root / "churn.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")


def enlarge(root: Path, copies: int) -> None:
    with duckdb.connect(root / "warehouse.duckdb") as db:

        def copy_rows(table: str, id: str = "subscriber_id", place: str | None = None) -> None:
            # The hash in front keeps the ids unordered, so that no scan can skip blocks by them.
            changes = f"left(md5({id} || copy), 6) || {id} || '-' || copy as {id}"
            changes += f", ({place} - 1) * {copies} + copy + 1 as {place}" if place else ""
            rows = f'select own.* replace ({changes}) from "{table}" as own, range({copies}) as copies (copy)'
            db.execute(f'create or replace table "{table}" as {rows}')

        for (table,) in db.sql(f"""select "table" from snapshots where month >= '{PAST}'""").fetchall():
            copy_rows(table, "id")
        copy_rows("scores", place="rank")
        copy_rows("selections", place="position")
        for table in ("outcomes", "contacts", "unlisted"):
            copy_rows(table)
        db.execute(f'update snapshots set "rows" = "rows" * {copies}')
        db.execute(f"update scorings set subscribers = subscribers * {copies}")
        for month, text in db.sql("select month, summary from campaigns").fetchall():
            summary = json.loads(text)
            summary |= {name: summary[name] * copies for name in ("targets", "control")}
            db.execute("update campaigns set summary = ? where month = ?", [json.dumps(summary), month])


def addresses(root: Path) -> dict[str, str]:
    with duckdb.connect(root / "warehouse.duckdb", read_only=True) as db:
        listed = f"from selections where month = '{CURRENT}' and not is_control"
        ((target, reason),) = db.sql(f"select min(subscriber_id), mode(attribute_1) {listed}").fetchall()
        ((safest,),) = db.sql("select arg_max(subscriber_id, (scoring_id, rank)) from scores").fetchall()
    filters = f"offer=data&reason={reason}&by.contract=co0"
    return {
        "The list": "/list",
        "By offer, reason and a category": f"/list?{filters}",
        "By two categories, sorted, page 20": "/list?by.city=ci0&by.gender=ge0&sort=offer&order=desc&page=20",
        "By words of a reason": "/list?words=complaints",
        "A past list, by outcome": f"/list?month={PAST}&outcome=stayed",
        "Downloading a part as CSV": f"/part?{filters}",
        "A target": f"/subscriber?id={target}",
        "A subscriber who is not listed": f"/subscriber?id={safest}",
        "A search": "/search?id=s0012",
        "The months": "/",
        "A month's result": f"/month?month={PAST}",
    }


def time_pages(root: Path) -> None:
    print("| page | first, seconds | median, seconds | median, CPU seconds |\n| --- |" + " --: |" * 3)
    headers, pages = urllib3.make_headers(basic_auth=CREDENTIAL), addresses(root)
    with serving_pages(root, 0, lambda: None, CREDENTIAL) as server:
        for name, address in pages.items():
            elapsed, used = [], []
            for _ in range(REPEATS):
                start, start_cpu = time.perf_counter(), time.process_time()
                response = urllib3.request("GET", server + address, headers=headers, timeout=60)
                assert response.status == 200, (name, response.status)
                elapsed.append(time.perf_counter() - start)
                used.append(time.process_time() - start_cpu)
            times = (elapsed[0], statistics.median(elapsed), statistics.median(used))
            print(f"| {name} | " + " | ".join(f"{seconds:.2f}" for seconds in times) + " |", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        build_small(Path(folder))
        enlarge(Path(folder), max(1, int(sys.argv[1] if sys.argv[1:] else 1_000_000) // SMALL_ROWS))
        time_pages(Path(folder))
