"""Why each listed subscriber is at risk: facts about them that are unusual and raise their risk."""

from collections.abc import Sequence
from contextlib import ExitStack

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from c45core.attributes.reason_texts import ReasonTexts
from c45core.attributes.topics import JOINED, TERM, Topics
from c45core.engine.database import Database, Relation, TempTable
from c45core.engine.queries import render
from c45core.models.ensemble import Explainer, used_attributes
from c45core.models.features import by_name
from c45core.reading.months import add_months
from c45core.scores.facts import Facts
from c45core.scores.ranked_month import RankedMonth
from c45core.scores.reason_choice import REASONS, Chooser
from c45core.tree.cases import Column
from c45core.warehouse.snapshots import Snapshot, list_snapshots
from c45core.wording import say

# Enough rows to find an attribute's typical value, and few enough to hold in memory.
BACKGROUND_ROWS = 10_000
# This many of them are explained, which shows what each fact usually does to the risk.
EXPLAINED_ROWS = 4_000
# A row's leaves in every tree take some kilobytes.
BATCH_ROWS = 12_000
WAYS = np.array(["typical", "high", "low"], dtype=object)  # by side: 0, 1 and -1


def create_reasons(db: Database, ranked: RankedMonth, listed: Relation) -> TempTable:
    """Return subscriber_id, reason_N, attribute_N and way_N for the subscribers in the table `listed`."""
    snapshots = list_snapshots(db)
    is_from_subscriptions = any(s.name == ranked.month and s.is_from_subscriptions for s in snapshots)
    topics = _topics(ranked, is_from_subscriptions)
    stated = topics.with_plainer(used_attributes(ranked.tree, ranked.ensemble))
    names = {*stated, *(other for name in stated for other in topics.quoted(name))}
    columns = [column for column in ranked.columns if column.name in names]
    share, context = background_share(ranked.eligible), {"table": ranked.table, "columns": columns}
    with ExitStack() as stack:
        newcomers = None
        if any(map(topics.needs_history, stated)) and (earlier := _earlier(snapshots, ranked.month)):
            newcomers = stack.enter_context(
                db.create_temp_table(
                    "scores/reasons.newcomers",
                    table=ranked.table,
                    listed=listed,
                    share=share,
                    earlier=earlier,
                )
            )
        read = [*columns, Column(JOINED, "is_new", is_numeric=False)] if newcomers else columns
        background = db.fetch("scores/reasons.background", share=share, newcomers=newcomers, **context)
        # The order decides which rows are explained, and a subscriber's page must agree with the list.
        reasons = Reasons(ranked, by_name(background.sort_by("subscriber_id"), read), is_from_subscriptions)

        def explain(batch: pa.Table) -> pa.Table:
            return pa.table(
                {"subscriber_id": batch["subscriber_id"], **reasons.explain(by_name(batch, read))}
            )

        select = render("scores/reasons.listed", listed=listed, newcomers=newcomers, **context)
        return db.map_batches(select, explain, BATCH_ROWS)


def background_share(subscribers: int) -> float:
    """Return the share of a month that is sampled as the background, against which reasons are measured."""
    return BACKGROUND_ROWS / max(subscribers, 1)


class Reasons:
    """Describes the facts that raise the risk most. `background` is a sample of the month."""

    def __init__(
        self, ranked: RankedMonth, background: pa.Table, is_from_subscriptions: bool = False
    ) -> None:
        self._texts = ReasonTexts(ranked.vocabulary, _topics(ranked, is_from_subscriptions), ranked.month)
        self._chooser = None
        if not (background.num_rows and used_attributes(ranked.tree, ranked.ensemble)):
            return
        count = min(EXPLAINED_ROWS, background.num_rows)
        sample = background.take(np.arange(count) * background.num_rows // count)
        explainer = Explainer(ranked.tree, ranked.ensemble, sample)
        names = self._texts.topics.with_plainer(explainer.attributes)
        if JOINED in background.column_names and JOINED not in names:
            names.append(JOINED)
        numbers = {column.name for column in ranked.columns if column.is_numeric}
        facts = {
            name: Facts(sample[name], _median(background[name]) if name in numbers else None)
            for name in names
        }
        self._chooser = Chooser(explainer, self._texts, facts, sample)

    def explain(self, rows: pa.Table) -> dict[str, pa.Array]:
        """Return reason_N, strongest first, with its attribute_N and its direction way_N, or nulls."""
        cells = np.full((3, rows.num_rows, REASONS), None, dtype=object)
        texts, names, ways = cells
        texts[:, 0] = say(self._texts.vocabulary.language, "reason_none")
        if rows.num_rows and self._chooser:
            chosen, partners = self._chooser.choose(rows)
            stated = [*self._chooser.facts.items()]
            for position in np.unique(chosen[chosen >= 0]):
                name, facts = stated[position]
                at = np.nonzero(chosen == position)
                texts[at], ways[at] = self._describe(rows, at[0], name, facts)
                names[at] = self._texts.subject(name)
                if self._texts.topics.quoted(name) == [TERM]:  # This reason names the plan already.
                    partners[at] = -1
            conjunction = say(self._texts.vocabulary.language, "rule_and")
            for position in np.unique(partners[partners >= 0]):
                at = np.nonzero(partners == position)
                texts[at] = self._describe(rows, at[0], *stated[position])[0] + conjunction + texts[at]
        return {
            f"{kind}_{place + 1}": pa.array(values[:, place], pa.string())
            for kind, values in zip(("reason", "attribute", "way"), cells, strict=True)
            for place in range(REASONS)
        }

    def _describe(
        self, rows: pa.Table, chosen: np.ndarray, name: str, facts: Facts
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the texts and the directions. Each distinct set of values is worded only once."""
        columns = [rows[each].take(chosen) for each in (name, *self._texts.topics.quoted(name))]
        keys = np.zeros(len(chosen), dtype=np.int64)
        for column in columns:
            codes = column.combine_chunks().dictionary_encode(null_encoding="encode").indices
            keys = keys * len(chosen) + codes.to_numpy()
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        sides = facts.sides[facts.bins(columns[0].take(firsts))]
        values, *quoted = (column.take(firsts).to_pylist() for column in columns)
        typicals = [facts.typical if side else None for side in sides]
        texts = np.array([*map(self._texts.writer(name), values, typicals, *quoted)], dtype=object)
        ways = WAYS[sides]
        if not self._texts.has_direction(name):
            ways[:] = WAYS[0]
        elif facts.typical is None or None in values:
            ways[:] = [_way(value, way) for value, way in zip(values, ways, strict=True)]
        return texts[places], ways[places]


def _topics(ranked: RankedMonth, is_from_subscriptions: bool) -> Topics:
    available = {column.name for column in ranked.columns}
    return Topics(ranked.vocabulary.inputs.derivable, available, is_from_subscriptions)


def _earlier(snapshots: Sequence[Snapshot], month: str) -> list[str]:
    """Return the tables of the earlier snapshots. Without the month before, nobody is known to be new."""
    earlier = [each for each in snapshots if each.has_ids and (each.month or "") < month]
    is_known = any(each.month and add_months(each.month, 1) == month for each in earlier)
    return [each.table for each in earlier] if is_known else []


def _median(values: pa.ChunkedArray) -> float | None:
    median: float | None = pc.quantile(values, interpolation="lower")[0].as_py()
    return median


def _way(value: str | float | None, way: str) -> str:
    return "missing" if value is None else f"={value}" if isinstance(value, str) else way
