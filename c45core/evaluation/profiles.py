"""How the values of a column were spread in training: the reference for drift."""

from collections.abc import Sequence
from dataclasses import dataclass

from c45core.engine.duck import Database
from c45core.tree.cases import Column

SCORE = Column("churn_probability", "churn_probability", is_numeric=True)

EDGE_SAMPLE_ROWS = 50_000
MAX_CATEGORIES = 5_000
SAMPLE, BINS = "profile_sample", "profile_bins"


@dataclass(frozen=True)
class Profile:
    column: str
    is_score: bool
    edges: list[float] | None  # of a number's bins; None for a category
    bins: list[str | None]  # a category, or the position of a number's bin; None is missing
    weights: list[float]


def profile_columns(db: Database, table: str, columns: Sequence[Column]) -> list[Profile]:
    """`table` has `id` and `weight` beside the columns."""
    edges: dict[str, list[float]] = {}
    if numbers := [column.source for column in columns if column.is_numeric]:
        try:
            db.keep(SAMPLE, "evaluation/profiles.sample", table=table, sources=numbers, rows=EDGE_SAMPLE_ROWS)
            (deciles,) = db.fetch("evaluation/profiles.edges", table=SAMPLE, sources=numbers).to_pylist()
        finally:
            db.drop(SAMPLE)
        edges = {source: sorted(set(found or ())) for source, found in deciles.items()}
    binning = [(column.source, edges.get(column.source)) for column in columns]
    try:
        db.keep(BINS, "evaluation/bin_weights", table=table, columns=binning, weight="weight")
        rows = db.fetch("evaluation/profiles.bins", bins=BINS, max_bins=MAX_CATEGORIES).to_pylist()
    finally:
        db.drop(BINS)
    return [
        Profile(column.name, column == SCORE, edges.get(column.source), row["bins"], row["weights"])
        for row in rows
        for column in [columns[row["position"]]]
    ]
