"""A subscriber's page leads with today's status, whichever month the address names."""

import html
import re

import pytest

from c45core.warehouse.contacts import store_contacts
from tests.flows.pages.changes import changing, list_month
from tests.flows.pages.visitor import issued
from tests.stored_months import unlabelled
from tests.workspace.awkward import CALLS, ID, OFFER, TARGETS, extract

pytestmark = pytest.mark.slow


def status(visitor, id, **query):
    """Return the text of the status, and whether anything on the page is green."""
    page = visitor.get("/subscriber", id=id, **query).data.decode().partition("<body>")[2]
    box = re.search(r'(?s)<section class="status.*?</section>', page)[0]
    text = " ".join(html.unescape(re.sub("<[^>]*>", " ", box)).split())
    return text, "status go" in page or "fewer_left" in page


def test_a_target_of_an_old_month_is_not_shown_as_a_target(visitor, root):
    old, now, control = (
        issued(root, name, month)[ID]
        for name, month in (("targets", "2026-02"), ("targets", "2026-03"), ("control", "2026-03"))
    )
    february = extract(2)[2:]
    leavers = set(february[ID][february.left == 1])
    called = set(extract(1)[:3].query("left == 0")[ID])
    text, is_green = status(visitor, now[2])
    assert is_green and f"“{OFFER}”" in text and f"Place 3 of {TARGETS}" in text
    for id, expected in (
        (min(set(old) & leavers), "Has left The outcomes of February 2026"),
        (min(set(old) & set(control)), "Do not contact: control group"),
        (min(called - leavers), "Not listed Cooling-off period"),
    ):
        text, is_green = status(visitor, id, month="2026-02")
        assert expected in text and not is_green
    assert b"badge fewer_left" not in visitor.get("/search", id="000", month="2026-02").data


def test_each_cause_is_named(visitor, root):
    old, control = issued(root, "targets")[ID], issued(root, "control")[ID]
    frame = unlabelled(extract(3)).set_index(ID)
    with changing(root) as store:
        gone = store.rows("select subscriber_id from known_leavers").subscriber_id
        others = frame.drop([*old, *control, *gone, *frame.index[:3]], errors="ignore").sort_values(CALLS)
        blocked, absent, ineligible, safe = others.index[:4]
        frame.loc[ineligible, "debt"] = -1
        frame.loc["new"] = frame.iloc[5]
        store.load("2026-04", frame.drop(absent).reset_index())
    assert "Not scored yet" in status(visitor, "new")[0]
    assert status(visitor, old[0]) == (status(visitor, "new")[0], False)
    assert "Not in this month's extract This subscriber was last seen in March" in status(visitor, absent)[0]

    (path := root / "blocked.csv").write_text(f"id\n{blocked}\n")
    with changing(root) as store:
        store.contract = store.contract.model_copy(update={"eligible": "debt >= 0"})
        list_month(store, root, "2026-04", horizon=2, size=3, do_not_contact=path)
        first, second = issued(root, "targets", "2026-04")[ID][:2]
        store_contacts(store.db, "2026-04", store.ids([first]))
        path.write_text(f"id\n{blocked}\n{second}\n")
        list_month(store, root, "2026-04", do_not_contact=path)
    for id, expected in {
        blocked: "on the do-not-contact list",
        ineligible: "does not meet the condition “debt >= 0”",
        old[0]: "was on the list of March 2026, whose outcomes are not due",
        control[0]: "control group of March 2026",
        first: "Already contacted",
        second: "taken off the list",
    }.items():
        text, is_green = status(visitor, id)
        assert expected in text and (id == first or not is_green)
    assert "Not listed" in status(visitor, safe)[0]


def test_someone_below_the_cut_is_told_by_how_much_and_has_their_attributes(visitor, root):
    with changing(root) as store:
        list_month(store, root, "2026-03", size=5)
        scores = store.rows("from scores anti join known_leavers using (subscriber_id) where scoring_id = 2")
    id, risk = scores.sort_values("rank")[["subscriber_id", "churn_probability"]].iloc[-1]
    cut = float(issued(root, "targets").churn_probability.iloc[-1])
    assert f"Below the cut by {100 * (cut - risk):.1f} points" in status(visitor, id)[0]
    shown, row = visitor.text("/subscriber", id=id), extract(3).set_index(ID).loc[id]
    assert f"Main attributes {CALLS} {row[CALLS]}" in shown and f"region {row.region}" in shown
    assert "aside" not in shown
