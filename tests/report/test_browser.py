"""The page as headless Chromium lays it out, wide and narrow, in both languages."""

import html
import json
import re
import subprocess
from base64 import b64encode
from dataclasses import replace
from hashlib import sha256
from itertools import product

import pytest

from c45core.report.page import render_report
from flows.tracking.run_contents import with_working_links
from tests.chromium import chromium_command, open_tab
from tests.commands import eventually
from tests.report.conftest import CALLS, PLAN, RISKY_PLAN
from tests.tree.built_trees import random_tree

pytestmark = pytest.mark.slow

VIEWS = list(product(["months", "large tree"], ["en", "zh"], [1280, 360]))
# Each view is a frame, because Chromium's window has a least width. Everything is opened before measuring.
MEASURE = """
const measure = frame => {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  all("details").forEach(details => details.open = true);
  const spills = element => element.scrollWidth > element.clientWidth + 1;
  const cards = all(".card").map(card => card.getBoundingClientRect());
  const touch = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return {
    text: page.body.innerText,
    spilling: all("html, section, .card, .verdict, .row, #tree .scroll")
      .filter(spills).map(e => e.className),
    overlaps: cards.filter(a => cards.some(b => a !== b && touch(a, b))).length,
    cards: cards.length,
    top_ends: page.querySelector("#top").getBoundingClientRect().bottom,
    leaves: all(".outline div.row:not(.head)").length,
    smallest: Math.min(...all("body *").map(e => parseFloat(getComputedStyle(e).fontSize))),
    charts: all("svg").map(chart => chart.getBoundingClientRect().width),
    sections: all("main > section, .fold").length,
    foreign: all("script, img, [onclick], body style").length,
    broken_links: all("a").filter(link => !page.querySelector(link.getAttribute("href"))).length,
  };
};
const results = () => [...document.querySelectorAll("iframe")].map(measure);
onload = () => document.body.textContent = JSON.stringify(results());
"""
LARGE_TREE = random_tree(0, 135, deepen=0.1)


@pytest.fixture(scope="module")
def seen(months, tmp_path_factory):
    data = months["2026-04"]
    large = replace(
        data,
        model=replace(data.model, tree=LARGE_TREE, rule_counts=None),
        forecast=replace(data.forecast, by_leaf={}),
    )
    frames = [
        f'<iframe width="{width}" height="800" srcdoc="{html.escape(page)}"></iframe>'
        for name, language, width in VIEWS
        for page in [render_report(data if name == "months" else large, language)]
    ]
    folder = tmp_path_factory.mktemp("browser")
    views = folder / "views.html"
    views.write_text(f'<meta charset="utf-8"><script>{MEASURE}</script>{"".join(frames)}', encoding="utf-8")
    command = [*chromium_command(folder / "profile"), "--dump-dom", views.as_uri()]
    dom = subprocess.run(command, capture_output=True, check=True, encoding="utf-8", timeout=180).stdout
    return dict(zip(VIEWS, json.loads(html.unescape(re.search("<body>(.*)</body>", dom)[1])), strict=True))


@pytest.mark.parametrize("view", VIEWS, ids=str)
def test_everything_fits_and_can_be_read(seen, view):
    page = seen[view]
    assert page["sections"] >= 13
    assert page["spilling"] == []
    assert page["cards"] > 3
    assert page["overlaps"] == page["broken_links"] == 0
    assert page["smallest"] >= 11
    assert len(page["charts"]) == 9
    assert min(page["charts"]) > 280


@pytest.mark.parametrize("view", VIEWS[:4], ids=str)
def test_markup_and_chinese_in_names_and_values_stay_text(seen, view):
    assert seen[view]["foreign"] == 0
    for text in (CALLS, PLAN, RISKY_PLAN, "<b>constant</b>"):
        assert text in seen[view]["text"]


def test_every_leaf_of_a_large_tree_can_be_reached(seen):
    reached = sum(not LARGE_TREE.nodes[leaf].is_empty for leaf in LARGE_TREE.leaves)
    assert seen["large tree", "en", 360]["leaves"] == reached >= 150


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_top_fits_one_screen(seen, language):
    assert seen["months", language, 1280]["top_ends"] <= 800


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with open_tab(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


def show(tab, path, page):
    path.write_text(page, encoding="utf-8")
    tab.call("Page.navigate", url=path.as_uri())
    eventually(lambda: tab.value("location + document.readyState") == f"{path.as_uri()}complete", every=0.02)


def test_folded_sections_keep_the_page_short_yet_are_printed_and_opened_by_links(tab, months, tmp_path):
    def visible():
        sections = "[...document.querySelectorAll('section')]"
        return set(tab.value(f"{sections}.filter(each => each.checkVisibility()).map(each => each.id)"))

    tab.resize(1280)
    show(tab, tmp_path / "report.html", render_report(months["2026-04"], "en"))
    without_lifetime = "document.body.offsetHeight - document.querySelector('#lifetime').offsetHeight"
    assert tab.value(without_lifetime) < 3600
    assert "top" in visible() and not {"drift", "quality", "tree"} & visible()

    tab.call("Emulation.setEmulatedMedia", media="print")
    assert len(visible()) == tab.value("document.querySelectorAll('section').length")
    tab.call("Emulation.setEmulatedMedia", media="")

    tab.value("document.querySelector('.cautions a[href=\"#drift\"]').click()")
    eventually(lambda: "drift" in visible(), every=0.02)
    assert "tree" not in visible()


def test_a_link_opens_a_fold_in_a_frame_like_that_of_mlflow(tab, months, tmp_path):
    """A sandboxed frame cannot be read from outside, so a second script clicks and reports back."""
    click = """
        document.querySelector('.cautions a[href="#drift"]').click();
        parent.postMessage([document.getElementById("drift").checkVisibility(), scrollY > 800], "*");
    """
    checksum = b64encode(sha256(click.encode()).digest()).decode()
    page = with_working_links(render_report(months["2026-04"], "en"))
    page = page.replace("script-src", f"script-src 'sha256-{checksum}'") + f"<script>{click}</script>"
    viewer = '<meta charset="utf-8"><script>onmessage = event => window.seen = event.data</script>'
    frame = f'<iframe sandbox="allow-scripts" width="900" height="600" srcdoc="{html.escape(page)}"></iframe>'
    show(tab, tmp_path / "viewer.html", viewer + frame)
    assert eventually(lambda: tab.value("window.seen"), every=0.02) == [True, True]
