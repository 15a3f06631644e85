"""The blend's AUC on unseen folds, beside its members and its peers: python -m benchmarks.blend [FOLDER]

FOLDER holds the public files of `benchmarks.ranking`. Without it, synthetic subscribers are used.
Each learner is given four folds. The product holds its own test subscribers out of those; the peers do not.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import lightgbm as lgb
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.ranking import PUBLIC_FILES, read_public
from benchmarks.workload import subscribers
from c45core.attributes.inputs import attributes_query
from c45core.evaluation.new_model import train_model
from c45core.ingest.extracts import ingest
from c45core.models.plan import plan_training
from c45core.models.settings import CompanionSettings, TrainingSettings
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.settings import OutcomeSettings
from c45core.warehouse.connection import open_warehouse
from c45core.warehouse.contract import Contract

SMALL = {
    "num_leaves": 7,
    "learning_rate": 0.05,
    "n_estimators": 140,
    "min_child_samples": 30,
    "reg_lambda": 5,
    "colsample_bytree": 0.5,
    "subsample": 0.8,
    "subsample_freq": 1,
    "max_cat_threshold": 8,
    "cat_smooth": 100,
}
PEERS = {"small LightGBM": SMALL, "default LightGBM": {}}
MONTH = "2026-01"


def measure(history: dict[str, pd.DataFrame], labels: np.ndarray, is_unseen: np.ndarray) -> dict[str, float]:
    """`history` has extracts by month, of which the last is the one that `labels` belong to."""
    *_, (month, frame) = history.items()
    labelled = history | {month: frame.assign(left=pd.Series(labels, frame.index, "Int64").mask(is_unseen))}
    contract = Contract(id="id", label="left", trends=len(history) > 1)
    with tempfile.TemporaryDirectory() as scratch, open_warehouse(":memory:") as db:
        for name, extract in labelled.items():
            extract.to_csv(Path(scratch, f"{name}.csv"), index=False)
        loaded = ingest(db, sorted(Path(scratch).iterdir()), contract, confirm=True)
        update_outcomes(db, OutcomeSettings(source="label"))
        plan = plan_training(db, loaded.contract, TrainingSettings(), CompanionSettings(), months=[month])
        model = train_model(db, plan)
        with attributes_query(db, loaded.current, loaded.contract) as select:
            table = (
                db.fetch("engine/tables.selected", select=select).to_pandas().set_index("id").loc[frame.id]
            )
    scores = model.predict(table[is_unseen]).rename(columns={"churn_probability": "the blend"})
    table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
    table.columns = [f"column_{place}" for place in range(table.shape[1])]
    for name, options in PEERS.items():
        peer = lgb.LGBMClassifier(n_jobs=1, verbose=-1, **options).fit(table[~is_unseen], labels[~is_unseen])
        scores[name] = peer.predict_proba(table[is_unseen])[:, 1]
    assert model.votes is not None
    consensus = model.votes.levels[0]
    return {name: roc_auc_score(labels[is_unseen], score) for name, score in scores.items()} | {
        "share who left, of those with all votes": consensus.precision,
        "the same from the top of the blend": consensus.blend_precision,
    }


def tasks(folder: Path | None) -> Iterator[tuple[str, dict[str, pd.DataFrame], np.ndarray, int]]:
    def numbered(frame: pd.DataFrame) -> dict[str, pd.DataFrame]:
        return {MONTH: frame.assign(id=[f"S{row}" for row in range(len(frame))])}

    if folder is None:
        frame = subscribers(20_000, 0)
        yield "synthetic", numbered(frame.drop(columns="churn")), frame.churn.to_numpy(), 1
        return
    for name, file in PUBLIC_FILES.items():
        frame, labels = read_public(folder / name)
        yield name, numbered(frame), labels.astype(int), file.folds
    panel = pd.read_csv(folder / "prepaid-usage.csv", dtype={"user_account_id": str})
    panel = panel.rename(columns={"user_account_id": "id"})
    history = {
        f"{year}-{month:02d}": rows.drop(columns=["year", "month"])
        for (year, month), rows in panel.groupby(["year", "month"])
    }
    spends = history["2013-08"].user_spendings.to_numpy() > 0
    history["2013-08"], labels = (
        history["2013-08"][spends],
        read_public(folder / "prepaid-usage.csv")[1][spends],
    )
    yield "prepaid spenders, with trends", history, labels.astype(int), 5


def main() -> None:
    means = {}
    for name, history, labels, folds in tasks(Path(sys.argv[1]) if len(sys.argv) > 1 else None):
        fold_of = np.random.RandomState(0).permutation(len(labels)) % 5
        means[name] = pd.DataFrame(measure(history, labels, fold_of == fold) for fold in range(folds)).mean()
    table = pd.DataFrame(means)
    print("| AUC unless named | " + " | ".join(table.columns) + " |")
    print("| --- " * (len(table.columns) + 1) + "|")
    for row, values in table.iterrows():
        print(f"| {row} | " + " | ".join(f"{value:.4f}" for value in values) + " |")


if __name__ == "__main__":
    main()
