"""Loading extracts. It needs no Prefect, so it can be tried first, and bad input refused at once."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel

from c45core.data.databases import DatabaseSource
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.ingest.extracts import Ingested, examine, ingest
from c45core.outcomes.activity import require_activity
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import list_snapshots
from c45core.workspace.folder import Workspace
from flows.display.console import progress
from flows.tracking.champion import NO_CHAMPION, champion_version
from flows.tracking.documents import read_model
from flows.workspace.configured import check_month

# "run" needs a model now or in sight, and "score" one now.
Purpose = Literal["store", "run", "score"]

# A larger load is not tried first: converting it twice would cost more than starting Prefect.
REHEARSED_BYTES = 50_000_000


class LoadRequest(BaseModel):
    """Extracts, and what must be possible once they are loaded for the load to go ahead."""

    files: list[str]
    database: DatabaseSource | None = None
    month: str | None = None
    default_month: str | None = None
    replace: bool = False
    confirm: bool = False
    purpose: Purpose = "store"

    @classmethod
    def of(
        cls, ws: Workspace, files: list[str] | None, database: DatabaseSource | None, **others: Any
    ) -> Self:
        """From a flow's parameters. With no file, the database in churn.yml is read."""
        database = database or (None if files else ws.settings.source)
        return cls(
            files=files or [],
            database=database,
            **others,
            purpose="run" if others.get("for_scoring") else "store",
        )

    @property
    def sources(self) -> list[Path | DatabaseSource]:
        return [*map(Path, self.files), *([self.database] if self.database else [])]


def load(ws: Workspace, db: Database, request: LoadRequest) -> Ingested:
    try:
        with db.local.transaction():
            ingested = _ingest(ws, db, request)
            # Before the commit, so that no crash leaves data without its description.
            ws.save_contract(ingested.contract)
    finally:
        ws.session.inferrer.forget(request.sources)
    return ingested


def rehearse(ws: Workspace, request: LoadRequest) -> None:
    """Raise what loading would raise, and store nothing. The load reuses what this read."""
    if is_rehearsed(request.sources):
        with ws.open_dry_run() as db:
            _ingest(ws, db, request)


def read_ahead(ws: Workspace, files: Sequence[Path]) -> None:
    """Read the files that were too large to try. The load reuses that."""
    if not is_rehearsed(files):
        progress("Reading the extract")
        with ws.open() as db:
            examine(db, files, current_contract(ws), ws.session.inferrer)


def is_rehearsed(sources: Sequence[Path | DatabaseSource]) -> bool:
    paths = [source for source in sources if isinstance(source, Path)]
    size = sum(part.stat().st_size for path in paths for part in (path, *path.rglob("*")) if part.is_file())
    return not all(path.exists() for path in paths) or (
        size <= REHEARSED_BYTES and len(paths) == len(sources)
    )


def current_contract(ws: Workspace) -> Contract:
    """The remembered spelling of "left" belongs to the remembered label column, and not to another."""
    contract, remembered = ws.settings.data, ws.saved_settings.data
    is_positive_given = ws.flags.get("data", {}).get("positive") is not None
    if remembered.label not in (None, contract.label) and not is_positive_given:
        return contract.model_copy(update={"positive": None})
    return contract


def new_flags(ws: Workspace) -> list[str]:
    """Return the settings that name a column, and that this run's flags change."""
    given, remembered = ws.settings.data, ws.saved_settings.data
    return [key for key in ("label", "month_column") if getattr(given, key) != getattr(remembered, key)]


def _ingest(ws: Workspace, db: Database, request: LoadRequest) -> Ingested:
    if not request.sources:
        raise InputError("Name a file, or a database with --database or under `source` in churn.yml.")
    ingested = ingest(
        db,
        request.sources,
        current_contract(ws),
        month=request.month,
        default_month=request.default_month,
        replace=request.replace,
        confirm=request.confirm,
        examiner=ws.session.inferrer,
        zone=ws.settings.schedule.timezone,
        new_flags=new_flags(ws),
    )
    if request.purpose != "store":
        require_activity(db, ws.settings.outcomes, ingested.contract)
        _require_a_model(ws, db, ingested, may_wait=request.purpose == "run")
        check_month(ws, db, ingested.current, ingested.contract)
    return ingested


def _require_a_model(ws: Workspace, db: Database, ingested: Ingested, may_wait: bool) -> None:
    if any(loaded.snapshot.labelled for loaded in ingested.loads):
        return
    snapshot = ingested.current
    if (version := champion_version(ws.mlflow)) is not None:
        model = read_model(ws.mlflow, db, version)
        # Once a column is set to ignore, the next model does without it.
        ignored = {name for name, kind in ingested.contract.columns.items() if kind == "ignore"}
        ignored |= {
            name for name, one in model.inputs.derived.items() if one.column in ignored and not one.log
        }
        model.inputs.only(name for name in model.inputs.names if name not in ignored).require(snapshot)
        return
    stored = list_snapshots(db)
    followed = [one.name for one in stored if one.month is not None and one.has_ids]
    # Absence from one month gives the outcomes of the month before, so a first month is worth keeping.
    if not (
        any(one.labelled for one in stored) or len(followed) > 1 or (may_wait and snapshot.name in followed)
    ):
        raise InputError(NO_CHAMPION)
