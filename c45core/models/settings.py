"""The settings of the tree, and of the other members of the blend."""

from typing import Literal

from c45core.settings import Section, setting


class TrainingSettings(Section):
    mode: Literal["ranking", "c45", "paper"] = setting(
        "ranking",
        "The kind of tree: ranking (tuned to order subscribers by risk, and best for target lists), c45 "
        "(textbook C4.5) or paper (a simplified tree with one attribute on each level).",
    )
    window: int = setting(
        6, "How many months to train on. The newest months with known outcomes are used.", ge=1
    )
    min_cases: int | None = setting(
        None,
        "The fewest training rows that a branch may hold; a higher number gives a smaller tree. If it is "
        "empty, a number that suits the mode is chosen.",
        ge=1,
    )
    max_leaves: int | None = setting(
        150,
        "The most leaves (final groups of subscribers) that the tree may have in ranking mode. Leave it "
        "empty for no limit.",
        ge=2,
    )
    max_bins: int | None = setting(
        64,
        "In ranking mode, each numeric attribute is divided into at most this many ranges before the tree "
        "looks for a split. Leave it empty to try every value, which is slower.",
        ge=2,
    )
    pruning: Literal["error", "holdout", "none"] = setting(
        "error",
        "How unreliable branches are removed in c45 mode: error (by C4.5's estimate of their error), "
        "holdout (by their error on the validation set) or none.",
    )
    confidence: float = setting(
        0.25,
        "The confidence level of pruning by error, above 0 and up to 0.5. A smaller value removes more "
        "branches.",
        gt=0,
        le=0.5,
    )


class CompanionSettings(Section):
    sample_rows: int = setting(
        300_000,
        "The most rows that these models train on. Larger data is sampled to save time and memory, but the "
        "C4.5 tree does not use this sample.",
        ge=1_000,
    )
