"""SQL puts every value in the bin that a comparison with the edges would."""

import numpy as np
import pytest

from c45core.engine.duck import DuckDatabase, connect
from c45core.tree.growing.bins import MAX_GRID_CELLS, plan_search
from tests.tree.awkward_edges import AWKWARD_EDGES, assert_exact_bins


def test_awkward_edges():
    assert_exact_bins(DuckDatabase(connect()), AWKWARD_EDGES)


@pytest.mark.parametrize("seed", range(5))
def test_random_edges_of_any_skew_and_size(seed):
    rng = np.random.default_rng(seed)
    drawn = [
        rng.lognormal(0, rng.uniform(0.1, 6), rng.integers(1, 256)) * rng.choice([-1, 1])
        + rng.choice([0, 1e9])
        for _ in range(12)
    ]
    edge_lists = [np.unique(edges.round(rng.integers(0, 6))).tolist() for edges in drawn]
    assert_exact_bins(DuckDatabase(connect()), edge_lists)


def test_whole_numbers_need_no_search_and_no_grid_is_long():
    assert plan_search([1.0, 2.0, 3.0, 12.0, 24.0, 180.0]).rounds == 0
    assert max(len(plan_search(edges).guesses) for edges in AWKWARD_EDGES) <= MAX_GRID_CELLS + 3
