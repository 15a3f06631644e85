import json
import os
import threading
from datetime import datetime

import pytest
from pydantic import ValidationError

from c45core.workspace.inbox import MOVES, FileKind, archive, finish_moves, list_inbox, wait_until_copied
from c45core.workspace.settings import ScheduleSettings


def drop(inbox, *names):
    for name in names:
        (inbox / name).parent.mkdir(parents=True, exist_ok=True)
        (inbox / name).write_text("id\n1\n")
    return [inbox / name for name in names]


@pytest.mark.parametrize(
    ("timezone", "scheduled", "expected"),
    [
        ("UTC", "2026-01-02T06:00Z", "2025-12"),
        ("Asia/Shanghai", "2026-01-31T22:00Z", "2026-01"),
        ("America/Los_Angeles", "2026-04-01T03:00Z", "2026-02"),
        ("UTC", "2028-03-31T23:59Z", "2028-02"),
    ],
)
def test_a_run_expects_the_month_before_it_in_the_operators_zone(timezone, scheduled, expected):
    assert ScheduleSettings(timezone=timezone).expected_month(datetime.fromisoformat(scheduled)) == expected


def test_an_unknown_zone_is_refused():
    with pytest.raises(ValidationError, match="Give a time zone"):
        ScheduleSettings(timezone="Beijing")


def test_only_extracts_and_lists_count_as_arrivals(tmp_path):
    drop(tmp_path, "2026-01.csv", "2026-02/north.csv", "outcomes/2026-01.csv", "contacts/2026-01.csv")
    drop(tmp_path, ".2026-03.csv", "2026-03.csv.part", "~$2026-03.xlsx", "notes/plan.docx", "done/1/old.csv")
    assert [
        (arrival.path.relative_to(tmp_path).as_posix(), arrival.kind) for arrival in list_inbox(tmp_path)
    ] == [
        ("2026-01.csv", FileKind.extract),
        ("2026-02", FileKind.extract),
        ("contacts/2026-01.csv", FileKind.contacts),
        ("outcomes/2026-01.csv", FileKind.outcomes),
    ]


@pytest.mark.slow
def test_a_growing_file_is_not_settled_even_if_it_carries_an_old_date(tmp_path):
    whole, growing, _ = drop(tmp_path, "2026-01.csv", "2026-02.csv", "2026-03/north.csv")
    os.utime(growing, (0, 0))

    def copy_more():
        growing.write_text("id\n1\n2\n")
        os.utime(growing, (0, 0))
        drop(tmp_path, "2026-03/south.csv")

    sender = threading.Timer(0.7, copy_more)
    sender.start()
    settled = wait_until_copied(tmp_path, settle_seconds=2)
    sender.join()
    assert [arrival.path for arrival in list_inbox(tmp_path) if arrival in settled] == [whole]


def test_a_name_that_comes_every_month_overwrites_nothing(tmp_path):
    folders = {archive(tmp_path, drop(tmp_path, "extract.csv"), "done") for _ in range(2)}
    assert len(folders) == 2
    assert all((folder / "extract.csv").exists() for folder in folders)
    assert list_inbox(tmp_path) == []


def test_a_part_that_a_crash_left_behind_follows_the_others(tmp_path):
    drop(tmp_path, "done/1/north.csv", "south.csv")
    (tmp_path / MOVES).write_text(json.dumps({name: f"done/1/{name}" for name in ("north.csv", "south.csv")}))
    finish_moves(tmp_path)
    assert sorted(path.name for path in tmp_path.rglob("*.*")) == ["north.csv", "south.csv"]
    assert list_inbox(tmp_path) == []


def test_partition_folders_and_every_kind_of_table_arrive(tmp_path):
    drop(tmp_path, "year=2026/month=03/region=North/000000_0", "2026-04 a.csv.bz2", "2026-04 b.xls")
    drop(tmp_path, "events/topups/dt=2026-03-01/hour=0/a.parquet", "events/topups/_delta_log/0.json")
    assert [arrival.path.name for arrival in list_inbox(tmp_path)] == [
        "dt=2026-03-01",
        "2026-04 a.csv.bz2",
        "2026-04 b.xls",
        "year=2026",
    ]
