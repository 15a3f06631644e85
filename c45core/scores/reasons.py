"""Why each listed subscriber is at risk, in that subscriber's own values."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from c45core.engine.database import Database, Relation, TempTable
from c45core.engine.queries import render
from c45core.models.ensemble import Explainer, used_attributes
from c45core.models.features import by_name
from c45core.scores.ranked_month import RankedMonth
from c45core.wording import say

REASONS = 3
# In log-odds. A value that raises the odds by less than about 5% is no reason.
MIN_CONTRIBUTION = 0.05
# Nor is one that is small beside the subscriber's strongest reason: models find that much in noise.
MIN_SHARE_OF_STRONGEST = 0.15
# Enough rows to find an attribute's typical value, and few enough to hold in memory.
BACKGROUND_ROWS = 10_000
# A row's leaves in every tree take some kilobytes.
BATCH_ROWS = 5_000


def create_reasons(db: Database, ranked: RankedMonth, listed: Relation) -> TempTable:
    """Return subscriber_id, reason_N, attribute_N and way_N for the subscribers in the table `listed`."""
    names = {name for topic in _topics(ranked) for name in topic}
    names.update(used_attributes(ranked.tree, ranked.ensemble))
    columns = [column for column in ranked.columns if column.name in names]
    context = {"table": ranked.table, "columns": columns}
    background = db.fetch("scores/reasons.background", share=background_share(ranked.eligible), **context)
    reasons = Reasons(ranked, by_name(background, columns))

    def explain(batch: pa.Table) -> pa.Table:
        return pa.table({"subscriber_id": batch["subscriber_id"], **reasons.explain(by_name(batch, columns))})

    return db.map_batches(render("scores/reasons.listed", listed=listed, **context), explain, BATCH_ROWS)


def background_share(subscribers: int) -> float:
    """Return the share of a month that is sampled as the background, against which reasons are measured."""
    return BACKGROUND_ROWS / max(subscribers, 1)


class Reasons:
    """Describes the values that raise the risk most. `background` is a sample of the month."""

    def __init__(self, ranked: RankedMonth, background: pa.Table) -> None:
        self._explainer = Explainer(ranked.tree, ranked.ensemble, background)
        self._vocabulary = ranked.vocabulary
        self._topics = _topics(ranked)
        self._typical = {
            column.name: pc.quantile(background[column.name], interpolation="lower")[0].as_py()
            for column in ranked.columns
            if column.is_numeric and column.name in background.column_names
        }

    def explain(self, rows: pa.Table) -> dict[str, pa.Array]:
        """Return reason_N, strongest first, with its attribute_N and its direction way_N, or nulls."""
        texts, names, directions = np.full((3, rows.num_rows, REASONS), None, dtype=object)
        texts[:, 0] = say(self._vocabulary.language, "reason_none")
        if rows.num_rows and self._topics:
            contributions = self._by_topic(rows)
            strongest = np.argsort(-contributions, axis=1, kind="stable")[:, :REASONS]
            sizes = np.take_along_axis(contributions, strongest, axis=1)
            matters = sizes >= np.maximum(MIN_CONTRIBUTION, MIN_SHARE_OF_STRONGEST * sizes[:, :1])
            for position, (name, compared) in enumerate(self._topics):
                chosen, places = np.nonzero(matters & (strongest == position))
                if len(chosen):
                    values = rows.select([*{name, compared or name}]).take(chosen)
                    described = self._describe(values, name, compared)
                    texts[chosen, places], directions[chosen, places] = described
                    names[chosen, places] = name
        return {
            f"{kind}_{place + 1}": pa.array(cells[:, place], pa.string())
            for kind, cells in (("reason", texts), ("attribute", names), ("way", directions))
            for place in range(REASONS)
        }

    def _by_topic(self, rows: pa.Table) -> np.ndarray:
        """Return rows x topics. Attributes that say the same thing share a topic, and give one reason."""
        totals = np.zeros((rows.num_rows, len(self._topics)))
        for name, contribution in zip(
            self._explainer.attributes, self._explainer.contributions(rows).T, strict=True
        ):
            if silence := self._vocabulary.silence(name):
                # Where the window had no events, credit the days since the last event instead.
                topic, days = silence
                repeated = np.where(rows[topic[0]].to_numpy() >= days, contribution, 0)
                totals[:, self._topics.index(topic)] += repeated
                contribution = contribution - repeated
            totals[:, self._topics.index(self._vocabulary.topic(name))] += contribution
        return totals

    def _describe(self, rows: pa.Table, name: str, compared: str | None) -> np.ndarray:
        """Return the texts and the directions. Each distinct pair of values is worded only once."""
        own, other = (
            rows[column].combine_chunks().dictionary_encode(null_encoding="encode")
            for column in (name, compared or name)
        )
        pairs, places = np.unique(np.column_stack([own.indices, other.indices]), axis=0, return_inverse=True)
        values, others = own.dictionary.to_pylist(), other.dictionary.to_pylist()
        typical = self._typical.get(name)
        described = [
            (
                self._vocabulary.reason(name, values[first], others[second] if compared else None, typical),
                _direction(values[first], typical),
            )
            for first, second in pairs
        ]
        return np.array(described, dtype=object)[places.ravel()].T


def _topics(ranked: RankedMonth) -> list[tuple[str, str | None]]:
    vocabulary, names = ranked.vocabulary, used_attributes(ranked.tree, ranked.ensemble)
    silences = [silence[0] for name in names if (silence := vocabulary.silence(name))]
    return list(dict.fromkeys([*map(vocabulary.topic, names), *silences]))


def _direction(value: str | float | None, typical: float | None) -> str:
    if value is None or isinstance(value, str) or typical is None:
        return "missing" if value is None else f"={value}"
    return "high" if value > typical else "low" if value < typical else "typical"
