import pandas as pd
import pytest

from tests.logs import purchases

pytestmark = pytest.mark.slow


def test_a_log_on_the_cluster_gives_the_attributes_that_duckdb_gives(spark, churn):
    events = purchases(months=3.1)
    events.assign(id=events.id.mask(events.index % 50 == 0)).to_parquet(churn.folder / "events.parquet")
    log = ("--name", "buys", "--id", "id", "--time", "time", "--through", "2026-03")
    sources = {
        "here": ["events.parquet"],
        "there": ["--engine", "spark", "--table", churn.folder / "events.parquet"],
    }
    for workspace, source in sources.items():
        settings = {"CHURN_WORKSPACE": workspace, "CHURN_OUTCOMES__SILENT_MONTHS": "1"}
        assert "have no id" in churn("events", *source, *log, **settings).stdout
        churn("attributes", "--month", "2026-03", "--out", f"{workspace}.parquet", **settings)
    here, there = (pd.read_parquet(churn.folder / f"{name}.parquet") for name in sources)
    assert here.buys_amount_sum_3m_channel_web.abs().sum() > 0
    pd.testing.assert_frame_equal(there, here, check_exact=True)
