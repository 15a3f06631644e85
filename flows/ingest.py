"""The ingest flow: extracts go into the warehouse, and may tell who left in earlier months."""

from c45core.data.databases import DatabaseSource
from c45core.ingest.extracts import Ingested
from c45core.outcomes.label_meaning import resolve_label_meaning
from c45core.warehouse.snapshots import list_snapshots
from c45core.workspace.folder import Workspace
from flows.display.console import progress
from flows.display.describe import describe_load
from flows.display.summary import Summary
from flows.outcomes import derive_outcomes, measure_results
from flows.runtime.decorators import churn_flow, retried_step
from flows.runtime.run_logs import log_results
from flows.runtime.run_names import name_run
from flows.workspace.checks import checked_turn
from flows.workspace.loading import LoadRequest, load
from flows.workspace.settings import ReadingFlags


@churn_flow("ingest")
def ingest(
    files: list[str] | None = None,
    month: str | None = None,
    reading: ReadingFlags | None = None,
    database: DatabaseSource | None = None,
    default_month: str | None = None,
    replace: bool = False,
    confirm: bool = False,
    for_scoring: bool = False,
    workspace: str | None = None,
) -> Summary:
    """Load extracts into the warehouse.

    Args:
        files: Files or folders. With none, the database under `source` in churn.yml is read.
        month: The month of the extracts, such as 2026-03.
        reading: What describes the data. The workspace remembers it.
        database: A database to read.
        default_month: The month of an extract that names none itself.
        replace: Replace a stored month whose content differs.
        confirm: Accept a large change in the number of rows, or in the churn rate.
        for_scoring: Refuse an extract that no model could score.
        workspace: The workspace's folder.
    """
    with checked_turn("ingest", parameters := dict(locals())) as ws:
        ingested = load_extracts(ws, LoadRequest.of(ws, **parameters))
        name_run(ingested.current.name)
        summary = _summarise(ws, ingested)
        log_results(summary)
        # Accepting a smaller month does not also declare that all who are missing from it have left.
        is_resized = any(notice.kind == "row_change" for notice in ingested.warnings)
        told = [loaded.snapshot.name for loaded in ingested.loads if loaded.snapshot.labelled]
        summary.extend(derive_outcomes(ws, confirm and not is_resized, already_told=told))
        summary.extend(measure_results(ws))
        return summary


@retried_step
def load_extracts(ws: Workspace, request: LoadRequest) -> Ingested:
    progress("Loading the extract")
    with ws.open() as db:
        return load(ws, db, request)


def _summarise(ws: Workspace, ingested: Ingested) -> Summary:
    with ws.open() as db:
        outcomes, _ = resolve_label_meaning(db, list_snapshots(db), ws.settings.outcomes)
    loads = [
        {
            "month": loaded.snapshot.name,
            "action": loaded.action,
            "rows": loaded.snapshot.rows,
            "labelled": loaded.snapshot.labelled,
            "churned": loaded.snapshot.churned,
        }
        for loaded in ingested.loads
    ]
    return Summary(
        facts=[("Data", describe_load(loaded, outcomes)) for loaded in ingested.loads],
        warnings=[str(notice) for notice in ingested.warnings],
        data={"loads": loads, "month": ingested.current.name},
    )
