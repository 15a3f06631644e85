"""The rows that are delivered: a month's targets or scores, in columns that are the same every month."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from c45core.campaign.candidates import is_too_late, previous_months
from c45core.campaign.list_columns import LIST_COLUMNS, ColumnKind, list_select
from c45core.campaign.record import Campaign, read_campaign
from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.models.members import MEMBER_NAMES
from c45core.reading.names import distinct_name
from c45core.scores.scorings import Scoring, scorings_by_month
from c45core.warehouse.snapshots import get_snapshot, list_snapshots

TARGET_COLUMNS = {name: column.kind for name, column in LIST_COLUMNS.items()}
SCORE_COLUMNS: dict[str, ColumnKind] = {
    "month": "key",
    "churn_probability": "number",
    "rank": "integer",
    "rule": "text",
    "model_version": "key",
    "seen_in_training": "flag",
    "votes": "integer",
    **{f"p_{member}": "number" for member in MEMBER_NAMES},
    "eligible": "flag",
    "is_target": "flag",
    "is_control": "flag",
}
# The user's table may lack any other column. Without the offer, or the flags for the targets and the control
# group, those who read it would spoil the campaign.
ESSENTIAL = ("month", "rank", "churn_probability", "model_version", "offer", "is_target", "is_control")


@dataclass(frozen=True)
class ExportBatch:
    month: str  # the snapshot's name, which an undated extract has too
    rows: int
    select: str
    selected_columns: tuple[str, ...]  # the columns of `select`, the id first
    table_columns: Mapping[str, ColumnKind]  # the columns that a new table gets
    includable: Collection[str] = ()  # what `campaign.include` may have added to a table in another month

    @property
    def id_name(self) -> str:
        return self.selected_columns[0]


def listed_campaign(db: Database, month: str) -> Campaign:
    if (campaign := read_campaign(db, month)) is None:
        raise InputError("campaign_too_late" if is_too_late(db, month) else "campaign_no_list", month=month)
    return campaign


def issued_scoring(db: Database, month: str) -> Scoring:
    """Return the month's latest scoring. One issued in time goes before a retrospective one."""
    if (scoring := scorings_by_month(db).get(month)) is None:
        raise InputError("delivery_not_scored", month=month)
    return scoring


def targets_batch(db: Database, campaign: Campaign) -> ExportBatch:
    stored = {name for snapshot in list_snapshots(db) for name in snapshot.columns}
    includable = [distinct_name(name, LIST_COLUMNS) for name in stored]
    batch = _batch(db, campaign.month, campaign.id_name, list_select(db, campaign), TARGET_COLUMNS)
    return replace(batch, includable=includable)


def scores_batch(db: Database, month: str, select: str, id_name: str, months_to_wait: int) -> ExportBatch:
    """Flag the targets and controls among the scores. Controls stay flagged until outcomes are due."""
    waiting = previous_months(get_snapshot(db, month), months_to_wait - 1)
    flagged = render("delivery/rows.flagged_scores", select=select, month=month, waiting=waiting)
    return _batch(db, month, id_name, flagged, SCORE_COLUMNS, only_declared=True)


def _batch(
    db: Database,
    month: str,
    id_name: str,
    select: str,
    declared: Mapping[str, ColumnKind],
    only_declared: bool = False,
) -> ExportBatch:
    id_column, *names = db.local.fetch("scores/write.header", select=select).schema.names
    if only_declared:  # The columns of custom models come and go, which a table's cannot.
        names = [name for name in names if name in declared]
    id_name = distinct_name(id_name, [*declared, *names])
    # An included column may hold whole numbers in one month, and fractions or a stray word in the next.
    included: dict[str, ColumnKind] = {name: "text" for name in names if name not in declared}
    return ExportBatch(
        month=month,
        rows=db.local.count_selected(select),
        select=render(
            "delivery/rows.delivered", select=select, id=id_column, names=names, month=month, texts=included
        ),
        selected_columns=(id_name, *names),
        table_columns={id_name: "key", **declared, **included},
    )
