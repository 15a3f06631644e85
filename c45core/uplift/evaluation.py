"""Cross-validate an uplift tree: its Qini curve, and a test against the ranking by risk."""

from dataclasses import replace

from scipy.special import ndtri

from c45core.engine.database import Database, Relation
from c45core.engine.queries import identifier
from c45core.tree.cases import Cases
from c45core.tree.train import TreeOptions, train_tree
from c45core.tree.using.scoring_sql import to_sql
from c45core.uplift.cases import BUCKETS, FOLDS, RandomisedCases, prepared_cases
from c45core.uplift.model import Comparison, Qini, UpliftEvaluation
from c45core.uplift.predict import effects_sql, table_writer
from c45core.uplift.train import train_on_buckets

# One side of a 95% interval, since only a win over the ranking by risk changes the list.
COMPARISON_ALPHA = 0.025
# A missing risk is predicted by a tree. Each of its leaves holds at least this share and number of controls.
RISK_LEAF_SHARE, RISK_LEAF_CASES = 0.02, 10

QINI_STEPS = 50


def evaluate_uplift(
    db: Database, cases: RandomisedCases, share: float | None = None, looks: int = 1
) -> UpliftEvaluation:
    """Train a tree on all cases, and evaluate it by cross-validation over the units.

    Args:
        share: The part of each draw that a list would hold.
        looks: How many monthly evaluations share the significance level. Each trains new trees on a
            moving window, so no confidence sequence applies, but Bonferroni's correction does.
    """
    others = [[bucket for bucket in BUCKETS if bucket % FOLDS != fold] for fold in range(FOLDS)]
    with prepared_cases(db, cases) as prepared:
        tree, *fold_trees = train_on_buckets(db, prepared, [BUCKETS, *others])
        effects = [effects_sql(fold, table_writer(fold.shape, prepared.columns)) for fold in fold_trees]
        context = {"cases": prepared.table, "trees": effects, "risks": _fallback_risks(db, prepared)}
        with db.create_temp_table("uplift/held_out.scored", **context) as scored:
            row = db.row("uplift/comparison", table=scored, share=share)
            by_uplift, by_risk = qini(db, scored, "uplift", "choice"), qini(db, scored, "risk")
    z = critical_value(len(cases.offers), looks)
    if looks > 1:
        widened = (tuple(replace(effect, critical_value=z) for effect in node) for node in tree.effects)
        tree = replace(tree, effects=tuple(widened))
    comparison = Comparison(row["difference"], row["error"], z * row["error"], share)
    return UpliftEvaluation(tree, by_uplift, by_risk, comparison)


def critical_value(offers: int, looks: int) -> float:
    """Return by how many standard errors the uplift tree must beat the ranking by risk."""
    # The folds' trees are trained on each other's cases, so a lucky arm wins in all of them at once.
    return -float(ndtri(COMPARISON_ALPHA / (offers + 1) / looks))


def _fallback_risks(db: Database, prepared: RandomisedCases) -> list[str]:
    """Return for each fold the SQL of a tree, trained on the other folds' controls, for missing risks."""
    counts = db.row("uplift/held_out.without_risk", cases=prepared.table)
    if not (counts["cases"] and prepared.columns and counts["folds"] > 1):
        return ["0e0"] * FOLDS
    sources = {column.name: identifier(column.source) for column in prepared.columns}
    options = TreeOptions("ranking", max(RISK_LEAF_SHARE * counts["controls"], RISK_LEAF_CASES))
    risks = []
    for fold in range(FOLDS):
        with db.create_temp_view("uplift/held_out.controls", cases=prepared.table, fold=fold) as controls:
            tree = train_tree(db, Cases(controls, prepared.columns, (0, 1), "churned"), options)
        risks.append(to_sql(tree, "duckdb", expressions=sources))
    return risks


def qini(db: Database, table: Relation, score: str, choice: str | None = None) -> Qini:
    """Return the Qini curve: how many subscribers a list keeps, by its length. Each fold is ranked apart.

    `table` has `fold`, `arm` (0 for a control), `churned` and `weight`. `choice` names the column with the
    arm that each case would get. Without it, offers are assigned at random.
    """
    rows = db.rows("uplift/qini", table=table, score=score, choice=choice, steps=QINI_STEPS)
    return Qini(rows[0]["area"], ((0.0, 0.0), *((row["listed"], row["kept"]) for row in rows)))
