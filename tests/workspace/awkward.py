"""A workspace whose ids, names and values would break a careless page or frame."""

import yaml

from c45core.campaign.list_files import write_targets
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.targets import select_targets
from c45core.report.data import load_report_data
from c45core.report.page import write_report
from c45core.scores.ranked_month import ranked_month
from c45core.scores.score_snapshot import score_snapshot
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contacts import store_contacts
from c45core.warehouse.contract import Contract
from tests.stored_months import Store, subscribers, unlabelled

ID = '号码 "<u>no</u>"'
CALLS = "<i>投诉</i> {{ 7 * 7 }}"
OFFER = "<script>alert(1)</script>"
ODD_ID = "<img src=x>/a&b=c'#%s" + "unbroken" * 8
LONG_ID = "89860000000000000001"
ROWS, TARGETS = 600, 120
CAMPAIGN = {"size": TARGETS, "control_share": 0.2, "offers": {OFFER: {"cost": 3}}, "include": ["region"]}


def extract(seed):
    frame = subscribers(ROWS, seed).assign(joined="2020-02-29", note="kept <b>aside</b>")
    frame.loc[:1, "id"], frame.loc[:1, "calls"] = [ODD_ID, LONG_ID], 9
    return frame.rename(columns={"id": ID, "calls": CALLS})


def build_workspace(folder):
    """January is the training month, February has a list and its outcomes, and March has a list."""
    (root := folder / "workspace").mkdir()
    campaign = CampaignSettings(**CAMPAIGN)
    with open_warehouse(root / "warehouse.duckdb") as db:
        store = Store(db, folder)
        store.contract = Contract(id=ID, columns={"note": "ignore"})
        store.load("2026-01", extract(1))
        model = store.train()
        for month, frame in (("2026-02", extract(2)), ("2026-03", extract(3))):
            store.load(month, unlabelled(frame))
            scoring = score_snapshot(db, model, "1", month)
            with ranked_month(db, scoring, store.contract) as ranked:
                select_targets(db, ranked, campaign, store.contract)
            write_targets(db, month, root / "out" / month)
            if month == "2026-02":
                store_contacts(db, month, store.ids(frame[ID][:3]))
                store.list_leavers(month, frame[ID][2:][frame.left == 1], confirm=True)
        link = "http://127.0.0.1:4300/list?month=2026-03"
        report = load_report_data(db, "2026-03", store.contract, campaign)
        write_report(root / "out/2026-03/report.html", report, "en", link)
    settings = {"data": store.contract.model_dump(mode="json"), "campaign": CAMPAIGN}
    (root / "churn.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")
    return root
