"""Cross-validate the uplift blend: its Qini curve, and a test against the ranking by risk."""

from dataclasses import replace

from scipy.special import ndtri

from c45core.engine.database import Database, Relation
from c45core.uplift.blend_training import train_blend
from c45core.uplift.cases import RandomisedCases, prepared_cases
from c45core.uplift.model import Comparison, Qini, UpliftEvaluation

# One side of a 95% interval, since only a win over the ranking by risk changes the list.
COMPARISON_ALPHA = 0.025

QINI_STEPS = 50


def evaluate_uplift(
    db: Database, cases: RandomisedCases, share: float | None = None, looks: int = 1
) -> UpliftEvaluation:
    """Train the tree and the blend on all cases, and evaluate the blend by cross-validation over the units.

    Args:
        share: The part of each draw that a list would hold.
        looks: How many monthly evaluations share the significance level. Each trains new models on a
            moving window, so no confidence sequence applies, but Bonferroni's correction does.
    """
    with prepared_cases(db, cases) as prepared:
        trained = train_blend(db, prepared)
    with db.register(trained.held_out) as scored:
        row = db.row("uplift/comparison", table=scored, share=share)
        by_uplift, by_risk = qini(db, scored, "uplift", "choice"), qini(db, scored, "risk")
    tree = trained.tree
    z = critical_value(len(cases.offers), looks)
    if looks > 1:
        widened = (tuple(replace(effect, critical_value=z) for effect in node) for node in tree.effects)
        tree = replace(tree, effects=tuple(widened))
    comparison = Comparison(row["difference"], row["error"], z * row["error"], share)
    return UpliftEvaluation(tree, by_uplift, by_risk, comparison, trained.blend)


def critical_value(offers: int, looks: int) -> float:
    """Return by how many standard errors the uplift blend must beat the ranking by risk."""
    # The folds' models are trained on each other's cases, so a lucky arm wins in all of them at once.
    return -float(ndtri(COMPARISON_ALPHA / (offers + 1) / looks))


def qini(db: Database, table: Relation, score: str, choice: str | None = None) -> Qini:
    """Return the Qini curve: how many subscribers a list keeps, by its length. Each fold is ranked apart.

    `table` has `fold`, `arm` (0 for a control), `churned` and `weight`. `choice` names the column with the
    arm that each case would get. Without it, offers are assigned at random.
    """
    rows = db.rows("uplift/qini", table=table, score=score, choice=choice, steps=QINI_STEPS)
    return Qini(rows[0]["area"], ((0.0, 0.0), *((row["listed"], row["kept"]) for row in rows)))
