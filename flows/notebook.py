"""`run_month`: `churn run` for a notebook or a script.

The month runs in a child process, as the command does. Prefect and MLflow keep their servers, logging and
active run in globals, which must neither leak into the caller's session nor carry over to the next call.
The frame and the results travel through pipes.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any, Literal

import pandas as pd

from c45core.errors import ServiceError
from c45core.outcomes.settings import LabelMeaning
from c45core.reading.cells import cell_text
from c45core.reading.frames import Frame
from c45core.reading.names import find_name
from c45core.tree.model import Mode

FilePath = str | os.PathLike[str]
CHILD = "flows.cli.from_python"


@dataclass(frozen=True)
class MonthCall:
    """What the child process is asked to run. Flags are by their names in `churn run`."""

    frame: Frame | None
    files: list[str]
    workspace: str | None
    reading: dict[str, str | None]
    database: dict[str, str | None]
    flags: dict[str, Any]


@dataclass(frozen=True, eq=False)
class MonthResult:
    """What `run_month` returns. Printing it gives the summary of `churn run`."""

    month: str | None  # None if nothing could be scored yet
    targets: pd.DataFrame  # the targets file; empty if the month has no list
    scores: pd.DataFrame  # the scores file; empty if there is no model yet
    summary: dict[str, Any]  # what `churn run --json` prints
    text: str

    def __repr__(self) -> str:
        return self.text


def run_month(
    data: pd.DataFrame | FilePath | Sequence[FilePath] | None = None,
    month: str | None = None,
    *,
    workspace: FilePath | None = None,
    id: str | None = None,
    label: str | None = None,
    positive: object = None,
    month_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    mode: Mode | None = None,
    models: str | None = None,
    out: FilePath | None = None,
    min_votes: int | str | None = None,
    horizon: int | None = None,
    label_means: LabelMeaning | None = None,
    silent_months: int | None = None,
    trends: bool | None = None,
    eligible: str | None = None,
    replace: bool = False,
    confirm: bool = False,
    database: str | None = None,
    table: str | None = None,
    query: str | None = None,
    engine: Literal["duckdb", "spark"] = "duckdb",
) -> MonthResult:
    """Run a month as `churn run` does, and return its target list and scores as frames.

    >>> result = run_month(frame, month="2026-03", workspace="ws", id="customerID")
    >>> result.targets

    `data` is a DataFrame, a path or a list of paths. The other arguments are the flags of `churn run`, which
    `churn run --help` describes. Bad input raises a ValueError, and any other failure a RuntimeError.
    """
    frame = Frame.from_pandas(data) if isinstance(data, pd.DataFrame) else None
    reading = {
        "id": id,
        "label": label,
        "positive": positive,
        "month_column": month_column,
        "encoding": encoding,
        "sheet": sheet,
        "decimal": decimal,
        "date_format": date_format,
    }
    flags = {
        "month": cell_text(month),
        "mode": mode,
        "engine": engine,
        "table": table if engine == "spark" else None,
        "models": models,
        "out": None if out is None else os.fspath(out),
        "min_votes": min_votes,
        "horizon": horizon,
        "label_means": label_means,
        "silent_months": silent_months,
        "trends": trends,
        "eligible": eligible,
        "replace": replace,
        "confirm": confirm,
    }
    call = MonthCall(
        frame,
        [frame.name] if frame else _paths(data),
        None if workspace is None else os.fspath(workspace),
        {name: value if isinstance(value, str) else cell_text(value) for name, value in reading.items()},
        {"url": database, "table": None if engine == "spark" else table, "query": query},
        flags,
    )
    answer = _run_in_child(call)
    if isinstance(answer, Exception):
        raise answer
    if isinstance(data, pd.DataFrame):
        _restore_integer_ids(data, answer)
    return answer


def _paths(data: object) -> list[str]:
    if data is None:
        return []
    paths: Sequence[Any] = data if isinstance(data, list | tuple) else [data]
    # An empty list is a search that found no file. Taking it for None would run the stored month again.
    if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
        raise TypeError(
            f"run_month takes a pandas DataFrame, a path or a list of paths, not this {type(data).__name__}."
            " Convert another kind of table to pandas, and put several frames together with pd.concat."
        )
    return [os.fspath(path) for path in paths]


def _run_in_child(call: MonthCall) -> MonthResult | Exception:
    # The child finds the same modules as the caller, but none that merely lie in the current folder.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path))}
    pipe = subprocess.PIPE
    command, request = [sys.executable, "-P", "-m", CHILD], pickle.dumps(call)
    with (
        subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, start_new_session=True
        ) as child,
        ThreadPoolExecutor(1) as pool,
    ):
        assert child.stdin and child.stdout and child.stderr
        answer = pool.submit(_exchange, request, child.stdin, child.stdout)
        try:
            _show_progress(child.stderr)
        finally:
            # The end of its input interrupts the child, which then stops its server and releases the lock.
            with suppress(BrokenPipeError):
                child.stdin.close()
            _show_progress(child.stderr)
    if child.returncode or not answer.result():
        raise ServiceError("run_month_killed", status=child.returncode)
    result: MonthResult | Exception = pickle.loads(answer.result())
    return result


def _exchange(request: bytes, to_child: IO[bytes], from_child: IO[bytes]) -> bytes:
    with suppress(BrokenPipeError, ValueError):  # The child has died, or the caller was interrupted.
        to_child.write(request)
        to_child.flush()
    return from_child.read()


def _show_progress(lines: IO[bytes]) -> None:
    for line in lines:
        print(line.decode(errors="replace"), end="", file=sys.stderr, flush=True)


def _restore_integer_ids(data: pd.DataFrame, result: MonthResult) -> None:
    """Ids are stored as text. Whole numbers get their type back, so that the results merge with `data`."""
    levels = {str(name): data.index.get_level_values(name).dtype for name in data.index.names if name}
    types = levels | {str(name): kind for name, kind in data.dtypes.items()}
    id_name = result.scores.columns[0]
    if (name := find_name(id_name, types)) and pd.api.types.is_integer_dtype(types[name]):
        for frame in (result.scores, result.targets):
            with suppress(ValueError, KeyError):  # The run may have scored a month that was stored before.
                frame[id_name] = frame[id_name].astype(types[name])
