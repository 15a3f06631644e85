"""Running the commands that a page shows. `python -m tests.docs.transcripts` renews the pages' output."""

import re
import shlex
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.in_process import Churn, SharedPrefect

ROOT = Path(__file__).parents[2]
PAGES = ("README.md", "docs/tutorial.md")
# A command of a console block, and its output up to the next command or the end of the block.
COMMAND = re.compile(r"^\$ (?P<command>.+)\n(?P<output>(?:(?!\$ |```).*\n)*)", re.MULTILINE)
WIDTH = 100
# The address holds this machine's path, which may be folded over several lines.
MLFLOW_STORE = re.compile(r"sqlite:///\S+(\n +\S+)*")
SHOWN_STORE = "sqlite:////path/to/churn-workspace/mlflow/mlflow.db"
LEFT_OUT = "...\n"  # A page writes this in place of output that it does not show.


def with_current_output(page, churn):
    """Return the page's text, with what each of its commands prints now."""
    shutil.copytree(ROOT / "examples", churn.folder / "examples")

    def run(match):
        output = MLFLOW_STORE.sub(SHOWN_STORE, _output(churn, match["command"]))
        return f"$ {match['command']}\n{LEFT_OUT if match['output'] == LEFT_OUT else output}"

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("flows.display.summary.UNBOUNDED_WIDTH", WIDTH)
        return COMMAND.sub(run, (ROOT / page).read_text(encoding="utf-8"))


def _output(churn, command):
    program, *arguments = shlex.split(command)
    if program == "churn":
        return churn(*arguments).stdout
    # The only other command is `head -N FILE`, which may be followed by `| cut -d, -fLIST`.
    assert program == "head", command
    lines = (churn.folder / arguments[1]).read_text(encoding="utf-8-sig").splitlines()[: -int(arguments[0])]
    if "cut" in arguments:
        fields = [int(field) - 1 for field in arguments[-1].removeprefix("-f").split(",")]
        lines = [",".join(line.split(",")[field] for field in fields) for line in lines]
    return "".join(f"{line}\n" for line in lines)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        prefect = SharedPrefect(Path(name, "prefect"))
        for number, page in enumerate(PAGES):
            text = with_current_output(page, Churn(Path(name, str(number)).resolve(), prefect))
            (ROOT / page).write_text(text, encoding="utf-8")
