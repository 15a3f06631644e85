"""Progress, on standard error: one changing line at a terminal, and plain lines in a log."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.status import Status
from rich.text import Text

from c45core.progress import follow

SECONDS_BETWEEN_SHARES = 5

# The same steps, for a run's history. It does not propagate, since the terminal has them already.
steps_log = logging.getLogger("churn")
steps_log.setLevel(logging.INFO)
steps_log.propagate = False

_stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_status: Status | None = None
_section: str | None = None
_last_printed = 0.0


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
    """Say what is being done now, and from then on what share of it is done."""
    steps_log.info("%s", text)
    _show(text)
    follow(partial(_show_share, text))


def _show(text: str) -> None:
    global _last_printed
    _last_printed = time.monotonic()
    if _status is not None:
        _status.update(Text(f"{_section}. {text}" if _section else text))
    elif _section is None:
        _stderr.print(text)


def _show_share(text: str, share: float) -> None:
    """A log gets a line only every few seconds."""
    if _status is not None or time.monotonic() - _last_printed > SECONDS_BETWEEN_SHARES:
        _show(f"{text}: {share:.0%}")


def tell(text: str, style: str = "") -> None:
    """Print a line that stays."""
    _stderr.print(Text(text, style))
