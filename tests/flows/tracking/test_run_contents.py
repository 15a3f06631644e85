"""What a month adds to its model's run."""

import pytest

from c45core.evaluation.drift import Drift
from flows.tracking.run_contents import drift_metrics


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ([(4.9, None), (0.9, "drifted"), (0.1, None)], 0.9),
        ([(4.9, None), (0.1, None)], 0.1),
        ([(4.9, None)], 0),
    ],
)
def test_the_largest_psi_leaves_out_drift_that_got_no_warning(attributes, expected):
    drift = [Drift(f"c{psi}", False, psi, 0, 0, 0, 0, warning) for psi, warning in attributes]
    drift.append(Drift("score", True, 7.0, 0, 0, 0, 0, "drifted"))
    assert drift_metrics(drift, psi_warning=0.2)["drift_max_psi"] == expected
