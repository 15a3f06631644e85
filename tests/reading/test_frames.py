"""A pandas frame as an extract."""

from datetime import date

import pandas as pd
import pytest

from c45core.errors import InputError
from c45core.ingest.extracts import ingest
from c45core.reading.frames import Frame
from c45core.warehouse.contract import Contract


@pytest.mark.parametrize(
    ("values", "cells"),
    [
        (pd.Series(["007", None], dtype="str"), ["007", None]),
        (pd.Series([2**60 + 1, None], dtype="Int64"), [str(2**60 + 1), None]),
        (pd.Series([13800000000.0, float("nan")]), ["13800000000", None]),
        (pd.Series([1.234, "n/a", date(2026, 3, 4), pd.NA]), ["1.2340", "n/a", "2026-03-04", None]),
        (pd.Series(pd.PeriodIndex(["2026-03", None], freq="M")), ["2026-03", None]),
        (pd.cut(pd.Series([5, 50]), [0, 10]), ["(0, 10]", None]),
        (pd.Series([None, None], dtype="category"), [None, None]),
        (pd.Series([0, 2], dtype="Sparse[int]"), ["0", "2"]),
    ],
)
def test_cells_keep_their_meaning(values, cells):
    assert Frame.from_pandas(values.to_frame(0)).cells["0"].to_pylist() == cells


def test_the_name_follows_the_content_and_only_a_named_index_is_a_column():
    frame = pd.DataFrame({"id": ["a", "b"], "fee": [1, 2]}, index=[7, 3])
    same = [frame, frame.set_index("id"), frame.set_index("id", drop=False)]
    assert len({Frame.from_pandas(each).name for each in same}) == 1
    assert Frame.from_pandas(frame.assign(fee=[1, 3])).name != Frame.from_pandas(frame).name


def test_an_empty_frame_and_columns_with_levels_are_refused():
    frame = pd.DataFrame({("a", "b"): [1]})
    with pytest.raises(InputError, match="several levels"):
        Frame.from_pandas(frame)
    with pytest.raises(InputError, match="no rows"):
        Frame.from_pandas(pd.DataFrame({"id": []}))


@pytest.mark.slow
def test_types_survive_the_load(db):
    frame = pd.DataFrame(
        {
            "plan": pd.Categorical(range(20)),
            "joined": pd.date_range("2025-01-01", periods=20),
            "seen": pd.date_range("2025-01-01 10:00", periods=20, tz="Europe/Paris"),
            "fee": [f"{number}.5" for number in range(20)],
            "online": [True, False] * 10,
        },
        index=pd.Index([f"{number:04d}" for number in range(20)], name="id"),
    )
    loaded = ingest(db, [Frame.from_pandas(frame)], Contract(id="id"), month="2026-03")
    assert [*loaded.contract.columns.values()] == ["category", "date", "date", "number", "category"]
    assert (loaded.current.source, loaded.warnings) == ("DataFrame", [])
