"""How an uplift tree did on held-out cases, as data."""

from dataclasses import dataclass

from c45core.uplift.model import EffectTree


@dataclass(frozen=True)
class Qini:
    """Figures are subscribers kept for each 1,000 of all."""

    area: float  # the mean over all lengths of the list, above a random list
    curve: tuple[tuple[float, float], ...]  # the share that is listed, and those kept


@dataclass(frozen=True)
class Comparison:
    """How many more are kept, for each 1,000 cases, by uplift than by risk with offers dealt at random.

    By uplift, each gets their best offer, ties go by risk, and those whom no offer helps are left alone.
    """

    difference: float
    error: float
    margin: float  # what the difference must exceed
    share: float | None  # of the cases that a list holds; None for the mean over all lengths

    @property
    def is_better(self) -> bool:
        return self.difference > self.margin


@dataclass(frozen=True)
class Study:
    tree: EffectTree  # learnt from all cases
    by_uplift: Qini
    by_risk: Qini
    comparison: Comparison
