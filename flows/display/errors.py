"""What a failure says: everything at the terminal, and nothing about a subscriber anywhere else."""

import os
import re
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from c45core.errors import DatabaseOutage, InputError
from c45core.errors import ServiceError as ServiceError

VERBOSE_VARIABLE = "CHURN_VERBOSE"
# Their texts are about files, memory and servers. Any other may quote a cell.
SYSTEM_ERRORS = {"OSError", "IOException", "OutOfMemoryException", "MemoryError", "MlflowException"}
# MLflow gives one code to all that goes wrong in its store or on the way to its server.
MLFLOW_OUTAGE = re.compile(
    r"Max retries exceeded|[Tt]imeout|timed out|database is locked|TEMPORARILY_UNAVAILABLE"
)


class UnfinishedError(ServiceError):
    """A part of a run failed, and the rest went on to its end."""

    def __init__(self, result: object, errors: Sequence[object]) -> None:
        super().__init__("\n".join(map(str, errors)))
        self.result = result


class StepError(RuntimeError):
    """Stands for an unforeseen error in Prefect's run history."""


class _InProcess:
    """Prefect pickles a failed run's error to disk. The original may quote a cell, and stays behind."""

    def __init__(self, error: Exception | None = None) -> None:
        self.error = error

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        return type(self), ()


def is_verbose() -> bool:
    return os.environ.get(VERBOSE_VARIABLE, "0") not in ("", "0")


def redacted(error: Exception) -> Exception:
    """Return a stand-in for `error` without its notes, its causes or anything else that may quote a cell."""
    if hasattr(error, "original"):
        return error
    stand_in: Exception
    if isinstance(error, InputError):
        stand_in = InputError(str(error))
    elif isinstance(error, ServiceError):
        stand_in = ServiceError(str(error))
    elif is_system_error(error):
        stand_in = StepError(f"{type(error).__name__}: {_first_line(error)}")
    else:
        place = traceback.extract_tb(error.__traceback__)[-1]
        stand_in = StepError(
            f"{type(error).__name__} in {place.name} ({Path(place.filename).name}, line {place.lineno}). "
            "Its text is not recorded, since it may quote subscribers' data. A run at a terminal shows it."
        )
    vars(stand_in)["original"] = _InProcess(error)
    return stand_in


def original(error: Exception) -> Exception:
    """Undo `redacted`, within the process in which the error happened."""
    return getattr(error, "original", _InProcess()).error or error


def full_text(error: Exception) -> str:
    error = original(error)
    if isinstance(error, InputError | ServiceError):
        return "\n".join([str(error), *getattr(error, "__notes__", [])])
    hint = "" if is_system_error(error) else "\nRun the command with --verbose to see where it happened."
    return f"{type(error).__name__}: {_first_line(error)}{hint}"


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
