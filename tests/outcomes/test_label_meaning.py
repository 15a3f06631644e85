"""A label may mean "ever left" or "left this month". The extract's own end dates show it."""

import numpy as np
import pandas as pd
import pytest

from c45core.errors import InputError
from c45core.ingest.extracts import ingest
from c45core.outcomes.label_meaning import refuse_ever_left
from c45core.outcomes.months import list_outcomes, outcomes_by_month
from c45core.outcomes.settings import OutcomeSettings
from c45core.scores.score_snapshot import score_snapshot
from c45core.warehouse.contract import Contract
from tests.needs import public_file
from tests.stored_months import numbers_only, subscribers

EXPORTED = pd.Timestamp("2026-03-31")


def check(store, **settings):
    refuse_ever_left(store.db, OutcomeSettings(**settings), window=6)


def days(first, last, count=300):
    """Random days, counted from the day of export."""
    return pd.Series(
        EXPORTED + pd.to_timedelta(np.random.default_rng(last).integers(first, last, count), "D")
    )


def with_ends(leavers, stayers, format="%Y-%m-%d"):
    """A third left. The stayers have dates, or one mark."""
    frame = pd.DataFrame({"id": range(300), "start": days(-3000, 1), "left": [1, 0, 0] * 100})
    marks = stayers if isinstance(stayers, str) else stayers.dt.strftime(format)
    return frame.assign(end=leavers.dt.strftime(format).where(frame.left == 1, marks))


@pytest.mark.parametrize(
    ("stayers", "format"),
    [
        ("", "%Y-%m-%d"),
        ("9999-12-31", "%Y-%m-%d"),
        ("1900-01-01", "%Y-%m-%d"),
        ("2026-03-31", "%Y-%m-%d"),
        ("active", "%Y-%m-%d"),
        ("infinity", "%Y-%m-%d"),
        ("99991231", "%Y%m%d"),
        ("", "%Y-%m"),
        (days(1, 365), "%Y-%m-%d"),
    ],
)
def test_leavers_of_three_years_are_refused_however_no_end_is_written(store, stayers, format):
    store.load("sold", with_ends(days(-1095, 0), stayers, format))
    with pytest.raises(InputError, match=r"ever left.*'end'.*100 leavers left between 2023-0"):
        check(store)
    check(store, label_means="left_this_month")


def test_the_months_that_the_refusal_asks_for_replace_a_stored_file(store):
    store.load("sold", with_ends(days(-1095, 0), ""))
    for month in (1, 2):
        store.load(f"2026-0{month}", pd.DataFrame({"id": range(10 * month, 300), "fee": month}))
    check(store)
    assert store.plan().sources[-1].name == "2026-01"


@pytest.mark.parametrize(
    ("leavers", "stayers", "horizon"),
    [
        pytest.param(days(1, 30), "", 1, id="cancelled within the horizon"),
        pytest.param(days(1, 90), "", 1, id="with a notice period"),
        pytest.param(days(1, 365), "9999-12-31", 12, id="within a long horizon"),
        pytest.param(days(-700, 30), days(-200, 730), 1, id="end of contract"),
        pytest.param(days(-300, 0), days(-45, 1), 1, id="last activity"),
    ],
)
def test_dates_that_fit_the_label_are_accepted(store, leavers, stayers, horizon):
    store.load("2026-03", with_ends(leavers, stayers))
    check(store, horizon=horizon)


@pytest.mark.slow
@pytest.mark.parametrize("no_end", ["", "9999-12-31", "2008-01-01"])
def test_real_policies_are_refused_although_some_ended_without_churn(store, no_end):
    policies = pd.read_csv(public_file("policies.csv.gz")).iloc[:, :7].rename(columns={"policy.ID": "id"})
    policies["termination.date"] = policies["termination.date"].replace("2008-01-01", no_end)
    store.load("policies", policies.assign(left=policies.pop("lapse.reason") == "Surrender"))
    with pytest.raises(InputError, match="7,846 leavers left between 1999-10 and 2007-12"):
        check(store)


def load_panel(store, ends_after_months):
    """A tenth leave each month. Their last row has the label and the date."""
    for step in range(3):
        frame, month = numbers_only(subscribers(400))[40 * step :], pd.Period("2026-01") + step
        leaves = frame.index < 40 * (step + 1)
        ends = np.where(leaves, f"{month + ends_after_months}-15", "")
        store.load(str(month), frame.assign(left=leaves.astype(int), end=ends))
    return outcomes_by_month(store.db)


@pytest.mark.parametrize(
    ("means", "ends_after_months", "is_own_label", "keys"),
    [
        (None, 0, False, ["note_label_is_past"]),
        (None, 1, True, []),
        ("will_leave", 0, True, ["note_label_looks_past"]),
    ],
)
def test_a_panel_shows_what_its_label_means(store, means, ends_after_months, is_own_label, keys):
    store.outcome_settings = OutcomeSettings(label_means=means)
    outcomes = load_panel(store, ends_after_months)
    assert (outcomes["2026-01"].is_own_label, outcomes["2026-01"].churned) == (is_own_label, 40)
    assert [note.key for note in outcomes["2026-03"].notes] == keys
    assert all("“end”" in note.worded("zh") for note in outcomes["2026-03"].notes)
    assert len(store.rows("from known_leavers where month = '2026-03'")) == (0 if is_own_label else 40)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{"source": "absence"}, {"gap": 1}, {}])
def test_labelled_leavers_of_the_scored_month_are_not_expected_to_leave(store, settings):
    store.outcome_settings, frame = OutcomeSettings(**settings), subscribers(900)
    for month in (1, 2):
        store.load(f"2026-0{month}", frame)
        frame = pd.concat([frame.query("left == 0"), subscribers(150, month, 1000 * month)])
        frame = frame.assign(left=subscribers(len(frame), month).left.to_numpy())
    store.load("2026-03", frame.assign(left=frame.left.where((frame.left == 1) | (frame.calls == 0))))
    scoring = score_snapshot(store.db, store.train(), "1", "2026-03")
    scores = store.rows("from scores").set_index("subscriber_id").churn_probability
    assert scoring.expected_leavers == pytest.approx(scores[frame.query("left == 0").id].sum())


def load_staff(store, path, **roles):
    described = Contract(id="Emp_ID", month_column="MMM-YY", reading={"date_format": "%m-%d-%Y"}, **roles)
    store.contract = ingest(store.db, [path], described).contract
    store.update()


@pytest.mark.slow
def test_the_staff_panel_is_accepted_by_absence_and_a_missing_city_is_not(store, tmp_path):
    staff = pd.read_csv(public_file("staff-panel.csv.gz"), dtype=str)
    staff[(staff["MMM-YY"] != "12-01-2017") | (staff.City != "C20")].to_csv(tmp_path / "cut.csv", index=False)
    load_staff(store, tmp_path / "cut.csv")
    *accepted, november = list_outcomes(store.db)
    assert [outcome.is_known for outcome in accepted] == [True] * 22
    assert "whose 'City' is 'C20'" in str(november.awaiting_confirmation)


@pytest.mark.slow
def test_the_staff_panel_shows_that_its_label_is_of_the_month_itself(store):
    load_staff(store, public_file("staff-panel.csv.gz"), label="Target")
    check(store)
    assert (len(store.rows("from known_leavers where month = '2017-12'")), store.outcomes("2017-12")) == (
        78,
        {},
    )
    assert outcomes_by_month(store.db)["2017-11"].source == "label"
