"""The Qini curve: how many subscribers a list keeps, by its length."""

from dataclasses import dataclass

from c45core.engine.database import Database

STEPS = 50


@dataclass(frozen=True)
class Qini:
    """Figures are subscribers kept for each 1,000 of all."""

    area: float  # the mean over all lengths of the list, above a random list
    curve: tuple[tuple[float, float], ...]  # the share that is listed, and those kept


def qini(db: Database, table: str, score: str, choice: str | None = None) -> Qini:
    """`table` has `fold`, `arm` (0 for a control), `churned` and `weight`. Each fold is ranked on its own.

    `choice` names the column with the arm that each case would get. Without it, offers are dealt at random.
    """
    rows = db.rows("uplift/qini", table=table, score=score, choice=choice, steps=STEPS)
    return Qini(rows[0]["area"], ((0.0, 0.0), *((row["listed"], row["kept"]) for row in rows)))
