"""Train the uplift blend, and predict each case with a blend whose members and weights never saw it.

The members are fitted once for each pair of folds, on the other three. A fold's weights then come from the
other folds, as predicted by the four fits that also left this fold out. The mean of those four fits predicts
the fold itself. So ten fits give a nested cross-validation, and one more gives the final members.
"""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow as pa

from c45core.engine.database import Database
from c45core.engine.threads import MAX_THREADS
from c45core.tree.using.predict import encode_frame
from c45core.uplift.blend import PRIOR_WEIGHTS, TREE, TREE_ALONE, fit_weights, weighted_sum, within_bounds
from c45core.uplift.cases import BUCKETS, FOLDS, RandomisedCases
from c45core.uplift.learners import CaseArrays, fit_learners, predict_members, to_matrix
from c45core.uplift.model import EffectBlend, EffectTree, OfferBlend
from c45core.uplift.predict import leaf_effects
from c45core.uplift.train import train_on_buckets

PAIRS = list(combinations(range(FOLDS), 2))
# More cases would cost the boosted and bagged members time, and add little.
MAX_TRAINING_CASES = 100_000


@dataclass(frozen=True)
class TrainedBlend:
    tree: EffectTree
    blend: EffectBlend
    # The prepared cases without their attributes, with the held-out `risk` where they had none, the arm that
    # they would get as `choice`, and its effect as `uplift`.
    held_out: pa.Table


@dataclass(frozen=True)
class _HeldOut:
    """Predictions for some cases, by members that were not fitted on them."""

    rows: np.ndarray
    baseline: np.ndarray
    risk: np.ndarray
    deviations: np.ndarray  # offers x members x rows

    @staticmethod
    def mean(fits: Sequence["_HeldOut"]) -> "_HeldOut":
        means = (
            np.mean([getattr(fit, name) for fit in fits], axis=0)
            for name in ("baseline", "risk", "deviations")
        )
        return _HeldOut(fits[0].rows, *means)


def train_blend(db: Database, prepared: RandomisedCases) -> TrainedBlend:
    left_out = [(), *((fold,) for fold in range(FOLDS)), *PAIRS]
    bucket_sets = [[bucket for bucket in BUCKETS if bucket % FOLDS not in folds] for folds in left_out]
    trees = dict(zip(left_out, train_on_buckets(db, prepared, bucket_sets), strict=True))
    table = db.fetch("uplift/cases.in_order", cases=prepared.table)
    training = _Training(table, prepared, trees)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
        by_pair = dict(zip(PAIRS, pool.map(training.fit_without, PAIRS), strict=True))

    effects, risk = np.zeros((len(table), len(prepared.offers))), table["risk"].to_numpy().copy()
    by_fold = []
    for fold in range(FOLDS):
        fits = [by_pair[pair] for pair in PAIRS if fold in pair]
        own = _HeldOut.mean([fit[fold] for fit in fits])
        weights = training.weights([fit[other] for fit in fits for other in fit if other != fold])
        effects[own.rows] = training.blended(own, weights, trees[fold,])
        risk[own.rows] = np.where(np.isnan(risk[own.rows]), own.risk, risk[own.rows])
        by_fold.append(own)

    arms = np.arange(1, len(prepared.offers) + 1)
    is_offered = training.cases.design[:, None] >> arms & 1 == 1
    effects = np.where(is_offered, within_bounds(effects, risk), -np.inf).round(9)
    columns = {name: table[name] for name in ("fold", "draw", "design", "unit", "arm", "churned", "weight")}
    columns |= {"risk": risk.round(9), "uplift": effects.max(axis=1), "choice": effects.argmax(axis=1) + 1}
    return TrainedBlend(trees[()], training.final_blend(training.weights(by_fold)), pa.table(columns))


class _Training:
    """The cases in memory, with the tree that was trained without each set of folds."""

    def __init__(
        self, table: pa.Table, prepared: RandomisedCases, trees: Mapping[tuple[int, ...], EffectTree]
    ) -> None:
        self.trees, self.attributes = trees, trees[()].shape.attributes
        self.count_offers, self.folds = len(prepared.offers), table["fold"].to_numpy()
        frame = table.select([column.source for column in prepared.columns]).to_pandas()
        frame = frame.set_axis([column.name for column in prepared.columns], axis="columns")
        self.columns = encode_frame(dict(enumerate(self.attributes)), frame)
        self.cases = CaseArrays(
            to_matrix(self.attributes, self.columns, len(table)),
            *(table[name].to_numpy() for name in ("arm", "design", "churned", "weight", "unit")),
        )

    def fit_without(self, pair: tuple[int, int]) -> dict[int, _HeldOut]:
        """Fit the members without two folds, and return their predictions for each of the two."""
        rows = np.flatnonzero(~np.isin(self.folds, pair))[:MAX_TRAINING_CASES]
        learners = fit_learners(self.cases.where(rows), self.attributes, self.count_offers)
        held_out = {}
        for fold in pair:
            rows = np.flatnonzero(self.folds == fold)
            predicted = predict_members(learners, self.cases.matrix[rows])
            members = self._stacked(predicted.effects, self.trees[pair], rows)
            deviations = members - self._means(members, rows)[:, :, None]
            held_out[fold] = _HeldOut(rows, predicted.baseline, predicted.risk, deviations)
        return held_out

    def weights(self, parts: Sequence[_HeldOut]) -> list[dict[str, float]]:
        """Return the members' weights for each offer."""
        cases = self.cases.where(np.concatenate([part.rows for part in parts]))
        residuals = cases.signed_residuals(np.concatenate([part.baseline for part in parts]))
        weights = []
        for arm, deviations in enumerate(np.concatenate([part.deviations for part in parts], axis=2), 1):
            rows = cases.compares(arm)
            members = dict(zip(PRIOR_WEIGHTS, deviations[:, rows], strict=True))
            weights.append(
                fit_weights(members, residuals[rows], cases.weight[rows], cases.unit[rows], self.count_offers)
            )
        return weights

    def blended(self, part: _HeldOut, weights: Sequence[dict[str, float]], tree: EffectTree) -> np.ndarray:
        """Return rows x offers for a fold. `tree` is trained on all the other folds."""
        by_tree, effects = self._tree_effects(tree, part.rows), []
        for position, overall in enumerate(tree.overall.values()):
            members = dict(zip(PRIOR_WEIGHTS, part.deviations[position], strict=True))
            members[TREE] = by_tree[:, position] - overall.shrunk
            effects.append(overall.shrunk + weighted_sum(weights[position], members))
        return np.column_stack(effects)

    def final_blend(self, weights: Sequence[dict[str, float]]) -> EffectBlend:
        tree, rows = self.trees[()], np.arange(min(len(self.folds), MAX_TRAINING_CASES))
        skipped = [arm for arm, offer in enumerate(weights, 1) if offer == TREE_ALONE]
        learners = fit_learners(self.cases.where(rows), self.attributes, self.count_offers, skipped)
        members = self._stacked(predict_members(learners, self.cases.matrix[rows]).effects, tree, rows)
        offers = []
        for position, overall in enumerate(tree.overall.values()):
            means = dict(zip(PRIOR_WEIGHTS, self._means(members, rows)[position], strict=True))
            means[TREE] = overall.shrunk
            own = weights[position] if learners.offers[position] else TREE_ALONE
            intercept = overall.shrunk - float(weighted_sum(own, means))
            offers.append(OfferBlend(round(intercept, 9), dict(own)))
        return EffectBlend(learners, tuple(offers))

    def _tree_effects(self, tree: EffectTree, rows: np.ndarray) -> np.ndarray:
        tested = {position: self.columns[position][rows] for position in tree.shape.tested_attributes}
        return leaf_effects(tree, tested, len(rows))

    def _stacked(
        self, effects: Sequence[dict[str, np.ndarray]], tree: EffectTree, rows: np.ndarray
    ) -> np.ndarray:
        """Return offers x members x rows. A member that could not be fitted predicts 0."""
        by_tree, nothing = self._tree_effects(tree, rows), np.zeros(len(rows))
        by_offer = [members | {TREE: by_tree[:, position]} for position, members in enumerate(effects)]
        return np.array([[members.get(name, nothing) for name in PRIOR_WEIGHTS] for members in by_offer])

    def _means(self, members: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Return offers x members: the mean prediction over the draws that had the offer."""
        means = np.zeros(members.shape[:2])
        for position in range(self.count_offers):
            if (was_offered := self.cases.design[rows] >> (position + 1) & 1 == 1).any():
                means[position] = members[position][:, was_offered].mean(axis=1)
        return means
