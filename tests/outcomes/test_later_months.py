"""People come back, extracts are incomplete, months get skipped, and the horizon changes."""

import pandas as pd
import pytest

from c45core.errors import InputError
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.months import is_known, outcomes_by_month
from c45core.outcomes.settings import OutcomeSettings
from c45core.report.history import month_history, recent_notes
from tests.stored_months import subscribers, unlabelled

pytestmark = pytest.mark.slow
BASE = unlabelled(subscribers(3000, first=1))


def notes(store):
    return " ".join(map(str, recent_notes(month_history(store.db))))


def leavers(store, month):
    return {id for id, left in store.outcomes(month).items() if left}


@pytest.mark.parametrize(("linger", "gone"), [(None, [50, 50]), (2, [50, 50]), (1, [50, 0]), (0, [0, 0])])
def test_leavers_who_stay_in_the_extracts_are_counted_and_may_return(store, linger, gone):
    store.outcome_settings = OutcomeSettings(linger=linger)
    for month in ("06", "07", "08"):
        store.load(f"2013-{month}", BASE)
    store.list_leavers("2013-06", BASE.id[:50])
    august = store.list_leavers("2013-08", BASE.id[25:100], confirm=True)

    assert [3000 - outcomes_by_month(store.db)[month].subscribers for month in ("2013-07", "2013-08")] == gone
    assert (august.churned, august.known) == ((50, 2950) if gone[1] else (75, 3000))
    assert ("50 of the 3,000 subscribers of 2013-08" in notes(store)) == bool(gone[1])
    assert notes(store).count("outcomes.linger") == bool(gone[0])


@pytest.mark.parametrize("missing_in", [["04"], ["04", "05"]])
def test_an_incomplete_extract_is_corrected_when_its_subscribers_are_back(store, missing_in):
    hole = BASE.id[1000:1130]
    for step, month in enumerate(("03", "04", "05", "06")):
        rows = BASE[160 * step :]
        store.load(f"2026-{month}", rows[~rows.id.isin(hole)] if month in missing_in else rows)
    assert leavers(store, "2026-03") == set(BASE.id[:160])
    assert "130 subscribers of 2026-03 who are missing from 2026-04 are back" in notes(store)


def test_a_few_who_come_back_had_still_left(store):
    store.load("2026-03", BASE)
    store.load("2026-04", BASE[160:])
    store.load("2026-05", pd.concat([BASE[:12], BASE[320:]]))
    assert len(leavers(store, "2026-03")) == 160
    assert "12 of the leavers of 2026-03 are back in 2026-05" in notes(store)


def test_a_missing_numeric_code_awaits_confirmation_and_a_true_reason_to_leave_does_not(store):
    base = BASE.assign(branch=101 + BASE.index % 20)
    store.load("2026-01", base)
    (outcome,) = store.load("2026-02", base[100:].query("branch != 105"))
    assert "150 of the 150 subscribers whose 'branch' is '105'" in str(outcome.awaiting_confirmation)

    others_in_debt = base[100:].query("debt != 9").assign(debt=lambda rows: rows.debt + 1)
    assert store.load("2026-02", others_in_debt, replace=True)[0].awaiting_confirmation is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda id: id.lstrip("0"), "No id matches"),
        (lambda id: id[1:] if id < "000100" else id, "99 ids do not"),
    ],
)
def test_ids_that_lost_their_zeros_are_refused(store, change, message):
    store.load("2026-01", BASE)
    with pytest.raises(InputError, match=f"{message}.*leading zeros") as refusal:
        store.load("2026-02", BASE.assign(id=BASE.id.map(change)))
    assert "--confirm" not in str(refusal.value)
    assert len(month_history(store.db)) == 1


def test_wholly_other_ids_make_nobody_a_leaver(store):
    store.load("2026-01", BASE)
    store.load("2026-02", BASE.assign(id="new" + BASE.id))
    update_outcomes(store.db, store.outcome_settings, confirm=True)
    assert not is_known(store.db, "2026-01")
    assert "No id of 2026-01 is in the extract of 2026-02" in notes(store)


def test_a_skipped_month_is_named_until_it_comes(store):
    store.load("2026-03", BASE)
    (may,) = store.load("2026-05", BASE[200:])
    assert "No extract is stored for 2026-04," in str(may.notes[0]) in notes(store)
    assert "2026-04" in may.notes[0].worded("zh")
    update_outcomes(store.db, OutcomeSettings(horizon=2))
    assert notes(store) == ""
    store.load("2026-04", BASE[100:])
    assert notes(store) == ""


def test_a_list_counts_only_for_its_horizon_and_lists_in_a_row_add_up(store):
    store.outcome_settings = OutcomeSettings(source="leavers")
    for month, first in (("2026-01", 0), ("2026-02", 100)):
        store.load(month, BASE[first:])
        store.list_leavers(month, BASE.id[first : first + 100])

    store.outcome_settings = OutcomeSettings(source="leavers", horizon=2)
    update_outcomes(store.db, store.outcome_settings)
    assert (leavers(store, "2026-01"), store.outcomes("2026-02")) == (set(BASE.id[:200]), {})
    assert (
        "for 2026-02 is not used, because it covers a horizon of 1 month and the horizon is now 2"
        in notes(store)
    )

    assert store.list_leavers("2026-02", BASE.id[100:300], replace=True).churned == 200
    update_outcomes(store.db, OutcomeSettings(source="leavers"))
    assert (leavers(store, "2026-01"), store.outcomes("2026-02")) == (set(BASE.id[:100]), {})


def test_a_list_with_only_a_header_means_that_nobody_left_once_confirmed(store):
    store.load("2026-01", BASE)
    with pytest.raises(InputError, match="If nobody left, add `--confirm`"):
        store.list_leavers("2026-01", [])
    outcome = store.list_leavers("2026-01", [], confirm=True)
    assert (outcome.known, outcome.churned, outcome.awaiting_confirmation) == (3000, 0, None)
