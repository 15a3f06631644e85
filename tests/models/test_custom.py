"""A user's own estimators, trained beside the built-in members."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score

from c45core.engine.duck import DuckDatabase, connect
from c45core.models.custom.errors import CustomModelError
from c45core.models.custom.frames import describe_columns, typed_frame
from c45core.models.custom.importing import fingerprint, require_importable
from c45core.models.custom.training import fit_calibration
from c45core.models.ensemble import Explainer
from c45core.models.features import Feature, LabelledRows, by_name, encode
from c45core.models.settings import CustomModels, CustomModelSettings
from c45core.tree.model import OTHER
from tests.documents import through_json
from tests.planted import CASES, COLUMNS, COMPLAINTS, PLAN_TREE, ensemble_of, subscribers

FRESH = subscribers(4_000, seed=1)
OWN = "tests.models.estimators"
LOGISTIC = "sklearn.linear_model:LogisticRegression"


@pytest.fixture
def db():
    return DuckDatabase(connect())


def custom(estimator, folder=None, is_alone=True, input="auto", **params):
    settings = CustomModelSettings(estimator=estimator, params=params, input=input)
    return CustomModels({"mine": settings}, is_alone, folder)


def predict(ensemble, rows=FRESH):
    return ensemble.predict(by_name(rows, COLUMNS), rows["p_c45"].to_numpy())


def refusal(db, models):
    with pytest.raises(CustomModelError, match="'mine'") as caught:
        ensemble_of(db, subscribers(1_500), custom=models)
    return caught.value


@pytest.mark.slow
@pytest.mark.parametrize(
    ("models", "input"),
    [
        (custom("sklearn.ensemble:HistGradientBoostingClassifier", max_depth=2), "frame"),
        (custom(f"{OWN}:logistic"), "frame"),
        (custom(LOGISTIC), "numbers"),
        (custom(f"{OWN}:scaled"), "numbers"),
        # LightGBM refuses these columns' names.
        (custom("lightgbm:LGBMClassifier", num_leaves=4, n_estimators=50, n_jobs=1), "numbers"),
    ],
)
def test_usual_estimators_learn_from_text_and_missing_values(db, models, input):
    ensemble = ensemble_of(db, subscribers(4_000), custom=models)
    scores = predict(ensemble)
    assert ensemble.custom[0].input == input
    assert ensemble.custom[0].fidelity > 0.9
    assert (
        roc_auc_score(FRESH["label"], scores["p_mine"]) > roc_auc_score(FRESH["label"], FRESH["risk"]) - 0.04
    )
    np.testing.assert_allclose(scores["churn_probability"], scores["p_mine"])
    unfamiliar = FRESH[:2].set_column(2, "a", pa.array(["new", None])).set_column(4, "c", pa.nulls(2))
    assert np.isfinite(predict(ensemble, unfamiliar)["p_mine"]).all()


@pytest.mark.slow
def test_a_better_model_earns_weight_and_leaves_the_other_members_alone(db):
    rows = subscribers(8_000)
    crippled = {"gbm": {"num_iterations": 1}, "forest": {"num_leaves": 2, "num_iterations": 2}}
    plain = ensemble_of(db, rows, **crippled)
    joined = ensemble_of(db, rows, custom=custom(f"{OWN}:logistic", is_alone=False), **crippled)
    assert joined.texts == plain.texts
    assert joined.blend.weights["mine"] > 0.1
    assert joined.parameters("blend")["mine.estimator"] == f"{OWN}:logistic"


@pytest.mark.slow
def test_reasons_need_no_pickle_and_ignore_a_correlated_column_that_the_model_does_not_use(db):
    def with_twin(rows):
        return rows.set_column(5, "d", rows["c"])

    ensemble = ensemble_of(
        db, with_twin(subscribers(3_000)), custom=custom(f"{OWN}:OneColumn", column=COMPLAINTS)
    )
    document_only, rows = through_json(ensemble), by_name(with_twin(FRESH), COLUMNS)
    contributions = Explainer(PLAN_TREE, document_only, rows).contributions(rows)
    truth = logit(predict(ensemble, with_twin(FRESH))["p_mine"])
    assert np.abs(contributions[:, 2] - (truth - truth.mean())).mean() < 0.03
    assert np.abs(contributions[:, [0, 1, 3]]).mean() < 0.01
    with pytest.raises(CustomModelError, match="no record of its checksum"):
        predict(document_only)


@pytest.mark.slow
def test_weights_reach_a_pipeline_and_an_estimator_without_them_is_noted(db):
    rows = subscribers(4_000)
    weighted = rows.append_column("w", pa.array(np.where(rows["label"].to_numpy() == 1, 3.0, 1.0)))
    cases, tripled = replace(CASES, weight="w"), expit(logit(FRESH["risk"].to_numpy()) + np.log(3)).mean()
    pipeline = ensemble_of(db, weighted, cases, custom(f"{OWN}:logistic"))
    assert predict(pipeline)["p_mine"].mean() == pytest.approx(tripled, abs=0.03)
    assert [*pipeline.custom[0].notes()] == []
    plain = ensemble_of(db, weighted, cases, custom(f"{OWN}:OneColumn", column=COMPLAINTS))
    assert {"custom_ignores_weights", "custom_ignores_text"} <= {note.key for note in plain.custom[0].notes()}


@pytest.mark.slow
def test_class_weights_and_a_bounded_sample_keep_the_true_level_of_risk(db):
    rows = subscribers(30_000, base=-5)
    ensemble = ensemble_of(
        db, rows, custom=custom(LOGISTIC, class_weight={"0": 1, "1": 5}), sample_rows=4_000
    )
    assert ensemble.custom[0].calibration
    scores = predict(ensemble, subscribers(8_000, seed=1, base=-5))["churn_probability"]
    assert scores.mean() == pytest.approx(np.mean(rows["label"].to_numpy()), rel=0.2)


def test_only_clearly_wrong_probabilities_are_recalibrated():
    random = np.random.default_rng(0)
    odds = random.normal(-2, 1, 3_000)

    def rows():
        return LabelledRows(np.empty(0), random.random(3_000) < expit(odds), random.choice([1, 3], 3_000), [])

    assert [fit_calibration(expit(odds), rows()) for _ in range(20)] == [None] * 20
    assert fit_calibration(expit(2 * odds + 4), rows()) == pytest.approx((0.5, -2), abs=0.15)


def test_the_frame_has_only_kinds_of_value_that_training_had():
    features = [Feature("full", ("a", "b")), Feature("gaps", ("a",)), Feature("pooled", ("a",)), Feature("n")]
    training = {"full": [*"aab"], "gaps": ["a", "a", None], "pooled": ["a", "a", "Ann"], "n": [1, 2, 9]}
    columns = describe_columns(features, encode(features, pa.table(training)))
    later = pa.table({**dict.fromkeys(("full", "gaps", "pooled"), ("Bob", None)), "n": [None, np.inf]})
    frame = typed_frame(columns, encode(features, later))
    assert frame.dtypes.astype(str).tolist() == ["category"] * 3 + ["float64"]
    assert frame.drop(columns="gaps").to_dict("list") == {
        "full": ["a", "a"],
        "pooled": [OTHER, "a"],
        "n": [2, 2],
    }
    assert frame["gaps"].isna().all()


@pytest.mark.parametrize(
    ("models", "words"),
    [
        (custom("absent_package:Model"), "No module named 'absent_package'"),
        (custom("sklearn.linear_model:Logistic"), "no attribute 'Logistic'"),
        (custom(LOGISTIC, depth=3), "unexpected keyword argument 'depth'"),
        (custom("sklearn.svm:LinearSVC"), "LinearSVC has no `predict_proba`"),
    ],
)
def test_an_estimator_that_cannot_be_made_is_refused_before_training(models, words):
    with pytest.raises(CustomModelError, match=f"'mine'.*{words}"):
        require_importable(models)


@pytest.mark.parametrize(
    ("fault", "key"),
    [
        ("fit", "custom_training_failed"),
        ("predict", "custom_prediction_failed"),
        ("nan", "custom_not_probabilities"),
        ("scores", "custom_not_probabilities"),
        ("flat", "custom_wrong_shape"),
        ("lock", "custom_storing_failed"),
        *((kept, "custom_keeps_rows") for kept in ("frame", "matrix", "lists")),
    ],
)
def test_a_faulty_estimator_is_named_and_its_error_text_is_kept_apart(db, capsys, fault, key):
    error = refusal(db, custom(f"{OWN}:OneColumn", column=COMPLAINTS, fault=fault))
    assert error.message.key == key
    assert "secret" not in str(error)
    assert ("secret" in str(error.quotation)) == (fault in ("fit", "predict"))
    assert ("of estimators.py" in str(error)) == (fault in ("fit", "predict"))
    assert capsys.readouterr().out == ""


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    "models", [custom("sklearn.neighbors:KNeighborsClassifier"), custom("sklearn.svm:SVC", probability=True)]
)
def test_an_estimator_that_memorises_rows_is_refused(db, models):
    assert refusal(db, models).message.key == "custom_keeps_rows"


def test_a_forced_input_has_no_second_attempt(db):
    assert refusal(db, custom(f"{OWN}:scaled", input="frame")).message.key == "custom_training_failed"


@pytest.mark.slow
def test_the_users_own_code_is_stored_with_the_model_and_checked_before_it_is_loaded(db, tmp_path):
    (helper := tmp_path / "my_helper.py").write_text(Path(__file__).with_name("estimators.py").read_text())
    (tmp_path / "my_model.py").write_text("import my_helper\n\nmake = my_helper.OneColumn\n")
    models = custom("my_model:make", tmp_path, column=COMPLAINTS)
    ensemble, before = ensemble_of(db, subscribers(1_500), custom=models), fingerprint(models)
    assert {"my_model", "my_helper"}.isdisjoint(sys.modules)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["my_helper.py", "my_model.py"]
    helper.write_text("raise SystemExit")
    assert fingerprint(models) != before
    with pytest.raises(CustomModelError, match="cannot be imported"):
        require_importable(models)

    (model,) = ensemble.custom
    assert replace(model).estimator.column == COMPLAINTS
    assert any(line.startswith("scikit-learn==") for line in model.requirements)
    with pytest.raises(CustomModelError, match="checksum"):
        _ = replace(model, read_pickle=lambda: model.read_pickle() + b".").estimator
    with pytest.raises(CustomModelError, match=r"Python 2\.7"):
        _ = replace(model, python="2.7").estimator


def test_an_error_that_a_module_raises_on_import_is_not_recorded(tmp_path):
    (tmp_path / "my_reader.py").write_text("float('secret')")
    with pytest.raises(CustomModelError, match=r"\(ValueError at line 1 of my_reader.py\)") as caught:
        require_importable(custom("my_reader:make", tmp_path))
    assert "secret" in str(caught.value.quotation)


def test_an_error_inside_a_library_is_placed_at_the_users_own_call(tmp_path):
    (tmp_path / "my_reader.py").write_text("import pandas\n\ndef make():\n    pandas.Series([1])['a']\n")
    with pytest.raises(CustomModelError, match=r"\(KeyError at line 4 of my_reader.py\)"):
        require_importable(custom("my_reader:make", tmp_path))


def test_a_module_may_not_hide_behind_an_installed_one(tmp_path):
    (tmp_path / "json.py").touch()
    with pytest.raises(CustomModelError, match="Rename"):
        require_importable(custom("json:make", tmp_path))
