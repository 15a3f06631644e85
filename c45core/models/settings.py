"""The settings of the tree, and of the other members of the blend."""

from typing import Literal

from c45core.models.members import describe_members
from c45core.settings import Section, setting


class TrainingSettings(Section):
    mode: Literal["ranking", "c45", "paper"] = setting(
        "ranking", "ranking (best for target lists), c45 (textbook C4.5) or paper."
    )
    window: int = setting(6, "Train on this many of the newest labelled months.", ge=1)
    min_cases: int | None = setting(
        None, "Fewest subscribers in a branch; null takes the mode's default.", ge=1
    )
    max_leaves: int | None = setting(150, "Most leaves of a ranking tree; null lifts the limit.", ge=2)
    max_bins: int | None = setting(
        64, "Most bins for a number in a ranking tree; null lifts the limit.", ge=2
    )
    pruning: Literal["error", "holdout", "none"] = setting(
        "error", "Pruning in mode c45: error, holdout (against the validation subscribers) or none."
    )
    confidence: float = setting(0.25, "Confidence of error pruning; smaller prunes more.", gt=0, le=0.5)


class CompanionSettings(Section):
    sample_rows: int = setting(300_000, f"{describe_members()} learn from at most this many rows.", ge=1_000)
