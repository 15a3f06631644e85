"""Choosing the facts that each subscriber's reasons state, from the contributions of a model's attributes.

The contributions are summed by topic, and each topic is stated by its plainest unusual fact. Two topics
that matter only together become one reason, and a fact that repeats a stronger one is dropped.
Arrays hold a row for each attribute or topic, and a column for each subscriber.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from c45core.attributes.reason_texts import ReasonTexts
from c45core.attributes.topics import JOINED
from c45core.models.ensemble import Explainer
from c45core.scores.facts import Facts, Overlaps
from c45core.scores.interactions import STRONG_EFFECT, Interaction, find_interactions

REASONS = 3
# Some of a subscriber's strongest topics may repeat each other, so more are considered than are given.
CONSIDERED = 6
# In log-odds. A value that raises the odds by less than about 10% is no reason.
MIN_CONTRIBUTION = 0.1
# Nor is one that is small beside the subscriber's strongest reason: models find that much in noise.
MIN_SHARE_OF_STRONGEST = 0.15
# A plainer fact is preferred if it accounts for this share of what the best fact of its topic does.
MIN_SHARE_OF_BEST = 0.5
# Interactions are sought among this many topics, those that move the risk most.
INTERACTING_TOPICS = 8


@dataclass(frozen=True)
class _Credit:
    own: np.ndarray  # by attribute
    totals: np.ndarray  # by topic
    is_moved: np.ndarray  # by attribute: its value only reflects that the subscriber is new, or is silent


@dataclass
class _Candidates:
    """One reason for each topic: its size, the attribute that states it, and that of a partner or -1."""

    sizes: np.ndarray
    attributes: np.ndarray
    partners: np.ndarray


class Chooser:
    """`facts` holds the attributes that a reason may state, plainest first, as measured on `sample`."""

    def __init__(
        self, explainer: Explainer, texts: ReasonTexts, facts: dict[str, Facts], sample: pa.Table
    ) -> None:
        self.facts = facts
        self._explainer, self._texts, self._names = explainer, texts, list(facts)
        self._explained = [*map(self._names.index, explainer.attributes)]
        topics = [*map(texts.topics.of, facts)]
        self._topics = np.array([*map(list(dict.fromkeys(topics)).index, topics)])
        self._members = [np.flatnonzero(self._topics == topic) for topic in range(self._topics.max() + 1)]
        is_known = JOINED in facts and JOINED not in explainer.attributes
        self._joined = self._names.index(JOINED) if is_known else None
        credit = self._credit(sample)
        # What the whole topic adds, on average, for those who share a fact.
        self._effects = [
            each.means(credit.totals[topic]) for each, topic in zip(facts.values(), self._topics, strict=True)
        ]
        self._overlaps = Overlaps([*facts.values()], self._joined)
        self._interactions = self._find_interactions(credit)

    def choose(self, rows: pa.Table) -> tuple[np.ndarray, np.ndarray]:
        """Return subscribers x REASONS twice: positions in `facts` of each reason and its partner, or -1."""
        credit = self._credit(rows)
        bins = np.array([facts.bins(rows[name]) for name, facts in self.facts.items()])
        can_word = ~credit.is_moved
        for position, (name, facts) in enumerate(self.facts.items()):
            can_word[position] &= self._texts.can_word(name, rows, facts.sides[bins[position]])
        candidates = self._plainest_facts(credit, bins, can_word)
        self._join_partners(candidates, credit, bins, can_word)
        strongest = self._without_repeats(candidates, bins, can_word)
        order = np.argsort(-strongest.sizes, axis=0, kind="stable")[:REASONS]
        sizes = np.take_along_axis(strongest.sizes, order, axis=0)
        matters = sizes >= np.maximum(MIN_CONTRIBUTION, MIN_SHARE_OF_STRONGEST * sizes[0])
        chosen = np.full((2, REASONS, rows.num_rows), -1)
        for target, positions in zip(chosen, (strongest.attributes, strongest.partners), strict=True):
            target[: len(order)] = np.where(matters, np.take_along_axis(positions, order, axis=0), -1)
        return chosen[0].T, chosen[1].T

    def _credit(self, rows: pa.Table) -> _Credit:
        own = np.zeros((len(self.facts), rows.num_rows))
        own[self._explained] = self._explainer.contributions(rows).T
        totals, is_moved = np.zeros((len(self._members), rows.num_rows)), np.zeros(own.shape, dtype=bool)
        for position, name in enumerate(self._names):
            causes = []
            if self._joined is not None and self._texts.topics.needs_history(name):
                causes.append((self._joined, rows[JOINED].to_numpy()))
            if silence := self._texts.topics.silence(name):
                causes.append((self._names.index(silence[0]), rows[silence[0]].to_numpy() >= silence[1]))
            for cause, applies in causes:
                totals[self._topics[cause]] += own[position] * (applies & ~is_moved[position])
                is_moved[position] |= applies
            totals[self._topics[position]] += own[position] * ~is_moved[position]
        return _Credit(own, totals, is_moved)

    def _find_interactions(self, credit: _Credit) -> list[Interaction]:
        """Each topic is represented by the attribute that moves the risk most."""
        spreads = credit.own.std(axis=1).round(9)
        topics = np.argsort(-credit.totals.std(axis=1).round(9), kind="stable")[:INTERACTING_TOPICS]
        leaders = {
            int(self._members[topic][spreads[self._members[topic]].argmax()]): topic for topic in topics
        }
        contributions = {leader: credit.totals[topic] for leader, topic in leaders.items()}
        return find_interactions([*self.facts.values()], contributions)

    def _plainest_facts(self, credit: _Credit, bins: np.ndarray, can_word: np.ndarray) -> _Candidates:
        evidence = np.zeros(bins.shape)
        for position, facts in enumerate(self.facts.values()):
            own, own_bins = credit.own[position], bins[position]
            usual = self._effects[position][own_bins]
            # A fact that usually lowers the risk would puzzle an agent, unless it is strong here.
            size = np.where((usual <= 0) & (own < STRONG_EFFECT), 0, np.fmax(own, usual))
            stands_out = facts.is_unusual[own_bins] | (facts.is_rare[own_bins] & (size >= STRONG_EFFECT))
            evidence[position] = size * (stands_out & can_word[position])
        sizes, attributes = np.zeros(credit.totals.shape), np.zeros(credit.totals.shape, dtype=int)
        for topic, members in enumerate(self._members):
            best = evidence[members].max(axis=0)
            attributes[topic] = members[(evidence[members] >= MIN_SHARE_OF_BEST * best).argmax(axis=0)]
            # A weak fact must not stand for a topic that is strong for other causes.
            sizes[topic] = np.minimum(credit.totals[topic], best / MIN_SHARE_OF_BEST).clip(0)
        return _Candidates(sizes, attributes, np.full(sizes.shape, -1))

    def _join_partners(
        self, candidates: _Candidates, credit: _Credit, bins: np.ndarray, can_word: np.ndarray
    ) -> None:
        is_free = np.ones(candidates.sizes.shape, dtype=bool)
        for interaction in self._interactions:
            pair = [interaction.attribute, interaction.partner]
            topic, other = topics = self._topics[pair]
            applies = interaction.applies(bins[pair], credit.totals[topics])
            at = np.flatnonzero(applies & is_free[topics].all(axis=0) & can_word[pair].all(axis=0))
            candidates.sizes[topic, at] = credit.totals[topic, at] + credit.totals[other, at]
            candidates.sizes[other, at] = 0
            candidates.attributes[topic, at], candidates.partners[topic, at] = pair
            is_free[topic, at] = is_free[other, at] = False

    def _without_repeats(
        self, candidates: _Candidates, bins: np.ndarray, can_word: np.ndarray
    ) -> _Candidates:
        """Return the strongest candidates. One that repeats an earlier one gives its size to that."""
        priority = candidates.sizes.copy()
        if self._joined is not None:
            # "Joined this month" is plainer than a tenure of 1, even if the model credits only the tenure.
            is_rare = self.facts[JOINED].is_rare[bins[self._joined]]
            priority[self._topics[self._joined], can_word[self._joined] & is_rare] = np.inf
        order = np.argsort(-priority, axis=0, kind="stable")[:CONSIDERED]
        sizes = np.take_along_axis(candidates.sizes, order, axis=0)
        is_live = np.take_along_axis(priority, order, axis=0) > MIN_CONTRIBUTION / 2
        # The facts in the order of their candidates: each one's own, and then its partner's.
        both = [
            np.take_along_axis(each, order, axis=0) for each in (candidates.attributes, candidates.partners)
        ]
        stated = np.where(is_live[:, None], np.stack(both, axis=1), -1).reshape(2 * len(order), -1)
        ids = self._overlaps.offsets[stated] + np.take_along_axis(bins, stated, axis=0)
        for later in range(2, len(stated)):
            for earlier in range(later - later % 2):
                at = np.flatnonzero((stated[earlier] >= 0) & (stated[later] >= 0))
                at = at[self._overlaps.repeats(ids[later, at], ids[earlier, at])]
                stated[later, at] = -1
                at = at[stated[later ^ 1, at] < 0]
                sizes[earlier // 2, at] += sizes[later // 2, at]
        own, partners = stated[::2], stated[1::2]
        attributes = np.where(own >= 0, own, partners)
        return _Candidates(sizes * (attributes >= 0), attributes, np.where(own >= 0, partners, -1))
