import numpy as np
import pytest

from c45core.scores.forecast import FIRST_ERROR, range_around


@pytest.mark.parametrize(
    ("expected", "lean", "wobble"),
    [(30, 0, 0.05), (400, 0, 0.05), (400, 0, 0.2), (400, -0.2, 0.1), (30_000, 0, 0.1)],
)
def test_about_nine_ranges_in_ten_hold_once_the_months_have_shown_their_errors(expected, lean, wobble):
    random, held = np.random.default_rng(0), []
    for _ in range(60):
        months = [
            (expected, random.binomial(20 * expected, 0.05 * random.lognormal(lean, wobble)), 20 * expected)
            for _ in range(18)
        ]
        for now in range(12, 18):
            low, high = range_around(expected, 20 * expected, months[now - 12 : now], FIRST_ERROR**2)
            held.append(low <= months[now][1] <= high)
    assert 0.85 <= np.mean(held) <= 0.97


def test_a_range_stays_within_the_subscribers():
    assert range_around(0, 10, [], 0.01) == (0, 0)
    assert range_around(9.5, 10, [(2, 9, 10)], 0.01)[1] == 10
