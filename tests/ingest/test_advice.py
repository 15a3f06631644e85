"""A refusal's remedy fits the situation, and following it works."""

from datetime import date

import pytest

from c45core.errors import InputError
from c45core.ingest.id_lists import read_id_list
from c45core.warehouse.snapshots import list_snapshots
from tests.reading.test_sources import workbook

RENEWALS = "id,start,fee\n1,2026-01-05,10\n1,2026-01-20,10\n1,2026-02-05,12\n2,2026-01-09,20\n"
PANEL = "id,when,fee\n1,2026-01-31,10\n1,2026-02-28,11\n"
NORTH, SOUTH = "id,fee\n1,10\n", "id,fee\n2,20\n"


def stored(loader):
    return {snapshot.name: snapshot.rows for snapshot in list_snapshots(loader.db)}


def test_only_exact_copies_are_to_be_removed(loader):
    error = loader.refuses("Remove the duplicates", "id,fee\n1,10\n2,20\n 1,10\n")
    assert "--month-column" not in str(error)


def test_renewals_are_not_called_duplicates(loader):
    error = loader.refuses("a renewal.*`churn subscriptions`.*`churn events`", RENEWALS)
    assert "duplicates" not in str(error)


def test_renewals_load_as_a_log(store):
    assert store.load_events("renewals", RENEWALS.replace("start", "time")).added == 4


def test_rows_that_differ_are_shown_although_others_are_copies(loader):
    loader.refuses(r"2 ids .*line 4 and .*line 5\. The rows differ", "id,fee\n1,1\n1,1\n2,1\n2,2\n")


def test_the_month_column_is_not_suggested_to_someone_who_gave_it(loader):
    error = loader.set(month_column="start").refuses("'start' puts both in 2026-01.*`churn events`", RENEWALS)
    assert "--month-column" not in str(error) and "duplicates" not in str(error)


def test_several_months_need_the_month_column_instead_of_the_month(loader):
    loader.refuses("`--month-column`.*give no `--month`", PANEL, "panel.csv", month="2026-02")
    loader.set(month_column="when").load(PANEL, "panel.csv")
    assert stored(loader) == {"2026-01": 1, "2026-02": 1}


def test_several_months_without_ids_are_told_of_the_month_column(loader):
    loader.set(id=None).load(PANEL, "panel.csv")
    assert "several months, name their column with `--month-column`" in str(*loader.last.warnings)


def test_files_of_different_months_need_the_month_in_their_names(loader):
    first, second = (loader.write(NORTH, f"base/{name}.csv") for name in "ab")
    loader.refuses("put the month in each file's name", first.parent)
    first.rename(first.with_stem("2026-01"))
    second.rename(second.with_stem("2026-02"))
    loader.ingest(first.parent)
    assert stored(loader) == {"2026-01": 1, "2026-02": 1}


def test_files_with_a_month_column_can_only_overlap(loader):
    for name in "ab":
        loader.write("id,month,fee\n1,2026-03,10\n", f"base/{name}.csv")
    assert "name" not in str(loader.refuses("The files overlap", loader.folder / "base"))


def test_a_late_part_is_given_with_the_others_and_replace(loader):
    north, south = loader.write(NORTH, "north 2026-03.csv"), loader.write(SOUTH, "south 2026-03.csv")
    loader.ingest(north)
    loader.refuses("add `--replace`; if the month comes in several files, give all of them in that", south)
    loader.ingest(north, south, replace=True)
    assert stored(loader) == {"2026-03": 2}


def test_only_undated_files_with_other_columns_are_to_be_loaded_separately(loader):
    files = {"north.csv": NORTH, "south.csv": "id,fee,calls\n2,20,1\n"}
    paths = [loader.write(content, f"base/{name}") for name, content in files.items()]
    error = loader.refuses("both parts of 2026-03.*calls.*same columns", paths[0].parent, month="2026-03")
    assert "load" not in str(error)
    loader.refuses("load the files themselves", paths[0].parent)
    loader.ingest(*paths)
    assert stored(loader) == {"north": 1, "south": 1}


def test_the_month_flag_is_not_suggested_against_a_month_column(loader):
    loader.load("id,month,fee\n1,2026-03,10\n", "a.csv")
    assert "--month" not in str(loader.refuses("--replace", "id,month,fee\n1,2026-03,11\n", "b.csv"))
    loader.refuses("give that month with `--month`", "id,fee\n1,11\n", "2026-03.csv")


@pytest.mark.parametrize(
    ("name", "content", "remedy"),
    [
        ("list.csv", "id\n用户\n".encode("gb18030"), "save it as utf-8"),
        ("list.xlsx", workbook({"A": [["id"], ["1"]], "B": [["id"], ["2"]]}), "a file of its own"),
    ],
    ids=["encoding", "sheets"],
)
def test_a_list_is_not_offered_flags_that_its_commands_lack(loader, name, content, remedy):
    with pytest.raises(InputError, match=remedy) as refusal:
        read_id_list(loader.db, loader.write(content, name), loader.contract)
    assert "--" not in str(refusal.value)


def test_a_blank_header_line_is_not_called_an_empty_sheet(loader):
    content = workbook({"Base": [["id", "fee"], ["1", 10]]})
    loader.set(reading={"header_line": 5}).refuses("no column names on line 5", content, "2026-03.xlsx")


@pytest.mark.parametrize(("day", "can_be_cut_off"), [("1900-01-01", False), ("9999-12-31", True)])
def test_through_is_suggested_only_for_outliers_that_it_leaves_out(store, day, can_be_cut_off):
    events = f"id,time\nz,{day}" + "\na,2026-03-02" * 30
    with pytest.raises(InputError, match=f"1 event lies .* on {day}") as refusal:
        store.load_events("buys", events)
    assert ("--through" in str(refusal.value)) == can_be_cut_off
    if can_be_cut_off:
        assert store.load_events("buys", events, "2026-03-31").through == date(2026, 3, 31)


def test_a_chinese_warning_has_no_english_place_or_type(loader):
    loader.column([*map(str, range(20)), "oops"])
    worded = loader.notices()["unparsed_cell", "x"].worded("zh")
    assert "不是数值" in worded and "第 22 行" in worded
