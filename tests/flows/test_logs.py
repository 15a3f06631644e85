"""From raw tables to a list: logs, trends, silence and eligibility, as they are typed."""

import pandas as pd
import pytest
import yaml

from c45core.warehouse.logs import MAX_LOGS
from tests.flows.runtime.serving import configure
from tests.logs import purchases
from tests.needs import public_file

pytestmark = pytest.mark.slow

LOG = ("--name", "topups", "--id", "id", "--time", "time")


def test_a_log_alone_gives_a_list_and_the_inbox_takes_its_next_month(churn):
    import mlflow

    events = purchases(people=900, months=7.1)
    events.query("time < '2026-07'").to_csv(churn.folder / "topups.csv", index=False)
    assert "--id COLUMN --time" in churn("events", "topups.csv", "--name", "topups", status=2).stderr
    assert not churn.workspace.exists()
    assert "--silent-months" in churn("events", "topups.csv", *LOG).stdout
    assert "--silent-months" in churn("run", status=2).stderr
    settings = (churn.workspace / "churn.yml").read_text()
    assert "names 'spend'" in churn("run", "--silent-months", 2, "--eligible", "spend > 0", status=2).stderr
    assert (churn.workspace / "churn.yml").read_text() == settings

    churn("run", "--silent-months", 2, "--eligible", "topups_events_1m > 0")
    targets = pd.read_csv(churn.workspace / "out/2026-06/targets.csv", dtype={"id": str})
    scores = pd.read_csv(churn.workspace / "out/2026-06/scores.csv", dtype={"id": str}, index_col="id")
    assert scores.eligible[targets.id].all() and not scores.eligible.all()
    assert churn("explain", targets.id[0], "--json").json["reasons"] == [
        *targets.filter(like="reason").iloc[0].dropna()
    ]
    assert "churn attributes" in churn("export", "sql").stderr

    churn("attributes", "--month", "2026-06", "--out", "june.csv")
    june = pd.read_csv(churn.folder / "june.csv", dtype={"id": str})
    with churn.as_program():
        mlflow.set_tracking_uri(uri := churn("status", "--json").json["tracking_uri"])
        mlflow.set_registry_uri(uri)
        model = mlflow.pyfunc.load_model("models:/churn@champion")
    assert list(model.predict(june).churn_probability) == pytest.approx(
        list(scores.churn_probability[june.id])
    )
    with pytest.raises(ValueError, match="churn attributes"):
        model.predict(june.iloc[:, :3])

    configure(churn, settle_seconds=0)
    (folder := churn.workspace / "inbox/events/topups").mkdir(parents=True)
    events.query("time >= '2026-06-20'").to_csv(folder / "july.csv", index=False)
    printed = churn("run").stdout
    assert "already loaded" in printed and "2026-07: " in printed and "by silence" in printed
    assert (churn.workspace / "out/2026-07/targets.csv").exists() and not list(folder.iterdir())


def test_a_future_day_and_one_log_too_many_are_refused_before_anything_is_read(churn):
    assert "in the future" in churn("events", "absent.csv", *LOG, "--through", "9999-12-31", status=2).stderr
    logs = {f"log{number}": {"id": "id", "time": "time"} for number in range(MAX_LOGS)}
    churn.workspace.mkdir()
    (churn.workspace / "churn.yml").write_text(yaml.safe_dump({"data": {"logs": logs}}))
    assert f"the limit is {MAX_LOGS}" in churn("events", "absent.csv", *LOG, status=2).stderr


def test_cdnow_ranks_above_hand_made_attributes(churn):
    churn(
        "events", public_file("cdnow.csv.gz"), "--name", "purchases", "--id", "customer_id", "--time", "date"
    )
    churn("run", "--silent-months", 3)
    months = churn("backtest", "--json").json[-3:]
    assert [one["month"] for one in months] == ["1998-01", "1998-02", "1998-03"]
    assert sum(one["auc"] for one in months) / 3 >= 0.72


def test_the_prepaid_panel_is_steered_to_those_who_can_still_be_saved(churn):
    churn("ingest", public_file("prepaid-usage.csv"), "--id", "user_account_id")
    churn("outcomes", public_file("prepaid-churn.csv"), "--month", "2013-08", "--label", "churn")
    printed = churn("run", "--models", "c45").stdout
    assert '--eligible "user_spendings > 0"' in printed and "--trends" in printed

    result = churn("run", "--trends", "--eligible", "user_spendings > 0", "--json").json
    assert (result["champion"], result["scoring"]["eligible"]) == ("2", 3661)
    remembered = yaml.safe_load((churn.workspace / "churn.yml").read_text())["data"]
    assert (remembered["trends"], remembered["eligible"]) == (True, "user_spendings > 0")
    assert "version" not in churn("run", "--json").json
    assert churn("run", "--eligible", "", "--no-trends", "--models", "c45", "--json").json["champion"] == "1"
