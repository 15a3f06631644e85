"""From cells to numbers, dates, categories, ids and labels."""

import pytest

from c45core.errors import InputError
from c45core.reading.months import add_months, month_in_name, month_of


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "1.234", "1.234.567,25"], [1.5, 1234, 1234567.25]),
        (["1.5", "1,234", "1,234,567.25", "12,34,567"], [1.5, 1234, 1234567.25, 1234567]),
        (["1 234,5", "1\xa0234", "1\u202f234,5", "1'234"], [1234.5, 1234, 1234.5, 1234]),
        (["0.125", "1.234"], [0.125, 1.234]),
        (["$12.50", "-$3", "¥ 8", "58元", "9.5 EUR", "R$ 4"], [12.5, -3, 8, 58, 9.5, 4]),
        (["12.3%", "7 %", "-0.7%"], [0.123, 0.07, -0.007]),
        (["(12.5)", "12-", "−3", "+4", "($5)"], [-12.5, -12, -3, 4, -5]),
        (["１２．５", "1e3", "2.5E-02", ".5"], [12.5, 1000, 0.025, 0.5]),
        (["1", " ", "NA", "n/a", "NULL", "NaN", "#N/A", "-", "\\N", "None"], [1] + [None] * 9),
        (["0.30000000000000004", "123456789012345"], [0.30000000000000004, 123456789012345]),
    ],
)
def test_numbers(loader, cells, values):
    assert loader.column(cells) == values
    assert loader.last.warnings == []


@pytest.mark.parametrize(
    "cells",
    [
        ["010", "20", "30"],
        ["89860012345678901234", "1"],
        ["0", "1", "2", "3+"],
        ["1_0", "2_0"],
        ["None", "DSL"],
        ["2G", "4G"],
        ["1-2", "3-5"],
    ],
)
def test_what_is_no_number_stays_text(loader, cells):
    assert loader.column(cells) == cells


@pytest.mark.parametrize(
    ("cells", "point", "comma"), [(["1,234", "7"], 1234, 1.234), (["1.234", "7"], 1.234, 1234)]
)
def test_an_ambiguous_mark_needs_the_setting(loader, cells, point, comma):
    with pytest.raises(InputError, match=r"line 2, column 'x'.*`decimal`"):
        loader.column(cells)
    assert loader.set(reading={"decimal": "."}).column(cells, "a.csv")[0] == point
    assert loader.set(reading={"decimal": ","}).column(cells, "b.csv")[0] == comma


def test_other_columns_and_earlier_months_settle_the_mark(loader):
    assert loader.read("id;x;y\n1;1.234;2,5\n2;7;3\n")["x"] == [1234, 7]
    assert loader.read("id;x;y\n1;2.345;2\n2;7;3\n", "2026-04.csv")["x"] == [2345, 7]
    assert loader.read("id;x;y\n1;2.345;2.5\n2;7;3\n", "2026-05.csv")["x"] == [2.345, 7]


def test_a_point_is_decimal_in_a_comma_separated_file(loader):
    assert loader.column(["1.234", "7"], delimiter=",") == [1.234, 7]


def test_thousands_commas_among_decimal_commas_are_unparsed(loader):
    table = loader.read("id;x;y\n1;1,5;2,5\n2;3,176,523;1\n3;28,812;1\n")
    assert table["x"] == [1.5, None, 28.812]
    assert loader.notices()["unparsed_cell", "x"].values["count"] == 1


def test_unparsed_cells_are_counted_and_reported(loader):
    assert loader.column([*range(10), *["Unknown"] * 12, "inf"]) == [*range(10), *[None] * 13]
    notice = loader.notices()["unparsed_cells", "x"]
    assert notice.values["count"] == 12
    assert "row 12" in str(notice)
    assert "Unknown" not in str(notice)


def test_the_users_spellings_of_missing(loader):
    assert loader.set(reading={"missing": ["-999", "unknown"]}).column(["1", "-999", "Unknown"]) == [
        1,
        None,
        None,
    ]
    assert loader.last.warnings == []


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ([f"{n}.5 GB" for n in range(6)], "read_as_category"),
        (["Basic", "BASIC", "Max"], "similar_values"),
        (["45366", "44001"], "serial_dates"),
        (["5%", "7"], "mixed_percent"),
        (["", "NA"], "empty_column"),
    ],
)
def test_suspicious_columns_are_reported(loader, cells, kind):
    loader.load("id;x\n" + "".join(f"{number};{cell}\n" for number, cell in enumerate(cells)))
    assert list(loader.notices()) == [(kind, "x")]


@pytest.mark.parametrize(
    "cells",
    [
        ["2026-03-21", "2026-02-01"],
        ["2026-03-21T23:59:00+08:00", "2026-02-01 00:00:00"],
        ["2026/3/21 9:05", "2026.02.01"],
        ["2026年3月21日", "2026年2月"],
        ["20260321", "20260201"],
        ["21/03/2026", "01/02/2026"],
        ["3/21/2026 1:00 PM", "2/1/2026"],
        ["21.03.2026", "1.2.2026"],
        ["21-MAR-26", "01-FEB-26"],
        ["21 March 2026", "Feb 1, 2026"],
    ],
)
def test_a_date_becomes_days_before_the_months_end(loader, cells):
    assert loader.column([*cells, ""]) == [10, 58, None]
    assert loader.contract.columns == {"x": "date"}
    assert loader.last.warnings == []


def test_an_ambiguous_date_asks_for_the_format(loader):
    loader.refuses("line 2, column 'x'.*--date-format", "id,x\n1,03/04/2026\n2,01/01/2026\n")
    assert loader.set(reading={"date_format": "%m/%d/%Y"}).column(["03/04/2026"]) == [27]


def test_a_short_year_asks_for_the_format(loader):
    loader.refuses("%d/%m/%y", "id,x\n1,21/03/26\n")
    assert loader.set(reading={"date_format": "%d/%m/%y"}).column(["21/03/26"]) == [10]


def test_a_column_in_both_date_orders_is_refused(loader):
    loader.refuses("line 4", "id,x\n1,21/03/2026\n2,03/21/2026\n3,03/04/2026\n")


def test_an_earlier_month_settles_the_date_order(loader):
    loader.column(["21/03/2026"])
    assert loader.column(["03/04/2026"], "2026-04.csv") == [27]


def test_a_date_column_takes_excels_serial_numbers(loader):
    assert loader.set(columns={"x": "date"}).column(["46102", "2026-02-30", "2026-03-31"]) == [10, None, 0]
    assert loader.notices()["unparsed_cell", "x"].values["count"] == 1


def test_ids_stay_exact(loader):
    ids = [
        "007",
        "7",
        "7.0",
        "12345678901234567890",
        "12E3",
        "12e3",
        "+8613800000000",
        "NA",
        "用户 1",
        "=1+1",
    ]
    assert loader.read("id,x\n" + "".join(f"{one},1\n" for one in ids))["id"] == ids


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,a\n ,b\n", "line 3: the id .* is blank"),
        ("1,a\n2,a\n 1,b\n", "1 id is repeated.*line 2 and .*line 4"),
        ("1,a\n8.6138E+12,b\n8.6138E+12,c\n", "line 3: .*lost digits"),
    ],
)
def test_faulty_ids_are_refused(loader, rows, message):
    loader.refuses(message, "id,x\n" + rows)


def labelled(*labels, column="churn"):
    return f"id,{column}\n" + "".join(f"{number},{label}\n" for number, label in enumerate(labels))


@pytest.mark.parametrize(
    "pair",
    [
        ("Yes", "No"),
        ("1", "0"),
        ("1.0", "0.0"),
        ("True.", "False."),
        ("是", "否"),
        (" y", "N "),
        ("TRUE", "false"),
    ],
)
def test_familiar_labels_and_blanks(loader, pair):
    assert loader.set(label="churn").read(labelled(*pair, "", "NA"))["label"] == [1, 0, None, None]
    assert loader.notices()["blank_labels", None].values["count"] == 2


def test_the_spelling_of_familiar_labels_may_change(loader):
    loader.set(label="churn").load(labelled("Yes", "No"))
    assert loader.read(labelled(0, 1), "2026-04.csv")["label"] == [0, 1]


def test_an_unfamiliar_pair_needs_positive(loader):
    loader.set(label="churn").refuses("--positive", labelled("A", "T"))
    loader.set(positive="gone").refuses("never holds 'gone'", labelled("A", "T"))
    assert loader.set(positive="t").read(labelled("A", "T"))["label"] == [0, 1]


def test_yes_is_not_taken_for_churn_under_a_name_like_active(loader):
    text = labelled("Yes", "No", column="is_active")
    loader.set(label="is_active").refuses("--positive", text)
    assert loader.set(positive=False).read(text)["label"] == [0, 1]
    loader.set(positive="0").refuses("never holds", text, "2026-04.csv")


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["No", "no", ""], "only one class"),
        (["Yes", "No", "Maybe"], "3 values"),
        (range(500), r"100\+ values"),
    ],
)
def test_a_label_needs_two_classes(loader, labels, message):
    loader.set(label="churn").refuses(message, labelled(*labels))


@pytest.mark.parametrize(
    "text",
    [
        "2026-03",
        "202603",
        "2026/3",
        "2026年3月",
        "2026-03-31",
        "20260331",
        "2026-03-31 00:00:00",
        "Mar 2026",
        "03/2026",
    ],
)
def test_months(text):
    assert month_of(text) == "2026-03"


@pytest.mark.parametrize("text", ["2026-13", "2026", "3", "03/04/2026", "March"])
def test_what_is_no_month(text):
    assert month_of(text) is None


@pytest.mark.parametrize(
    ("name", "month"),
    [
        ("subscribers_2026-03.csv", "2026-03"),
        ("churn202603_part2.csv.gz", "2026-03"),
        ("用户2026年3月.xlsx", "2026-03"),
        ("extract 31.03.2026.csv", "2026-03"),
        ("March 2026.xlsx", "2026-03"),
        ("03-2026.csv", "2026-03"),
        ("extract 03.04.2026.csv", None),
        ("sample_2000.csv", None),
        ("rows_12026030.csv", None),
        ("part-0-0a201903-1b2c-4d5e-8f90-a1b2c3d4e5f6.parquet", None),
    ],
)
def test_the_month_in_a_name(name, month):
    assert month_in_name(name) == month


def test_a_name_with_two_months_is_refused():
    with pytest.raises(InputError, match="--month"):
        month_in_name("churn_202603_20260402.csv")


def test_adding_months():
    assert [add_months("2026-01", count) for count in (-1, 11, 12)] == ["2025-12", "2026-12", "2027-01"]
