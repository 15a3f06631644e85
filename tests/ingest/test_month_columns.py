"""A month that comes from a year's column and a month's."""

import pytest

from c45core.ingest.extracts import months_in
from c45core.ingest.schema_inference import SchemaInferrer


def panel(header="year,month", months=("2013,6", "2013,7")):
    rows = [f"{month},{id},{id * place}" for place, month in enumerate(months, 1) for id in range(1, 5)]
    return "\n".join([f"{header},id,fee", *rows])


def loaded(loader, text, name="usage.csv", **options):
    return {load.snapshot.name: load.snapshot.rows for load in loader.load(text, name, **options).loads}


@pytest.mark.parametrize(
    ("header", "months"),
    [
        ("year,month", ("2013,6", "2013,7")),
        ("Month,YEAR", ("06,2013", "07,2013")),
        ("年,月", ("2013年,6月", "２０１３,７")),
        ("年份,月份", ("2013.0,6.0", " 2013, 7")),
        ("Year,Month", ("2013,June", "2013,Jul")),
    ],
)
def test_a_panel_is_recognised_by_ids_that_recur(loader, header, months):
    assert loaded(loader, panel(header, months)) == {"2013-06": 4, "2013-07": 4}
    assert loader.contract.columns == {"fee": "number"}
    assert loader.table()["fee"] == [1, 2, 3, 4, 2, 4, 6, 8]


def test_the_columns_are_remembered_for_a_file_of_one_month(loader):
    loader.load(panel())
    assert loader.contract.month_column == "year,month"
    assert loaded(loader, panel(months=["2013,8"])) == {"2013-08": 4}
    assert loaded(loader, "id,fee\n1,1\n2,2\n3,3\n4,5\n", "2013-09.csv") == {"2013-09": 4}


def test_the_months_may_be_the_parts_of_a_folder(loader):
    for number in (6, 7):
        loader.write(panel(months=[f"2013,{number}"]), f"usage/part-{number}.csv")
    folder = loader.folder / "usage"
    assert months_in(folder, loader.contract, SchemaInferrer(loader.folder), "UTC") == ["2013-06", "2013-07"]
    assert [load.snapshot.name for load in loader.ingest(folder).loads] == ["2013-06", "2013-07"]


def test_the_year_and_month_of_signing_up_are_attributes(loader):
    signups = "id,year,month\n" + "".join(f"{id},{2010 + id % 3},{1 + id}\n" for id in range(10))
    loader.refuses("1 id is repeated.*year,month", signups + "3,2001,1\n", "base.csv")
    assert loaded(loader, signups, "base.csv") == {"base": 10}
    assert loader.contract.columns == {"year": "number", "month": "number"}


@pytest.mark.parametrize(
    ("header", "flag"), [("y,m", "y,m"), ("y,m", "M， Y"), ("year,month", "month"), ("year,period", "period")]
)
def test_the_flag_names_them_where_nothing_recurs(loader, header, flag):
    assert loaded(loader.set(month_column=flag), panel(header, ["2013,6"])) == {"2013-06": 4}
    assert loader.contract.columns == {"fee": "number"}


def test_one_column_may_have_a_comma_in_its_name(loader):
    loader.set(month_column="year,month")
    assert loaded(loader, panel('"year,month"', ["2013-06"])) == {"2013-06": 4}


@pytest.mark.parametrize("faulty", ["2013,13", "2013,", ",7", "13,7"])
def test_a_faulty_month_is_refused_with_its_line(loader, faulty):
    loader.refuses("line 6, month column 'year,month'", panel(months=("2013,6", faulty)), "usage.csv")


def test_a_mistyped_column_is_named(loader):
    loader.set(month_column="year,moth").refuses(
        "no column 'moth'. Did you mean 'month'", panel(), "usage.csv"
    )


@pytest.mark.parametrize("cells", [("3,0", "3,1"), ("2025,11", "2025,12")], ids=["tenure", "last top-up"])
def test_files_named_for_their_months_are_no_panel(loader, cells):
    for month, its_cells in zip(("2026-01", "2026-02"), cells, strict=True):
        loader.write(panel(months=[its_cells]), f"usage/{month}.csv")
    loads = loader.ingest(loader.folder / "usage").loads
    assert [load.snapshot.name for load in loads] == ["2026-01", "2026-02"]


def test_a_file_that_is_left_without_a_month_is_reported(loader):
    loader.load(panel())
    assert loaded(loader, "id,fee\n1,1\n", "current.csv") == {"current": 1}
    assert list(loader.notices()) == [("no_month", "year,month")]
