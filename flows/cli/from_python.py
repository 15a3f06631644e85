"""The child process of `run_month`. It reads the call from standard input, and answers on standard output."""

import os
import pickle
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout
from io import StringIO
from threading import Thread

import pandas as pd

from c45core.campaign.list_columns import list_select
from c45core.errors import InputError, ServiceError, UserError
from c45core.pipeline.monthly import MonthlyRequest
from c45core.pipeline.score import ScoreResult, TargetList, scores_query
from c45core.reading.frames import providing
from c45core.wording import tr, user_language
from c45core.workspace.folder import Workspace
from c45core.workspace.notebook import query_frame
from flows.cli.groups import database_source
from flows.cli.running import run_monthly
from flows.display.console import language_of
from flows.display.errors import full_text, is_interrupt, original
from flows.display.notes import typed_workspace
from flows.display.results import summarise
from flows.notebook import MonthCall, MonthResult
from flows.runtime.gc_tuning import collect_rarely
from flows.settings import ReadingFlags


def main() -> None:
    collect_rarely()
    # Whatever a library prints goes to standard error, so that it cannot damage the answer.
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)
        call = pickle.load(sys.stdin.buffer)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        Thread(target=_interrupt_once_abandoned, daemon=True).start()
        answer: MonthResult | Exception
        try:
            answer = _run(call)
        except (Exception, KeyboardInterrupt) as error:
            if not isinstance(error, Exception) or is_interrupt(error):
                sys.exit(tr("failure_interrupted"))
            answer = _for_caller(original(error))
        pickle.dump(answer, answers)


def _interrupt_once_abandoned() -> None:
    """Standard input ends when the caller is interrupted or killed."""
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGINT)


def _run(call: MonthCall) -> MonthResult:
    ws = Workspace.locate(call.workspace)
    user_language.set(language_of(ws))
    if call.workspace is not None:
        typed_workspace.set(call.workspace)
    reading, database = ReadingFlags(**call.reading), database_source(**call.database)
    with providing(call.frame):
        result = run_monthly(ws, MonthlyRequest(call.files, reading=reading, database=database, **call.flags))
    summary = summarise(result)
    with redirect_stdout(StringIO()) as printed:
        summary.print()
    scorings = [*_score_results(result)]
    targets, scores = _frames(ws.with_flags({"campaign": {"min_votes": call.flags["min_votes"]}}), scorings)
    month = scorings[-1].scored.month if scorings else None
    return MonthResult(month, targets, scores, summary.to_json(), printed.getvalue().rstrip())


def _score_results(result: object) -> Iterator[ScoreResult]:
    """A run of the inbox may have scored several months, oldest first."""
    if isinstance(result, ScoreResult):
        yield result
    elif isinstance(result, tuple | list):
        for part in result:
            yield from _score_results(part)


def _frames(ws: Workspace, scorings: list[ScoreResult]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the targets and the scores that were written last, with the columns of their files."""
    empty = pd.DataFrame(columns=[ws.settings.data.id or "row", "month", "churn_probability", "rank"])
    if not scorings or scorings[-1].cluster_outputs:
        return empty, empty.copy()
    last = scorings[-1]
    with ws.open(read_only=True) as db:
        with scores_query(db, ws.settings, last.scored.scoring) as (select, id_name):
            scores = query_frame(db, select, id_name)
        if not isinstance(last.targets, TargetList):
            return scores.iloc[:0, : empty.shape[1]], scores
        campaign = last.targets.campaign
        return query_frame(db, list_select(db, campaign), campaign.id_name), scores


def _for_caller(error: Exception) -> Exception:
    """Return an exception that says the same, and that can be unpickled without Prefect or MLflow."""
    if isinstance(error, UserError):
        text = error.message.worded()
        kind = InputError if isinstance(error, InputError) else ServiceError
        plain: Exception = kind("text", error.quotation and tr("text", text=error.quotation), text=text)
        if "--" in text:
            plain.add_note(tr("run_month_flags"))
        return plain
    plain = RuntimeError(full_text(error).partition("\n")[0])
    plain.add_note("".join(traceback.format_exception(error)))
    return plain


if __name__ == "__main__":
    main()
