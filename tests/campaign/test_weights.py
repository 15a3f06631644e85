"""The weighted cases show the risk that subscribers would have had without a campaign."""

import numpy as np
import pandas as pd
import pytest

from c45core.campaign.record import record_delivery
from c45core.models.training_set import create_training_table
from c45core.outcomes.settings import OutcomeSettings
from c45core.warehouse.contacts import store_contacts
from tests.campaign.monthly_cycle import MonthlyCycle

pytestmark = pytest.mark.slow
FEBRUARY, MARCH = "2026-02", "2026-03"
COUNT, RISK = 12_000, 0.3
SETTINGS = {"size": "30%", "control_share": 0.3}


def weighted_cases(store, month):
    plan = store.plan(months=[month])
    with create_training_table(store.db, plan.snapshots, plan.inputs) as cases:
        return store.rows(f"select id, churned, weight from {cases}")


@pytest.mark.parametrize(("kept", "is_recorded"), [(0, True), (0.8, True), (0.8, False)])
def test_partial_contact_leaves_the_risk_unbiased(store, kept, is_recorded):
    """Half of all can be reached, and have a risk of 10%. The others have 50%, and look the same."""
    _, targets, control = MonthlyCycle(store, COUNT).list(FEBRUARY, **SETTINGS)
    random, ids = np.random.default_rng(0), pd.Series([f"{number:06d}" for number in range(COUNT)])
    is_reachable = random.random(COUNT) < 0.5
    is_called = is_reachable & ids.isin(targets.id)
    left = random.random(COUNT) < np.where(is_reachable, 0.1, 0.5) * np.where(is_called, 1 - kept, 1)
    if is_recorded:
        store_contacts(store.db, FEBRUARY, store.ids(ids[is_called]))
    else:
        record_delivery(store.db, FEBRUARY)
    store.list_leavers(FEBRUARY, ids[left], confirm=True)

    cases = weighted_cases(store, FEBRUARY)
    listed = cases[cases.id.isin([*targets.id, *control.id])]
    assert cases.weight.sum() == pytest.approx(COUNT) and set(listed.id) == set(control.id)
    assert np.average(listed.churned, weights=listed.weight) == pytest.approx(RISK, abs=0.025)


def test_a_later_list_within_the_horizon_does_not_lower_the_risk(store):
    """February's outcome covers two months, and March's calls keep everybody whom they reach."""
    store.outcome_settings = OutcomeSettings(horizon=2)
    cycle = MonthlyCycle(store, COUNT)
    cycle.list(FEBRUARY, **SETTINGS)
    targets = cycle.list(MARCH, **SETTINGS)[1]
    record_delivery(store.db, MARCH)
    ids = pd.Series([f"{number:06d}" for number in range(COUNT)])
    left = (np.random.default_rng(0).random(COUNT) < RISK) & ~ids.isin(targets.id)
    store.list_leavers(FEBRUARY, ids[left], confirm=True)

    cases = weighted_cases(store, FEBRUARY)
    assert left.mean() < 0.75 * RISK and cases.weight.sum() == pytest.approx(COUNT)
    assert np.average(cases.churned, weights=cases.weight) == pytest.approx(RISK, abs=0.015)
