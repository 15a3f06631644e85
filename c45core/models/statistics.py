"""What a model carries of its test and of its training data. `evaluation` measures them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Evaluation:
    """`rows` and `churners` count subscribers; everything else is weighted."""

    rows: int
    churners: int
    churn_rate: float
    metrics: dict[str, float]  # METRICS and calibration_error
    intervals: dict[str, tuple[float, float]]  # 95%, for METRICS
    gains: tuple[tuple[float, float], ...]  # share called, share of leavers caught; each percent from 0
    calibration: tuple[tuple[float, float, float], ...]  # mean score, churn rate, weight; safest tenth first

    @property
    def weight(self) -> float:
        """What the rows stand for."""
        return sum(weight for _, _, weight in self.calibration)

    @property
    def is_weighted(self) -> bool:
        return abs(self.weight - self.rows) > 0.01


@dataclass(frozen=True)
class VoteLevel:
    """The subscribers with at least `min_votes`, beside lists of the same length from one model."""

    min_votes: int
    subscribers: int
    precision: float  # the share of them who left
    best_model: str  # chosen on these same rows, which flatters it
    best_model_precision: float
    blend_precision: float
    exact_subscribers: int  # those with exactly `min_votes`
    exact_precision: float
    weight: float | None = None  # what `subscribers` stand for; format 1 did not keep it


@dataclass(frozen=True)
class VotePrecision:
    share: float  # each model voted for this share of the subscribers
    levels: tuple[VoteLevel, ...]  # most votes first, down to none; a number that nobody got is absent


@dataclass(frozen=True)
class Profile:
    """How a column's values were spread in training: the reference for drift."""

    column: str
    is_score: bool
    edges: list[float] | None  # of a number's bins; None for a category
    bins: list[str | None]  # a category, or the position of a number's bin; None is missing
    weights: list[float]
    median: float | None = None  # format 1 did not keep it


@dataclass(frozen=True)
class CardCounts:
    """Cases and leavers, weighted as the other figures are."""

    by_rule: tuple[tuple[float, float], ...]
    by_total: dict[int, tuple[float, float]]
    in_all: tuple[float, float]
