import numpy as np
import pandas as pd
import pytest

from c45core import C45Classifier
from c45core.evaluation.headline_rules import headline_rules
from c45core.tree.using.rules import list_rules


@pytest.fixture(scope="module")
def tree():
    """All of 40 `few` leave, 60% of 500 `many`, and 4% of the rest."""
    sizes = [40, 300, 200, 300, 7200]
    frame = pd.DataFrame({"plan": np.repeat(["few", "many", "many", "rest", "rest"], sizes)})
    return C45Classifier(mode="c45").fit(frame, np.repeat([1, 1, 0, 1, 0], sizes))._tree


@pytest.mark.parametrize(
    ("few", "many", "expected"),
    [
        ((6, 6), (75, 45), ["few", "many"]),
        ((1, 1), (75, 45), ["many"]),
        ((6, 6), (75, 0), ["few"]),
        ((1, 1), (75, 0), []),
        ((6, 0), (75, 0), []),
        ((6, 6), (900, 540), ["few"]),
        ((6, 6), (300, 15), ["few"]),
    ],
    ids=[
        "small but clear",
        "too few cases",
        "contradicted",
        "none is solid",
        "none holds",
        "too large",
        "hardly higher",
    ],
)
def test_a_headline_is_above_the_base_rate_and_has_enough_support(tree, few, many, expected):
    leaves = [rule.rule_id for rule in list_rules(tree)]
    rules = list_rules(tree, dict(zip(leaves, (few, many, (1100, 44)), strict=True)))
    assert [rule.text for rule in headline_rules(tree, rules)] == [f"plan = {plan}" for plan in expected]
