"""The comparison of the targets with the control group, and its intervals."""

from dataclasses import asdict

import numpy as np
import pytest

from c45core.campaign.effect import Arms, compare_arms
from c45core.campaign.returns import saved_per_target


def test_the_interval_is_newcombes_at_the_critical_value(monkeypatch):
    monkeypatch.setattr("c45core.campaign.effect.critical_value", lambda *_: 1.959964)  # that of his example
    effect = compare_arms([Arms(targets=80, target_leavers=48, control=70, control_leavers=56)], "2026-01")
    assert (effect.reduction, effect.low, effect.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=5e-5)
    assert str(effect.message) == (
        "2026-01: 60.0% of 80 targets left, against 80.0% of 70 in the control group. "
        "The reduction is 20.0 percentage points (95% interval 5.2 to 33.4). The campaign kept subscribers."
    )


@pytest.mark.parametrize(
    ("arms", "verdict"),
    [
        (Arms(900, 180, 100, 35), "fewer_left"),
        (Arms(900, 350, 100, 20), "more_left"),
        (Arms(900, 180, 100, 24), "too_small"),
        (Arms(18, 1, 2, 2), "too_small"),
        (Arms(900, 0, 100, 0), "too_small"),
        (Arms(90_000, 18_000, 10_000, 2_010), "no_clear_difference"),
    ],
)
def test_verdicts(arms, verdict):
    assert compare_arms([arms]).verdict == verdict


def test_pooling_does_not_mistake_a_bad_month_for_an_effect():
    effect = compare_arms([Arms(900, 90, 100, 10), Arms(500, 250, 500, 250)])
    assert effect.reduction == pytest.approx(0)
    assert (effect.targets, effect.control, effect.months) == (1_400, 600, 2)


def simulate_month(random, targets, control, churn, effect=0.0):
    """Half of the targets are reached, and the values are skewed as real fees are."""
    reached = random.binomial(targets, 0.5)
    left = random.binomial(reached, churn - 2 * effect) + random.binomial(targets - reached, churn)
    lost, spared = (random.lognormal(3, 1, count) for count in (left, random.binomial(control, churn)))
    return Arms(targets, left, control, len(spared), lost.sum(), lost @ lost, spared.sum(), spared @ spared)


def monthly_tests(months):
    """Return all that a year of reports tests: each month alone, and the months so far."""
    return [[month] for month in months] + [months[:count] for count in range(2, len(months) + 1)]


@pytest.mark.slow
@pytest.mark.parametrize(("targets", "control", "offers"), [(900, 100, 1), (3_000, 3_000, 1), (300, 33, 3)])
def test_useless_offers_get_any_verdict_in_at_most_one_year_of_twenty(targets, control, offers):
    random, false_years = np.random.default_rng(0), []
    for _ in range(500):
        churn = random.uniform(0.1, 0.3, 12)
        by_offer = [[simulate_month(random, targets, control, rate) for rate in churn] for _ in range(offers)]
        whole = [Arms.of([asdict(arms) for arms in month]) for month in zip(*by_offer, strict=True)]
        effects = [compare_arms(seen) for seen in monthly_tests(whole)]
        effects += [
            compare_arms(seen, comparisons=offers) for months in by_offer for seen in monthly_tests(months)
        ]
        false_years.append(any(effect.verdict in ("fewer_left", "more_left") for effect in effects))
    assert np.mean(false_years) <= 0.05


@pytest.mark.slow
@pytest.mark.parametrize("effect", [0, 0.05])
def test_the_intervals_cover_the_true_effect_and_revenue_in_every_month(effect):
    random, revenue = np.random.default_rng(1), effect * np.exp(3.5)
    years = [
        [
            simulate_month(random, *sizes, effect)
            for sizes in [(900, 100, 0.2), (400, 200, 0.4), (1_800, 60, 0.1)] * 4
        ]
        for _ in range(500)
    ]
    for estimate, truth in ((compare_arms, effect), (saved_per_target, revenue)):
        covered = [
            all(result.low <= truth <= result.high for result in map(estimate, monthly_tests(year)))
            for year in years
        ]
        assert np.mean(covered) >= 0.95
    assert np.mean([compare_arms(year).reduction for year in years]) == pytest.approx(effect, abs=0.002)
    assert np.mean([saved_per_target(year).value for year in years]) == pytest.approx(revenue, abs=0.1)
    shown = np.mean([compare_arms(year).verdict == "fewer_left" for year in years])
    assert shown > 0.5 if effect else shown < 0.01
