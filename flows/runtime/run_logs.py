"""What Prefect's Logs tab tells: the steps, their counts, and a refusal in its own words."""

import logging

from prefect.logging.handlers import APILogHandler

from c45core.errors import InputError, ServiceError
from flows.display.console import steps_log
from flows.display.notes import group_repeats
from flows.display.summary import Summary, labelled
from flows.runtime.prefect_internals import TASK_COMPLETED
from flows.runtime.run_names import open_runs

LOGGERS_OF_FAILURES = ("prefect.flow_runs", "prefect.task_runs", "prefect.engine")


class OpenRunsHandler(APILogHandler):
    """Queues a line for each open run, so that a monthly run's tab tells the steps of its subflows too."""

    def emit(self, record: logging.LogRecord) -> None:
        for run in open_runs():
            # A step's facts come again in the summary of each flow around it.
            if (text := record.getMessage()) not in run.logged:
                if getattr(record, "is_result", False):
                    run.logged.add(text)
                super().emit(logging.makeLogRecord({**vars(record), "flow_run_id": run.record.id}))


def set_up_logs() -> None:
    steps_log.addHandler(OpenRunsHandler())
    for name in LOGGERS_OF_FAILURES:
        logging.getLogger(name).addFilter(_without_traceback)
    logging.getLogger("prefect.task_runs").addFilter(_is_informative)


def log_results(summary: Summary) -> None:
    for label, text in labelled(summary.facts):
        steps_log.info("%s: %s", label, text, extra={"is_result": True})
    for note in group_repeats(summary.notes):
        steps_log.warning("%s", note.worded(), extra={"is_result": True})


def _is_informative(record: logging.LogRecord) -> bool:
    """A line for each of our steps that merely ended would bury the others."""
    return not (open_runs() and record.getMessage() == TASK_COMPLETED)


def _without_traceback(record: logging.LogRecord) -> bool:
    """A foreseen failure's message says it all. Prefect would log it at each level that it passes."""
    error = record.exc_info[1] if record.exc_info else None
    if not isinstance(error, InputError | ServiceError):
        return True
    record.msg, record.args, record.exc_info = "%s", (str(error),), None
    told = vars(error).setdefault("told_to_runs", set())
    run = str(getattr(record, "flow_run_id", None))
    is_new = run not in told
    told.add(run)
    return is_new
