"""Loading a past randomised campaign, and training an uplift tree on it."""

from dataclasses import replace

import duckdb
import numpy as np
import pytest

from benchmarks.trials import campaign
from c45core.attributes.formulas import read_formulas
from c45core.attributes.inputs import Inputs
from c45core.campaign.uplift_cases import cases_before
from c45core.campaign.uplift_model import newest_uplift, save_uplift
from c45core.campaign.uplift_training import train_on_trial, train_uplift, unbalanced_columns
from c45core.errors import InputError
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.ingest.trials import TrialFile, load_trial
from c45core.uplift.predict import predict_effects
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.trials import list_trials, remove_trial
from tests.queries import sql


@pytest.fixture
def rows():
    """A synthetic trial, as its file would hold it."""
    trial = campaign("an offer for each plan", 4_000, seed=0, control_share=0.3)
    ids = [f"S{number:06d}" for number in range(4_000)]
    return trial.people.assign(id=ids, offer=trial.offer, left=trial.left.astype(int))


@pytest.fixture
def load(db, tmp_path):
    def loaded(rows, id="id", **options):
        rows.to_csv(path := tmp_path / "spring.csv", index=False)
        file = TrialFile(path, **{"offer": "offer", "control": "None", **options})
        return load_trial(db, file, Contract(id=id, label="left"), SchemaInferrer(tmp_path))

    return loaded


@pytest.mark.slow
def test_a_model_holds_no_personal_value_exports_and_is_removed_with_its_trial(db, load, rows):
    rows["holder"] = [f"Person {number // 3}" for number in range(len(rows))]
    rows.loc[:3, "plan"] = "Mrs Rare's own"
    rows["offer"] = rows.offer.replace("data", 'it\'s "data"')
    save_uplift(db, model := train_on_trial(db, load(rows, id=None)))
    assert newest_uplift(db) == model
    assert {finding.column for finding in model.findings} == {"id", "holder"}
    assert not any(text in model.to_json() for text in ("Person", "Mrs Rare", "S000"))
    assert model.study.comparison.is_better and not model.unbalanced
    exported = duckdb.sql(model.export_query("duckdb", "rows", None)).df()
    effects = exported[[f"uplift_{offer}" for offer in model.study.tree.offers]].to_numpy()
    assert (effects == predict_effects(model.study.tree, rows)).all()
    remove_trial(db, "spring")
    assert newest_uplift(db) is None and not list_trials(db)
    assert sql(db, "from duckdb_tables() where starts_with(table_name, 'trial_')").empty


@pytest.mark.slow
def test_a_stored_model_exports_the_formula_that_it_tests(db, load, rows):
    plan = rows.plan[0]
    computed = rows.assign(has_plan=np.where(rows.plan == plan, "true", "false"))
    loaded = load(computed)
    contract = Contract(columns={"plan": "category"}, formulas={"has_plan": f"plan = '{plan}'"})
    inputs = Inputs.all_of(contract, formulas=read_formulas(contract)).only(["has_plan"])
    trial = loaded.trial
    with cases_before(db, trial.draws[0], inputs, trial.offers, [trial], contract) as cases:
        save_uplift(db, train_uplift(db, cases, "campaigns"))
    model = newest_uplift(db)
    assert model.inputs.names == ("has_plan",)
    exported = duckdb.sql(model.export_query("duckdb", "rows", None)).df()
    effects = exported[[f"uplift_{offer}" for offer in model.study.tree.offers]].to_numpy()
    assert (effects == predict_effects(model.study.tree, computed)).all()


def test_cases_take_the_workspaces_names_and_types(db, load, rows):
    rows["joined"] = "2025-03-21"
    rows.loc[:9, "offer"] = None
    loaded = load(rows, ignore=["SPEND"], month="2025-03")
    assert [*map(str, loaded.notes)] == [
        "10 rows have nothing in 'offer', and are left out. If a blank means no offer, fill in the value of "
        "`--control` and load the trial again."
    ]
    types = {"Tenure": "category", "spend": "number", "age": "number", "offer": "number", "joined": "date"}
    contract = Contract(columns=types)
    month = replace(loaded.trial.draws[0], month="2025-04")
    with cases_before(
        db, month, Inputs.all_of(contract), ["data"], list_trials(db), contract
    ) as uplift_cases:
        assert uplift_cases.inputs.names == ("Tenure", "joined")
        cases = sql(db, f"from {uplift_cases.table} order by id")
    assert cases[source_of("tenure")].tolist() == rows.tenure[10:].astype(str).tolist()
    assert set(cases[source_of("joined")]) == {10}
    assert cases[[source_of(name) for name in ("spend", "age", "offer")]].isna().all(axis=None)
    assert cases.groupby("offer", dropna=False).weight.sum().tolist() == pytest.approx([3_990] * 3)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"control": "nothing"}, "spring.csv, column 'offer' never holds 'nothing'.*--control"),
        ({}, {"offer": "ofer"}, "no column 'ofer'. Did you mean 'offer'"),
        ({}, {"ignore": ["spent"]}, "no column 'spent'.*--ignore"),
        ({}, {"offer": "left"}, "`--offer` and `--label` both name"),
        ({}, {"offer": "tenure"}, "more than 12 offers"),
        ({"offer": "none"}, {}, "nobody got an offer"),
        ({"offer": ["none"] * 5 + ["data"] * 295}, {}, "control group has fewer than 10"),
        ({"offer": ["none", "data", "Data"] * 100}, {}, "spells one group in two ways"),
    ],
)
def test_a_refused_trial_leaves_the_stored_one(db, load, rows, change, options, message):
    stored = load(rows := rows.head(300)).trial
    with pytest.raises(InputError, match=message):
        load(rows.assign(**change), **options)
    assert list_trials(db) == [stored]
    assert db.count_rows(stored.draws[0].table) == 300


def test_groups_that_were_not_assigned_at_random_are_noticed(db):
    trial = campaign("no effect", 4_000, seed=0, control_share=0.1)
    cases = trial.cases(db)
    assert unbalanced_columns(db, cases.table, cases.columns) == []
    is_spared = (trial.people.tenure > 60) & (np.arange(4_000) % 5 == 0)
    cases = trial.cases(db, offer=np.where(is_spared | (trial.offer == "none"), None, "data"))
    assert unbalanced_columns(db, cases.table, cases.columns) == ["tenure"]


@pytest.mark.slow
def test_random_draws_seldom_raise_the_alarm(db):
    alarms = 0
    for seed in range(60):
        cases = campaign("three useless offers", 1_000, seed, control_share=0.1).cases(db)
        alarms += bool(unbalanced_columns(db, cases.table, cases.columns))
    assert alarms <= 2


@pytest.mark.slow
@pytest.mark.parametrize("kept", [["id"], ["id", "plan"]])
def test_a_tiny_trial_or_one_with_no_attributes_gives_the_overall_effects(db, load, rows, kept):
    model = train_on_trial(db, load(rows.head(45)[[*kept, "offer", "left"]]))
    assert len(model.study.tree.shape.leaves) == 1
    assert (
        sum(effect.treated for effect in model.study.tree.overall.values())
        == (rows.offer[:45] != "none").sum()
    )


def test_an_id_with_two_rows_in_one_month_is_refused(load, rows):
    with pytest.raises(InputError, match=r"1 id is repeated.*Remove the duplicates"):
        load(rows.iloc[[0, *range(100)]])


def test_a_trial_of_several_months_is_not_offered_a_flag_that_its_command_lacks(load, rows):
    twice = rows.iloc[[*range(100)] * 2].assign(tenure=range(200))
    with pytest.raises(InputError, match="add a column called `month`") as refusal:
        load(twice)
    assert "--month-column" not in str(refusal.value)
    assert len(load(twice.assign(month=["2026-01"] * 100 + ["2026-02"] * 100)).trial.draws) == 2
