import pytest

from benchmarks.trials import campaign


@pytest.fixture
def rows():
    """A synthetic trial, as its file would hold it."""
    trial = campaign("an offer for each plan", 4_000, seed=0, control_share=0.3)
    ids = [f"S{number:06d}" for number in range(4_000)]
    return trial.people.assign(id=ids, offer=trial.offer, left=trial.left.astype(int))
