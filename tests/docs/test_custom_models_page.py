"""Following the page on custom models makes the reader's model the champion."""

import re
import shlex
import shutil

import pandas as pd
import pytest
import yaml

from tests.docs.test_pages import FENCE
from tests.docs.transcripts import ROOT


@pytest.mark.slow
def test_the_page_leads_from_a_model_to_its_promotion(churn):
    shutil.copytree(ROOT / "examples", churn.folder / "examples")
    page, settings = (ROOT / "docs/how-to/custom-models.md").read_text("utf-8"), churn.workspace / "churn.yml"
    printed = []
    for language, code in FENCE.findall(page):
        if language == "python":
            (churn.workspace / "my_models.py").write_text(code)
        elif language == "yaml":
            saved = yaml.safe_load(settings.read_text("utf-8"))
            settings.write_text(yaml.safe_dump(saved | yaml.safe_load(code), sort_keys=False), "utf-8")
        else:
            printed += [churn(*shlex.split(line)[1:]).stdout for line in code.splitlines()]

    _, trial, _, promotion = printed
    assert re.search(r"Version 2 would", trial)
    assert "Version 2 is now the champion" in promotion
    scores = pd.read_csv(churn.workspace / "out/2026-02/scores.csv")
    assert scores["churn_probability"].tolist() == pytest.approx(scores["p_splines"].tolist())
    assert pd.read_csv(churn.workspace / "out/2026-02/targets.csv")["reason_1"].notna().all()

    churn("train", "--models", "all")
    run = churn.mlflow.get_run(churn.mlflow.get_model_version("churn", "3").run_id).data
    assert (run.params["gbm.num_leaves"], run.params["hist.max_depth"]) == ("15", "2")
