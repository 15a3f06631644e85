"""A warehouse with fixed scores, for tests of the list that need no training."""

import numpy as np
import pandas as pd
import pyarrow as pa

from c45core.attributes.inputs import Inputs
from c45core.attributes.vocabulary import Vocabulary
from c45core.campaign.list_files import write_targets
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.targets import select_targets
from c45core.ingest.extracts import ingest
from c45core.models.features import by_name
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.files import record_outcomes
from c45core.outcomes.settings import OutcomeSettings
from c45core.scores.ranked_month import RankedMonth
from c45core.tree.cases import Column
from c45core.warehouse.contacts import create_contact_weights, store_contacts
from c45core.warehouse.contract import Contract, source_of
from tests.planted import COLUMNS, PLAN_TREE, subscribers
from tests.queries import sql
from tests.stored_months import put_ids

JANUARY, FEBRUARY, APRIL = "2026-01", "2026-02", "2026-04"
FEE = Column("fee", source_of("fee"), is_numeric=True)
PROFIT = {
    "value_column": "Fee",
    "value_months": 2,
    "acceptance_rate": 0.5,
    "offer_cost": 20,
    "contact_cost": 3,
}


class ScoredWarehouse:
    """A warehouse in which the same 1,000 subscribers are scored each month."""

    def __init__(self, db, folder, ensemble):
        self.db, self.folder, self.ensemble = db, folder, ensemble
        self.contract = Contract(id="user")
        fees = pa.array(np.random.default_rng(0).integers(10, 100, 1_000) * 1.0, mask=np.arange(1_000) < 7)
        rows = subscribers(1_000, seed=1).append_column(FEE.source, fees)
        self.extract = by_name(rows, (*COLUMNS, FEE)).append_column("user", rows["id"]).to_pandas()
        rows = (
            rows.rename_columns({"id": "subscriber_id"})
            .append_column("rule", rows["a"])
            .append_column("is_eligible", pa.array([True] * 1000))
        )
        keep = ["subscriber_id", "rule", "is_eligible", "a", "b", "c", "d", FEE.source]
        scored = ensemble.score_batch(COLUMNS, keep, rows)
        self.table = db.register(scored)
        self.scores = scored.to_pandas().set_index("subscriber_id")
        self.riskiest = list(self.scores.sort_values("churn_probability", ascending=False).index)

    def load(self, month):
        self.extract.to_csv(self.folder / f"{month}.csv", index=False)
        self.contract = ingest(self.db, [self.folder / f"{month}.csv"], self.contract, confirm=True).contract
        update_outcomes(self.db, OutcomeSettings(source="leavers"))
        return RankedMonth(
            month,
            self.table,
            (*COLUMNS, FEE),
            PLAN_TREE,
            self.ensemble,
            "1",
            "user",
            Vocabulary(Inputs.all_of(self.contract)),
            len(self.scores),
            self.table,
        )

    def select(self, scored, horizon=1, **settings):
        campaign = select_targets(self.db, scored, CampaignSettings(**settings), self.contract, horizon)
        write_targets(self.db, scored.month, self.folder)
        return campaign, self.read("targets"), self.read("control") if campaign.control else None

    def read(self, name):
        return pd.read_csv(self.folder / f"{name}.csv", dtype={"user": str}, index_col="user")

    def contact(self, month, ids):
        return store_contacts(self.db, month, put_ids(self.db, ids))

    def leave(self, month, ids):
        record_outcomes(self.db, month, put_ids(self.db, ids), OutcomeSettings(), confirm=True)

    def weights(self):
        with create_contact_weights(self.db) as weights:
            return sql(self.db, f"from {weights}").set_index("subscriber_id")["weight"]
