"""What the workspace's settings and a run's flags do to a load."""

import pytest

from c45core.errors import InputError
from c45core.pipeline.context import RunContext
from c45core.pipeline.ingest import IngestRequest, load_extracts
from c45core.warehouse.snapshots import list_snapshots
from c45core.workspace.folder import Workspace
from flows.tracking.tracker import open_tracker


def loaded(folder, name, text, zone="UTC", **flags):
    (folder / name).write_text(text)
    ws = Workspace(folder / "ws", {"data": flags, "schedule": {"timezone": zone}})
    with ws.open() as db:
        ws.create()
        load_extracts(RunContext(ws, open_tracker, print), IngestRequest([str(folder / name)]))
        return [snapshot.name for snapshot in list_snapshots(db)]


@pytest.mark.parametrize(
    "flag", [{"month_column": "mnth"}, {"month_column": "year,mnth"}, {"label": "lft"}, {"id": "di"}], ids=str
)
@pytest.mark.slow
def test_a_mistyped_column_is_refused_and_not_remembered(tmp_path, flag):
    text = "id,month,left,fee\n1,{0},1,5\n2,{0},0,6\n".format
    loaded(tmp_path, "a.csv", text("2026-02"), id="id", label="left", month_column="month")
    settings = (tmp_path / "ws/churn.yml").read_text()
    with pytest.raises(InputError, match=r"b\.csv has no column"):
        loaded(tmp_path, "b.csv", text("2026-03"), **flag)
    assert (tmp_path / "ws/churn.yml").read_text() == settings
    # A script that repeats the right flags may bring a file that has neither column.
    later = loaded(tmp_path, "2026-04.csv", "id,fee\n1,5\n2,7\n", label="left", month_column="month")
    assert later == ["2026-02", "2026-04"]


def test_a_month_column_follows_the_workspaces_zone(tmp_path):
    assert loaded(tmp_path, "a.csv", "id,month\n1,2026-03-31T16:00:00Z\n", "Asia/Shanghai", id="id") == [
        "2026-04"
    ]
