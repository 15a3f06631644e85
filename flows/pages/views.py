"""One view for each of the analyst's pages, and their templates, which take the report's look and wording."""

import re
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from math import ceil
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from jinja2 import Environment
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response

from c45core.campaign.list_columns import LIST_COLUMNS
from c45core.campaign.record import read_campaign
from c45core.engine.database import Database
from c45core.report.formatting import Formatter, template_environment
from c45core.report.history import Month, month_history
from c45core.report.served import with_list_link
from c45core.scores.scorings import latest_scoring, scorings_by_month
from c45core.scores.subscriber import record_in_scoring
from c45core.wording import Language, say
from c45core.workspace.folder import Workspace
from c45core.workspace.inbox import list_inbox, list_rejections
from c45core.workspace.locks import BusyError, read_session
from c45core.workspace.lookup import list_page, search_ids, subscriber_history, tree_path

PAGE_ROWS = 50
REJECTIONS_SHOWN = 20
TABLES, SUFFIXES = ("targets", "control", "scores"), (".csv", ".xlsx", ".parquet")
ISSUED_FILES = ("report.html", *(f"{table}{suffix}" for table in TABLES for suffix in SUFFIXES))

NextRun = Callable[[], datetime | None]


class NotFoundError(LookupError):
    """Its argument is the wording key of the sentence that says what was not found."""


@dataclass(frozen=True)
class PageRequest:
    """One request for a page. Each request reads the settings afresh, as each run does."""

    ws: Workspace
    query: Mapping[str, str]
    next_run: NextRun

    @property
    def month(self) -> str:
        return self.query.get("month", "")

    def warehouse(self) -> AbstractContextManager[Database]:
        if not self.ws.warehouse.exists():
            raise NotFoundError("pages_no_data")
        return read_session(self.ws.root, interruptible=True, memory_limit=self.ws.duckdb_memory)

    def page(self, name: str, **context: Any) -> Response:
        return HTMLResponse(render(name, self.ws.settings.language, **context))


def months(request: PageRequest) -> Response:
    ws, files, is_busy = request.ws, _issued_files(request.ws), False
    history: dict[str, Month | None] = {}
    try:
        with suppress(NotFoundError), request.warehouse() as db:
            history = {month.name: month for month in reversed(month_history(db))}
    except BusyError:
        is_busy = True
    return request.page(
        "months",
        workspace=ws.root.name,
        # Months that were scored on a cluster have only their files here.
        months=history | {name: None for name in files if name not in history},
        files=files,
        is_busy=is_busy,
        schedule=_next_run_text(request),
        waiting=len(list_inbox(ws.inbox)),
        rejections=list_rejections(ws.inbox, REJECTIONS_SHOWN),
    )


def report(request: PageRequest) -> Response:
    page = with_list_link(_requested_file(request, "report.html").read_text(encoding="utf-8"))
    # An older release's link has the port that was in use then. Today's, or a tunnel's, may differ.
    return HTMLResponse(re.sub(r'href="http://127\.0\.0\.1:\d+/', 'href="/', page))


def download(request: PageRequest) -> Response:
    path = _requested_file(request, request.query.get("file", ""))
    return FileResponse(path, filename=f"{path.stem}-{request.month}{path.suffix}")


def target_list(request: PageRequest, is_control: bool = False) -> Response:
    with request.warehouse() as db:
        if (campaign := read_campaign(db, request.month)) is None:
            raise NotFoundError("pages_no_list")
        pages = max(1, ceil((campaign.control if is_control else campaign.targets) / PAGE_ROWS))
        wanted = request.query.get("page", "")
        number = min(max(int(wanted), 1), pages) if re.fullmatch("[0-9]{1,9}", wanted) else 1
        rows = list_page(db, campaign, is_control, (number - 1) * PAGE_ROWS + 1, number * PAGE_ROWS)
    # The id is the first column. The control group's page has no extra columns.
    names = list(rows[0])[1:] if rows and not is_control else []
    return request.page(
        "list",
        month=campaign.month,
        campaign=campaign,
        is_control=is_control,
        rows=rows,
        extra_columns=[name for name in names if name not in LIST_COLUMNS or LIST_COLUMNS[name].on_page],
        list_columns=LIST_COLUMNS,
        number=number,
        pages=pages,
        files=_issued_files(request.ws).get(campaign.month, {}),
    )


def search(request: PageRequest) -> Response:
    text = _requested_id(request).strip()
    with request.warehouse() as db:
        newest = latest_scoring(db)
        scoring = scorings_by_month(db).get(request.month or (newest.month if newest else ""))
        if scoring is None:
            raise NotFoundError("pages_not_scored")
        if subscriber_history(db, text):
            return RedirectResponse(_link("subscriber", id=text, month=scoring.month), 303)
        matches = search_ids(db, scoring, text, PAGE_ROWS + 1)
    return request.page(
        "search",
        month=scoring.month,
        text=text,
        matches=matches[:PAGE_ROWS],
        has_more=len(matches) > PAGE_ROWS,
    )


def subscriber(request: PageRequest) -> Response:
    id, settings = _requested_id(request), request.ws.settings
    with request.warehouse() as db:
        if not (history := subscriber_history(db, id)):
            raise NotFoundError("pages_no_subscriber")
        entry = next((scored for scored in history if scored.month == request.month), history[0])
        scoring = scorings_by_month(db)[entry.month]
        reasons, path = entry.reasons, None
        if not scoring.is_stale:
            # Reasons are stored only for the selected subscribers. Anyone else's take longer to compute.
            reasons = reasons or record_in_scoring(db, scoring, id, settings.data, settings.language).reasons
            path = tree_path(db, scoring, id, settings.data, settings.language)
    return request.page(
        "subscriber",
        month=entry.month,
        is_other_month=request.month not in ("", entry.month),
        entry=entry,
        history=history,
        scoring=scoring,
        reasons=reasons,
        path=path,
    )


def render(page: str, language: Language, **context: Any) -> str:
    return _templates(language).get_template(f"{page}.html").render(**context)


@cache
def _templates(language: Language) -> Environment:
    templates = template_environment(Formatter(language), "flows.pages")
    templates.globals["link"] = _link
    return templates


def _link(path: str, **query: object) -> str:
    return f"/{path}?{urlencode(query)}"


def _issued_files(ws: Workspace) -> dict[str, dict[str, Path]]:
    """Return the files in `out/` by month, newest first, and by name. They are served even during a run.

    A request only chooses among these files, and never names a path.
    """
    return {
        folder.name: {name: folder / name for name in ISSUED_FILES if (folder / name).is_file()}
        for folder in sorted(ws.out("").glob("*/"), reverse=True)
    }


def _requested_id(request: PageRequest) -> str:
    if "\0" in (id := request.query.get("id", "")):
        raise NotFoundError("pages_no_subscriber")  # An SQL string cannot hold that character.
    return id


def _requested_file(request: PageRequest, name: str) -> Path:
    if (path := _issued_files(request.ws).get(request.month, {}).get(name)) is None:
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
