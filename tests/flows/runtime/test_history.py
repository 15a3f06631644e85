"""What a user of Prefect's pages finds there."""

import pickle

import pytest

from c45core.errors import InputError
from c45core.wording import Message
from flows.display.errors import full_text, redacted
from flows.display.summary import Summary
from tests.flows.history import artifact_of, logs_of, newest_run


@pytest.mark.slow
def test_a_run_is_named_by_its_month_and_tells_its_steps(after_january):
    churn = after_january.with_prefect()
    printed = churn("run", "2026-03.csv")
    runs = {flow: newest_run(churn, flow) for flow in ("monthly", "ingest", "score")}
    assert [run["name"] for run in runs.values()] == [f"{flow} 2026-03" for flow in runs]

    lines = logs_of(churn, runs["monthly"])
    starts = [
        "Loading the extract",
        "Data: 2026-03: 1,500",
        "Scoring",
        "Scored: 2026-03",
        "List:",
        "Writing the r",
    ]
    told = [start for line in lines for start in starts if line.startswith(start)]
    assert told == starts and lines.count("Finished in state Completed()") == 1
    assert printed.stderr.count("Loading the extract") == 1 and "Scored" not in printed.stderr
    assert artifact_of(churn, runs["monthly"])["description"].startswith(
        "Summary of monthly 2026-03: List, Scored, Data"
    )


def test_the_error_that_prefect_stores_quotes_no_cell():
    recorded = redacted(InputError("text", text="Line 3 is wrong.", quotation="It holds 'QZXJ'."))
    assert "QZXJ" in full_text(recorded)
    assert b"QZXJ" not in (stored := pickle.dumps(recorded))
    assert full_text(pickle.loads(stored)) == "Line 3 is wrong."


def test_commands_are_code_and_all_else_is_text():
    note, step = (
        Message("text", {"text": text}) for text in ("'a_*b`' is odd.", "Try `churn run --a_b` <now>.")
    )
    assert Summary(notes=[note], next_steps=[step]).to_markdown().splitlines() == [
        r"- **Note:** 'a\_\*b\`' is odd.",
        r"- **Next:** Try `churn run --a_b` \<now\>.",
    ]
