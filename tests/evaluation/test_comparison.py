"""Versions are measured on the same subscribers, and the metrics by group agree with a recount in pandas."""

from dataclasses import replace
from hashlib import md5

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

from c45core.errors import InputError
from c45core.evaluation.comparison import compare_models
from c45core.evaluation.groups import GroupRequest
from c45core.evaluation.metrics import evaluate
from tests.needs import public_file
from tests.stored_months import file_store, subscribers

pytestmark = pytest.mark.slow


def split_of(ids):
    hashes = ids.map(lambda id: md5(id.encode()).hexdigest())
    return np.select([hashes < "b333", hashes < "d999"], ["train", "validation"], "test")


def share_listed(scores, share):
    """Subscribers who tie at the end of the list are listed in part."""
    above, tied = scores.rank(ascending=False, method="min") - 1, scores.map(scores.value_counts())
    return ((share * len(scores) - above) / tied).clip(0, 1)


@pytest.fixture(scope="module")
def month(tmp_path_factory):
    """The model never sees that those over 60 leave more often."""
    random, frame = np.random.default_rng(1), subscribers(8000)
    frame["age"] = random.integers(18, 90, len(frame))
    frame.loc[(frame.age > 60) & (random.random(len(frame)) < 0.3), "left"] = 1
    frame["email"] = frame.id + "@example.com"
    frame.loc[:29, "region"] = ["Atoll", "Islet", "Reef"] * 10
    with file_store(tmp_path_factory.mktemp("comparison")) as store:
        store.contract = store.contract.with_columns({"age": "ignore", "email": "ignore"})
        store.load("2026-01", frame)
        model = store.train()
        tested = frame[split_of(frame.id) == "test"]
        yield store, model, tested.assign(score=model.predict(tested).churn_probability)


def by_group(month, column):
    store, model, _ = month
    request = GroupRequest(column, lambda _: 0.1)
    return compare_models(store.db, {"1": model}, None, store.contract, by=request).entries[0].groups


def test_versions_with_different_eligibility_get_the_same_subscribers(month):
    store, model, tested = month
    narrow = replace(model, contract=model.contract.model_copy(update={"eligible": "debt > 4"}))
    comparison = compare_models(store.db, {"1": narrow, "2": model}, None, store.contract)
    assert [entry.evaluation.rows for entry in comparison.entries] == [len(tested)] * 2
    assert "different `--eligible`" in str(comparison.entries[0].message)
    eligible = compare_models(store.db, {"1": narrow, "2": model})
    assert [entry.evaluation.rows for entry in eligible.entries] == [(tested.debt > 4).sum()] * 2
    assert eligible.fingerprint != comparison.fingerprint


def test_a_large_test_set_is_sampled_by_id(month, monkeypatch):
    monkeypatch.setattr("c45core.evaluation.comparison.MAX_ROWS", 300)
    store, model, tested = month
    drawn = tested.sort_values(
        "id", key=lambda ids: ids.map(lambda id: md5(f"comparison {id}".encode()).hexdigest())
    )
    (entry,) = compare_models(store.db, {"1": model}).entries
    assert entry.evaluation.rows == 300
    assert entry.evaluation.metrics["auc"] == pytest.approx(
        roc_auc_score(drawn.left[:300], drawn.score[:300])
    )


def test_an_ignored_number_is_banded_and_shows_the_planted_miscalibration(month):
    groups = by_group(month, "AGE")
    assert 4 <= len(groups) <= 12 and sum(group.rows for group in groups) == len(month[2])
    assert groups[0].group.startswith("age <= ") and groups[-1].group.startswith("age > ")
    # The bands at either end are too small for a significant gap to be certain.
    large = [group for group in groups if group.rows > 100]
    assert len(large) >= 3
    for group in large:
        low, high = group.calibration_gap_interval
        assert high < 0 if float(group.group.split()[0]) >= 60 else low > 0


def test_a_groups_metrics_are_those_of_its_rows_and_rare_values_are_pooled(month):
    store, _, tested = month
    tested = tested.assign(listed=share_listed(tested.score, 0.1))
    *regions, pooled = by_group(month, "region")
    assert 0 < pooled.rows < 10 and pooled.churn_rate is None and "Atoll" not in pooled.group
    assert [group.group for group in regions] == [
        f"region = {name}" for name in ("East", "North", "South", "West")
    ]
    for group in regions:
        rows = tested[tested.region == group.group.split()[-1]]
        assert (
            group.rows,
            group.churn_rate,
            group.mean_probability,
            group.auc,
            group.brier,
        ) == pytest.approx(
            (
                len(rows),
                rows.left.mean(),
                rows.score.mean(),
                roc_auc_score(rows.left, rows.score),
                brier_score_loss(rows.left, rows.score),
            )
        )
        assert group.share_listed == pytest.approx(rows.listed.mean())
        assert group.leavers_listed == pytest.approx(rows.listed[rows.left == 1].mean())
        with store.db.register(
            pa.table({"score": rows.score, "churned": rows.left, "weight": rows.left * 0 + 1.0})
        ) as table:
            assert group.auc_interval == pytest.approx(evaluate(store.db, table, "score").intervals["auc"])


@pytest.mark.parametrize(("column", "error"), [("email", "not shown"), ("agee", "age")])
def test_a_personal_or_unknown_column_is_refused(month, column, error):
    with pytest.raises(InputError, match=error):
        by_group(month, column)


def test_telco_by_an_ignored_column_agrees_with_the_exported_split(churn):
    telco = public_file("telco.csv")
    churn.workspace.mkdir()
    (churn.workspace / "churn.yml").write_text("data:\n  columns:\n    SeniorCitizen: ignore\n")
    churn("run", telco, "--id", "customerID", "--label", "Churn", "--out", "scores.csv")
    churn("attributes", "--with-outcomes", "--out", "table.csv")
    table, extract = pd.read_csv(churn.folder / "table.csv"), pd.read_csv(telco)
    assert [*table.columns[-3:]] == ["churned", "weight", "split"] and "SeniorCitizen" not in table
    rows = extract.merge(table[["customerID", "churned", "split"]]).merge(
        pd.read_csv(churn.folder / "scores.csv")
    )
    assert len(rows) == 7043 and (rows.churned == (rows.Churn == "Yes")).all()
    assert (rows.split == split_of(rows.customerID)).all() and (
        rows.seen_in_training == (rows.split != "test")
    ).all()

    (entry,) = churn("compare", "--by", "SeniorCitizen", "--json").json
    tested = rows[rows.split == "test"]
    tested = tested.assign(listed=share_listed(tested.churn_probability, entry["list_share"]))
    assert entry["auc"] == pytest.approx(roc_auc_score(tested.churned, tested.churn_probability))
    for group, (value, part) in zip(entry["groups"], tested.groupby("SeniorCitizen"), strict=True):
        assert (group["group"], group["rows"]) == (f"SeniorCitizen = {value}", len(part))
        assert [group["auc"], group["calibration_gap"], group["share_listed"]] == pytest.approx(
            [
                roc_auc_score(part.churned, part.churn_probability),
                (part.churn_probability - part.churned).mean(),
                part.listed.mean(),
            ],
            abs=1e-5,
        )
    printed = churn("compare", "--by", "SeniorCitizen").stdout
    print(printed)
    assert "SeniorCitizen = 1" in printed
