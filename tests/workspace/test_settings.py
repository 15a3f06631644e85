import random

import pytest
import yaml

from c45core.errors import InputError
from c45core.evaluation.settings import PromotionSettings
from c45core.warehouse.contract import Contract
from c45core.workspace.folder import Workspace
from c45core.workspace.settings import Settings, TrackingSettings
from flows.tracking.tracker import open_tracker
from tests.queries import rows


@pytest.fixture
def ws(tmp_path):
    workspace = Workspace.locate(tmp_path / "workspace")
    workspace.create()
    return workspace


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def anew(ws, flags=None):
    """As the next run finds it: a run reads its settings once."""
    return Workspace(ws.root, flags)


def comments(path):
    return [line[line.index("#") :] for line in path.read_text(encoding="utf-8").splitlines() if "#" in line]


def test_the_files_of_a_new_workspace_state_the_defaults_with_comments(ws):
    assert anew(ws).settings == Settings()
    assert anew(ws).tracking == TrackingSettings()
    assert set(yaml.safe_load(ws.churn_yml.read_text())) == set(Settings.model_fields)
    assert len(comments(ws.churn_yml)) > 40


def test_the_comments_of_mlflow_yml_are_the_descriptions_of_its_settings(ws):
    text = " ".join(comment.removeprefix("# ") for comment in comments(ws.mlflow_yml))
    fields = TrackingSettings.model_fields | PromotionSettings.model_fields
    assert [name for name, field in fields.items() if field.description not in text] == []


def test_the_workspace_is_the_flag_then_the_variable_then_the_default(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CHURN_WORKSPACE", raising=False)
    assert Workspace.locate().root == tmp_path / "churn-workspace"
    monkeypatch.setenv("CHURN_WORKSPACE", "variable")
    assert Workspace.locate().root == tmp_path / "variable"
    assert Workspace.locate("flag").root == tmp_path / "flag"


def test_flags_override_the_environment_which_overrides_the_file(ws, monkeypatch):
    edit(ws.churn_yml, "mode: ranking", "mode: paper")
    edit(ws.churn_yml, "window: 6", "window: 3")
    assert anew(ws).settings.training.mode == "paper"
    monkeypatch.setenv("CHURN_TRAINING__MODE", "c45")
    assert anew(ws, {"training": {"mode": None}}).settings.training.mode == "c45"
    flagged = anew(ws, {"training": {"mode": "ranking"}}).settings.training
    assert (flagged.mode, flagged.window) == ("ranking", 3)


def test_mlflows_own_variables_override_its_file(ws, monkeypatch):
    edit(ws.mlflow_yml, "tracking_uri:", "tracking_uri: http://from-file")
    assert open_tracker(anew(ws)).store.registry_uri == "http://from-file"
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "http://from-variable")
    monkeypatch.setenv("CHURN_PROMOTION__FLOOR", "0.7")
    assert (open_tracker(anew(ws)).store.tracking_uri, anew(ws).tracking.promotion.floor) == (
        "http://from-variable",
        0.7,
    )
    monkeypatch.chdir(ws.root)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:///mlflow/mlflow.db")
    assert open_tracker(anew(ws)).store.tracking_uri == open_tracker(anew(ws)).store.embedded_uri


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "window: 6",
            "windwo: 6",
            "churn.yml: `training.windwo` is not a known setting. Did you mean `window`?",
        ),
        ("language: en", "zzz: en", "`zzz` is not a known setting.*at that level are data, source"),
        ("window: 6", "window: six", "`training.window` is not valid"),
        ("size: 10%", "size: many", "`campaign.size` is not valid. Give a count"),
        ("memory_limit:", "memory_limit: lots", "`memory_limit` is not valid. Give a size .*such as 2GB"),
        ("columns: {}", "columns: {age: integer}", "`data.columns.age` is not valid"),
        ("\nsource:", "\nsource: {table: t}", "`source` needs `url`"),
        ("window: 6", "window: [6", r"churn.yml, line \d+ is not valid YAML"),
        ("window: 6", "window: 6\n  window: 7", "duplicate key"),
    ],
)
def test_a_fault_in_the_file_is_named(ws, old, new, message):
    edit(ws.churn_yml, old, new)
    with pytest.raises(InputError, match=message):
        _ = anew(ws).settings


def test_a_fault_is_blamed_on_the_layer_that_set_it(ws, monkeypatch):
    with pytest.raises(InputError, match="`--min-votes` is not valid"):
        _ = anew(ws, {"campaign": {"min_votes": "9"}}).settings
    edit(ws.mlflow_yml, "margin:", "margn:")
    with pytest.raises(InputError, match=r"mlflow\.yml: `promotion\.margn` is not a known setting"):
        _ = anew(ws).tracking
    monkeypatch.setenv("CHURN_TRAINING__WINDWO", "3")
    with pytest.raises(InputError, match=r"In CHURN_TRAINING__WINDWO: `training\.windwo` is not a known"):
        _ = anew(ws).settings


def test_remembering_the_data_keeps_every_comment_and_edit(ws):
    edit(ws.churn_yml, "window: 6", "window: 4  # agreed with Finance")
    before = comments(ws.churn_yml)
    awkward = ["No", "2024", "a: b", "#x", "欠费", "null", "1e3", "Int'l Plan", "- x", "long " * 40 + "name"]
    first = Contract(id="id", label="Churn?", positive="Yes", columns=dict.fromkeys(awkward, "number"))
    anew(ws).save_contract(first)
    assert anew(ws).settings.data == first
    assert set(before) <= set(comments(ws.churn_yml))
    older_reader = yaml.safe_load(ws.churn_yml.read_text(encoding="utf-8"))["data"]
    assert (older_reader["positive"], list(older_reader["columns"])) == ("Yes", awkward)

    edit(ws.churn_yml, "欠费: number", "欠费: ignore  # collected too late")
    edited = anew(ws).settings.data
    anew(ws).save_contract(edited.model_copy(update={"columns": {**edited.columns, "new": "category"}}))
    assert anew(ws).settings.data.columns == {**first.columns, "欠费": "ignore", "new": "category"}
    assert {*before, "# collected too late"} <= set(comments(ws.churn_yml))
    assert anew(ws).settings.training.window == 4


def test_a_comment_stays_above_its_key_when_columns_are_added(ws):
    anew(ws).save_contract(Contract(columns={"a": "number"}, formats={"a": ","}))
    anew(ws).save_contract(Contract(columns={"a": "number", "b": "date"}, formats={"b": "%d/%m/%Y"}))
    lines = [line.strip() for line in ws.churn_yml.read_text().splitlines()]
    assert lines[lines.index("formats:") - 2].startswith("# The decimal mark or date format")
    assert lines[lines.index("keep: []") - 2].startswith("# Columns to train on")


@pytest.mark.parametrize("text", ["", "# only a comment\n", "data:\n", "data:\n  columns:\nlanguage: zh\n"])
def test_a_file_cut_down_by_hand_still_works(ws, text):
    ws.churn_yml.write_text(text)
    contract = Contract(id="id", columns={"age": "number"})
    anew(ws).save_contract(contract)
    assert anew(ws).settings.data == contract
    assert ("# only a comment" in text) == ("# only a comment" in ws.churn_yml.read_text())


def test_the_do_not_contact_list_is_found_from_the_workspace(ws):
    edit(ws.churn_yml, "do_not_contact:", "do_not_contact: lists/never.csv")
    assert anew(ws).settings.campaign.do_not_contact == ws.root / "lists" / "never.csv"


@pytest.mark.parametrize(
    ("limit", "share"), [("2GB", "1.0 GiB"), ("2 gib", "1.1 GiB"), ("400MB", "95.3 MiB")]
)
def test_duckdb_gets_what_the_rest_of_a_command_leaves_of_the_memory_limit(ws, limit, share):
    with anew(ws, {"memory_limit": limit}).open() as db:
        assert rows(db, "select current_setting('memory_limit')") == [(share,)]


def test_a_variable_stays_text_and_only_known_sections_count(ws, monkeypatch):
    variables = {"DATA__POSITIVE": "1.0", "DATA__COLUMNS__AGE": "ignore", "MODELS": "", "DB_PASSWORD": "x"}
    for name, text in (variables | {"SOURCE__URL": "sqlite:///a.db", "SOURCE__TABLE": "null"}).items():
        monkeypatch.setenv(f"CHURN_{name}", text)
    settings = anew(ws).settings
    assert (settings.data.positive, settings.data.columns) == ("1.0", {"age": "ignore"})
    assert (settings.models, settings.source.table) == ("all", "null")
    monkeypatch.setenv("CHURN_TRAINING", "quick")
    with pytest.raises(InputError, match="In CHURN_TRAINING: `training` is not valid"):
        _ = anew(ws).settings


def test_an_edit_that_is_made_during_a_run_outlasts_it(ws):
    ws.save_contract(Contract(columns={"a": "number", "2024": "number"}))
    edit(ws.churn_yml, "a: number", "a: ignore")
    edit(ws.churn_yml, "'2024': number", "2024: number  # a year's spend")
    ws.save_contract(Contract(columns={"a": "number", "2024": "category", "b": "date"}))
    assert anew(ws).settings.data.columns == {"a": "ignore", "2024": "category", "b": "date"}
    assert "# a year's spend" in comments(ws.churn_yml)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "data:\n  formats:\n    m: .%\n  # kept\n  keep: []\n",
            "data:\n  formats: {}\n  # kept\n  keep: []\n",
        ),
        (
            "data:\n  columns:\n    m: number\n    # a leak\n    b: ignore\n",
            "data:\n  columns:\n    # a leak\n    b: ignore\n",
        ),
        (
            "# mine\n---\ndata:\n    columns:\n        a: number\n        m: number\n# last\n",
            "# mine\n---\ndata:\n    columns:\n        a: number\n# last\n",
        ),
    ],
    ids=["the only entry", "above a comment", "another layout"],
)
def test_removing_an_entry_leaves_the_rest_of_the_file(ws, text, expected):
    ws.churn_yml.write_text(text)
    data = (ws := anew(ws)).settings.data
    kept = {name: kind for name, kind in data.columns.items() if name != "m"}
    ws.save_contract(data.model_copy(update={"columns": kept, "formats": {}}))
    assert ws.churn_yml.read_text() == expected


def test_any_series_of_changes_reads_back_and_keeps_the_comments(ws):
    chance, written = random.Random(0), comments(ws.churn_yml)
    for _ in range(25):
        names = chance.sample(["a", "No", "2024", "x: y", "月"], chance.randrange(4))
        contract = Contract(
            id=chance.choice(["id", None]),
            columns=dict.fromkeys(names, "number"),
            formats=dict.fromkeys(names[: chance.randrange(3)], ".%"),
            reading={"sheet": chance.choice(["1", None])},
        )
        anew(ws).save_contract(contract)
        assert anew(ws).settings.data == contract
        assert comments(ws.churn_yml) == written


def test_a_variable_in_small_letters_is_no_setting(ws, monkeypatch):
    monkeypatch.setenv("churn_data", "/mnt")
    assert anew(ws).settings.data == Contract()


def test_a_first_run_obeys_the_mlflow_yml_that_it_copies(tmp_path, monkeypatch):
    monkeypatch.setattr("c45core.workspace.folder.default_mlflow_yml", lambda: "experiment: mine\n")
    ws = Workspace(tmp_path)
    assert ws.tracking.experiment == "churn"
    ws.create()
    assert ws.tracking.experiment == "mine"
