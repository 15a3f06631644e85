"""The `churn` command. Exit status: 0 done, 2 bad input or usage, 1 anything else."""

import os
import sys
import traceback
from _thread import interrupt_main
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from importlib import import_module
from io import TextIOWrapper
from threading import Timer
from typing import Annotated

from typer import Exit, Option, Typer

from c45core.errors import InputError, is_verbose
from c45core.wording import tr
from flows.cli import options as o
from flows.display.errors import full_text, is_interrupt, original
from flows.display.notes import typed_workspace, with_workspace
from flows.runtime.gc_tuning import collect_rarely

TYPER_INTERRUPTED = 130
SECONDS_TO_LEAVE_FINALISER = 0.02

# By panel of the help: each command's module, and what it does. Only the module of the typed one is imported.
COMMANDS = {
    "Run": {
        "demo": ("demo", "Generate months of synthetic subscribers and run them all."),
        "run": (
            "running",
            "Run a month: load the extract, train a model if one is due, and write the list and report.\n\n"
            "With no FILE, it takes the inbox, the database in churn.yml, or else the newest stored month.",
        ),
        "serve": ("serve", "Start Prefect with the monthly schedule, MLflow and the analyst's pages."),
    },
    "Single steps": {
        "ingest": ("running", "Load extracts, without training or scoring."),
        "subscriptions": (
            "subscriptions",
            "Load a table of subscriptions or invoices, with start and end dates.",
        ),
        "events": (
            "running",
            "Load a log of top-ups, calls or complaints, with many rows for each subscriber.",
        ),
        "join": (
            "running",
            "Add the columns of another table, with a row for each subscriber or each month.",
        ),
        "outcomes": (
            "running",
            "Record who left. With --confirm alone, accept outcomes that await confirmation.",
        ),
        "contacts": ("running", "Record who was really contacted."),
        "trial": ("running", "Load a past randomised campaign, and learn whom each offer keeps."),
        "train": (
            "running",
            "Train a model, which replaces the champion (the model in use) unless it is worse.",
        ),
        "score": ("running", "Score a stored month with the champion, and write its list and report."),
        "deliver": ("running", "Write a month's targets or scores to a table of another database."),
        "backtest": (
            "running",
            "Show how well each past month would have been scored with what was known then.",
        ),
        "forecast": (
            "lifetime",
            "Forecast how long each subscriber will stay, their value, and the coming months' revenue.",
        ),
        "promote": ("versions", "Make a version the champion, or roll back to one."),
        "erase": ("erase", "Remove subscribers from the warehouse and from the workspace's files, for good."),
    },
    "Look at results": {
        "status": ("status", "Show the months, the champion and the newest files."),
        "why": ("why", "Show why churn moved: a month against those before it, by segment."),
        "cohorts": ("lifetime", "Show how long subscribers stay, by month of joining or by a column."),
        "revenue": ("lifetime", "Show how monthly revenue moved, with gross and net retention."),
        "scorecard": ("scorecard", "Print who leaves, as a few rules whose points add up to a risk."),
        "tree": ("showing", "Print the champion's tree."),
        "rules": ("showing", "Print the tree as rules, riskiest first."),
        "uplift": ("showing", "Print the uplift tree's rules: whom each offer keeps."),
        "explain": ("showing", "Show a subscriber's score, and their path through the tree."),
        "attributes": (
            "attributes",
            "Write a month's attributes to a file, including trends and sums of logs.",
        ),
        "compare": ("versions", "Show versions side by side on the same test subscribers."),
        "gains": (
            "gains",
            "Print entropy, conditional entropy, gain, split information and gain ratio for each attribute.",
        ),
    },
}


def main(arguments: list[str] | None = None) -> None:
    collect_rarely()
    # The matrices are small, and OpenBLAS's idle threads would spin on the cores that DuckDB needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)  # cp1252 has no Chinese.
    # The user's language is set in a context of its own, so that it does not outlast the command.
    copy_context().run(_run, sys.argv[1:] if arguments is None else arguments)


def _run(arguments: list[str]) -> None:
    try:
        with _repeating_dropped_interrupts():
            _app(arguments)(arguments, prog_name="churn")
    except SystemExit as ending:
        if ending.code != TYPER_INTERRUPTED:
            raise
        _stop(tr("failure_interrupted"), 1)
    except Exception as error:
        if is_interrupt(error):
            _stop(tr("failure_interrupted"), 1)
        if is_verbose() and not isinstance(error, InputError):
            traceback.print_exception(original(error))
        _stop(
            tr("failure_prefix", text=with_workspace(full_text(error))),
            2 if isinstance(error, InputError) else 1,
        )


@contextmanager
def _repeating_dropped_interrupts() -> Iterator[None]:
    """Make Ctrl-C reliable. Python drops an exception that is raised in a finaliser, even this one."""
    report = sys.unraisablehook

    def on_dropped(dropped: "sys.UnraisableHookArgs") -> None:
        if issubclass(dropped.exc_type, KeyboardInterrupt):
            Timer(SECONDS_TO_LEAVE_FINALISER, interrupt_main).start()
        else:
            report(dropped)

    sys.unraisablehook = on_dropped
    try:
        yield
    finally:
        sys.unraisablehook = report


def _app(words: list[str]) -> Typer:
    def loaded(name: str, module: str, function: str) -> Callable[..., None]:
        return getattr(import_module(f"flows.cli.{module}"), function) if name in words else lambda: None

    app = Typer(
        name="churn",
        help="Turn a monthly subscriber extract into a ranked list of who is about to leave, and why.",
        callback=_common,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    for panel, commands in COMMANDS.items():
        for name, (module, help) in commands.items():
            app.command(name, help=help, rich_help_panel=panel)(loaded(name, module, name))
    export = Typer(help="Export the tree.", no_args_is_help=True)
    help = "Print a query that scores a table in your own database, as the column p_c45."
    export.command("sql", help=help)(loaded("sql", "showing", "export_sql"))
    app.add_typer(export, name="export", rich_help_panel="Look at results")
    return app


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version  # slow, and --help should be quick

        print(f"churn {version('c45churn')}")
        raise Exit


def _common(
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
    version: Annotated[
        bool,
        Option("--version", metavar="", callback=_print_version, is_eager=True, help="Print the release."),
    ] = False,
) -> None:
    if workspace is not None:
        os.environ["CHURN_WORKSPACE"] = str(workspace)
        typed_workspace.set(str(workspace))


def _stop(message: str, status: int) -> None:
    print(message, file=sys.stderr)
    sys.exit(status)
