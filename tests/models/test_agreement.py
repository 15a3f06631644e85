import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from c45core.engine.duck import DuckDatabase, connect
from c45core.evaluation.new_model import precision_by_votes

MEMBERS = ("first", "second", "third", "fourth")


def measure(frame):
    db = DuckDatabase(connect())
    rows = pa.Table.from_pandas(frame.assign(churned=frame["left"].astype(int)))
    return precision_by_votes(db, db.register(rows), MEMBERS, 0.1)


def scored_rows():
    random = np.random.default_rng(0)
    risk = random.beta(1, 5, 2_000)
    frame = pd.DataFrame({f"p_{member}": risk + random.normal(0, 0.1, 2_000) for member in MEMBERS})
    frame["churn_probability"] = frame.mean(axis=1)
    return frame.assign(left=random.random(2_000) < risk, weight=1.0)


def test_precision_agrees_with_counting_in_pandas():
    frame = scored_rows()
    votes = sum(frame[f"p_{member}"].rank(ascending=False) <= 200 for member in MEMBERS)
    levels = measure(frame).levels
    assert [level.min_votes for level in levels] == [4, 3, 2, 1, 0]
    for level in levels:
        listed = frame[votes >= level.min_votes]
        singles = {member: frame.nlargest(len(listed), f"p_{member}")["left"].mean() for member in MEMBERS}
        assert level.subscribers == len(listed)
        assert level.precision == pytest.approx(listed["left"].mean())
        assert level.exact_precision == pytest.approx(frame["left"][votes == level.min_votes].mean())
        assert level.best_model_precision == pytest.approx(max(singles.values()))
        assert singles[level.best_model] == max(singles.values())
        blend = frame.nlargest(len(listed), "churn_probability")
        assert level.blend_precision == pytest.approx(blend["left"].mean())


def test_a_weight_counts_as_that_many_rows():
    frame = scored_rows().assign(weight=np.random.default_rng(1).integers(1, 5, 2_000))
    repeated = frame.loc[frame.index.repeat(frame["weight"])].assign(weight=1.0)
    for weighted, plain in zip(measure(frame).levels, measure(repeated).levels, strict=True):
        assert weighted.precision == pytest.approx(plain.precision)
        assert weighted.best_model_precision == pytest.approx(plain.best_model_precision)


def test_members_with_constant_scores_have_the_base_rate():
    frame = scored_rows().assign(**{f"p_{member}": 0.2 for member in MEMBERS})
    for level in measure(frame).levels:
        assert level.best_model_precision == pytest.approx(frame["left"].mean())
