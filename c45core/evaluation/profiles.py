"""Measuring each column's distribution in training, as the reference for drift."""

from collections.abc import Sequence

from c45core.engine.database import Database, Relation
from c45core.models.statistics import Profile
from c45core.tree.cases import Column

SCORE = Column("churn_probability", "churn_probability", is_numeric=True)

# Enough rows to place the deciles of a number.
SAMPLE_ROWS = 50_000
# A column with more values is not checked for drift, because its profile would bloat the model.
MAX_CATEGORIES = 5_000


def profile_columns(db: Database, table: Relation, columns: Sequence[Column]) -> list[Profile]:
    """Return each column's distribution, unless it has too many categories. `table` has `id` and `weight`."""
    deciles = find_deciles(db, table, [column.source for column in columns if column.is_numeric])
    edges = {source: sorted(set(values)) for source, values in deciles.items()}
    binning = [(column.source, edges.get(column.source)) for column in columns]
    with db.create_local_table(
        "evaluation/bin_weights", table=table, columns=binning, weight="weight"
    ) as bins:
        rows = db.local.rows("evaluation/profiles.bins", bins=bins, max_bins=MAX_CATEGORIES)
    profiles = []
    for row in rows:
        column = columns[row.pop("position")]
        median = median_of(deciles.get(column.source))
        profiles.append(Profile(column.name, column == SCORE, edges.get(column.source), median=median, **row))
    return profiles


def find_deciles(db: Database, table: Relation, sources: Sequence[str]) -> dict[str, list[float]]:
    """Return each column's deciles in a bounded sample. An empty column has none."""
    if not sources:
        return {}
    with db.create_local_table(
        "evaluation/profiles.sample", table=table, sources=sources, rows=SAMPLE_ROWS
    ) as sample:
        deciles = db.local.row("evaluation/profiles.deciles", table=sample, sources=sources)
    return {source: values or [] for source, values in deciles.items()}


def median_of(deciles: list[float] | None) -> float | None:
    return deciles[4] if deciles else None
