"""The pages as an analyst uses them, wide and narrow, in both languages."""

import json

import pytest

from tests.chromium import open_tab
from tests.flows.pages.visitor import refuse, set_language, visiting
from tests.workspace.awkward import CALLS, ID, ODD_ID, OFFER

pytestmark = pytest.mark.slow

MEASURE = """(() => {
  const all = selector => [...document.querySelectorAll(selector)];
  return {
    text: document.body.innerText,
    language: document.documentElement.lang,
    spilling: all("html, section, .tile, .scroll").filter(e => e.scrollWidth > e.clientWidth + 1).length,
    foreign: all("script, img, u, body style, .chip i").length,
    loaded: performance.getEntriesByType("resource").length,
  };
})()"""


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with open_tab(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


def click(tab, selector):
    tab.follow(f"document.querySelector({json.dumps(selector)}).click()")


def submit(tab, name, text):
    field = f"document.getElementsByName({json.dumps(name)})[0]"
    tab.follow(f"{field}.value = {json.dumps(text)}; {field}.form.requestSubmit()")


@pytest.mark.parametrize("width", [1280, 360])
@pytest.mark.parametrize("language", ["en", "zh"])
def test_from_the_reports_link_to_a_subscriber_everything_fits_and_stays_text(tab, awkward, language, width):
    def seen():
        page = tab.value(MEASURE)
        assert (page["spilling"], page["foreign"], page["loaded"]) == (0, 0, 0), page["text"]
        assert page["language"].startswith(language)
        return page["text"]

    set_language(awkward, language)
    refuse(awkward, "<img src=x>.csv", f"The id is '{ODD_ID}'.")
    tab.resize(width)
    with visiting(awkward) as visitor:
        tab.log_in(visitor.address, None)
        tab.open(f"{visitor.address}/list?month=2026-03")
        assert "personal data" in (locked := tab.value("document.body.innerText")) and OFFER not in locked
        tab.log_in(visitor.address, visitor.credential)
        tab.follow("location.reload()")
        assert tab.value("location.search") == "?month=2026-03"

        tab.open(f"{visitor.address}/report?month=2026-03")
        click(tab, "#now a[href^='/list']")
        first = seen()
        assert OFFER in first and CALLS in first and (ID in first or width < 720)
        click(tab, "[rel=next]")
        assert seen() != first
        submit(tab, "by.region", "North")
        assert "North" in (north := seen()) and "South" not in tab.value(
            "document.querySelector('table').innerText"
        )
        click(tab, "th a[href*='sort=rank']")
        assert seen() != north and "by.region=North" in tab.value("location.search")
        click(tab, "a[href^='/control']")
        assert OFFER not in seen()
        submit(tab, "id", "unbroken")
        assert ODD_ID in seen()
        click(tab, "a.id")
        assert ODD_ID in (text := seen()) and CALLS in text
        click(tab, "nav a")
        assert "<img src=x>.csv" in seen()
        click(tab, "a[href='/month?month=2026-02']")
        seen()
        click(tab, "a[href='/list?month=2026-02']")
        assert OFFER in seen()
