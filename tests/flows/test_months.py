"""Month after month: late outcomes, contacts, promotion and databases."""

import re

import numpy as np
import pandas as pd
import pytest

from tests.extracts import DESCRIPTION, write_extract


def run_of(churn, version):
    return churn.mlflow.get_model_version("churn", version).run_id


@pytest.mark.slow
def test_a_challenger_below_the_floor_is_registered_but_not_promoted(trained):
    trained.edit("mlflow.yml", "floor: 0.55", "floor: 0.99")
    result = trained("train", "--models", "c45", "--json").json
    assert (result["version"], result["champion"], result["promotion"]["promote"]) == ("2", "1", False)
    run = trained.mlflow.get_run(run_of(trained, "2"))
    assert run.data.tags["promotion"] == "rejected"
    assert run.data.metrics["promotion_challenger"] < 0.99
    assert result["rules"]
    # A headline is a rule of the champion, or the first conditions of several.
    leaves = {rule["rule_id"]: rule for rule in trained("rules", "--json").json}
    nodes = trained("tree", "--json").json["nodes"]
    for rule in result["rules"]:
        assert rule["probability"] == nodes[rule["rule_id"]]["probabilities"][1]
        assert rule == leaves.get(rule["rule_id"]) or nodes[rule["rule_id"]]["children"]


@pytest.mark.slow
def test_a_trial_leaves_the_champion_and_can_still_be_judged_in_earnest(trained):
    trained.edit("mlflow.yml", "margin: 0.01", "margin: 0.5")
    trial = trained("train", "--models", "c45", "--no-promote").stdout
    assert re.search(
        r"Version 2 would win, but was not promoted, as you asked. .* is 0.\d+ and the champion's is 0.\d+",
        trial,
    )
    assert "Riskiest rules of version 2" in trial
    run = trained("run", "current.csv", "--json").json
    assert run["scoring"]["version"] == "1"
    assert "version" not in run
    result = trained("train", "--models", "c45", "--json").json
    assert (result["version"], result["champion"]) == ("2", "2")


@pytest.mark.slow
def test_a_small_rule_in_which_all_leave_heads_the_summary(churn):
    chance = np.random.default_rng(0)
    frame = pd.DataFrame({"id": range(8000), "fee": chance.normal(size=8000).round(2), "flag": 0})
    frame.loc[chance.choice(8000, 40, replace=False), "flag"] = 1
    frame.assign(left=frame.flag | (chance.random(8000) < 0.04)).to_csv(churn.folder / "a.csv", index=False)
    result = churn("run", "a.csv", "--id", "id", "--label", "left", "--models", "c45", "--json").json
    assert result["rules"][0]["text"] == "flag > 0"
    assert all(rule["lift"] > 1 for rule in result["rules"])


@pytest.mark.slow
def test_more_votes_than_models_are_refused_before_any_training(churn):
    write_extract(churn.folder / "2026-01.csv")
    write_extract(churn.folder / "2026-02.csv", seed=2, labelled=False)
    flags = (*DESCRIPTION, "--models", "c45", "--min-votes", "3")
    assert "one vote" in churn("run", "2026-01.csv", "2026-02.csv", *flags, status=2).stderr
    assert not churn.workspace.exists()


@pytest.mark.slow
def test_a_run_deleted_in_mlflow_does_not_stop_its_model_from_scoring(trained):
    trained.mlflow.delete_run(run_of(trained, "1"))
    assert trained("run", "current.csv", "--json").json["scoring"]["version"] == "1"


@pytest.mark.slow
def test_the_steps_one_by_one_with_a_list_of_leavers(trained):
    frame = pd.read_csv(write_extract(trained.folder / "march.csv", rows=3000, seed=8))
    frame.drop(columns="left").to_csv(trained.folder / "march.csv", index=False)
    frame.loc[frame["left"] == "Yes", "subscriber"].to_csv(trained.folder / "leavers.csv", index=False)
    trained("ingest", "march.csv", "--month", "2026年3月")
    campaign = trained("score", "--min-votes", "all", "--json").json["campaign"]
    assert campaign["targets"] == campaign["consensus"] > 0

    issued = trained.workspace / "out" / "2026-03"
    scores = (issued / "scores.csv").read_bytes()
    contacts = trained("contacts", issued / "targets.csv", "--month", "202603", "--json").json["contacts"]
    assert contacts["contacted"] == campaign["targets"]
    (realised,) = trained("outcomes", "leavers.csv", "--month", "2026-03", "--json").json["realised"]
    assert (realised["month"], realised["version"]) == ("2026-03", "1")
    assert realised["auc"] > 0.7

    assert trained("train", "--json").json["version"] == "2"
    trained("promote", "2")
    assert "retrospective" in trained("score").stdout
    assert (issued / "scores.csv").read_bytes() == scores


@pytest.mark.slow
def test_a_partly_labelled_month_is_not_known(after_january):
    churn = after_january
    frame = pd.read_csv(churn.folder / "2026-02.csv")
    frame.assign(left=frame["left"][:100]).to_csv(churn.folder / "2026-02.csv", index=False)
    churn("ingest", "2026-02.csv")
    january, february = churn("status", "--json").json["months"]
    assert (january["outcomes_known"], february["outcomes_known"]) == (True, False)
    assert february["churn_rate"] == pytest.approx((frame["left"][:100] == "Yes").mean())
    assert "partly labelled" in churn("status").stdout


@pytest.mark.slow
def test_accepting_a_smaller_month_does_not_confirm_mass_churn(churn):
    for month, rows in (("01", 3000), ("02", 2900), ("03", 1400)):
        write_extract(churn.folder / f"2026-{month}.csv", rows=rows, labelled=False)
    churn("ingest", "2026-01.csv", "2026-02.csv", "--id", "subscriber")
    assert "--confirm" in churn("ingest", "2026-03.csv", status=2).stderr
    assert "--confirm" in churn("ingest", "2026-03.csv", "--confirm").stdout
    assert churn("status", "--json").json["months"][1]["churn_rate"] is None
    churn("outcomes", "--confirm")
    assert churn("status", "--json").json["months"][1]["churn_rate"] == pytest.approx(1500 / 2900)


@pytest.mark.slow
def test_a_database_is_read_by_flags_or_by_the_settings(trained):
    url = f"sqlite:///{trained.folder}/billing.db"
    pd.read_csv(trained.folder / "current.csv").to_sql("subscribers", url, index=False)
    loaded = trained("ingest", "--database", url, "--table", "subscribers", "--month", "2026-04", "--json")
    assert loaded.json["loads"][0]["rows"] == 2000
    trained.edit("churn.yml", "\nsource:", f"\nsource: {{url: '{url}', table: subscribers}}")
    assert "already loaded" in trained("run", "--month", "2026-04").stdout


@pytest.mark.slow
def test_scoring_again_keeps_the_issued_files_and_the_control_group(after_january):
    churn, folder = after_january, after_january.workspace / "out/2026-03"
    churn("run", "2026-03.csv", CHURN_CAMPAIGN__SIZE="40%")
    issued = {file.name: file.read_bytes() for file in folder.iterdir()}
    control = pd.read_csv(folder / "control.csv").subscriber
    churn("score", CHURN_CAMPAIGN__SIZE="40%")
    assert not (folder / "earlier").exists()

    churn("train", "--models", "c45")
    churn("promote", "2")
    assert "are kept in" in churn("score", CHURN_CAMPAIGN__SIZE="60%", CHURN_CAMPAIGN__SEED="1").stdout
    (kept,) = (folder / "earlier").iterdir()
    assert {file.name: file.read_bytes() for file in kept.iterdir()} == issued
    assert len(control) > 40 and not pd.read_csv(folder / "targets.csv").subscriber.isin(control).any()
    assert "one vote" in churn("score", "--min-votes", "2", status=2).stderr


@pytest.mark.slow
def test_blank_labels_get_the_list(churn):
    frame = pd.read_csv(write_extract(churn.folder / "a.csv"))
    frame.assign(left=frame.left[96:]).to_csv(churn.folder / "a.csv", index=False)
    printed = churn("run", "a.csv", *DESCRIPTION).stdout
    targets = pd.read_csv(churn.workspace / "out/a/targets.csv").subscriber
    assert len(targets) == 10 and targets.isin(frame.subscriber[:96]).all()
    assert "chosen from the 96 subscribers whose outcome is not known" in printed
    assert "Contact 10 of the 96 subscribers" in (churn.workspace / "out/a/report.html").read_text()


@pytest.mark.slow
def test_a_campaign_gets_its_verdict_only_with_contacts_and_mlflow_has_the_rate_as_counted(after_january):
    churn = after_january
    churn("run", "2026-03.csv")
    frame = pd.read_csv(write_extract(churn.folder / "2026-03.csv", seed=3))
    printed = churn("ingest", "2026-03.csv").stdout
    assert "churn contacts FILE --month 2026-03" in printed and "control group" not in printed

    printed = churn("contacts", churn.workspace / "out/2026-03/targets.csv", "--month", "2026-03").stdout
    assert "of 150 targets left" in printed and "weighted to allow for the campaign" in printed
    metrics = churn.mlflow.get_run(run_of(churn, "1")).data.metrics
    assert metrics["realised_churn_rate"] == pytest.approx((frame.left == "Yes").mean())
    assert metrics["realised_weighted_churn_rate"] != metrics["realised_churn_rate"]


@pytest.mark.slow
def test_counts_and_rates_state_their_period_and_what_they_count(churn):
    for number in (1, 2, 3):
        write_extract(churn.folder / f"2026-0{number}.csv", seed=number, labelled=number < 3)
    files = sorted(path.name for path in churn.folder.glob("*.csv"))
    printed = churn("run", *files, *DESCRIPTION, "--horizon", "3", "--models", "c45").stdout
    for words in ("% left", "are expected to leave", "would leave"):
        assert printed.count(words) == printed.count(f"{words} within 3 months") > 0
    assert re.search(r"Test .* on [\d,]+ subscriber-months", printed)
    assert "the share who left within 3 months" in churn("status").stdout
    page = (churn.workspace / "out/2026-03/report.html").read_text(encoding="utf-8")
    assert "subscribers will leave within 3 months" in page and "within a month" not in page
    assert (
        "February 2026 left within 3 months" in page
        and "subscriber-months that it was not trained on" in page
    )
