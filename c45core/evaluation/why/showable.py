"""The columns whose values a comparison may show."""

from dataclasses import replace

from c45core.attributes.inputs import Inputs
from c45core.attributes.personal import count_values, find_personal
from c45core.attributes.screening import Finding, screen
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.evaluation.why.cases import CASES, ELIGIBLE, SUBSCRIBERS, Months, view_cases
from c45core.models.document import ChurnModel
from c45core.reading.names import find_name, require_name
from c45core.warehouse.contract import Contract


def learnt_inputs(model: ChurnModel, contract: Contract) -> Inputs:
    """Those that training has screened and that mean the same in every month, among today's eligible."""
    inputs = replace(model.learnt, contract=model.contract.model_copy(update={"eligible": contract.eligible}))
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
    with db.temporary(CASES, ELIGIBLE, SUBSCRIBERS):
        view_cases(db, months.snapshots, inputs)
        variety = count_values(db, CASES, inputs.attributes)
        personal = find_personal(db, CASES, inputs, variety, months.now.has_ids)
        keep = inputs.contract.keep
        screening = screen(db, CASES, inputs.attributes, label="churned", keep=keep, personal=personal)
    return [finding for finding in screening.findings if finding.left_out and finding.kind != "constant"]
