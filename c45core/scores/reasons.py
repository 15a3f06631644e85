"""Why each listed subscriber is at risk, in that subscriber's own values."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.models.features import by_name
from c45core.scores.contributions import Contributions, explained_attributes
from c45core.scores.ranked_month import RankedMonth
from c45core.tree.using.phrasing import word_value
from c45core.wording import Language, say

REASONS = 3
# In log-odds. A value that raises the odds by less than about 5% is no reason.
MIN_CONTRIBUTION = 0.05
# Nor is one that is slight beside the subscriber's strongest: models find that much in noise.
MIN_SHARE_OF_STRONGEST = 0.15
BACKGROUND_ROWS = 10_000
# A row's leaves in every tree take some kilobytes.
BATCH_ROWS = 10_000


def keep_reasons(db: Database, ranked: RankedMonth, listed: str, into: str, language: Language) -> None:
    """Keep as `into` the subscriber_id, reason_N and attribute_N of those in the table `listed`."""
    names = explained_attributes(ranked.tree, ranked.companions)
    columns = [column for column in ranked.columns if column.name in names]
    context = {"table": ranked.table, "columns": columns}
    subscribers = db.row("engine/tables.count", table=ranked.table)["count_rows"]
    bound = "g" if subscribers <= BACKGROUND_ROWS else f"{int(BACKGROUND_ROWS / subscribers * 16**12):012x}"
    background = by_name(db.fetch("scores/reasons.background", bound=bound, **context), columns)
    reasons = Reasons(ranked, background, language)

    def explain(batch: pa.Table) -> pa.Table:
        worded = reasons.of(by_name(batch, columns))
        return pa.table({"subscriber_id": batch["subscriber_id"], **worded})

    db.keep_mapped(into, render("scores/reasons.listed", listed=listed, **context), explain, BATCH_ROWS)


class Reasons:
    """Words the values that raise the risk most. `background` is a sample of the month."""

    def __init__(self, ranked: RankedMonth, background: pa.Table, language: Language) -> None:
        self._contributions = Contributions(ranked.tree, ranked.companions, background)
        self._say = partial(say, language)
        self._dates = ranked.dates
        self._typical = {
            column.name: pc.quantile(background[column.name], interpolation="lower")[0].as_py()
            for column in ranked.columns
            if column.is_numeric and column.name in self._contributions.attributes
        }

    def of(self, rows: pa.Table) -> dict[str, pa.Array]:
        """Return reason_N and the attribute_N that it speaks of, strongest first; null if there is none."""
        texts, names = np.full((2, rows.num_rows, REASONS), None, dtype=object)
        texts[:, 0] = self._say("reason_none")
        if rows.num_rows:
            contributions = self._contributions.of(rows)
            strongest = np.argsort(-contributions, axis=1, kind="stable")[:, :REASONS]
            sizes = np.take_along_axis(contributions, strongest, axis=1)
            matters = sizes >= np.maximum(MIN_CONTRIBUTION, MIN_SHARE_OF_STRONGEST * sizes[:, :1])
            for position, name in enumerate(self._contributions.attributes):
                chosen, places = np.nonzero(matters & (strongest == position))
                values = rows[name].take(chosen).combine_chunks().dictionary_encode(null_encoding="encode")
                words = np.array([self._word(name, value) for value in values.dictionary.to_pylist()], object)
                texts[chosen, places] = words[values.indices.to_numpy()]
                names[chosen, places] = name
        return {
            f"{kind}_{place + 1}": pa.array(cells[:, place], pa.string())
            for kind, cells in (("reason", texts), ("attribute", names))
            for place in range(REASONS)
        }

    def _word(self, name: str, value: str | float | None) -> str:
        typical = self._typical.get(name)
        if value is None:
            return self._say("reason_missing", name=name)
        if isinstance(value, str) or typical is None:
            return self._say("reason_category", name=name, value=word_value(value))
        if name in self._dates and value < 0:
            return self._say("reason_coming_date", name=name, value=word_value(-value))
        phrase = "reason_date" if name in self._dates else "reason_number"
        return self._say(phrase, name=name, value=word_value(value), typical=word_value(typical))
