"""`data.keep_months`. A twin workspace that drops nothing shows what every total should be."""

import numpy as np
import pandas as pd
import pytest

from c45core.errors import SettingsError
from c45core.ingest.demo import DEMO_ID, DemoWorld
from c45core.pipeline import retention
from c45core.pipeline.context import RunContext
from c45core.privacy.old_files import delete_old_inputs
from c45core.reading.months import add_months
from c45core.workspace.folder import Workspace
from tests.privacy.conftest import Operator
from tests.privacy.traces import query, traces
from tests.subscription_tables import as_exported_on, tangled_periods

KEPT_RECORDS = "select month, fingerprint, known, churned from outcome_months order by month"


def shown(churn, *commands):
    """What the commands print, apart from the newest files."""
    results = [churn(command, "--json").json for command in commands]
    return [result | {"files": []} if isinstance(result, dict) else result for result in results]


def drop(churn, keep):
    """The monthly run's step alone."""
    workspace = Workspace(churn.workspace, {"data": {"keep_months": keep}})
    with workspace.lock():
        return retention.drop_old_months(RunContext(workspace, None, print), None)


def ingest(churn, *arguments):
    return churn("ingest", *arguments, "--confirm")


@pytest.mark.parametrize(
    ("settings", "needed"),
    [
        ({"training": {"window": 6}}, 7),
        ({"outcomes": {"horizon": 3, "gap": 1}}, 6),
        ({"data": {"trends": True}}, 9),
        ({"outcomes": {"silent_months": 2}}, 12),
        ({"campaign": {"cooling_off_months": 5}}, 6),
        ({"lifetime": {"months": 24}}, 7),
    ],
)
def test_too_few_months_are_refused(tmp_path, settings, needed):
    def require(keep):
        data = settings.get("data", {}) | {"keep_months": keep}
        flags = {"training": {"window": 2}} | settings | {"data": data}
        retention.require_enough_months(Workspace(tmp_path, flags).settings)

    require(needed)
    with pytest.raises(SettingsError, match=f"at least {needed} months"):
        require(needed - 1)


def test_an_archived_file_goes_by_its_name_or_else_by_its_arrival(tmp_path):
    old = ["20260110T000000.0Z/a.csv", "20260110T000000.0Z/why.txt", "20260701T000000.0Z/events/2026-02.csv"]
    kept = ["20260701T000000.0Z/2026-03.csv", "20260301T000000.0Z/a.csv", "20260301T000000.0Z/why.txt"]
    for name in old + kept:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert delete_old_inputs(tmp_path, "2026-03") == len(old)
    assert {path for path in tmp_path.rglob("*") if not path.is_dir()} == {tmp_path / name for name in kept}
    assert not (tmp_path / "20260110T000000.0Z").exists()


@pytest.mark.slow
def test_old_rows_go_and_every_total_stays(churn, tmp_path_factory, monkeypatch):
    operator, workspace = Operator(churn), churn.workspace
    world, random = operator.world, np.random.default_rng(0)
    for number in range(1, 7):
        month = operator.write_month()
        devices = world.extract()[[DEMO_ID]].assign(devices=lambda rows: random.integers(1, 4, len(rows)))
        devices.to_csv(churn.folder / f"crm-{month}.csv", index=False)
        churn("join", f"crm-{month}.csv", "--name", "crm")
        churn("run" if number == 3 else "ingest", f"{month}.csv")
        world.advance(operator.call_targets() if number == 3 else ())
    months = [set(pd.read_csv(path)[DEMO_ID]) for path in sorted(churn.folder.glob("2026-*.csv"))]
    # A payer is still named in the rows of their household.
    gone = [each for each in set.union(*months[:3]) - months[3] if int(each[4:]) % 5]
    size = (workspace / "warehouse.duckdb").stat().st_size
    twin, before = (
        churn.copy_to(tmp_path_factory.mktemp("twin")),
        shown(churn, "status", "cohorts", "revenue"),
    )
    assert "at least 3 months" in churn("run", status=2, CHURN_DATA__KEEP_MONTHS="2").stderr

    # A kill before the file is rewritten leaves the rest to the next run.
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(retention, "_compact", lambda _: 1 / 0)
        drop(churn, 3)
    assert drop(churn, 3).first_month == "2026-04"
    assert traces(workspace, gone) == set() and (workspace / "warehouse.duckdb").stat().st_size < size
    assert [path.name for path in (workspace / "out/2026-03").iterdir()] == ["report.html"]
    assert shown(churn, "status", "cohorts", "revenue") == before
    assert drop(churn, 3) is None
    assert "were dropped" in churn("score", "--month", "2026-03", status=2).stderr
    assert "cannot be loaded again" in churn("ingest", "2026-03.csv", status=2).stderr
    assert "were not loaded" in churn("ingest", "2026-03.csv", "2026-04.csv").stdout

    extract = churn.folder / f"{operator.write_month()}.csv"
    devices.to_csv(crm := churn.folder / "crm-2026-07.csv", index=False)
    for each in (churn, twin):
        each("join", crm, "--name", "crm")
    run = churn("run", extract, "--json", CHURN_DATA__KEEP_MONTHS="3").json
    ingest(twin, extract)
    assert run["dropped"]["first_month"] == "2026-05" and run["version"] == "2"
    assert shown(churn, "cohorts", "revenue") == shown(twin, "cohorts", "revenue")
    assert shown(churn, "status")[0]["months"][:-1] == shown(twin, "status")[0]["months"][:-1]
    assert query(workspace, KEPT_RECORDS) == query(twin.workspace, KEPT_RECORDS)

    before, stayer = shown(churn, "status", "cohorts", "revenue"), min(months[0] & months[5])
    churn("erase", stayer)
    assert traces(workspace, [stayer]) == set() and shown(churn, "status", "cohorts", "revenue") == before


@pytest.mark.slow
def test_a_leaver_of_a_dropped_month_who_lingers_stays_a_leaver(churn):
    ids = [f"customer-{number:03d}" for number in range(200)]
    for month in range(1, 7):
        pd.DataFrame({"id": ids, "age": np.arange(200) + month}).to_csv(churn.folder / f"2026-0{month}.csv")
    ingest(churn, *sorted(churn.folder.glob("2026-*.csv")), "--id", "id")
    for month in range(1, 6):
        (churn.folder / "left.csv").write_text("\n".join(ids[10 * month :][:10]))
        churn("outcomes", "left.csv", "--month", f"2026-0{month}")
    records = query(churn.workspace, KEPT_RECORDS)
    churn.edit("churn.yml", "window: ", "window: 2  # ")
    assert drop(churn, 3).first_month == "2026-04"
    churn(
        "outcomes", "--confirm", CHURN_OUTCOMES__MAX_JUMP="2.5"
    )  # Another setting makes them be derived again.
    assert query(churn.workspace, KEPT_RECORDS) == records
    assert query(churn.workspace, "select count(*) from known_leavers where month = '2026-06'") == [(50,)]


@pytest.mark.slow
def test_outcomes_by_silence_stay_when_old_events_go(churn):
    world, logs = DemoWorld(300), []
    for _ in range(12):
        logs.append(world.logs()["topups"])
        world.advance()
    events = pd.concat(logs).assign(time=lambda rows: rows.time - pd.DateOffset(years=2))
    events.to_csv(churn.folder / "topups.csv", index=False)
    churn("events", "topups.csv", "--name", "topups", "--id", DEMO_ID, "--time", "time")
    churn.edit("churn.yml", "silent_months:", "silent_months: 1")
    churn.edit("churn.yml", "window: ", "window: 1  # ")
    churn("outcomes", "--confirm")
    records, before = query(churn.workspace, KEPT_RECORDS), shown(churn, "status", "cohorts")
    assert drop(churn, 9).first_month == "2024-04"
    assert "were not loaded" in churn("events", "topups.csv", "--name", "topups").stdout
    churn("outcomes", "--confirm", CHURN_OUTCOMES__MAX_JUMP="2.5")
    assert query(churn.workspace, KEPT_RECORDS) == records and shown(churn, "status", "cohorts") == before
    assert (
        traces(churn.workspace, set(events[DEMO_ID]) - set(events[events.time >= "2024-04"][DEMO_ID]))
        == set()
    )


@pytest.mark.slow
def test_former_customers_go_again_after_each_export(churn, tmp_path_factory):
    table = tangled_periods(0, customers=300)
    table["id"] = "no-" + table["id"] + "-x"
    flags = ["--id", "id", "--start", "start", "--end", "end", "--paid-until", "paid_until", "--fee", "fee"]
    twin = churn.copy_to(tmp_path_factory.mktemp("twin"))
    for day in ("2024-11-30", "2024-12-31"):
        as_exported_on(table, pd.Timestamp(day)).to_csv(export := churn.folder / f"{day}.csv", index=False)
        for each in (churn, twin):
            each("subscriptions", export, *flags, "--through", day, "--confirm")
        first = add_months(day[:7], -6)
        assert drop(churn, 7).first_month == first
        assert shown(churn, "cohorts", "revenue") == shown(twin, "cohorts", "revenue")
        assert query(churn.workspace, KEPT_RECORDS) == query(twin.workspace, KEPT_RECORDS)
    has_ended = f"bool_and(gone < '{first}-01' is true)"
    former = f"select subscriber_id from subscription_spells group by all having {has_ended}"
    gone = [row[0] for row in query(twin.workspace, former)]
    assert gone and traces(churn.workspace, gone) == set()


@pytest.mark.slow
def test_a_mistyped_month_does_not_drop_the_training_months(churn):
    for seed, month in enumerate(["2024-01", "2024-02", "2025-02"]):
        rows = pd.DataFrame({"id": range(200), "age": np.arange(200) + seed, "left": [0, 0, 0, 1] * 50})
        rows.drop(columns=["left"] * (month == "2025-02")).to_csv(churn.folder / f"{month}.csv", index=False)
    ingest(churn, *sorted(churn.folder.glob("202*.csv")), "--id", "id", "--label", "left")
    assert drop(churn, 12) is None
