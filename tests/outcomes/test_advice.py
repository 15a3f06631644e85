"""The remedy that a refusal or a note offers fits the situation, and works."""

import pytest

from c45core.errors import InputError
from c45core.evaluation.why.cases import choose_months
from c45core.outcomes.activity import require_activity
from c45core.outcomes.months import is_known, outcomes_by_month
from c45core.outcomes.settings import OutcomeSettings
from c45core.warehouse.contract import Contract
from tests.outcomes.test_outcomes import NUMBERS, people


def refusal(command, *arguments):
    with pytest.raises(InputError) as caught:
        command(*arguments)
    return str(caught.value)


@pytest.mark.parametrize(
    ("later", "remedy"),
    [
        (NUMBERS, "do not show who left. Record the leavers"),
        (NUMBERS.assign(id="x" + NUMBERS.id), "leading zeros"),
        (NUMBERS[600:], "`churn outcomes --confirm`"),
    ],
    ids=["nobody is absent", "the ids changed", "awaiting confirmation"],
)
def test_whoever_has_loaded_the_next_month_is_told_why_it_gave_no_outcomes(store, later, remedy):
    store.load("2026-01", NUMBERS[:900])
    store.load("2026-02", later)
    for text in (refusal(store.plan), refusal(choose_months, store.db, None)):
        assert remedy in text and "following months" not in text


def test_a_label_is_not_suggested_to_someone_who_gave_one(store):
    store.outcome_settings = OutcomeSettings(label_means="left_this_month")
    store.load("2026-01", people("abcd"))
    assert "--label" in refusal(store.plan)
    store.load("2026-01", people("abcd", "1000"), replace=True)
    assert "following months" in refusal(store.plan) and "--label" not in refusal(store.plan)


def test_a_labelled_file_without_a_month_is_not_said_to_lack_outcomes(store):
    store.load("extract", people("abcd", "1000"))
    assert "no stored extract has a month" in refusal(choose_months, store.db, None)


def test_with_a_gap_the_suggested_month_is_the_one_whose_list_gives_the_outcomes(store):
    store.outcome_settings = OutcomeSettings(gap=1)
    for month, gone in enumerate((0, 40, 80, 80), 1):
        store.load(f"2026-0{month}", NUMBERS[gone:])
    assert "--month 2026-03`" in str(outcomes_by_month(store.db)["2026-02"].awaiting_confirmation)
    store.list_leavers("2026-03", NUMBERS.id[80:120])
    assert is_known(store.db, "2026-02")


def test_the_suggested_source_suits_outcomes_by_silence_too(store):
    store.load("2026-01", people("abcd"))
    store.outcome_settings = OutcomeSettings(source="silence", silent_months=1)
    assert refusal(store.list_leavers, "2026-01", "a").endswith("set `outcomes.source` to auto.")
    store.outcome_settings = OutcomeSettings(source="auto", silent_months=1)
    assert store.list_leavers("2026-01", "a").churned == 1


def test_a_condition_of_activity_is_not_suggested_to_someone_who_set_one(store):
    store.contract = Contract()
    store.load("2026-01", NUMBERS.drop(columns="id"))
    settings = OutcomeSettings(silent_months=1, active="calls > 0")
    assert "`--month` and `--id`" in refusal(require_activity, store.db, settings, store.contract)
