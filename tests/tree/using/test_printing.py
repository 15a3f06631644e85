import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from c45core.tree.model import Attribute, Cut, Partition, Presence
from c45core.tree.using.printing import export_dot, export_json, export_text
from tests.needs import require
from tests.tree.built_trees import build, paper_tree, random_tree, staircase

X = [Attribute("x")]


def j48_text(attributes, shape):
    return export_text(build(attributes, shape, "c45", classes=("no way", "yes")))


def test_j48_lines_with_errors_and_an_empty_leaf():
    attributes = [Attribute("plan", ("Talk, Text", "Kid's", "z")), Attribute("my x")]
    shape = [Partition(0, ((0,), (1,), (2,))), [Cut(1, 12.0), (0, 5.625), (2, 0)], (3, 0.375), (0, 0)]
    assert j48_text(attributes, shape).splitlines() == [
        "plan = Talk, Text",
        "|   my x <= 12: yes (5.63)",
        "|   my x > 12: no way (2.0)",
        "plan = Kid's: no way (3.38/0.38)",
        "plan = z: yes (0.0)",
    ]


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((1, 2), ": yes (3.0/1.0)"),
        ((2, 2), ": no way (4.0/2.0)"),
        ((0.001, 2), ": yes (2.0/0.0)"),
        ((0, 2.125 - 1e-13), ": yes (2.13)"),
        ((0, 12_000_000), ": yes (1.2E7)"),
    ],
)
def test_j48_tree_of_one_leaf(counts, expected):
    assert j48_text(X, counts) == expected


# As Weka 3.6.14 printed them.
@pytest.mark.parametrize(
    ("threshold", "expected"),
    [
        (-1234567.1234565, "-1234567.123457"),
        (-0.0000004, "0"),
        (-0.0000006, "-0.000001"),
        (0.0000005, "0.000001"),
        (0.00012, "0.00012"),
        (2.9999996, "3"),
        (1e7, "10000000"),
        (123456789012.25, "123456789012.25"),
        (9e12, "9000000000000"),
        (1e13, "1.0E13"),
        (1e15 + 2, "1.000000000000002E15"),
        (-1e20, "-1.0E20"),
    ],
)
def test_j48_thresholds(threshold, expected):
    assert j48_text(X, [Cut(0, threshold), (1, 0), (0, 1)]).startswith(f"x <= {expected}: ")


def test_the_papers_tree_marks_its_impure_leaves():
    assert export_text(paper_tree()).splitlines() == [
        "在网是否一年 = 是: 0/6 (p = 0.000)",
        "在网是否一年 = 否",
        "|   使用量 = 长",
        "|   |   套餐价格 = 低: 2/2 (p = 1.000)",
        "|   |   套餐价格 = 高: 2/4 (p = 0.500) impure",
        "|   使用量 = 短",
        "|   |   套餐价格 = 低: 0/1 (p = 0.000)",
        "|   |   套餐价格 = 高: 1/3 (p = 0.333) impure",
    ]


def test_readable_text_of_one_leaf_and_of_three_classes():
    assert export_text(build(X, (30, 10))) == "all cases: 10/40 (p = 0.250) impure"
    assert export_text(
        build(X, [Presence(0), (0, 0, 4), (3, 1, 0)], classes=("a", "b", "c"))
    ).splitlines() == [
        "x is known: c 4/4 (p = 1.000)",
        "x is missing: a 3/4 (p = 0.750) impure",
    ]


def test_json_has_the_users_own_names_and_every_value():
    city = Attribute("城市", tuple("abcdefghijklmnop"))
    tree = build([city, *X], [Partition(0, (tuple(range(8)), (9,))), (1, 3), [Cut(1, 0.5), (2, 0), (1, 1)]])
    nodes = json.loads(json.dumps(export_json(tree)))["nodes"]
    assert [node["parent"] for node in nodes] == [None, 0, 0, 2, 2]
    assert nodes[1]["condition"]["values"] == list("abcdefgh")
    assert nodes[4]["condition"] == {"text": "x > 0.5", "attribute": "x", "test": ">", "threshold": 0.5}


@pytest.mark.slow
def test_graphviz_draws_every_node_and_keeps_text_as_it_is():
    require(shutil.which("dot"), "needs Graphviz")
    values = ('say "hi"\\', "<b>&amp;长途\\N")
    marked_up = build([Attribute("plan", values)], [Partition(0, ((0,), (1,))), (1, 1), (0, 1)])
    for tree in (random_tree(0, 30), marked_up):
        drawn = subprocess.run(
            ["dot", "-Tsvg"], input=export_dot(tree).encode(), capture_output=True, check=True
        )
        picture = ElementTree.fromstring(drawn.stdout)
        assert len(picture.findall(".//*[@class='node']")) == len(tree.nodes)
    assert {f"plan = {value}" for value in values} <= set(picture.itertext())


def test_a_tree_of_1000_levels_prints():
    tree = staircase(1000)
    assert len(export_text(tree).splitlines()) == 2000
    assert export_dot(tree).count("->") == 2000
    assert json.loads(json.dumps(export_json(tree)))["depth"] == 1000
