import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from c45core import open_workspace
from c45core.errors import InputError
from c45core.models.document import load_model
from c45core.scores.score_snapshot import score_snapshot
from c45core.warehouse.connection import open_warehouse
from c45core.workspace.folder import Workspace
from tests.commands import contents
from tests.needs import require
from tests.released import unpack
from tests.workspace.awkward import CALLS, ID, LONG_ID, ODD_ID, ROWS, TARGETS, extract

PAGE = (Path(__file__).parents[2] / "docs/reference/python.md").read_text(encoding="utf-8")


def issued(root, name, month="2026-03"):
    return pd.read_csv(root / "out" / month / f"{name}.csv", dtype={ID: str, "model_version": str})


def test_frames_have_the_exact_ids_under_the_users_name(awkward):
    ws, loaded = open_workspace(awkward), extract(3).set_index(ID)
    scores, attributes = ws.scores(), ws.attributes("202603").set_index(ID)
    assert set(scores[ID]) == set(attributes.index) == set(loaded.index) > {"000007", LONG_ID, ODD_ID}
    assert scores["rank"].tolist() == [*range(1, ROWS + 1)]
    assert attributes[CALLS].to_dict() == loaded[CALLS].to_dict()
    assert set(scores["rule"]) == set(ws.rules()["rule"])
    pd.testing.assert_frame_equal(ws.targets(), issued(awkward, "targets"), check_dtype=False)
    months = ws.months().set_index("month")
    assert months["targets"].dropna().to_dict() == {"2026-02": TARGETS, "2026-03": TARGETS}
    assert months["leavers"]["2026-01"] == extract(1)["left"].sum()


def test_an_explanation_ends_at_the_score_and_has_the_lists_reasons(awkward):
    ws = open_workspace(awkward)
    target = ws.targets().iloc[0]
    last = ws.explain(target[ID]).iloc[-1]
    assert (last[ID], last["reason_1"]) == (target[ID], target["reason_1"])
    assert last["probability"] == pytest.approx(target["churn_probability"], abs=1e-4)
    assert last["value"] == extract(3).set_index(ID)[last["attribute"]][target[ID]]


@pytest.mark.slow
def test_retrospective_scores_do_not_replace_the_scores_that_were_issued(awkward):
    with open_warehouse(awkward / "warehouse.duckdb") as db:
        assert score_snapshot(db, load_model(db, "1"), "2", "2026-02").is_retrospective
    ws = open_workspace(awkward)
    for frame in (ws.scores("2026-02"), ws.explain(LONG_ID, "2026-02"), ws.sql("from scores")):
        assert set(frame["model_version"]) == {"1"}


@pytest.mark.slow
def test_the_views_keep_their_columns(awkward):
    ws = open_workspace(awkward)
    selected = "rank churn_probability offer reason_1 reason_2 reason_3"
    views = {
        "scores": "churn_probability rank model_version seen_in_training eligible",
        "targets": selected,
        "control": selected,
        "outcomes": "churned",
        "contacts": "offer accepted cost",
    }
    frames = {view: ws.sql(f"from {view}") for view in views}
    for view, columns in views.items():
        assert list(frames[view]) == [ID, "month", *columns.split()]
    for view in ("targets", "control"):
        march = frames[view].query("month == '2026-03'").sort_values("rank")
        assert march[ID].tolist() == issued(awkward, view)[ID].tolist()
    first = ws.sql("from subscribers where month = '2026-01'").set_index(ID).loc[LONG_ID]
    assert (first[CALLS], first["joined"], first["note"]) == (
        9,
        pd.Timestamp("2020-02-29"),
        "kept <b>aside</b>",
    )
    assert ws.sql("pivot months on month using sum(subscribers) group by is_stale;")["2026-02"].sum() == ROWS


@pytest.mark.parametrize(
    "query",
    [
        "delete from scorings",
        "select 1; drop table scorings",
        "copy months to 'churn.yml'",
        "copy (pivot months on month using count(*)) to 'warehouse.duckdb'",
        "with written as (copy months to 'churn.yml') select 1",
        "selec 1",
        "",
    ],
)
@pytest.mark.slow
def test_sql_only_reads(awkward, query):
    before = contents(awkward)
    with chdir(awkward), pytest.raises(InputError, match=r"only reads|The views that you can query"):
        open_workspace(awkward).sql(query)
    assert contents(awkward) == before


@pytest.mark.slow
def test_an_error_names_its_remedy(awkward):
    ws = open_workspace(awkward)
    for call, remedy in [
        (lambda: open_workspace(awkward / "out"), "the folder that holds warehouse.duckdb"),
        (lambda: ws.scores("2031-01"), "Stored: 2026-01"),
        (lambda: ws.scores("2026-01"), "churn score --month 2026-01"),
        (lambda: ws.targets("2026-01"), "too late to contact anyone"),
        (lambda: ws.explain(7), "leading zeros"),
    ]:
        with pytest.raises(InputError, match=remedy):
            call()
    with duckdb.connect(awkward / "warehouse.duckdb"), pytest.raises(InputError, match="Close that"):
        ws.months()


def test_it_holds_no_lock_between_calls_and_says_when_a_run_does(awkward):
    ws = open_workspace(awkward)
    before = ws.months()
    with Workspace(awkward).open(), pytest.raises(InputError, match="Try again when the run has finished"):
        ws.months()
    pd.testing.assert_frame_equal(ws.months(), before)


@pytest.mark.slow
def test_the_example_runs_on_a_released_workspace_and_leaves_its_format(tmp_path):
    before, names = contents(root := unpack(1, tmp_path)), {}
    with chdir(tmp_path):
        exec(re.search(r"```python\n([^`]*open_workspace[^`]*)```", PAGE)[1], names)
    by_region = names["by_region"]
    assert len(by_region) > 2
    assert by_region["forecast"].mean() == pytest.approx(by_region["actual"].mean(), rel=0.5)
    assert names["card"].get_n_rules() > 0
    file = issued(root, "scores")
    assert names["ws"].scores()[["subscriber_id", "rule"]].equals(file[["subscriber_id", "rule"]])
    assert contents(root) == before


@pytest.mark.slow
@pytest.mark.parametrize("has_lock", [True, False])
def test_a_read_only_copy_is_read_without_the_orchestration(awkward, has_lock):
    # Root may write anywhere, unless it gives that up.
    prefix = (
        ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    )
    require(not prefix or shutil.which("setpriv"), "needs setpriv when run as root")
    program = (
        "import sys, c45core; assert 'pandas' not in sys.modules; ws = c45core.open_workspace(sys.argv[1]);"
        "print(len(ws.attributes()), len(ws.sql('from targets')), {'prefect', 'mlflow'} & set(sys.modules))"
    )
    if has_lock:
        (awkward / ".lock").touch()
    subprocess.run(["chmod", "-R", "a-w", awkward], check=True)
    try:
        printed = subprocess.check_output([*prefix, sys.executable, "-c", program, awkward], text=True)
    finally:
        subprocess.run(["chmod", "-R", "u+w", awkward], check=True)
    assert printed.split() == [str(ROWS), str(2 * TARGETS), "set()"]
