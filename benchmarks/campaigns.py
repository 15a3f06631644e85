"""Twelve months of campaigns on synthetic subscribers whose true effects are known.

python -m benchmarks.campaigns [--seeds N]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from c45core.campaign.settings import CampaignSettings
from c45core.campaign.targets import select_targets
from c45core.evaluation.new_model import train_model
from c45core.ingest.contact_files import ContactFile, read_contact_file
from c45core.ingest.extracts import ingest
from c45core.models.plan import plan_training
from c45core.models.settings import TrainingSettings
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.settings import OutcomeSettings
from c45core.reading.months import add_months
from c45core.scores.ranked_month import ranked_month
from c45core.scores.score_snapshot import score_snapshot
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contacts import store_contacts
from c45core.warehouse.contract import Contract

# Each kind's share, its chance of leaving, and what a call takes off that chance.
KINDS = {
    "lost cause": (0.04, 0.55, 0.0),
    "driven away": (0.04, 0.35, -0.12),
    "persuadable": (0.10, 0.28, 0.18),
    "sure thing": (0.82, 0.03, 0.0),
}
KEPT_WHERE_IT_FOLLOWS_RISK = 0.3


def simulate_month(
    number: int, seed: int, count: int, follows_risk: bool
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return an extract that hints at each subscriber's kind, and their true risk and effect."""
    random = np.random.default_rng([seed, number])
    shares, risks, effects = map(np.array, zip(*KINDS.values(), strict=True))
    kinds = random.choice(len(KINDS), count, p=shares)
    extract = pd.DataFrame(
        {
            "id": [f"{number}-{row}" for row in range(count)],
            "days_overdue": random.poisson(np.where(kinds == 0, 30, 8)),
            "months_unaware": random.poisson(np.where(kinds == 1, 9, 2)),
            "overage": random.normal(np.where(kinds == 2, 25, 10), 4).round(),
            "age": random.integers(18, 80, count),
        }
    )
    risk = risks[kinds] * (1.3 - 0.6 * (extract.age - 18) / 62)
    effect = KEPT_WHERE_IT_FOLLOWS_RISK * risk if follows_risk else np.minimum(effects[kinds], risk)
    return extract, pd.DataFrame({"risk": risk, "effect": effect, "luck": random.random(count)})


def kept_by_month(
    settings: CampaignSettings, follows_risk: bool, seed: int, count: int = 10_000
) -> list[float]:
    """Return how many subscribers each month's list is truly expected to keep."""
    kept, contract = [], Contract(id="id", label="left")
    with tempfile.TemporaryDirectory() as name, open_warehouse(":memory:") as db:

        def load(month: str, extract: pd.DataFrame) -> Contract:
            extract.to_csv(path := Path(name, f"{month}.csv"), index=False)
            loaded = ingest(db, [path], contract, confirm=True).contract
            update_outcomes(db, OutcomeSettings(source="label"), confirm=True)
            return loaded

        extract, truth = simulate_month(0, seed, count, follows_risk)
        contract = load("2025-12", extract.assign(left=truth.luck < truth.risk))
        model = train_model(db, plan_training(db, contract, TrainingSettings()))
        for number in range(1, 13):
            month = add_months("2025-12", number)
            extract, truth = simulate_month(number, seed, count, follows_risk)
            load(month, extract)
            with ranked_month(db, score_snapshot(db, model, "1", month), contract) as ranked:
                select_targets(db, ranked, settings, contract)
            targets = [
                row["subscriber_id"] for row in db.records("selections", month=month, is_control=False)
            ]
            is_called, calls = extract.id.isin(targets), Path(name, "calls.csv")
            extract.id[is_called].to_csv(calls, index=False)
            contacts, _ = read_contact_file(db, ContactFile(calls, contract))
            with contacts:
                store_contacts(db, month, contacts)
            load(month, extract.assign(left=truth.luck < truth.risk - truth.effect * is_called))
            kept.append(float(truth.effect[is_called].sum()))
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = range(parser.parse_args().seeds)
    print("| true effect | by risk | with an offer named | by risk, month 12 | named, month 12 |")
    print("| --- | --: | --: | --: | --: |")
    for title, follows_risk in (("by kind", False), ("30% of the risk", True)):
        by_risk, named = (
            np.mean([kept_by_month(settings, follows_risk, seed) for seed in seeds], axis=0)
            for settings in (CampaignSettings(), CampaignSettings(offers={"call": {}}))
        )
        print(
            f"| {title} | {by_risk.sum():.0f} | {named.sum():.0f} | {by_risk[-1]:.0f} | {named[-1]:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
