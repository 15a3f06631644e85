"""The few steps that are not one portable query, as a cluster takes them."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as f
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from c45core.campaign.batches import map_batches
from c45core.campaign.records import replace_rows
from c45core.campaign.targets import REASONS, SELECTION, Campaign, store_campaign
from c45core.data.cluster import Cluster
from c45core.data.contract import Contract
from c45core.data.id_lists import read_ids
from c45core.data.snapshots import Snapshot, retyping
from c45core.engine.duck import connect
from c45core.engine.queries import render
from c45core.engine.spark.dialect import to_spark
from c45core.models.predictor import tree_query
from c45core.scores.issue import store_scores
from c45core.tree.model import Tree
from c45core.tree.using.scoring_sql import scoring_query

Transform = Callable[[pa.Table], pa.Table]

CONVERTED_ROWS = 100_000  # planning a conversion is dear, so it gets large batches
PARTITION_SHIFT = 33  # Spark's row ids hold the partition above this many bits


def in_batches(rows: DataFrame, transform: Transform, batch_rows: int) -> DataFrame:
    """What `transform` makes of the rows, on the executors. It must accept an empty batch."""
    schema = transform(to_arrow_schema(rows.schema).empty_table()).schema

    def apply(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        waiting: list[pa.RecordBatch] = []
        for batch in batches:
            waiting.append(batch)
            if sum(map(len, waiting)) >= batch_rows:
                yield from transform(pa.Table.from_batches(waiting)).to_batches()
                waiting = []
        if waiting:
            yield from transform(pa.Table.from_batches(waiting)).to_batches()

    return rows.mapInArrow(apply, from_arrow_schema(schema))


def convert_batch(table: str, select: str, batch: pa.Table) -> pa.Table:
    """Cells are read by DuckDB on every engine: no other has the same patterns, Unicode forms and dates."""
    with closing(connect()) as connection:
        connection.execute("set threads = 1")
        connection.register(table, batch)
        return connection.sql(select).to_arrow_table()


@map_batches.register
def _map_batches(db: Cluster, select: str, transform: Transform, into: str, batch_rows: int) -> None:
    db.keep_frame(into, in_batches(db.session.sql(to_spark(select)), transform, batch_rows))


@retyping.register
def _retyping(db: Cluster, table: str, select: str) -> str:
    converted = in_batches(db.session.table(table), partial(convert_batch, table, select), CONVERTED_ROWS)
    return _named(db, converted, f"{table}_retyped")


@tree_query.register
def _tree_query(db: Cluster, tree: Tree, table: str, sources: Mapping[str, str], keep: Sequence[str]) -> str:
    # A tree is too deep for sqlglot, so it is written in Spark's SQL from the start.
    query = scoring_query(tree, table, sources, keep, dialect="spark")
    return _named(db, db.session.sql(query), "tree_scores")


@read_ids.register
def _read_ids(db: Cluster, table: str, path: Path, contract: Contract, *, leavers: bool = False) -> int:
    count = read_ids(db.warehouse, table, path, contract, leavers=leavers)
    db.share(table, ["id"])
    return count


@store_scores.register
def _store_scores(db: Cluster, /, **scoring: Any) -> None:
    _rank(db, scoring["scored"])
    db.keep("scores", "scores/score_rows", is_ranked=True, **scoring)
    (totals,) = db.fetch("spark/scoring_totals").to_pylist()
    snapshot = scoring["snapshot"]
    record = {key: scoring[key] for key in ("version", "model_fingerprint", "issued_at", "is_retrospective")}
    record |= {"month": snapshot.name, "snapshot_fingerprint": snapshot.fingerprint, "turn": 1}
    replace_rows(db, "scorings", {"scoring_id": scoring["scoring_id"]}, [record | totals])


@store_campaign.register
def _store_campaign(db: Cluster, campaign: Campaign, snapshot: Snapshot, table: str) -> None:
    month = campaign.month
    db.keep(
        "selections",
        "campaign/selection_rows",
        month=month,
        selection=SELECTION,
        reasons=REASONS,
        table=table,
    )
    record = {"fingerprint": snapshot.fingerprint, "summary": json.dumps(asdict(campaign))}
    replace_rows(db, "campaigns", {"month": month}, [record])


def _rank(db: Cluster, table: str) -> None:
    """Add `rank` to a kept table. A window over all rows would run on one executor; a sort runs on all."""
    ordered = db.session.table(table).orderBy(f.desc("churn_probability"), "id")
    db.keep_frame(table, ordered.withColumn("place", f.monotonically_increasing_id()))
    rows = db.session.table(table).withColumn("part", f.shiftright("place", PARTITION_SHIFT))
    sizes = {row["part"]: row["count"] for row in rows.groupBy("part").count().collect()}
    starts = accumulate((sizes.get(part, 0) for part in range(max(sizes))), initial=1)
    start = f.get(f.array(*map(f.lit, starts)), f.col("part").cast("int"))
    db.view_frame(table, rows.withColumn("rank", start + f.col("place") % 2**PARTITION_SHIFT))


def _named(db: Cluster, rows: DataFrame, view: str) -> str:
    db.view_frame(view, rows)
    return render("data/whole_table", table=view)
