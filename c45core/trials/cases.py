"""The stored trials' subscribers as cases, under a model's own names and types."""

from collections.abc import Sequence
from dataclasses import replace

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.trials.ledger import Trial
from c45core.warehouse.contract import source_of
from c45core.warehouse.snapshots import snapshots_select


def keep_trial_cases(db: Database, table: str, trials: Sequence[Trial], inputs: Inputs) -> Inputs:
    """Keep the columns of `DrawnCases`, `id`, and every attribute of `inputs`. Return those that trials have.

    An attribute is missing for the cases of a trial that lacks or ignores it.
    """
    rows = [(trial, _rows(db, trial, inputs)) for trial in trials]
    cases = render("trials/cases.cases", trials=rows, sources=[one.source for one in inputs.attributes])
    db.keep(table, "trials/cases.with_units", cases=cases)
    shared = {source_of(name) for trial in trials for name in trial.columns}
    return inputs.only(name for name in inputs.names if source_of(name) in shared)


def _rows(db: Database, trial: Trial, inputs: Inputs) -> str:
    offer = source_of(trial.offer_column)
    usable = {offer, *map(source_of, trial.columns)}
    draws = [
        replace(draw, stored_columns=tuple(c for c in draw.stored_columns if source_of(c.name) in usable))
        for draw in trial.draws
    ]
    # The workspace may have an attribute under the name of the offer's column.
    others = {name: inputs.contract.type_of(name) for name in inputs.names if source_of(name) != offer}
    contract = inputs.contract.with_columns(others | {trial.offer_column: "category"})
    select = snapshots_select(db, draws, contract, None)
    return render("trials/cases.with_arm", rows=select, offer=offer)
