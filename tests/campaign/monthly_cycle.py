"""A warehouse with a model, in which months are listed and called."""

import numpy as np
import pandas as pd

from c45core.campaign.list_files import write_targets
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.targets import select_targets
from c45core.ingest.contact_files import ContactFile, read_contact_file
from c45core.scores.ranked_month import ranked_month
from c45core.scores.score_snapshot import score_snapshot
from c45core.warehouse.contacts import store_contacts
from tests.stored_months import subscribers, unlabelled


def people(seed, count=3000):
    frame = subscribers(count, seed)
    random, rows = np.random.default_rng(seed), np.arange(count)
    return frame.assign(
        fee=random.integers(10, 60, count),
        account=np.where(rows % 10 == 9, None, (rows // 2).astype(str)),
        phone=[f"0{13800000000 + row}" for row in rows],
    )


class MonthlyCycle:
    def __init__(self, store, count=3000, **contract_fields):
        self.store, self.count = store, count
        store.contract = store.contract.model_copy(update=contract_fields)
        store.outcome_settings = store.outcome_settings.model_copy(update={"linger": 0})
        store.load("2026-01", people(1, count))
        self.model = store.train()

    def list(self, month, **settings):
        """Return the campaign, its targets and its control group."""
        store, self.settings = self.store, CampaignSettings(**settings)
        store.load(month, unlabelled(people(int(month[-2:]), self.count)))
        scoring = score_snapshot(store.db, self.model, "1", month, store.contract)
        with ranked_month(store.db, scoring, store.contract) as ranked:
            campaign = select_targets(store.db, ranked, self.settings, store.contract)
        paths = write_targets(store.db, month, store.folder)
        return campaign, *(
            pd.read_csv(path, dtype={"id": str, "phone": str, "account": str}) for path in paths
        )

    def call(self, month, calls, **named):
        """`calls` is a frame or a file's text. Return the notes and the summary."""
        path, store = self.store.folder / "calls.csv", self.store
        path.write_text(calls if isinstance(calls, str) else calls.to_csv(index=False), encoding="utf-8")
        file = ContactFile(path, store.contract, month, named, self.settings.offers)
        contacts, notes = read_contact_file(store.db, file)
        with contacts:
            return [*map(str, notes)], store_contacts(store.db, month, contacts)
