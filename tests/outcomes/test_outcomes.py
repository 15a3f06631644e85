import pandas as pd
import pytest

from c45core.errors import InputError
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.months import is_known, list_outcomes
from c45core.outcomes.settings import OutcomeSettings
from c45core.warehouse.contract import Contract
from tests.stored_months import numbers_only, subscribers, unlabelled

BASE = unlabelled(subscribers(1000))
NUMBERS = numbers_only(BASE)


def people(ids, left=None):
    frame = pd.DataFrame({"id": list(ids), "calls": range(len(ids))})
    return frame if left is None else frame.assign(left=[mark.strip("?") for mark in left])


def marks(store, month, ids):
    """The outcomes as text: 1 left, 0 stayed, ? unknown."""
    outcomes = store.outcomes(month)
    return "".join(str(int(outcomes[id])) if id in outcomes else "?" for id in ids)


def gone(store, month):
    return "".join(sorted(store.rows(f"from known_leavers where month = '{month}'").subscriber_id))


def test_a_label_belongs_to_its_row_and_a_blank_is_unknown(store):
    (outcome,) = store.load("2026-01", people("abcd", "100?"))
    assert (outcome.source, outcome.known, outcome.churned) == ("label", 3, 1)
    store.load("2026-02", people("ad"))
    assert marks(store, "2026-01", "abcd") == "100?"
    assert (is_known(store.db, "2026-01"), is_known(store.db, "2026-02")) == (True, False)
    assert gone(store, "2026-02") == "a"
    assert update_outcomes(store.db, store.outcome_settings) == []


def test_whoever_is_absent_next_month_has_left_in_whatever_order_the_months_come(store):
    assert store.load("2026-02", people("bcde")) == []
    (outcome,) = store.load("2026-01", people("abcd"))
    assert (outcome.month, outcome.source) == ("2026-01", "absence")
    assert marks(store, "2026-01", "abcd") == "1000"
    store.load("2026-03", people("acde"))
    assert gone(store, "2026-03") == ""  # a has come back


def test_a_month_that_never_arrived_leaves_the_one_before_unknown(store):
    store.load("2026-01", people("abcd"))
    store.load("2026-03", people("abc"))
    store.load("current", people("ab"))
    assert list_outcomes(store.db) == []


def test_a_longer_horizon_waits_for_its_last_month(store):
    store.outcome_settings = OutcomeSettings(horizon=2)
    store.load("2026-01", people("abcdef"))
    assert store.load("2026-02", people("bcdef")) == []
    store.load("2026-03", people("cdef"))
    assert (marks(store, "2026-01", "abcdef"), marks(store, "2026-02", "bc")) == ("110000", "??")

    update_outcomes(store.db, OutcomeSettings(horizon=1))
    assert (marks(store, "2026-01", "abcdef"), marks(store, "2026-02", "bc")) == ("100000", "10")


def test_labels_that_come_later_replace_absence(store):
    store.load("2026-01", people("abcd"))
    store.load("2026-02", people("bcd"))
    outcome, _ = store.load("2026-01", people("abcd", "1100"))
    assert (outcome.source, marks(store, "2026-01", "abcd")) == ("label", "1100")


@pytest.mark.parametrize(("horizon", "expected"), [(1, "?10?0"), (2, "?11?0")])
def test_a_label_of_leaving_during_the_month_is_paired_with_the_month_before(store, horizon, expected):
    store.outcome_settings = OutcomeSettings(label_means="left_this_month", horizon=horizon)
    store.load("2026-01", people("abcde", "10000"))
    store.load("2026-02", people("abce", "1100"))
    store.load("2026-03", people("ce", "10"))
    assert marks(store, "2026-01", "abcde") == expected
    assert (gone(store, "2026-02"), store.outcomes("2026-03")) == ("ab", {})


def test_labels_of_the_month_itself_are_not_used_without_a_month(store):
    store.outcome_settings = OutcomeSettings(label_means="left_this_month")
    (outcome,) = store.load("extract", people("abcd", "1000"))
    assert "Load both extracts with `--month`" in str(outcome.notes[0])
    assert store.outcomes("extract") == {}


def test_listed_leavers_who_linger_in_later_extracts_never_count_as_stayers(store):
    store.outcome_settings = OutcomeSettings(source="leavers")
    for month in ("2026-01", "2026-02", "2026-03"):
        store.load(month, people("abcde"))
    outcome = store.list_leavers("2026-01", "az")
    assert marks(store, "2026-01", "abcde") == "10000"
    assert (*map(str, outcome.notes),) == (
        "1 of the listed leavers is not in the extract of 2026-01, and was ignored.",
    )
    store.list_leavers("2026-02", "b")
    assert marks(store, "2026-02", "abcde") == "?1000"
    assert gone(store, "2026-03") == "ab"


def test_another_list_needs_replace(store):
    store.load("2026-01", people("abcd"))
    assert store.list_leavers("2026-01", "a") == store.list_leavers("2026-01", "a")
    with pytest.raises(InputError, match="--replace"):
        store.list_leavers("2026-01", "b")
    assert marks(store, "2026-01", "abcd") == "1000"
    store.list_leavers("2026-01", "b", replace=True)
    assert marks(store, "2026-01", "abcd") == "0100"


@pytest.mark.parametrize(
    ("ids", "message"),
    [("", "holds no ids"), ("xy", "Check that `--month`"), ("axy", "add `--confirm`"), ("abc", "75.0%")],
)
def test_a_doubtful_list_is_refused_and_nothing_is_kept(store, ids, message):
    store.load("2026-01", people("abcd"))
    with pytest.raises(InputError, match=message):
        store.list_leavers("2026-01", ids)
    assert store.rows("from given_outcomes").empty and store.rows("from outcome_files").empty
    assert store.list_leavers("2026-01", "abc", confirm=True).churned == 3


def test_numbered_rows_are_never_matched_across_files(store):
    store.contract = Contract()
    store.load("2026-01", NUMBERS.drop(columns="id"))
    assert store.load("2026-02", NUMBERS.drop(columns="id")[30:]) == []
    with pytest.raises(InputError, match=r"loaded without ids.*`--id` and `--replace`"):
        store.list_leavers("2026-01", "1")


@pytest.mark.parametrize("has_history", [False, True])
def test_a_missing_region_awaits_confirmation_until_the_month_is_whole(store, has_history):
    base = BASE.assign(region=BASE.region.mask(BASE.index % 50 == 0, "Islands"))
    if has_history:
        store.load("2025-12", pd.concat([base, unlabelled(subscribers(40, first=5000))]))
    store.load("2026-01", base)
    (outcome,) = store.load("2026-02", base[40:].query("region != 'Islands'"))
    assert "20 of the 20 subscribers whose 'region' is 'Islands'" in str(outcome.awaiting_confirmation)
    assert "“region”为“Islands”的 20 位用户中将有 20 位" in outcome.awaiting_confirmation.worded("zh")
    assert (store.outcomes("2026-01"), is_known(store.db, "2026-01")) == ({}, False)
    assert update_outcomes(store.db, store.outcome_settings) == [outcome]

    (outcome,) = store.load("2026-02", base[40:], replace=True)
    assert (outcome.awaiting_confirmation, outcome.churned) == (None, 40)


@pytest.mark.parametrize("leavers", [0, 200])
def test_a_jump_in_the_churn_rate_awaits_confirmation(store, leavers):
    store.load("2026-01", NUMBERS)
    store.load("2026-02", NUMBERS[40:])
    (outcome,) = store.load("2026-03", NUMBERS[40 + leavers :])
    assert "compared with 4.0% in earlier months" in str(outcome.awaiting_confirmation)
    assert ("--confirm" in str(outcome.awaiting_confirmation)) == bool(leavers)
    (outcome,) = update_outcomes(store.db, store.outcome_settings, confirm=True)
    assert (outcome.awaiting_confirmation, sum(store.outcomes("2026-02").values())) == (None, leavers)

    # A correction elsewhere needs no second confirmation.
    store.load("2026-01", NUMBERS[1:], replace=True)
    assert is_known(store.db, "2026-02")


def test_a_confirmed_new_level_needs_no_second_confirmation(store):
    for month, first in enumerate([0, 10, 20, 30, 40, 240], start=1):
        store.load(f"2026-0{month}", NUMBERS[first:])
    assert not is_known(store.db, "2026-05")
    update_outcomes(store.db, store.outcome_settings, confirm=True)
    assert store.load("2026-07", NUMBERS[440:])[0].awaiting_confirmation is None


def test_chance_among_many_small_categories_is_not_a_jump(store):
    base = unlabelled(subscribers(6000)).assign(town=lambda rows: "town " + (rows.index % 400).astype(str))
    for month in (1, 2, 3):
        assert not any(outcome.awaiting_confirmation for outcome in store.load(f"2026-0{month}", base))
        base = base.sample(frac=0.8, random_state=month)
    assert len(list_outcomes(store.db)) == 2


def test_a_category_that_always_leaves_is_confirmed_only_once(store):
    def month(first):
        closing = unlabelled(subscribers(50, first=first)).assign(region="Closing")
        return pd.concat([BASE[first // 1000 :], closing])

    store.load("2026-01", month(10_000))
    assert store.load("2026-02", month(20_000))[0].awaiting_confirmation
    update_outcomes(store.db, store.outcome_settings, confirm=True)
    assert store.load("2026-03", month(30_000))[0].awaiting_confirmation is None


@pytest.mark.parametrize("is_truncated", [False, True])
def test_a_status_that_marks_the_leavers_is_no_missing_region(store, is_truncated):
    def month(first):
        return BASE[first:].assign(status=lambda rows: ["notice"] * 80 + ["ok"] * (len(rows) - 80))

    store.load("2026-01", month(0))
    (outcome,) = store.load("2026-02", month(80).query("region != 'North'") if is_truncated else month(80))
    assert "'region' is 'North'" in str(outcome.awaiting_confirmation) if is_truncated else outcome.is_known


def test_extracts_from_which_nobody_ever_vanishes_give_no_outcomes_even_if_confirmed(store):
    store.load("2026-01", NUMBERS[:900])
    (outcome,) = store.load("2026-02", NUMBERS)
    assert (*map(str, outcome.notes),) == (
        "Every subscriber of 2026-01 is still in the extract of 2026-02, so the extracts do not show who "
        "left. Record the leavers with `churn outcomes`.",
    )
    assert update_outcomes(store.db, store.outcome_settings, confirm=True) == []
    assert list_outcomes(store.db) == []

    store.load("2026-02", NUMBERS[40:], replace=True)
    assert sum(store.outcomes("2026-01").values()) == 40
