"""The quick test for plain numbers must never pass a cell that SQL's cast would misread."""

import random
import re

import pyarrow as pa
import pytest

from c45core.reading.parts import GROUP_ROWS, copy_part
from c45core.reading.plain_numbers import MISSING, PlainCounts, count_plain
from c45core.reading.sources import origins_of
from c45core.warehouse.contract import Contract

PLAIN = ["0", "-7", "12.5", "1.234", "-0.001", "202603", "19991231", "20.125", "1e+05", "123456789012345"]
OTHER = [
    "007",
    "1,5",
    "1,234",
    ",",
    "5,",
    "+3",
    "1.",
    ".5",
    "1 ",
    "1\n",
    "١٢",
    "N",
    "\\",
    "inf",
    "1" * 16,
    "-",
]


def counted(cells):
    return count_plain(pa.table({"c0": pa.array(cells, pa.string())}), {"c0": PlainCounts()}).get("c0")


def test_the_counts_equal_those_of_one_cell_at_a_time():
    draw = random.Random(0)
    for size in [*range(6), *range(50)]:
        cells = draw.choices([*PLAIN, *MISSING, None], k=size)
        numbers = [cell for cell in cells if cell in PLAIN]
        assert counted(cells) == PlainCounts(
            cells=len(numbers),
            dotted=sum("." in cell for cell in numbers),
            three_decimals=sum(bool(re.search(r"\....$", cell)) for cell in numbers),
            date_like=sum(len(cell) in (6, 8) and "19" <= cell <= "21" for cell in numbers),
        )


@pytest.mark.parametrize("other", OTHER)
def test_one_other_cell_anywhere_takes_the_careful_path(other):
    for cells in ([other], [other, *PLAIN], [*PLAIN, other], ["", other, None, "1"]):
        assert counted(cells) is None


def test_a_late_cell_counts_as_much_as_an_early_one(tmp_path):
    rows = [f"{row},{row}.5,{row}" for row in range(GROUP_ROWS + 10)]
    rows[-5] = "007,1.5,1"
    rows[3] = '3,3.5,"1,5"'
    (file := tmp_path / "extract.csv").write_text("\n".join(["late,fine,early", *rows]))
    [origin] = origins_of(file)
    part = copy_part(origin, Contract().read_hints, tmp_path / "part.parquet")
    assert list(part.plain) == [part.fields["fine"]]
    assert part.plain[part.fields["fine"]].cells == len(rows)
