"""The gain table: each attribute's entropy, conditional entropy, gain, split information and gain ratio."""

from dataclasses import dataclass

from c45core.engine.database import FEW_ROWS, Database
from c45core.errors import InputError
from c45core.progress import reach
from c45core.tree.cases import Cases, TrainingSession, training_session

# Distinct values are counted for several attributes at once, up to about this many cells.
CELLS_PER_QUERY = 30_000_000
# The time to plan a query grows with the square of its attributes.
ATTRIBUTES_PER_QUERY, ATTRIBUTES_PER_SCAN = 40, 500


@dataclass(frozen=True)
class AttributeGain:
    """Entropies are over the cases whose value is known; `gain` is their difference times `known_share`."""

    attribute: str
    entropy: float
    conditional_entropy: float
    gain: float
    split_info: float
    gain_ratio: float
    threshold: float | None
    known_share: float


def gain_table(db: Database, cases: Cases) -> list[AttributeGain]:
    """Return the gain table of the labelled training cases, best gain ratio first."""
    with training_session(db, cases) as session:
        return list(ranked_gains(session).values())


def ranked_gains(session: TrainingSession) -> dict[int, AttributeGain]:
    """Return the gain table by attribute number, best first."""
    columns = session.cases.columns
    attributes = [(attribute, column.is_numeric) for attribute, column in enumerate(columns)]
    is_one_scan = session.count_rows <= FEW_ROWS and session.db.can.fast_unnest
    step = max(1, CELLS_PER_QUERY // session.count_rows)
    step = min(step, ATTRIBUTES_PER_SCAN if is_one_scan else ATTRIBUTES_PER_QUERY)
    rows = []
    for start in range(0, len(attributes), step):
        rows += session.db.rows(
            "tree/growing/gain_table",
            source=session.source,
            attributes=attributes[start : start + step],
            is_one_scan=is_one_scan,
            classes=range(len(session.cases.classes)),
            grid=session.grid,
        )
        reach(len(rows) / len(attributes))
    if columns and not rows:
        raise InputError("fit_no_labels")
    rows.sort(key=lambda row: (-round(row["gain_ratio"], 10), row["attribute"]))
    return {
        row["attribute"]: AttributeGain(**{**row, "attribute": columns[row["attribute"]].name})
        for row in rows
    }
