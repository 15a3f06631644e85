"""The commands of the README and the tutorial run, and print what those pages show."""

import re

import pytest

from tests.docs.transcripts import COMMAND, PAGES, ROOT, with_current_output

SCREEN_LINES = 24


def without_numbers(text):
    """Another processor may give a slightly different model, and so other numbers and other top rows."""
    outputs = [
        match["output"] if match["command"].startswith("churn") else match["output"].partition("\n")[0]
        for match in COMMAND.finditer(text)
    ]
    return [re.sub(r"[-+]?\d[\d,.]*", "#", output).split() for output in outputs]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_a_page_shows_what_its_commands_print(churn, page):
    shown, printed = (ROOT / page).read_text(encoding="utf-8"), with_current_output(page, churn)
    assert without_numbers(shown)
    assert without_numbers(printed) == without_numbers(shown), "Run `python -m tests.docs.transcripts`."
    assert max(match["output"].count("\n") for match in COMMAND.finditer(printed)) <= SCREEN_LINES
