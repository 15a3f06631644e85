import pytest

from c45core.campaign.settings import CampaignSettings
from c45core.campaign.targets import select_targets
from c45core.scores.ranked_month import ranked_month
from c45core.scores.score_snapshot import score_snapshot
from tests.stored_months import subscribers, unlabelled


@pytest.mark.slow
def test_a_looked_up_subscriber_has_the_lists_reasons_though_only_a_sample_is_derived(store, monkeypatch):
    def month(seed):
        frame = subscribers(600, seed)
        return frame.assign(calls=frame["calls"] * 100 + frame.index / 10)  # each sample has its own median

    monkeypatch.setattr("c45core.scores.reasons.BACKGROUND_ROWS", 40)
    store.contract = store.contract.model_copy(update={"trends": True})
    store.load("2026-01", month(1))
    store.load("2026-02", month(2))
    model = store.train()
    store.load("2026-03", unlabelled(month(3)))
    with ranked_month(store.db, score_snapshot(store.db, model, "1", "2026-03"), store.contract) as ranked:
        select_targets(store.db, ranked, CampaignSettings(), store.contract)
    target = store.rows("from selections where reason_1 like '%typical%' order by position").iloc[0]
    assert model.derived
    assert store.subscriber(target["subscriber_id"]).reasons[0] == target["reason_1"]
