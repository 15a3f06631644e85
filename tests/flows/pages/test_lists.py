"""Filtering, sorting and downloading a list. Each part is recounted from the list's file and the extract."""

import html
import io
import re

import pandas as pd
import pytest

from tests.flows.pages.changes import changing, list_month
from tests.flows.pages.visitor import issued
from tests.stored_months import unlabelled
from tests.workspace.awkward import CALLS, ID, OFFER, ROWS, TARGETS, extract

pytestmark = pytest.mark.slow
TEAM, ODD_TEAM = "team '; --", "=cmd|' or 1=1 --"


def part(visitor, **query):
    return pd.read_csv(io.BytesIO(visitor.get("/part", **query).data), dtype=str)


def menus(visitor, **query):
    """Return the text of each option, by the name of its menu."""
    page = visitor.get("/list", **query).data.decode()
    return {
        html.unescape(name): [*map(html.unescape, re.findall("<option[^>]*>(.*?)</option>", options))]
        for name, options in re.findall(r'(?s)<select name="([^"]*)"(.*?)</select>', page)
    }


@pytest.fixture
def april(root):
    """April's extract has columns that the model has never seen: a team, with blanks, and email addresses."""
    frame = unlabelled(extract(4)).assign(email=[f"person{row}@example.com" for row in range(ROWS)])
    frame[TEAM] = [("Red", ODD_TEAM, None)[row % 3] for row in range(ROWS)]
    with changing(root) as store:
        store.contract = store.contract.with_columns(
            store.contract.columns | {TEAM: "category", "email": "category"}
        )
        store.load("2026-04", frame)
        list_month(store, root, "2026-04", offers={OFFER: {}, "=gift": {"text": "A free month"}}, include=[])
    return issued(root, "targets", "2026-04"), frame.set_index(ID)


def test_a_part_has_the_files_rows_that_match_every_filter(visitor, root, april):
    targets, frame = april
    team, region = (targets[ID].map(frame[name]) for name in (TEAM, "region"))
    is_gift = targets.offer == "'=gift"
    names_calls = (
        targets.filter(like="reason_").apply(lambda texts: texts.str.contains("投诉", na=False)).any(axis=1)
    )
    for query, matches in (
        ({"offer": "=gift", "by.region": ""}, is_gift),
        ({f"by.{TEAM}": ODD_TEAM, "offer": "=gift"}, (team == ODD_TEAM) & is_gift),
        ({f"by.{TEAM}": "(blank)", "by.region": "North"}, team.isna() & (region == "North")),
        ({"reason": CALLS}, names_calls),
        ({"words": "<I>投诉"}, names_calls),
    ):
        expected = targets[matches].reset_index(drop=True)
        assert 0 < len(expected) < TARGETS or "offer" not in query
        assert part(visitor, **query).equals(expected)
        assert visitor.ids("/list", **query) == expected[ID][:50].tolist()
        assert f"{len(expected)} of {TARGETS} targets match" in visitor.text("/list", **query)
    assert visitor.get("/part").data == (root / "out/2026-04/targets.csv").read_bytes()
    assert "A free month" in visitor.text("/list")

    # A menu counts the rows that each choice would leave, given the other filters.
    shown = menus(visitor, offer="=gift")
    assert shown["offer"][1:] == [f"{OFFER} ({(~is_gift).sum()})", f"=gift ({is_gift.sum()})"]
    assert f"North ({(is_gift & (region == 'North')).sum()})" in shown["by.region"]

    workbook = io.BytesIO(visitor.get("/part", offer="=gift", format="xlsx").data)
    sheet = pd.read_excel(workbook, engine="calamine", dtype=str)
    assert [*sheet] == [*targets] and sheet[ID].tolist() == targets[ID][is_gift].tolist()
    assert set(sheet.offer) == {"=gift"}


@pytest.mark.usefixtures("april")
def test_personal_and_ignored_columns_are_neither_offered_nor_accepted(visitor):
    assert {name for name in menus(visitor) if name.startswith("by.")} == {"by.region", f"by.{TEAM}"}
    assert b"email" not in visitor.get("/list").data
    for query in ({"by.email": "person1@example.com"}, {"by.note": "x"}, {'by.x"--': "x"}, {"sort": "email"}):
        assert visitor.get("/list", **query).status == visitor.get("/part", **query).status == 400
    assert visitor.get("/control", offer=OFFER).status == 400
    assert visitor.get("/part", format="../x").status == visitor.get("/list", month="'\0").status == 404
    for text in ("' or true --", "%", "\0"):
        assert f"0 of {TARGETS} targets match" in visitor.text("/list", words=text, offer=text)
    assert part(visitor, offer="none").empty


def test_a_large_month_has_the_same_filters_without_counts(visitor, april, monkeypatch):
    monkeypatch.setattr("c45core.workspace.list_filters.MAX_COUNTED_CELLS", 0)
    targets, frame = april
    north = (targets[ID].map(frame.region) == "North").sum()
    shown = menus(visitor, **{"by.region": "North"})
    assert shown[f"by.{TEAM}"] == ["All", "(blank)", ODD_TEAM, "Red"]
    assert f"North ({north})" in shown["by.region"]


def test_pages_and_downloads_follow_the_order_and_ties_keep_their_places(visitor, root):
    expected = issued(root, "targets").sort_values("region", ascending=False, kind="stable")[ID].tolist()
    query = {"sort": "region", "order": "desc"}
    assert [id for page in (1, 2, 3) for id in visitor.ids("/list", page=page, **query)] == expected
    assert part(visitor, **query)[ID].tolist() == expected
    assert b"sort=region&amp;order=desc&amp;page=2" in visitor.get("/list", **query).data


def test_a_past_list_shows_who_stayed(visitor, root):
    targets, frame = issued(root, "targets", "2026-02")[ID], extract(2)[2:]
    left = targets[targets.isin(frame[ID][frame.left == 1])].tolist()
    text = visitor.text("/list", month="2026-02")
    assert "do not call from it" in text and "do not call" not in visitor.text("/list")
    assert f"{TARGETS - len(left)} stayed" in text and f"and {len(left)} left" in text
    assert part(visitor, month="2026-02", outcome="left")[ID].tolist() == left
    called = set(targets) & set(extract(2)[ID][:3])
    assert set(visitor.ids("/list", month="2026-02", contacted="yes")) == called
