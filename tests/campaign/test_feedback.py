"""A campaign that works lowers its targets' churn. The next model must not take them for safe."""

import pandas as pd
import pytest

from c45core.campaign.effect import monthly_effects
from c45core.campaign.list_files import write_targets
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.targets import select_targets
from c45core.evaluation.new_model import train_model
from c45core.ingest.contact_files import ContactFile, read_contact_file
from c45core.ingest.demo import CONTACT_EFFECT, DEMO_ID, DemoWorld
from c45core.ingest.extracts import ingest
from c45core.models.plan import plan_training
from c45core.models.settings import CompanionSettings, TrainingSettings
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.settings import OutcomeSettings
from c45core.scores.ranked_month import ranked_month
from c45core.scores.score_snapshot import score_snapshot
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contacts import store_contacts
from c45core.warehouse.contract import Contract


def load(db, world, folder, contract):
    contract = ingest(db, [world.write_extract(folder)], contract).contract
    update_outcomes(db, OutcomeSettings())
    return contract


def train_on_newest_month(db, contract):
    return train_model(db, plan_training(db, contract, TrainingSettings(window=1), CompanionSettings()))


@pytest.mark.slow
def test_recorded_contacts_keep_the_next_model_from_underrating_the_risk(tmp_path):
    world = DemoWorld(subscribers=30_000)
    with open_warehouse(":memory:") as db:
        contract = load(db, world, tmp_path, Contract(id=DEMO_ID))
        world.advance()
        contract = load(db, world, tmp_path, contract)
        month, untreated_risk = world.month, world.risk()
        scoring = score_snapshot(db, train_on_newest_month(db, contract), "1", month)
        with ranked_month(db, scoring, contract) as scored:
            select_targets(db, scored, CampaignSettings(control_share=0.25), contract)
        targets_file, _ = write_targets(db, month, tmp_path)
        targets = pd.read_csv(targets_file)[DEMO_ID]
        world.advance(targets)
        contract = load(db, world, tmp_path, contract)

        unaware = train_on_newest_month(db, contract)
        contacts, _ = read_contact_file(db, ContactFile(targets_file, contract))
        store_contacts(db, month, contacts)
        aware = train_on_newest_month(db, contract)
        effect = monthly_effects(db)[month]

    truth = world.risk().to_numpy()
    is_risky = world.risk().rank(pct=True).to_numpy() > 0.9

    def share_of_true_risk(model):
        predicted = model.predict(world.extract()[is_risky])["churn_probability"]
        return predicted.mean() / truth[is_risky].mean()

    assert share_of_true_risk(unaware) < 0.75
    assert share_of_true_risk(aware) == pytest.approx(1, abs=0.2)
    assert effect.verdict == "fewer_left"
    assert effect.low < CONTACT_EFFECT * untreated_risk[targets].mean() < effect.high
