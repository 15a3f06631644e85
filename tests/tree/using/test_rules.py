"""Rules, explanations and importances."""

import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from c45core.errors import InputError
from c45core.tree.model import Attribute, Condition, Cut, Partition, Presence
from c45core.tree.using.explain import follow_path, importances
from c45core.tree.using.implied import mark_implied
from c45core.tree.using.phrasing import DisplayAttribute, word_condition
from c45core.tree.using.predict import encode_frame, majorities, predict_frame
from c45core.tree.using.rules import list_rules, rule_texts
from tests.tree.built_trees import build, paper_tree, random_frame, random_tree, staircase

PLANS = Attribute("plan", ("Kid's", "Talk, Text", "长途", "Basic"))
TREE = build(
    [Attribute("tenure"), PLANS],
    [
        Cut(0, 24.0),
        [Partition(1, ((0, 1), (2,))), [Cut(0, 6.5), (2, 8), (15, 5)], (10, 0)],
        (57, 3),
    ],
)


def test_rules_merge_conditions_and_come_riskiest_first():
    rules = list_rules(TREE)
    assert [rule.text for rule in rules] == [
        'tenure <= 6.5 and plan in (Kid\'s, "Talk, Text")',
        '6.5 < tenure <= 24 and plan in (Kid\'s, "Talk, Text")',
        "tenure > 24",
        "tenure <= 24 and plan = 长途",
    ]
    first = rules[0]
    assert (first.cases, first.support, first.churn_rate, first.lift) == pytest.approx((10, 0.1, 0.8, 5))
    assert [rule.is_impure for rule in rules] == [True, True, True, False]


def test_rules_in_chinese():
    assert list_rules(TREE, language="zh")[0].text == "tenure <= 6.5 且 plan 属于（Kid's、Talk, Text）"


def test_held_out_counts_replace_the_statistics_but_not_the_order():
    with_missing_tenure = len(TREE.nodes)
    rules = list_rules(TREE, {3: (10, 1), 4: (20, 10), with_missing_tenure: (20, 9)})
    assert [(rule.rule_id, rule.support, rule.churn_rate, rule.lift) for rule in rules[:3]] == [
        (3, 0.2, 0.1, 0.25),
        (4, 0.4, 0.5, 1.25),
        (6, 0.0, None, None),
    ]


@pytest.mark.parametrize(
    ("positions", "expected"),
    [
        (range(3), "city in (c0, c1, c2)"),
        (range(12), "city in (c0, c1, c2, c3, c4 and 7 more)"),
        (range(2, 30), "city not in (c0, c1)"),
    ],
)
def test_long_groups_stay_readable_on_the_screen_and_whole_in_files(positions, expected):
    city = Attribute("city", tuple(f"c{number}" for number in range(30)))
    rest = tuple(set(range(30)) - set(positions))
    tree = build([city], [Partition(0, (tuple(positions), rest)), (0, 1), (1, 0)])
    rule = list_rules(tree)[0]
    assert rule.conditions == (expected,)
    whole = expected.replace(" and 7 more", "".join(f", c{number}" for number in range(5, 12)))
    assert rule.text == rule_texts(tree)[rule.rule_id] == whole


START = DisplayAttribute("start", label="start", is_date=True)
RATIO = DisplayAttribute("ratio", trend_of="fee")
CHANGE = DisplayAttribute("change", change_of="fee", unit=" EUR")


@pytest.mark.parametrize(
    ("attribute", "above", "up_to", "english", "chinese"),
    [
        (START, 817, None, "start over 2.2 years ago", "start 已过去 2.2 年以上"),
        (START, None, 30.5, "start at most 30 days ago", "start 不早于 30 天前"),
        (
            START,
            180,
            365,
            "start between 12 months ago and 6 months ago",
            "start 在 12 个月前至 6 个月前之间",
        ),
        (START, 355, 365, "start between 365 days ago and 356 days ago", "start 在 365 天前至 356 天前之间"),
        (START, None, -14, "start at least 14 days ahead", "start 还有至少 14 天"),
        (START, 0, None, "start has passed", "start 已过"),
        (RATIO, 69.45, None, "fee rose more than 69.5-fold", "fee超过此前的 69.5 倍"),
        (RATIO, None, 0, "fee fell to 0", "fee降至 0"),
        (RATIO, None, 1, "fee did not rise", "fee未上升"),
        (RATIO, 0.6, 1.2, "fee changed by -40% to +20%", "fee的变化在 -40% 至 +20% 之间"),
        (CHANGE, None, -5.0, "fee fell 5 EUR or more", "fee下降 5 EUR 或更多"),
    ],
)
def test_dates_and_trends_read_as_people_say_them(attribute, above, up_to, english, chinese):
    condition = Condition(0, above, up_to)
    assert [word_condition(condition, [attribute], language) for language in ("en", "zh")] == [
        english,
        chinese,
    ]


def test_a_condition_that_excludes_nobody_is_left_out_of_the_rule():
    # Only those on the last plan have been subscribers for over 24 months.
    tree = build(
        [Attribute("tenure"), PLANS],
        [Partition(1, ((0,), (3,))), (30, 10), [Cut(0, 24.0), (20, 20), (39, 1)]],
    )
    frame = pd.DataFrame(
        {"tenure": np.repeat([3, 3, 30], 40), "plan": np.repeat(["Kid's", "Basic", "Basic"], 40)}
    )
    marked = mark_implied(tree, encode_frame(tree.tested_attributes, frame), len(frame))
    texts = [rule.text for rule in list_rules(marked)]
    assert texts == ["plan = Basic and tenure <= 24", "plan = Kid's", "tenure > 24"]
    assert set(texts) <= set(rule_texts(marked).values())
    assert (predict_frame(marked, frame) == predict_frame(tree, frame)).all()


def test_a_shorter_rule_counts_everyone_below_it():
    lacking_plan, lacking_tenure = TREE.missing_rule_id(1), TREE.missing_rule_id(0)
    counts = {3: (10, 8), 4: (20, 5), 5: (10, 0), 6: (50, 3), lacking_plan: (5, 1), lacking_tenure: (5, 0)}
    rules = list_rules(TREE, counts, max_conditions=1)
    assert [(rule.text, rule.cases, rule.churners) for rule in rules] == [
        ("tenure <= 24", 45, 14),
        ("tenure > 24", 50, 3),
    ]


def test_repeated_groups_and_presence_merge():
    inner = [Partition(0, ((1, 3), (0, 2))), (0, 1), (1, 1)]
    tree = build([PLANS], [Presence(0), [Partition(0, ((0, 1), (2, 3))), inner, (3, 1)], (1, 0)])
    texts = [rule.text for rule in list_rules(tree)]
    assert texts == ["plan = Talk, Text", "plan = Kid's", "plan in (长途, Basic)", "plan is missing"]


def test_one_leaf_is_one_rule_and_an_empty_leaf_none():
    assert [rule.text for rule in list_rules(build([PLANS], (1, 1)))] == ["all subscribers"]
    assert len(list_rules(build([PLANS], [Partition(0, ((0,), (1,), (2,))), (1, 1), (0, 0), (2, 0)]))) == 2


def test_a_known_path_is_shown_in_the_subscribers_values():
    assert follow_path(TREE, {"tenure": 7.0, "plan": "长途"}).text.splitlines() == [
        "all subscribers: risk 16.0%",
        "tenure is 7, so tenure <= 24: risk 32.5%",
        "plan = 长途: risk 0.0%",
        "The tree's answer: 0.0%",
    ]


def test_a_missing_value_shows_every_branch_and_claims_no_leaf():
    explanation = follow_path(TREE, {"tenure": 3, "plan": None})
    assert explanation.rule == "tenure <= 24 and plan is missing"
    assert explanation.text.splitlines()[2:] == [
        'plan is missing, so 75% counts as plan in (Kid\'s, "Talk, Text"): risk 43.3%',
        "    tenure is 3, so tenure <= 6.5: risk 80.0%",
        "plan is missing, so 25% counts as plan = 长途: risk 0.0%",
        "The tree's answer, a weighted mean of 2 paths: 60.0%",
    ]


def test_an_unseen_value_ends_the_path():
    explanation = follow_path(TREE, {"tenure": 3, "plan": "Basic"}, language="zh")
    assert explanation.probability == 0.325
    assert explanation.rule == "tenure <= 24 且 plan 的取值在训练数据的同类用户中未出现过"
    assert "plan 为 Basic" in explanation.text


@pytest.mark.parametrize("seed", range(3))
def test_the_ends_of_an_explanation_add_up_to_the_prediction(seed):
    tree, frame = random_tree(seed, 30), random_frame(seed, 40)
    for row, expected in zip(frame.to_dict("records"), predict_frame(tree, frame)[:, 1], strict=True):
        explanation = json.loads(json.dumps(asdict(follow_path(tree, row)), allow_nan=False))
        ends = [step for step in explanation["steps"] if step["is_end"]]
        assert sum(step["weight"] for step in ends) == pytest.approx(1)
        assert sum(step["weight"] * step["probability"] for step in ends) == pytest.approx(expected)
        assert explanation["probability"] == pytest.approx(expected)


def test_a_tree_of_1000_levels_has_short_rules_and_explains():
    tree = staircase(1000)
    assert {len(rule.conditions) for rule in list_rules(tree)} == {1}
    assert rule_texts(tree)[1999] == "998 < x0 <= 999"
    assert len(follow_path(tree, {"x0": 5000}).steps) == 1000


def test_importances_are_shares_of_the_entropy_removed():
    # By hand, in bits: 16 x 0.271038; 10 - 6 H(1/3) - 4 H(1/4); and what the two last splits remove.
    removed = np.array([4.33661, 1.24511, 1.50978 + 0.49022])
    assert importances(paper_tree()) == pytest.approx(removed / removed.sum(), abs=1e-5)
    assert importances(build([PLANS], (1, 1))) == [0]


def test_a_later_class_must_lead_clearly():
    assert majorities(np.array([[0.5, 0.5 + 1e-7], [0.4, 0.6]])).tolist() == [0, 1]


@pytest.mark.parametrize("dtype", ["str", "object", "category", "string[pyarrow]"])
def test_every_kind_of_text_column_reads_the_same(dtype):
    frame = pd.DataFrame(
        {"plan": pd.Series(["长途", "", None, "new"], dtype=dtype), "tenure": ["3", 3, 3.0, 3]}
    )
    assert predict_frame(TREE, frame)[:, 1] == pytest.approx([0, 0.6, 0.6, 0.325])
    assert predict_frame(TREE, frame.head(0)).shape == (0, 2)


def test_a_frame_that_does_not_fit_is_refused_by_name():
    with pytest.raises(InputError, match="lacks columns that the tree needs: 'plan'"):
        predict_frame(TREE, pd.DataFrame({"tenure": [1]}))
    with pytest.raises(InputError, match="'tenure' was numeric"):
        predict_frame(TREE, pd.DataFrame({"tenure": ["long"], "plan": ["Basic"]}))
