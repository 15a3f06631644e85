import numpy as np
import pytest

from c45core.scores.forecast import PRIOR_ERROR, prediction_interval


@pytest.mark.parametrize(
    ("expected", "bias", "noise"),
    [(30, 0, 0.05), (400, 0, 0.05), (400, 0, 0.2), (400, -0.2, 0.1), (30_000, 0, 0.1)],
)
def test_the_interval_covers_about_nine_months_in_ten_after_a_year_of_errors(expected, bias, noise):
    random, covered = np.random.default_rng(0), []
    for _ in range(60):
        months = [
            (expected, random.binomial(20 * expected, 0.05 * random.lognormal(bias, noise)), 20 * expected)
            for _ in range(18)
        ]
        for now in range(12, 18):
            low, high = prediction_interval(expected, 20 * expected, months[now - 12 : now], PRIOR_ERROR**2)
            covered.append(low <= months[now][1] <= high)
    assert 0.85 <= np.mean(covered) <= 0.97


def test_an_interval_stays_within_the_subscribers():
    assert prediction_interval(0, 10, [], 0.01) == (0, 0)
    assert prediction_interval(9.5, 10, [(2, 9, 10)], 0.01)[1] == 10
