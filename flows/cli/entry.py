"""The `churn` command. Exit status: 0 done, 2 bad input or usage, 1 anything else."""

import os
import sys
import traceback
from typing import Annotated

from typer import Exit, Option, Typer

from c45core.errors import InputError
from flows.cli import demo, running, showing, status, versions
from flows.cli import options as o
from flows.display.errors import for_the_terminal, is_interrupt, original

TYPER_INTERRUPTED = 130

app = Typer(
    name="churn",
    help="Turn a monthly subscriber extract into a ranked list of who is about to leave, and why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
export = Typer(help="Export the tree.", no_args_is_help=True)
export.command("sql")(showing.export_sql)

PANELS = {
    "Run": (demo.demo, running.run, running.serve),
    "Single steps": (
        running.ingest,
        running.outcomes,
        running.contacts,
        running.train,
        running.score,
        running.backtest,
        versions.promote,
    ),
    "Look": (status.status, showing.tree, showing.rules, showing.explain, versions.compare, showing.gains),
}
for panel, commands in PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(export, name="export", rich_help_panel="Look")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"churn {version('c45churn')}")
        raise Exit


@app.callback()
def common(
    workspace: o.Folder = None,
    verbose: o.Verbose = False,
    version: Annotated[
        bool,
        Option("--version", metavar="", callback=_print_version, is_eager=True, help="Print the release."),
    ] = False,
) -> None:
    if workspace is not None:
        os.environ["CHURN_WORKSPACE"] = str(workspace)


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="churn")
    except SystemExit as ending:
        if ending.code != TYPER_INTERRUPTED:
            raise
        _stop("Interrupted. Nothing is lost: run the command again to go on.", 1)
    except Exception as error:
        if is_interrupt(error):
            _stop("Interrupted. Nothing is lost: run the command again to go on.", 1)
        if o.is_verbose() and not isinstance(error, InputError):
            traceback.print_exception(original(error))
        _stop(f"Error: {for_the_terminal(error)}", 2 if isinstance(error, InputError) else 1)


def _stop(message: str, status: int) -> None:
    print(message, file=sys.stderr)
    sys.exit(status)


if __name__ == "__main__":
    main()
