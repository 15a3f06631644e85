"""The groups that have a budget each, such as regions."""

from collections.abc import Sequence
from difflib import get_close_matches

from c45core.campaign.settings import CampaignSettings, Size
from c45core.engine.database import Database
from c45core.errors import SettingsError
from c45core.reading.names import find_name
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.named_columns import as_text, stored_name
from c45core.warehouse.snapshots import Snapshot, snapshots_select

MAX_GROUPS = 1000


def group_sizes(settings: CampaignSettings, groups: Sequence[str], snapshot: Snapshot) -> dict[str, Size]:
    """Return the size for each group that the month has. One that is not named gets nothing."""
    if len(groups) > MAX_GROUPS:
        raise SettingsError(
            f"`campaign.budget_by` in churn.yml names '{settings.budget_by}', which has over {MAX_GROUPS:,} "
            f"values in {snapshot.source}. Name a column such as the region."
        )
    if not isinstance(settings.size, dict):
        return dict.fromkeys(groups, settings.size)
    sizes: dict[str, Size] = dict.fromkeys(groups, 0)
    for name, size in settings.size.items():
        if (group := name if name in sizes else find_name(name, groups)) is None:
            nearest = "".join(f" Did you mean '{one}'?" for one in get_close_matches(name, groups, 1))
            raise SettingsError(
                f"`campaign.size` in churn.yml has a budget for '{name}', but nobody in {snapshot.source} "
                f"has that {settings.budget_by}.{nearest} Correct the name, or remove it."
            )
        sizes[group] = size
    return sizes


def check_groups(db: Database, settings: CampaignSettings, snapshot: Snapshot, contract: Contract) -> None:
    if settings.budget_by is not None:
        name = stored_name(settings.budget_by, snapshot, "campaign.budget_by")
        select = snapshots_select(db, [snapshot], as_text(contract, [name]), [name])
        rows = db.rows("campaign/totals.groups", select=select, source=source_of(name))
        group_sizes(settings, [row["budget_group"] for row in rows], snapshot)
