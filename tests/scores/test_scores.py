import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from c45core.errors import InputError
from c45core.models.settings import CompanionSettings
from c45core.pipeline.score import scores_query
from c45core.scores.realised import list_realised, update_realised
from c45core.scores.score_snapshot import score_snapshot
from c45core.scores.scorings import latest_scoring, list_scorings
from c45core.scores.writers import write_table
from c45core.warehouse.contacts import store_contacts
from c45core.warehouse.contract import Contract
from c45core.workspace.folder import Workspace
from tests.models.test_training import is_test_subscriber
from tests.stored_months import file_store, numbers_only, subscribers, unlabelled

COLUMNS = ["id", "month", "churn_probability", "rank", "rule", "model_version", "seen_in_training"]
JANUARY, FEBRUARY = subscribers(seed=1), subscribers(seed=2, first=10_000)


def write_scores(store, scoring, path, **settings):
    ws = Workspace(store.folder, {"data": store.contract.model_dump(), **settings})
    with scores_query(store.db, ws.settings, scoring) as (select, id_name):
        write_table(store.db, path, select, id_name)


def written(store, scoring, name="scores.parquet", **settings):
    write_scores(store, scoring, store.folder / name, **settings)
    return pd.read_parquet(store.folder / name)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    with file_store(tmp_path_factory.mktemp("scores")) as store:
        store.load("2026-01", JANUARY)
        model = store.train()
        store.load("2026-02", unlabelled(FEBRUARY))
    return store, model


@pytest.fixture
def two_months(prepared, tmp_path):
    """A store with January and an unlabelled February, and the model of January."""
    with file_store(tmp_path, copy_of=prepared[0]) as store:
        yield store, prepared[1]


def test_the_file_holds_everybody_riskiest_first_with_the_models_own_predictions(two_months):
    store, model = two_months
    scoring = score_snapshot(store.db, model, "1", "2026-02")
    scores = written(store, scoring)
    assert list(scores) == COLUMNS
    expected = FEBRUARY.assign(p=model.predict(FEBRUARY).churn_probability)
    expected = expected.sort_values(["p", "id"], ascending=[False, True])
    assert scores.id.tolist() == expected.id.tolist()
    assert scores.churn_probability.tolist() == expected.p.tolist()
    assert scores["rank"].tolist() == list(range(1, 2001))
    assert scores.rule[0] == model.rules()[0].text
    assert (set(scores.month), set(scores.model_version)) == ({"2026-02"}, {"1"})
    assert not scores.seen_in_training.any()
    assert not scoring.is_retrospective
    assert scoring.expected_leavers == pytest.approx(expected.p.sum())


def test_the_members_of_a_blend_add_their_columns_and_votes(two_months):
    store, _ = two_months
    model = store.train(CompanionSettings())
    scores = written(store, score_snapshot(store.db, model, "1", "2026-02"))
    assert list(scores) == [*COLUMNS, "votes", "p_c45", "p_cart", "p_forest", "p_gbm"]
    assert scores["rank"].is_monotonic_increasing
    assert (scores.votes.max(), scores.votes.iloc[-1]) == (4, 0)
    expected = model.predict(FEBRUARY.set_index("id", drop=False)).loc[scores.id]
    assert scores[list(expected)].to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-12)


def test_a_labelled_month_is_retrospective_and_flags_the_rows_that_were_trained_on(store):
    frame = JANUARY.assign(left=JANUARY.left.astype("Int64").mask(JANUARY.index < 200))
    store.load("2026-01", frame)
    store_contacts(store.db, "2026-01", store.ids(frame.id[200:300]))
    scoring = score_snapshot(store.db, store.train(), "1", "2026-01")
    seen = written(store, scoring).set_index("id").seen_in_training[frame.id]
    assert seen.tolist() == list(~is_test_subscriber(frame.id) & (frame.index >= 300))
    assert scoring.is_retrospective
    assert update_realised(store.db) == []


def test_the_training_file_under_another_name_was_still_seen(store):
    store.load("history", JANUARY)
    model = store.train()
    store.load("current", unlabelled(JANUARY))
    scores = written(store, score_snapshot(store.db, model, "1", "current"))
    assert scores.seen_in_training.tolist() == list(~is_test_subscriber(scores.id))


def test_without_an_id_column_rows_are_numbered(store):
    store.contract = Contract()
    store.load("extract", JANUARY.drop(columns="id"))
    scores = written(store, score_snapshot(store.db, store.train(), "1", "extract"))
    assert sorted(scores.row.astype(int)) == list(range(1, 2001))


def test_a_vanished_column_stops_scoring(two_months):
    store, model = two_months
    store.load("2026-02", unlabelled(FEBRUARY).drop(columns="calls"), replace=True)
    with pytest.raises(InputError, match="lacks the column 'calls'"):
        score_snapshot(store.db, model, "1", "2026-02")
    assert list_scorings(store.db) == []


def test_scores_stay_on_record_through_repeats_rollbacks_and_corrections(two_months):
    store, model = two_months
    first = score_snapshot(store.db, model, "1", "2026-02")
    score_snapshot(store.db, store.train(mode="c45"), "2", "2026-02")
    assert score_snapshot(store.db, model, "1", "2026-02") == first
    score_snapshot(store.db, model, "1", "2026-01")
    assert latest_scoring(store.db) == first

    store.load("2026-02", unlabelled(FEBRUARY)[10:], replace=True)
    score_snapshot(store.db, model, "1", "2026-02")
    february = [(each.rows, each.is_stale) for each in list_scorings(store.db) if each.month == "2026-02"]
    assert february == [(2000, True), (2000, True), (1990, False)]
    assert len(store.rows("from scores")) == 3 * 2000 + 1990


def test_a_subscribers_record_is_found_in_the_newest_month_that_has_them(two_months):
    store, model = two_months
    with pytest.raises(InputError, match="churn score"):
        store.subscriber("000007")
    for month in ("2026-01", "2026-02"):
        score_snapshot(store.db, model, "1", month)
    record = store.subscriber("000007")
    assert (record.scoring.month, record.values["calls"]) == ("2026-01", JANUARY.calls[7])
    assert record.churn_probability == model.predict(JANUARY).churn_probability[7]
    with pytest.raises(InputError) as refusal:
        store.subscriber("7'7")
    assert "7'7" not in str(refusal.value)


def test_realised_metrics_go_to_the_version_that_scored_and_follow_corrections(two_months):
    store, model = two_months
    score_snapshot(store.db, model, "1", "2026-02")
    assert update_realised(store.db) == []

    store.load("2026-02", FEBRUARY)
    score_snapshot(store.db, store.train(), "2", "2026-02")
    (result,) = update_realised(store.db)
    scores = model.predict(FEBRUARY).churn_probability
    assert (result.month, result.version, result.is_stale) == ("2026-02", "1", False)
    assert result.evaluation.metrics["auc"] == pytest.approx(roc_auc_score(FEBRUARY.left, scores))
    assert update_realised(store.db) == []

    store_contacts(store.db, "2026-02", store.ids(FEBRUARY.id[:50]))
    assert [result.evaluation.rows for result in update_realised(store.db)] == [1950]

    store.load("2026-02", FEBRUARY[:1500], replace=True)
    update_realised(store.db)
    assert [(each.evaluation.rows, each.is_stale) for each in list_realised(store.db)] == [(1450, True)]


def test_outcomes_known_before_the_scores_are_no_part_of_the_realised_metrics(two_months):
    store, model = two_months
    store.load("2026-02", FEBRUARY.assign(left=FEBRUARY.left.astype("Int64").where(FEBRUARY.index < 300)))
    assert not score_snapshot(store.db, model, "1", "2026-02").is_retrospective
    store.load("2026-02", FEBRUARY)
    assert [result.evaluation.rows for result in update_realised(store.db)] == [1700]


def test_a_tree_of_one_leaf_needs_no_column(two_months):
    store, _ = two_months
    model = store.train(min_cases=2000)
    scores = written(store, score_snapshot(store.db, model, "1", "2026-01"))
    assert model.needed_columns == {}
    assert set(scores.churn_probability) == set(model.predict(JANUARY[["id"]]).churn_probability)
    assert scores.id.is_monotonic_increasing
    assert store.subscriber("000007").values == {}


def test_a_date_counts_the_days_to_the_end_of_the_month_that_is_scored(store):
    def dated(frame, month_end):
        last_call = pd.Timestamp(month_end) - pd.to_timedelta(frame.calls * 10, unit="D")
        return frame.drop(columns="calls").assign(**{"最后通话": last_call.dt.strftime("%Y-%m-%d")})

    store.load("2026-01", dated(JANUARY, "2026-01-31"))
    model = store.train()
    june = dated(FEBRUARY, "2026-06-30")
    store.load("2026-06", unlabelled(june))
    scores = written(store, score_snapshot(store.db, model, "1", "2026-06"), language="zh").set_index("id")
    served = model.predict(june, month="2026-06").churn_probability
    assert scores.churn_probability[june.id].tolist() == served.tolist()
    assert roc_auc_score(june.left, served) > 0.75
    with pytest.raises(InputError, match="month"):
        model.predict(june)


@pytest.mark.parametrize(("id_name", "header"), [("rank", "extract_rank"), ("用户 'id'", "用户 'id'")])
def test_the_id_keeps_its_own_name_unless_an_output_column_has_it(store, id_name, header):
    store.contract = Contract(id=id_name)
    store.load("2026-01", numbers_only(JANUARY[:300]).rename(columns={"id": id_name}))
    path = store.folder / "scores.csv"
    scoring = score_snapshot(store.db, store.train(), "1", "2026-01")
    write_scores(store, scoring, path)
    assert path.read_text("utf-8-sig").splitlines()[0].split(",") == [header, *COLUMNS[1:]]
