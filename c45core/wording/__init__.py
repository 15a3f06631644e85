"""Every sentence that users read, in each language, and the one message type.

A sentence is a template for `str.format`, with one addition: `{count:row|rows}` chooses the singular or the
plural. There is one folder for each language, with one file for each subject. A key is unique across files.
"""

import json
import string
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

import yaml

Language = Literal["en", "zh"]
Severity = Literal["info", "advice", "warning", "error"]

MESSAGE_SEPARATORS = {"en": "; ", "zh": "；"}


# The language of whoever runs the command. Stored text and MLflow's descriptions are always English.
user_language: ContextVar[Language] = ContextVar("user_language", default="en")


class _PluralFormatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> Any:
        singular, bar, plural = format_spec.partition("|")
        if not bar:
            return format(value, format_spec)
        return singular if value == 1 else plural


@cache
def sentences(language: Language) -> dict[str, str]:
    files = sorted(Path(__file__).with_name(language).glob("*.yml"))
    # This loader reads every value as text, and is twenty times quicker than those written in Python.
    return dict(yaml.load("".join(file.read_text(encoding="utf-8") for file in files), yaml.CBaseLoader))


def say(language: Language, key: str, /, **values: object) -> str:
    worded = {name: _worded(value, language) for name, value in values.items()}
    return _PluralFormatter().format(sentences(language)[key], **worded)


def tr(key: str, /, **values: object) -> str:
    """Return a sentence in the user's language."""
    return say(user_language.get(), key, **values)


@dataclass(frozen=True)
class Message:
    """Something to tell the user, kept as data so that it can be stored and worded in either language.

    Its values are column names, places, counts, and other messages alone or in a list. They are never a
    subscriber's id or a cell.
    """

    key: str
    values: dict[str, Any] = field(default_factory=dict, hash=False)
    severity: Severity = "warning"

    def __post_init__(self) -> None:
        # A message that is read from a stored document has its nested messages as plain dicts.
        object.__setattr__(self, "values", {name: _restored(value) for name, value in self.values.items()})

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def worded(self, language: Language | None = None) -> str:
        """Return the message in a language, by default the user's. `str` always gives English."""
        return say(language or user_language.get(), self.key, **self.values)

    def __str__(self) -> str:
        return self.worded("en")


def _restored(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_restored(item) for item in value]
    return Message(**value) if isinstance(value, dict) and "key" in value else value


def _worded(value: Any, language: Language) -> Any:
    if isinstance(value, list):
        return MESSAGE_SEPARATORS[language].join(str(_worded(item, language)) for item in value)
    return value.worded(language) if isinstance(value, Message) else value
