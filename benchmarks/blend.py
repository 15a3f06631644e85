"""The blend's AUC over repeated splits, against its members, default LightGBM and scikit-learn's forest.

python -m benchmarks.blend [FOLDER] [--splits N]

FOLDER holds the public files. Without it, the demo's synthetic subscribers are used.
The peers learn from the training and validation subscribers together. All are judged on the test subscribers.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import lightgbm as lgb
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

from c45core.data.contract import Contract
from c45core.data.demo import DEMO_ID, DemoWorld
from c45core.data.ingest import ingest
from c45core.data.warehouse import open_warehouse
from c45core.engine.database import ROWS
from c45core.evaluation.new_model import train_model
from c45core.models.plan import plan_training
from c45core.models.settings import CompanionSettings, TrainingSettings
from c45core.models.training_set import keep_cases
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.settings import OutcomeSettings

PUBLIC_FILES = {
    "telco.csv": Contract(id="customerID", label="Churn"),
    "mlc.csv": Contract(id="Phone", label="Churn?"),
    "cell2cell.csv.zip": Contract(id="CustomerID", label="Churn"),
}


def extracts(folder: Path | None, scratch: Path) -> Iterator[tuple[str, pd.DataFrame, Contract]]:
    if folder is not None:
        for name, contract in PUBLIC_FILES.items():
            yield name, pd.read_csv(folder / name, dtype=str, keep_default_na=False), contract
        return
    world = DemoWorld(subscribers=20_000)
    month = pd.read_csv(world.write_extract(scratch), dtype=str)
    world.advance([])
    stayers = pd.read_csv(world.write_extract(scratch), dtype=str)[DEMO_ID]
    labelled = month.assign(left=~month[DEMO_ID].isin(stayers))
    yield "synthetic", labelled, Contract(id=DEMO_ID, label="left")


def measure(extract: pd.DataFrame, contract: Contract, split: int, scratch: Path) -> dict[str, float]:
    """Train as `churn run` does. A hash of the id decides the split, so a prefix gives another one."""
    path = scratch / "2026-01.csv"
    extract.assign(**{str(contract.id): f"{split}:" + extract[contract.id]}).to_csv(path, index=False)
    with open_warehouse(":memory:") as db:
        contract = ingest(db, [path], contract).contract
        update_outcomes(db, OutcomeSettings())
        plan = plan_training(db, contract, TrainingSettings(), CompanionSettings())
        started = time.process_time()
        model = train_model(db, plan)
        seconds = time.process_time() - started
        keep_cases(db, "cases", plan.snapshots, model.inputs)
        columns = model.inputs.attributes
        cases = db.fetch(ROWS, table="cases", order="id").to_pandas()

    attributes = cases[[column.source for column in columns]].astype(
        {column.source: "category" for column in columns if not column.is_numeric}
    )
    labels, is_test = cases["churned"].astype(int), cases["fold"] == "test"
    peers = {
        "default LightGBM": (lgb.LGBMClassifier(n_jobs=1, verbose=-1), attributes),
        "scikit-learn forest": (RandomForestClassifier(random_state=0), pd.get_dummies(attributes)),
        "scikit-learn forest, leaves of 5": (
            RandomForestClassifier(min_samples_leaf=5, random_state=0),
            pd.get_dummies(attributes),
        ),
    }
    figures = {member: evaluation.metrics["auc"] for member, evaluation in model.held_out.items()}
    for name, (peer, matrix) in peers.items():
        peer.fit(matrix[~is_test], labels[~is_test])
        figures[name] = roc_auc_score(labels[is_test], peer.predict_proba(matrix[is_test])[:, 1])
    assert model.votes is not None
    consensus = model.votes.levels[0]
    return figures | {
        "consensus precision": consensus.precision,
        "precision of the best single model": consensus.best_model_precision,
        "precision of the blend": consensus.blend_precision,
        "CPU seconds to train and judge all": seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--splits", type=int, default=10)
    arguments = parser.parse_args()
    means = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, extract, contract in extracts(arguments.folder, Path(scratch)):
            # A large file's figures vary less from split to split.
            splits = arguments.splits if len(extract) < 20_000 else max(1, arguments.splits // 3)
            runs = pd.DataFrame(measure(extract, contract, split, Path(scratch)) for split in range(splits))
            means[f"{name}, {splits} splits"] = runs.mean()
    table = pd.DataFrame(means)
    print("Means over splits; AUC unless named. Precisions are for lists of one length.\n")
    print("| | " + " | ".join(table.columns) + " |")
    print("| --- " * (len(table.columns) + 1) + "|")
    for row, figures in table.iterrows():
        digits = 1 if "seconds" in str(row) else 3 if "precision" in str(row) else 4
        print(f"| {row} | " + " | ".join(f"{figure:.{digits}f}" for figure in figures) + " |")


if __name__ == "__main__":
    main()
