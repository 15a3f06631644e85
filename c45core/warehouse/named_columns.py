"""Columns of an extract that a setting names, whether or not the models may read them."""

from collections.abc import Sequence
from difflib import get_close_matches

from c45core.errors import SettingsError
from c45core.reading.names import find_name
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot


def stored_name(name: str, snapshot: Snapshot, setting: str) -> str:
    if (found := find_name(name, snapshot.columns)) is None:
        nearest = "".join(f" Did you mean {one!r}?" for one in get_close_matches(name, snapshot.columns, 1))
        raise SettingsError(
            f"`{setting}` in churn.yml names {name!r}, which is not among the columns of {snapshot.source}, "
            f"the id and the label apart.{nearest}"
        )
    return found


def as_text(contract: Contract, names: Sequence[str]) -> Contract:
    """A contract of these columns alone, under which a number or a date reads as it is written."""
    return contract.with_columns(dict.fromkeys(names, "category"))
