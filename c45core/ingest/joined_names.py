"""The names of joined columns. They stand under `data.columns` beside the snapshots' own, and never clash."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from c45core.engine.database import Database
from c45core.reading.names import find_name, name_key
from c45core.warehouse.contract import Contract
from c45core.warehouse.joins import list_joins, record_join, update_joined_snapshots
from c45core.warehouse.snapshots import list_own_snapshots
from c45core.wording import Message

Value = TypeVar("Value")


def own_names(db: Database, contract: Contract) -> list[str]:
    """Return the names that the snapshots use themselves, which a joined column cannot have."""
    stored = (name for snapshot in list_own_snapshots(db) for name in snapshot.columns)
    return [*filter(None, (contract.id, contract.label, *contract.month_names)), *dict.fromkeys(stored)]


def joined_names(db: Database) -> list[str]:
    return [name for join in list_joins(db).values() for name in join.attributes.values()]


def name_attributes(join: str, columns: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """Return each column's attribute: its own name or, if that is `taken`, the name after the join's."""
    attributes, used = {column: column for column in columns}, set(map(name_key, taken))
    clashing = [column for column in attributes if name_key(column) in used]
    used.update(map(name_key, attributes))
    for column in clashing:
        while name_key(attributes[column]) in used:
            attributes[column] = f"{join}_{attributes[column]}"
        used.add(name_key(attributes[column]))
    return attributes


def renaming_notes(join: str, attributes: Mapping[str, str], label: str | None) -> Iterator[Message]:
    for column, attribute in attributes.items():
        about = {"join": join, "column": column, "attribute": attribute}
        if is_label(column, label):
            yield Message("join_label_ignored", about)
        elif column != attribute:
            yield Message("join_column_renamed", about)


def is_label(column: str, label: str | None) -> bool:
    return label is not None and name_key(column) == name_key(label)


def without_columns(contract: Contract, names: Iterable[str]) -> Contract:
    keys = set(map(name_key, names))

    def rest(entries: Mapping[str, Value]) -> dict[str, Value]:
        return {name: value for name, value in entries.items() if name_key(name) not in keys}

    update = {"columns": rest(contract.columns), "formats": rest(contract.formats)}
    return contract.model_copy(update=update) if keys else contract


def without_joined_columns(db: Database, contract: Contract) -> Contract:
    """Return the contract that a loader of snapshots works with. It expects no joined column in its files."""
    return without_columns(contract, joined_names(db))


def rejoin(db: Database, before: Contract, loaded: Contract) -> tuple[Contract, list[Message]]:
    """Join the snapshots that a loader has stored, and put the joined columns back into its contract.

    `before` is the whole contract before the load. A joined column gives way to a new column of its name.
    """
    if not (joins := list_joins(db)):
        return loaded, []
    columns, formats = dict(loaded.columns), dict(loaded.formats)
    notes: list[Message] = []
    own = [*own_names(db, loaded), *loaded.columns]
    for join in joins.values():
        clashing = [name for name in join.attributes.values() if find_name(name, own)]
        renamed = name_attributes(join.name, clashing, [*own, *joined_names(db)])
        for name in join.attributes.values():
            if spelling := before.find(name):
                is_ignored = is_label(name, loaded.label)
                columns[renamed.get(name, spelling)] = "ignore" if is_ignored else before.columns[spelling]
            if name in before.formats:
                formats[renamed.get(name, name)] = before.formats[name]
        if renamed:
            attributes = {column: renamed.get(name, name) for column, name in join.attributes.items()}
            record_join(db, replace(join, attributes=attributes))
            notes += renaming_notes(join.name, renamed, loaded.label)
    update_joined_snapshots(db)
    # The order of the columns is part of a model's fingerprint, so it stays as it is in churn.yml.
    columns = {name: columns[name] for name in before.columns if name in columns} | columns
    return loaded.model_copy(update={"columns": columns, "formats": formats}), notes
