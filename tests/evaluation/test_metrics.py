import numpy as np
import pyarrow as pa
import pytest
from sklearn import metrics as reference

from c45core.engine.duck import DuckDatabase, connect
from c45core.evaluation.metrics import METRICS, evaluate, paired_differences
from tests.documents import through_json
from tests.queries import rows


@pytest.fixture
def db():
    return DuckDatabase(connect())


def evaluate_arrays(db, churned, score, weight=None):
    weight = np.ones(len(score)) if weight is None else weight
    with db.register(pa.table({"churned": churned, "churn_probability": score, "weight": weight})) as scores:
        return evaluate(db, scores)


def sample(seed, size, decimals=12):
    random = np.random.default_rng(seed)
    risk = 1 / (1 + np.exp(2 - 1.2 * random.normal(size=size)))
    return (random.random(size) < risk).astype(int), risk.round(decimals), random


def naive_lift(churned, score, weight):
    room, caught = weight.sum() / 10, 0.0
    for value in np.unique(score)[::-1]:
        tie = score == value
        taken = min(room, weight[tie].sum())
        caught += taken * np.average(churned[tie], weights=weight[tie])
        room -= taken
    return 10 * caught / (weight * churned).sum()


def naive_metrics(churned, score, weight):
    return {
        "auc": reference.roc_auc_score(churned, score, sample_weight=weight),
        "pr_auc": reference.average_precision_score(churned, score, sample_weight=weight),
        "top_decile_lift": naive_lift(churned, score, weight),
        "log_loss": reference.log_loss(churned, score, sample_weight=weight),
        "brier": reference.brier_score_loss(churned, score, sample_weight=weight),
    }


@pytest.mark.parametrize("decimals", [0, 1, 2, 12])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_metrics_equal_scikit_learn(db, decimals, is_weighted):
    churned, score, random = sample(decimals, 1500, decimals)
    weight = random.choice([0.5, 1.0, 9.0], 1500) if is_weighted else np.ones(1500)
    metrics = evaluate_arrays(db, churned, score, weight).metrics
    assert {name: metrics[name] for name in METRICS} == pytest.approx(naive_metrics(churned, score, weight))


def test_one_score_for_everybody_has_a_lift_of_one(db):
    evaluation = evaluate_arrays(db, [1] * 30 + [0] * 70, [0.2] * 100)
    assert evaluation.metrics["top_decile_lift"] == pytest.approx(1)
    assert evaluation.metrics["auc"] == pytest.approx(0.5)
    assert evaluation.metrics["calibration_error"] == pytest.approx(0.1)
    assert [caught for _, caught in evaluation.gains] == pytest.approx(np.linspace(0, 1, 101))


def test_curve_and_calibration_follow_the_sorted_rows(db):
    churned, score, _ = sample(1, 2000)
    evaluation = evaluate_arrays(db, churned, score)
    order = np.argsort(score)
    tenths = np.column_stack([score[order].reshape(10, -1).mean(1), churned[order].reshape(10, -1).mean(1)])
    assert np.array(evaluation.calibration)[:, :2] == pytest.approx(tenths)
    caught = churned[order][::-1].cumsum()[19::20] / churned.sum()
    assert np.array(evaluation.gains)[1:, 1] == pytest.approx(caught)


def test_unknown_outcomes_and_zero_weights_are_left_out(db):
    evaluation = evaluate_arrays(db, [1, 0, None, 0], [0.9, 0.1, 0.95, 0.99], [1.0, 1.0, 1.0, 0.0])
    assert (evaluation.rows, evaluation.churners, evaluation.metrics["auc"]) == (2, 1, 1)


@pytest.mark.parametrize("churned", [[0, 0], [1, 1], [None, None]])
def test_one_class_gives_no_metrics(db, churned):
    assert evaluate_arrays(db, pa.array(churned, pa.int8()), [0.1, 0.2]) is None


def test_an_evaluation_survives_json_and_leaves_no_tables(db):
    evaluation = evaluate_arrays(db, *sample(2, 300)[:2])
    assert through_json(evaluation) == evaluation
    assert rows(db, "show tables") == []


@pytest.mark.slow
def test_intervals_are_as_wide_as_the_spread_over_fresh_samples(db):
    def draw(seed):
        churned, score, random = sample(seed, 3000, decimals=2)
        rival = (score * np.exp(random.normal(0, 0.5, 3000))).clip(0.01, 0.99).round(2)
        return churned, score.clip(0.01, 0.99), rival, random.choice([1.0, 1.0, 3.0], 3000)

    singles, differences = [], []
    for seed in range(150):
        churned, score, rival, weight = draw(seed)
        singles.append(np.array(list(naive_metrics(churned, score, weight).values())))
        differences.append(np.array(list(naive_metrics(churned, rival, weight).values())) - singles[-1])

    churned, score, rival, weight = draw(0)
    cases = {"id": np.arange(3000), "churned": churned, "weight": weight}
    scores, rivals = (db.register(pa.table(cases | {"churn_probability": each})) for each in (score, rival))
    intervals, paired = evaluate(db, scores).intervals, paired_differences(db, rivals, scores)
    assert np.ptp(list(intervals.values()), axis=1) / 3.92 == pytest.approx(np.std(singles, axis=0), rel=0.2)
    assert np.ptp(list(paired.values()), axis=1) / 3.92 == pytest.approx(
        np.std(differences, axis=0), rel=0.25
    )
    assert [difference for difference, _, _ in paired.values()] == pytest.approx(differences[0])


@pytest.mark.slow
def test_threads_change_no_digit(db):
    # DuckDB gives a thread 122,880 rows at a time.
    churned, score, _ = sample(0, 400_000)
    with db.tuned({"threads": 1}):
        alone = evaluate_arrays(db, churned, score)
    with db.tuned({"threads": 4}):
        assert evaluate_arrays(db, churned, score) == alone
