"""The events flow: a log of top-ups, calls or complaints goes into the warehouse."""

from dataclasses import asdict
from typing import Any

from c45core.data.databases import DatabaseSource
from c45core.ingest.events import EventBatch
from c45core.workspace.folder import Workspace
from flows.display.console import progress
from flows.display.describe import counted
from flows.display.summary import Summary
from flows.outcomes import derive_outcomes, measure_results
from flows.runtime.decorators import churn_flow, retried_step
from flows.workspace.checks import checked_turn
from flows.workspace.log_loading import LogRequest, load_log
from flows.workspace.settings import Engine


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
) -> Summary:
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
    with checked_turn("events", parameters := dict(locals())) as ws:
        delivery = load_delivery(ws, LogRequest(**parameters))
        summary = _summarise(delivery)
        summary.extend(derive_outcomes(ws, confirm))
        summary.extend(measure_results(ws))
        if ws.settings.outcomes.silent_months is None and not ws.settings.data.columns:
            summary.advice.append(
                "Next, load an extract. Or say how long a silence means that someone has left: "
                "`churn run --silent-months 3`."
            )
        return summary


@retried_step
def load_delivery(ws: Workspace, request: LogRequest) -> EventBatch:
    progress(f"Loading the log '{request.name}'")
    if request.table is not None:
        from flows.runtime.spark import load_cluster_log  # an optional extra

        return load_cluster_log(ws, request)
    with ws.open() as db:
        return load_log(ws, db, request)


def _summarise(delivery: EventBatch) -> Summary:
    text = f"{delivery.log}: {counted(delivery.events, 'event')} from {delivery.first} to {delivery.through}"
    if delivery.replaced_days:
        text += f" ({counted(delivery.replaced_days, 'day')} replaced)"
    elif delivery.added < delivery.events:
        text += f" ({delivery.events - delivery.added:,} already loaded)"
    record: dict[str, Any] = asdict(delivery) | {
        "first": str(delivery.first),
        "through": str(delivery.through),
    }
    return Summary(facts=[("Events", text)], warnings=list(record.pop("notes")), data={"events": [record]})
