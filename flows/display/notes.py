"""Fitting notes and advice to their reader: repeats are grouped, and Prefect's users get its own terms."""

import re
import shlex
from collections.abc import Sequence
from contextvars import ContextVar

from c45core.wording import Message, tr

# The values that say what a note is about.
SUBJECTS = ("column", "month", "snapshot", "source", "file")
# Two notes take no more room than one note and a sentence about the other.
MIN_REPEATS = 3
MAX_SUBJECTS_NAMED = 5
FLOW_OF_COMMAND = {"run": "monthly", "join": "join"} | {
    name: name
    for name in (
        "ingest",
        "subscriptions",
        "events",
        "outcomes",
        "contacts",
        "trial",
        "train",
        "score",
        "deliver",
        "backtest",
        "forecast",
    )
}
FLAGS_WITHOUT_PARAMETER = {"json", "verbose", "version", "no-promote"}

typed_workspace: ContextVar[str | None] = ContextVar("typed_workspace", default=None)


def group_repeats(notes: Sequence[Message]) -> list[Message]:
    """Replace notes that say the same of several months, files or columns by the last, and name the rest."""
    groups: dict[object, list[Message]] = {}
    for note in notes:
        nested = [value.key for value in note.values.values() if isinstance(value, Message)]
        has_subject = any(name in note.values for name in SUBJECTS)
        groups.setdefault((note.key, *nested) if has_subject else str(note), []).append(note)
    return [
        note
        for group in groups.values()
        for note in (group if len(group) < MIN_REPEATS else [_merged(group)])
    ]


def _merged(group: list[Message]) -> Message:
    *others, last = group
    named = [name for name in SUBJECTS if name in last.values]
    varying = (name for name in named if any(note.values.get(name) != last.values[name] for note in others))
    subject = next(varying, named[0])
    subjects = [*dict.fromkeys(str(note.values.get(subject)) for note in others)]
    if len(subjects) > MAX_SUBJECTS_NAMED:
        subjects[2:-1] = ["…"]
    return Message("summary_similar", {"note": last, "count": len(others), "subjects": ", ".join(subjects)})


def with_workspace(text: str) -> str:
    """Add the user's --workspace to the commands that a text suggests, so that they can be pasted."""
    if (folder := typed_workspace.get()) is None:
        return text
    flag = f" --workspace {shlex.quote(folder)}`"
    return re.sub(r"(`churn (?![^`]*--workspace)[^`]*)`", lambda command: command[1] + flag, text)


def with_prefect_advice(text: str, deployment: str) -> str:
    """Add to advice about commands and flags which deployments and parameters stand for them in Prefect."""
    commands = re.findall(r"`churn (\w+)", text)
    flows = dict.fromkeys(FLOW_OF_COMMAND[name] for name in commands if name in FLOW_OF_COMMAND)
    if flows:
        deployments = tr("comma").join(f"`{flow}/{deployment}`" for flow in flows)
        text += tr("summary_sentence_gap") + tr(
            "summary_in_prefect", count=len(flows), deployments=deployments
        )
    flags = dict.fromkeys(re.findall(r"(?<![\w-])--([a-z][a-z-]*)", text))
    names = [f"`{flag.replace('-', '_')}`" for flag in flags if flag not in FLAGS_WITHOUT_PARAMETER]
    if names and not commands:
        parameters = tr("comma").join(names)
        text += tr("summary_sentence_gap") + tr("summary_in_form", count=len(names), parameters=parameters)
    return text
