import pytest

from c45core.errors import InputError
from c45core.ingest.id_lists import read_id_list
from c45core.scores.writers import write_table
from tests import queries
from tests.reading.test_sources import parquet, workbook


def ids(loader, content, name="list.csv"):
    with read_id_list(loader.db, loader.write(content, name), loader.contract) as table:
        return [id for (id,) in queries.rows(loader.db, f"select id from {table} order by id")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id\n007\n12E3\n"),
        ("a.txt", "007\r\n 12E3 \r\n007\r\n"),
        ("a.csv", "\ufeff007\n12E3"),
        ("a.csv", "msisdn\n007\n12E3\n"),
        ("a.csv", "Do not contact\n\nID\n007\n12E3\n"),
        ("a.csv", "reason;ID\nasked;007\nno id;\nmoved;12E3\n"),
        ("a.xlsx", workbook({"List": [["007"], [], ["12E3"]]})),
        ("a.parquet", parquet({"column0": ["007", None, "12E3"]})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_forms_of_a_list(loader, name, content):
    assert ids(loader, content, name) == ["007", "12E3"]


def test_an_empty_id_drops_nobody_from_not_in(loader):
    with read_id_list(loader.db, loader.write('id\n1\n""\n \n'), loader.contract) as table:
        assert queries.rows(loader.db, f"select id from {table}") == [("1",)]
        assert queries.rows(loader.db, f"select '2' not in (select id from {table})") == [(True,)]


def test_short_lists(loader):
    assert ids(loader, "id\n") == []
    assert ids(loader.set(label="churn"), "id,churn\n1,Yes\n2,No\n") == ["1", "2"]
    assert ids(loader, "A1\n") == ["A1"]
    assert ids(loader, "ann\nbob\n") == ["ann", "bob"]


def test_our_own_csv_reads_back(loader):
    path = loader.folder / "targets.csv"
    write_table(loader.db, path, "select unnest(['=1', '+8613800000000', '''a']) as id, 1 as rank")
    assert ids(loader, path.read_bytes()) == ["'a", "+8613800000000", "=1"]


@pytest.mark.parametrize(
    ("text", "message"), [("a,b\n1,2\n", "no column 'id'"), ("id\n8.6E+12\n", "lost digits")]
)
def test_faulty_lists_are_refused(loader, text, message):
    with pytest.raises(InputError, match=message):
        ids(loader, text)
