"""This library and its peers, each training or scoring on a Parquet file of `benchmarks.workload`."""

import re
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from benchmarks.measure import Result, timed
from benchmarks.ranking import tuned_cart
from benchmarks.workload import as_numbers, subscribers, widened
from c45core import C45Classifier
from c45core.engine.database import TempTable
from c45core.engine.duck import DuckDatabase, connect
from c45core.engine.queries import literal
from c45core.tree.using.scoring_sql import scoring_query

WEKA = Path("/usr/share/java/weka.jar")
TEST_ROWS = 300_000
# The queries of a level. Those before the first level encode the cases; those after the last prune.
LEVEL_PHASES = {
    "tree/growing/count_level": "count",
    "tree/growing/choose_splits": "choose",
    "tree/growing/route_cases": "route",
}


def ours(path: Path, width: int = 1, **options: Any) -> Result:
    frame, labels = _read(path, width)
    tree, phases = C45Classifier(**options), _time_phases()
    with timed() as result:
        tree.fit(frame, labels)
    result.phases, result.leaves = phases, tree.get_n_leaves()
    return _evaluate(result, lambda frame: tree.predict_proba(frame)[:, 1], width)


def ours_from_parquet(path: Path, **options: Any) -> Result:
    tree, phases = C45Classifier(**options), _time_phases()
    with timed() as result, connect() as connection:
        tree.fit(connection.read_parquet(str(path)), "churn")
    result.phases, result.leaves = phases, tree.get_n_leaves()
    return _evaluate(result, lambda frame: tree.predict_proba(frame)[:, 1])


def scikit_learn(path: Path, min_cases: int) -> Result:
    frame, labels = _read(path)
    tree, frame = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=min_cases), as_numbers(frame)
    with timed() as result:
        tree.fit(frame, labels)
    result.leaves = int(tree.get_n_leaves())
    return _evaluate(result, lambda frame: tree.predict_proba(as_numbers(frame))[:, 1])


def scikit_learn_search(path: Path) -> Result:
    frame, labels = _read(path)
    search, frame = tuned_cart(), as_numbers(frame)
    with timed() as result:
        search.fit(frame, labels)
    result.leaves = int(search.best_estimator_.get_n_leaves())
    return _evaluate(result, lambda frame: search.predict_proba(as_numbers(frame))[:, 1])


def lightgbm(path: Path, min_cases: int, leaves: int = 2048) -> Result:
    import lightgbm as lgb

    frame, labels = _read(path)
    settings = {
        "objective": "l2",
        "num_leaves": leaves,
        "min_data_in_leaf": min_cases,
        "learning_rate": 1,
        "verbose": -1,
    }
    with timed() as result:
        booster = lgb.train(settings, lgb.Dataset(frame, labels), num_boost_round=1)
    result.leaves = booster.dump_model()["tree_info"][0]["num_leaves"]
    return _evaluate(result, booster.predict)


def j48(path: Path, min_cases: int) -> Result:
    """The time is the one that Weka reports for building: without starting Java or reading the file."""
    table, arff = pd.read_parquet(path).astype({"churn": "category"}), path.with_suffix(".arff")
    with arff.open("w") as file:
        print("@relation subscribers", file=file)
        for name, column in table.items():
            kind = (
                "{" + ",".join(map(str, column.cat.categories)) + "}"
                if column.dtype == "category"
                else "numeric"
            )
            print("@attribute", name, kind, file=file)
        print("@data", file=file)
        table.to_csv(file, header=False, index=False, na_rep="?")
    command = [
        "java",
        "-Xmx12g",
        "-cp",
        WEKA,
        "weka.classifiers.trees.J48",
        "-t",
        arff,
        "-no-cv",
        "-M",
        str(min_cases),
    ]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    [seconds] = re.findall(r"build model: ([\d.]+)", printed)
    [leaves] = re.findall(r"Number of Leaves\s*:\s*(\d+)", printed)
    return Result(float(seconds), leaves=int(leaves))


def our_scoring(train: Path, path: Path, leaves: int) -> Result:
    tree = (
        C45Classifier(mode="ranking", min_cases=100, pruning="none", max_leaves=leaves)
        .fit(*_read(train))
        ._tree
    )
    sources = {attribute.name: attribute.name for attribute in tree.attributes}
    with timed() as result, connect(memory_limit="1GB", spill_folder=path.with_name("spill")) as connection:
        connection.read_parquet(str(path), file_row_number=True).create_view("subscribers")
        scores = scoring_query(tree, "subscribers", sources, keep=["file_row_number"])
        output = literal(str(path.with_name("scores.parquet")))
        connection.execute(f"copy (select file_row_number, p_c45 from ({scores})) to {output}")
    result.leaves = len(tree.leaves)
    return result


def pandas_scoring(train: Path, path: Path, leaves: int) -> Result:
    frame, labels = _read(train)
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=100, max_leaf_nodes=leaves)
    tree.fit(as_numbers(frame), labels)
    with timed() as result:
        frame = as_numbers(pd.read_parquet(path, columns=list(frame.columns)))
        scores = pd.DataFrame({"row": frame.index, "probability": tree.predict_proba(frame)[:, 1]})
        scores.to_parquet(path.with_name("scores.parquet"))
    result.leaves = int(tree.get_n_leaves())
    return result


def _read(path: Path, width: int = 1) -> tuple[pd.DataFrame, pd.Series]:
    table = widened(pd.read_parquet(path), width)
    return table.drop(columns="churn"), table.churn


def _evaluate(result: Result, predict: Callable[[pd.DataFrame], Any], width: int = 1) -> Result:
    table = widened(subscribers(TEST_ROWS, seed=1), width)
    result.auc = roc_auc_score(table.churn, predict(table.drop(columns="churn")))
    return result


def _time_phases() -> Counter[str]:
    """From now on, add the time of each query in this process to its phase."""
    phases: Counter[str] = Counter()

    def timing(run: Callable[..., Any]) -> Callable[..., Any]:
        def timing_run(owner: object, query: str, /, **context: Any) -> Any:
            phase = LEVEL_PHASES.get(query, "prune" if "count" in phases else "encode")
            start = time.perf_counter()
            rows = run(owner, query, **context)
            phases[phase] += time.perf_counter() - start
            return rows

        return timing_run

    methods = {DuckDatabase: ("fetch", "create_temp_view"), TempTable: ("replace", "append")}
    for owner, names in methods.items():
        for name in names:
            setattr(owner, name, timing(getattr(owner, name)))
    return phases
