"""Bin edges that strain the search for a value's bin, and the check that either engine must pass."""

import numpy as np
import pyarrow as pa

from c45core.tree.growing.bins import plan_search

AWKWARD_EDGES = [
    [],
    [0.0],
    [-3.0, -2.0, 0.0, 7.0],
    [0.1, 0.2, 0.3, 0.1 + 0.2],
    [8.986e19],
    [8.986e19, 8.986e19 + 2**14],
    [-np.inf, -1e308, 5e-324, 1e-310, 1.0, 1e308],
    [10.0**power for power in range(-30, 33)],
    [float(day) for day in range(62)] + [999_999.0],
]


def assert_exact_bins(db, edge_lists):
    """Try each edge, the doubles on either side of it, and the extremes, in every attribute."""
    edges = np.concatenate(edge_lists)
    extremes = [-np.inf, -1.7e308, -0.0, 1.7e308, np.inf]
    values = np.concatenate([edges, np.nextafter(edges, np.inf), np.nextafter(edges, -np.inf), extremes])
    searches = {attribute: plan_search(edges) for attribute, edges in enumerate(edge_lists)}
    with db.register(pa.table({f"value_{attribute}": values for attribute in searches})) as source:
        binned = db.fetch("tree/growing/find_bins", source=source, searches=searches)
    for attribute, edges in enumerate(edge_lists):
        expected = np.searchsorted(edges, binned[f"value_{attribute}"].to_numpy()) + 1
        np.testing.assert_array_equal(binned[f"bin_{attribute}_0"].to_numpy(), expected, err_msg=str(edges))
