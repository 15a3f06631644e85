"""C45Classifier as scikit-learn and its users expect an estimator to be."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

from c45core import C45Classifier
from c45core.engine.duck import connect
from c45core.errors import InputError
from tests.tree.generated import generated_table


def expected_failures(estimator):
    reason = "a weighted row falls in one fold whole, where its copies would be dealt to several"
    return {"check_sample_weight_equivalence_on_dense_data": reason} if estimator.mode == "ranking" else {}


@pytest.mark.slow
@parametrize_with_checks(
    [C45Classifier(), C45Classifier(mode="ranking")], expected_failed_checks=expected_failures
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.fixture
def subscribers():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "plan": rng.choice(["Basic", "Max", None], 300),
            "tenure": pd.array(rng.integers(0, 60, 300), dtype="Int64"),
            "paperless": rng.random(300) < 0.5,
        }
    )
    labels = np.where((frame.plan == "Basic") & (frame.tenure < 30) & frame.paperless, "Yes", "No")
    frame.loc[::17, "tenure"] = pd.NA
    return frame, labels


def test_a_grid_search_over_a_pipeline_on_text_and_missing_values(subscribers):
    pipeline = make_pipeline(FunctionTransformer(), C45Classifier())
    search = GridSearchCV(pipeline, {"c45classifier__min_cases": [2, 200]}, scoring="roc_auc", cv=2).fit(
        *subscribers
    )
    assert search.best_params_ == {"c45classifier__min_cases": 2}
    assert search.best_score_ > 0.9


def test_a_weight_counts_as_copies_of_its_row():
    frame, labels = generated_table(9)
    weights = np.random.default_rng(0).integers(0, 4, len(frame))
    rows = np.repeat(np.arange(len(frame)), weights)
    weighted = C45Classifier().fit(frame, labels, weights)
    assert weighted.export_text() == C45Classifier().fit(frame.iloc[rows], labels.iloc[rows]).export_text()


@pytest.mark.parametrize("mode", ["c45", "ranking"])
def test_a_relation_gives_the_tree_of_its_frame_even_when_read_only(subscribers, mode, tmp_path):
    frame, labels = subscribers
    with connect(tmp_path / "own.duckdb") as connection:
        connection.from_df(frame.assign(**{"left?": labels})).create("subscribers")
    with connect(tmp_path / "own.duckdb", read_only=True) as connection:
        tree = C45Classifier(mode=mode, min_cases=10).fit(connection.table("subscribers"), "left?")
    expected = C45Classifier(mode=mode, min_cases=10).fit(frame, labels)
    assert tree.get_n_leaves() > 2
    assert tree.export_text() == expected.export_text()
    assert tree.predict(frame).tolist() == expected.predict(frame).tolist()


def test_columns_are_matched_by_name(subscribers):
    frame, labels = subscribers
    tree = C45Classifier().fit(frame, labels)
    assert (tree.predict_proba(frame.iloc[:, ::-1].assign(extra=1)) == tree.predict_proba(frame)).all()
    assert tree.feature_importances_.sum() == pytest.approx(1)


def test_sql_needs_the_positive_class_unless_it_is_plain(subscribers):
    frame, labels = subscribers
    with pytest.raises(InputError, match="`positive=`, one of 'No', 'Yes'"):
        C45Classifier().fit(frame, labels).to_sql("duckdb")
    tree = C45Classifier().fit(frame, pd.Categorical(labels == "Yes", [True, False]))
    answers = connect().from_df(frame).select(tree.to_sql("duckdb")).fetchall()
    np.testing.assert_allclose(np.ravel(answers), tree.predict_proba(frame)[:, 0], atol=1e-9)


@pytest.mark.parametrize(
    ("options", "change", "message"),
    [
        ({"mode": "cart"}, {}, "`mode` must be one of c45, ranking, paper"),
        ({"min_cases": 0}, {}, "`min_cases` must be a number above 0"),
        ({"max_bins": 1}, {}, "`max_bins` must be None or a whole number from 2 up"),
        ({}, {"joined": pd.Timestamp("2026-01-01")}, "'joined' has type datetime"),
        ({}, {"ratio": np.inf}, "'ratio' contains infinity"),
    ],
)
def test_bad_input_is_named(subscribers, options, change, message):
    frame, labels = subscribers
    with pytest.raises(InputError, match=message):
        C45Classifier(**options).fit(frame.assign(**change), labels)


def test_a_misspelt_label_column_gets_a_suggestion(subscribers):
    with pytest.raises(InputError, match="Did you mean 'paperless'"):
        C45Classifier().fit(connect().from_df(subscribers[0]), "paperles")
