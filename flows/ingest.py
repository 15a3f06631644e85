"""The ingest flow: extracts go into the warehouse, and may tell who left in earlier months."""

from c45core.data.databases import DatabaseSource
from c45core.pipeline.ingest import IngestRequest, IngestResult, load_extracts
from c45core.pipeline.outcomes import (
    derive_outcomes,
    measure_results,
)
from flows.runtime.decorators import churn_flow, open_run, retried_step, step
from flows.runtime.run_names import name_run
from flows.settings import ReadingFlags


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
) -> IngestResult:
    """Load extracts into the warehouse, without training or scoring.

    Args:
        files: The paths of extracts or folders on the server. If there are none, `source` in churn.yml is
            read.
        month: The month of the extracts, such as 2026-03. If it is empty, their names or month column decide.
        reading: The id and label columns, and how to read the files. The workspace remembers them.
        database: A database and its table or query, to read in place of files.
        default_month: The month to assume for an extract that names none itself.
        replace: Replace a stored month whose content differs.
        confirm: Accept a large change in the number of rows or in the churn rate, once you have checked it.
        for_scoring: Refuse an extract that no model could score.
        workspace: The workspace's folder. Leave it empty for the one that is served.
    """
    request = IngestRequest(files, month, reading, database, default_month, replace, confirm, for_scoring)
    with open_run(request, workspace) as context:
        loaded = retried_step(load_extracts)(context, request)
        name_run(loaded.month)
        # Accepting a smaller month does not also confirm that all who are missing from it have left.
        outcomes = step(derive_outcomes)(
            context, confirm and not loaded.has_changed_size, loaded.labelled_months
        )
        return IngestResult(loaded, outcomes, retried_step(measure_results)(context))
