"""What all commands have in common: a request, the context of its run, and how a run starts."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import ClassVar, Protocol

from c45core.engine.database import Database, Feature
from c45core.engine.spark import SPARK_CAPABILITIES
from c45core.errors import InputError, SettingsError
from c45core.pipeline.registry import Tracker
from c45core.warehouse.cluster import is_on_cluster
from c45core.warehouse.snapshots import list_snapshots
from c45core.warehouse.trials import list_trials
from c45core.workspace.folder import Workspace
from c45core.workspace.layers import Layer
from c45core.workspace.settings import Settings


class RunContext:
    """All that a step can use. Its settings include the flags of the request."""

    def __init__(
        self,
        workspace: Workspace,
        open_tracker: Callable[[Workspace], Tracker],
        progress: Callable[[str], None],
        cluster: Database | None = None,
    ) -> None:
        self.workspace = workspace
        self.progress = progress
        self._open_tracker = open_tracker
        self._cluster = cluster

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    @property
    def tracker(self) -> Tracker:
        # It is opened at each use, because a first run creates mlflow.yml after it has validated its input.
        return self._open_tracker(self.workspace)

    @property
    def is_on_cluster(self) -> bool:
        return self.settings.spark.table is not None

    @contextmanager
    def open(self) -> Iterator[Database]:
        """Open the database that holds the subscribers' rows: the warehouse, or else the cluster."""
        if self._cluster is not None:
            yield self._cluster
            return
        with self.workspace.open() as warehouse:
            self.require_own_engine(warehouse)
            if not self.is_on_cluster:
                yield warehouse
                return
            from c45core.workspace.cluster import open_cluster  # PySpark is an optional extra.

            with open_cluster(self.workspace, warehouse, self.progress) as cluster:
                yield cluster

    def require_own_engine(self, warehouse: Database) -> None:
        """Refuse settings that name another engine than the one that holds the workspace's months."""
        if self.is_on_cluster == is_on_cluster(warehouse):
            return
        if not self.is_on_cluster:
            raise SettingsError("spark_table_unset", file=self.workspace.churn_yml)
        if list_snapshots(warehouse) or list_trials(warehouse):
            raise SettingsError("spark_beside_local_months")

    def with_flags(self, flags: Layer) -> "RunContext":
        workspace = self.workspace.with_flags(self.workspace.flags | flags)
        return RunContext(workspace, self._open_tracker, self.progress, self._cluster)

    def on_cluster(self, cluster: Database) -> "RunContext":
        return RunContext(self.workspace, self._open_tracker, self.progress, cluster)

    def without_flags(self) -> "RunContext":
        """Return the context as a later run without this run's flags would have it."""
        return RunContext(self.workspace.with_flags({}), self._open_tracker, self.progress, self._cluster)


class DataFlags(Protocol):
    """Flags that describe an extract, such as `flows.settings.ReadingFlags`."""

    def as_layer(self) -> Layer: ...


@dataclass(frozen=True)
class Request:
    """The parameters of a command. A request's fields are its flow's parameters, except for `workspace`."""

    needs: ClassVar[Feature | None] = None  # what the workspace's engine must be able to do

    def flags(self) -> Layer:
        """Return the parameters that override settings, in the shape of churn.yml."""
        return {}

    def validate(self, context: RunContext) -> None:
        """Refuse bad input quickly, and leave the workspace as it is."""

    def read_ahead(self, context: RunContext) -> None:
        """Do slow reading that needs no server, while the Prefect server starts."""


@contextmanager
def start_run(context: RunContext, request: Request) -> Iterator[None]:
    """Validate the request, take the write lock, and create the workspace if it is new.

    A run within another run has the lock already, and its input has been validated.
    """
    workspace = context.workspace
    if workspace.session.is_locked:
        yield
        return
    excluded = context.settings.campaign.do_not_contact
    if excluded is not None and not excluded.exists():
        raise InputError("do_not_contact_file_missing", path=excluded)
    if request.needs and context.is_on_cluster:
        SPARK_CAPABILITIES.require(request.needs)
    workspace.require_writable()
    context.tracker.require_reachable()
    with closing(workspace.session):
        # Taking the lock would create the folder, which a refused first run must not leave behind.
        if is_new := not workspace.warehouse.exists():
            request.validate(context)
        with workspace.lock():
            if not is_new:
                request.validate(context)
            workspace.create()
            yield


def data_flags(reading: DataFlags | None) -> Layer:
    return reading.as_layer() if reading else {}
