"""Three months of `churn run`, with a campaign, on Spark and on DuckDB."""

import json
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from c45core.campaign.returns import campaign_returns
from c45core.engine.spark import SPARK_CAPABILITIES
from c45core.report.history import month_history
from c45core.warehouse.connection import open_warehouse
from c45core.wording import say
from c45core.workspace.folder import Workspace
from tests.engine.spark.months import CAMPAIGN, MONTHS, first_month, next_month
from tests.in_process import Churn
from tests.privacy.traces import holds, traces

pytestmark = pytest.mark.slow

# These name files, times and advice, which differ.
OWN = ("files", "written", "scoring")


class Killed(Exception):
    pass


def on_both(churns, *arguments):
    return [churn(*arguments, "--json").json for churn in churns]


def shared(printed):
    """Return the JSON with rounded numbers, and without what belongs to one engine."""
    rounded = json.loads(json.dumps(printed), parse_float=lambda text: round(float(text), 7))
    kept = {key: value for key, value in rounded.items() if key not in OWN}
    return kept | {"warnings": [text for text in kept.get("warnings", ()) if "--trends" not in text]}


def table_of(churn, name, month):
    rows = pd.read_parquet(churn.folder / name / f"month={month}").assign(month=month)
    return rows.sort_values("rank", ignore_index=True)


def file_of(churn, name, month):
    path = churn.workspace / "out" / month / name
    return (
        pd.read_parquet(path) if name.endswith("parquet") else pd.read_csv(path, dtype={"model_version": str})
    )


def results_without_spark(churn):
    """What the pages show."""
    workspace = Workspace(churn.workspace)
    with workspace.open(read_only=True) as db:
        returns = campaign_returns(db, workspace.settings.campaign, workspace.settings.data)
        return {month.name: month for month in month_history(db)}, returns


def is_on_cluster(churn, ids):
    return any(holds(path.read_bytes(), ids) for folder in recorded(churn) for path in folder.iterdir())


def recorded(churn):
    with open_warehouse(churn.workspace / "warehouse.duckdb", read_only=True) as db:
        return {Path(row["path"].removeprefix("file:")) for row in db.records("cluster_partitions")}


@pytest.fixture(scope="module")
def run(spark, tmp_path_factory, shared_prefect):
    """The two workspaces after three months, and what they printed. The last run on Spark fails once."""
    from c45core.engine.spark.stored_tables import StoredTables

    store = Path(spark.conf.get("spark.sql.warehouse.dir").removeprefix("file:"))
    others = {*store.glob("c45_*")}
    lake, printed = tmp_path_factory.mktemp("lake"), {}
    duckdb, cluster = both = [
        Churn(tmp_path_factory.mktemp(name), shared_prefect) for name in ("duckdb", "cluster")
    ]
    for churn in both:
        churn.workspace.mkdir(mode=0o700)
        (churn.workspace / "churn.yml").write_text(CAMPAIGN)
        (churn.workspace / "opted-out.csv").write_text("id\nQZXJ000001\nnobody1\n")
    months = [first_month()]
    months.append(next_month(months[0], 1))
    on_spark = ("--engine", "spark", "--table", lake, "--out", cluster.folder / "scores")

    months[0].to_parquet(lake / "0.parquet")
    printed["first"] = [
        duckdb("run", lake, "--id", "id", "--json").json,
        cluster("run", *on_spark, "--id", "id", "--json").json,
    ]
    months[1].to_parquet(lake / "1.parquet")
    printed["second"] = [duckdb("run", lake, "--json").json, cluster.with_prefect()("run", "--json").json]

    targets = file_of(duckdb, "targets.csv", MONTHS[1])
    calls = lake.parent / "calls.csv"
    targets[["id", "offer", "month"]].assign(accepted=targets["rank"] % 2).to_csv(calls, index=False)
    printed["contacts"] = on_both(both, "contacts", calls, "--month", MONTHS[1])

    months.append(next_month(months[1], 2, targets["id"]))
    months[2].to_parquet(lake / "2.parquet")
    write = StoredTables.write

    def write_and_die(self, warehouse, table, key, rows):
        write(self, warehouse, table, key, rows)
        if table == "outcomes" and key == {"month": MONTHS[1]}:
            raise Killed

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(StoredTables, "write", write_and_die)
        cluster("run", status=1)
    printed["third"] = [duckdb("run", lake, "--json").json, cluster("run", "--json").json]
    for each in printed["third"]:
        del each["loads"]  # The killed run has loaded the month.
    return SimpleNamespace(
        both=both, duckdb=duckdb, cluster=cluster, printed=printed, months=months, lake=lake, others=others
    )


@pytest.mark.parametrize("step", ["first", "second", "contacts", "third"])
def test_both_engines_print_the_same_results(run, step):
    on_duckdb, on_spark = map(shared, run.printed[step])
    assert on_spark == on_duckdb


def test_the_outcomes_and_the_campaigns_result_are_those_that_pandas_counts(run):
    result = run.printed["third"][1]
    has_left = ~run.months[1]["id"].isin(run.months[2]["id"])
    left = set(run.months[1]["id"][has_left])
    targets, control = (
        table_of(run.cluster, f"scores_{name}", MONTHS[1])["id"] for name in ("targets", "control")
    )
    month = results_without_spark(run.cluster)[0][MONTHS[1]]

    assert (month.outcome.churned, month.campaign.contacted) == (len(left), len(targets))
    assert month.effect.target_churn == pytest.approx(targets.isin(left).mean())
    assert month.effect.control_churn == pytest.approx(control.isin(left).mean())
    assert month.effect.verdict == "fewer_left"
    assert result["realised"] and result["drift"] and result["promotion"]["champion"]
    assert result["campaign"]["excluded_cooling_off"] and result["campaign"]["excluded_second_lines"]
    assert not table_of(run.cluster, "scores_targets", MONTHS[2])["id"].isin(targets).any()


@pytest.mark.parametrize("month", MONTHS[1:3])
@pytest.mark.parametrize(
    ("table", "file"),
    [("scores", "scores.parquet"), ("scores_targets", "targets.csv"), ("scores_control", "control.csv")],
)
def test_both_engines_write_the_same_scores_and_lists(run, month, table, file):
    expected = file_of(run.duckdb, file, month)
    rows = table_of(run.cluster, table, month)[expected.columns].fillna(float("nan"))
    if "fee" in rows:
        rows = rows.astype({"fee": int})
    assert len(expected)
    pd.testing.assert_frame_equal(rows, expected, check_dtype=False, rtol=0, atol=1e-9)


def test_the_status_and_the_pages_need_no_spark(run, monkeypatch):
    monkeypatch.setattr("c45core.workspace.cluster.start_cluster", None)
    on_duckdb, on_spark = (shared({"months": churn("status", "--json").json["months"]}) for churn in run.both)
    assert on_spark == on_duckdb
    on_duckdb, on_spark = (results_without_spark(churn)[1].pooled.net.value for churn in run.both)
    assert on_spark == pytest.approx(on_duckdb)


def test_the_rows_stay_on_the_cluster_and_a_killed_run_leaves_none_behind(spark, run):
    ids = [*table_of(run.cluster, "scores_targets", MONTHS[1])["id"][:20]]
    assert is_on_cluster(run.cluster, ids) and not traces(run.cluster.workspace, ids)
    folders = recorded(run.cluster)
    assert folders == {*next(iter(folders)).parent.glob("c45_*")} - run.others
    assert not [table.name for table in spark.catalog.listTables() if table.name.startswith("c45_")]


@pytest.mark.parametrize(
    ("arguments", "settings", "feature"),
    [
        (("run", "--trends"), {}, "derived_attributes"),
        (("run", "any.csv"), {}, "other_sources"),
        (("join", "any.csv", "--name", "crm"), {}, "other_sources"),
        (
            ("run",),
            {
                "CHURN_CAMPAIGN__LIFETIME_VALUE": "true",
                "CHURN_CAMPAIGN__VALUE_COLUMN": "fee",
                "CHURN_CAMPAIGN__ACCEPTANCE_RATE": "0.3",
            },
            "analyses",
        ),
        (("deliver", "--database", "sqlite:///crm.db", "--table", "targets"), {}, "delivery"),
        *(
            (command.split(), {}, "analyses")
            for command in ("why", "cohorts", "revenue", "compare", "backtest")
        ),
        *(
            (command.split(), {}, "analyses")
            for command in ("forecast", "explain 7", "attributes --out a.csv")
        ),
    ],
)
def test_what_spark_lacks_is_refused_before_it_starts(run, monkeypatch, arguments, settings, feature):
    monkeypatch.setattr("c45core.workspace.cluster.start_cluster", None)
    refusal = run.cluster(*arguments, status=2, **settings).stderr
    assert say("en", f"feature_{feature}")[:25] in " ".join(refusal.split())


def test_the_manual_lists_what_spark_lacks():
    manual = " ".join((Path(__file__).parents[3] / "docs/how-to/spark.md").read_text().split())
    assert [name for name in SPARK_CAPABILITIES.lacks if say("en", f"feature_{name}") not in manual] == []


def test_a_workspace_keeps_its_months_on_one_engine(run):
    assert "on one engine" in run.duckdb("run", "--engine", "spark", "--table", run.lake, status=2).stderr
    assert "on one engine" in run.duckdb("score", status=2, CHURN_SPARK__TABLE=str(run.lake)).stderr


def test_a_missing_region_awaits_confirmation_and_a_changed_month_is_refused(spark, run, tmp_path):
    churn = Churn(tmp_path, run.cluster.prefect)
    first, second = run.months[0], run.months[1]
    pd.concat([first, second[second["region"] == "north"]]).to_parquet(tmp_path / "base.parquet")
    on_spark = ("--engine", "spark", "--table", tmp_path / "base.parquet", "--id", "id")
    assert "--confirm" in churn("run", *on_spark, status=2).stderr
    assert "'south'" in churn("run", *on_spark, "--confirm").stdout
    assert churn("status", "--json").json["champion"] is None

    pd.concat([first, second]).to_parquet(tmp_path / "base.parquet")
    assert "2026-02 is stored already" in churn("ingest", status=2).stderr
    churn("ingest", "--replace")
    leavers = first[~first["id"].isin(second["id"])]
    assert results_without_spark(churn)[0][MONTHS[0]].outcome.churned == len(leavers)

    leavers[["id"]][10:].to_csv(tmp_path / "leavers.csv", index=False)
    churn("outcomes", "leavers.csv", "--month", MONTHS[0])
    assert results_without_spark(churn)[0][MONTHS[0]].outcome.churned == len(leavers) - 10


def test_erasure_the_schedule_and_the_retention_period_reach_the_cluster(run):
    """It changes the shared workspace, so it comes last."""
    churn = run.cluster
    gone = table_of(churn, "scores_targets", MONTHS[2])["id"][0]
    erased = churn("erase", gone, "nobody2", "--json").json
    assert (erased["erased"], erased["unknown"]) == (1, ["nobody2"])
    assert not is_on_cluster(churn, [gone])

    before = results_without_spark(churn)[0][MONTHS[1]].effect
    next_month(run.months[2], 3).to_parquet(run.lake / "3.parquet")
    short = {
        "CHURN_DATA__KEEP_MONTHS": "2",
        "CHURN_TRAINING__WINDOW": "1",
        "CHURN_CAMPAIGN__COOLING_OFF_MONTHS": "1",
    }
    # With a file in the inbox, the command runs the scheduled flow, which then reads the table.
    (contacts := churn.workspace / "inbox/contacts").mkdir()
    table_of(churn, "scores_targets", MONTHS[2])[["id"]].to_csv(contacts / f"{MONTHS[2]}.csv", index=False)
    churn.with_prefect()("run", "--models", "c45", CHURN_SCHEDULE__SETTLE_SECONDS="0", **short)
    assert gone not in set(table_of(churn, "scores", MONTHS[3])["id"])
    assert sum(each.name.startswith("c45_stored_snapshot") for each in recorded(churn)) == 2
    assert not is_on_cluster(
        churn, [*run.months[0]["id"][~run.months[0]["id"].isin(run.months[1]["id"])][-5:]]
    )
    after = results_without_spark(churn)[0][MONTHS[1]].effect
    assert (
        after.verdict == "fewer_left"
        and before.targets + before.control - after.targets - after.control in (0, 1)
    )
