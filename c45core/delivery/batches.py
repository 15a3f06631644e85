"""A month's targets or scores, in columns that are the same whatever the month."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

from c45core.campaign.list_files import list_select
from c45core.campaign.record import Campaign, read_campaign
from c45core.campaign.votes import previous_months
from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.models.settings import MODELS
from c45core.reading.names import distinct_name, find_name
from c45core.scores.ledger import Scoring, list_scorings
from c45core.warehouse.snapshots import get_snapshot, list_snapshots

Kind = Literal["key", "text", "whole", "number", "flag"]

TARGET_COLUMNS: dict[str, Kind] = {
    "month": "key",
    "rank": "whole",
    "churn_probability": "number",
    "value": "number",
    "expected_profit": "number",
    "votes": "whole",
    "consensus": "flag",
    "reason_1": "text",
    "reason_2": "text",
    "reason_3": "text",
    "rule": "text",
    "model_version": "key",
    "offer": "text",
    "expected_effect": "number",
    "expected_return": "number",
}
SCORE_COLUMNS: dict[str, Kind] = {
    "month": "key",
    "churn_probability": "number",
    "rank": "whole",
    "rule": "text",
    "model_version": "key",
    "seen_in_training": "flag",
    "votes": "whole",
    **{f"p_{model}": "number" for model in MODELS},
    "eligible": "flag",
    "is_target": "flag",
    "is_control": "flag",
}
# A table may lack any other. Without an offer or the marks of the draw, its readers would spoil the campaign.
ESSENTIAL = ("month", "rank", "churn_probability", "model_version", "offer", "is_target", "is_control")


@dataclass(frozen=True)
class ExportBatch:
    month: str  # the snapshot's name, which an undated extract has too
    rows: int
    select: str
    filled: tuple[str, ...]  # the columns of `select`, the id first
    columns: Mapping[str, Kind]  # those of a new table
    includable: Collection[str] = ()  # what `campaign.include` may have added to a table in another month

    @property
    def id_name(self) -> str:
        return self.filled[0]


def listed_campaign(db: Database, month: str) -> Campaign:
    if (campaign := read_campaign(db, month)) is None:
        raise InputError(
            f"There is no target list for {month}. Make one with `churn score`, or name another month with "
            "--month. A month whose outcomes are known gets none."
        )
    return campaign


def issued_scoring(db: Database, month: str) -> Scoring:
    """As in the month's files, hindsight does not replace the scores that were issued in time."""
    scorings = [one for one in list_scorings(db) if one.month == month]
    if not scorings:
        raise InputError(f"{month} has not been scored. Score it with `churn score --month {month}`.")
    return ([one for one in scorings if not one.is_retrospective] or scorings)[-1]


def targets_shipment(db: Database, campaign: Campaign) -> ExportBatch:
    stored = {name for snapshot in list_snapshots(db) for name in snapshot.columns}
    includable = ["extract_" * bool(find_name(name, TARGET_COLUMNS)) + name for name in stored]
    select = list_select(db, campaign)
    return _shipment(db, campaign.month, campaign.id_name, select, TARGET_COLUMNS, includable)


def scores_shipment(db: Database, month: str, select: str, id_name: str, months_to_wait: int) -> ExportBatch:
    """`select` gives the scores file. A control is held back until the outcome of their month is in."""
    waiting = previous_months(get_snapshot(db, month), months_to_wait - 1)
    marked = render("delivery/rows.marked_scores", select=select, month=month, waiting=waiting)
    return _shipment(db, month, id_name, marked, SCORE_COLUMNS)


def _shipment(
    db: Database,
    month: str,
    id_name: str,
    select: str,
    own: Mapping[str, Kind],
    includable: Collection[str] = (),
) -> ExportBatch:
    source, *names = db.local.fetch("scores/write.header", select=select).schema.names
    id_name = distinct_name(id_name, [*own, *names])
    # An included column may hold whole numbers in one month, and fractions or a stray word in the next.
    included: dict[str, Kind] = {name: "text" for name in names if name not in own}
    return ExportBatch(
        month=month,
        rows=db.local.row("scores/write.count", select=select)["count_rows"],
        select=render(
            "delivery/rows.sent", select=select, id=source, names=names, month=month, texts=included
        ),
        filled=(id_name, *names),
        columns={id_name: "key", **own, **included},
        includable=includable,
    )
