"""The uplift tree, the blend and their evaluation, as data."""

from dataclasses import dataclass

from c45core.tree.model import Tree

Z_95 = 1.959964


@dataclass(frozen=True)
class Effect:
    """One offer's effect in one node. Only `shrunk` uses the cases that chose the splits."""

    fall: float | None  # the reduction in churn probability; None without both targets and controls
    error: float | None  # the standard error of `fall`
    shrunk: float  # the estimate to act on, from all cases and shrunk toward the parent's
    treated: int
    treated_leavers: int
    controls: int
    control_leavers: int
    critical_value: float = Z_95  # higher where the offer is measured again every month

    @property
    def interval(self) -> tuple[float, float] | None:
        if self.fall is None or self.error is None:
            return None
        margin = self.critical_value * self.error
        return max(self.fall - margin, -1.0), min(self.fall + margin, 1.0)

    @property
    def is_clear(self) -> bool:
        return self.interval is not None and (self.interval[0] > 0 or self.interval[1] < 0)


@dataclass(frozen=True)
class EffectTree:
    """Every case ends in one leaf: a missing or unseen value takes the branch whose `share` is 1.

    A node of `shape` counts its cases that stayed and left, in all arms together.
    """

    shape: Tree
    offers: tuple[str, ...]
    effects: tuple[tuple[Effect, ...], ...]  # by node and offer
    lacked: tuple[int, ...] = ()  # the attributes that were missing in some training cases

    @property
    def overall(self) -> dict[str, Effect]:
        """Each offer's effect on everybody. No split was chosen for the root, so all cases measure it."""
        return dict(zip(self.offers, self.effects[0], strict=True))


@dataclass(frozen=True)
class OfferLearners:
    treated: str
    forest: str
    boosted: str


@dataclass(frozen=True)
class Learners:
    """The models that `learners.py` describes, as LightGBM's text, which names no attribute.

    A model is None if there were too few cases for it, or if the blend does not use it.
    """

    intercept: float  # the log-odds that the baseline starts from
    baseline: str | None
    control: str | None
    offers: tuple[OfferLearners | None, ...]


@dataclass(frozen=True)
class OfferBlend:
    """An offer's effect is `intercept` plus the weighted sum of the members' effects."""

    intercept: float
    weights: dict[str, float]


@dataclass(frozen=True)
class EffectBlend:
    """It shares the attributes and offers of an `EffectTree`, which is also one of its members."""

    learners: Learners
    offers: tuple[OfferBlend, ...]


@dataclass(frozen=True)
class Qini:
    """A Qini curve, in subscribers kept per 1,000 of all subscribers."""

    area: float  # the mean over all lengths of the list, above a random list
    curve: tuple[tuple[float, float], ...]  # the share that is listed, and those kept


@dataclass(frozen=True)
class Comparison:
    """How many more subscribers per 1,000 a list by uplift keeps than a list by risk with random offers.

    In the list by uplift, each subscriber gets their best offer and ties are ordered by risk. Subscribers
    whom no offer helps are left out.
    """

    difference: float
    error: float
    margin: float  # what the difference must exceed to be significant
    share: float | None  # of the cases that a list holds; None for the mean over all lengths

    @property
    def is_better(self) -> bool:
        return self.difference > self.margin


@dataclass(frozen=True)
class UpliftEvaluation:
    tree: EffectTree  # trained on all cases
    by_uplift: Qini
    by_risk: Qini
    comparison: Comparison
    blend: EffectBlend | None = None  # None if an earlier release trained, and evaluated, the tree alone
