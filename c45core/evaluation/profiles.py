"""Measuring how the values of a column are spread in training."""

from collections.abc import Sequence

from c45core.engine.database import Database
from c45core.models.statistics import Profile
from c45core.tree.cases import Column

SCORE = Column("churn_probability", "churn_probability", is_numeric=True)

EDGE_SAMPLE_ROWS = 50_000
MAX_CATEGORIES = 5_000
SAMPLE, BINS = "profile_sample", "profile_bins"


def profile_columns(db: Database, table: str, columns: Sequence[Column]) -> list[Profile]:
    """`table` has `id` and `weight` beside the columns."""
    deciles = find_deciles(db, table, [column.source for column in columns if column.is_numeric])
    edges = {source: sorted(set(found)) for source, found in deciles.items()}
    binning = [(column.source, edges.get(column.source)) for column in columns]
    with db.temporary(BINS):
        db.keep_local(BINS, "evaluation/bin_weights", table=table, columns=binning, weight="weight")
        rows = db.local.rows("evaluation/profiles.bins", bins=BINS, max_bins=MAX_CATEGORIES)
    return [
        Profile(
            column.name,
            column == SCORE,
            edges.get(column.source),
            row["bins"],
            row["weights"],
            median_of(deciles.get(column.source)),
        )
        for row in rows
        for column in [columns[row["position"]]]
    ]


def find_deciles(db: Database, table: str, sources: Sequence[str]) -> dict[str, list[float]]:
    """Of a bounded sample. A column without a value has none."""
    if not sources:
        return {}
    with db.temporary(SAMPLE):
        db.keep_local(
            SAMPLE, "evaluation/profiles.sample", table=table, sources=sources, rows=EDGE_SAMPLE_ROWS
        )
        deciles = db.local.row("evaluation/profiles.edges", table=SAMPLE, sources=sources)
    return {source: found or [] for source, found in deciles.items()}


def median_of(deciles: list[float] | None) -> float | None:
    return deciles[4] if deciles else None
