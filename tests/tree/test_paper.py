"""The method's gain table and its tree."""

import numpy as np
import pandas as pd
import pytest

from c45core import C45Classifier
from c45core.engine.duck import connect
from c45core.tree.growing.gain_table import gain_table
from c45core.tree.table_cases import table_cases
from tests.tree.paper_example import SUBSCRIBERS


def gains_of(frame, label):
    with (
        connect() as connection,
        table_cases(connection.from_df(frame), label, None, None) as (database, cases),
    ):
        return gain_table(database, cases)


def entropy(*counts):
    shares = np.array(counts) / sum(counts)
    return -(shares * np.log2(shares)).sum()


def test_the_gain_table_of_the_16_subscribers():
    table = [
        (
            gain.attribute,
            *np.round(
                [gain.entropy, gain.conditional_entropy, gain.gain, gain.split_info, gain.gain_ratio], 6
            ),
        )
        for gain in gains_of(SUBSCRIBERS, "月底是否离网")
    ]
    assert table == [
        ("在网是否一年", 0.896038, 0.625000, 0.271038, 0.954434, 0.283978),
        ("欠费", 0.896038, 0.683396, 0.212642, 0.896038, 0.237314),
        ("使用量", 0.896038, 0.771782, 0.124256, 1.000000, 0.124256),
        ("套餐价格", 0.896038, 0.894157, 0.001882, 0.988699, 0.001903),
    ]


def test_a_numeric_attribute_with_missing_values_is_taken_at_its_best_cut():
    frame = pd.DataFrame(
        {"x": [1, 2, 3, 4, 5, 6, None, None], "same": "a", "none": np.nan, "y": [0, 0, 1, 1, 0, 1, 1, 1]}
    )
    x, same, none = gains_of(frame, "y")
    assert (x.threshold, x.known_share, x.entropy) == (2, 0.75, pytest.approx(1))
    assert x.conditional_entropy == pytest.approx(4 / 6 * entropy(3, 1))
    assert x.gain == pytest.approx(0.75 * (1 - x.conditional_entropy))
    assert x.split_info == pytest.approx(entropy(2, 4, 2))
    assert x.gain_ratio == pytest.approx(x.gain / x.split_info)
    assert (same.gain_ratio, same.split_info, none.gain_ratio, none.known_share) == (0, 0, 0, 0)


def test_the_papers_tree_has_five_leaves_and_two_are_impure():
    tree = C45Classifier(mode="paper").fit(SUBSCRIBERS.iloc[:, :-1], SUBSCRIBERS.iloc[:, -1])
    assert tree.export_text().splitlines() == [
        "在网是否一年 = 否",
        "|   使用量 = 短",
        "|   |   套餐价格 = 低: 0/1 (p = 0.000)",
        "|   |   套餐价格 = 高: 1/3 (p = 0.333) impure",
        "|   使用量 = 长",
        "|   |   套餐价格 = 低: 2/2 (p = 1.000)",
        "|   |   套餐价格 = 高: 2/4 (p = 0.500) impure",
        "在网是否一年 = 是: 0/6 (p = 0.000)",
    ]


def test_c45_stops_earlier_on_the_same_rows():
    tree = C45Classifier().fit(SUBSCRIBERS.iloc[:, :-1], SUBSCRIBERS.iloc[:, -1])
    assert tree.export_text().splitlines() == [
        "在网是否一年 = 否",
        "|   使用量 = 短: 否 (4.0/1.0)",
        "|   使用量 = 长: 是 (6.0/2.0)",
        "在网是否一年 = 是: 否 (6.0)",
    ]


def test_a_numeric_attribute_keeps_its_one_cut():
    frame = pd.DataFrame({"x": np.arange(12.0)})
    tree = C45Classifier(mode="paper").fit(frame, [0] * 6 + [1] * 5 + [0])
    assert tree.export_text().splitlines() == ["x <= 5: 0/6 (p = 0.000)", "x > 5: 5/6 (p = 0.833) impure"]
