"""The Qini curve: how many subscribers a list keeps, by its length."""

from c45core.engine.database import Database
from c45core.uplift.figures import Qini

STEPS = 50


def qini(db: Database, table: str, score: str, choice: str | None = None) -> Qini:
    """`table` has `fold`, `arm` (0 for a control), `churned` and `weight`. Each fold is ranked on its own.

    `choice` names the column with the arm that each case would get. Without it, offers are dealt at random.
    """
    rows = db.rows("uplift/qini", table=table, score=score, choice=choice, steps=STEPS)
    return Qini(rows[0]["area"], ((0.0, 0.0), *((row["listed"], row["kept"]) for row in rows)))
