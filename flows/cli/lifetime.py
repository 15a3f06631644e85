"""`churn cohorts` and `churn revenue`, which need no model and start no server, and `churn forecast`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from c45core.errors import InputError
from c45core.lifetime.cohorts import find_cohorts
from c45core.lifetime.history import History
from c45core.lifetime.revenue import revenue_movements
from c45core.outcomes.settings import Period
from c45core.reading.names import find_name
from c45core.warehouse.cluster import require_feature
from c45core.workspace.folder import Workspace
from flows.cli import options as o
from flows.cli.groups import command
from flows.display.console import tell
from flows.display.lifetime import MAX_ROWS, cohorts_summary, revenue_summary
from flows.display.summary import print_json

BY = "Compare the values of this column, as each subscriber first had it, in place of the months of joining."
OUT = "Also write each subscriber's forecast to this file: .csv, .parquet or .xlsx."
MONTH = "Forecast from a past month, with only what was known then, to see how good it would have been."


@command
def cohorts(
    *, by: Annotated[o.Text, o.flag("--by", "COLUMN", BY)] = None, as_json: o.Json = False, ws: Workspace
) -> None:
    settings = ws.settings
    if by and (column := find_name(by, settings.subscriptions.left_out)):
        raise InputError("cohorts_by_left_out", column=column)
    with ws.open(read_only=True) as db:
        require_feature(db, "analyses")
        history = History.read(db, Period.of(settings.outcomes))
        found = find_cohorts(db, history, settings.data, by, settings.language, None if as_json else MAX_ROWS)
    cohorts_summary(found).print(as_json)


@command
def revenue(*, as_json: o.Json = False, ws: Workspace) -> None:
    settings = ws.settings
    with ws.open(read_only=True) as db:
        require_feature(db, "analyses")
        history, value = (
            History.read(db, Period.of(settings.outcomes)),
            settings.campaign.revenue_value(settings.data),
        )
        found = revenue_movements(db, history, settings.data, value, None if as_json else MAX_ROWS)
    if not as_json:
        revenue_summary(found, settings.data.currency).print()
        return
    print_json([*map(asdict, found.months)])
    for note in found.notes:
        tell(note.worded())


@command
def forecast(
    *,
    months: Annotated[int, o.flag("--months", "N", "How many coming months to show.")] = 12,
    out: Annotated[Path | None, o.flag("--out", "FILE", OUT)] = None,
    month: Annotated[o.Text, o.flag("--month", "M", MONTH)] = None,
    as_json: o.Json = False,
    ws: Workspace,
) -> None:
    # The other two commands should not wait for these imports.
    from c45core.pipeline.forecast import ForecastRequest
    from flows.cli.running import run_flow
    from flows.display.results import summarise

    request = ForecastRequest(months, str(out.resolve()) if out else None, month)
    summarise(run_flow("forecast", ws, request)).print(as_json)
