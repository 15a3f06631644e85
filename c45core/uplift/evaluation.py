"""Cross-validate an uplift tree: its Qini curve, and a test against the ranking by risk."""

from dataclasses import replace

from scipy.special import ndtri

from c45core.engine.database import Database
from c45core.engine.queries import identifier
from c45core.tree.cases import Cases
from c45core.tree.train import TreeOptions, train_tree
from c45core.tree.using.scoring_sql import to_sql
from c45core.uplift.cases import BUCKETS, FOLDS, RandomisedCases, dealt
from c45core.uplift.model import Comparison, Qini, UpliftEvaluation
from c45core.uplift.predict import effects_sql, own_columns
from c45core.uplift.train import train_on_buckets

CHANCE_OF_FALSE_WIN = 0.025
# A leaf of the tree that stands in for a missing risk holds this share of the controls, and this many.
RISK_LEAF_SHARE, RISK_LEAF_CASES = 0.02, 10

STEPS = 50


def evaluate_uplift(
    db: Database, cases: RandomisedCases, share: float | None = None, looks: int = 1
) -> UpliftEvaluation:
    """Learn the tree, and test it against the ranking by risk.

    Args:
        share: The part of each draw that a list would hold.
        looks: How many studies share the chance of a false win, where one is made each month. They learn
            new trees from a moving window, so no confidence sequence applies, but Bonferroni's bound does.
    """
    others = [[bucket for bucket in BUCKETS if bucket % FOLDS != fold] for fold in range(FOLDS)]
    with dealt(db, cases) as ready, db.temporary(scored := f"{ready.table}_scored"):
        tree, *fold_trees = train_on_buckets(db, ready, [BUCKETS, *others])
        effects = [effects_sql(one, own_columns(one.shape, ready.columns)) for one in fold_trees]
        db.keep(scored, "uplift/held_out.scored", dealt=ready.table, trees=effects, risks=_risks(db, ready))
        row = db.row("uplift/comparison", table=scored, share=share)
        z = errors_to_win(len(cases.offers), looks)
        comparison = Comparison(row["difference"], row["error"], z * row["error"], share)
        if looks > 1:
            widened = (tuple(replace(one, critical_value=z) for one in node) for node in tree.effects)
            tree = replace(tree, effects=tuple(widened))
        return UpliftEvaluation(
            tree, qini(db, scored, "uplift", "choice"), qini(db, scored, "risk"), comparison
        )


def errors_to_win(offers: int, looks: int) -> float:
    """Return by how many standard errors the uplift tree must beat the ranking by risk."""
    # The folds' trees learn from each other's cases, so a lucky arm wins in all of them at once.
    return -float(ndtri(CHANCE_OF_FALSE_WIN / (offers + 1) / looks))


def _risks(db: Database, ready: RandomisedCases) -> list[str]:
    """Return for each fold, as SQL, the risk that the other folds' controls teach."""
    lacking = db.row("uplift/held_out.lacking_risk", dealt=ready.table)
    if not (lacking["cases"] and ready.columns and lacking["folds"] > 1):
        return ["0e0"] * FOLDS
    sources = {column.name: identifier(column.source) for column in ready.columns}
    options = TreeOptions("ranking", max(RISK_LEAF_SHARE * lacking["controls"], RISK_LEAF_CASES))
    risks = []
    with db.temporary(view := f"{ready.table}_controls"):
        for fold in range(FOLDS):
            db.view(view, "uplift/held_out.controls", dealt=ready.table, fold=fold)
            tree = train_tree(db, Cases(view, ready.columns, (0, 1), "churned"), options)
            risks.append(to_sql(tree, "duckdb", expressions=sources))
    return risks


def qini(db: Database, table: str, score: str, choice: str | None = None) -> Qini:
    """`table` has `fold`, `arm` (0 for a control), `churned` and `weight`. Each fold is ranked on its own.

    `choice` names the column with the arm that each case would get. Without it, offers are dealt at random.
    """
    rows = db.rows("uplift/qini", table=table, score=score, choice=choice, steps=STEPS)
    return Qini(rows[0]["area"], ((0.0, 0.0), *((row["listed"], row["kept"]) for row in rows)))
