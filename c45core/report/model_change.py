"""What became of the model between the month before and this one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from c45core.engine.database import Database
from c45core.models.versions import list_versions
from c45core.report.history import Month


@dataclass(frozen=True)
class ModelChange:
    kind: Literal["replaced", "rejected", "chosen"]
    month: str  # the newest that `version` learnt from
    version: str
    before: str


def model_change(db: Database, history: Sequence[Month]) -> ModelChange | None:
    now = history[-1].scoring
    earlier = next((month.scoring for month in history[-2::-1] if month.scoring), None)
    if now is None or earlier is None:
        return None
    versions = list_versions(db)
    judged = [
        one
        for one in versions.values()
        if one.decision and earlier.issued_at <= one.trained_at <= now.issued_at
    ]
    if now.version != earlier.version:
        version = versions[now.version]
        has_won = version in judged and version.decision and version.decision.promote
        return ModelChange(
            "replaced" if has_won else "chosen", version.months[-1], now.version, earlier.version
        )
    losers = [one for one in judged if one.decision and not one.decision.promote]
    return ModelChange("rejected", losers[-1].months[-1], losers[-1].version, now.version) if losers else None
