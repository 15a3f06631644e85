"""The Qini curve, and the held-out test against the ranking by risk."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import norm

from benchmarks.trials import campaign
from c45core.engine.database import ROWS
from c45core.records import adapter
from c45core.uplift.evaluation import COMPARISON_ALPHA, critical_value, evaluate_uplift, qini
from c45core.uplift.model import UpliftEvaluation


def curve_of(db, score, arm, churned, weight=1.0, choice=1):
    columns = {"score": score, "arm": arm, "churned": churned, "weight": weight, "choice": choice, "fold": 0}
    rows = pa.table({name: np.broadcast_to(values, len(arm)).copy() for name, values in columns.items()})
    with db.register(rows) as scored:
        return qini(db, scored, "score", "choice")


@pytest.mark.parametrize("sign", [1, -1])
def test_900_treated_against_100_controls(db, sign):
    """Half of all would be kept 4 times in 10, and the rest never."""
    arm, is_first = np.tile(np.repeat([1, 0], [450, 50]), 2), np.repeat([1, 0], 500)
    rate = np.where(arm * is_first, 5 - 4 * sign, 5)
    result = curve_of(db, is_first, arm, (np.arange(1000) % 10 < rate).astype(int))
    points = dict(result.curve)
    assert [points[0.1], points[0.5], points[1.0]] == pytest.approx([40 * sign, 200 * sign, 200 * sign])
    assert result.area == pytest.approx(50 * sign)


def test_a_list_of_equal_scores_is_a_random_list(db):
    trial = campaign("one segment", 1_000, seed=0)
    assert curve_of(db, 0.0, (trial.offer != "none").astype(int), trial.left.astype(int)).area == 0


def test_the_area_is_that_of_a_plain_loop_with_weights_and_several_offers(db):
    random = np.random.default_rng(1)
    score, weight = random.random(300), random.uniform(1, 5, 300)
    arm, churned, choice = random.integers(0, 3, 300), random.integers(0, 2, 300), random.integers(1, 3, 300)
    kept = [0.0]
    for count in range(1, 301):
        top = np.argsort(-score)[:count]
        groups = [top[arm[top] == 0], top[arm[top] == choice[top]]]
        rates = [np.average(churned[rows], weights=weight[rows]) for rows in groups if len(rows)]
        kept.append(1000 * count / 300 * (rates[0] - rates[1]) if len(rates) == 2 else 0.0)
    expected = np.trapezoid(kept, dx=1 / 300) - kept[-1] / 2
    assert curve_of(db, score, arm, churned, weight, choice).area == pytest.approx(expected, abs=1e-5)


@pytest.mark.slow
def test_the_difference_is_the_true_one_and_the_evaluation_is_plain_data(db):
    trial = campaign("an offer for each plan", 12_000, seed=0, control_share=0.1)
    evaluation = evaluate_uplift(db, trial.cases(db), share=0.5)
    # Half are listed, and the right offer keeps 12 in 100 where a random one keeps 6.
    assert evaluation.comparison.is_better
    assert evaluation.comparison.difference == pytest.approx(30, abs=2.5 * evaluation.comparison.error)
    assert (
        adapter(UpliftEvaluation).validate_json(adapter(UpliftEvaluation).dump_json(evaluation)) == evaluation
    )


@pytest.mark.slow
def test_threads_and_row_order_change_nothing(db):
    trial = campaign("one segment", 130_000, seed=1)
    weight = np.random.default_rng(0).uniform(1, 3, 130_000)
    cases = trial.cases(db, weight=weight, unit=np.arange(130_000) // 2)
    with db.tuned({"threads": 1}):
        first = evaluate_uplift(db, cases)
    with (
        db.create_temp_table(ROWS, table=cases.table, order="unit desc") as reordered,
        db.tuned({"threads": 4}),
    ):
        assert evaluate_uplift(db, replace(cases, table=reordered)) == first


@pytest.mark.slow
def test_useless_offers_seldom_beat_the_ranking_by_risk(db):
    wins = [
        evaluate_uplift(db, campaign(shape, 3_000, seed, control_share=0.1).cases(db)).comparison.is_better
        for seed, shape in enumerate(("no effect", "three useless offers") * 14)
    ]
    assert sum(wins) <= 2


@pytest.mark.slow
def test_monthly_tests_share_the_chance_of_a_false_win(db):
    cases = campaign("an offer for each plan", 2_000, seed=0).cases(db)
    once, monthly = (evaluate_uplift(db, replace(cases, columns=()), looks=looks) for looks in (1, 12))
    z = monthly.tree.overall["data"].critical_value
    assert 12 * norm.sf(z) <= COMPARISON_ALPHA
    assert monthly.comparison.margin == pytest.approx(z * once.comparison.error) and once.comparison.error
    assert monthly.tree.overall["data"].interval[0] < once.tree.overall["data"].interval[0]


def monthly_scores(db, random, offers=3, rows=600):
    """Yield each month's z against risk, for offers that do nothing.

    Growing real trees would take minutes. They have one leaf here, so each fold simply takes the offer that
    did best in the other folds, if it seems to help.
    """
    unit = np.arange(12 * rows)
    draw, fold, risk = unit // rows, unit % 5, random.uniform(0.1, 0.5, len(unit))
    arm = np.where(random.random(len(unit)) < 0.1, 0, random.integers(1, offers + 1, len(unit)))
    churned, cell = (random.random(len(unit)) < risk).astype(int), draw * (offers + 1) + arm
    columns = {"unit": unit, "draw": draw, "fold": fold, "risk": risk, "arm": arm, "churned": churned}
    columns |= {"weight": rows / np.bincount(cell)[cell], "design": np.full(len(unit), 2 ** (offers + 1) - 1)}
    for month in range(12):
        training = [(draw <= month) & (fold != held_out) for held_out in range(5)]
        rates = np.array(
            [np.bincount(arm[rows], churned[rows]) / np.bincount(arm[rows]) for rows in training]
        )
        falls = (rates[:, :1] - rates[:, 1:])[fold]
        scored = pa.table(columns | {"uplift": falls.max(axis=1), "choice": falls.argmax(axis=1) + 1})
        with db.register(scored.filter(draw <= month)) as so_far:
            row = db.row("uplift/comparison", table=so_far, share=None)
        yield row["difference"] / row["error"]


@pytest.mark.slow
def test_twelve_looks_at_useless_offers_give_a_false_win_in_at_most_one_year_of_twenty(db):
    random = np.random.default_rng(0)
    best = np.array([max(monthly_scores(db, random)) for _ in range(60)])
    assert np.mean(best > critical_value(3, looks=12)) <= 0.05
