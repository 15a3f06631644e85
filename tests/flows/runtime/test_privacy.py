"""No subscriber's id reaches MLflow, Prefect or a log, whether runs succeed or fail."""

import pandas as pd
import pytest

from tests.commands import contents, eventually
from tests.extracts import ID_PREFIX, write_extract
from tests.flows.runtime.serving import ask, configure

pytestmark = pytest.mark.slow


def holding_ids(folder):
    return [name for name, (_, content) in contents(folder).items() if ID_PREFIX.encode() in content]


def test_no_id_reaches_the_stores_or_the_logs(after_january, prefect_server):
    churn = after_january.as_process()
    configure(churn, settle_seconds=0)
    inbox = churn.workspace / "inbox"
    for month in (2, 3):
        frame = pd.read_csv(churn.workspace.parent / f"2026-0{month}.csv")
        # Ids also turn up where they do not belong: as another column's values, and among numbers.
        frame["referred_by"] = frame["subscriber"].sample(frac=1, random_state=month).to_numpy()
        frame["fee"] = frame["fee"].astype(str).mask(frame.index == 7, frame["subscriber"])
        frame.to_csv(inbox / f"2026-0{month}.csv", index=False)
    for kind, ids in (("contacts", frame["subscriber"][:100]), ("outcomes", frame["subscriber"][::4])):
        (inbox / kind).mkdir()
        strangers = pd.Series([f"{ID_PREFIX}-unknown"], name="subscriber")
        pd.concat([ids, strangers]).to_csv(inbox / kind / "2026-03.csv", index=False)
    printed = churn("run", "--verbose")
    assert ID_PREFIX not in printed.stdout + printed.stderr

    # The inbox gets no dry run, so these fail inside the flows.
    april = pd.read_csv(write_extract(inbox / "2026-04.csv", seed=4))
    pd.concat([april, april[:2]]).to_csv(inbox / "2026-04.csv", index=False)
    april.assign(left=april["subscriber"]).to_csv(inbox / "2026-05.csv", index=False)
    (inbox / "2026-06.csv").write_text(april.to_csv(index=False).replace("000700,", "000700,too,many,"))
    april.to_csv(inbox / "2026-07.csv", index=False, header=False)
    assert ID_PREFIX not in churn("run", status=2).stderr
    assert len(list(inbox.glob("rejected/*/*.csv"))) == 4

    errors = {"logs": {"level": {"ge_": 40}}, "sort": "TIMESTAMP_DESC"}
    eventually(lambda: "2026-07.csv" in str(ask(f"{prefect_server.url}/api/logs/filter", errors)))
    assert holding_ids(churn.workspace / "out")
    assert holding_ids(churn.workspace / "mlflow") == []
    assert holding_ids(churn.workspace / "prefect") == []
    assert holding_ids(prefect_server.log.parent) == []
