"""Formulas have the values that pandas computes, in the warehouse, the registered model and exported SQL."""

import json
import re
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pytest
import sqlalchemy as sa
import sqlglot

from c45core.attributes.formulas import read_formulas
from c45core.attributes.inputs import Inputs
from c45core.errors import InputError, SettingsError
from c45core.evaluation.promotion import decide_promotion
from c45core.evaluation.settings import PromotionSettings
from c45core.evaluation.why.cases import choose_months, column_inputs
from c45core.models.document import ChurnModel
from c45core.models.export import export_query, exported_inputs
from c45core.scores.score_snapshot import score_snapshot
from c45core.warehouse.contract import Contract
from c45core.workspace.settings import Settings
from tests.stored_months import file_store

# Each formula, with what pandas makes of it. Pandas' nullable types have SQL's logic for missing values.
CASES = {
    "a / b": lambda f: f.a / f.b,
    "1 / (1 / b)": lambda f: (1 / (1 / f.b)).mask(f.b == 0),
    "7 / 2 * A - -b": lambda f: 3.5 * f.a + f.b,
    "a / 2 % b": lambda f: np.fmod(f.a.astype(float) / 2, f.b.astype(float)),
    "1 + a % 4 * 2": lambda f: 1 + np.fmod(f.a, 4) * 2,
    "a * 1e308": lambda f: f.a * 1e308,
    "1 / (a * 1e308) > 0": lambda f: (f.a > 0).where(f.a.fillna(0).abs() == 1),
    "a * 1e-200 * 1e-200": lambda f: f.a * 0,
    "f0 * 2": lambda f: f.a / f.b * 2,
    "f0 is null": lambda f: f.a.isna() | f.b.fillna(0).eq(0),
    "not f9 and a is not null": lambda f: f.a.notna() & f.b.fillna(0).ne(0),
    "a > 1 or \"the plan\" = 'it''s'": lambda f: (f.a > 1) | f["the plan"].eq("it's").astype("boolean"),
    "a not in (1, 2) and b between 0 and 2": lambda f: (f.a != 1) & (f.a != 2) & (f.b >= 0) & (f.b <= 2),
    "(a > 0) = (b > 0)": lambda f: (f.a > 0) == (f.b > 0),
    "joined / 2": lambda f: (pd.Timestamp("2026-01-31") - pd.to_datetime(f.joined)).dt.days / 2,
}
FORMULAS = {f"f{position}": text for position, text in enumerate(CASES)}
COLUMNS = {"a": "number", "b": "number", "the plan": "category", "joined": "date"}


def with_formulas(store, **formulas):
    store.contract = Contract(**store.contract.model_dump() | {"formulas": formulas})
    return store


@pytest.fixture(scope="module")
def grid():
    values = [[-7, -1, 0, 1, 2, 9, None], [-2, 0, 2, 3, None], ["it's", "basic", None]]
    frame = pd.MultiIndex.from_product(values, names=["a", "b", "the plan"]).to_frame(index=False)
    joined = [f"2025-12-{1 + row % 28:02d}" for row in frame.index]
    return frame.assign(id=[f"s{row:03d}" for row in frame.index], joined=joined).convert_dtypes()


def assert_as_in_pandas(actual, grid):
    for name, compute in zip(FORMULAS, CASES.values(), strict=True):
        with np.errstate(all="ignore"):
            expected = compute(grid)
        if pd.api.types.is_bool_dtype(expected):
            words = [None if pd.isna(value) else str(value).lower() for value in expected]
            assert [None if pd.isna(value) else value for value in actual[name]] == words, FORMULAS[name]
        else:
            numbers = expected.to_numpy(float, na_value=np.nan)
            finite = np.where(np.isfinite(numbers), numbers, np.nan)
            np.testing.assert_array_equal(actual[name].astype(float), finite, FORMULAS[name])


def exported(dialect):
    """Return the query that computes the formulas from the user's own table, `base`."""
    contract = Contract(columns=COLUMNS, formulas=FORMULAS)
    inputs = Inputs.all_of(contract, formulas=read_formulas(contract)).only(FORMULAS)
    table, columns = exported_inputs(inputs, [], dialect, "base", "2026-01")
    return f"select {', '.join(f'{columns[name]} as {name}' for name in FORMULAS)} from {table} t order by id"


def test_the_warehouse_computes_formulas_for_a_month_that_is_already_stored(store, grid):
    store.load("2026-01", grid)
    assert_as_in_pandas(with_formulas(store, **FORMULAS).attributes("2026-01"), grid)


def test_duckdb_computes_the_same(grid):
    connection = duckdb.connect()
    connection.register("base", grid)
    assert_as_in_pandas(connection.sql(exported("duckdb")).df(), grid)


def test_sqlite_computes_the_same_from_integer_columns(grid):
    grid.to_sql("base", connection := sqlite3.connect(":memory:"), index=False)
    assert_as_in_pandas(pd.read_sql(exported("sqlite"), connection), grid)


@pytest.mark.slow
def test_postgres_computes_the_same_and_survives_an_overflow(postgres_url, grid):
    engine = sa.create_engine(postgres_url)
    with engine.connect() as connection, connection.begin() as transaction:
        grid.to_sql("base", connection, index=False)
        assert_as_in_pandas(pd.read_sql(sa.text(exported("postgres")), connection), grid)
        transaction.rollback()
    engine.dispose()


@pytest.mark.parametrize("dialect", ["oracle", "spark"])
def test_the_other_dialects_are_well_formed(dialect):
    query = re.sub(
        r"(?<=\d)d\b", "", exported(dialect)
    )  # sqlglot does not know Oracle's suffix for a double.
    assert sqlglot.parse_one(query, read=dialect).named_selects == [*FORMULAS]


@pytest.mark.parametrize(
    ("formulas", "words"),
    [
        ({"x": "a / joinde"}, "Did you mean 'joined'"),
        ({"x": "a / zzz"}, "names 'zzz'"),
        ({"A": "b + 1"}, "already called 'a'"),
        ({"ID": "b + 1"}, "already called 'id'"),
        ({"x": "a", "X": "b"}, "already called 'x'"),
        ({"x": "y + 1", "y": "z + 1", "z": "x + a"}, "x → y → z → x"),
        ({"x": "x + 1"}, "x → x"),
        ({"x": "Secret * 2"}, "'secret', which `data.columns` sets to `ignore`"),
        ({"x": "churn = 1"}, "the label 'Churn'"),
        ({"x": "id > 5"}, "identifies the subscriber"),
        ({"x": '"the plan" + 1'}, "is a text value where a number is needed"),
        ({"x": "y + 1", "y": "a > 1"}, "is a comparison where a number is needed"),
        ({"x": '"the plan"'}, "gives text"),
        ({"x": "1 + 1"}, "uses no column"),
        ({"x": "a" + " % b" * 40}, "too long"),
        ({"x0": "a"} | {f"x{n + 1}": f"x{n} + 1" for n in range(30)}, "too deeply nested"),
    ],
)
def test_a_faulty_formula_is_reported_with_its_place(formulas, words):
    contract = Contract(id="id", label="Churn", columns=COLUMNS | {"secret": "ignore"}, formulas=formulas)
    with pytest.raises(SettingsError, match=r"`data.formulas.[^`]+` in churn.yml") as error:
        read_formulas(contract)
    assert words in str(error.value)
    assert "公式" in error.value.message.worded("zh")


@pytest.mark.parametrize("text", ["a /", "", "log(a)", "date(a)", "(select 1)", "a; drop table b"])
def test_bad_syntax_is_reported_when_the_settings_are_read(text, tmp_path):
    with pytest.raises(InputError, match=r"churn.yml.*`data.formulas.x` is not valid. The formula"):
        Settings.resolve(tmp_path / "churn.yml", {"data": {"formulas": {"x": text}}}, {})


def customers(seed=0, count=1500):
    """Those who pay a lot for each gigabyte leave. `refund` gives the outcome away."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "id": [f"s{number:04d}" for number in range(count)],
            "fee": random.integers(10, 90, count),
            "gb": pd.Series(random.integers(0, 20, count), dtype="Int64").mask(random.random(count) < 0.05),
            "partner": random.choice(["Yes", "No"], count),
            "phone": random.integers(10**10, 10**11, count),
        }
    )
    is_dear = (frame.fee / frame.gb > 7.5).fillna(False)
    risk = 0.03 + 0.45 * is_dear + 0.4 * ((frame.partner == "No") & (frame.fee % 2 == 0))
    left = (random.random(count) < risk).astype(int)
    return frame.assign(refund=left * 50 + random.integers(0, 5, count), left=left)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with file_store(tmp_path_factory.mktemp("formulas")) as store:
        store.load("2026-01", customers())
        store.scorecard_rows = 1000
        with_formulas(
            store,
            per_gb="fee / gb",
            alone="partner = 'No' and fee % 2 = 0",
            disguised="refund % 10 + fee",
            prefix="phone / 7",
        )
        store.model = store.train(min_cases=20)
    return store


@pytest.fixture
def loaded(original, tmp_path):
    with file_store(tmp_path, original) as store:
        yield store


def test_a_stored_model_and_its_exports_compute_the_formulas_of_its_training(original, loaded):
    model, frame = ChurnModel.from_json(original.model.to_json()), customers()[["id", "fee", "gb", "partner"]]
    assert {"per_gb", "alone"} <= {*model.inputs.names}
    assert {*model.needed_columns} == {"fee", "gb", "partner"}
    score_snapshot(loaded.db, model, "1", "2026-01", with_formulas(loaded, per_gb="gb / fee").contract)
    batch = loaded.rows("select churn_probability from scores order by subscriber_id").churn_probability
    expected = pytest.approx(list(batch), abs=1e-6)
    assert list(model.predict(frame).churn_probability) == expected

    # DuckDB reads the file's Yes and No as booleans.
    table = f"read_csv('{original.folder}/2026-01.csv')"
    assert list(duckdb.sql(export_query(model, "duckdb", table, None)).df().p_c45) == expected
    frame.to_sql("base", connection := sqlite3.connect(":memory:"), index=False)
    assert list(pd.read_sql(export_query(model, "sqlite", "base", None), connection).p_c45) == expected
    points = pd.read_sql(export_query(model, "sqlite", "base", None, "scorecard"), connection)
    in_duckdb = duckdb.sql(export_query(model, "duckdb", table, None, "scorecard")).df()
    assert "formula_per_gb" in points and list(points.scorecard_points) == list(in_duckdb.scorecard_points)
    with pytest.raises(InputError, match="lack columns that the model needs: gb"):
        model.predict(frame.drop(columns="gb"))


def test_a_formula_does_not_bring_back_a_leak_or_a_personal_column(original):
    findings = {finding.column: finding for finding in original.model.training.findings if finding.left_out}
    assert {*findings} == {"refund", "disguised", "phone", "prefix"}
    assert "'disguised' is left out, because it uses 'refund'" in str(findings["disguised"])
    assert {*original.model.training_inputs.names}.isdisjoint(findings)


def test_a_formula_is_screened_itself(store):
    frame = customers(count=600)[["id", "fee", "left"]]
    store.load("2026-01", frame.assign(paid=frame.fee - frame.left, noise=frame.index * 7919 % 1009 + 0.5))
    model = with_formulas(store, owed="fee - paid", code="noise * 2 + 10000000000").train(min_cases=50)
    kinds = {finding.column: finding.kind for finding in model.training.findings if finding.left_out}
    assert kinds == {"owed": "leak", "code": "id-like"}


def test_only_a_change_of_meaning_changes_the_fingerprint(loaded):
    def fingerprint(**formulas):
        return with_formulas(loaded, **formulas).plan().fingerprint

    different = [
        fingerprint(),
        fingerprint(x="fee / gb"),
        fingerprint(x="fee * gb"),
        fingerprint(y="fee / gb"),
    ]
    assert len(set(different)) == 4
    assert fingerprint(x="FEE/gb") == different[1]


def test_a_model_of_a_changed_formula_gives_way(original, loaded):
    challenger = with_formulas(loaded, per_gb="fee * gb").train(min_cases=50)
    decision = decide_promotion(loaded.db, challenger, original.model, PromotionSettings())
    assert decision.promote and "'per_gb'" in decision.reason


def test_a_document_without_formulas_still_loads(original):
    document = json.loads(original.model.to_json())
    del document["formulas"], document["contract"]["formulas"]
    assert ChurnModel.from_json(json.dumps(document)).formulas == ()


def test_a_condition_cannot_name_a_formula(loaded):
    loaded.contract = loaded.contract.model_copy(update={"eligible": "per_gb > 1"})
    with pytest.raises(SettingsError, match="a condition cannot use formulas"):
        loaded.plan()


@pytest.mark.slow
def test_months_that_lack_a_column_and_why_by_a_formula(loaded):
    loaded.load("2026-02", customers(1).drop(columns="partner"))
    notes = [str(note) for note in loaded.train(min_cases=50).training.notes]
    assert any("'alone' is left out, because the data of 2026-02 lacks" in note for note in notes)
    months = choose_months(loaded.db, None)
    assert column_inputs(loaded.db, loaded.contract, months, "PER_GB").names == ("per_gb",)
    for name, words in {"disguised": "it uses 'refund'", "alone": "'partner' is not in the extract"}.items():
        with pytest.raises(InputError, match=words):
            column_inputs(loaded.db, loaded.contract, months, name)
