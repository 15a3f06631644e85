import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from c45core.attributes import screening
from c45core.attributes.screening import screen
from c45core.tree.cases import Column
from tests.documents import through_json
from tests.needs import public_file
from tests.queries import create_snapshot_view


def subscribers(rows=4_000, churn_rate=0.2):
    rng = np.random.default_rng(0)
    left = rng.random(rows) < churn_rate
    return pd.DataFrame(
        {
            "id": np.arange(rows).astype(str),
            "label": left.astype(int),
            "copy": left * 1.0,
            "status": np.where(left ^ (rng.random(rows) < 0.003), "closed", "open"),
            "reason": np.where(left & (rng.random(rows) < 0.6), "price", None),
            "next_bill": np.where(left, np.nan, rng.random(rows)),
            "score": left * 2.3 + rng.normal(size=rows),
            "strong": left * 1.3 + rng.normal(size=rows),
            "town": rng.integers(rows // 5, size=rows).astype(str),
            "bytes": np.floor(rng.lognormal(20, 2, rows)),
            "flag": np.where(rng.random(rows) < 0.3, "Y", None),
            "name": [f"name {number}" for number in range(rows)],
            "serial": np.arange(rows) + 1.0,
            "phone": 13_800_000_000.0 + rng.choice(10**8, rows, replace=False),
            "country": "CN",
            "nothing": np.nan,
        }
    )


EXPECTED = {
    **dict.fromkeys(["copy", "status", "reason", "next_bill"], "leak"),
    "score": "suspect",
    **dict.fromkeys(["name", "serial", "phone"], "id-like"),
    **dict.fromkeys(["country", "nothing"], "constant"),
}


def screened(db, frame, **options):
    columns = [Column(name, name, frame[name].dtype == float) for name in frame.columns[2:]]
    with db.register(pa.Table.from_pandas(frame, preserve_index=False)) as rows:
        return screen(db, rows, columns, **options)


def kinds(result):
    return {finding.column: finding.kind for finding in result.findings}


@pytest.mark.parametrize(("rows", "churn_rate"), [(4_000, 0.2), (20_000, 0.01)])
def test_leaks_ids_and_constants_are_left_out_and_a_strong_predictor_stays(db, rows, churn_rate):
    result = screened(db, subscribers(rows, churn_rate))
    assert kinds(result) == EXPECTED
    assert [column.name for column in result.kept] == ["score", "strong", "town", "bytes", "flag"]


def test_subscribers_may_recur_over_months(db):
    months = [
        subscribers().assign(bytes=lambda frame, month=month: frame["bytes"] + month) for month in range(3)
    ]
    assert kinds(screened(db, pd.concat(months))) == EXPECTED


def test_a_sample_finds_the_same_and_misses_no_rare_value(db, monkeypatch):
    monkeypatch.setattr(screening, "SAMPLE_ROWS", 4_000)
    frame = subscribers(20_000).drop(columns="town")
    assert kinds(screened(db, frame.assign(rare=(frame.index == 1) * 1.0))) == EXPECTED


@pytest.mark.parametrize("values", [("YES", "NO"), (1.0, 0.0)])
def test_a_value_that_marks_most_leavers_and_hardly_any_stayer_is_a_leak(db, values):
    frame, chance = subscribers()[["id", "label"]], np.random.default_rng(1).random((3, 4_000))
    marks = {
        "most": np.where(frame.label, chance[0] < 0.6, False),
        "with_errors": np.where(frame.label, chance[1] < 0.9, chance[1] < 0.005),
        "dormant": np.where(frame.label, chance[2] < 0.8, chance[2] < 0.1),
    }
    frame = frame.assign(**{name: np.where(marked, *values) for name, marked in marks.items()})
    assert kinds(screened(db, frame)) == {"most": "leak", "with_errors": "leak"}


def test_keep_overrides_screening(db):
    result = screened(db, subscribers(), keep=["STATUS", "score"])
    assert "status" in [column.name for column in result.kept]
    assert "score" not in kinds(result)
    (finding,) = [finding for finding in result.findings if finding.column == "status"]
    assert str(finding.message).startswith("'status' is used because `data.keep`")


def test_a_finding_is_worded_with_its_reason_in_both_languages(db):
    (finding,) = screened(db, subscribers()[["id", "label", "copy"]]).findings
    assert through_json(finding) == finding
    assert "is left out, because it gives the outcome away (AUC 1.000 on" in finding.message.worded("en")
    assert "未用于训练：该列泄露了离网结果（单独使用时 AUC 为 1.000，1 为完美）。" in finding.message.worded(
        "zh"
    )


def test_a_few_rows_prove_no_leak(db):
    found = kinds(screened(db, subscribers(16)))
    assert set(found.values()) == {"constant", "id-like"}
    assert found["name"] == found["serial"] == "id-like"
    assert "bytes" not in found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "id_name", "label", "rows", "leavers", "findings"),
    [
        ("hu-16-subscribers.csv", "用户", "月底是否离网", 16, 5, {}),
        ("telco.csv", "customerID", "Churn", 7043, 1869, {}),
        ("mlc.csv", "Phone", "Churn?", 3333, 483, {}),
        ("cell2cell.csv.zip", "CustomerID", "Churn", 51047, 14711, {}),
        (
            "telco-with-leaks.xlsx",
            "CustomerID",
            "Churn Label",
            7043,
            1869,
            dict.fromkeys(["Churn Value", "Churn Reason", "Churn Score"], "leak")
            | dict.fromkeys(["Count", "Country", "State"], "constant"),
        ),
        (
            "databel-decimal-comma.csv",
            "Customer ID",
            "Churn Label",
            6687,
            1796,
            {"Churn Category": "leak", "Churn Reason": "leak", "Phone Number": "id-like"},
        ),
    ],
)
def test_the_public_files(loader, file, id_name, label, rows, leavers, findings):
    (load,) = loader.set(id=id_name, label=label).ingest(public_file(file)).loads
    assert (load.snapshot.rows, load.snapshot.churned) == (rows, leavers)
    with create_snapshot_view(loader.db, [load.snapshot], loader.contract) as view:
        assert kinds(screen(loader.db, view, loader.contract.typed_columns())) == findings


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "column", "missing"),
    [
        ("telco.csv", "TotalCharges", 11),
        ("cell2cell.csv.zip", "HandsetPrice", 28_982),
        ("databel-decimal-comma.csv", "Local Mins", 0),
    ],
)
def test_the_awkward_numbers_of_the_public_files(loader, file, column, missing):
    loader.set(id=None).ingest(public_file(file))
    assert loader.contract.columns[column] == "number"
    assert loader.table([column])[column].count(None) == missing
