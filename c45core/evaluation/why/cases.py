"""What a comparison covers: its months, their labelled subscribers, and the columns that may be shown."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from c45core.attributes.formulas import read_formulas
from c45core.attributes.inputs import Inputs
from c45core.attributes.personal import find_personal
from c45core.attributes.screening import Finding, screen
from c45core.engine.database import Database, Relation
from c45core.errors import InputError
from c45core.models.document import ChurnModel
from c45core.models.training_set import labelled_subscribers
from c45core.outcomes.advice import find_obstacle, how_to_get_outcomes
from c45core.outcomes.months import outcomes_by_month
from c45core.reading.names import find_name, flag_remedy, require_name
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot, list_snapshots, snapshot_named
from c45core.wording import Message

MONTHS_BEFORE = 3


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
    dated = [snapshot for snapshot in list_snapshots(db) if snapshot.month]
    known = [each for each in dated if each.name in outcomes and outcomes[each.name].is_known]
    if month is None and not dated:
        raise NothingToCompareError("why_without_months")
    if month is None and not known:
        raise NothingToCompareError("why_no_outcomes", remedy=how_to_get_outcomes(db, dated))
    now = known[-1] if month is None else snapshot_named(db, month)
    if now.month is None:
        raise NothingToCompareError("why_undated", month=now.name)
    if now not in known:
        raise NothingToCompareError(
            "why_month_unknown", month=now.name, remedy=how_to_get_outcomes(db, [now])
        )
    earlier = known[: known.index(now)][-MONTHS_BEFORE:]
    if not earlier:
        remedy = find_obstacle(db, dated) or Message("why_load_another_month")
        raise NothingToCompareError("why_no_earlier_month", month=now.name, remedy=remedy)
    return Months(tuple(earlier), now)


@contextmanager
def labelled_cases(db: Database, months: Months, inputs: Inputs) -> Iterator[Relation]:
    """Yield the eligible subscribers whose outcomes are known. `is_now` marks those of the newest month."""
    with (
        labelled_subscribers(db, months.snapshots, inputs, weighted=False) as labelled,
        db.create_temp_view("evaluation/why/cases.with_period", table=labelled, now=months.now.name) as cases,
    ):
        yield cases


def contacts_only(db: Database, months: Months) -> Literal["now", "before"] | None:
    """Return the period in which a target list was used, if that is only one of the two."""
    contacted = {row["month"] for row in db.local.rows("warehouse/contacts.used_months")}
    is_before = any(snapshot.name in contacted for snapshot in months.earlier)
    if is_before == (months.now.name in contacted):
        return None
    return "before" if is_before else "now"


def model_inputs(model: ChurnModel, contract: Contract) -> Inputs:
    """Return the model's screened attributes that mean the same in every month, with today's eligibility."""
    inputs = replace(
        model.training_inputs, contract=model.contract.model_copy(update={"eligible": contract.eligible})
    )
    derived = inputs.derived
    return inputs.only(name for name in inputs.names if name not in derived or derived[name].is_of_the_month)


def screened_inputs(db: Database, contract: Contract, months: Months) -> Inputs:
    """Return all columns whose values may be shown, for a workspace that has no model yet."""
    inputs = Inputs.all_of(contract, formulas=read_formulas(contract))
    hidden = {finding.column for finding in _hidden_columns(db, inputs, months)}
    return inputs.only(name for name in inputs.names if name not in hidden)


def column_inputs(db: Database, contract: Contract, months: Months, name: str) -> Inputs:
    """Return one formula or stored column as an input, even if models ignore it."""
    stored = months.now.columns
    source = Message("why_stored_extract", {"month": months.now.name})
    name = require_name(source, name, [*stored, *contract.formulas], flag_remedy("--by"))
    if name in contract.formulas:
        inputs = Inputs.all_of(contract, formulas=read_formulas(contract)).only([name])
    else:
        spelling = contract.find(name) or name
        if contract.columns.get(spelling, "ignore") == "ignore":
            contract = contract.with_columns(contract.columns | {spelling: stored[name]})
        inputs, name = Inputs(contract, (spelling,)), spelling
    for column in inputs.extract_columns:
        if lacking := [month.name for month in months.snapshots if find_name(column, month.columns) is None]:
            raise InputError("why_column_not_in_months", column=column, months=", ".join(lacking))
    # A formula is screened together with the columns that it reads.
    screened = inputs.only(dict.fromkeys([name, *inputs.extract_columns]))
    if finding := next((f for f in _hidden_columns(db, screened, months) if f.column == name), None):
        key = "formula_hidden" if finding.is_inherited else "why_column_hidden"
        raise InputError(key, column=name, reason=finding.reason)
    return inputs


def _hidden_columns(db: Database, inputs: Inputs, months: Months) -> list[Finding]:
    if not inputs.attributes:
        return []
    with labelled_cases(db, months, inputs) as cases:
        personal = find_personal(db, cases, inputs, months.now.has_ids)
        keep, formulas = inputs.contract.keep, inputs.used_formulas.values()
        screening = screen(
            db, cases, inputs.attributes, label="churned", keep=keep, personal=personal, formulas=formulas
        )
    return [finding for finding in screening.findings if finding.left_out and finding.kind != "constant"]
