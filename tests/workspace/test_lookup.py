import pandas as pd
import pytest

from c45core.scores.score_snapshot import score_snapshot
from c45core.workspace.lookup import subscriber_profile
from tests.stored_months import subscribers, unlabelled


@pytest.mark.slow
def test_a_profile_has_dates_as_dates_and_no_personal_column_even_if_it_is_kept(store):
    frame = subscribers(600)
    frame["signed"] = (pd.Timestamp("2024-01-01") + pd.to_timedelta(frame.index % 40, "D")).astype(str)
    frame["surname"] = [f"Name{number // 3}" for number in frame.index]
    store.contract = store.contract.model_copy(
        update={"keep": ["surname"], "columns": {"surname": "category"}}
    )
    store.load("2026-01", frame)
    model = store.train()
    store.load("2026-02", unlabelled(frame))
    scoring, row = score_snapshot(store.db, model, "1", "2026-02"), frame.iloc[7]
    assert "surname" in model.training_inputs.names
    attributes = subscriber_profile(store.db, scoring, row.id, store.contract, "en").attributes
    assert attributes == {name: str(row[name]) for name in ("calls", "debt", "region", "signed")}
    assert next(iter(attributes)) == "calls"
