"""`churn erase`: subscribers leave the warehouse and the workspace's files for good.

It is no flow, since Prefect would store the ids. The warehouse comes first, and records the erasure. So a run
that is killed has either changed nothing, or is completed by running it again.
"""

import secrets
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from c45core.campaign.record import read_campaign
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.ingest.id_lists import read_id_list
from c45core.outcomes.settings import Period
from c45core.pipeline.engines import require_spark
from c45core.privacy.aggregates import Aggregates
from c45core.privacy.files import ErasedFiles, FileEraser, encodings_of, files_under, remove_partial_files
from c45core.privacy.ids import ErasedIds, exact_id
from c45core.privacy.partitions import count_in_partitions, erase_from_partitions
from c45core.privacy.tables import TableErasure, copy_remaining, count_rows, find_mentioned, plan_erasure
from c45core.warehouse.cluster import is_on_cluster
from c45core.warehouse.erased import erased_hashes, erased_ids_met, erasure_key, keyed_hash
from c45core.warehouse.logs import list_logs
from c45core.warehouse.snapshots import list_snapshots
from c45core.wording import Message, tr
from c45core.workspace.folder import Workspace
from c45core.workspace.inbox import finish_moves, list_inbox, wait_until_copied

SERVER_FOLDERS = ("mlflow", "prefect")


@dataclass(frozen=True)
class EraseRequest:
    ids: Sequence[str] = field(default=(), repr=False)
    file: Path | None = None

    def read_ids(self, db: Database, workspace: Workspace) -> list[str]:
        ids = [*map(exact_id, self.ids)]
        if self.file is not None:
            with read_id_list(db, self.file, workspace.settings.data) as listed:
                ids += sorted(row["id"] for row in db.local.records(str(listed)))
        if not (ids := [*dict.fromkeys(filter(None, ids))]):
            raise InputError("erase_needs_ids")
        return ids


@dataclass(frozen=True)
class Erasure:
    erased: int
    erased_before: int  # those of them who had been erased already
    unknown: list[str] = field(repr=False)
    rows: dict[str, int] = field(default_factory=dict)  # by table
    files: ErasedFiles = field(default_factory=ErasedFiles)
    out_of_reach: list[Message] = field(default_factory=list)  # other than files of the workspace


def erase_subscribers(
    workspace: Workspace, request: EraseRequest, progress: Callable[[str], None]
) -> Erasure:
    if not request.ids and request.file is None:
        raise InputError("erase_needs_ids")
    workspace.require_data()
    workspace.require_writable()
    with workspace.lock():
        settings = workspace.settings
        aggregates = Aggregates(settings.data, settings.campaign, Period.of(settings.outcomes))
        progress(tr("progress_erase_search"))
        with workspace.open() as db:
            if not (
                any(snapshot.has_ids for snapshot in list_snapshots(db)) or settings.data.id or list_logs(db)
            ):
                raise InputError("erase_without_id_column")
            ids, key = request.read_ids(db, workspace), erasure_key(db) or secrets.token_hex(16)
            hashes, files = set(erased_hashes(db)), _Files(workspace, db, key)
            before = {each for each in ids if keyed_hash(key, each) in hashes}
            known, rows = count_rows(db, ids)
            if has_cluster := is_on_cluster(db):
                with _open_cluster(workspace, progress) as cluster:
                    known, rows = count_in_partitions(cluster, ids)
            known |= before
            known |= find_mentioned(db, files.erased({*ids} - known))
            known |= files.ids_with_rows({*ids} - known)
            unknown = [each for each in ids if each not in known]
            if not known:
                return Erasure(0, 0, unknown)
            plan = plan_erasure(db, files.erased(known), rows, aggregates)
            notes = [*_out_of_reach(db, workspace, request, plan)]
        progress(tr("progress_erase_warehouse"))
        with workspace.replacing_warehouse() as new:
            copy_remaining(new, workspace.warehouse, plan, aggregates)
        if has_cluster:
            with _open_cluster(workspace, progress) as cluster:
                erase_from_partitions(cluster, known)
        progress(tr("progress_erase_files"))
        return Erasure(len(known), len(before), unknown, dict(rows), files.erase(known), notes)


def erase_from_loaded_files(workspace: Workspace, paths: Sequence[Path]) -> None:
    """Remove the erased subscribers whom a load has skipped from its files, which the inbox will keep."""
    if not workspace.warehouse.exists():
        return
    with workspace.open() as db:
        if (key := erasure_key(db)) is None or not (ids := erased_ids_met(db)):
            return
        eraser = _Files(workspace, db, key).eraser({*ids})
    for path in paths:
        for file in [*files_under(path)] if path.is_dir() and not path.is_symlink() else [path]:
            eraser.erase(file)


@contextmanager
def _open_cluster(workspace: Workspace, progress: Callable[[str], None]) -> Iterator[Database]:
    require_spark(workspace.settings.spark.table)
    from c45core.workspace.cluster import open_cluster  # PySpark is an optional extra.

    with workspace.open() as warehouse, open_cluster(workspace, warehouse, progress) as cluster:
        yield cluster


class _Files:
    """The files under a workspace. Only those that the product writes or is given to keep are changed."""

    def __init__(self, workspace: Workspace, db: Database, key: str) -> None:
        self._workspace, self._key, self._settings = workspace, key, workspace.settings
        self._folders = [
            workspace.inbox,
            workspace.out(""),
            workspace.demo_extracts,
            workspace.root / "spark",
        ]
        # The ids in these folders are row numbers.
        self._numbered = [workspace.out(each.name) for each in list_snapshots(db) if not each.has_ids]
        campaigns = (read_campaign(db, each.name) for each in list_snapshots(db) if each.has_ids)
        self._id_names = [*dict.fromkeys(campaign.id_name for campaign in campaigns if campaign)]

    def erased(self, ids: set[str]) -> ErasedIds:
        return ErasedIds(frozenset(ids), self._key, encodings_of(self._settings.data))

    def eraser(self, ids: set[str]) -> FileEraser:
        return FileEraser(
            self.erased(ids), self._settings.data, self._workspace.session.scratch, self._id_names
        )

    def ids_with_rows(self, ids: set[str]) -> set[str]:
        """A subscriber may be only in a file that was rejected, or is still waiting."""
        return self.eraser(ids).ids_with_rows(self._own()) if ids else set()

    def erase(self, ids: set[str]) -> ErasedFiles:
        workspace, eraser = self._workspace, self.eraser(ids)
        self._remove_leftovers()
        own, copying = self._own(), self._still_copying()
        eraser.erase_all({path: "copying" if copying(path) else None for path in own})
        others = [*self._others({*own})]
        for path in others:
            is_of_server = path.relative_to(workspace.root).parts[0] in SERVER_FOLDERS
            (eraser.search_bytes if is_of_server else eraser.search_foreign)(path)
        for path in (*own, *others):
            eraser.search_name(path, workspace.root)
        return eraser.result

    def _own(self) -> list[Path]:
        paths = [path for folder in self._folders for path in files_under(folder)]
        # The erasure itself keeps a subscriber off every list.
        listed = self._settings.campaign.do_not_contact
        if listed and listed.is_file() and listed.resolve().is_relative_to(self._workspace.root):
            paths.append(listed.resolve())
        return [path for path in dict.fromkeys(paths) if not any(map(path.is_relative_to, self._numbered))]

    def _others(self, own: set[Path]) -> Iterator[Path]:
        workspace = self._workspace
        for entry in sorted(workspace.root.iterdir()):
            if entry not in (workspace.warehouse, workspace.session.scratch, *self._folders):
                is_folder = entry.is_dir() and (entry.name in SERVER_FOLDERS or not entry.is_symlink())
                paths = (
                    files_under(entry) if is_folder else [entry] if entry.is_file() or entry.is_dir() else []
                )
                # Opening and closing the lock's file could release the lock.
                yield from (path for path in paths if path not in own and path != workspace.session.lock_file)

    def _remove_leftovers(self) -> None:
        finish_moves(self._workspace.inbox)
        for folder in self._folders:
            remove_partial_files(folder)
        for suffix in ("loading", "tmp"):
            shutil.rmtree(f"{self._workspace.warehouse}.{suffix}", ignore_errors=True)

    def _still_copying(self) -> Callable[[Path], bool]:
        """Rewriting a file that is still arriving would cut it short, and make leavers of the rest."""
        inbox = self._workspace.inbox
        copied = wait_until_copied(inbox, self._settings.schedule.settle_seconds).intersection(
            list_inbox(inbox)
        )
        settled = [inbox / "done", inbox / "rejected", *(file.path for file in copied)]
        return lambda path: path.is_relative_to(inbox) and not any(map(path.is_relative_to, settled))


def _out_of_reach(
    db: Database, workspace: Workspace, request: EraseRequest, plan: TableErasure
) -> Iterator[Message]:
    settings = workspace.settings
    for table in plan.not_reached:
        yield Message("erase_unreached_table", {"table": table})
    if is_on_cluster(db):
        yield Message("erase_unreached_cluster", {"table": settings.spark.table})
    if settings.deliver:
        yield Message("erase_unreached_crm", {"table": settings.deliver.message})
    elif months := [row["month"] for row in db.local.records("delivered_lists", order="month")]:
        yield Message("erase_unreached_deliveries", {"months": ", ".join(months)})
    if names := sorted({row["name"] for row in db.local.records("estimator_checksums")}):
        yield Message("erase_unreached_custom_models", {"names": ", ".join(names)})
    if (listed := settings.campaign.do_not_contact) and not listed.resolve().is_relative_to(workspace.root):
        yield Message("erase_unreached_list", {"path": str(listed)})
    if request.file is not None and not request.file.resolve().is_relative_to(workspace.root):
        yield Message("erase_unreached_request", {"path": str(request.file)})
    yield Message("erase_unreached_copies")
