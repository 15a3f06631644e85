"""The events flow: a log of top-ups, calls or complaints goes into the warehouse."""

from c45core.data.databases import DatabaseSource
from c45core.pipeline.events import EventsRequest, EventsResult, load_log, next_step
from c45core.pipeline.outcomes import (
    derive_outcomes,
    measure_results,
)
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
    """Load a delivery of a log, which has many rows for each subscriber.

    Args:
        files: Files or folders, which together are one delivery.
        name: What the events are, such as topups. Later deliveries of the log give the same.
        id: The column that identifies a subscriber. The workspace remembers it, like the next.
        time: The column with each event's time, day or month.
        through: The last day that the delivery covers. Unset: that of its last event.
        database: A database to read.
        replace: Replace the events of stored days that differ.
        confirm: Accept a replacement that loses most events, or a jump in the churn rate.
        encoding: Of text files, such as gb18030.
        sheet: The sheet of a workbook.
        decimal: The decimal mark, where 1,234 could mean either.
        date_format: Such as %d/%m/%Y, where 03/04/2026 could mean either.
        engine: spark sums up `table` on the cluster, where the events stay.
        table: A table's name or a Parquet path, on the cluster that churn.yml names.
        workspace: The workspace's folder.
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
        context.progress(f"Loading the log '{name}'")
        if table is None:
            batch = retried_step(load_log)(context, request)
        else:
            from flows.runtime.spark import open_spark_for_events  # PySpark is an optional extra.

            with open_spark_for_events(context) as cluster:
                batch = retried_step(load_log)(context.on_cluster(cluster), request)
        outcomes = step(derive_outcomes)(context, confirm)
        return EventsResult(batch, outcomes, retried_step(measure_results)(context), next_step(context))
