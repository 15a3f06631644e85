"""Reports of real warehouses, filled by the library's own steps."""

import numpy as np
import pandas as pd
import pytest

from c45core.campaign.settings import CampaignSettings
from c45core.campaign.targets import select_targets
from c45core.evaluation.drift import measure_drift
from c45core.evaluation.settings import DriftSettings
from c45core.models.settings import CompanionSettings
from c45core.outcomes.months import is_known
from c45core.report.data import load_report_data
from c45core.scores.ranked_month import ranked_month
from c45core.scores.realised import update_realised
from c45core.scores.score_snapshot import score_snapshot
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contacts import store_contacts
from tests.stored_months import Store

CALLS = "投诉次数"
PLAN = '<i onclick="x">plan</i> {0} {{ 7 * 7 }}'
RISKY_PLAN = "</style></svg><script>alert(1)</script><img src=x>"
PLANS = [RISKY_PLAN, "长途 & 漫游", "Kid's", "unbroken" * 12]
OFFERS = {"<i>gift</i>": {"cost": 3}, "流量": {"cost": 2}}


def extract(number, rows=2500):
    """New people each month. From the third on they complain more, which no longer tells who leaves."""
    random = np.random.default_rng(number)
    frame = pd.DataFrame(
        {
            "id": [f"person{number}x{row}" for row in range(rows)],
            CALLS: random.integers(0, 10 if number < 3 else 30, rows),
            PLAN: random.choice(PLANS, rows),
            "fee": random.integers(10, 60, rows),
            "<b>constant</b>": 1,
        }
    )
    risk = 0.03 + 0.3 * (frame[PLAN] == RISKY_PLAN) + (0.5 * (frame[CALLS] >= 8) if number < 3 else 0)
    return frame.assign(left=(random.random(rows) < risk).astype(int))


def score(store, model, month, version="1", **campaign):
    scoring = score_snapshot(store.db, model, version, month)
    measure_drift(store.db, model, version, month, scoring.scoring_id, DriftSettings())
    contract = store.contract.model_copy(update={"value": store.contract.find("fee")})
    if not is_known(store.db, month):
        with ranked_month(store.db, scoring, store.contract) as scored:
            select_targets(store.db, scored, CampaignSettings(**campaign), contract)
    return load_report_data(store.db, month, contract, CampaignSettings(**campaign))


@pytest.fixture(scope="package")
def months(tmp_path_factory):
    """The report data of four months, as it was when each was scored by a blend trained on the first."""
    with open_warehouse(":memory:") as db:
        store = Store(db, tmp_path_factory.mktemp("months"))
        store.scorecard_rows = 10_000
        store.load("2026-01", extract(1))
        model = store.train(CompanionSettings())
        data = {"2026-01": score(store, model, "2026-01")}
        for number in (2, 3, 4):
            month, frame = f"2026-0{number}", extract(number)
            store.load(month, frame.drop(columns="left"))
            data[month] = score(
                store,
                model,
                month,
                size=0.2,
                control_share=0.3,
                contact_cost=1,
                offers=OFFERS,
                value_months=12,
            )
            targets = store.rows(f"from selections where month = '{month}' and not is_control").subscriber_id
            store_contacts(db, month, store.ids(targets))
            kept = frame.id.isin(targets[::2])
            store.list_leavers(month, frame.id[(frame.left == 1) & ~kept], confirm=True)
            update_realised(db)
        return data
