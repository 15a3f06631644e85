"""Loading extracts. It needs no Prefect, so a command can try it out and refuse bad input at once."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from c45core.data.contract import Contract
from c45core.data.ingest import Ingested, ingest
from c45core.data.snapshots import Snapshot, get_snapshot, list_snapshots, require_columns
from c45core.engine.duck import Database
from c45core.errors import InputError
from c45core.reading.databases import DatabaseSource
from c45core.reading.months import month_of
from flows.tracking.store import NO_CHAMPION, champion_version, read_model
from flows.workspace.folder import Workspace

# "run" needs a model now or in sight, and "score" one now.
Purpose = Literal["store", "run", "score"]

# A larger load is checked once, in the flow: reading it twice would cost more than starting Prefect.
REHEARSED_BYTES = 50_000_000


@dataclass(frozen=True)
class Delivery:
    """Extracts, and what must be possible once they are loaded for the load to go ahead."""

    files: Sequence[str]
    database: DatabaseSource | None = None
    month: str | None = None
    default_month: str | None = None
    replace: bool = False
    confirm: bool = False
    purpose: Purpose = "store"

    @property
    def sources(self) -> list[Path | DatabaseSource]:
        return [*map(Path, self.files), *([self.database] if self.database else [])]


def load(ws: Workspace, db: Database, delivery: Delivery) -> Ingested:
    # The contract is written before the commit, so that no crash leaves data without its description.
    return _ingest(ws, db, delivery, last_act=ws.remember)


def rehearse(ws: Workspace, delivery: Delivery) -> None:
    """Raise what loading would raise, and store nothing."""

    class RollBack(Exception):
        pass

    def roll_back(_: Contract) -> None:
        raise RollBack

    paths = [Path(file) for file in delivery.files]
    size = sum(part.stat().st_size for path in paths for part in (path, *path.glob("*")) if part.is_file())
    if all(path.exists() for path in paths) and (size > REHEARSED_BYTES or delivery.database):
        return
    with ws.open() if ws.warehouse.exists() else ws.open_empty() as db, suppress(RollBack):
        _ingest(ws, db, delivery, last_act=roll_back)


def current_contract(ws: Workspace) -> Contract:
    """The remembered spelling of "left" belongs to the remembered label column, and not to another."""
    contract, remembered = ws.settings.data, Workspace(ws.root).settings.data
    is_positive_given = ws.flags.get("data", {}).get("positive") is not None
    if remembered.label not in (None, contract.label) and not is_positive_given:
        return contract.model_copy(update={"positive": None})
    return contract


def snapshot_named(db: Database, month: str | None) -> Snapshot:
    """Find a month in any spelling, or an undated file by its name. With no name, find the newest."""
    snapshots = list_snapshots(db)
    if month is not None:
        is_exact = any(snapshot.name == month for snapshot in snapshots)
        return get_snapshot(db, month if is_exact else month_of(month) or month)
    if not snapshots:
        raise InputError("No extract is loaded yet. Start with `churn run FILE`.")
    return newest(snapshots)


def newest(snapshots: Sequence[Snapshot]) -> Snapshot:
    """Return the one to score: the latest month, unless an undated file came after it."""
    dated = [snapshot for snapshot in snapshots if snapshot.month is not None]
    undated = [snapshot for snapshot in snapshots if snapshot.month is None]
    latest_month = sorted(dated, key=lambda snapshot: snapshot.name)[-1:]
    return max(latest_month + undated, key=lambda snapshot: snapshot.load)


def snapshot_to_score(ingested: Ingested) -> Snapshot:
    """Of several files, one that is undated and unlabelled is the current extract, whatever their order."""
    snapshots = [loaded.snapshot for loaded in ingested.loads]
    return newest([one for one in snapshots if one.month is None and not one.labelled] or snapshots)


def _ingest(
    ws: Workspace, db: Database, delivery: Delivery, last_act: Callable[[Contract], None]
) -> Ingested:
    if not delivery.sources:
        raise InputError("Name a file, or a database with --database or under `source` in churn.yml.")

    def before_commit(ingested: Ingested) -> None:
        if delivery.purpose != "store":
            _require_a_model(ws, db, ingested, may_wait=delivery.purpose == "run")
        last_act(ingested.contract)

    return ingest(
        db,
        delivery.sources,
        current_contract(ws),
        month=delivery.month,
        default_month=delivery.default_month,
        replace=delivery.replace,
        confirm=delivery.confirm,
        before_commit=before_commit,
    )


def _require_a_model(ws: Workspace, db: Database, ingested: Ingested, may_wait: bool) -> None:
    if any(loaded.snapshot.labelled for loaded in ingested.loads):
        return
    snapshot = snapshot_to_score(ingested)
    if (version := champion_version(ws)) is not None:
        model = read_model(ws, db, version)
        # Once a column is set to ignore, the next model does without it.
        needed = [name for name in model.needed_columns if ingested.contract.columns.get(name) != "ignore"]
        require_columns(snapshot, model.contract, needed)
        return
    stored = list_snapshots(db)
    followed = [one.name for one in stored if one.month is not None and one.has_ids]
    # Absence from one month gives the outcomes of the month before, so a first month is worth keeping.
    if not (
        any(one.labelled for one in stored) or len(followed) > 1 or (may_wait and snapshot.name in followed)
    ):
        raise InputError(NO_CHAMPION)
