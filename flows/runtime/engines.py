"""Which engine a flow's steps run on. Without Spark, nothing of it is imported."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from c45core.engine.spark.places import check_place
from c45core.errors import InputError
from flows.workspace.folder import Workspace, working_in
from flows.workspace.settings import Engine, Layer, ReadingFlags


def check_engine(
    ws: Workspace, engine: Engine, table: str | None, reading: ReadingFlags | None = None
) -> None:
    """Refuse what can be refused before Spark starts."""
    if engine == "duckdb":
        if table is not None or (reading or ReadingFlags()) != ReadingFlags():
            raise InputError(
                "--table and the flags that name columns need --engine spark here. "
                "Without Spark, load the data with `churn ingest` first."
            )
        return
    if find_spec("pyspark") is None:
        raise InputError(
            "--engine spark needs PySpark and Java 17 or later. Install it: pip install 'c45churn[spark]'"
        )
    if table is None:
        raise InputError("--engine spark needs --table: a table's name, or the path of Parquet files.")
    check_place(table)
    if ws.settings.data.id is None:
        raise InputError("On Spark, rows have no order to tell them apart. Name the id column with --id.")
    outcomes = ws.settings.outcomes
    if outcomes.source not in ("auto", "label") or outcomes.label_means != "will_leave":
        raise InputError(
            "On Spark, outcomes come from a label column that says who left after the row's month. "
            "Under `outcomes` in churn.yml, set `source` to auto or label, and `label_means` to will_leave."
        )


def scores_place(ws: Workspace, out: str | None) -> str:
    """Where Spark writes the scores."""
    if out is None and not ws.settings.spark.is_local:
        raise InputError("The cluster cannot write into the workspace. Name a table or a path with --out.")
    place = out or str(ws.out("scores.parquet"))
    check_place(place)
    return place


@contextmanager
def working_on(
    engine: Engine, table: str | None, reading: ReadingFlags | None, path: str | None, flags: Layer
) -> Iterator[Workspace]:
    """Begin a flow as `working_in` does. With Spark, the workspace that it gives opens the cluster."""
    flags = flags | {"data": (reading or ReadingFlags()).as_layer()}
    check_engine(Workspace.locate(path, flags), engine, table, reading)
    with working_in(path, flags) as ws:
        if engine == "duckdb":
            yield ws
            return
        from flows.runtime.spark import on_cluster

        with on_cluster(ws) as there:
            yield there
