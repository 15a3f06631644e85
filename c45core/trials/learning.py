"""From a table of randomised cases to an uplift model that points to no person."""

from collections.abc import Sequence
from dataclasses import replace

from c45core.attributes.inputs import Inputs
from c45core.attributes.personal import blur_rare_values, count_values, find_personal
from c45core.attributes.screening import Screening, screen
from c45core.engine.database import Database
from c45core.records import digest
from c45core.tree.model import OTHER
from c45core.tree.using.conditions import tested_attributes
from c45core.trials.balance import unbalanced_columns
from c45core.trials.cases import keep_trial_cases
from c45core.trials.document import UpliftModel
from c45core.trials.ledger import record_trial
from c45core.trials.loading import LoadedTrial
from c45core.uplift.cases import DrawnCases
from c45core.uplift.study import study_uplift

CARRIED = ("snapshot", "id", "unit", "offer", "churned", "weight", "risk")
CASES = "uplift_trial_cases"


def learn_from_trial(db: Database, loaded: LoadedTrial) -> UpliftModel:
    """Learn from one trial alone, by all its own columns. Its record notes how well it was drawn."""
    trial, contract = loaded.trial, loaded.contract
    inputs = Inputs(contract, trial.columns)
    with db.temporary(CASES):
        keep_trial_cases(db, CASES, [trial], inputs)
        unbalanced = tuple(unbalanced_columns(db, CASES, inputs.attributes))
        record_trial(db, replace(trial, unbalanced=unbalanced))
        model = learn_uplift(
            db,
            CASES,
            inputs,
            trial.offers,
            source=f"trial {trial.name}",
            trials=[trial.name],
            fingerprint=digest(trial.fingerprint, contract.model_dump(mode="json")),
            has_ids=trial.has_ids,
        )
    return replace(model, unbalanced=unbalanced)


def learn_uplift(
    db: Database,
    table: str,
    inputs: Inputs,
    offers: Sequence[str],
    *,
    source: str,
    trials: Sequence[str],
    fingerprint: str,
    has_ids: bool = True,
    share: float | None = None,
    looks: int = 1,
) -> UpliftModel:
    """`table` has the columns of `DrawnCases`, `id` and the attributes. Rare values are pooled in it."""
    screening, pooled = Screening((), []), []
    if inputs.names:
        personal = find_personal(db, table, inputs, count_values(db, table, inputs.attributes), has_ids)
        keep = inputs.contract.keep
        screening = screen(db, table, inputs.attributes, label="churned", keep=keep, personal=personal)
        pooled = [one.name for one in blur_rare_values(db, table, table, screening.kept, personal, CARRIED)]
    study = study_uplift(db, DrawnCases(table, screening.kept, tuple(offers)), share, looks)
    shape = study.tree.shape
    attributes = tuple(
        replace(one, has_others=one.name in pooled and OTHER in (one.values or ()))
        for one in shape.attributes
    )
    study = replace(study, tree=replace(study.tree, shape=replace(shape, attributes=attributes)))
    tested = inputs.only(attributes[index].name for index in tested_attributes(shape))
    return UpliftModel(source, tuple(trials), fingerprint, tested, study, tuple(screening.findings))
