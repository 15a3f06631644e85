import json

import pytest

from c45core.attributes.inputs import Inputs
from c45core.evaluation.why.explain import explain_change
from c45core.report.formatting import template_environment
from c45core.report.why import WhyFormatter
from c45core.workspace.folder import Workspace
from flows.cli import main
from tests.in_process import environment
from tests.stored_months import Store, subscribers

AWKWARD = "<b>Kid's</b> {0} [red]"


@pytest.fixture(scope="module")
def ws(tmp_path_factory):
    """Two months and no model. In the second, half of one region leaves."""
    ws = Workspace(tmp_path_factory.mktemp("why"))
    ws.create()
    before, now = (subscribers(seed=seed, first=2000 * seed).replace("South", AWKWARD) for seed in (1, 2))
    now.loc[(now.region == AWKWARD) & (now.index % 2 == 0), "left"] = 1
    with ws.open() as db:
        store = Store(db, ws.root)
        store.load("2026-01", before)
        store.load("2026-02", now)
        ws.save_contract(store.contract)
    return ws


def why(ws, capsys, *arguments, status=0):
    with environment(), pytest.raises(SystemExit) as ending:
        main(["why", "--workspace", str(ws.root), *arguments])
    assert ending.value.code == status
    return "".join(capsys.readouterr())


def test_the_command(ws, capsys):
    stored = ws.warehouse.read_bytes()
    assert f"mostly through one segment (region = {AWKWARD}: " in why(ws, capsys)
    record = json.loads(why(ws, capsys, "--by", "calls", "--json"))
    assert [part["segment"] for part in record["parts"][:2]] == ["calls = 0", "calls = 1"]
    unset = {"above": None, "up_to": None, "is_missing": False, "is_other": False}
    assert record["parts"][0]["conditions"] == [{"attribute": "calls", "value": 0, **unset}]
    [region] = json.loads(why(ws, capsys, "--json"))["parts"][0]["conditions"]
    assert region == {"attribute": "region", "value": AWKWARD, **unset}
    assert record["of_mix"] + record["of_rate"] == pytest.approx(record["more_leavers"])
    assert "--by" in why(ws, capsys, "--by", "nothing", status=2)
    assert ws.warehouse.read_bytes() == stored


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_section_keeps_values_as_text(ws, language):
    with ws.open(read_only=True) as db:
        found = explain_change(db, Inputs.all_of(ws.settings.data))
    section = template_environment(WhyFormatter(language)).get_template("sections/why.html")
    page = section.render(why=found)
    assert "&lt;b&gt;Kid" in page
    assert "<b>Kid" not in page
