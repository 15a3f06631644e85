"""Ranking quality of one tree, the scorecard and tuned CART: python -m benchmarks.ranking [FOLDER]

FOLDER holds telco.csv, mlc.csv, prepaid-usage.csv, prepaid-churn.csv and cell2cell.csv.zip. Without it,
synthetic subscribers are used.
"""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

from benchmarks.workload import as_numbers, subscribers
from c45core import C45Classifier, Scorecard


@dataclass(frozen=True)
class PublicFile:
    id: str
    label: str
    positive: str | int
    folds: int  # how many of the five are run


PUBLIC_FILES = {
    "telco.csv": PublicFile("customerID", "Churn", "Yes", 5),
    "mlc.csv": PublicFile("Phone", "Churn?", "True.", 5),
    "prepaid-usage.csv": PublicFile("user_account_id", "churn", 1, 5),
    "cell2cell.csv.zip": PublicFile("CustomerID", "Churn", "Yes", 1),
}


@dataclass(frozen=True)
class OutOfFold:
    auc: float  # the mean over folds
    largest: int  # in leaves, or in rules
    labels: np.ndarray
    probabilities: np.ndarray


def tuned_cart() -> GridSearchCV:
    sizes = {"min_samples_leaf": [5, 10, 20, 50, 100, 200]}
    return GridSearchCV(DecisionTreeClassifier(random_state=0), sizes, scoring="roc_auc", cv=3)


def read_public(path: Path) -> tuple[pd.DataFrame, np.ndarray]:
    file = PUBLIC_FILES[path.name]
    table = pd.read_csv(path, na_values=[" "])
    if path.name == "prepaid-usage.csv":
        # The panel's last month, and who left in the month after it.
        left = pd.read_csv(path.with_name("prepaid-churn.csv"), usecols=[file.id, file.label])
        table = (
            table[table.month == table.month.max()].drop(columns=["year", "month"]).merge(left, on=file.id)
        )
    return table.drop(columns=[file.id, file.label]), (table[file.label] == file.positive).to_numpy()


def out_of_fold(model: Any, frame: pd.DataFrame, labels: np.ndarray, folds: int) -> OutOfFold:
    fold_of = np.random.RandomState(0).permutation(len(frame)) % 5
    truths, answers, sizes = [], [], []
    for fold in range(folds):
        fitted = clone(model).fit(frame[fold_of != fold], labels[fold_of != fold])
        truths.append(labels[fold_of == fold])
        answers.append(fitted.predict_proba(frame[fold_of == fold])[:, 1])
        fitted = getattr(fitted, "best_estimator_", fitted)
        sizes.append(fitted.get_n_rules() if isinstance(fitted, Scorecard) else fitted.get_n_leaves())
    auc = float(np.mean(list(map(roc_auc_score, truths, answers))))
    return OutOfFold(auc, max(sizes), np.concatenate(truths), np.concatenate(answers))


def calibration_error(labels: np.ndarray, probabilities: np.ndarray) -> float:
    """Return the mean gap between prediction and outcome over ten bins of equal count."""
    bins = np.array_split(np.argsort(probabilities, kind="stable"), 10)
    return float(np.mean([abs(probabilities[rows].mean() - labels[rows].mean()) for rows in bins]))


def main() -> None:
    if len(sys.argv) > 1:
        tables = {
            name: (*read_public(Path(sys.argv[1], name)), file.folds) for name, file in PUBLIC_FILES.items()
        }
    else:
        table = subscribers(20_000, seed=0)
        tables = {"synthetic": (table.drop(columns="churn"), table.churn.to_numpy(), 5)}
    print(
        "| data | model | AUC | most leaves or rules | calibration error |\n| --- | --- | --: | --: | --: |"
    )
    for name, (frame, labels, folds) in tables.items():
        models = {
            "mode `ranking`": (C45Classifier(mode="ranking"), frame),
            "scorecard": (Scorecard(), frame),
            "tuned CART": (tuned_cart(), as_numbers(frame)),
        }
        for title, (model, columns) in models.items():
            result = out_of_fold(model, columns, labels, folds)
            error = calibration_error(result.labels, result.probabilities)
            print(f"| {name} | {title} | {result.auc:.4f} | {result.largest} | {error:.3f} |", flush=True)


if __name__ == "__main__":
    main()
