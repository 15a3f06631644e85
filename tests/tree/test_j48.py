"""Mode "c45" against Weka's J48, run live: the same lines and the same probabilities."""

import numpy as np
import pandas as pd
import pytest

from c45core import C45Classifier
from tests.tree.generated import generated_table, unseen_rows
from tests.tree.weka import EXAMPLES, read_arff, require_weka, run_j48, write_arff

pytestmark = pytest.mark.slow

SETTINGS = {
    "unpruned": (["-U"], {"pruning": "none"}),
    "default": ([], {}),
    "no_raising": (["-S"], {"subtree_raising": False}),
    "other": (["-M", "1", "-C", "0.1"], {"min_cases": 1, "confidence": 0.1}),
    "lenient": (["-M", "5", "-C", "0.5"], {"min_cases": 5, "confidence": 0.5}),
}
EXAMPLE_NAMES = [
    *["weather.nominal", "weather.numeric", "contact-lenses", "iris", "labor", "vote", "breast-cancer"],
    *["credit-g", "diabetes", "glass", "ionosphere", "soybean", "segment-challenge"],
]
EXAMPLE_RUNS = [
    (name, setting) for name in EXAMPLE_NAMES for setting in ("unpruned", "default", "no_raising")
]
GENERATED_RUNS = [
    (seed, ["default", "unpruned", "default", "other", "no_raising", "default", "lenient"][seed % 7])
    for seed in range(140)
]


@pytest.fixture(scope="module")
def j48_on_examples():
    require_weka()
    jobs = [(EXAMPLES / f"{name}.arff",) * 2 + (SETTINGS[setting][0],) for name, setting in EXAMPLE_RUNS]
    return dict(zip(EXAMPLE_RUNS, run_j48(jobs), strict=True))


@pytest.fixture(scope="module")
def j48_on_generated(tmp_path_factory):
    require_weka()
    folder = tmp_path_factory.mktemp("arff")
    jobs = []
    for seed, setting in GENERATED_RUNS:
        frame, labels = generated_table(seed)
        unseen = unseen_rows(frame, seed)
        unknown = pd.Series([None] * len(unseen), dtype=labels.dtype)
        train = write_arff(folder / f"{seed}.arff", frame, labels)
        jobs.append((train, write_arff(folder / f"{seed}-new.arff", unseen, unknown), SETTINGS[setting][0]))
    return dict(zip(GENERATED_RUNS, run_j48(jobs), strict=True))


def prints_by_chance(leaf):
    """At a weight such as 4.875, the float noise of J48's own sum decides which way it rounds."""
    return any(abs(weight * 100 % 1 - 0.5) < 1e-9 for weight in (leaf.weight, leaf.weight - max(leaf.counts)))


def assert_same(tree, rows, reference):
    text, probabilities = reference
    leaves = (node for node in tree._tree.nodes if node.split is None)
    for ours, theirs in zip(tree.export_text().splitlines(), text.splitlines(), strict=True):
        if ours.endswith(")") and prints_by_chance(next(leaves)) and ours != theirs:
            ours, theirs = ours.rpartition("(")[0], theirs.rpartition("(")[0]
        assert ours == theirs
    np.testing.assert_allclose(tree.predict_proba(rows), probabilities, rtol=0, atol=1e-9)


@pytest.mark.parametrize(("name", "setting"), EXAMPLE_RUNS)
def test_example_file(name, setting, j48_on_examples):
    frame, labels = read_arff(EXAMPLES / f"{name}.arff")
    tree = C45Classifier(**SETTINGS[setting][1]).fit(frame, labels)
    assert_same(tree, frame, j48_on_examples[name, setting])


@pytest.mark.parametrize(("seed", "setting"), GENERATED_RUNS)
def test_generated_table(seed, setting, j48_on_generated):
    frame, labels = generated_table(seed)
    tree = C45Classifier(**SETTINGS[setting][1]).fit(frame, labels)
    assert_same(tree, unseen_rows(frame, seed), j48_on_generated[seed, setting])
