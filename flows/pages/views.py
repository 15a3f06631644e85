"""What each page shows."""

import re
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import datetime
from math import ceil
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response

from c45core.campaign.list_files import LIST_COLUMNS
from c45core.campaign.record import read_campaign
from c45core.engine.database import Database
from c45core.report.history import Month, month_history
from c45core.scores.ledger import latest_scoring, standing_scorings
from c45core.wording import say
from c45core.workspace.lookup import history_of, list_page, path_of, reasons_of, search_ids
from c45core.workspace.read_session import BusyError, look
from flows.pages.issued import issued_files
from flows.pages.rendering import link, render
from flows.workspace.folder import Workspace
from flows.workspace.inbox import arrivals, refusals

PAGE_ROWS = 50
REFUSALS_SHOWN = 20
# The list's own columns that a page leaves to the file.
UNSHOWN = set(LIST_COLUMNS) - {"value", "expected_profit", "offer", "expected_effect", "expected_return"}

NextRun = Callable[[], datetime | None]


class NotFoundError(LookupError):
    """Its argument is the key of the sentence that says what is lacking."""


@dataclass(frozen=True)
class Asked:
    """One request. Each reads the settings afresh, as each run does."""

    ws: Workspace
    query: Mapping[str, str]
    next_run: NextRun

    @property
    def month(self) -> str:
        return self.query.get("month", "")

    def warehouse(self) -> AbstractContextManager[Database]:
        if not self.ws.warehouse.exists():
            raise NotFoundError("pages_no_data")
        return look(self.ws.root, gives_way=True, memory_limit=self.ws.duckdb_memory)

    def page(self, name: str, **context: Any) -> Response:
        return HTMLResponse(render(name, self.ws.settings.language, **context))


def months(asked: Asked) -> Response:
    ws, files, is_busy = asked.ws, issued_files(asked.ws), False
    history: dict[str, Month | None] = {}
    try:
        with suppress(NotFoundError), asked.warehouse() as db:
            history = {month.name: month for month in reversed(month_history(db))}
    except BusyError:
        is_busy = True
    return asked.page(
        "months",
        workspace=ws.root.name,
        # Months that were scored on a cluster have only their files here.
        months=history | {name: None for name in files if name not in history},
        files=files,
        is_busy=is_busy,
        schedule=_schedule(asked),
        waiting=len(arrivals(ws.inbox)),
        refusals=refusals(ws.inbox, REFUSALS_SHOWN),
    )


def report(asked: Asked) -> Response:
    page = _issued(asked, "report.html").read_text(encoding="utf-8")
    # Its link names the port of the day on which it was written, and a tunnel may have another.
    return HTMLResponse(re.sub(r'href="http://127\.0\.0\.1:\d+/', 'href="/', page))


def download(asked: Asked) -> Response:
    path = _issued(asked, asked.query.get("file", ""))
    return FileResponse(path, filename=f"{path.stem}-{asked.month}{path.suffix}")


def targets(asked: Asked) -> Response:
    return _list(asked, is_control=False)


def control(asked: Asked) -> Response:
    return _list(asked, is_control=True)


def search(asked: Asked) -> Response:
    text = _id(asked).strip()
    with asked.warehouse() as db:
        newest = latest_scoring(db)
        scoring = standing_scorings(db).get(asked.month or (newest.month if newest else ""))
        if scoring is None:
            raise NotFoundError("pages_not_scored")
        if history_of(db, text):
            return RedirectResponse(link("subscriber", id=text, month=scoring.month), 303)
        found = search_ids(db, scoring, text, PAGE_ROWS + 1)
    return asked.page(
        "search", month=scoring.month, text=text, found=found[:PAGE_ROWS], has_more=len(found) > PAGE_ROWS
    )


def subscriber(asked: Asked) -> Response:
    id, settings = _id(asked), asked.ws.settings
    reasons, path = None, None
    with asked.warehouse() as db:
        if not (history := history_of(db, id)):
            raise NotFoundError("pages_no_subscriber")
        entry = next((one for one in history if one.month == asked.month), history[0])
        scoring = standing_scorings(db)[entry.month]
        if not scoring.is_stale:
            reasons = reasons_of(db, scoring, entry, settings.data, settings.language)
            path = path_of(db, scoring, id, settings.data, settings.language)
    return asked.page(
        "subscriber",
        month=entry.month,
        is_other_month=asked.month not in ("", entry.month),
        entry=entry,
        history=history,
        scoring=scoring,
        reasons=reasons or entry.reasons,
        path=path,
    )


def _list(asked: Asked, is_control: bool) -> Response:
    with asked.warehouse() as db:
        if (campaign := read_campaign(db, asked.month)) is None:
            raise NotFoundError("pages_no_list")
        pages = max(1, ceil((campaign.control if is_control else campaign.targets) / PAGE_ROWS))
        wanted = asked.query.get("page", "")
        number = min(max(int(wanted), 1), pages) if re.fullmatch("[0-9]{1,9}", wanted) else 1
        rows = list_page(db, campaign, is_control, (number - 1) * PAGE_ROWS + 1, number * PAGE_ROWS)
    return asked.page(
        "list",
        month=campaign.month,
        campaign=campaign,
        is_control=is_control,
        rows=rows,
        further=[name for name in rows[0] if name not in UNSHOWN][1:] if rows and not is_control else [],
        own=LIST_COLUMNS,
        number=number,
        pages=pages,
        files=issued_files(asked.ws).get(campaign.month, {}),
    )


def _id(asked: Asked) -> str:
    if "\0" in (id := asked.query.get("id", "")):
        raise NotFoundError("pages_no_subscriber")  # SQL cannot spell it.
    return id


def _issued(asked: Asked, name: str) -> Path:
    if (path := issued_files(asked.ws).get(asked.month, {}).get(name)) is None:
        raise NotFoundError("pages_no_file")
    return path


def _schedule(asked: Asked) -> str:
    language, zone = asked.ws.settings.language, asked.ws.settings.schedule.timezone
    try:
        time = asked.next_run()
    except Exception:  # Whatever is wrong with Prefect, the months can be shown.
        return say(language, "pages_next_unknown")
    if time is None:
        return say(language, "pages_next_none")
    return say(language, "pages_next", time=f"{time.astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M}", zone=zone)
