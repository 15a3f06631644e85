"""The page of all months, a month's forecast beside its result, and its report and files."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from zoneinfo import ZoneInfo

from starlette.responses import FileResponse, HTMLResponse, Response

from c45core.campaign.returns import Returns, campaign_returns
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.outcomes.months import outcomes_by_month
from c45core.outcomes.settings import Period
from c45core.report.formatting import Formatter
from c45core.report.history import Month, month_history
from c45core.report.served import with_list_link
from c45core.wording import say
from c45core.workspace.folder import Workspace
from c45core.workspace.inbox import list_inbox, list_rejections
from c45core.workspace.last_result import LastResult
from c45core.workspace.locks import BusyError
from c45core.workspace.subscriber_status import is_open
from flows.pages.charts import month_charts
from flows.pages.request import NotFoundError, PageRequest, render

REJECTIONS_SHOWN = 20

Results = tuple[list[Month], Returns | None]
# Comparing every past list with its outcomes takes seconds on a large workspace, and only a run changes it.
_last_results: LastResult[Results] = LastResult()


def months(request: PageRequest) -> Response:
    ws, settings, files = request.ws, request.ws.settings, request.issued_files()
    history: list[Month] = []
    returns, is_busy = None, False
    try:
        with suppress(NotFoundError), request.warehouse() as db:
            history, returns = _results(ws, db)
    except BusyError:
        is_busy = True
    records: dict[str, Month | None] = {month.name: month for month in reversed(history)}
    return request.page(
        "months",
        workspace=ws.root.name,
        # Months that were scored on a cluster have only their files here.
        months=records | {name: None for name in files if name not in records},
        charts=month_charts(history, returns, Formatter(settings.language)),
        period=Period.of(settings.outcomes).worded(settings.language),
        files=files,
        is_busy=is_busy,
        schedule=_next_run_text(request),
        waiting=len(list_inbox(ws.inbox)),
        rejections=list_rejections(ws.inbox, REJECTIONS_SHOWN),
    )


def month(request: PageRequest) -> Response:
    settings = request.ws.settings
    with request.warehouse() as db:
        stored, returns = _results(request.ws, db)
        history = {month.name: month for month in stored}
        if (record := history.get(request.month)) is None:
            raise NotFoundError("pages_no_month")
        is_being_called = is_open(db, record.name)
    outcome = record.outcome_record
    period = Period.of(settings.outcomes).with_horizon(outcome.horizon if outcome else None)
    return request.page(
        "month",
        month=record.name,
        record=record,
        is_open=is_being_called,
        result=returns.months.get(record.name) if returns else None,
        words=Formatter(settings.language, currency=settings.data.currency),
        value_span=returns and returns.span,
        period=period.worded(settings.language),
        files=request.issued_files().get(record.name, {}),
        **_neighbours([*history], record.name),
    )


def report(request: PageRequest) -> Response:
    """Serve a report under a bar of links, since the file itself knows nothing of later months."""
    page = with_list_link(_requested_file(request, "report.html").read_text(encoding="utf-8"))
    # An older release's link has the port that was in use then. Today's, or a tunnel's, may differ.
    page = re.sub(r'href="http://127\.0\.0\.1:\d+/', 'href="/', page)
    reported = sorted(name for name, files in request.issued_files().items() if "report.html" in files)
    outcome = None
    # A report is served even if the warehouse is busy or cannot be read.
    with suppress(InputError, NotFoundError), request.warehouse() as db:
        outcome = outcomes_by_month(db).get(request.month)
    bar = render(
        "report_bar",
        request.ws.settings.language,
        month=request.month,
        outcome=outcome if outcome and outcome.is_known else None,
        **_neighbours(reported, request.month),
    )
    return HTMLResponse(re.sub(r"<body[^>]*>", lambda body: body[0] + bar, page, count=1))


def download(request: PageRequest) -> Response:
    path = _requested_file(request, request.query.get("file", ""))
    return FileResponse(path, filename=f"{path.stem}-{request.month}{path.suffix}")


def _results(ws: Workspace, db: Database) -> Results:
    files = [(path, path.stat().st_ctime_ns) for path in ws.root.glob(f"{ws.warehouse.name}*")]
    settings = ws.settings
    return _last_results.get(
        (files, settings), lambda: (month_history(db), campaign_returns(db, settings.campaign, settings.data))
    )


def _neighbours(names: Sequence[str], name: str) -> dict[str, str | None]:
    padded = [None, *names, None]
    place = padded.index(name)
    return {"previous": padded[place - 1], "following": padded[place + 1]}


def _requested_file(request: PageRequest, name: str) -> Path:
    if (path := request.issued_files().get(request.month, {}).get(name)) is None:
        raise NotFoundError("pages_no_file")
    return path


def _next_run_text(request: PageRequest) -> str:
    language, zone = request.ws.settings.language, request.ws.settings.schedule.timezone
    try:
        time = request.next_run()
    except Exception:  # Whatever is wrong with Prefect, the months can be shown.
        return say(language, "pages_next_unknown")
    if time is None:
        return say(language, "pages_next_none")
    return say(language, "pages_next", time=f"{time.astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M}", zone=zone)
