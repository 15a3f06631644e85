"""`data.formulas` from the command line: added to a workspace, shown by name, removed, and rolled back to."""

import pandas as pd
import pytest

from c45core.evaluation.drift import stored_drift
from c45core.workspace.folder import Workspace
from tests.attributes.test_formulas import customers

pytestmark = pytest.mark.slow


def test_a_formula_is_added_used_and_removed(churn):
    frames = [customers(seed).drop(columns=["refund", "phone"]) for seed in range(3)]
    frames[2] = frames[2].drop(columns="left").assign(gb=frames[2].gb // 3)
    for number, frame in enumerate(frames, 1):
        frame.to_csv(churn.folder / f"2026-0{number}.csv", index=False)
    churn("ingest", "2026-01.csv", "2026-02.csv", "2026-03.csv", "--id", "id", "--label", "left")
    root = churn.folder / "churn-workspace"

    def set_formulas(**formulas):
        names = {"per_gb": {"en": "fee per gigabyte"}}
        Workspace(root).save_settings("data", {"formulas": formulas, "names": names})

    set_formulas(per_gb="fee / gigabytes")
    for command in ("run", "train", "backtest"):
        assert "`data.formulas.per_gb`" in churn(command, status=2).stderr

    set_formulas(per_gb="fee / gb")
    assert (
        "not support trends, formulas"
        in churn("train", "--engine", "spark", "--table", "base", status=2).stderr
    )
    churn("run", "--models", "c45", "--out", "first.csv")
    with Workspace(root).open(read_only=True) as db:
        assert "per_gb" in [drift.column for drift in stored_drift(db, "2026-03") if drift.message]
    assert "fee per gigabyte" in churn("rules").stdout
    assert "fee per gigabyte" in churn("why", "--by", "per_gb").stdout
    assert "fee per gigabyte" in next(root.glob("out/2026-03/targets.csv")).read_text(encoding="utf-8")

    set_formulas()
    churn("train", "--models", "c45")
    assert "fee per gigabyte" not in churn("rules").stdout

    churn("promote", "1")
    churn("score", "--out", "again.csv")
    first, again = (pd.read_csv(churn.folder / name).sort_values("id") for name in ("first.csv", "again.csv"))
    assert list(again.churn_probability) == list(first.churn_probability)
