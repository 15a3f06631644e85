"""The lifetime model on simulated subscribers, without a warehouse."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from c45core.lifetime.ageing import SUBSCRIPTION_CLOCKS, Ageing
from c45core.lifetime.clocks import Clock
from c45core.lifetime.follow_ups import FollowUps
from c45core.lifetime.history import month_number
from c45core.lifetime.metrics import horizon_metrics
from c45core.lifetime.ranges import Sums, forecast_ranges
from c45core.lifetime.training import fit_lifetime_model
from c45core.models.features import Feature
from tests.lifetime.panels import START, people

NOW = 12


def attributes(rows, month):
    return np.column_stack([rows.yearly, rows.calls, month - rows.joined]).astype(float)


def forecast(everybody):
    """Return the model of the months up to NOW, today's subscribers, and their chances of staying."""
    past = everybody.loc[everybody.index.repeat(NOW)]
    past = past.assign(month=np.tile(range(NOW), len(everybody))).query("joined <= month < gone")
    numbers = (START + past.month, past.gone.clip(upper=NOW) - past.month, past.gone <= NOW)
    subscribers, folds = past.index.to_numpy(np.uint64), np.where(past.index % 7, "train", "test")
    rows = FollowUps(attributes(past, past.month), *map(np.asarray, numbers), subscribers, folds)
    features = tuple(map(Feature, ("yearly", "calls", "tenure")))
    model = fit_lifetime_model(rows, features, [Clock("tenure", 1, False)], START + NOW)
    today = everybody.query("joined <= @NOW < gone")
    return model, today, np.cumprod(1 - model.hazard.hazards(attributes(today, NOW), START + NOW, 36), axis=1)


@pytest.mark.slow
def test_a_yearly_plan_drops_in_each_month_of_renewal():
    model, today, staying = forecast(people(8000, NOW + 1))
    curve = staying[(today.yearly == 1) & (today.joined == NOW - 7)].mean(axis=0)
    hazards = 1 - curve / np.append(1, curve[:-1])
    assert np.flatnonzero(hazards > 0.1).tolist() == [4, 16, 28]
    assert np.delete(hazards, [4, 16, 28]).max() < 0.04
    assert [each.months for each in model.held_out] == [1, 3, 6, 12]
    assert all(each.expected_stayers == pytest.approx(each.stayers, rel=0.1) for each in model.held_out)


@pytest.mark.slow
def test_the_ranges_hold_about_nine_times_in_ten():
    holds = []
    for seed in range(50):
        model, today, staying = forecast(people(1200, NOW + 1, seed, shock=0.25 * (seed % 2)))
        for weights in (np.ones(len(today)), today.fee.to_numpy()):
            ranges = forecast_ranges(Sums.of(staying, weights), model.past, model.supported_months)
            holds += [
                ranges[ahead - 1].holds(weights[today.gone > NOW + ahead].sum()) for ahead in (1, 3, 6, 12)
            ]
    assert 0.85 < np.mean(holds) < 0.95


@pytest.mark.parametrize(
    ("days_left", "term", "renewals"),
    [(45, 365, [2, 14]), (46, 91, [2, 5, 8, 11, 14]), (28, 365, [1, 13]), (400, 730, [14])],
)
def test_the_place_in_the_term_marks_the_months_of_renewal(days_left, term, renewals):
    ageing = Ageing(("days_to_renewal", "term_days"), SUBSCRIPTION_CLOCKS[:1], 24, (np.inf,))
    ahead = np.arange(1, 15)
    *_, place = ageing.columns(np.tile([days_left, term], (14, 1)), month_number("2026-01"), ahead)
    assert ahead[(place >= 0) & (place < 1)].tolist() == renewals


def test_metrics_from_counts_equal_those_from_rows():
    random = np.random.default_rng(0)
    chance, counts = random.integers(0, 11, 200) / 10, random.integers(0, 4, 200)
    stayed = random.random(200) < chance
    metrics = horizon_metrics(3, chance, stayed, counts)
    assert metrics.auc == pytest.approx(roc_auc_score(stayed, chance, sample_weight=counts))
    assert metrics.brier == pytest.approx(np.repeat((chance - stayed) ** 2, counts).mean())


@pytest.mark.slow
def test_subscribers_who_age_past_the_longest_known_tenure_go_on_leaving():
    young = people(12_000, NOW + 1).query("joined >= -3")
    _, today, staying = forecast(young)
    is_monthly = (today.yearly == 0).to_numpy()
    second_year = staying[is_monthly, 23] / staying[is_monthly, 11]
    truth = (1 - 0.04 * 1.3 ** today.calls[is_monthly]) ** 12
    assert second_year.mean() == pytest.approx(truth.mean(), abs=0.05)
