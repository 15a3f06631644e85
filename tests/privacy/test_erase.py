"""`churn erase`, as a privacy officer would check it."""

import gzip
import shutil
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from c45core.ingest.demo import DEMO_ID
from c45core.models.plan import plan_training
from c45core.models.versions import list_versions
from c45core.pipeline import erase as erasing
from c45core.privacy.files import FileEraser
from c45core.workspace.folder import Workspace
from tests.commands import contents
from tests.extracts import DESCRIPTION, write_extract
from tests.privacy.traces import query, traces
from tests.released import unpack
from tests.subscription_tables import as_exported_on, tangled_periods

pytestmark = pytest.mark.slow

SHOWN = (["status"], ["cohorts"], ["revenue"])


def shown(churn):
    return [churn(*command, "--json").json for command in SHOWN]


def training_state(churn):
    settings = (workspace := Workspace(churn.workspace)).settings
    with workspace.open(read_only=True) as db:
        return plan_training(db, settings.data, settings.training).fingerprint, list_versions(db)


def stored_results(workspace):
    tables = ("models", "realised", "uplift_models", "lifetime_forecasts")
    selects = [*(f"from {table}" for table in tables), "select month, fingerprint from outcome_months"]
    return [query(workspace, f"{select} order by all") for select in selects]


def chosen_ids(churn):
    """Targets and controls who left and who stayed, a leaver of the first month, and a household's payer."""
    listed = """
        select min(subscriber_id) from selections left join outcomes using (month, subscriber_id)
        group by month, is_control, churned
        union select min(subscriber_id) from given_outcomes
        union select min(subscriber_id) from scores where scoring_id = 3 and subscriber_id like '%5'
    """
    return sorted(row[0] for row in query(churn.workspace, listed))


def test_no_trace_is_left_and_nothing_else_changes(rich):
    ids, workspace = chosen_ids(rich), rich.workspace
    rejected = workspace / "inbox/rejected/20260101T000000.000000Z"
    rejected.mkdir(parents=True)
    (rejected / "a.csv").write_text(f"{DEMO_ID},age\nREJECTED-1,40\n{ids[0]},40,ragged\n")
    (rejected / "why.txt").write_text(f"Line 3 is ragged:\n{ids[0]},40,ragged\n")
    shutil.copytree(workspace / "out/2026-08", workspace / "out/2026-09/earlier/20260101T000000.000000Z")
    (workspace / "out/.scores.csv.partial").mkdir()
    (workspace / "out/.scores.csv.partial/partial").write_text(ids[0])
    found, before = traces(workspace, ids), shown(rich)
    kinds = ("log_", "join_", "trial_", "snapshot_", "lifetimes", "given_outcomes", "draws", "inbox/done")
    assert all(any(name.startswith(kind) for name in found) for kind in kinds)
    records = stored_results(workspace)

    pd.Series(ids[1:], name=DEMO_ID).to_csv(rich.folder / "ids.csv", index=False)
    result = rich("erase", ids[0], "REJECTED-1", "NOBODY-1", "--file", "ids.csv", "--json").json

    assert (result["erased"], result["unknown"], result["files_not_reached"]) == (
        len(ids) + 1,
        ["NOBODY-1"],
        {},
    )
    assert traces(workspace, [*ids, "REJECTED-1", "NOBODY-1"]) == set()
    assert shown(rich) == before

    # The same files again change nothing, and another setting makes all outcomes be derived again.
    assert {
        load["action"] for load in rich("ingest", "2026-01.csv", "2026-09.csv", "--json").json["loads"]
    } == {"unchanged"}
    rich("events", "topups-2026-09.csv", "--name", "topups")
    rich("join", "crm.csv", "--name", "crm")
    rich("outcomes", "leavers.csv", "--month", "2026-01")
    rich("contacts", "calls-2026-08.csv", "--month", "2026-08")
    rich("run", CHURN_OUTCOMES__MAX_JUMP="2.5")
    assert stored_results(workspace) == records
    assert shown(rich)[1:] == before[1:]
    rich("deliver", "--database", "sqlite:///crm.db", "--table", "calls")
    with closing(sqlite3.connect(rich.folder / "crm.db")) as crm:
        delivered = {row[0] for row in crm.execute(f"select {DEMO_ID} from calls")}
    assert delivered and delivered.isdisjoint(ids)

    # October's extract still has some of them. They neither come back nor count as leavers.
    september, october = (set(pd.read_csv(rich.folder / f"2026-{m}.csv")[DEMO_ID]) for m in ("09", "10"))
    (workspace / "inbox/2026-10.csv.gz").write_bytes(
        gzip.compress((rich.folder / "2026-10.csv").read_bytes())
    )
    assert "erased subscribers" in rich("run").stdout
    leavers = query(workspace, "select subscriber_id from outcomes where month = '2026-09' and churned")
    assert {row[0] for row in leavers} == september - october - {*ids}
    assert traces(workspace, ids) == set()


def test_a_payer_who_has_no_row_of_their_own_is_erased(churn):
    rows = pd.read_csv(write_extract(churn.folder / "2026-01.csv", rows=200), dtype=str)
    rows.assign(payer=[f"PAYER-{number // 2:04d}" for number in range(200)]).to_csv(
        churn.folder / "2026-01.csv", index=False
    )
    churn("ingest", "2026-01.csv", *DESCRIPTION, CHURN_DATA__HOUSEHOLD="payer")
    assert traces(churn.workspace, ["PAYER-0007"])
    assert churn("erase", "PAYER-0007", "--json").json["erased"] == 1
    assert not traces(churn.workspace, ["PAYER-0007"])


def test_an_unknown_id_changes_nothing(rich):
    before = contents(rich.workspace)
    printed = rich("erase", "SYN-9999999").stdout
    assert "SYN-9999999" in printed and "Nothing was changed" in printed
    assert contents(rich.workspace) == before
    assert "no id to erase" in rich("erase", status=2).stderr


@pytest.mark.parametrize("step", ["warehouse", "files"])
def test_a_run_that_is_stopped_is_completed_by_the_next(rich, monkeypatch, step):
    (gone, *_), before = chosen_ids(rich), shown(rich)
    owner, name = (erasing, "copy_remaining") if step == "warehouse" else (FileEraser, "erase")
    original = getattr(owner, name)

    def stopped(*arguments):
        original(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(owner, name, stopped)
        rich("erase", gone, status=1)
    assert bool(query(rich.workspace, "from erased_subscribers")) == (step == "files")
    assert rich("erase", gone, "--json").json["erased_before"] == (step == "files")
    assert traces(rich.workspace, [gone]) == set() and shown(rich) == before


def test_what_is_out_of_reach_is_named(rich):
    gone, workspace = chosen_ids(rich)[0], rich.workspace
    (workspace / "mine.csv").write_text(text := f"{DEMO_ID},note\n{gone},called\n")
    (workspace / "inbox/2026-10.csv.part").write_text(text)
    (workspace / f"inbox/done/{gone}.csv").write_text(text)
    shutil.copy(workspace / "warehouse.duckdb", workspace / "warehouse.duckdb.bak")
    rich("deliver", "--database", "sqlite:///crm.db", "--table", "calls")
    result = rich("erase", gone, "--json").json
    assert {path.rpartition("/")[2]: why for path, why in result["files_not_reached"].items()} == {
        "mine.csv": "not_ours",
        "2026-10.csv.part": "copying",
        f"{gone}.csv": "named",
        "warehouse.duckdb.bak": "unsearchable",
    }
    assert (workspace / "mine.csv").read_text() == text
    assert any("2026-09 were delivered" in line for line in result["not_reached"])


@pytest.mark.parametrize("version", [1, 2])
def test_a_workspace_of_an_earlier_release(churn, version, tmp_path_factory):
    workspace = unpack(version, churn.folder)
    ids = [
        row[0] for row in query(workspace, "select min(subscriber_id) from selections group by is_control")
    ]
    before = churn("status", "--json").json
    untouched = churn.copy_to(tmp_path_factory.mktemp("untouched"))
    churn("erase", *ids)
    assert traces(workspace, ids) == set() and churn("status", "--json").json == before
    for each in (churn, untouched):
        run = each("ingest", "extracts/synthetic-2026-03.csv", "--json").json
        assert [load["action"] for load in run["loads"]] == ["unchanged"]
    assert training_state(churn) == training_state(untouched)


def test_the_demo_loses_them_from_its_synthetic_files_too(demo, tmp_path):
    churn = demo[0].copy_to(tmp_path)
    ids = [row[0] for row in query(churn.workspace, "select min(subscriber_id) from contacts group by month")]
    assert any(name.startswith("synthetic/") for name in traces(churn.workspace, ids))
    churn("erase", *ids)
    assert traces(churn.workspace, ids) == set()


def test_a_later_export_of_subscriptions_does_not_bring_them_back(churn):
    table = tangled_periods(0, customers=300)
    table["id"] += "-customer"
    for day in ("2024-12-31", "2025-01-31"):
        as_exported_on(table, pd.Timestamp(day)).to_csv(churn.folder / f"{day}.csv", index=False)
    flags = ["--id", "id", "--start", "start", "--end", "end", "--paid-until", "paid_until", "--fee", "fee"]
    churn("subscriptions", "2024-12-31.csv", *flags, "--through", "2024-12-31", "--confirm")
    spells = "select max(subscriber_id) from subscription_spells group by gone is null"
    ids, before = [row[0] for row in query(churn.workspace, spells)], shown(churn)
    tables = {"subscription_spells", "subscription_revenue", "subscription_first_periods"}
    assert tables <= traces(churn.workspace, ids)
    records = "select s.fingerprint, o.fingerprint from snapshots as s join outcome_months as o using (month)"
    months = query(churn.workspace, f"{records} order by month")

    churn("erase", *ids)
    assert shown(churn) == before
    churn("subscriptions", "2024-12-31.csv", "--through", "2024-12-31", "--replace")
    assert query(churn.workspace, f"{records} order by month") == months
    churn("subscriptions", "2025-01-31.csv", "--through", "2025-01-31")
    assert shown(churn)[2][:-1] == before[2]
    assert traces(churn.workspace, ids) == set()


def test_row_numbers_are_not_taken_for_ids(churn):
    rows = pd.DataFrame({"id": range(1, 201), "age": [30, 40] * 100, "left": [0, 0, 1, 0, 1] * 40})
    rows.to_csv(churn.folder / "2026-01.csv", index=False)
    rows.drop(columns="id").assign(arm=["none", "none", "gift", "gift"] * 50).to_csv(
        churn.folder / "trial.csv", index=False
    )
    churn("trial", "trial.csv", "--offer", "arm", "--control", "none", "--label", "left")
    assert "no id column" in churn("erase", "30", status=2).stderr
    churn("ingest", "2026-01.csv", "--id", "id", "--label", "left")
    assert churn("erase", "30", "--json").json["rows_by_table"] == {"outcomes": 1, "snapshot_1": 1}
