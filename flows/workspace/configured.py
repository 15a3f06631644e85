# OLD module -> c45core.pipeline.score.scores_query(db, settings, scoring)
from typing import Any

from c45core.pipeline.score import scores_query


def scores_rows(ws: Any, db: Any, scoring: Any) -> Any:
    return scores_query(db, ws.settings, scoring)
