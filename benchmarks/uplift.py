"""The uplift tree on a real trial and on synthetic ones: python -m benchmarks.uplift [FOLDER] [--seeds N]

FOLDER holds hillstrom.csv.gz. Without it, only the synthetic trials are run.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.trials import SHAPES, campaign
from c45core import UpliftTree
from c45core.engine.database import Database
from c45core.engine.duck import open_duckdb
from c45core.uplift.evaluation import evaluate_uplift, qini
from c45core.uplift.model import EffectTree
from c45core.uplift.predict import create_effects_table, predict_effects

CONTROL = "No E-Mail"
ROWS, CONTROL_SHARE = 8_000, 0.2


def qini_area(scores: np.ndarray, is_treated: np.ndarray, left: np.ndarray, folds: np.ndarray) -> float:
    rows = {"score": scores, "arm": is_treated.astype(int), "churned": left.astype(int), "fold": folds}
    with open_duckdb() as db:
        scored = db.register(pa.table(rows | {"weight": np.ones(len(left))}))
        return qini(db, scored, "score").area


def hillstrom_area(path: Path, offer: str) -> float:
    """Return the five-fold Qini area of one mail against none. Not visiting counts as leaving."""
    table = pd.read_csv(path).query("segment in (@offer, @CONTROL)")
    frame, left = table.drop(columns=["segment", "visit", "conversion", "spend"]), table.visit.to_numpy() == 0
    folds, scores = np.random.RandomState(0).permutation(len(table)) % 5, np.zeros(len(table))
    for fold in range(5):
        is_training = folds != fold
        tree = UpliftTree(CONTROL).fit(
            frame[is_training], left[is_training], offer=table.segment[is_training]
        )
        scores[~is_training] = tree.predict(frame[~is_training])[offer]
    return qini_area(scores, (table.segment == offer).to_numpy(), left, folds)


def interval_coverage(db: Database, tree: EffectTree, shape: str) -> list[bool]:
    """Return, for each leaf and offer, whether the interval contains the true effect on new subscribers."""
    fresh = campaign(shape, 20_000, seed=10_000)
    cases = fresh.cases(db)
    with create_effects_table(db, tree, cases.table, cases.columns, ["unit"]) as effects:
        leaves = db.fetch("engine/tables.rows", table=effects, order="unit")["leaf"].to_numpy()
    return [
        effect.interval[0] <= truth <= effect.interval[1]
        for leaf, truths in fresh.effects.groupby(leaves).mean().iterrows()
        for effect, truth in zip(tree.effects[leaf], truths, strict=True)
        if effect.interval
    ]


def true_area(scores: np.ndarray, effects: np.ndarray) -> float:
    """The Qini area by the true effects, with each subscriber options the offer that scores best."""
    gains = effects[np.arange(len(effects)), scores.argmax(axis=1)]
    listed = (pd.Series(scores.max(axis=1)).rank() - 0.5) / len(scores)
    return 1000 * float(np.mean(gains * (listed - 0.5)))


def synthetic_row(shape: str, seeds: int) -> str:
    fresh = campaign(shape, 20_000, seed=10_000)
    truth = fresh.effects.to_numpy()
    splits, wins, areas, holds = [], [], [], []
    with open_duckdb() as db:
        for seed in range(seeds):
            evaluation = evaluate_uplift(db, campaign(shape, ROWS, seed, CONTROL_SHARE).cases(db))
            splits.append(len(evaluation.tree.shape.leaves) > 1)
            wins.append(evaluation.comparison.is_better)
            areas.append(true_area(predict_effects(evaluation.tree, fresh.people), truth))
            holds += interval_coverage(db, evaluation.tree, shape)
    metrics = f"{np.mean(areas):z.1f} | {true_area(truth, truth):z.1f} | {np.mean(holds):.0%} of {len(holds)}"
    return f"| {shape} | {sum(splits)} | {sum(wins)} | {metrics} |"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--seeds", type=int, default=40)
    options = parser.parse_args()
    if options.folder:
        print("| Hillstrom | Qini area | seconds for five fits |\n| --- | --: | --: |")
        for offer in ("Womens E-Mail", "Mens E-Mail"):
            start = time.perf_counter()
            area = hillstrom_area(options.folder / "hillstrom.csv.gz", offer)
            print(f"| {offer} | {area:.2f} | {time.perf_counter() - start:.1f} |", flush=True)
    print(
        f"\n{options.seeds} synthetic trials of {ROWS:,} subscribers, {CONTROL_SHARE:.0%} of them controls\n"
    )
    print("| true effect | trees that split | beat risk | true area | best possible | intervals that hold |")
    print("| --- | --: | --: | --: | --: | --: |")
    for shape in SHAPES:
        print(synthetic_row(shape, options.seeds), flush=True)


if __name__ == "__main__":
    main()
