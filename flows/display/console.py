"""Progress, on standard error: one changing line at a terminal, and one line for each step in a log."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.status import Status
from rich.text import Text

from c45core.errors import InputError
from c45core.progress import follow
from c45core.wording import Language
from c45core.workspace.folder import Workspace

# The same steps, for a run's history. It does not propagate, since the terminal has them already.
steps_log = logging.getLogger("churn")
steps_log.setLevel(logging.INFO)
steps_log.propagate = False

_stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_status: Status | None = None
_section: str | None = None


def language_of(ws: Workspace) -> Language:
    """Read the language alone, so that a fault in another setting is reported in that language."""
    with suppress(InputError, OSError):
        if (os.environ.get("CHURN_LANGUAGE") or ws.session.read_file(ws.churn_yml).get("language")) == "zh":
            return "zh"
    return "en"


@contextmanager
def showing_progress() -> Iterator[None]:
    global _status
    if not _stderr.is_terminal:
        yield
        return
    try:
        with Status("", console=_stderr) as _status:
            yield
    finally:
        _status = None


@contextmanager
def progress_section(title: str) -> Iterator[None]:
    """Name a stretch of work. A log gets that name in place of the many steps within it."""
    global _section
    progress(title)
    _section = title
    try:
        yield
    finally:
        _section = None


def progress(text: str) -> None:
    """Say what is being done now. A terminal is also shown what share of it is done."""
    steps_log.info("%s", text)
    if _status is None and _section is None:
        _stderr.print(text)
    _update_status(text)
    follow(lambda share: _update_status(f"{text}: {share:.0%}"))


def _update_status(text: str) -> None:
    if _status is not None:
        _status.update(Text(f"{_section}. {text}" if _section else text))


def tell(text: str) -> None:
    """Print a line that stays."""
    _stderr.print(Text(text))
