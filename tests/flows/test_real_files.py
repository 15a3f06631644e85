"""Every public file goes through a whole month, and what must always hold is checked against pandas.

To add a file, write a function that types its commands and returns a `Month`. A new rule goes into RULES.
"""

import hashlib
import re
from dataclasses import dataclass, field
from functools import partial

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from c45core.evaluation.headline_rules import MAX_CONDITIONS, headline_rules
from c45core.models.document import ChurnModel
from c45core.models.scorecard_summary import risk_factors
from tests.in_process import Churn
from tests.needs import public_file

pytestmark = pytest.mark.slow

# How many standard errors a fair sample, or an honest forecast, may be off.
Z = 3.5


@dataclass
class Month:
    name: str  # of the scored month
    result: dict  # what `churn run --json` printed
    left: pd.Series  # by id, whether those who were scored without an outcome went on to leave
    input_rows: dict  # of each snapshot or log
    known_leavers: set = field(default_factory=set)
    leaks: tuple = ()
    # The rate of a real later month moves by more than sampling explains.
    drift: float = 0.0
    repeating: tuple = ()  # pairs of columns that say the same


def read(name):
    path = public_file(name)
    if path.suffix == ".xlsx":
        return pd.read_excel(path, dtype=str, engine="calamine")
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def labelled(name, id, label, positive, churn, leaks=(), drop=(), repeating=()):
    """A random third of the subscribers lose their label, and are the next month."""
    frame = read(name).drop(columns=[*drop])
    if id not in frame:
        frame.insert(0, id, frame.index.astype(str))
    current = frame.sample(frac=1 / 3, random_state=0)
    frame.drop(current.index).to_csv(churn.folder / "2026-01.csv", index=False)
    current.drop(columns=label).to_csv(churn.folder / "2026-02.csv", index=False)
    churn("ingest", "2026-01.csv", "--id", id, "--label", label, "--positive", positive)
    result = churn("run", "2026-02.csv", "--confirm", "--json").json
    rows = {"2026-01": len(frame) - len(current), "2026-02": len(current)}
    return Month(
        "2026-02", result, current.set_index(id)[label] == positive, rows, leaks=leaks, repeating=repeating
    )


def prepaid(churn):
    """A third of August's outcomes are withheld."""
    usage, outcomes = read("prepaid-usage.csv"), read("prepaid-churn.csv")
    withheld = outcomes.sample(frac=1 / 3, random_state=0)
    given = outcomes.drop(withheld.index)
    given.to_csv(churn.folder / "left.csv", index=False)
    churn("ingest", public_file("prepaid-usage.csv"), "--id", "user_account_id")
    churn("outcomes", "left.csv", "--month", "2013-08", "--label", "churn")
    return Month(
        "2013-08",
        churn("run", "--json").json,
        left=withheld.set_index("user_account_id").churn == "1",
        input_rows=usage.groupby("2013-0" + usage.month).size().to_dict(),
        known_leavers=set(given.user_account_id[given.churn == "1"]),
    )


def staff(churn, by_label):
    """`Target` marks an employee's last month. June 2017 is scored."""
    panel = read("staff-panel.csv.gz")
    month = pd.to_datetime(panel["MMM-YY"], format="%m-%d-%Y").dt.strftime("%Y-%m")
    panel[month <= "2017-06"].to_csv(churn.folder / "staff.csv", index=False)
    flags = ["--id", "Emp_ID", "--month-column", "MMM-YY", "--date-format", "%m-%d-%Y"]
    flags += ["--label", "Target", "--label-means", "left_this_month"] if by_label else []
    result = churn("run", "staff.csv", *flags, "--json").json
    june, july = (panel[month == name].set_index("Emp_ID") for name in ("2017-06", "2017-07"))
    rows = month[month <= "2017-06"].value_counts().to_dict()
    if not by_label:
        left = pd.Series(~june.index.isin(july.index), june.index)
        return Month("2017-06", result, left, rows, leaks=("Target", "LastWorkingDate"), drift=0.25)
    gone = june.index[june.Target == "YES"]
    left = (july.Target == "YES").reindex(june.index.difference(gone), fill_value=False)
    return Month("2017-06", result, left, rows, known_leavers=set(gone), drift=0.25)


def cdnow(churn):
    """Those who bought in the last quarter of 1997 have left if they buy nothing in the next."""
    log = read("cdnow.csv.gz")
    known = log[log.date <= "19971231"]
    known.to_csv(churn.folder / "purchases.csv", index=False)
    churn("events", "purchases.csv", "--name", "purchases", "--id", "customer_id", "--time", "date")
    result = churn("run", "--silent-months", "3", "--json").json
    active = known.customer_id[known.date >= "19971001"].unique()
    returned = log.customer_id[log.date.between("19980101", "19980331")]
    left = pd.Series(~np.isin(active, returned), active)
    return Month("1997-12", result, left, {"purchases": len(known)}, drift=0.25)


def invoices(churn):
    """The export is taken as it was at the end of January 2016. A late renewal counts as leaving."""
    lines = read("invoices.csv").query("validInvoice == '1'")

    def customers(day):
        return set(lines.name[(lines.ValidFrom <= f"{day:%Y-%m-%d}") & (lines.ValidTo > f"{day:%Y-%m-%d}")])

    flags = ["--id", "name", "--start", "ValidFrom", "--paid-until", "ValidTo", "--amount", "AUD"]
    churn(
        "subscriptions",
        public_file("invoices.csv"),
        *flags,
        "--where",
        "validInvoice = 1",
        "--through",
        "2016-01",
    )
    result = churn("run", "--json", CHURN_TRAINING__WINDOW="35").json
    ends = pd.date_range(end="2016-01-31", periods=36, freq="ME")
    stayers = set.intersection(*map(customers, pd.date_range("2016-01-31", "2016-02-29")))
    left = pd.Series({name: name not in stayers for name in customers(ends[-1])})
    return Month(
        "2016-01", result, left, {f"{day:%Y-%m}": len(customers(day)) for day in ends}, leaks=("Renewed",)
    )


FILES = {
    "telco": partial(
        labelled, "telco.csv", "customerID", "Churn", "Yes", repeating=[("tenure", "TotalCharges")]
    ),
    "telco-with-leaks": partial(
        labelled,
        *("telco-with-leaks.xlsx", "CustomerID", "Churn Label", "Yes"),
        leaks=("Churn Value", "Churn Reason", "Churn Score"),
    ),
    "mlc": partial(labelled, "mlc.csv", "Phone", "Churn?", "True.", repeating=[("Day Mins", "Day Charge")]),
    "databel": partial(
        labelled,
        *("databel-decimal-comma.csv", "Customer ID", "Churn Label", "Yes"),
        leaks=("Churn Category", "Churn Reason"),
    ),
    "cell2cell": partial(
        labelled,
        "cell2cell.csv.zip",
        "CustomerID",
        "Churn",
        "Yes",
        repeating=[("RetentionCalls", "MadeCallToRetentionTeam")],
    ),
    "hillstrom": partial(labelled, "hillstrom.csv.gz", "id", "visit", "0", drop=("conversion", "spend")),
    "hu-16": partial(labelled, "hu-16-subscribers.csv", "用户", "月底是否离网", "是"),
    "prepaid": prepaid,
    "staff by absence": partial(staff, by_label=False),
    "staff by label": partial(staff, by_label=True),
    "cdnow": cdnow,
    "invoices": invoices,
}


@pytest.mark.parametrize("load", FILES.values(), ids=FILES)
def test_what_must_always_hold(tmp_path, prefect_url, load):
    churn = Churn(tmp_path, prefect_url)
    month = load(churn)
    for rule in RULES:
        rule(churn, month)


def output(churn, month, name):
    path = churn.workspace / "out" / month.name / f"{name}.csv"
    return pd.read_csv(path, index_col=0, converters={0: str})


def query(churn, sql):
    with duckdb.connect(churn.workspace / "warehouse.duckdb", read_only=True) as db:
        return db.sql(sql).df()


def champion(churn):
    return ChurnModel.from_json(query(churn, "select document from models").document.iloc[-1])


def every_input_row_is_stored(churn, month):
    status = churn("status", "--json").json
    stored = {log["name"]: log["events"] for log in status["logs"]}
    assert (stored or {one["month"]: one["subscribers"] for one in status["months"]}) == month.input_rows


def the_test_set_is_a_fair_sample(churn, month):
    model = champion(churn)
    known = query(churn, "from outcomes").query("month in @model.training.months")
    if len(known) < 100:
        assert model.evaluation is None
        return
    is_tested = known.subscriber_id.map(lambda id: hashlib.md5(id.encode()).hexdigest() >= "d999")
    tested = known[is_tested]
    assert (model.evaluation.rows, model.evaluation.churners) == (len(tested), tested.churned.sum())
    assert model.training.rows == len(known)
    rate = known.churned.mean()
    error = np.sqrt(rate * (1 - rate) / tested.subscriber_id.nunique())
    assert model.evaluation.churn_rate == pytest.approx(rate, abs=Z * error)


def the_model_reads_no_leak_and_ranks_as_it_promised(churn, month):
    model = champion(churn)
    assert not set(month.leaks) & set(model.training_inputs.names)
    if model.evaluation:
        scores = output(churn, month, "scores").churn_probability[month.left.index]
        low, high = model.evaluation.intervals["auc"]
        assert high < 0.99
        auc = roc_auc_score(month.left, scores)
        if month.drift:
            # Held-out metrics speak only for the training months. A later month must still beat chance.
            left, stayed = month.left.sum(), (~month.left).sum()
            assert auc > 0.5 + Z * np.sqrt((left + stayed + 1) / (12 * left * stayed))
        else:
            assert auc == pytest.approx((low + high) / 2, abs=0.03 + high - low)


def expected_leavers_are_near_the_real_count(churn, month):
    campaign, real = month.result["campaign"], month.left.sum()
    expected = campaign["open_leavers"]
    assert campaign["open_subscribers"] == len(month.left)
    risks = output(churn, month, "scores").churn_probability[month.left.index]
    assert expected == pytest.approx(risks.sum(), abs=0.5)
    error = np.sqrt(len(risks) * risks.mean() * (1 - risks.mean()))
    assert expected == pytest.approx(real, abs=Z * error + month.drift * real)


def no_known_leaver_is_listed(churn, month):
    listed = targets = output(churn, month, "targets").index
    if month.result["campaign"]["control"]:
        listed = targets.append(output(churn, month, "control").index)
    assert len(targets) > 0 and listed.is_unique
    assert not set(listed) & month.known_leavers
    assert set(listed) <= set(month.left.index)


def the_summary_the_status_and_the_report_agree(churn, month):
    scoring, campaign = month.result["scoring"], month.result["campaign"]
    status = churn("status", "--json").json
    record = next(one for one in status["months"] if one["month"] == month.name)
    assert record["scored_by"] == status["champion"] == scoring["version"]
    assert record["subscribers"] == len(output(churn, month, "scores"))
    assert not any(one["outcomes_held"] for one in status["months"])
    assert campaign["targets"] == len(output(churn, month, "targets"))

    page = (churn.workspace / "out" / month.name / "report.html").read_text(encoding="utf-8")
    text = re.sub(r"\s+", " ", re.sub(r"<[^>]+>", " ", page))
    assert f"About {campaign['open_leavers']:,.0f} subscribers will leave " in text
    assert f"Contact {campaign['targets']:,} of the {len(month.left):,} subscribers" in text
    assert re.search(r"about leaving within (a month|3 months)", text)
    if held_out := month.result["held_out"]:
        assert f"{held_out['auc']:.3f}" in text
    for one in status["months"]:
        assert not one["outcomes_known"] or f"{one['churn_rate']:.1%}" in text


UNSAYABLE = {
    "a value that is the typical one": r"= ([^()]+) \(typical: \1\)",
    "a silence of no length": r"for [012] days?\b",
    "a percentage that needs working out": r"(?:rose|fell) \d{3,}%",
    "a move of no size": r"(?:rose|fell) \d%",
    "missing history": r"no (?:earlier|history)|in earlier months",
    "a date as a count of days": r"\d{3} days ago",
    "a number that was not formatted": r"\b(?:nan|inf|None)\b|\de[-+]\d|\.\d{7}",
}


def every_reason_could_be_said_on_a_call(churn, month):
    rows = query(churn, f"from selections where month = '{month.name}'")
    reasons = rows.filter(regex="^reason_").stack().dropna()
    for fault, pattern in UNSAYABLE.items():
        assert not [reason for reason in set(reasons) if re.search(pattern, reason)], fault
    assert reasons.str.len().max() <= 140
    # No attribute and no text appears twice in a row, and hardly anybody is listed without a reason.
    for stated in (reasons, rows.filter(regex="^attribute_").stack().dropna()):
        assert (stated.groupby(level=0).nunique() == stated.groupby(level=0).size()).all()
    assert rows.attribute_1.isna().mean() <= 0.1
    # A column that repeats another, as a charge repeats the minutes, is not a second reason.
    texts = reasons.groupby(level=0).agg(" | ".join)
    for first, second in month.repeating:
        assert not (texts.str.contains(first) & texts.str.contains(second)).any()


def rules_are_whole_and_headlines_stand_out(churn, month):
    model, texts = champion(churn), output(churn, month, "scores").rule.drop_duplicates()
    assert not texts.str.contains(r"and \d+ more|\d{3}% ").any()
    for name in model.inputs.dates:
        assert not texts.str.contains(rf"{re.escape(name)} (?:>|<=) ").any()
    if model.evaluation:
        for rule in headline_rules(model.tree, model.rules(max_conditions=MAX_CONDITIONS)):
            assert rule.support <= 1 / 3 and rule.lift > 1 and len(rule.conditions) <= 4
        for factor in risk_factors(model, model.vocabulary()):
            rate, base = factor.churn_rate, model.evaluation.churn_rate
            assert rate / (1 - min(rate, 0.999)) > 1.49 * base / (1 - base)


RULES = [
    every_input_row_is_stored,
    the_test_set_is_a_fair_sample,
    the_model_reads_no_leak_and_ranks_as_it_promised,
    expected_leavers_are_near_the_real_count,
    no_known_leaver_is_listed,
    the_summary_the_status_and_the_report_agree,
    every_reason_could_be_said_on_a_call,
    rules_are_whole_and_headlines_stand_out,
]


def test_the_staff_panel_is_steered_to_its_month_column_and_its_label_is_worded_as_it_is_meant(churn):
    panel = public_file("staff-panel.csv.gz")
    assert "add `--id` and `--month-column`" in churn("run", panel, "--label", "Target", status=2).stderr
    columns = ("--id", "Emp_ID", "--month-column", "MMM-YY", "--date-format", "%m-%d-%Y")
    printed = churn("ingest", panel, "--label", "Target", *columns).stdout
    assert "2017-12: 819 subscribers, 9.5% left during the month" in printed
    assert "2017-11: 77 of 741 left (10.4%) within a month" in printed


def test_the_backtest_of_the_staff_panel_names_the_leak_and_does_without_it(churn):
    panel = read("staff-panel.csv.gz")
    panel[panel["MMM-YY"].str.endswith("2017")].to_csv(churn.folder / "staff.csv", index=False)
    churn("ingest", "staff.csv", "--id", "Emp_ID", "--month-column", "MMM-YY", "--date-format", "%m-%d-%Y")
    months = churn("backtest", "--models", "c45", "--json").json
    assert all("Target" in one["left_out"] for one in months)
    assert 0.8 < np.mean([one["auc"] for one in months if one["month"] >= "2017-06"]) < 0.92
