"""From randomised cases to uplift trees."""

from collections.abc import Sequence
from dataclasses import replace

from c45core.engine.database import Database
from c45core.uplift.cases import BUCKETS, DrawnCases, dealt
from c45core.uplift.estimates import estimate
from c45core.uplift.model import EffectTree
from c45core.uplift.splits import choose_splits
from c45core.uplift.sums import NodeSums


def train_uplift(db: Database, cases: DrawnCases) -> EffectTree:
    with dealt(db, cases) as ready:
        return train_on_buckets(db, ready, [BUCKETS])[0]


def train_on_buckets(
    db: Database, ready: DrawnCases, bucket_sets: Sequence[Sequence[int]]
) -> list[EffectTree]:
    """Return a tree for each set of buckets of cases that are `dealt`."""
    row = db.row("uplift/cases.with_missing", dealt=ready.table, count_attributes=len(ready.columns))
    lacked = tuple(index for index, is_lacked in enumerate(row["lacked"]) if is_lacked)
    return [
        replace(estimate(grown, NodeSums(db, ready, grown.shape, buckets), ready.offers), lacked=lacked)
        for grown, buckets in zip(choose_splits(db, ready, bucket_sets), bucket_sets, strict=True)
    ]
