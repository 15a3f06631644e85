"""A data lake's partition folders through the inbox, with an id column that is called `rank`."""

import pandas as pd
import pytest

from c45core import open_workspace
from tests.crm import execute
from tests.extracts import write_extract
from tests.flows.pages.visitor import visiting

pytestmark = pytest.mark.slow


def write_month(folder, month, **options):
    frame = pd.read_csv(write_extract(folder.parent / "plain.csv", seed=month, **options))
    frame = frame.rename(columns={"subscriber": "rank"}).assign(year=2026, month=month)
    frame.to_parquet(folder, partition_cols=["year", "month", "contract"])
    return set(frame["rank"])


def test_partitions_and_an_id_called_rank_from_the_inbox_to_every_output(churn):
    write_month(churn.folder / "lake", 1)
    churn("run", "lake", "--id", "rank", "--label", "left", "--models", "c45")
    ids = write_month(churn.workspace / "inbox", 2, labelled=False)
    calls = pd.DataFrame({"rank": sorted(ids)[:30], "dt": ["2026-02-01", "2026-02-02", "2026-02-03"] * 10})
    calls.assign(dt="2026-01-31").to_parquet(churn.folder / "calls", partition_cols=["dt"])
    churn("events", "calls", "--name", "calls", "--time", "dt")
    calls.to_parquet(churn.workspace / "inbox/events/calls", partition_cols=["dt"])
    printed = churn("run", "--models", "c45", "--json", CHURN_SCHEDULE__SETTLE_SECONDS="0").json
    assert [(load["month"], load["rows"]) for load in printed["loads"]] == [("2026-02", 1500)]
    assert len(list(churn.workspace.glob("inbox/done/*/events/calls"))) == 1

    out, reader = churn.workspace / "out/2026-02", open_workspace(churn.workspace)
    url = f"sqlite:///{churn.folder}/crm.db"
    tables = [pd.read_csv(out / f"{name}.csv") for name in ("targets", "control", "scores")]
    for what in ("targets", "scores"):
        churn("deliver", "--database", url, "--table", what, "--what", what)
        tables.append(pd.DataFrame(execute(url, f"select * from {what}")))
    tables += [reader.scores(), reader.targets(), reader.explain(min(ids))]
    tables += [
        reader.sql(f"from {view} join subscribers using (extract_rank, month)")
        for view in ("scores", "targets")
    ]
    for table in tables:
        assert len(table) and set(table["extract_rank"]) <= ids
        assert pd.api.types.is_integer_dtype(table["rank"])
    assert "contract" in reader.attributes()
    targets = list(tables[0]["extract_rank"])
    with visiting(churn.workspace) as visitor:
        assert visitor.ids("/list", month="2026-02")[:20] == targets[:20]

    churn("contacts", out / "targets.csv", "--month", "2026-02")
    assert set(reader.sql("from contacts")["extract_rank"]) == set(targets)
