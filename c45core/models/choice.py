"""Choosing a bounded number of derived attributes, by what the training subscribers alone show."""

from collections.abc import Collection

from c45core.attributes.derived import Derived
from c45core.engine.database import Database
from c45core.models.plan import TrainingPlan
from c45core.models.split_groups import SplitGroups
from c45core.models.training_set import keep_cases
from c45core.tree.cases import Cases
from c45core.tree.growing.gain_table import gain_table

MAX_CHOSEN = 60
SAMPLE_ROWS = 40_000
AT_ONCE = 200
SAMPLE, CASES = "choice_sample", "choice_cases"


def choose_derived(
    db: Database, plan: TrainingPlan, folding: SplitGroups | None, personal: Collection[str]
) -> list[Derived]:
    """Each log's basic summaries, and of the rest those that gain most. A personal column has no trend."""
    allowed = [one for one in plan.derivable if one.log or one.column not in personal]
    rivals = [one.name for one in allowed if not one.is_basic]
    if len(rivals) <= MAX_CHOSEN:
        return allowed
    share = SAMPLE_ROWS / sum(one.rows for one in plan.snapshots)
    gains: dict[str, float] = {}
    everything = plan.inputs
    with db.temporary(SAMPLE, CASES):
        db.keep(SAMPLE, "models/sample.ids", tables=[one.table for one in plan.snapshots], share=share)
        for start in range(0, len(rivals), AT_ONCE):
            inputs = everything.only(rivals[start : start + AT_ONCE])
            keep_cases(db, CASES, plan.snapshots, inputs, "train", folding, among=SAMPLE)
            if db.row("engine/tables.count", table=CASES)["count_rows"]:
                table = gain_table(db, Cases(CASES, inputs.attributes, (0, 1), "churned"))
                gains |= {row.attribute: row.gain for row in table}
    best = set(sorted(rivals, key=lambda name: -round(gains.get(name, 0), 9))[:MAX_CHOSEN])
    return [one for one in allowed if one.is_basic or one.name in best]
