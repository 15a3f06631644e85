"""A scorecard's text, its numpy predictions and its SQL agree."""

import itertools
import sqlite3
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import sqlglot

from c45core import Scorecard
from c45core.engine.duck import connect
from c45core.records import adapter
from c45core.scorecard.candidates import EncodedCondition
from c45core.scorecard.model import Rule, ScorecardModel, export_text, word_rule
from c45core.scorecard.predict import exported_sql, predict_risks, rules_met, scoring_sql, total_points
from c45core.tree.growing.encoding import Field
from c45core.tree.model import OTHER, Attribute, Condition
from c45core.tree.using.dialects import DIALECTS
from tests.scorecard.test_training import subscribers

CITIES = (OTHER, "Bath", "Hull", "O'Hare", "York")
CARD = ScorecardModel(
    attributes=(Attribute("monthly fee"), Attribute("city", CITIES)),
    classes=(0, 1),
    rules=(
        Rule((Condition(0, above=0.0, up_to=20.0), Condition(1, not_among=(3,))), 4),
        Rule((Condition(0, only_missing=True),), 2),
        Rule((Condition(1, among=(0, 1)), Condition(0)), -2),
    ),
    base=-1.0,
    per_point=0.5,
)
POOLED = replace(CARD, attributes=(CARD.attributes[0], replace(CARD.attributes[1], has_others=True)))
ROWS = pd.DataFrame(
    itertools.product([np.nan, 0.0, 20.0, 20.5], [*CITIES, "new", None]), columns=["monthly fee", "city"]
)


def in_duckdb(frame, expression):
    return np.array(connect().from_df(frame).select(expression).fetchall())


def in_sqlite(frame, expression):
    connection = sqlite3.connect(":memory:")
    frame.to_sql("subscribers", connection)
    answers = np.array(connection.execute(f"select {expression} from subscribers").fetchall())
    connection.close()
    return answers


def test_the_printout():
    assert export_text(CARD).splitlines() == [
        "points  rule",
        "    +4  0 < monthly fee <= 20 and city not in (O'Hare)",
        "    +2  monthly fee is missing",
        "    -2  city in ((other), Bath) and monthly fee is known",
        "",
        "The risk is the probability of 1.",
        "",
        " total     -2      0      2      4      6",
        "  risk  11.9%  26.9%  50.0%  73.1%  88.1%",
    ]
    assert "且" in word_rule(CARD, CARD.rules[0], "zh")


def test_missing_and_new_values():
    rows = pd.DataFrame({"monthly fee": [10, 10, None], "city": ["new", None, "Bath"]})
    assert total_points(CARD, rows).tolist() == [4, 0, 2]
    assert total_points(POOLED, rows).tolist() == [2, 0, 2]


@pytest.mark.parametrize("count_values", range(3, 9))
@pytest.mark.parametrize("part", ["among", "not_among"])
@pytest.mark.parametrize("codes", [(1,), (1, 2)])
def test_a_new_value_passes_just_where_the_words_say_so(count_values, part, codes):
    values = tuple("abcdefgh"[:count_values])
    condition = EncodedCondition(0, 1, count_values, **{part: codes}).decoded(Field(0, count_values, values))
    card = replace(CARD, attributes=(Attribute("x", values),), rules=(Rule((condition,), 1),))
    assert rules_met(card, pd.DataFrame({"x": ["new"]})).item() == (
        "not in" in word_rule(card, card.rules[0])
    )


@pytest.mark.parametrize("card", [CARD, POOLED])
@pytest.mark.parametrize(("dialect", "run"), [("duckdb", in_duckdb), ("sqlite", in_sqlite)])
def test_exported_sql_gives_the_same_risks(card, dialect, run):
    assert run(ROWS, exported_sql(card, dialect).probability).ravel() == pytest.approx(
        predict_risks(card, ROWS), abs=1e-12
    )


@pytest.mark.parametrize("card", [CARD, POOLED])
def test_the_scoring_sql_gives_rules_points_and_risk(card):
    sql = scoring_sql(card, {"monthly fee": "a", "city": "b"})
    answers = in_duckdb(
        ROWS.set_axis(["a", "b"], axis=1), ", ".join([*sql.rules, sql.points, sql.probability])
    )
    expected = np.column_stack([rules_met(card, ROWS), total_points(card, ROWS), predict_risks(card, ROWS)])
    np.testing.assert_allclose(answers, expected)


def test_an_expression_may_stand_for_a_column():
    cents = pd.DataFrame({"cents": ROWS["monthly fee"] * 100, "city": ROWS.city})
    sql = exported_sql(CARD, "duckdb", expressions={"monthly fee": "cents / 100"}).probability
    assert in_duckdb(cents, sql).ravel() == pytest.approx(predict_risks(CARD, ROWS))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_parses(dialect):
    sqlglot.parse_one(f"select {exported_sql(POOLED, dialect).probability} from subscribers", read=dialect)


def test_the_classifiers_sql_equals_its_probabilities():
    frame, left = subscribers(2000)
    card = Scorecard().fit(frame, np.where(left, "Left", "Stayed"))
    expected = card.predict_proba(frame)[:, 0]
    assert in_duckdb(frame, card.to_sql(positive="Left")).ravel() == pytest.approx(expected)
    assert in_sqlite(frame, card.to_sql(dialect="sqlite", positive="Left")).ravel() == pytest.approx(expected)
    assert (card.predict(frame) == "Left").tolist() == (expected >= 0.5).tolist()


def test_a_stored_condition_has_the_keys_of_earlier_releases():
    [rule, *_] = adapter(ScorecardModel).dump_python(CARD)["rules"]
    assert list(rule["conditions"][0]) == [
        "attribute",
        "above",
        "up_to",
        "among",
        "not_among",
        "only_missing",
    ]
