"""The commands that only read."""

import subprocess
import sys

import duckdb
import pandas as pd
import pytest

from tests.commands import clean_environment
from tests.extracts import DESCRIPTION, write_extract

IMPORTS_AFTER = """
import sys
from flows.cli import main
try:
    main(sys.argv[1:])
except SystemExit as ending:
    assert ending.code == 0
print(*{name.split(".")[0] for name in sys.modules})
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "not_imported"),
    [
        ("--help", {"duckdb", "pandas", "pydantic"}),
        ("status", {"sklearn", "lightgbm", "scipy", "matplotlib", "sqlglot"}),
        ("tree", set()),
        ("rules", set()),
        ("explain QZXJ000003", set()),
        ("compare", set()),
        ("export sql", set()),
        ("gains history.csv", set()),
    ],
)
def test_read_only_commands_import_neither_prefect_nor_mlflow(first_run, command, not_imported):
    printed = subprocess.run(
        [sys.executable, "-c", IMPORTS_AFTER, *command.split()],
        cwd=first_run[0].folder,
        env=clean_environment(),
        capture_output=True,
        text=True,
        check=True,
    )
    assert not set(printed.stdout.splitlines()[-1].split()) & {"prefect", "mlflow", *not_imported}


def test_status(first_run, churn):
    status = first_run[0]("status", "--json").json
    assert status["champion"] == "1"
    assert [(month["month"], month["subscribers"]) for month in status["months"]] == [("history", 3000)]
    assert "Version 1 of 1" in first_run[0]("status").stdout
    assert "no data yet" in churn("status").stdout
    assert not churn.workspace.exists()


def test_the_workspace_may_be_named_before_or_after_the_command(first_run, churn):
    workspace = first_run[0].workspace
    assert churn("--workspace", workspace, "status", "--json").json["champion"] == "1"
    assert churn("status", "--workspace", workspace, "--json").json["champion"] == "1"
    assert churn("status", "--json", CHURN_WORKSPACE=str(workspace)).json["champion"] == "1"


def test_the_tree_and_its_rules_agree_in_every_format(first_run):
    churn, _ = first_run
    tree, rules = churn("tree", "--json").json, churn("rules", "--json").json
    assert tree["leaves"] == len(rules)
    assert len(churn("tree").stdout.splitlines()) == len(tree["nodes"]) - 1
    assert churn("tree", "--format", "dot").stdout.count("->") == len(tree["nodes"]) - 1
    assert rules[0]["text"] in churn("rules", "--top", "1").stdout
    importances = churn("tree", "--importances", "--json").json
    assert {row["attribute"] for row in importances[:2]} == {"contract", "complaints"}


def test_explain_gives_the_subscribers_own_score_and_values(first_run):
    churn, _ = first_run
    scored = pd.read_csv(churn.folder / "scores.csv").iloc[5]
    explained = churn("explain", scored["subscriber"], "--json").json
    assert (explained["rank"], explained["rule"]) == (6, scored["rule"])
    assert [explained["churn_probability"], explained["p_c45"]] == pytest.approx(
        list(scored[["churn_probability", "p_c45"]])
    )
    own_value = pd.read_csv(churn.folder / "history.csv", index_col=0).at[scored["subscriber"], "complaints"]
    assert f"complaints is {own_value}" in churn("explain", scored["subscriber"]).stdout


def test_the_exported_sql_gives_the_trees_scores(first_run):
    churn, _ = first_run
    printed = churn("export", "sql", "--dialect", "duckdb", "--table", "extract")
    assert "Only the tree exports" in printed.stderr
    with duckdb.connect() as connection:
        connection.register("extract", pd.read_csv(churn.folder / "history.csv"))
        exported = connection.sql(printed.stdout).df().set_index("subscriber")["p_c45"]
    batch = pd.read_csv(churn.folder / "scores.csv", index_col="subscriber")["p_c45"]
    assert (exported - batch).abs().max(skipna=False) < 1e-9


@pytest.mark.slow
def test_the_exported_sql_reads_true_as_loading_does(churn):
    extract = pd.read_csv(write_extract(churn.folder / "history.csv"))
    extract["contract"] = extract["contract"].map({"monthly": "True", "yearly": "FALSE"})
    extract.to_csv(churn.folder / "history.csv", index=False)
    churn("run", "history.csv", *DESCRIPTION, "--models", "c45", "--out", "scores.csv")
    with duckdb.connect() as connection:
        connection.register("subscribers", extract)
        exported = connection.sql(churn("export", "sql").stdout).df().set_index("subscriber")["p_c45"]
    batch = pd.read_csv(churn.folder / "scores.csv", index_col="subscriber")["churn_probability"]
    assert (exported - batch).abs().max(skipna=False) < 1e-9


def test_gains_leaves_out_an_id_that_was_not_named(first_run, churn):
    printed = churn("gains", first_run[0].folder / "history.csv", "--label", "left")
    assert "subscriber" in printed.stderr
    assert {line.split()[0] for line in printed.stdout.splitlines()[2:]} == {"contract", "complaints", "fee"}


def test_gains_has_the_documented_keys(first_run):
    gains = first_run[0]("gains", "history.csv", "--json").json
    keys = "attribute entropy conditional_entropy gain split_info gain_ratio threshold known_share"
    assert [list(row) for row in gains] == [keys.split()] * 3
    assert [row["gain_ratio"] for row in gains] == sorted((row["gain_ratio"] for row in gains), reverse=True)


@pytest.mark.slow
def test_chinese_reaches_a_console_with_a_western_code_page(first_run):
    churn = first_run[0].as_process(PYTHONIOENCODING="cp1252", CHURN_LANGUAGE="zh")
    printed = churn("rules", encoding="utf-8").stdout
    assert printed == first_run[0]("rules", CHURN_LANGUAGE="zh").stdout
    assert "且" in printed
