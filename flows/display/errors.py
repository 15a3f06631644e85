"""What a failure says: everything at the terminal, and nothing about a subscriber anywhere else."""

import re
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from c45core.errors import DatabaseOutage, InputError, ServiceError, UserError
from c45core.wording import Message, tr

# Their texts are about files, memory and servers. Any other may quote a cell.
SYSTEM_ERRORS = {"OSError", "IOException", "OutOfMemoryException", "MemoryError", "MlflowException"}
# MLflow gives one code to all that goes wrong in its store or on the way to its server.
MLFLOW_OUTAGE = re.compile(
    r"Max retries exceeded|[Tt]imeout|timed out|database is locked|TEMPORARILY_UNAVAILABLE"
)


class UnfinishedError(ServiceError):
    """A part of a run failed, and the rest went on to its end."""

    def __init__(self, result: object, errors: Sequence[Message]) -> None:
        super().__init__("text", text=errors)
        self.result = result


class RejectedFilesError(InputError):
    """Some files of the inbox were rejected, and the others were run."""

    def __init__(self, result: object, errors: Sequence[Message]) -> None:
        super().__init__("text", text="\n".join(error.worded() for error in errors))
        self.result = result


class StepError(RuntimeError):
    """Stands for an unforeseen error in Prefect's run history."""


class _InProcess:
    """Prefect pickles a failed run's error to disk. The original may quote a cell, and stays behind."""

    def __init__(self, error: Exception | None = None) -> None:
        self.error = error

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        return type(self), ()


def redacted(error: Exception, for_prefect: Callable[[str], str] = str) -> Exception:
    """Return a stand-in for `error` without its quotation, its causes or anything else that may hold a cell.

    `for_prefect` adds to the error's advice how to follow it in Prefect.
    """
    if hasattr(error, "original"):
        return error
    stand_in: Exception
    if isinstance(error, UserError):
        kind = InputError if isinstance(error, InputError) else ServiceError
        stand_in = kind("text", text=for_prefect(error.message.worded()))
    elif is_system_error(error):
        stand_in = StepError(f"{type(error).__name__}: {_first_line(error)}")
    else:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = {"function": place.name, "file": Path(place.filename).name, "line": place.lineno}
        stand_in = StepError(tr("failure_redacted", kind=type(error).__name__, **where))
    vars(stand_in)["original"] = _InProcess(error)
    return stand_in


def original(error: Exception) -> Exception:
    """Undo `redacted`, within the process in which the error happened."""
    return getattr(error, "original", _InProcess()).error or error


def safe_message(error: Exception) -> Message:
    """Return what may be recorded about an error."""
    cause = original(error)
    return cause.message if isinstance(cause, UserError) else Message("text", {"text": str(redacted(error))})


def full_text(error: Exception) -> str:
    """Return all that is known about an error, for the terminal. It may quote a cell."""
    error = original(error)
    if isinstance(error, UserError):
        quotation = tr("text", text=error.quotation or "")
        return f"{error.message.worded()}\n{quotation}".strip()
    text = f"{type(error).__name__}: {_first_line(error)}"
    return text if is_system_error(error) else f"{text}\n{tr('failure_verbose')}"


def is_system_error(error: Exception) -> bool:
    kinds = {kind.__name__ for kind in type(error).__mro__}
    return bool(kinds & SYSTEM_ERRORS) or "No space left on device" in _first_line(error)


def is_transient(error: Exception) -> bool:
    """Whether the same step may work a little later. A refusal would only be repeated."""
    error = original(error)
    if type(error).__name__ in ("MlflowException", "RestException"):
        return MLFLOW_OUTAGE.search(str(error)) is not None
    return isinstance(error, DatabaseOutage | ServiceError | ConnectionError | TimeoutError)


def is_interrupt(error: BaseException) -> bool:
    """DuckDB turns Ctrl-C during a query into an ordinary exception."""
    link: BaseException | None = error
    while link is not None and not isinstance(link, KeyboardInterrupt):
        link = link.__cause__ or link.__context__
    return link is not None


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
