"""The scorecard finds what is there, and depends on nothing but the cases."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter
from sklearn.utils.estimator_checks import parametrize_with_checks

from benchmarks.ranking import PUBLIC_FILES, calibration_error, out_of_fold, read_public
from c45core import Scorecard
from c45core.engine.duck import DuckDatabase, connect
from c45core.errors import InputError
from c45core.scorecard.candidates import round_edges
from c45core.scorecard.model import ScorecardModel, word_conditions
from c45core.scorecard.predict import predict_risks
from c45core.scorecard.train import train_scorecard
from c45core.tree.cases import Cases, Column
from tests.needs import public_file


def subscribers(rows, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "tenure": rng.integers(0, 24, rows),
            "plan": rng.choice(["Basic", "Max", "Plus"], rows),
            "usage": pd.Series(rng.gamma(2, 50, rows)).mask(rng.random(rows) < 0.15),
            "city": rng.choice(list("ABCDEFGHIJ"), rows),
            "age": rng.integers(24, 48, rows),
        }
    )
    log_odds = (
        -2.5
        + 3.0 * ((frame.tenure <= 12) & (frame.plan == "Basic"))
        + 2.0 * frame.usage.isna()
        + 1.5 * frame.city.isin(["B", "E", "H"])
        - 1.5 * frame.age.between(31, 40)
    )
    return frame, (rng.random(rows) < 1 / (1 + np.exp(-log_odds))).to_numpy()


def trained_on_table(table, threads=1):
    names = [name for name in table if name not in ("left", "weight")]
    columns = tuple(Column(name, name, table[name].dtype.kind in "if") for name in names)
    cases = Cases("cases", columns, (0, 1), "left", "weight" if "weight" in table else None)
    with connect() as connection:
        connection.execute(f"set threads = {threads}")
        connection.from_df(table).create("cases")
        return train_scorecard(DuckDatabase(connection), cases)


def test_planted_rules_are_found():
    frame, left = subscribers(10_000)
    card = trained_on_table(frame.assign(left=left))
    coefficients = {
        frozenset(word_conditions(rule.conditions, card.attributes)): rule.points * card.per_point
        for rule in card.rules
    }
    assert coefficients[frozenset({"tenure <= 12", "plan = Basic"})] == pytest.approx(3.0, abs=0.3)
    assert coefficients[frozenset({"30 < age <= 40"})] == pytest.approx(-1.5, abs=0.3)
    # The search is greedy, and may state two effects that add up through their conjunctions.
    assert {"usage is missing", "city in (B, E, H)"} <= frozenset().union(*coefficients)
    assert len(card.rules) <= 6
    assert all(type(rule.points) is int for rule in card.rules)
    assert predict_risks(card, frame).mean() == pytest.approx(left.mean(), abs=1e-4)
    assert TypeAdapter(ScorecardModel).validate_json(TypeAdapter(ScorecardModel).dump_json(card)) == card


def test_the_bounds_on_rules_and_conditions():
    card = Scorecard(max_rules=2, max_conditions=1).fit(*subscribers(2000))._card
    assert [len(rule.conditions) for rule in card.rules] == [1, 1]


def test_noise_gives_nearly_one_prediction():
    frame, left = subscribers(3000)
    card = Scorecard().fit(frame, np.random.default_rng(1).permutation(left))
    assert card.predict_proba(frame)[:, 1].std() < 0.03


def test_row_order_and_threads_change_nothing():
    frame, left = subscribers(3000)
    table = frame.assign(left=left, weight=np.random.default_rng(1).random(len(frame)) * 2)
    shuffled = table.sample(frac=1, random_state=0)
    card = trained_on_table(table)
    assert card.rules
    assert card == trained_on_table(shuffled, threads=4)


def test_a_weight_counts_as_copies_of_its_row():
    frame, left = subscribers(1500)
    frame["usage"] = frame.usage.clip(upper=200).round(-1)
    weights = np.random.default_rng(1).integers(0, 4, len(frame))
    rows = np.repeat(np.arange(len(frame)), weights)
    weighted = Scorecard(max_rules=3).fit(frame, left, weights).export_text()
    assert weighted == Scorecard(max_rules=3).fit(frame.iloc[rows], left[rows]).export_text()
    assert weighted != Scorecard(max_rules=3).fit(frame, left).export_text()


def test_a_relation_gives_the_scorecard_of_its_frame():
    frame, left = subscribers(1500)
    relation = connect().from_df(frame.assign(left=left))
    assert (
        Scorecard(max_rules=3).fit(relation, "left").export_text()
        == Scorecard(max_rules=3).fit(frame, left).export_text()
    )


@pytest.mark.parametrize("column", [np.nan, 1.0, "same", None])
def test_without_a_useful_attribute_everyone_gets_the_churn_rate(column):
    frame = pd.DataFrame({"x": [column] * 40})
    card = Scorecard().fit(frame, np.arange(40) < 10)
    assert card.get_n_rules() == 0
    assert card.predict_proba(frame)[:, 1] == pytest.approx(0.25, abs=1e-3)
    assert connect().sql(f"select {card.to_sql()}").fetchall()[0][0] == pytest.approx(0.25, abs=1e-3)


def test_cases_without_a_leaver_give_no_rule():
    card = trained_on_table(subscribers(200)[0].assign(left=False))
    assert card == replace(card, rules=())
    assert card.risks[0] < 0.001


def test_thresholds_are_round_and_keep_a_heavy_value_apart():
    rng = np.random.default_rng(0)
    edges = round_edges(np.append(np.zeros(3000), rng.uniform(0, 1000, 7000)))
    assert edges[0] == 0
    assert len(edges) > 15
    assert all(edge % 5 == 0 for edge in edges)


@pytest.mark.parametrize(
    ("options", "labels", "message"),
    [
        ({}, [0, 1, 2], "needs two classes, and the labels have 3 classes"),
        ({}, [1, 1, 1], "the labels have 1 class"),
        ({"max_rules": 0}, [0, 1, 1], "`max_rules` must be a whole number from 1 up, not 0"),
        ({"max_rules": 61}, [0, 1, 1], "`max_rules` must be at most 60"),
        ({"max_conditions": 1.5}, [0, 1, 1], "`max_conditions` must be a whole number"),
    ],
)
def test_bad_input_is_named(options, labels, message):
    with pytest.raises(InputError, match=message):
        Scorecard(**options).fit(pd.DataFrame({"x": [1, 2, 3]}), labels)


@pytest.mark.slow
@parametrize_with_checks([Scorecard()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "least"),
    [("telco.csv", 0.844), ("mlc.csv", 0.905), ("prepaid-usage.csv", 0.914), ("cell2cell.csv.zip", 0.647)],
)
def test_it_ranks_the_public_files_and_is_calibrated(name, least):
    result = out_of_fold(Scorecard(), *read_public(public_file(name)), PUBLIC_FILES[name].folds)
    assert result.auc >= least
    assert calibration_error(result.labels, result.probabilities) <= 0.03
