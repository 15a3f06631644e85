"""Changes to the awkward workspace, as a later run would make them."""

from contextlib import contextmanager

import yaml

from c45core.campaign.list_files import write_targets
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.targets import select_targets
from c45core.models.document import load_model
from c45core.scores.ranked_month import ranked_month
from c45core.scores.score_snapshot import score_snapshot
from c45core.warehouse.connection import open_warehouse
from c45core.workspace.folder import Workspace
from tests.stored_months import Store
from tests.workspace.awkward import CAMPAIGN


@contextmanager
def changing(root):
    """Yield the workspace's store, and save its contract afterwards."""
    with open_warehouse(root / "warehouse.duckdb") as db:
        store = Store(db, root.parent)
        store.contract = Workspace(root).settings.data
        yield store
    settings = {"data": store.contract.model_dump(mode="json"), "campaign": CAMPAIGN}
    (root / "churn.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")


def list_month(store, root, month, horizon=1, **settings):
    scoring = score_snapshot(store.db, load_model(store.db, "1"), "1", month, store.contract)
    with ranked_month(store.db, scoring, store.contract) as ranked:
        select_targets(store.db, ranked, CampaignSettings(**CAMPAIGN | settings), store.contract, horizon)
    write_targets(store.db, month, root / "out" / month)
