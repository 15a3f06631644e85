"""Seeded tables, written in a random mix of the forms that operators use, read back the same."""

import csv
import gzip
import io
import random
from datetime import date, timedelta

import pandas as pd
import pytest

from c45core.attributes.frames import frame_table
from c45core.attributes.inputs import Inputs
from c45core.engine.database import ROWS
from c45core.errors import InputError
from tests.reading.test_sources import parquet, workbook, zipped

PLANS = ["Talk, Text", "Kid's", '5" screen', "a;b|c", "套餐", "Zürich", "=1+1", "two\nlines", "None"]
END = date(2026, 3, 31)


def random_table(rng):
    def column(make):
        return [None if rng.random() < 0.15 else make() for _ in range(rows)]

    rows = rng.randint(5, 40)
    id_form = rng.choice(["{:07d}", "8986001234567890{:04d}", "{}E3", "+86138{:08d}"])
    table = {
        "id": [id_form.format(number) for number in rng.sample(range(1, 9999), rows)],
        "label": [1, 0, *column(lambda: rng.randint(0, 1))[2:]],
        "plan": ["Basic", *column(lambda: rng.choice(PLANS))[1:]],
        "calls": [3, *column(lambda: rng.randint(0, 20_000))[1:]],
        "fee": [0.25, *column(lambda: rng.randint(-(10**6), 10**9) / 100)[1:]],
        "share": [0.5, *column(lambda: rng.randint(0, 1000) / 1000)[1:]],
        "joined": [10, *column(lambda: rng.randint(-400, 9000))[1:]],
    }
    return table


def typed_columns(table):
    columns = {name: values for name, values in table.items() if name != "label"}
    joined = [None if days is None else END - timedelta(days) for days in table["joined"]]
    return columns | {"churn": table["label"], "joined": joined}


def written_rows(table, rng):
    point, thousands = rng.choice([(".", ""), (".", ","), (",", ""), (",", "."), (",", "\xa0")])
    money, dates = (
        rng.choice(["{}", "€{}", "{} 元"]),
        rng.choice(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%Y%m%d"]),
    )
    labels = rng.choice([("No", "Yes"), ("0", "1"), ("False.", "True."), ("否", "是")])
    missing, padding = rng.choice(["", " ", "NA", "NULL", "#N/A"]), rng.choice(["{}", " {} ", "{}\xa0"])

    def number(value, decimals):
        return f"{value:,.{decimals}f}".translate(str.maketrans({",": thousands, ".": point}))

    forms = {
        "churn": lambda label: rng.choice([str, str.upper])(labels[label]),
        "calls": lambda calls: number(calls, 0),
        "fee": lambda fee: money.format(number(fee, 2)),
        "share": lambda share: number(share * 100, 1) + "%",
        "joined": lambda day: day.strftime(dates),
    }
    columns = [
        [name, *(missing if cell is None else padding.format(forms.get(name, str)(cell)) for cell in cells)]
        for name, cells in typed_columns(table).items()
    ]
    rng.shuffle(columns)
    if rng.random() < 0.3:
        columns.insert(rng.randint(0, len(columns)), [""] * len(columns[0]))
    rows = [list(row) for row in zip(*columns, strict=True)]
    rows.insert(rng.randint(1, len(rows)), rng.choice([[], [""] * len(columns)]))
    return rng.choice([[], [["Subscribers, March"], []]]) + rows


def as_csv(rows, rng):
    text = io.StringIO()
    quoting, line_end = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n"])
    csv.writer(text, delimiter=rng.choice(",;\t|"), quoting=quoting, lineterminator=line_end).writerows(rows)
    return text.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_text_forms(loader, seed):
    rng = random.Random(seed)
    table = random_table(rng)
    encoding = rng.choice(["utf-8", "utf-8-sig", "gb18030", "utf-16"])
    content = as_csv(written_rows(table, rng), rng).encode(encoding)
    suffix, content = rng.choice(
        [("csv", content), ("csv.gz", gzip.compress(content)), ("zip", zipped({"a.csv": content}))]
    )
    loader.set(label="churn", reading={"encoding": encoding.removesuffix("-sig")})
    assert loader.read(content, f"2026-03.{suffix}") == table


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_every_kind_of_file_has_the_same_fingerprint(loader, seed):
    rng = random.Random(seed)
    table = random_table(rng)
    table["plan"] = [plan and plan.lstrip("=") for plan in table["plan"]]  # The test's workbook would run it.
    columns, rows = typed_columns(table), written_rows(table, rng)
    files = {
        "2026-01.csv": as_csv(rows, rng),
        "2026-02.xlsx": workbook({"Data": [list(columns), *zip(*columns.values(), strict=True)]}),
        "2026-03.xlsx": workbook({"Data": rows}),
        "2026-04.parquet": parquet(columns),
    }
    loader.set(label="churn")
    snapshots = [loader.load(content, name).loads[0].snapshot for name, content in files.items()]
    assert len({(one.fingerprint, one.label_fingerprint) for one in snapshots}) == 1


def framed(loader, frame, names, month="2026-03"):
    inputs = Inputs(loader.contract, tuple(names))
    with frame_table(loader.db, frame, inputs, month) as served:
        rows = loader.db.fetch(ROWS, table=served, order="position")
    return {column.name: rows[column.source].to_pylist() for column in inputs.attributes}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_a_frame_gives_the_batchs_values(loader, seed):
    rng = random.Random(seed)
    table = random_table(rng)
    rows = written_rows(table, rng)
    loader.set(label="churn").load(as_csv(rows, rng))
    header, *cells = [row for row in rows if len(row) > 1 and any(row)]
    names = list(loader.contract.columns)
    typed = pd.DataFrame(typed_columns(table))
    raw = pd.DataFrame(cells, columns=[name.upper() for name in header])
    for frame in (raw, typed, typed.astype(object), typed.convert_dtypes()):
        assert framed(loader, frame, names) == {name: table[name] for name in names}


def test_codes_and_flags_are_the_same_category_whatever_their_type(loader):
    batch = loader.set(columns={"area": "category"}).read("id,area,flag\n1,415,TRUE\n2,,False\n")
    frame = pd.DataFrame({"area": [415, None], "flag": [True, False]}, index=[7, 3])
    for variant in (frame, frame.astype("category"), frame.astype(str)):
        assert framed(loader, variant, ["area", "flag"]) == {"area": batch["area"], "flag": batch["flag"]}
    assert framed(loader, frame[:0], ["area"]) == {"area": []}


def test_a_frame_that_cannot_be_read_is_refused(loader):
    loader.load("id,fee,joined\n1,2,2026-01-05\n")
    frame = pd.DataFrame({"joined": ["03/04/2026"]})
    for names, month, message in [
        (["fee"], None, "lack.*fee"),
        (["joined"], None, "`month`"),
        (["joined"], "2026-03", "Write them as 2026-03-31"),
    ]:
        with pytest.raises(InputError, match=message):
            framed(loader, frame, names, month)
