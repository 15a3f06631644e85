"""How `churn outcomes` reads and records a file."""

import pytest

from c45core.errors import InputError
from c45core.outcomes.files import read_outcome_file, record_outcomes
from c45core.outcomes.sources import LabelledFile, LeaverList
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import get_snapshot
from tests.outcomes.test_outcomes import marks, people

IDS = "abcdefgh"


@pytest.fixture
def record_file(store):
    """Record a file for a month of eight subscribers, and return their outcomes as text."""
    store.load("2026-01", people(IDS))

    def record(text, label=None, positive=None, **flags):
        path = store.folder / "outcomes.csv"
        path.write_text(text, encoding="utf-8")
        snapshot, source = get_snapshot(store.db, "2026-01"), LabelledFile if label else LeaverList
        with read_outcome_file(store.db, path, snapshot, store.contract, label, positive) as ids:
            record.outcome = record_outcomes(
                store.db, "2026-01", ids, store.outcome_settings, source, **flags
            )
        return marks(store, "2026-01", IDS)

    return record


def labelled(column, cells):
    return f"id,{column}\n" + "".join(f"{id},{cell}\n" for id, cell in zip(IDS, cells, strict=False))


def test_a_file_with_a_label_gives_outcomes_only_for_its_ids(store, record_file):
    assert record_file(labelled("gone", ["1", "0", "0", "", "0", "0"]) + "z,1\n", "Gone") == "100?00??"
    assert record_file.outcome.is_known
    assert (*map(str, record_file.outcome.notes),) == (
        "1 of the ids in the file of outcomes is not in the extract of 2026-01, and was ignored.",
        "The file of outcomes has no label for 3 subscribers of 2026-01, so it is unknown whether they left.",
    )
    store.load("2026-02", people("abcdef"))
    assert marks(store, "2026-01", IDS) == "100?00??"
    assert list(store.rows("from known_leavers").subscriber_id) == ["a"]


@pytest.mark.parametrize(
    ("column", "cells", "positive"),
    [("状态", "是否否否", None), ("state", "xyyy", "x"), ("active", "0111", "0"), ("churn", "TFFF", None)],
)
def test_the_label_of_leavers_is_familiar_or_named(record_file, column, cells, positive):
    assert record_file(labelled(column, cells), column, positive) == "1000????"
    assert not record_file.outcome.is_known


def test_the_workspaces_own_positive_applies_only_to_its_own_label(store, record_file):
    store.contract = Contract(id="id", label="active", positive="0")
    assert record_file(labelled("churn", "1000"), "churn") == "1000????"
    assert record_file(labelled("active", "1011"), "active", replace=True) == "0100????"


@pytest.mark.parametrize(
    ("text", "label", "message"),
    [
        (labelled("churn", "1000"), "chrun", "no column 'chrun'. Did you mean 'churn'"),
        (labelled("state", "xyyy"), "state", "--positive"),
        (labelled("active", "0111"), "active", "--positive"),
        (labelled("active", "1111"), "active", "only one class"),
        (labelled("churn", "1002"), "churn", "3 values"),
        (labelled("churn", "0000"), "churn", "only one class"),
        (labelled("churn", "1111"), "churn", "100.0%"),
        (labelled("churn", "1000") + "a,0\n", "churn", "both that they left and that they stayed"),
        (labelled("churn", ["", ""]), "churn", "holds no ids"),
        (labelled("month", ["2026-03", "2026-04"]), None, "'month' names 2 months"),
        ("id,year,month,churn\na,2026,2,0\na,2026,3,0\nb,2026,2,1\n", "churn", "'year,month' names 2 months"),
    ],
    ids=lambda value: value if "\n" not in str(value) else "",
)
def test_a_faulty_file_is_refused_and_nothing_is_kept(store, record_file, text, label, message):
    with pytest.raises(InputError, match=message):
        record_file(text, label)
    assert marks(store, "2026-01", IDS) == "????????"


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("churn", "10"),
        ("Is Churn", "00"),
        ("是否离网", "是否"),
        ("y", "10000000"),
        ("churn_30d", "10"),
        ("churn", ["1", ""]),
    ],
)
def test_without_the_flag_a_column_that_says_who_left_is_named(record_file, column, cells):
    with pytest.raises(InputError, match=f"with `--label '{column}'`"):
        record_file(labelled(column, cells), confirm=True)


@pytest.mark.parametrize(("column", "cells"), [("ported", "10"), ("churn", "11"), ("month", ["2026-03"] * 2)])
def test_a_list_of_leavers_may_have_other_columns(record_file, column, cells):
    assert record_file(labelled(column, cells)) == "11000000"


def test_a_list_with_the_workspaces_label_gives_only_those_who_left(store, record_file):
    store.contract = Contract(id="id", label="churn", positive="Yes")
    assert record_file(labelled("churn", ["Yes", "No", ""])) == "10000000"
    assert record_file(labelled("churn", "11"), replace=True) == "11000000"


def test_a_file_replaces_another_only_with_replace(record_file):
    assert record_file(labelled("churn", "10000"), "churn") == record_file(
        labelled("churn", "10000"), "churn"
    )
    for text, label in ((labelled("churn", "100000"), "churn"), ("id\na\n", None)):
        with pytest.raises(InputError, match="--replace"):
            record_file(text, label)
    assert record_file("id\na\n", replace=True) == "10000000"


def test_the_label_of_leavers_needs_its_column(record_file):
    with pytest.raises(InputError, match=r"`--label` to name the column .* that holds 'closed'"):
        record_file(labelled("status", ["closed", "open"]), positive="closed")


def test_a_list_may_not_span_the_months_of_the_workspaces_own_columns(store, record_file):
    store.contract = Contract(id="id", month_column="year,month", columns={"calls": "number"})
    with pytest.raises(InputError, match="'year,month' names 2 months"):
        record_file("id,year,month\na,2026,2\nb,2026,3\n")
    assert record_file("id\na\n") == "10000000"


def test_a_few_labels_displace_what_absence_showed_only_with_replace(store, record_file):
    store.load("2026-02", people("bcdefgh"))
    with pytest.raises(InputError, match=r"outcomes of 8 subscribers .* only 4\. .* `--replace`"):
        record_file(labelled("churn", "1000"), "churn")
    assert record_file(labelled("churn", "1000"), "churn", replace=True) == "1000????"
