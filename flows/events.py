"""The events flow: a log of top-ups, calls or complaints goes into the warehouse."""

from c45core.data.databases import DatabaseSource
from c45core.pipeline.events import EventsRequest, EventsResult, load_log, next_step
from c45core.pipeline.outcomes import (
    derive_outcomes,
    measure_results,
)
from c45core.wording import tr
from c45core.workspace.settings import Engine
from flows.runtime.decorators import churn_flow, open_run, retried_step, step


@churn_flow("events")
def events(
    files: list[str] | None = None,
    name: str = "",
    id: str | None = None,
    time: str | None = None,
    through: str | None = None,
    database: DatabaseSource | None = None,
    replace: bool = False,
    confirm: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    engine: Engine = "duckdb",
    table: str | None = None,
    workspace: str | None = None,
) -> EventsResult:
    """Load a batch of an event log, which has many rows for each subscriber.

    Args:
        files: The paths of files or folders, which are loaded together.
        name: The log's name, such as topups. Give the same name for its later files.
        id: The column that identifies a subscriber. The workspace remembers it.
        time: The column with each event's time, day or month. The workspace remembers it.
        through: The last day that the files cover. If it is empty, that is the day of the last event.
        database: A database and its table or query, to read in place of files.
        replace: Replace the events of stored days whose events differ.
        confirm: Accept a replacement that loses most events, or a jump in the churn rate.
        encoding: The encoding of a text file that is not UTF-8, such as gb18030.
        sheet: The sheet to read from a workbook.
        decimal: The decimal mark, a point or a comma, if 1,234 could mean either.
        date_format: The format of dates, such as %d/%m/%Y, if 03/04/2026 could mean either.
        engine: duckdb loads the events into the workspace, and spark sums up `table` on the cluster.
        table: For Spark, a table's name or a Parquet path on the cluster that churn.yml names.
        workspace: The workspace's folder. Leave it empty for the one that is served.
    """
    request = EventsRequest(
        files,
        name,
        id,
        time,
        through,
        database,
        replace,
        confirm,
        encoding,
        sheet,
        decimal,
        date_format,
        engine,
        table,
    )
    with open_run(request, workspace) as context:
        context.progress(tr("progress_log", log=name))
        if table is None:
            batch = retried_step(load_log)(context, request)
        else:
            from c45core.workspace.cluster import open_cluster  # PySpark is an optional extra.

            with context.open() as db, open_cluster(context.workspace, db.local, context.progress) as cluster:
                batch = retried_step(load_log)(context.on_cluster(cluster), request)
        outcomes = step(derive_outcomes)(context, confirm)
        return EventsResult(batch, outcomes, retried_step(measure_results)(context), next_step(context))
