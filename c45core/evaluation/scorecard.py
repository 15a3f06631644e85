"""A model's scorecard on cases: what it answers, and what became of those who meet its rules."""

from collections.abc import Sequence
from dataclasses import replace

from c45core.engine.database import Database
from c45core.evaluation.metrics import evaluate
from c45core.models.document import ChurnModel
from c45core.models.statistics import CardCounts
from c45core.scorecard.expressions import scoring_sql

SCORED = "scorecard_scores"


def keep_card_scores(
    db: Database, into: str, model: ChurnModel, table: str, keep: Sequence[str], with_risk: bool = False
) -> None:
    assert model.scorecard is not None
    sources = {one.name: one.source for one in model.scorecard_inputs.attributes}
    card = scoring_sql(model.scorecard, sources)
    db.keep(into, "evaluation/scorecard.scores", table=table, keep=keep, card=card, with_risk=with_risk)


def with_card_figures(db: Database, model: ChurnModel, cases: str) -> ChurnModel:
    if model.scorecard is None:
        return model
    with db.temporary(SCORED):
        keep_card_scores(db, SCORED, model, cases, ("churned", "weight"), with_risk=True)
        sums = {"cases": "weight", "churners": "weight * churned"}
        rows = db.rows(
            "evaluation/scorecard.by_rule", scores=SCORED, rules=len(model.scorecard.rules), sums=sums
        )
        totals = db.rows("evaluation/scorecard.by_total", scores=SCORED)
        found = evaluate(db, SCORED, "p_scorecard", weight="weight") if model.training.holds_out else None
    in_all, *by_rule = ((row["cases"], row["churners"]) for row in rows)
    counts = CardCounts(
        tuple(by_rule), {row["points"]: (row["cases"], row["churners"]) for row in totals}, in_all
    )
    return replace(
        model, card_counts=counts, held_out=model.held_out | ({"scorecard": found} if found else {})
    )
