"""A stored list as a table, and as the files that are issued."""

from pathlib import Path

from c45core.campaign.record import Campaign, read_campaign
from c45core.campaign.settings import CampaignSettings
from c45core.engine.database import Database
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.reading.names import find_name
from c45core.scores.writers import write_table
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.named_columns import as_text, stored_name
from c45core.warehouse.snapshots import Snapshot, get_snapshot, snapshots_select

# The columns that a list may have of its own, beside the id.
LIST_COLUMNS = (
    *("month", "rank", "churn_probability", "value", "expected_profit", "votes", "consensus"),
    *(
        "reason_1",
        "reason_2",
        "reason_3",
        "rule",
        "model_version",
        "offer",
        "expected_effect",
        "expected_return",
    ),
)


def included_names(settings: CampaignSettings, snapshot: Snapshot, contract: Contract) -> tuple[str, ...]:
    """A list with groups always says which each target is in."""
    names = [name for name in settings.include if not find_name(name, [contract.id or ""])]
    stored = [stored_name(name, snapshot, "campaign.include") for name in names]
    stored += [stored_name(settings.budget_by, snapshot, "campaign.budget_by")] if settings.budget_by else []
    return tuple(dict.fromkeys(stored))


def list_select(db: Database, campaign: Campaign, is_control: bool = False) -> str:
    """A query for the targets or the control group, in the order of calling. Its first column is the id."""
    snapshot = get_snapshot(db, campaign.month)
    names = [name for name in campaign.include if name in snapshot.columns]
    numbers = [
        source_of(one.name)
        for one in snapshot.stored_columns
        if one.name in names and one.type == "number" and not one.has_strays
    ]
    is_whole = (
        db.row("campaign/totals.whole_numbers", sources=numbers, table=snapshot.table) if numbers else {}
    )
    types = {source: "bigint" if whole else "double" for source, whole in is_whole.items()}
    return render(
        "campaign/targets_file",
        campaign=campaign,
        month=snapshot.month,
        is_control=is_control,
        extract=names and snapshots_select(db, [snapshot], as_text(Contract(), names), names),
        included=[
            (
                "extract_" * bool(find_name(name, LIST_COLUMNS)) + name,
                source_of(name),
                types.get(source_of(name), "varchar"),
            )
            for name in names
        ],
    )


def write_targets(db: Database, month: str, folder: Path, format: str = "csv") -> list[Path]:
    """Write the stored list as targets.<format>, and those who must be left alone as control.<format>."""
    campaign = read_campaign(db, month)
    if campaign is None:
        raise InputError(f"There is no target list for {month}. Make one with `churn score`.")
    written = []
    for name in ("targets", "control") if campaign.control else ("targets",):
        select = list_select(db, campaign, is_control=name == "control")
        written.append(folder / f"{name}.{format}")
        write_table(db, written[-1], select, campaign.id_name)
    # An earlier run's file beside these would name other people.
    for name in ("targets.csv", "targets.xlsx", "control.csv", "control.xlsx"):
        if folder / name not in written:
            (folder / name).unlink(missing_ok=True)
    return written
