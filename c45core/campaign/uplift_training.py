"""Training an uplift model that holds no personal value, and checking that a trial was really randomised."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from c45core.attributes.inputs import Inputs
from c45core.attributes.personal import find_personal, generalise_rare_values
from c45core.attributes.screening import Screening, screen
from c45core.campaign.uplift_cases import METHOD, UpliftCases, trial_cases_select
from c45core.campaign.uplift_model import UpliftModel
from c45core.engine.database import Database, Relation
from c45core.ingest.trials import LoadedTrial
from c45core.records import digest
from c45core.tree.cases import Column
from c45core.tree.model import OTHER
from c45core.uplift.cases import RandomisedCases
from c45core.uplift.evaluation import evaluate_uplift
from c45core.warehouse.trials import record_trial

# The columns of the cases beside their attributes.
CASE_COLUMNS = ("snapshot", "id", "unit", "offer", "churned", "weight", "risk")
# The balance test's significance level, for all attributes together.
FALSE_ALARM_RATE = 0.01
NUMERIC_BINS = 5
# Pearson's test needs about this many expected cases in each cell.
MIN_EXPECTED = 5


def train_on_trial(db: Database, loaded: LoadedTrial) -> UpliftModel:
    """Train on one trial alone, with all its columns, and record whether its groups are balanced."""
    trial, inputs = loaded.trial, Inputs(loaded.contract, loaded.trial.columns)
    contract = loaded.contract.model_dump(mode="json", exclude={"formulas", "joins"})
    fingerprint = digest(METHOD, trial.fingerprint, contract)
    select = trial_cases_select(db, [trial], inputs)
    with db.create_temp_table("engine/tables.selected", select=select) as table:
        unbalanced = tuple(unbalanced_columns(db, table, inputs.attributes))
        record_trial(db, replace(trial, unbalanced=unbalanced))
        cases = UpliftCases(table, inputs, trial.offers, (trial.name,), fingerprint, has_ids=trial.has_ids)
        return replace(train_uplift(db, cases, f"trial {trial.name}"), unbalanced=unbalanced)


def train_uplift(db: Database, cases: UpliftCases, source: str) -> UpliftModel:
    """Screen the attributes, pool their rare values in the cases' table, and train and test the blend."""
    table, inputs = cases.table, cases.inputs
    screening, pooled = Screening((), []), set()
    if inputs.names:
        personal = find_personal(db, table, inputs, cases.has_ids)
        keep, formulas = inputs.contract.keep, inputs.used_formulas.values()
        screening = screen(
            db, table, inputs.attributes, label="churned", keep=keep, personal=personal, formulas=formulas
        )
        generalised = generalise_rare_values(db, table, table, screening.kept, personal, CASE_COLUMNS)
        pooled = {column.name for column in generalised}
    randomised = RandomisedCases(table, screening.kept, cases.offers)
    evaluation = evaluate_uplift(db, randomised, None, cases.tests_per_year)
    shape = evaluation.tree.shape
    attributes = tuple(
        replace(attribute, has_others=attribute.name in pooled and OTHER in (attribute.values or ()))
        for attribute in shape.attributes
    )
    evaluation = replace(
        evaluation, tree=replace(evaluation.tree, shape=replace(shape, attributes=attributes))
    )
    tested = inputs.only(attributes[index].name for index in shape.tested_attributes)
    return UpliftModel(source, cases.trials, cases.fingerprint, tested, evaluation, tuple(screening.findings))


def unbalanced_columns(db: Database, table: Relation, columns: Sequence[Column]) -> list[str]:
    """Return the attributes that differ significantly between a trial's groups, the clearest first."""
    p_values = {column.name: _balance_p_value(db, table, column) for column in columns}
    limit = FALSE_ALARM_RATE / max(len(columns), 1)
    return sorted((name for name in p_values if p_values[name] < limit), key=p_values.__getitem__)


def _balance_p_value(db: Database, table: Relation, column: Column) -> float:
    """Run Pearson's chi-squared test of the attribute against the offer, summed over the trial's months."""
    cells = db.fetch("campaign/trials.bins", table=table, column=column, bins=NUMERIC_BINS).to_pandas()
    statistic, degrees_of_freedom = 0.0, 0
    for _, month_cells in cells.groupby("snapshot"):
        counts = _contingency_table(month_cells)
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
        statistic += float(((counts - expected) ** 2 / expected).sum())
        degrees_of_freedom += max(len(counts) - 1, 0) * (counts.shape[1] - 1)
    return float(chdtrc(degrees_of_freedom, statistic)) if degrees_of_freedom else 1.0


def _contingency_table(cells: pd.DataFrame) -> np.ndarray:
    """Return the counts by bin and arm. Rare bins are merged into one, which is dropped if still too rare."""
    counts = cells.pivot(index="bin", columns="offer", values="cases").fillna(0).to_numpy(dtype=float)
    min_cases = MIN_EXPECTED * counts.sum() / counts.sum(axis=0).min()
    is_rare = counts.sum(axis=1) < min_cases
    counts = np.vstack([counts[~is_rare], counts[is_rare].sum(axis=0)])
    counts = counts[counts.sum(axis=1) >= min_cases]
    return np.asarray(counts[:, counts.sum(axis=0) > 0])
