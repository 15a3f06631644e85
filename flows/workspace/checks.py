# OLD module -> c45core.pipeline.validation.require_snapshots(db, settings)
from typing import Any

from c45core.pipeline.validation import require_snapshots


def require_a_month(ws: Any, db: Any) -> None:
    require_snapshots(db, ws.settings)
