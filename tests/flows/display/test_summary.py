"""What a run prints: the result first, no repeats, and advice that its reader can follow."""

import re

import pandas as pd
import pytest

from c45core.wording import Message
from flows.display.notes import group_repeats, with_prefect_advice
from flows.display.summary import Summary
from tests.extracts import DESCRIPTION, write_extract


def labels(printed):
    return [line.split()[0] for line in printed.splitlines() if line]


def test_the_list_comes_first_and_the_next_step_last(trained):
    printed = trained("run", "current.csv")
    assert (labels(printed.stdout)[0], labels(printed.stdout)[-1]) == ("List", "Next")
    assert (
        "churn contacts FILE" not in printed.stdout
    )  # An extract without a month has no campaign to record.
    assert "%" not in printed.stderr


@pytest.mark.slow
def test_two_years_in_one_file_take_a_few_lines(churn):
    month = pd.read_csv(write_extract(churn.folder / "one.csv", rows=60), dtype=str)
    names = [f"{2024 + index // 12}-{index % 12 + 1:02d}" for index in range(24)]
    panel = pd.concat(month.assign(month=name, fee=str(index)) for index, name in enumerate(names))
    panel.iloc[::60, panel.columns.get_loc(DESCRIPTION[3])] = ""
    panel.to_csv(churn.folder / "panel.csv", index=False)
    printed = churn("ingest", "panel.csv", *DESCRIPTION, "--month-column", "month").stdout
    assert "2024-01 to 2025-12: 24 extracts with 1,440 rows" in printed
    assert "23 more notes like this one, about 2024-01, 2024-02, …, 2025-11" in printed
    assert labels(printed).count("Data") == 2 and len(printed.splitlines()) <= 10


def test_only_notes_that_say_the_same_are_grouped():
    def left_out(column, reason):
        return Message("screening_left_out", {"column": column, "reason": Message("text", {"text": reason})})

    leak = Message("screening_left_out", {"column": "leak", "reason": Message("inbox_empty")})
    stored = [Message("text", {"text": text}) for text in "abc"]
    grouped = group_repeats([*(left_out(column, "why") for column in "xyz"), leak, *stored])
    assert grouped[1:] == [leak, *stored]
    assert "'z'" in str(grouped[0]) and str(grouped[0]).endswith("2 more notes like this one, about x, y.")


def test_json_keeps_every_note():
    notes = [Message("no_contacts", {"month": f"2026-0{month}"}) for month in range(1, 6)]
    assert Summary(notes=notes).to_json()["warnings"] == [*map(str, notes)]


def test_advice_in_prefect_names_the_deployment_or_the_parameter():
    advice = with_prefect_advice(str(Message("no_contacts", {"month": "2026-01"})), "prepaid")
    assert "`churn contacts FILE" in advice and advice.endswith("run the deployment `contacts/prepaid`.")
    assert with_prefect_advice("Pass `--date-format`.", "churn").endswith("the parameter `date_format`.")
    assert with_prefect_advice("`churn status` lists them.", "churn") == "`churn status` lists them."


def test_a_suggested_command_keeps_the_workspace(churn):
    assert "`churn demo --workspace 'my ws'`" in churn("status", "--workspace", "my ws").stdout
    assert "--label LABEL --workspace other`" in churn("--workspace", "other", "score", status=2).stderr


def test_a_chinese_workspace_gets_its_summary_and_its_refusals_in_chinese(trained):
    trained.edit("churn.yml", "language: en", "language: zh")
    printed = trained("run", "current.csv")
    refusals = [trained(*command, status=2).stderr for command in (["run", "absent.csv"], ["promote", "9"])]
    trained.edit("churn.yml", "window: 6", "window: many")
    refusals.append(trained("status", status=2).stderr)
    assert printed.stdout.startswith("名单") and all(text.startswith("错误：") for text in refusals)
    for text in (printed.stdout, printed.stderr, *refusals):
        assert not re.search(r" (the|of|and|is|to) ", text), text
