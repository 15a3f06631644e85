"""Filtering and sorting a month's list.

A filter's name and the column to sort by are checked against the list, and values reach SQL only as a table.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pyarrow as pa

from c45core.campaign.list_columns import LIST_COLUMNS, list_select
from c45core.campaign.record import Campaign
from c45core.engine.database import ROWS, Database, Record, TempTable
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.outcomes.months import outcomes_by_month
from c45core.scores.writers import write_table
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.named_columns import as_text
from c45core.warehouse.snapshots import get_snapshot, snapshots_select
from c45core.workspace.list_categories import BLANK, MAX_CHOICES, list_categories

# A filter is named by one of these, or by this prefix and a column of the extract.
OWN_FILTERS = ("offer", "reason", "selected_by", "contacted", "outcome")
COLUMN_PREFIX = "by."
# Counting the targets of every category takes a tenth of a second for this many cells of the extract.
# Beyond that, only the chosen categories are counted, and the others' menus have values alone.
MAX_COUNTED_CELLS = 3_000_000


class UnknownColumnError(InputError):
    """The list cannot be filtered or sorted as asked. The message does not repeat what was asked."""


@dataclass(frozen=True)
class ListQuery:
    filters: Mapping[str, str] = field(default_factory=dict)  # the wanted value, by filter
    words: str = ""  # One of the reasons must contain this text, in any letter case.
    sort: str = "rank"
    is_descending: bool = False


@dataclass(frozen=True)
class ListPart:
    """The rows of a list that match a query. It lasts as long as the block of `filtered_list`."""

    db: Database
    query: ListQuery
    select: Callable[..., str]  # `list_select` for this list
    table: TempTable  # see `marked` in sql/workspace/list_filters.sql
    filters: list[str]  # those that `table` has
    uncounted: dict[str, list[str]]  # the other filters, with their values
    columns: dict[str, bool]  # those that a page shows and sorts by, and whether each is a number

    def counts(self) -> Record:
        """Return how many rows match, and how many of those `stayed`, `left` and were `contacted`."""
        return self.db.row("workspace/list_filters.counts", table=self.table)

    def choices(self) -> dict[str, dict[str, int | None] | None]:
        """Return each filter's values, with their rows under the other filters. None if they are too many."""
        values: dict[str, dict[str, int | None]] = {name: {} for name in self.filters}
        context = {"table": self.table, "chosen": [*self.query.filters], "limit": MAX_CHOICES + 1}
        if self.filters:
            for row in self.db.rows("workspace/list_filters.choices", filters=self.filters, **context):
                values[self.filters[row["position"]]][row["value"]] = row["count_rows"]
        values |= {name: dict.fromkeys(texts) for name, texts in self.uncounted.items()}
        return {name: counts if len(counts) <= MAX_CHOICES else None for name, counts in values.items()}

    def page(self, offset: int, limit: int) -> list[tuple[Record, Record]]:
        """Return some rows, each with what happened since: its `outcome`, and whether it `was_contacted`."""
        with self._matching(limit=limit, offset=offset) as page:
            later = {row["subscriber_id"]: row for row in self.db.rows(ROWS, table=page)}
            rows = self.db.rows("engine/tables.selected", select=self._rows_of(page))
        return [(row, later[row["subscriber_id"]]) for row in rows]

    def write(self, path: Path, id_name: str) -> None:
        """Write the matching rows as the list's own file is written."""
        with self._matching() as matching:
            write_table(self.db, path, self._rows_of(matching), id_name)

    def _matching(self, **page: int) -> TempTable:
        context = {"table": self.table, "is_descending": self.query.is_descending}
        return self.db.create_temp_table("workspace/list_filters.matching", **context, **page)

    def _rows_of(self, matching: TempTable) -> str:
        context = {"select": self.select(among=matching), "is_descending": self.query.is_descending}
        return render("workspace/list_filters.rows", matching=matching, **context)


@contextmanager
def filtered_list(
    db: Database, campaign: Campaign, contract: Contract, query: ListQuery, is_control: bool = False
) -> Iterator[ListPart]:
    """Yield a part of the targets. The control group is no call list, so it has no filter but the outcome."""
    snapshot, select = get_snapshot(db, campaign.month), partial(list_select, db, campaign, is_control)
    schema = db.fetch("scores/write.header", select=select()).schema
    columns = _shown_columns(schema, is_control)
    outcome = outcomes_by_month(db).get(campaign.month)
    is_offered = {
        "offer": "offer" in schema.names and not is_control,
        "reason": not is_control,
        "selected_by": "selected_by" in schema.names and not is_control,
        "contacted": campaign.contacted and not is_control,
        "outcome": outcome and outcome.is_accepted,
    }
    # The columns of `campaign.include` are on the page anyway, so even a personal one may be filtered by.
    included = [] if is_control else [name for name in campaign.include if name in snapshot.columns]
    categories = {} if is_control else list_categories(db, campaign, snapshot, contract)
    names = [*dict.fromkeys([*included, *categories])]
    own = {name: None for name in OWN_FILTERS if is_offered[name]}
    filters = own | {COLUMN_PREFIX + name: source_of(name) for name in names}
    if not query.filters.keys() <= filters.keys() or (query.words and is_control):
        raise UnknownColumnError("pages_unknown_filter")
    if query.sort not in columns:
        raise UnknownColumnError("pages_unknown_sort")

    is_large = snapshot.rows * len(categories) > MAX_COUNTED_CELLS
    uncounted = {
        COLUMN_PREFIX + name: texts
        for name, texts in categories.items()
        if is_large and COLUMN_PREFIX + name not in query.filters and name not in included
    }
    filters = {name: source for name, source in filters.items() if name not in uncounted}
    extract = snapshots_select(db, [snapshot], as_text(contract, names), names) if names else ""
    wanted = {f"value_{position}": [query.filters.get(name, "")] for position, name in enumerate(filters)}
    with db.register(pa.table(wanted | {"words": [query.words]})) as values:
        table = db.create_temp_table(
            "workspace/list_filters.marked",
            select=select(carried=["attribute_1", "attribute_2", "attribute_3"]),
            month=campaign.month,
            filters=filters,
            chosen=[*query.filters],
            has_words=bool(query.words),
            values=values,
            sort=query.sort,
            blank=BLANK,
            extract=any(filters.values()) and extract,
        )
    with table:
        yield ListPart(db, query, select, table, [*filters], uncounted, columns)


def _shown_columns(schema: pa.Schema, is_control: bool) -> dict[str, bool]:
    names = ["rank", "churn_probability"]
    if not is_control:
        names += [name for name in schema.names[1:] if name not in LIST_COLUMNS or LIST_COLUMNS[name].on_page]
    return {name: not pa.types.is_string(schema.field(name).type) for name in names}
