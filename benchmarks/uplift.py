"""The uplift models on real and synthetic trials: python -m benchmarks.uplift [FOLDER] [--seeds N]

FOLDER holds hillstrom.csv.gz. Without it, only the synthetic trials are run.
"""

import argparse
import time
from itertools import product
from pathlib import Path

import lightgbm as lgb
import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.trials import SHAPES, WIDE_ATTRIBUTES, WIDE_SHAPES, Campaign, campaign, wide_campaign
from c45core import UpliftBlend, UpliftTree
from c45core.engine.database import Database
from c45core.engine.duck import open_duckdb
from c45core.uplift.blend import predict_blend
from c45core.uplift.evaluation import evaluate_uplift, qini
from c45core.uplift.model import EffectTree
from c45core.uplift.predict import predict_effects, to_select

CONTROL = "No E-Mail"
ROWS, CONTROL_SHARE = 8_000, 0.2
WIDE_ROWS = 16_000


def qini_area(scores: np.ndarray, is_treated: np.ndarray, left: np.ndarray, folds: np.ndarray) -> float:
    rows = {"score": scores, "arm": is_treated.astype(int), "churned": left.astype(int), "fold": folds}
    with open_duckdb() as db:
        scored = db.register(pa.table(rows | {"weight": np.ones(len(left))}))
        return qini(db, scored, "score").area


def hillstrom_area(path: Path, offer: str, estimator: type[UpliftTree] = UpliftTree) -> float:
    """Return the five-fold Qini area of one mail against none. Not visiting counts as leaving."""
    table = pd.read_csv(path).query("segment in (@offer, @CONTROL)")
    frame, left = table.drop(columns=["segment", "visit", "conversion", "spend"]), table.visit.to_numpy() == 0
    folds, scores = np.random.RandomState(0).permutation(len(table)) % 5, np.zeros(len(table))
    for fold in range(5):
        is_training = folds != fold
        model = estimator(CONTROL).fit(
            frame[is_training], left[is_training], offer=table.segment[is_training]
        )
        scores[~is_training] = model.predict(frame[~is_training])[offer]
    return qini_area(scores, (table.segment == offer).to_numpy(), left, folds)


def interval_coverage(db: Database, tree: EffectTree, shape: str) -> list[bool]:
    """Return, for each leaf and offer, whether the interval contains the true effect on new subscribers."""
    fresh = campaign(shape, 20_000, seed=10_000)
    select = to_select(tree, "duckdb", str(fresh.cases(db).table))
    leaves = db.fetch("engine/tables.selected", select=f"{select} order by unit")["uplift_leaf"].to_numpy()
    return [
        effect.interval[0] <= truth <= effect.interval[1]
        for leaf, truths in fresh.effects.groupby(leaves).mean().iterrows()
        for effect, truth in zip(tree.effects[leaf], truths, strict=True)
        if effect.interval
    ]


def true_area(scores: np.ndarray, effects: np.ndarray) -> float:
    """The Qini area by the true effects, with each subscriber getting the offer that scores best."""
    gains = effects[np.arange(len(effects)), scores.argmax(axis=1)]
    listed = (pd.Series(scores.max(axis=1)).rank() - 0.5) / len(scores)
    return 1000 * float(np.mean(gains * (listed - 0.5)))


def synthetic_row(shape: str, seeds: int) -> str:
    fresh = campaign(shape, 20_000, seed=10_000)
    truth = fresh.effects.to_numpy()
    spreads, wins, areas, holds = [], [], [], []
    with open_duckdb() as db:
        for seed in range(seeds):
            study = evaluate_uplift(db, campaign(shape, ROWS, seed, CONTROL_SHARE).cases(db))
            by_blend, _ = predict_blend(study.blend, study.tree, fresh.people, fresh.risk)
            spreads.append(np.ptp(by_blend, axis=0).max() > 0)
            wins.append(study.comparison.is_better)
            areas.append(
                [true_area(each, truth) for each in (predict_effects(study.tree, fresh.people), by_blend)]
            )
            holds += interval_coverage(db, study.tree, shape)
    cells = " | ".join(f"{area:z.1f}" for area in (*np.mean(areas, axis=0), true_area(truth, truth)))
    return f"| {shape} | {sum(spreads)} | {sum(wins)} | {cells} | {np.mean(holds):.0%} of {len(holds)} |"


def two_lightgbms(trial: Campaign, people: pd.DataFrame) -> np.ndarray:
    """The usual peer: a small LightGBM for each arm, and the difference of their predictions."""
    types = {
        name: pd.CategoricalDtype(sorted(set(people[name])))
        for name in people.select_dtypes(exclude="number")
    }
    risks = [
        lgb.LGBMClassifier(num_leaves=8, learning_rate=0.05, n_estimators=150, n_jobs=1, verbosity=-1)
        .fit(trial.people[arm].astype(types), trial.left[arm])
        .predict_proba(people.astype(types))[:, 1:]
        for arm in (trial.offer == "none", trial.offer != "none")
    ]
    return risks[0] - risks[1]


def wide_areas(shape: str, seed: int, rows: int = WIDE_ROWS) -> list[float]:
    """Return the true Qini areas of the tree, two LightGBMs, the blend and the truth, on new subscribers."""
    trial, fresh = wide_campaign(shape, rows, seed), wide_campaign(shape, 10_000, seed=10_000)
    tree, blend = (
        estimator().fit(trial.people, trial.left, trial.offer).predict(fresh.people).to_numpy()
        for estimator in (UpliftTree, UpliftBlend)
    )
    truth = fresh.effects.to_numpy()
    return [true_area(scores, truth) for scores in (tree, two_lightgbms(trial, fresh.people), blend, truth)]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--wide-seeds", type=int, default=1)
    options = parser.parse_args()
    if options.folder:
        print("| Hillstrom | model | Qini area | seconds for five fits |\n| --- | --- | --: | --: |")
        for offer, estimator in product(("Womens E-Mail", "Mens E-Mail"), (UpliftTree, UpliftBlend)):
            start = time.perf_counter()
            area = hillstrom_area(options.folder / "hillstrom.csv.gz", offer, estimator)
            print(
                f"| {offer} | {estimator.__name__} | {area:.2f} | {time.perf_counter() - start:.1f} |",
                flush=True,
            )
    print(
        f"\n{options.seeds} synthetic trials of {ROWS:,} subscribers, {CONTROL_SHARE:.0%} of them controls\n"
    )
    print("| true effect | any spread | beat risk | tree | blend | best possible | intervals that hold |")
    print("| --- | --: | --: | --: | --: | --: | --: |")
    for shape in SHAPES:
        print(synthetic_row(shape, options.seeds), flush=True)
    print(f"\nSynthetic trials of {WIDE_ROWS:,} subscribers with {WIDE_ATTRIBUTES} attributes\n")
    print("| true effect | tree | two LightGBMs | blend | best possible |\n| --- | --: | --: | --: | --: |")
    for shape in WIDE_SHAPES:
        areas = np.mean([wide_areas(shape, seed) for seed in range(options.wide_seeds)], axis=0)
        print(f"| {shape} | {' | '.join(f'{area:z.1f}' for area in areas)} |", flush=True)


if __name__ == "__main__":
    main()
