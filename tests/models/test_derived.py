"""Models that are trained on trends and logs, and only on eligible subscribers."""

import re

import duckdb
import numpy as np
import pandas as pd
import pytest

from c45core.campaign.settings import CampaignSettings
from c45core.campaign.targets import select_targets
from c45core.errors import InputError
from c45core.evaluation.backtest import replay_months
from c45core.evaluation.promotion import decide_promotion
from c45core.evaluation.settings import PromotionSettings
from c45core.models.document import ChurnModel
from c45core.models.export import export_query
from c45core.models.preparation import MAX_SELECTED
from c45core.models.settings import CompanionSettings, TrainingSettings
from c45core.models.versions import list_versions
from c45core.outcomes.settings import OutcomeSettings
from c45core.scores.checks import find_inactive_targets
from c45core.scores.ranked_month import ranked_month
from c45core.scores.realised import update_realised
from c45core.scores.score_snapshot import score_snapshot
from c45core.scores.scorings import list_scorings
from c45core.warehouse.contract import Contract, DisplayName
from tests.logs import purchases
from tests.queries import run
from tests.stored_months import subscribers


def listed(store, model, month, language="en"):
    scoring = score_snapshot(store.db, model, "1", month, store.contract)
    with ranked_month(store.db, scoring, store.contract, language) as ranked:
        campaign = select_targets(store.db, ranked, CampaignSettings(), store.contract)
    return campaign, store.rows(f"from selections where month = '{month}' order by position")


def load_falling_spend(store, noise=0):
    """Subscribers whose spend has just fallen leave. The level of spend predicts little."""
    random, ids = np.random.default_rng(0), [f"s{number}" for number in range(4000)]
    spend = random.lognormal(4, 1.5, 4000)
    for month in (1, 2, 3):
        falls = (random.random(4000) < 0.2) & (month > 1)
        frame = pd.DataFrame(random.normal(size=(4000, noise)).round(2)).add_prefix("noise")
        frame = frame.assign(id=ids, spend=(spend * np.where(falls, 0.31, 0.9 if month == 2 else 1)).round(2))
        store.load(
            f"2026-0{month}",
            frame.assign(left=random.random(4000) < 0.03 + 0.5 * falls) if month == 2 else frame,
        )


def test_trends_are_used_only_when_asked_for_and_give_plain_reasons(store):
    store.outcome_settings = OutcomeSettings(source="label", linger=0)
    load_falling_spend(store)
    plain = store.train(min_cases=300)
    store.contract = store.contract.model_copy(
        update={"trends": True, "names": {"spend": DisplayName(zh="消费")}}
    )
    model = store.train()
    assert (plain.derived, plain.evaluation.metrics["auc"] < 0.7) == ((), True)
    assert model.evaluation.metrics["auc"] > 0.8
    assert re.match(r"spend fell \d\d% or more", model.rules()[0].text)
    assert ChurnModel.from_json(model.to_json()) == model

    _, rows = listed(store, model, "2026-03")
    assert "spend fell 67% against the last three months" in set(rows.reason_1)
    assert store.subscriber(rows.subscriber_id[0]).reasons[0] == rows.reason_1[0]
    assert "消费较前三个月下降 67%" in set(listed(store, model, "2026-03", "zh")[1].reason_1)

    store.contract = store.contract.model_copy(update={"trends": False})
    assert (
        "left out"
        in decide_promotion(store.db, store.train(min_cases=300), model, PromotionSettings()).reason
    )


@pytest.mark.slow
def test_tenure_gets_no_trend_and_a_model_that_has_one_still_scores(store, monkeypatch):
    store.contract, store.outcome_settings = Contract(id="id", trends=True), OutcomeSettings(source="label")
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"id": [f"s{n}" for n in range(1500)], "tenure": random.integers(1, 40, 1500)})
    for step in range(3):
        month = frame.assign(tenure=frame.tenure + step, spend=random.integers(1, 99, 1500))
        left = random.random(1500) < np.where(month.tenure < 7, 0.5, 0.03)
        store.load(f"2026-0{step + 1}", month.assign(left=left) if step == 1 else month)
    assert {trend.column for trend in store.train().derived} == {"spend"}

    monkeypatch.setattr("c45core.models.preparation.find_time_counters", lambda *_: set())
    earlier = store.train(companions=CompanionSettings())
    monkeypatch.undo()
    assert "tenure_ratio_3m" in earlier.inputs.names
    _, rows = listed(store, ChurnModel.from_json(earlier.to_json()), "2026-03")
    assert rows.reason_1[:100].str.fullmatch(r"tenure = \d \(typical: 2\d\)").all()


@pytest.mark.slow
def test_feature_selection_is_bounded_and_ignores_the_test_set(store):
    store.contract, store.outcome_settings = Contract(id="id", trends=True), OutcomeSettings(source="label")
    load_falling_spend(store, noise=33)
    selected = store.train(max_leaves=2).derived
    assert len(selected) == MAX_SELECTED and {"spend_ratio_3m", "spend_change_3m"} <= {
        attribute.name for attribute in selected
    }
    run(store.db, "update snapshot_2 set label = 1 - label where md5(id) >= 'd999'")
    assert store.train(max_leaves=2).derived == selected


@pytest.mark.slow
def test_a_model_of_a_log_scores_exports_replays_and_notices_late_events(store):
    store.outcome_settings, events = OutcomeSettings(silent_months=2), purchases(people=700, months=6)
    store.load_events("topups", events, "2026-06-30")
    model = store.train()
    assert model.evaluation.metrics["auc"] > 0.8
    _, rows = listed(store, model, "2026-06")
    assert rows.reason_1.str.fullmatch(r"no topups for \d+ days \(usually every \d+\)").any()

    table = store.attributes("2026-06")
    scores = store.rows("from scores").set_index("subscriber_id").churn_probability[table.index]
    assert list(model.predict(table).churn_probability) == pytest.approx(list(scores), abs=1e-9)
    assert "churn attributes" in (query := export_query(model, "duckdb", '"table"', None))
    assert list(duckdb.sql(query).df().p_c45) == pytest.approx(list(scores), abs=1e-9)
    with pytest.raises(InputError, match="`churn attributes` writes"):
        model.predict(table[[]])
    (month,) = replay_months(
        store.db,
        store.contract,
        TrainingSettings(),
        store.outcome_settings,
        PromotionSettings(),
        companions=None,
        on_month=print,
    )[-1:]
    assert (month.month, month.trained_on[-1]) == ("2026-04", "2026-02")

    def arrive_late(day):
        late = pd.concat([events, events[:1].assign(time=pd.Timestamp(day))])
        store.load_events("topups", late, "2026-06-30", may_replace=True)
        return list_scorings(store.db)[0].is_stale, list_versions(store.db)["1"].is_stale

    assert arrive_late("2026-07-05") == (False, False)
    assert arrive_late("2026-06-05")[0]
    assert arrive_late("2026-01-05") == (True, True)


@pytest.mark.slow
def test_only_the_eligible_are_trained_on_counted_and_listed(store):
    def month(seed):
        frame = subscribers(3000, seed, first=3000 * seed)
        spend = np.random.default_rng(seed).integers(-20, 50, 3000).clip(0)
        return frame.assign(spend=spend, left=frame.left | ((spend == 0) & (frame.index % 5 > 0)))

    store.load("2026-01", january := month(1))
    store.load("2026-02", (february := month(2)).drop(columns="left"))
    everybody = store.train()
    scoring = score_snapshot(store.db, everybody, "0", "2026-02")
    assert find_inactive_targets(store.db, scoring, everybody.inputs, 300) == ("spend", 1.0)

    store.contract = store.contract.model_copy(update={"eligible": "spend > 0"})
    model = store.train()
    assert model.training.rows == (january.spend > 0).sum()
    assert "`--eligible`" in decide_promotion(store.db, model, everybody, PromotionSettings()).reason
    campaign, rows = listed(store, model, "2026-02")
    eligible = february[february.spend > 0]
    assert rows.subscriber_id.isin(eligible.id).all() and campaign.targets == round(len(eligible) / 10)
    assert list_scorings(store.db)[-1].expected_leavers == pytest.approx(eligible.left.sum(), rel=0.2)

    store.load("2026-02", february)
    realised = update_realised(store.db)[-1]
    assert (realised.evaluation.rows, realised.leavers) == (len(eligible), eligible.left.sum())
