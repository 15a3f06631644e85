"""Facts about one attribute, such as "45 days overdue", and who in a sample shares each of them."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

QUANTILES = 32
MAX_CATEGORIES = 250
# A number in the lowest or the highest third is unusual. So is a category that under two thirds share.
OUTER_SHARE = 1 / 3
# It must also differ from the typical value by this share of that value, or else of the range.
MIN_DIFFERENCE = 0.05
# A number that fills no more bins than this is treated like a category.
MAX_DISCRETE_BINS = 10
# Two facts say the same if nearly the same subscribers share them. This bounds the correlation.
SAME_FACTS = 0.8
# If the two attributes rise and fall together, as tenure and the total paid do, it is enough that
# this share of the smaller group is in the larger.
RELATED_ATTRIBUTES, RELATED_SHARE = 0.85, 0.5
# A fact only says that someone is new if this share of those who share it are new.
NEW_SHARE = 0.95


class Facts:
    """An attribute's values in bins. A fact is a bin, and the last bin is that of a missing value.

    `typical` is a number's median in the month. `sides` is -1 for a low bin, 1 for a high one, or else 0.
    """

    def __init__(self, sample: pa.ChunkedArray, typical: float | None) -> None:
        self.typical = typical
        # The upper ends of a number's bins, or the categories. One more bin takes all other values.
        self._keys = _commonest(sample) if typical is None else _edges(sample, typical)
        self.missing_bin = len(self._keys) + 1
        self.sample_bins = self.bins(sample)
        self.counts = np.bincount(self.sample_bins, minlength=self.missing_bin + 1)
        self.is_rare = self.counts < 2 * OUTER_SHARE * len(sample)
        self.sides = np.zeros(len(self.counts), dtype=np.int8)
        self.is_unusual = self.is_rare.copy()
        if typical is not None:
            known = self.counts[:-1]
            self.sides[:-1] = _sides(self._keys, known, typical)
            self.is_unusual[:-1] = (self.sides[:-1] != 0) | (known.sum() < OUTER_SHARE * len(sample))
        self.is_discrete = typical is None or np.count_nonzero(self.counts) <= MAX_DISCRETE_BINS
        # Coarser than the bins: a continuous number is low, middling, high or missing.
        self.levels = np.arange(len(self.counts)) if self.is_discrete else np.append(self.sides[:-1] + 1, 3)

    def bins(self, values: pa.ChunkedArray) -> np.ndarray:
        if self.typical is None:
            bins = pc.index_in(values, value_set=self._keys).fill_null(self.missing_bin - 1).to_numpy()
        else:
            bins = np.searchsorted(self._keys, values.to_numpy())
        return np.where(values.is_null().to_numpy(), self.missing_bin, bins) if values.null_count else bins

    def sharers(self) -> np.ndarray:
        """Return bins x sample rows. An unusual number is shared by all who lie as far out, or further."""
        offsets = self.sample_bins - np.arange(len(self.sides))[:, None]
        is_further = (offsets * self.sides[:, None] > 0) & (self.sample_bins != self.missing_bin)
        return np.asarray((offsets == 0) | is_further)

    def standard_ranks(self) -> np.ndarray:
        """Return the sample's standardised ranks: 0 for a missing value, or among many categories."""
        known = self.counts[:-1]
        ranks = np.append(known.cumsum() - known / 2 - known.sum() / 2, 0)[self.sample_bins]
        has_order = self.typical is not None or np.count_nonzero(known) == 2
        return ranks / ranks.std() if has_order and ranks.any() else np.zeros(len(ranks))

    def means(self, values: np.ndarray) -> np.ndarray:
        """Return each bin's mean of a value that every sample row has, or NaN for an empty bin."""
        sums = np.bincount(self.sample_bins, values, len(self.counts))
        return np.asarray(sums / np.where(self.counts, self.counts, np.nan))


class Overlaps:
    """Tells which facts say the same, such as many minutes and a high charge for them.

    A fact's id is its attribute's offset plus its bin. `joined` is the attribute that marks newcomers.
    """

    def __init__(self, facts: Sequence[Facts], joined: int | None) -> None:
        sizes = [len(each.counts) for each in facts]
        self.offsets = np.cumsum([0, *sizes])
        self._attributes, self._joined = np.repeat(np.arange(len(facts)), sizes), joined
        bits = np.vstack([np.packbits(each.sharers(), axis=1) for each in facts])
        self._words = np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view(np.uint64)
        self._rows = len(facts[0].sample_bins)
        self._shares = np.bitwise_count(self._words).sum(axis=1) / self._rows
        ranks = np.array([each.standard_ranks() for each in facts])
        self._is_related = np.abs(ranks @ ranks.T).round(6) >= RELATED_ATTRIBUTES * self._rows

    def repeats(self, ids: np.ndarray, stated: np.ndarray) -> np.ndarray:
        """Return whether each fact repeats the one beside it in `stated`."""
        count = len(self._attributes)
        pairs, places = np.unique(ids * count + stated, return_inverse=True)
        ids, stated = np.divmod(pairs, count)
        both = np.bitwise_count(self._words[ids] & self._words[stated]).sum(axis=1) / self._rows
        own, other = self._shares[ids], self._shares[stated]
        spread = np.sqrt(own * (1 - own) * other * (1 - other))
        is_same = (both - own * other > SAME_FACTS * spread) & (spread > 0)
        is_related = self._is_related[self._attributes[ids], self._attributes[stated]]
        is_same |= is_related & (both >= RELATED_SHARE * np.minimum(own, other))
        is_only_new = (self._attributes[stated] == self._joined) & (both > NEW_SHARE * own)
        return np.asarray(is_same | is_only_new)[places]


def _edges(sample: pa.ChunkedArray, typical: float) -> np.ndarray:
    """Return the upper ends of the bins. A value that would fill a bin gets one of its own."""
    known = np.sort(sample.drop_null().to_numpy().astype(float))
    quantiles = known[np.arange(1, QUANTILES) * len(known) // QUANTILES] if len(known) else known
    ties = np.searchsorted(known, quantiles, "right") - np.searchsorted(known, quantiles)
    common = quantiles[ties * QUANTILES >= len(known)]
    return np.unique([*quantiles, *np.nextafter(common, -np.inf), typical])


def _sides(edges: np.ndarray, counts: np.ndarray, typical: float) -> np.ndarray:
    ranks = (counts.cumsum() - counts / 2) / max(counts.sum(), 1)
    differences = np.append(edges, np.inf) - typical
    is_far = np.abs(differences) >= MIN_DIFFERENCE * min(abs(typical), np.ptp(edges))
    return np.where(is_far & (np.minimum(ranks, 1 - ranks) < OUTER_SHARE), np.sign(differences), 0)


def _commonest(sample: pa.ChunkedArray) -> pa.Array:
    counts = pa.Table.from_struct_array(sample.drop_null().value_counts())
    ranked = counts.sort_by([("counts", "descending"), ("values", "ascending")])
    return ranked["values"][:MAX_CATEGORIES].combine_chunks()
