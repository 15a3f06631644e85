"""The companions' and the blend's probabilities for a whole table, a batch at a time."""

from collections.abc import Sequence
from functools import partial

import pyarrow as pa

from c45core.campaign.batches import map_batches
from c45core.engine.duck import Database
from c45core.engine.queries import render
from c45core.models.companions import COMPANIONS, Companions
from c45core.models.features import by_name
from c45core.tree.cases import Column

BATCH_ROWS = 100_000


def add_companion_scores(
    db: Database,
    companions: Companions,
    table: str,
    columns: Sequence[Column],
    keep: Sequence[str],
    into: str,
) -> None:
    """Keep as `into` the rows of `table`, which has `p_c45`, as `score_batch` returns them."""
    needed = [column for column in columns if column.name in companions.attributes]
    read = dict.fromkeys([*keep, "p_c45", *(column.source for column in needed)])
    select = render("campaign/columns_of", table=table, columns=read)
    map_batches(db, select, partial(score_batch, companions, needed, keep), into, BATCH_ROWS)


def score_batch(
    companions: Companions, columns: Sequence[Column], keep: Sequence[str], batch: pa.Table
) -> pa.Table:
    """Return the `keep` columns, each model's probability and `churn_probability`. Needs no database."""
    scores = companions.predict(by_name(batch, columns), batch["p_c45"].to_numpy())
    added = [*(f"p_{model}" for model in COMPANIONS), "churn_probability"]
    return pa.table({name: batch[name] for name in [*keep, "p_c45"]} | {name: scores[name] for name in added})
