"""A request for a page, and the templates that answer it, which take the report's look and wording."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment
from starlette.responses import HTMLResponse, Response

from c45core.engine.database import Database
from c45core.report.formatting import Formatter, template_environment
from c45core.wording import Language
from c45core.workspace.folder import Workspace
from c45core.workspace.locks import read_session

PAGE_ROWS = 50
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

    def issued_files(self) -> dict[str, dict[str, Path]]:
        """Return the files in `out/` by month, newest first, and by name. They are served even during a run.

        A request only chooses among these files, and never names a path.
        """
        return {
            folder.name: {name: folder / name for name in ISSUED_FILES if (folder / name).is_file()}
            for folder in sorted(self.ws.out("").glob("*/"), reverse=True)
        }

    def page(self, name: str, **context: Any) -> Response:
        return HTMLResponse(render(name, self.ws.settings.language, **context))


def render(page: str, language: Language, **context: Any) -> str:
    return _templates(language).get_template(f"{page}.html").render(**context)


def link(path: str, kept: Mapping[str, str] | None = None, /, **query: object) -> str:
    """Return a page's address with the `kept` parameters and the others. Empty ones are left out."""
    given = {name: value for name, value in {**(kept or {}), **query}.items() if value}
    return f"/{path}?{urlencode(given)}" if given else f"/{path}"


@cache
def _templates(language: Language) -> Environment:
    templates = template_environment(Formatter(language), "flows.pages")
    templates.globals["link"] = link
    return templates
