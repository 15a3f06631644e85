"""The columns of the target list, and the query that returns a stored list with them.

`LIST_COLUMNS` is their only declaration. The list's files, its tables on Spark, a delivered table, the
notebook and the pages all follow it.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from c45core.campaign.record import Campaign
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.strategies import Strategy
from c45core.engine.database import Database, Relation
from c45core.engine.queries import render
from c45core.reading.names import distinct_name, find_name
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.named_columns import as_text, stored_name
from c45core.warehouse.snapshots import Snapshot, get_snapshot, snapshots_select
from c45core.wording import say

# A key is a short text that another database can index.
ColumnKind = Literal["key", "text", "integer", "number", "flag"]


@dataclass(frozen=True)
class ListColumn:
    kind: ColumnKind
    _: KW_ONLY
    sql: str | None = None  # an expression over the table `selections`; by default, the column's name
    decimals: int | None = None  # The files round it. The notebook's views do not.
    is_listed: Callable[[Campaign], bool] = lambda campaign: True  # whether that month's list has it
    is_always_on_spark: bool = False  # If the month's list lacks it, Spark's table gets it as null.
    view_position: int | None = None  # its place in the notebook's views `targets` and `control`
    # How the list's page shows it, under the heading `pages_column_<name>` of the wording. Points are
    # percentage points. The page lays out the rank, the risk, the offer's text and the reasons itself.
    on_page: Literal["plain", "points"] | None = None
    # In the control group's list, its cells are empty, or are the warning not to contact the subscriber.
    for_control: Literal["same", "empty", "warning"] = "same"


def _is_by_profit(campaign: Campaign) -> bool:
    return campaign.ranked_by == "profit"


def _is_by_uplift(campaign: Campaign) -> bool:
    return campaign.ranked_by == "uplift"


# The id comes before these. They are released, so a new column goes at the end.
LIST_COLUMNS = {
    "month": ListColumn("key", sql="calendar_month"),
    "rank": ListColumn("integer", view_position=1),
    "churn_probability": ListColumn("number", decimals=4, view_position=2),
    "value": ListColumn(
        "number", decimals=2, is_listed=_is_by_profit, is_always_on_spark=True, on_page="plain"
    ),
    "expected_profit": ListColumn(
        "number", decimals=2, is_listed=_is_by_profit, is_always_on_spark=True, on_page="plain"
    ),
    "votes": ListColumn("integer"),
    "consensus": ListColumn(
        "flag", sql="is_consensus", is_listed=lambda campaign: campaign.voters > 1, is_always_on_spark=True
    ),
    "reason_1": ListColumn("text", view_position=4, for_control="warning"),
    "reason_2": ListColumn("text", view_position=5, for_control="empty"),
    "reason_3": ListColumn("text", view_position=6, for_control="empty"),
    "rule": ListColumn("text", for_control="empty"),
    "model_version": ListColumn("key"),
    "offer": ListColumn(
        "text",
        sql="nullif(offer, '')",
        is_listed=lambda campaign: campaign.has_offers,
        view_position=3,
        on_page="plain",
    ),
    "expected_effect": ListColumn("number", decimals=4, is_listed=_is_by_uplift, on_page="points"),
    "expected_return": ListColumn(
        "number",
        sql="expected_profit",
        decimals=2,
        is_listed=lambda campaign: _is_by_uplift(campaign) and campaign.expected_profit is not None,
        on_page="plain",
    ),
    "selected_by": ListColumn(
        "text",
        is_listed=lambda campaign: campaign.language is not None,
        on_page="plain",
        for_control="warning",
    ),
    "offer_text": ListColumn(
        "text", is_listed=lambda campaign: bool(campaign.offer_texts), for_control="warning"
    ),
}
# The columns of `campaign.include` were released in this place, so later columns come after them.
LAST_BEFORE_INCLUDED = "expected_return"


def included_names(settings: CampaignSettings, snapshot: Snapshot, contract: Contract) -> tuple[str, ...]:
    """Return the extract's columns that the list carries: those of `include`, and the budget's group."""
    names = [name for name in settings.include if not find_name(name, [contract.id or ""])]
    included = [stored_name(name, snapshot, "campaign.include") for name in names]
    if settings.budget_by:
        included.append(stored_name(settings.budget_by, snapshot, "campaign.budget_by"))
    return tuple(dict.fromkeys(included))


def list_select(
    db: Database,
    campaign: Campaign,
    is_control: bool = False,
    *,
    among: Relation | None = None,
    carried: Sequence[str] = (),
) -> str:
    """Return a query for the targets or the control group, in calling order. Its first column is the id.

    `among` limits it to a table's `subscriber_id` and `rank`, which saves ranking the whole list again.
    The `carried` columns of `selections` are added as `stored_<name>`.
    """
    snapshot = get_snapshot(db, campaign.month)
    included = [name for name in campaign.include if name in snapshot.columns]
    types = _number_types(db, snapshot, included)
    listed = {name: column for name, column in LIST_COLUMNS.items() if column.is_listed(campaign)}
    names = list(LIST_COLUMNS)
    later = names[names.index(LAST_BEFORE_INCLUDED) + 1 :]
    # A list of an earlier release is written again as it was issued.
    language = campaign.language
    return render(
        "campaign/list",
        campaign=campaign,
        calendar_month=snapshot.month,
        is_control=is_control,
        among=among,
        carried=carried,
        columns={name: column for name, column in listed.items() if name not in later},
        later_columns={name: column for name, column in listed.items() if name in later},
        selected_by=_selection_labels(campaign),
        warning=say(language, "selected_as_control") if is_control and language else None,
        extract=included and snapshots_select(db, [snapshot], as_text(Contract(), included), included),
        included=[
            (distinct_name(name, LIST_COLUMNS), source_of(name), types.get(source_of(name), "varchar"))
            for name in included
        ],
    )


def _selection_labels(campaign: Campaign) -> dict[str, str]:
    """Return the text of `selected_by` for each strategy."""
    keys = {strategy: strategy.value for strategy in Strategy} | {Strategy.BY_RISK: campaign.ranked_by}
    return {
        strategy.value: say(campaign.language or "en", f"selected_by_{key}") for strategy, key in keys.items()
    }


def _number_types(db: Database, snapshot: Snapshot, names: list[str]) -> dict[str, str]:
    """Return the SQL type of each numeric column among `names`, so that 7 is not written as 7.0."""
    sources = [
        source_of(column.name)
        for column in snapshot.stored_columns
        if column.name in names and column.type == "number" and not column.has_strays
    ]
    if not sources:
        return {}
    are_integers = db.row("campaign/counts.are_integers", sources=sources, table=snapshot.table)
    return {source: "bigint" if is_integer else "double" for source, is_integer in are_integers.items()}
