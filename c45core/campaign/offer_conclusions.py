"""One conclusion for each offer, with what to do about it, for the terminal and the report alike.

There are two sources of evidence. The campaigns' returns compare an offer's targets with their own controls.
The uplift model also learns from trials, and finds groups that an offer helps. They cover different
subscribers, so they may disagree, and are reconciled here.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from c45core.campaign.returns import Return, Returns
from c45core.campaign.uplift_model import UpliftModel
from c45core.uplift.model import Effect
from c45core.wording import Message

Verdict = Literal["pays", "keeps", "keeps_some", "unproven", "untried", "no_effect", "loses_money", "harms"]
BEST_FIRST: tuple[Verdict, ...] = (
    *("pays", "keeps", "keeps_some"),
    *("unproven", "untried"),
    *("no_effect", "loses_money", "harms"),
)


@dataclass(frozen=True)
class OfferConclusion:
    offer: str
    verdict: Verdict
    finding: Message  # a sentence without the offer's name, such as "Keeps about 8 in 100 targets."
    action: Message  # a sentence that says what to do

    @property
    def is_proven(self) -> bool:
        """Whether the offer is known to keep some subscribers, and is not known to lose money."""
        return self.verdict in ("pays", "keeps", "keeps_some")

    @property
    def message(self) -> Message:
        values = {"offer": self.offer, "finding": self.finding, "action": self.action}
        return Message("offer_conclusion", values, "info")


def offer_conclusions(
    offers: Iterable[str], returns: Returns | None, uplift: UpliftModel | None
) -> list[OfferConclusion]:
    """Return a conclusion for each of the named offers, such as the keys of `campaign.offers`, best first."""
    conclusions = [
        _conclude(offer, returns.offers.get(offer) if returns else None, uplift) for offer in offers if offer
    ]
    return sorted(conclusions, key=lambda conclusion: BEST_FIRST.index(conclusion.verdict))


def _conclude(offer: str, result: Return | None, uplift: UpliftModel | None) -> OfferConclusion:
    overall, groups = _tested_effects(offer, uplift)
    measured = result.effect.verdict if result else None
    # The clear effects on everybody who got the offer, with that of the campaigns first.
    falls = [result.effect.reduction] if result and measured in ("fewer_left", "more_left") else []
    falls += [overall.fall or 0] if overall and overall.is_clear else []
    group_falls = [effect.fall or 0 for effect in groups if effect.is_clear]
    gains = [fall for fall in falls + sorted(group_falls, reverse=True) if fall > 0]
    losses = [-fall for fall in falls + sorted(group_falls) if fall < 0]
    net = result.net if result else None

    verdict: Verdict
    if losses and not gains:
        verdict = "harms"
    elif net and net.high < 0:
        verdict = "loses_money"
    elif net and net.low > 0:
        verdict = "pays"
    elif gains:
        verdict = "keeps" if falls and not losses else "keeps_some"
    elif measured == "no_clear_difference":
        verdict = "no_effect"
    else:
        verdict = "unproven" if result or overall else "untried"
    counts = losses if verdict == "harms" else gains
    values = {"count": max(round(100 * counts[0]), 1) if counts else None, "net": net and net.value}
    finding = "keeps_unproven_return" if verdict == "keeps" and net else verdict
    return OfferConclusion(
        offer,
        verdict,
        Message(f"offer_finding_{finding}", values, "info"),
        Message(f"offer_action_{verdict}", severity="advice"),
    )


def _tested_effects(offer: str, uplift: UpliftModel | None) -> tuple[Effect | None, list[Effect]]:
    """Return the offer's effect on all of the uplift tree's cases, and on each of its groups."""
    if uplift is None or offer not in uplift.study.tree.offers:
        return None, []
    tree = uplift.study.tree
    position = tree.offers.index(offer)
    return tree.overall[offer], [tree.effects[leaf][position] for leaf in tree.shape.leaves if leaf]
