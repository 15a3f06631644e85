"""The contract over the months, and what a second load of a month does."""

import pytest

from c45core.attributes.inputs import Inputs
from c45core.errors import InputError
from c45core.ingest.extracts import months_in
from c45core.ingest.schema_inference import SchemaInferrer
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.snapshots import get_snapshot, list_snapshots
from tests import queries
from tests.queries import create_snapshot_view

MARCH = "id,plan,fee,churn\n1,A,10,Yes\n2,B,20.5,No\n3,A,30,No\n"
UNLABELLED = "id,plan,fee\n1,A,10\n2,B,20.5\n3,A,30\n"


@pytest.fixture
def loader(loader):
    return loader.set(label="churn")


def actions(ingested):
    return [(load.snapshot.name, load.action) for load in ingested.loads]


def test_the_first_file_completes_the_contract(loader):
    (load,) = loader.load(MARCH).loads
    assert loader.contract.columns == {"plan": "category", "fee": "number"}
    assert loader.contract.positive == "Yes"
    assert (load.snapshot.rows, load.snapshot.labelled, load.snapshot.churned) == (3, 3, 1)
    assert list_snapshots(loader.db) == [load.snapshot]


def test_the_same_content_changes_nothing(loader):
    loader.load(MARCH)
    before = loader.state()
    reordered = "CHURN;Fee;id;plan\n0;30,0;3;A\n1;10;1;A\n0;20,5;2;B\n"
    for text in (MARCH, reordered, UNLABELLED):
        assert actions(loader.load(text)) == [("2026-03", "unchanged")]
    assert loader.state() == before


@pytest.mark.parametrize(
    "other",
    [
        MARCH.replace("20.5", "20.6"),
        MARCH.replace("30,No", "30,Yes"),
        MARCH.replace("1,A,10", "1,A,30").replace("3,A,30", "3,A,10"),
        MARCH + "4,B,5,No\n",
        "id,plan,churn\n1,A,Yes\n2,B,No\n3,A,No\n",
    ],
)
def test_other_content_needs_replace(loader, other):
    first = loader.load(MARCH).loads[0].snapshot
    loader.refuses("--replace", other)
    second = loader.load(other, replace=True).loads[0].snapshot
    assert (second.fingerprint, second.label_fingerprint) != (first.fingerprint, first.label_fingerprint)
    assert [row["action"] for row in loader.db.records("loads", order="load")] == ["loaded", "replaced"]
    assert (first.table,) not in loader.state()[2]


def test_labels_may_be_added_in_steps(loader):
    loader.load(MARCH, "2026-02.csv")
    first = loader.load(UNLABELLED).loads[0].snapshot
    assert loader.read(MARCH.replace("30,No", "30,"))["label"] == [1, 0, None]
    assert loader.read(MARCH.replace("20.5,No", "20.5,"))["label"] == [1, 0, 0]
    assert actions(loader.last) == [("2026-03", "labelled")]
    last = get_snapshot(loader.db, "2026-03")
    assert (last.fingerprint, last.labelled) == (first.fingerprint, 3)


def test_replace_can_remove_labels(loader):
    loader.load(MARCH)
    assert loader.read(UNLABELLED, replace=True)["label"] == [None] * 3


def test_an_undated_file_that_was_corrected_loads_again(loader):
    loader.load(MARCH, "2026-03.csv")
    loader.load(MARCH, "current.csv")
    assert loader.read(MARCH.replace("20.5", "21"), "current.csv")["fee"] == [10, 21, 30]
    assert [(one.name, one.month) for one in list_snapshots(loader.db)] == [
        ("current", None),
        ("2026-03",) * 2,
    ]


def test_a_label_column_that_no_file_had_is_refused(loader):
    loader.refuses("no column 'churn'", UNLABELLED)
    loader.load(MARCH)
    loader.set(label="chrun").refuses("Did you mean 'churn'", MARCH, "2026-04.csv")


def test_later_months_match_by_name_and_a_new_column_is_kept(loader):
    loader.load(MARCH)
    table = loader.read("FEE,calls,id,Plan\n1,7,1,A\n2,8,2,B\n3,9,3,A\n", "2026-04.csv")
    assert (table["fee"], table["plan"], table["calls"]) == ([1, 2, 3], ["A", "B", "A"], [7, 8, 9])
    assert list(loader.notices()) == [("new_column", "calls")]
    with create_snapshot_view(loader.db, list_snapshots(loader.db), loader.contract, ["calls"]) as view:
        select = f"select month, count({source_of('calls')}) from {view} group by month order by month"
        assert queries.rows(loader.db, select) == [("2026-03", 0), ("2026-04", 3)]


def test_a_vanished_column_is_reported_and_stops_scoring(loader):
    loader.load(MARCH)
    april = loader.load("id,plan\n1,A\n2,B\n3,A\n", "2026-04.csv").loads[0].snapshot
    assert list(loader.notices()) == [("vanished_column", "fee")]
    Inputs(loader.contract, ("plan",)).require(april)
    with pytest.raises(InputError, match="lacks the column 'fee'"):
        Inputs(loader.contract, ("plan", "fee")).require(april)


def test_dates_need_a_month(loader):
    snapshot = loader.set(label=None).load("id,joined\n1,2026-01-05\n", "current.csv").loads[0].snapshot
    assert loader.table()["joined"] == [None]
    assert list(loader.notices()) == [("undated_dates", "joined")]
    with pytest.raises(InputError, match="--month"):
        Inputs(loader.contract, ("joined",)).require(snapshot)


def test_types_are_enforced(loader):
    loader.load(MARCH)
    table = loader.read("id,plan,fee\n1,1,010\n2,2,free\n3,1,3\n", "2026-04.csv")
    assert (table["plan"], table["fee"]) == (["1", "2", "1"], [10, None, 3])
    loader.refuses("line 2, column 'fee'.*not a number", "id,fee,plan\n1,A,1\n2,B,2\n3,A,3\n", "2026-05.csv")


def test_a_respelled_category_is_reported(loader):
    loader.load(MARCH)
    loader.load(UNLABELLED.lower(), "2026-04.csv")
    assert loader.notices()["similar_values_across", "plan"].values["count"] == 2


def test_a_corrected_type_needs_no_reload(loader):
    codes = ["415", "408", "510", "212", "other"]
    loader.set(label=None).column(codes)
    assert loader.table()["x"] == [415, 408, 510, 212, None]
    assert loader.set(columns={"x": "category"}).table()["x"] == codes
    assert loader.column(codes) == codes
    assert actions(loader.last) == [("2026-03", "unchanged")]
    assert loader.last.warnings == []


def test_an_ignored_column_is_stored_and_can_be_asked_for(loader):
    loader.set(columns={"fee": "ignore"}).load(MARCH)
    assert "fee" not in loader.table()
    assert loader.table(["fee"])["fee"] == [10, 20.5, 30]
    loader.refuses("--replace", MARCH.replace("20.5", "21"))


def test_awkward_names_are_kept_apart(loader):
    names = ["fee (eur)", "fee-eur", 'a"b', "Kid's", "{{ x }}", "label", "line", "月费"]
    header = ",".join('"' + name.replace('"', '""') + '"' for name in names)
    loader.set(label=None).load(f"id,{header}\n1,{','.join(map(str, range(8)))}\n")
    assert {name: loader.table()[name] for name in names} == {name: [at] for at, name in enumerate(names)}


@pytest.mark.parametrize("rows", [6, 14])
def test_a_jump_in_rows_needs_confirming(loader, rows):
    def month(count):
        return "id,x\n" + "".join(f"{number},1\n" for number in range(count))

    loader.set(label=None).load(month(10))
    loader.refuses(f"{rows} rows, and 2026-03 had 10.*--confirm", month(rows), "2026-04.csv")
    loader.load(month(rows), "2026-04.csv", confirm=True)
    assert actions(loader.load(month(rows), "2026-04.csv")) == [("2026-04", "unchanged")]


def test_last_months_export_under_a_new_name_needs_confirming(loader):
    text = "id,x\n" + "".join(f"{number},1\n" for number in range(100))
    loader.set(label=None).load(text)
    loader.refuses("2026-04 has the same content as 2026-03.*--confirm", text, "2026-04.csv")
    loader.load(text, "current.csv")
    assert actions(loader.load(text, "2026-04.csv", confirm=True)) == [("2026-04", "loaded")]


def test_a_column_that_was_empty_at_first_gets_its_type_later(loader):
    loader.set(label=None).load("id,x,y\n1,1,\n")
    loader.load("id,x,y\n1,1,2\n", "2026-04.csv")
    assert loader.contract.columns == {"x": "number", "y": "number"}
    assert actions(loader.load("id,x,y\n1,1,\n")) == [("2026-03", "unchanged")]


PANEL = "id,账期,fee,churn\n1,202602,1,1\n2,2026/2,2,0\n1,2026年3月,3,\n2,31/03/2026,4,\n"


def test_one_file_may_hold_many_months(loader):
    assert actions(loader.load(PANEL, "export 2026-04.csv")) == [("2026-02", "loaded"), ("2026-03", "loaded")]
    assert loader.table() == {"id": ["1", "2", "1", "2"], "label": [1, 0, None, None], "fee": [1, 2, 3, 4]}
    assert loader.contract.month_column == "账期"
    assert months_in(loader.write(PANEL), Contract(), SchemaInferrer(loader.folder), "UTC") == [
        "2026-02",
        "2026-03",
    ]


def test_faults_of_the_month_column(loader):
    loader.refuses("`--month` says 2026-03, but the column", PANEL, month="2026-03")
    loader.refuses("line 3, month column", PANEL.replace("2026/2", ""))
    loader.refuses("ids are repeated.*--month-column", PANEL.replace("账期", "when"))
    loader.refuses("In 2026-03 the label has only one class", PANEL.replace(",\n", ",0\n"))
    loader.set(month_column="period").refuses("no column 'period'", PANEL)


def test_a_column_named_month_that_holds_no_months_is_an_attribute(loader):
    assert loader.set(label=None).read("id,month\n1,3\n2,12\n")["month"] == [3, 12]


def test_where_the_month_comes_from(loader):
    assert actions(loader.load(MARCH, "2026-01.csv", month="2026/3"))[0][0] == "2026-03"
    assert actions(loader.load(MARCH, "2026-01.csv", default_month="2026-05"))[0][0] == "2026-01"
    assert actions(loader.load(MARCH, "extract.csv", default_month="2026-05"))[0][0] == "2026-05"
    loader.refuses("not a month", MARCH, month="spring")


def test_a_refusal_rolls_back_the_months_before_it(loader):
    loader.write(MARCH, "months/2026-03.csv")
    loader.write(MARCH + "1,A,1,No\n", "months/2026-04.csv")
    loader.refuses("1 id is repeated", loader.folder / "months")


def test_a_caller_can_inspect_a_load_and_roll_it_back(loader):
    before = loader.state()
    with pytest.raises(InputError, match="no to 1 of 1"), loader.db.transaction():
        ingested = loader.load(MARCH)
        raise InputError("text", text=f"no to {len(list_snapshots(loader.db))} of {len(ingested.loads)}")
    with loader.db.transaction(dry_run=True):
        loader.load(MARCH)
    assert loader.state() == before


def test_an_extract_can_be_read_with_no_id_column(loader):
    (load,) = loader.set(id=None, label="churn").load(MARCH).loads
    inputs = Inputs.all_of(loader.contract)
    assert [column.name for column in inputs.attributes] == ["id", "plan", "fee"]
    assert (load.snapshot.rows, load.snapshot.labelled) == (3, 3)
    with inputs.create_view(loader.db, [load.snapshot]) as cases:
        assert queries.rows(loader.db, f"select sum(label) from {cases}") == [(1,)]


def test_a_sample_decides_only_that_free_text_is_a_category(loader):
    rows = [f"{n},name {n},{n}.25,{n % 3}" for n in range(60_000)]
    table = loader.set(label=None).read("\n".join(["id,name,fee,code", *rows, "x, NA ,oops,07"]))
    assert loader.contract.columns == {"name": "category", "fee": "number", "code": "category"}
    assert [table[name][-1] for name in ("name", "fee", "code")] == [None, None, "07"]
    assert loader.notices()["unparsed_cell", "fee"].values["count"] == 1
