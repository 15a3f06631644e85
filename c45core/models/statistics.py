"""The statistics that a model document stores about its test set and its training data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Evaluation:
    """The metrics of one score. `rows` and `churners` count subscribers; everything else is weighted."""

    rows: int
    churners: int
    churn_rate: float
    metrics: dict[str, float]  # METRICS and calibration_error
    intervals: dict[str, tuple[float, float]]  # 95%, for METRICS
    gains: tuple[tuple[float, float], ...]  # share contacted and recall, at each percent from 0
    calibration: tuple[
        tuple[float, float, float], ...
    ]  # mean score, churn rate, weight; by decile, safest first

    @property
    def weight(self) -> float:
        """The sum of the rows' weights."""
        return sum(weight for _, _, weight in self.calibration)

    @property
    def is_weighted(self) -> bool:
        return abs(self.weight - self.rows) > 0.01


@dataclass(frozen=True)
class VoteLevel:
    """The subscribers with at least `min_votes`, compared with lists of the same length from one member."""

    min_votes: int
    subscribers: int
    precision: float  # the share of them who left
    best_model: str  # chosen on these same rows, so its precision is optimistic
    best_model_precision: float
    blend_precision: float
    exact_subscribers: int  # those with exactly `min_votes`
    exact_precision: float
    weight: float | None = None  # the weight of `subscribers`; format 1 did not store it


@dataclass(frozen=True)
class VotePrecision:
    share: float  # each member voted for this share of the subscribers
    levels: tuple[VoteLevel, ...]  # most votes first, down to none; a count that nobody got is left out


@dataclass(frozen=True)
class Profile:
    """A column's distribution in training: the reference for drift."""

    column: str
    is_score: bool
    edges: list[float] | None  # of a number's bins; None for a category
    bins: list[str | None]  # a category, or the position of a number's bin; None is missing
    weights: list[float]
    median: float | None = None  # format 1 did not store it


@dataclass(frozen=True)
class CardCounts:
    """A scorecard's weighted rows and leavers: by rule, by total of points, and overall."""

    by_rule: tuple[tuple[float, float], ...]
    by_total: dict[int, tuple[float, float]]
    in_all: tuple[float, float]
