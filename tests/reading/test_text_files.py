import gzip

import pytest

CLEAN = 'id,plan,fee,churn\n007,"Talk, Text",29.85,Yes\n008,Kid\'s,,No\n009,套餐,5,No\n'
TABLE = {
    "id": ["007", "008", "009"],
    "label": [1, 0, 0],
    "plan": ["Talk, Text", "Kid's", "套餐"],
    "fee": [29.85, None, 5],
}
HEADER, BODY = CLEAN.split("\n", 1)


def delimited(delimiter):
    return CLEAN.replace(",", delimiter).replace(f"Talk{delimiter} ", "Talk, ")


FORMS = {
    "clean": CLEAN,
    "semicolons": delimited(";"),
    "tabs": delimited("\t"),
    "pipes": delimited("|"),
    "space after the delimiter": delimited(", "),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no final line end": CLEAN.rstrip(),
    "bom": "\ufeff" + CLEAN,
    "bom before a quote": '\ufeff"id"' + CLEAN[2:],
    "title": "Subscribers, March\n\n" + CLEAN,
    "title as Excel pads it": "Subscribers,,,\n,,,\n" + CLEAN,
    "export details": "Exported,2026-04-02\nLabel,churn\n" + CLEAN,
    "sep line": "sep=;\n" + delimited(";"),
    "empty rows": CLEAN.replace("\n008", "\n\n   \n,,,\n008") + ",,,\n\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "delimiter after each row only": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "delimiter after the header only": HEADER + ",\n" + BODY,
    "spaces around cells": CLEAN.replace("007", " 007 ")
    .replace("套餐", "\u3000套餐\xa0")
    .replace(",5,", ", 5\t,"),
    "letter case": CLEAN.replace("id,", " ID ,").replace("churn", "CHURN").replace("Yes", "yes"),
    "repeated header": CLEAN.replace("009", HEADER + "\n009"),
    "rule below the header": HEADER + "\n---,----,---,-----\n" + BODY,
    "ids guarded for Excel": CLEAN.replace("007", '"=""007"""'),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(loader, form):
    assert loader.set(label="churn").read(FORMS[form]) == TABLE
    assert loader.last.warnings == []


@pytest.mark.parametrize("footer", ["Total,,34.85,", "合计,,,", "(3 rows affected)", "3 rows selected."])
def test_a_footer_is_skipped_and_reported(loader, footer):
    assert loader.set(label="churn").read(CLEAN + footer + "\n") == TABLE
    assert ("totals_row" if footer.endswith(",") else "footer_line", None) in loader.notices()


def test_a_value_that_reads_like_a_total_stays(loader):
    assert loader.read("plan,id\nTotal,1\nBasic,2\nTotal,3\n")["id"] == ["1", "2", "3"]


def test_the_header_is_found_with_no_column_named(loader):
    table = loader.set(id=None).read("Report\n\nplan;fee\nA;1,5\nB;2,5\n")
    assert table == {"id": ["1", "2"], "label": [None, None], "plan": ["A", "B"], "fee": [1.5, 2.5]}
    assert not loader.last.loads[0].snapshot.has_ids


def test_header_line_and_delimiter_can_be_set(loader):
    loader.set(id=None, reading={"header_line": 2, "delimiter": "^"})
    assert loader.read("a^b\nplan^fee\nA,1^2\n")["plan"] == ["A,1"]


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16", "utf-16-be"])
def test_other_encodings_need_the_setting(loader, encoding):
    loader.set(label="churn")
    loader.refuses("--encoding.*gb18030.*cp1252", CLEAN.encode(encoding))
    assert loader.set(reading={"encoding": encoding}).read(CLEAN.encode(encoding)) == TABLE


def test_a_bad_byte_late_in_the_file_is_found(loader):
    text = "id,plan\n" + "".join(f"{number},A\n" for number in range(700_000)) + "x,€\n"
    loader.refuses("--encoding", text.encode("cp1252"))


def test_a_late_zero_and_fraction_are_kept(loader):
    table = loader.read("id,amount\n" + "".join(f"{n},{n % 90}\n" for n in range(30_000)) + "0771234,10.6\n")
    assert (table["id"][-1], table["amount"][-1]) == ("0771234", 10.6)


def test_rows_wider_than_the_header_are_refused_at_their_line(loader):
    text = "id,a\n1,x\n2,y\n3,x,z\n4,y,z\n5,x,z\n"
    loader.refuses("line 4: 3 fields", text)
    loader.set(id=None).refuses("line 4: 3 fields", text)


def test_a_late_quoted_cell_loads(loader):
    text = "id,note\n" + "".join(f"a{n},plain\n" for n in range(30_000)) + '9,"5"" screen, cracked"\n'
    assert loader.read(text)["note"][-1] == '5" screen, cracked'


def test_line_breaks_and_bare_quotes_inside_cells(loader):
    assert loader.read('id,a,b\n1,"two\r\nlines",x\n2,5" screen,y\n')["a"] == ["two\nlines", '5" screen']


def test_line_numbers_count_titles_and_empty_lines(loader):
    loader.refuses("line 4 and 2026-03.csv, line 8\\.", "Title\n\nid,a,b\n1,x,y\n\n  \n2,x,y\n1,x,y\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("id,a\n", "no rows"),
        ("id,a", "no rows"),
        ("id,a,b\n1,x,y\n2,x", "line 3: 2 fields"),
        ("id,a,b\n1,x,y\n2", "line 3: 1 field "),
        ('id,a,b\n1,x,"y\n2,x,y\n3,x,y\n', "line 2: a quote opens"),
        ('id,a,b\n1,"x,y\n2,x,y\n3,x",y\n4,x,y\n', "line 2: a quote opens"),
        ("id,Fee,fee\n1,2,3\n", "columns 2 and 3 have the same name"),
        ("ident,a\n1,x\n", "no column 'id'.*--id"),
        ("ids,a\n1,x\n", "Did you mean 'ids'"),
    ],
)
def test_faulty_files_are_refused(loader, text, message):
    loader.refuses(message, text)


def test_a_message_quotes_cells_only_in_its_note(loader):
    for text in ("id,a\nsecret,1\nsecret,2\n", "id,a\n1,2\nsecret,1,2\n"):
        error = loader.refuses("line", text)
        assert "secret" not in str(error)
        assert "secret" in error.__notes__[0]


def test_limits(loader):
    loader.refuses("limit is 2,000", ",".join(f"c{n}" for n in range(2_001)) + "\n")
    loader.refuses("line 2, column 2.*limit for a cell is 100,000", "id,a\n1," + "x" * 100_001 + "\n")
    loader.refuses("beyond the limit", "id,a\n1," + "x" * 5_000_000)
    rows = "".join(f"{n},a\n" for n in range(200))
    loader.refuses("beyond the limit", f'id,a\n{rows}x,"' + "x\n" * 10_000_000)
    bomb = gzip.compress(b"id,a\n") + gzip.compress((b"1," + b"x" * 1021 + b"\n") * 2**14) * 500
    loader.refuses("200 times its size", bomb, "2026-03.csv.gz")
