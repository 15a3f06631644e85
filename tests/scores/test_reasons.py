from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from c45core.attributes.inputs import Inputs
from c45core.attributes.vocabulary import Vocabulary
from c45core.engine.duck import DuckDatabase, connect
from c45core.models.blend import Blend, log_odds
from c45core.models.ensemble import Explainer
from c45core.models.features import by_name, encode
from c45core.scores.ranked_month import RankedMonth
from c45core.scores.reasons import Reasons
from c45core.tree.model import Node, Tree
from c45core.warehouse.contract import Contract
from tests.planted import (
    COLUMNS,
    COMPLAINTS,
    NOISE,
    PLAN,
    PLAN_TREE,
    TENURE,
    ensemble_of,
    subscribers,
)

MONTH = subscribers(2_000, seed=1)
BACKGROUND = by_name(MONTH, COLUMNS)


@pytest.fixture(scope="module")
def ensemble():
    return ensemble_of(DuckDatabase(connect()), subscribers(12_000))


def reasons_of(ensemble, plan, tenure, complaints, language="en", dates=(), tree=PLAN_TREE):
    inputs = Inputs.all_of(Contract(columns=dict.fromkeys(dates, "date")))
    scored = RankedMonth(
        "2026-01", "", COLUMNS, tree, ensemble, "1", "id", Vocabulary(inputs, language), 0, ""
    )
    row = pa.table([[plan], [tenure], [complaints], [0.0]], schema=BACKGROUND.schema)
    worded = Reasons(scored, BACKGROUND).explain(row)
    return [text for place in (1, 2, 3) if (text := worded[f"reason_{place}"][0].as_py())]


def test_contributions_add_up_to_the_blend(ensemble):
    blend = Blend({"c45": 0.1, "cart": 0.2, "forest": 0.3, "gbm": 0.4}, 1.1, 0.2)
    mixed = replace(ensemble, blend=blend)
    contributions = Explainer(PLAN_TREE, mixed, BACKGROUND).contributions(BACKGROUND)
    odds = log_odds(mixed.predict(BACKGROUND, MONTH["p_c45"].to_numpy())["churn_probability"])
    assert np.ptp(odds - contributions.sum(axis=1)) < 1e-6


def test_the_first_reason_is_nearly_always_that_of_shapley_values(ensemble):
    gbm_only = Blend({"c45": 0, "cart": 0, "forest": 0, "gbm": 1}, 1, 0)
    alone = replace(ensemble, blend=gbm_only)
    risky = BACKGROUND.filter(MONTH["risk"].to_numpy() > 0.3)
    ours = Explainer(PLAN_TREE, alone, BACKGROUND).contributions(risky)
    shapley = alone.fitted["gbm"].model.predict(
        encode(alone.features, risky), pred_contrib=True, num_threads=1
    )
    assert np.mean(ours.argmax(axis=1) == shapley[:, :-1].argmax(axis=1)) > 0.9


def test_where_the_tree_sees_no_risk_the_reasons_are_the_real_causes(ensemble):
    reasons = reasons_of(ensemble, "yearly", 2.0, 3.0)
    assert reasons[0] == f"{COMPLAINTS} = 3 (typical: 0)"
    assert reasons[1] == f"{TENURE} = 2 (typical: 29)"
    assert not any(PLAN in reason or NOISE in reason for reason in reasons)


def test_chinese_missing_values_and_dates(ensemble):
    assert set(reasons_of(ensemble, "月付", None, 2.0, "zh")) == {
        f"{PLAN} = 月付",
        f"{TENURE} 缺失",
        f"{COMPLAINTS} = 2（一般为 0）",
    }
    assert (
        reasons_of(ensemble, "yearly", 2.0, 0.0, dates=[TENURE])[0] == f"{TENURE} was 2026-01-29, 2 days ago"
    )
    assert (
        reasons_of(ensemble, "yearly", -3.0, 0.0, dates=[TENURE])[0] == f"{TENURE} is 2026-02-03, in 3 days"
    )


def test_a_tree_alone_gives_only_the_steps_that_raise_the_risk():
    assert reasons_of(None, "月付", 2.0, 3.0) == [f"{PLAN} = 月付"]
    for plan in ("yearly", "unseen", None):
        assert reasons_of(None, plan, 2.0, 3.0) == ["No single value stands out"]
    leaf = Tree("ranking", PLAN_TREE.attributes, (0, 1), (Node((9, 1), (0.9, 0.1)),))
    assert reasons_of(None, "月付", 2.0, 3.0, tree=leaf) == ["No single value stands out"]
