"""What a comparison covers: its months, their labelled subscribers, and the columns that may be shown."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from c45core.attributes.eligibility import keep_eligible
from c45core.attributes.inputs import Inputs
from c45core.attributes.personal import count_values, find_personal
from c45core.attributes.screening import Finding, screen
from c45core.engine.database import Database, Relation
from c45core.errors import InputError
from c45core.models.document import ChurnModel
from c45core.outcomes.months import ELSEWHERE, outcomes_by_month
from c45core.reading.names import find_name, require_name
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot, list_snapshots, snapshot_named

MONTHS_BEFORE = 3
SUBSCRIBERS, ELIGIBLE = "why_subscribers", "why_eligible"


class NothingToCompareError(InputError):
    """The warehouse lacks the months or the subscribers for a comparison."""


@dataclass(frozen=True)
class Months:
    earlier: tuple[Snapshot, ...]
    now: Snapshot

    @property
    def snapshots(self) -> list[Snapshot]:
        return [*self.earlier, self.now]


def choose_months(db: Database, month: str | None) -> Months:
    outcomes = outcomes_by_month(db)
    if not db.can.stored_months or any(one.fingerprint.startswith(ELSEWHERE) for one in outcomes.values()):
        raise NothingToCompareError(
            "Months on a cluster cannot be compared. Load them into a workspace with `churn ingest FILE`."
        )
    known = [
        one
        for one in list_snapshots(db)
        if one.month and one.name in outcomes and outcomes[one.name].is_known
    ]
    remedy = "Load the next month's extract, or record who left with `churn outcomes FILE --month M`."
    if month is None and not known:
        raise NothingToCompareError(
            f"No month's outcomes are known yet. {remedy} An undated file needs loading with --month."
        )
    now = known[-1] if month is None else snapshot_named(db, month)
    if now.month is None:
        raise NothingToCompareError(f"{now.name} has no month, so none is before it. Load it with --month.")
    if now not in known:
        raise NothingToCompareError(f"It is not known yet who left after {now.name}. {remedy}")
    earlier = known[: known.index(now)][-MONTHS_BEFORE:]
    if not earlier:
        raise NothingToCompareError(
            f"No month before {now.name} has known outcomes, so there is nothing to compare it with. "
            "Load an earlier month with `churn ingest FILE`, or wait for the next one's outcomes."
        )
    return Months(tuple(earlier), now)


@contextmanager
def labelled_cases(db: Database, snapshots: Sequence[Snapshot], inputs: Inputs) -> Iterator[Relation]:
    """Yield the eligible subscribers whose outcomes are known. `is_now` marks those of the last snapshot."""
    outcomes = [outcomes_by_month(db)[snapshot.name] for snapshot in snapshots]
    rows = {snapshot.name: snapshot.rows for snapshot in snapshots}
    joined = [outcome for outcome in outcomes if not outcome.is_own_label]
    inputs.view(db, SUBSCRIBERS, snapshots)
    with (
        db.temporary(SUBSCRIBERS, ELIGIBLE),
        db.create_temp_view(
            "evaluation/why/cases",
            subscribers=SUBSCRIBERS,
            sources=[column.source for column in inputs.attributes],
            now=snapshots[-1].name,
            own_label_months=[outcome.month for outcome in outcomes if outcome.is_own_label],
            whole_months=[outcome.month for outcome in joined if outcome.known == rows[outcome.month]],
            partial_months=[outcome.month for outcome in joined if outcome.known != rows[outcome.month]],
            eligible=keep_eligible(db, ELIGIBLE, inputs.contract, snapshots),
        ) as cases,
    ):
        yield cases


def contacts_only(db: Database, months: Months) -> Literal["now", "before"] | None:
    contacted = {row["month"] for row in db.local.rows("evaluation/why/counts.contacted_months")}
    is_before = any(snapshot.name in contacted for snapshot in months.earlier)
    if is_before == (months.now.name in contacted):
        return None
    return "before" if is_before else "now"


def model_inputs(model: ChurnModel, contract: Contract) -> Inputs:
    """Those that training has screened and that mean the same in every month, among today's eligible."""
    inputs = replace(
        model.training_inputs, contract=model.contract.model_copy(update={"eligible": contract.eligible})
    )
    derived = inputs.derived
    return inputs.only(name for name in inputs.names if name not in derived or derived[name].is_of_the_month)


def screened_inputs(db: Database, contract: Contract, months: Months) -> Inputs:
    inputs = Inputs.all_of(contract)
    hidden = {finding.column for finding in _unfit_to_show(db, inputs, months)}
    return Inputs(contract, tuple(name for name in inputs.names if name not in hidden))


def column_inputs(db: Database, contract: Contract, months: Months, name: str) -> Inputs:
    """One stored column, even if models ignore it."""
    stored = months.now.columns
    name = require_name(
        f"The stored extract of {months.now.name}", name, list(stored), "Name another with --by."
    )
    if lacking := [one.name for one in months.earlier if find_name(name, one.columns) is None]:
        raise InputError(
            f"'{name}' is not in the extract of {', '.join(lacking)}. Name another column with --by, or load "
            "those months again with it."
        )
    spelt = contract.find(name) or name
    if contract.columns.get(spelt, "ignore") == "ignore":
        contract = contract.with_columns(contract.columns | {spelt: stored[name]})
    inputs = Inputs(contract, (spelt,))
    if findings := _unfit_to_show(db, inputs, months):
        raise InputError(
            f"The values of '{spelt}' are not shown: {findings[0].reason}. Name another column with --by, "
            "or list this one under `keep` in churn.yml."
        )
    return inputs


def _unfit_to_show(db: Database, inputs: Inputs, months: Months) -> list[Finding]:
    if not inputs.attributes:
        return []
    with labelled_cases(db, months.snapshots, inputs) as cases:
        variety = count_values(db, cases, inputs.attributes)
        personal = find_personal(db, cases, inputs, variety, months.now.has_ids)
        keep = inputs.contract.keep
        screening = screen(db, cases, inputs.attributes, label="churned", keep=keep, personal=personal)
    return [finding for finding in screening.findings if finding.left_out and finding.kind != "constant"]
